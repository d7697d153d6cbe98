// Loads the classic scripts that the worker shares with pages, in their order.
import '../../shared/namespace.js';
import '../../shared/secret-rules.js';
import '../../shared/secret-names.js';
import '../../shared/tokens.js';
import '../../shared/masker.js';

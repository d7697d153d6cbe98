// What each call does, once the dispatcher has admitted it. Nothing here widens a grant.
import { fileOperations } from './files.js';
import { inputOperations } from './input.js';
import { inspectOperations } from './inspect.js';
import { navigationOperations } from './navigation.js';
import { profileOperations } from './profile.js';
import { readOperations } from './read.js';
import { tabOperations } from './tabs.js';

/** @type {Operations} */
export const operations = {
  ...profileOperations,
  ...tabOperations,
  ...readOperations,
  ...fileOperations,
  ...navigationOperations,
  ...inputOperations,
  ...inspectOperations,
};

// Has the wrappers hold every write until the worker has spoken.
dispatchEvent(new CustomEvent('browser-bridge-hold-call', { detail: true }));

import { ask } from './common.js';

// The browser may restore this tab in a later run, when its window is no longer the agents'.
const { id = -1, windowId = -1 } = (await chrome.tabs.getCurrent()) ?? {};
if (!(await ask('isAgentWindow', { windowId }))) await chrome.tabs.remove(id);

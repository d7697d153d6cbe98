// What must outlive the worker but not the browser. Page scripts cannot reach `storage.session`.
import { randomName } from './store.js';

/** @type {Session} */
export const session = { run: randomName(4), lastTab: 0, tabs: {}, agentWindow: null, workbench: null, launchKept: {} };

export async function loadSession() {
  Object.assign(session, (await chrome.storage.session.get('session')).session);
  await saveSession();
}

export const saveSession = () => chrome.storage.session.set({ session });

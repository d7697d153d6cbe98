// What must outlive the worker but not the browser. Page scripts cannot reach `storage.session`.

/** @type {(length: number) => string} */
export function randomName(length) {
  const letters = 'abcdfghjkmnpqrsuvwxyz';
  return [...crypto.getRandomValues(new Uint16Array(length))].map((value) => letters[value % letters.length]).join('');
}

/** @type {Session} */
export const session = {
  run: randomName(4),
  lastTab: 0,
  tabs: {},
  agentWindow: null,
  workbench: null,
  launchKept: {},
  choices: [],
  read: [],
  marks: [],
  lingering: [],
};

export async function loadSession() {
  Object.assign(session, (await chrome.storage.session.get('session')).session);
  await saveSession();
}

export const saveSession = () => chrome.storage.session.set({ session });

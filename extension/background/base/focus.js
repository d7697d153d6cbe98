// Which window the person is in, and opening another without taking their keyboard.
import { launch } from './launch.js';
import { isFirefox } from './platform.js';
import { session } from './session.js';
import { sleep } from './time.js';

/** The shortest pause that a browser will tell of. */
const PAUSE_S = 15;

/** In all programs, and so also where no page script could hear them. */
export const hasPersonPaused = async () => (await chrome.idle.queryState(PAUSE_S)) !== 'active';

/** A headless browser has a focused window too, and nobody in it. @type {(windowId: number) => Promise<boolean>} */
export const isPersonInWindow = async (windowId) =>
  !launch.headless && !!(await chrome.windows.get(windowId).catch(() => null))?.focused;

/** @type {(tab: chrome.tabs.Tab) => Promise<boolean>} */
export const isPersonInTab = async ({ active, windowId }) => active && isPersonInWindow(windowId);

/**
 * Where the user browses, which is not one of the extension's small windows. Firefox ignores `windowTypes` here.
 * @type {() => Promise<chrome.windows.Window | undefined>}
 */
export async function usersWindow() {
  const last = await chrome.windows.getLastFocused({ windowTypes: ['normal'] }).catch(() => undefined);
  if (!last || last.type === 'normal') return last;
  return (await chrome.windows.getAll()).find(({ id, type }) => type === 'normal' && id !== session.agentWindow);
}

/** Notes which of the browser's windows has the focus. Returns what gives it back. */
export async function rememberFocus() {
  const { id, focused } = (await chrome.windows.getLastFocused().catch(() => null)) ?? {};
  return async () => {
    if (focused && id !== undefined) await chrome.windows.update(id, { focused: true }).catch(() => {});
  };
}

/** Firefox focuses every new window. That is harmless only in a pause, and can be undone only among its own windows. */
async function mayOpenWindow() {
  const last = isFirefox && !launch.headless && (await chrome.windows.getLastFocused().catch(() => null));
  return !last || (last.focused && (await hasPersonPaused()));
}

/** @type {(shape: chrome.windows.CreateData) => Promise<chrome.tabs.Tab | undefined>} */
async function createWindow({ width, height, ...rest }) {
  const giveBack = isFirefox ? await rememberFocus() : undefined;
  const created = await chrome.windows
    .create({ ...rest, focused: false, width, height })
    .catch(() => chrome.windows.create({ ...rest, focused: false }));
  await giveBack?.();
  return created?.tabs?.[0];
}

/**
 * Opens an address in a window of its own, or where that would take the focus in a tab behind the user's.
 * @type {(url: string, shape?: chrome.windows.CreateData, signal?: AbortSignal) => Promise<{ tabId: number, windowId: number, hasOwnWindow: boolean }>}
 */
export async function openQuietly(url, shape, signal) {
  const { id, width = 1280, height = 800 } = (await usersWindow()) ?? {};
  const hasOwnWindow = id === undefined || (await mayOpenWindow());
  signal?.throwIfAborted();
  const tab = await (hasOwnWindow
    ? createWindow({ url, width, height, ...shape })
    : chrome.tabs.create({ url, windowId: id, active: false }));
  return { tabId: tab?.id ?? -1, windowId: tab?.windowId ?? -1, hasOwnWindow };
}

/** @type {(windowId: number) => void} */
const drawAttention = (windowId) => void chrome.windows.update(windowId, { drawAttention: true }).catch(() => {});

/** @type {(tabId: number, shape: chrome.windows.CreateData) => Promise<void>} */
async function moveOutInPause(tabId, shape) {
  do await sleep(1000);
  while (!(await chrome.tabs.get(tabId)).active && !(await mayOpenWindow()));
  if ((await chrome.tabs.get(tabId)).active) return;
  drawAttention((await createWindow({ tabId, ...shape }))?.windowId ?? -1);
}

/** Shows a page of the extension that asks the user something. Returns its tab. @type {(url: string, height: number) => Promise<number>} */
export async function openQuestion(url, height) {
  const shape = { type: /** @type {const} */ ('popup'), width: 460, height };
  const { tabId, windowId, hasOwnWindow } = await openQuietly(url, shape);
  drawAttention(windowId);
  // That ends in an error once the tab has closed.
  if (!hasOwnWindow) moveOutInPause(tabId, shape).catch(() => {});
  return tabId;
}

/** Only for `activate`, and for the user's own click. @type {(tabId: number) => Promise<void>} */
export async function focusTab(tabId) {
  const tab = await chrome.tabs.update(tabId, { active: true });
  if (tab) await chrome.windows.update(tab.windowId, { focused: true });
}

// The browser's windows: the user's, and the agents' own, which never keeps the focus.
import { isFirefox } from '../base/platform.js';
import { session } from '../base/session.js';
import { createQueue } from '../base/time.js';

/**
 * Where the user browses, which is not one of the extension's small windows. Firefox ignores `windowTypes` here.
 * @type {() => Promise<chrome.windows.Window | undefined>}
 */
export async function usersWindow() {
  const last = await chrome.windows.getLastFocused({ windowTypes: ['normal'] }).catch(() => undefined);
  if (!last || last.type === 'normal') return last;
  return (await chrome.windows.getAll()).find(({ id, type }) => type === 'normal' && id !== session.agentWindow);
}

/**
 * As large as the user's own, and without the focus.
 * @type {(url: string) => Promise<chrome.windows.Window | undefined>}
 */
export async function createQuietWindow(url) {
  const { id, focused, width = 1280, height = 800 } = (await usersWindow()) ?? {};
  const created = await chrome.windows
    .create({ url, focused: false, width, height })
    .catch(() => chrome.windows.create({ url, focused: false }));
  // Firefox focuses every new window.
  if (isFirefox && focused && id !== undefined) await chrome.windows.update(id, { focused: true }).catch(() => {});
  return created;
}

const oneAtATime = createQueue();

/**
 * A tab in the agents' window. One at a time, so that there is only one such window.
 * @type {(url: string) => Promise<number>}
 */
export const createTab = (url) =>
  oneAtATime(async () => {
    const windowId = session.agentWindow;
    const existing = windowId !== null && (await chrome.windows.get(windowId).catch(() => null));
    if (existing) return (await chrome.tabs.create({ windowId, url, active: true })).id ?? -1;
    const opened = await createQuietWindow(url);
    session.agentWindow = opened?.id ?? null;
    return opened?.tabs?.[0].id ?? -1;
  });

/**
 * Makes the tab in use the visible one, but only in the agents' window.
 * @type {(described: chrome.tabs.Tab) => Promise<void>}
 */
export async function showInAgentWindow({ id, active, windowId }) {
  if (!active && windowId === session.agentWindow) await chrome.tabs.update(id, { active: true });
}

/** @type {(tabId: number, options?: { drawAttention?: boolean }) => Promise<void>} */
export async function focusTab(tabId, { drawAttention = false } = {}) {
  const tab = await chrome.tabs.update(tabId, { active: true });
  if (tab) await chrome.windows.update(tab.windowId, { focused: true, drawAttention });
}

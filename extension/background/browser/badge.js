// Shows in the toolbar which tabs agents drive.
import { halt } from '../access/gate.js';

const IDLE_MS = 60_000;

/** @type {Map<number, ReturnType<typeof setTimeout>>} */
const driven = new Map();

/**
 * A tab's own badge hides the general one, so it is removed, not emptied.
 * @type {(tabId: number, text: string | null) => void}
 */
function badge(tabId, text) {
  chrome.action.setBadgeText({ tabId, text: /** @type {string} */ (text) }).catch(() => {});
}

/** @type {(tab: Tab) => void} */
export function hideBadge({ tabId }) {
  clearTimeout(driven.get(tabId));
  driven.delete(tabId);
  badge(tabId, null);
}

/** @type {(tab: Tab) => void} */
export function showBadge(tab) {
  if (!driven.has(tab.tabId)) badge(tab.tabId, 'AI');
  clearTimeout(driven.get(tab.tabId));
  driven.set(tab.tabId, setTimeout(hideBadge, IDLE_MS, tab));
}

/** A navigation resets a tab's badge. @type {(tabId: number) => void} */
export function restoreBadge(tabId) {
  if (driven.has(tabId)) badge(tabId, 'AI');
}

export function showState() {
  const isOff = !!halt();
  chrome.action.setBadgeText({ text: isOff ? 'off' : '' });
  chrome.action.setBadgeBackgroundColor({ color: isOff ? '#b42318' : '#4338ca' });
}

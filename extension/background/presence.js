// Shows in the toolbar which tabs agents drive, and keeps the feed of what they did.
import { settings } from './gate.js';

const IDLE_MS = 60_000;
const FEED_LENGTH = 50;

/** @type {Map<number, ReturnType<typeof setTimeout>>} */
const driven = new Map();
/** @type {Activity[]} Newest first. */
export const feed = [];

/**
 * A tab's own badge hides the general one, so it is removed, not emptied.
 * @type {(tabId: number, text: string | null) => void}
 */
function badge(tabId, text) {
  chrome.action.setBadgeText({ tabId, text: /** @type {string} */ (text) }).catch(() => {});
}

/** @type {(tab: Tab) => void} */
export function hidePresence({ tabId }) {
  clearTimeout(driven.get(tabId));
  driven.delete(tabId);
  badge(tabId, null);
}

/** @type {(tab: Tab) => void} */
export function showPresence(tab) {
  if (!driven.has(tab.tabId)) badge(tab.tabId, 'AI');
  clearTimeout(driven.get(tab.tabId));
  driven.set(tab.tabId, setTimeout(hidePresence, IDLE_MS, tab));
}

/** @type {(activity: Activity) => void} */
export function noteActivity(activity) {
  feed.unshift(activity);
  feed.splice(FEED_LENGTH);
}

/** A navigation resets a tab's badge. @type {(tabId: number) => void} */
export function restorePresence(tabId) {
  if (driven.has(tabId)) badge(tabId, 'AI');
}

export function showState() {
  const { stopped, enabled } = settings();
  const isOff = stopped || !enabled;
  chrome.action.setBadgeText({ text: isOff ? 'off' : '' });
  chrome.action.setBadgeBackgroundColor({ color: isOff ? '#b42318' : '#4338ca' });
}

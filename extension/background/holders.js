// What holds a page: a tab of the browser, or a frame of the workbench. Each is shown, moved and closed in its own way.
import { detach } from './debugger.js';
import { askRoot } from './frames.js';
import { demand } from './gate.js';
import { ask } from './page.js';
import { asRefusal, Refusal } from './refusal.js';
import { describe } from './tabs.js';
import { within } from './time.js';
import { focusTab, surface } from './windows.js';
import { entryFor, follow, load, removePage, select } from './workbench/pages.js';
import { aloneOnStage } from './workbench/stage.js';

/**
 * @typedef {object} Holder
 * @property {(tab: Tab, described: chrome.tabs.Tab) => Promise<unknown>} show Unless that would disturb the user.
 * @property {typeof aloneOnStage} send
 * @property {(tab: Tab, to: string) => void} checkWay Throws before anything has moved.
 * @property {(tab: Tab, to: string, signal: AbortSignal) => Promise<unknown>} go
 * @property {(tab: Tab) => Promise<boolean>} close
 */

/** @type {(tab: Tab, way: string) => Refusal} */
const nowhere = (tab, way) =>
  new Refusal('not_found', `the tab has no page to go ${way} to`, `bridge-client observe ${tab.id}`, {
    untouched: true,
  });

/**
 * The browser's own Back skips entries that the user never touched, which is all of an agent's; the page's does not.
 * @type {(tab: Tab, way: string, signal: AbortSignal) => Promise<void>}
 */
async function retrace(tab, way, signal) {
  const none = nowhere(tab, way);
  const root = await within(askRoot(tab, 'ping', {}, signal), 1000, null).catch(() => null);
  if (!root)
    return (way === 'back' ? chrome.tabs.goBack(tab.tabId) : chrome.tabs.goForward(tab.tabId)).catch(() =>
      Promise.reject(none),
    );
  const { alone } = await ask(root[0], 'retrace', { way }, 'act', signal).catch((error) =>
    asRefusal(error).facts.left ? {} : Promise.reject(error),
  );
  if (alone) throw none;
}

/** @type {Holder} */
const browserTab = {
  show: (_tab, described) => surface(described),
  send: (_tab, _trusted, send) => send(),
  checkWay() {},
  go(tab, to, signal) {
    if (to === 'back' || to === 'forward') return retrace(tab, to, signal);
    return to === 'reload' ? chrome.tabs.reload(tab.tabId) : chrome.tabs.update(tab.tabId, { url: to });
  },
  async close({ tabId }) {
    // Chromium crashes if a tab closes with the debugger on it and a frame's dialog open.
    await detach(tabId);
    const closing = chrome.tabs.remove(tabId).then(() => true);
    // A page that asks whether to leave keeps that from ever returning.
    return within(closing, 3000, false);
  },
};

/** @type {Holder} */
const workbenchFrame = {
  show: follow,
  send: aloneOnStage,
  // An entry of its history is loaded anew, so it needs a grant like any other address.
  checkWay(tab, to) {
    const entry = entryFor(tab, to);
    if (!entry) throw nowhere(tab, to);
    demand(entry.url, 'act');
  },
  go: load,
  close: (tab) => removePage(tab).then(() => true),
};

/** @type {(tab: Tab) => Holder} */
export const holderOf = (tab) => (tab.embedded ? workbenchFrame : browserTab);

/** @type {(tab: Tab, drawAttention?: boolean) => Promise<void>} */
export async function bringForward(tab, drawAttention = false) {
  // This refuses a tab that has closed.
  await describe(tab);
  if (tab.embedded) select(tab);
  await focusTab(tab.tabId, drawAttention);
}

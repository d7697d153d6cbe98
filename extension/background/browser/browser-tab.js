// The usual kind of tab: one of the browser's own.
import { usersWindow } from '../base/focus.js';
import { asRefusal, Refusal } from '../base/refusal.js';
import { within } from '../base/time.js';
import { captureFront } from './capture.js';
import { detach } from './debugger.js';
import { callRoot } from './frames.js';
import { callPage } from './scripting.js';
import { knownTab, requirePage, tabFor } from './tabs.js';
import { createTab, isSign, showInAgentWindow } from './windows.js';

/** @type {(tab: Tab, way: Link.Way) => Refusal} */
export const noHistory = (tab, way) =>
  new Refusal(
    'not_found',
    `the tab has no page to go ${way} to`,
    { kind: 'observe', tab: tab.id },
    { noInputSent: true },
  );

/**
 * The browser's own Back skips entries that the user never touched, which is all of an agent's; the page's does not.
 * @type {TabKind['prepareTraversal']}
 */
async function prepareTraversal(tab, way, job) {
  if (way === 'reload') return () => chrome.tabs.reload(tab.tabId);
  const root = await within(callRoot(tab, 'ping', {}, job), 1000, null).catch(() => null);
  if (!root) {
    // The page may have failed to answer because another has taken its place.
    await requirePage(tab, 'act', job);
    const go = way === 'back' ? chrome.tabs.goBack : chrome.tabs.goForward;
    return () => go(tab.tabId).catch(() => Promise.reject(noHistory(tab, way)));
  }
  return async () => {
    const { hasHistory } = await callPage(root[0], 'traverse', { way }, job).catch((error) =>
      asRefusal(error).facts.pageLeft ? { hasHistory: true } : Promise.reject(error),
    );
    if (!hasHistory) throw noHistory(tab, way);
  };
}

/** @type {TabKind} */
export const browserTab = {
  idMark: '',
  sharesTab: false,
  async list() {
    const [all, focused] = await Promise.all([chrome.tabs.query({}), usersWindow()]);
    return all
      .filter((state) => !isSign(state))
      .map(({ id = -1, title, url, active, windowId }) => ({
        tab: () => tabFor(id),
        known: knownTab(id),
        title,
        url,
        active: active && windowId === focused?.id,
      }));
  },
  describe: (_tab, state) => state,
  requireLoadable() {},
  requireSupport() {},
  prepareOpen: async (signal) => async (url) => tabFor(await createTab(url ?? 'about:blank', signal)),
  navigate: (tab, url) => chrome.tabs.update(tab.tabId, { url }),
  prepareTraversal,
  async close({ tabId }) {
    // Chromium crashes if a tab closes with the debugger on it and a frame's dialog open.
    await detach(tabId);
    const closing = chrome.tabs.remove(tabId).then(() => true);
    // A page that asks whether to leave keeps that from ever returning.
    return within(closing, 3000, false);
  },
  show: (_tab, state) => showInAgentWindow(state),
  select() {},
  takeTurn: (_tab, _isTrusted, send) => send(),
  placeInput: async (_tab, point) => point,
  hasMissed: async () => false,
  captureViewport: captureFront,
  isDialogOf: () => true,
};

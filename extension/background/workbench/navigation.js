// Keeps each embedded page's address and history true. They come from the browser alone, never from the page.
import { wasAborted } from '../base/platform.js';
import { session } from '../base/session.js';
import { injectGuestScripts } from '../browser/guest-scripts.js';
import { closeUnasked } from './guests.js';
import { embeddedPages, pageAt, redraw, removePage } from './pages.js';
import { noteLeaving } from './rules.js';

const MOST_ENTRIES = 50;

/** @typedef {{ tabId: number, frameId: number, url: string, documentId?: string, transitionType?: string, error?: string }} Details */

/** @type {(page: Embedded, details: Details) => void} */
function arrive(page, { url, transitionType }) {
  const { entries, at, going } = page;
  if (going?.isNew) entries.length = going.at;
  if (going) page.at = going.at;
  // The browser calls a frame's navigation manual if it adds an entry to the history.
  else if (transitionType === 'manual_subframe') entries.length = ++page.at;
  else if (url !== entries[at]) page.at = [at - 1, at + 1].find((near) => entries[near] === url) ?? Math.max(at, 0);
  entries[page.at] = url;
  page.at -= entries.splice(0, entries.length - MOST_ENTRIES).length;
  Object.assign(page, { url, going: undefined });
}

/** @type {(page: Embedded, details: Details) => void} */
function enter(page, details) {
  arrive(page, details);
  Object.assign(page, { title: '', documentId: details.documentId, error: details.error, loading: !details.error });
}

/** @type {(page: Embedded, details: Details) => void} */
function move(page, details) {
  const isAwaited = page.going?.url === details.url;
  if (!page.going || isAwaited) arrive(page, details);
  else page.url = details.url;
  if (isAwaited) page.loading = false;
}

/** @type {Record<string, (page: Embedded, details: Details) => void>} */
const HANDLERS = {
  onBeforeNavigate(page, { url }) {
    // What the workbench asked for never begins if the user chooses to stay on the page.
    page.going = page.going?.url === url ? { ...page.going, hasBegun: true } : undefined;
    page.loading = true;
  },
  onCommitted: enter,
  onHistoryStateUpdated: move,
  onReferenceFragmentUpdated: move,
  onCompleted: (page) => Object.assign(page, { loading: !!page.going?.hasBegun }),
  onErrorOccurred(page, details) {
    if (!wasAborted(details.error ?? '')) enter(page, { transitionType: 'manual_subframe', ...details });
    else if (page.going?.hasBegun !== false) Object.assign(page, { loading: false, going: undefined });
  },
};

const listeners = Object.entries(HANDLERS).map(([event, handle]) => {
  const listener = (/** @type {Details} */ details) => {
    const { tabId, frameId, url } = details;
    if (tabId !== session.workbench?.tabId) return;
    if (frameId === 0 && /BeforeNavigate|Error/.test(event)) noteLeaving(event === 'onBeforeNavigate');
    if (frameId === 0) return;
    if (event === 'onCommitted') injectGuestScripts(details);
    const tab = pageAt(tabId, frameId);
    const page = tab?.embedded;
    // A frame starts blank, and a reload passes through that.
    if (!page || (url === 'about:blank' && (page.going || !page.url))) return;
    handle(page, details);
    if (page.provisional && !page.url && event === 'onErrorOccurred') removePage(tab);
    redraw();
  };
  return { event, listener };
});

/** @type {(isOn: boolean) => void} */
export function followNavigation(isOn) {
  for (const { event, listener } of [...listeners, { event: 'onCreatedNavigationTarget', listener: closeUnasked }])
    Reflect.get(chrome.webNavigation, event)[isOn ? 'addListener' : 'removeListener'](listener);
}

/** Pages may have moved on while no worker was running. */
export async function catchUp() {
  for (const { tabId, root, embedded } of embeddedPages()) {
    const frame = await chrome.webNavigation.getFrame({ tabId, frameId: root });
    if (!frame || frame.url === 'about:blank') continue;
    const details = { ...frame, tabId, frameId: root };
    if (frame.documentId === embedded.documentId) embedded.url = frame.url;
    else enter(embedded, { ...details, transitionType: 'manual_subframe' });
    embedded.loading = false;
    injectGuestScripts(details);
  }
}

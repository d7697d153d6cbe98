// Hears from page/guest/guest.js. A page can tell its own title, and ask for what a click could open anyway.
import { session } from '../base/session.js';
import { hasBeenActive } from '../browser/guest-scripts.js';
import { isWebAddress } from './addresses.js';
import { addPage, change, embeddedPages, hooks, load, noteUse, pageAt, redraw, select } from './pages.js';
import { call } from './port.js';

/**
 * A page's first scripts run before ours, and no popup blocker stops them here. What they open is closed again.
 * @type {(details: { tabId: number, sourceTabId: number, sourceFrameId: number }) => Promise<void>}
 */
export async function closeUnasked({ tabId, sourceTabId, sourceFrameId }) {
  if (sourceTabId !== session.workbench?.tabId || sourceFrameId === 0 || watchIn(sourceFrameId)) return;
  if ((await hasBeenActive(sourceTabId, sourceFrameId)) === false) await chrome.tabs.remove(tabId).catch(() => {});
}

/** The watch of the action that is running in a frame. @param {number} frameId */
const watchIn = (frameId) =>
  embeddedPages()
    .map(hooks.watchOf)
    .find((watch) => watch?.actsIn(frameId));

/** @type {(url: string) => Promise<Tab>} */
export async function openPage(url) {
  const tab = await addPage(AbortSignal.timeout(10_000));
  tab.embedded.provisional = true;
  await load(tab, url);
  return tab;
}

/** @type {(frameId: number, url: string, behind: boolean) => Promise<void>} */
async function openLink(frameId, url, behind) {
  const watch = watchIn(frameId);
  const opening = openPage(url);
  if (watch) return watch.awaitPage(opening, url);
  await opening.then(
    (tab) => (behind ? undefined : select(tab)),
    () => change({ overflow: url }),
  );
}

/**
 * Which page speaks is known from the sender, which the browser fills in.
 * @type {(sender: chrome.runtime.MessageSender, message: Record<string, unknown>) => void}
 */
export function hearGuest({ tab, frameId, documentId }, { title, opens, behind, used, focused }) {
  if (!frameId || tab?.id === undefined || tab.id !== session.workbench?.tabId) return;
  if (used) noteUse();
  if (focused) call('reclaimFocus', {}).catch(() => {});
  if (isWebAddress(opens)) openLink(frameId, opens, !!behind);
  const page = pageAt(tab.id, frameId)?.embedded;
  if (typeof title !== 'string' || !page || page.documentId !== documentId) return;
  page.title = title.slice(0, 300);
  redraw();
}

// Hears from page/guest.js. A page can tell its own title, and ask for what a click could open anyway.
import { divertWindows } from '../../page/windows.js';
import { session } from '../session.js';
import { isWebAddress } from '../sites.js';
import { embeddedPages, knownTab } from '../tabs.js';
import { watchOf } from '../watch.js';
import { call } from './line.js';
import { addPage, change, load, noteUse, redraw, select } from './pages.js';

/** @type {(frame: { tabId: number, frameId: number }) => void} */
export function greetGuest({ tabId, frameId }) {
  const where = { target: { tabId, frameIds: [frameId] }, injectImmediately: true };
  chrome.scripting.executeScript({ ...where, files: ['/page/guest.js'] }).catch(() => {});
  chrome.scripting.executeScript({ ...where, world: 'MAIN', func: divertWindows }).catch(() => {});
}

/**
 * A page's first scripts run before ours, and no popup blocker stops them here. What they open is closed again.
 * @type {(details: { tabId: number, sourceTabId: number, sourceFrameId: number }) => Promise<void>}
 */
export async function closeUnasked({ tabId, sourceTabId, sourceFrameId }) {
  if (sourceTabId !== session.workbench?.tabId || sourceFrameId === 0 || watchIn(sourceFrameId)) return;
  const target = { tabId: sourceTabId, frameIds: [sourceFrameId] };
  const func = () => navigator.userActivation.hasBeenActive;
  const [answer] = await chrome.scripting.executeScript({ target, func, injectImmediately: true }).catch(() => []);
  if (answer?.result === false) await chrome.tabs.remove(tabId).catch(() => {});
}

/** @type {(frameId: number) => ReturnType<typeof watchOf>} */
const watchIn = (frameId) =>
  embeddedPages()
    .map(watchOf)
    .find((own) => own?.actsIn(frameId));

/** @type {(url: string) => Promise<Tab>} */
export async function openPage(url) {
  const tab = await addPage(AbortSignal.timeout(10_000));
  Object.assign(tab.embedded ?? {}, { provisional: true });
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
  if (focused) call('reclaimFocus').catch(() => {});
  if (isWebAddress(opens)) openLink(frameId, opens, !!behind);
  const page = knownTab(tab.id, frameId)?.embedded;
  if (typeof title !== 'string' || !page || page.documentId !== documentId) return;
  page.title = title.slice(0, 300).toWellFormed();
  redraw();
}

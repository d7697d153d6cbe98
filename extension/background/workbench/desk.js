// The workbench's tab: its coming and going, and what the user asks for in it.
import { Refusal } from '../refusal.js';
import { session } from '../session.js';
import { typedAddress } from '../sites.js';
import { embeddedPages } from '../tabs.js';
import { focusTab } from '../windows.js';
import { openPage } from './guests.js';
import { connectLine, dropLine, isJoined, WORKBENCH } from './line.js';
import { change, load, noteUse, onPageClosed, redraw, removePage, select } from './pages.js';
import { applyRules, noteLeaving } from './rules.js';
import { catchUp, followTravel } from './travel.js';

function leave() {
  dropLine();
  followTravel(false);
  session.workbench = null;
  embeddedPages().forEach(removePage);
  redraw();
  return applyRules();
}

/**
 * A tab has closed, or has another document. The port's end says so too, but not between two workers.
 * @type {(tabId: number, documentId?: string) => void}
 */
export function noteDeparture(tabId, documentId) {
  if (session.workbench?.tabId === tabId && session.workbench.documentId !== documentId) leave();
}

async function isAlive() {
  const documentIds = session.workbench ? [session.workbench.documentId] : [];
  return documentIds.length > 0 && (await chrome.runtime.getContexts({ documentIds })).length > 0;
}

/**
 * As the worker starts: the workbench may have outlived the last worker, or left its rules behind.
 * @type {(retire: (tab: Tab) => void) => Promise<void>}
 */
export async function recoverWorkbench(retire) {
  onPageClosed(retire);
  await ((await isAlive()) ? applyRules() : leave());
}

async function openWorkbench() {
  await focusTab(session.workbench?.tabId ?? (await chrome.tabs.create({ url: WORKBENCH })).id ?? -1);
}

/** @type {(port: chrome.runtime.Port, ready: Promise<void>) => Promise<void>} */
export async function joinWorkbench(port, ready) {
  const { tab: { id: tabId = -1 } = {}, documentId = '' } = port.sender ?? {};
  let hasLeft = false;
  port.onDisconnect.addListener(async () => {
    hasLeft = true;
    await ready;
    if (session.workbench?.documentId === documentId) leave();
  });
  await ready;
  if (hasLeft) return;
  const isBack = session.workbench?.documentId === documentId;
  // There is one workbench, so a second tab of it only leads to the first.
  if (!isBack && isJoined() && session.workbench?.tabId !== tabId)
    return openWorkbench().then(() => chrome.tabs.remove(tabId));
  if (!isBack) {
    leave();
    session.workbench = { tabId, documentId, selected: null, overflow: null };
  }
  connectLine(port);
  followTravel(true);
  noteLeaving(false);
  chrome.tabs.update(tabId, { autoDiscardable: false }).catch(() => {});
  await catchUp();
  await redraw();
}

/** @type {(id: string | null | undefined) => Tab | undefined} */
const pageById = (id) => embeddedPages().find((tab) => tab.id === id);

/**
 * For the popup: over the workbench, the site in question is that of the page in front.
 * @type {(url: string | undefined) => string | undefined}
 */
export const addressShownIn = (url) => (url === WORKBENCH ? pageById(session.workbench?.selected)?.embedded?.url : url);

/** @type {Record<string, (args: any) => unknown>} */
export const workbenchRequests = {
  openWorkbench,
  noteUse,
  selectPage({ id }) {
    noteUse();
    return change({ selected: pageById(id)?.id ?? null });
  },
  dismissOverflow: () => change({ overflow: null }),
  async closePage({ id }) {
    const tab = pageById(id);
    if (tab) await removePage(tab);
  },
  async step({ id, way }) {
    const tab = pageById(id);
    if (tab) await load(tab, way);
  },
  async go({ id, typed }) {
    const [tab, url] = [pageById(id), typedAddress(typed)];
    if (!url)
      throw new Refusal('bad_value', 'That is not a web address. Write it as example.com or https://example.com/page.');
    await (tab ? load(tab, url) : openPage(url).then(select, () => change({ overflow: url })));
  },
};

// The workbench's tab: its coming and going.
import { focusTab } from '../base/focus.js';
import { session } from '../base/session.js';
import { catchUp, followNavigation } from './navigation.js';
import { embeddedPages, hooks, redraw, removePage } from './pages.js';
import { attachPort, dropPort, isJoined, WORKBENCH } from './port.js';
import { applyRules, noteLeaving } from './rules.js';

function leave() {
  dropPort();
  followNavigation(false);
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
 * @type {(given: WorkbenchHooks) => Promise<void>}
 */
export async function recoverWorkbench(given) {
  Object.assign(hooks, given);
  await ((await isAlive()) ? applyRules() : leave());
}

export async function openWorkbench() {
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
  attachPort(port);
  followNavigation(true);
  noteLeaving(false);
  chrome.tabs.update(tabId, { autoDiscardable: false }).catch(() => {});
  await catchUp();
  await redraw();
}

// The documents that hold our page scripts, and the calls that are under way in them.
import { Refusal } from '../base/refusal.js';

/** @type {Map<number, Doc>} */
const docs = new Map();
/** @type {Set<{ frame: Frame, abort: AbortController }>} */
const underWay = new Set();
/** @type {Map<number, number>} */
const commits = new Map();

/** The document went away while it was being asked. */
export const pageLeft = () => new Refusal('stale_ref', 'the page was left', 'observe it again', { pageLeft: true });
/** The document went away before it could be asked. */
export const pageLeftBefore = () =>
  new Refusal('stale_ref', 'was on a page that has since been left', [], {
    noInputSent: true,
    aboutTarget: true,
    pageLeft: true,
  });

/** @type {(dialog: Link.OpenDialog) => Refusal} */
export const blockedBy = (dialog) =>
  new Refusal('dialog_open', 'a dialog blocks the tab', 'ask the user to answer it', { dialog });

/** @type {(tab: Tab) => Doc[]} */
export const docsOf = (tab) => [...docs.values()].filter((doc) => doc.tab === tab);

/** @type {(tab: Tab, id: number) => Doc} */
export function docById(tab, id) {
  const doc = docs.get(id);
  if (doc?.tab !== tab) throw pageLeftBefore();
  return doc;
}

/** @type {(id: number, origin: string, frame: Frame) => Doc} */
export function addDoc(id, origin, frame) {
  const doc = Object.assign(docs.get(id) ?? { id, origin, reliedOn: new Set(), isTracked: false }, frame);
  docs.set(id, doc);
  return doc;
}

/** @type {(doc: Doc) => void} */
export const forgetDoc = (doc) => void docs.delete(doc.id);

/** How often any of a tab's frames has navigated, to tell that none did meanwhile. @type {(tab: Tab) => number} */
export const commitCount = (tab) => commits.get(tab.tabId) ?? 0;

/**
 * Runs a call that is abandoned if its document goes or shows a dialog, since it would then never be answered.
 * @type {<T>(frame: Frame, call: (signal: AbortSignal) => Promise<T>) => Promise<T>}
 */
export function whileAnswerable(frame, call) {
  const entry = { frame, abort: new AbortController() };
  underWay.add(entry);
  commits.set(frame.tab.tabId, commitCount(frame.tab));
  return call(entry.abort.signal).finally(() => underWay.delete(entry));
}

/** @type {(frame: Frame | undefined, test: (outer: Frame) => boolean) => boolean} */
const isWithin = (frame, test) => !!frame && (test(frame) || isWithin(frame.parent, test));

/**
 * A frame has the new document `documentId`, or is gone. Frame 0 takes the whole tab with it.
 * @type {(tabId: number, frameId: number, documentId?: string) => void}
 */
export function dropFrame(tabId, frameId, documentId) {
  /** @type {(frame: Frame) => boolean} */
  const isGone = (frame) =>
    frame.tab.tabId === tabId &&
    (frameId === 0 || isWithin(frame, (outer) => outer.frameId === frameId)) &&
    !(documentId && isWithin(frame, (outer) => outer.documentId === documentId));
  for (const { frame, abort } of underWay) if (isGone(frame)) abort.abort(pageLeft());
  for (const doc of docs.values()) if (isGone(doc)) docs.delete(doc.id);
  if (commits.has(tabId)) commits.set(tabId, (commits.get(tabId) ?? 0) + 1);
}

/** @type {(tabId: number) => void} */
export function dropTab(tabId) {
  dropFrame(tabId, 0);
  commits.delete(tabId);
}

/** The document that speaks, if it is the sender, which the browser fills in. @type {(sender: chrome.runtime.MessageSender, id: number) => Doc | undefined} */
export const docFrom = ({ tab, frameId }, id) =>
  [docs.get(id)].find((doc) => doc && doc.tab.tabId === tab?.id && doc.frameId === frameId);

/**
 * A page is about to show, or has closed, a dialog.
 * @type {(sender: chrome.runtime.MessageSender, id: number, dialog: Link.OpenDialog | null) => void}
 */
export function noteDialog(sender, id, dialog) {
  const doc = docFrom(sender, id);
  if (!doc) return;
  const { tab, frameId } = doc;
  doc.dialog = dialog ? { kind: String(dialog.kind).slice(0, 20), text: String(dialog.text).slice(0, 500) } : undefined;
  for (const { frame, abort } of underWay) {
    const isBlocked = frame.tab.tabId === tab.tabId && (frameId === 0 || frame.frameId === frameId);
    if (doc.dialog && isBlocked) abort.abort(blockedBy({ ...doc.dialog, text: '' }));
  }
}

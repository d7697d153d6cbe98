// Calls into pages. Nothing that a page answers leaves here unless its own origin is granted.
import { trackCauses } from '../page/causes.js';
import { mayBeKeptOut, requireSiteAccess } from './access.js';
import { noteSecrets } from './echoes.js';
import { allows, demand } from './gate.js';
import { Refusal } from './refusal.js';
import { describe, wasLed } from './tabs.js';
import { unless } from './time.js';

const SCRIPTS =
  'namespace dom tracker sheets purposes secrets roles reading ledger names surface states outline sight place changes walk rows witness presence scroll aim focus pointer drag markup editing keys choices upload input frames photo calls'
    .split(' ')
    .map((name) => `/page/${name}.js`);

/** @type {Map<number, Doc>} The documents that hold our scripts. */
const docs = new Map();
/** @type {Map<string, Promise<unknown>>} */
const injecting = new Map();
/** @type {Set<{ tabId: number, frameId: number, abort: AbortController }>} */
const underWay = new Set();
/** @type {Map<number, number>} */
const commits = new Map();

/** The document went away while it was being asked. */
const left = () => new Refusal('stale_ref', 'the page was left', 'observe it again', { left: true });
/** The document went away before it could be asked. */
const leftBefore = () =>
  new Refusal('stale_ref', 'was on a page that has since been left', '', {
    untouched: true,
    fromPage: true,
    left: true,
  });

/** @type {(tab: Tab) => Doc[]} */
export const docsOf = (tab) => [...docs.values()].filter((doc) => doc.tab === tab);

/** How often any of a tab's frames has navigated, to tell that none did meanwhile. @type {(tab: Tab) => number} */
export const commitCount = (tab) => commits.get(tab.tabId) ?? 0;

/** @type {(tab: Tab, id: number) => Doc} */
export function docById(tab, id) {
  const doc = docs.get(id);
  if (doc?.tab !== tab) throw leftBefore();
  return doc;
}

/** @type {(tabId: number, frameId: number, reason: Refusal) => void} */
function abandon(tabId, frameId, reason) {
  // A document that goes into the back-forward cache, or shows a dialog, never answers.
  for (const call of underWay)
    if (call.tabId === tabId && (frameId === 0 || call.frameId === frameId)) call.abort.abort(reason);
}

/**
 * A frame has a new document, or with frame 0 the whole tab has, or is gone.
 * @type {(tabId: number, frameId: number) => void}
 */
export function dropFrame(tabId, frameId) {
  abandon(tabId, frameId, left());
  /** @type {(doc: Doc | undefined) => boolean} */
  const isInside = (doc) => !!doc && (frameId === 0 || doc.frameId === frameId || isInside(doc.parent));
  for (const doc of docs.values()) if (doc.tab.tabId === tabId && isInside(doc)) docs.delete(doc.id);
  if (commits.has(tabId)) commits.set(tabId, (commits.get(tabId) ?? 0) + 1);
}

/** @type {(tabId: number) => void} */
export function dropTab(tabId) {
  dropFrame(tabId, 0);
  commits.delete(tabId);
}

/** @type {(dialog: Dialog) => Refusal} */
const blockedBy = (dialog) =>
  new Refusal('dialog_open', 'a dialog blocks the tab', 'ask the user to answer it', { dialog });

/**
 * The one thing that a page script tells unasked: that its page is about to show, or has closed, a dialog.
 * @type {(sender: chrome.runtime.MessageSender, id: number, dialog: Dialog | null) => void}
 */
export function noteDialog({ tab, frameId }, id, dialog) {
  const doc = docs.get(id);
  if (!doc || doc.tab.tabId !== tab?.id || doc.frameId !== frameId) return;
  doc.dialog = dialog
    ? { kind: String(dialog.kind).slice(0, 20), text: String(dialog.text).slice(0, 500).toWellFormed() }
    : undefined;
  if (doc.dialog) abandon(doc.tab.tabId, doc.frameId, blockedBy({ ...doc.dialog, text: '' }));
}

/** @type {(tab: Tab, error: unknown) => Promise<Refusal>} */
async function explain(tab, error) {
  if (error instanceof Refusal) return error;
  await describe(tab);
  const message = String(error);
  if (/error page/i.test(message))
    return new Refusal(
      'unreadable',
      "the tab shows the browser's error page",
      `bridge-client navigate ${tab.id} reload`,
    );
  if (/removed|No frame|not found|unloaded|Invalid frame|destroyed/i.test(message)) return left();
  return new Refusal(
    'unreadable',
    'the browser lets no extension into that page, or the page has crashed',
    `bridge-client navigate ${tab.id} reload`,
  );
}

/**
 * Runs a function in a frame's isolated world. It is gated by its callers.
 * @template {unknown[]} Args, Result
 * @param {Tab} tab @param {number} frameId @param {(...args: Args) => Result} func @param {Args} args @param {AbortSignal} signal
 * @returns {Promise<Awaited<Result> | undefined>}
 */
export async function run(tab, frameId, func, args, signal) {
  signal.throwIfAborted();
  const call = { tabId: tab.tabId, frameId, abort: new AbortController() };
  underWay.add(call);
  if (!commits.has(tab.tabId)) commits.set(tab.tabId, 0);
  try {
    if (mayBeKeptOut()) await requireSiteAccess(tab.tabId, frameId);
    const running = chrome.scripting.executeScript({
      target: { tabId: tab.tabId, frameIds: [frameId] },
      func,
      args,
      injectImmediately: true,
    });
    const [first] = await unless(unless(running, call.abort.signal), signal);
    return /** @type {Awaited<Result> | undefined} */ (first?.result ?? undefined);
  } catch (error) {
    throw await explain(tab, error);
  } finally {
    underWay.delete(call);
  }
}

/** @type {(name: string, json: string, doc: number | null) => Promise<PageAnswer> | false} */
const enter = (name, json, doc) =>
  typeof globalThis.Bridge?.call === 'function' && globalThis.Bridge.call(name, json, doc);

/** @type {(tab: Tab, frameId: number) => Promise<unknown>} */
function inject(tab, frameId) {
  const key = `${tab.tabId}:${frameId}:${commitCount(tab)}`;
  const target = { tabId: tab.tabId, frameIds: [frameId] };
  const injected =
    injecting.get(key) ?? chrome.scripting.executeScript({ target, files: SCRIPTS, injectImmediately: true });
  injecting.set(key, injected);
  return injected.catch(() => {}).finally(() => injecting.delete(key));
}

/**
 * Puts causes.js into the page's own world, once, and only where agents may act.
 * @type {(doc: Doc) => Promise<unknown>}
 */
export function track(doc) {
  if (!allows(doc.origin, 'act')) return Promise.resolve();
  const target = { tabId: doc.tab.tabId, frameIds: [doc.frameId] };
  doc.tracked ??= chrome.scripting
    .executeScript({ target, world: 'MAIN', func: trackCauses, args: [`bridge${doc.id}`], injectImmediately: true })
    .catch(() => {});
  return doc.tracked;
}

/** @type {(tab: Tab, answer: PageAnswer, permission: Permission) => any} */
function unwrap(tab, { origin, refusal, result = '{}', bulk, secrets = [] }, permission) {
  noteSecrets(tab.id, secrets);
  try {
    demand(origin, permission, wasLed(tab, origin));
  } catch (error) {
    // The grant was there when the call went out.
    if (error instanceof Refusal) error.facts.untouched = refusal?.facts.untouched === true;
    throw error;
  }
  if (refusal) throw new Refusal(refusal.code, refusal.message, '', { ...refusal.facts, fromPage: true });
  return bulk === undefined ? JSON.parse(result) : { ...JSON.parse(result), rows: bulk };
}

/** @type {(tab: Tab, frameId: number) => void} */
function requireNoDialog(tab, frameId) {
  const blocked = docsOf(tab).find((doc) => doc.dialog && (doc.frameId === frameId || doc.frameId === tab.root));
  if (blocked?.dialog && allows(blocked.origin, 'read')) throw blockedBy(blocked.dialog);
}

/**
 * Asks whichever document a frame holds, injecting our scripts if need be. For reading only: it may be repeated.
 * @type {(place: { tab: Tab, frameId: number, parent?: Doc, owner?: number }, name: string, args: object, signal: AbortSignal) => Promise<[Doc, any]>}
 */
export async function askFrame(place, name, args, signal) {
  const { tab, frameId } = place;
  requireNoDialog(tab, frameId);
  const ask = () => run(tab, frameId, enter, [name, JSON.stringify(args), null], signal);
  let answer = await ask();
  if (!answer) {
    await unless(inject(tab, frameId), signal);
    answer = await ask();
  }
  if (!answer) throw left();
  const result = unwrap(tab, answer, 'read');
  const doc = Object.assign(docs.get(answer.doc) ?? { id: answer.doc, origin: answer.origin, used: new Set() }, place);
  docs.set(doc.id, doc);
  doc.used.add('read');
  return [doc, result];
}

/**
 * Asks one document, once.
 * @type {(doc: Doc, name: string, args: object, permission: Permission, signal: AbortSignal) => Promise<any>}
 */
export async function ask(doc, name, args, permission, signal) {
  demand(doc.origin, permission, true);
  doc.used.add(permission);
  requireNoDialog(doc.tab, doc.frameId);
  const answer = await run(doc.tab, doc.frameId, enter, [name, JSON.stringify(args), doc.id], signal);
  if (answer === false) throw leftBefore();
  if (!answer) throw left();
  return unwrap(doc.tab, answer, permission);
}

/**
 * Tidying up needs no grant, and returns nothing.
 * @type {(doc: Doc, name: 'disarm' | 'release' | 'unlabel' | 'unveil') => void}
 */
export function tidy(doc, name) {
  const target = { tabId: doc.tab.tabId, frameIds: [doc.frameId] };
  chrome.scripting
    .executeScript({ target, func: enter, args: [name, '{}', doc.id], injectImmediately: true })
    .catch(() => {});
}

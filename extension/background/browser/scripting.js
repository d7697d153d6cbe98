// Calls into pages. A script goes to a document by its id, once the gate has admitted that document's origin.
import '../../shared/namespace.js';
import { waiveUnload } from '../../page/input/waive-unload.js';
import { trackCauses } from '../../page/trace/world/causes.js';
import { standInForClipboard } from '../../page/trace/world/clipboard.js';
import { trackEffects } from '../../page/trace/world/effects.js';
import { trackMessages } from '../../page/trace/world/messages.js';
import { trackPrompts } from '../../page/trace/world/prompts.js';
import { trackRequests } from '../../page/trace/world/requests.js';
import { supplyStandIns } from '../../page/trace/world/stand-ins.js';
import { allows } from '../access/gate.js';
import { rememberSecrets } from '../access/redact.js';
import { webOrigin } from '../access/sites.js';
import { asRefusal, Refusal } from '../base/refusal.js';
import { unless } from '../base/time.js';
import {
  addDoc,
  blockedBy,
  commitCount,
  docsOf,
  forgetDoc,
  pageLeft,
  pageLeftBefore,
  whileAnswerable,
} from './documents.js';
import { PAGE_SCRIPTS } from './page-scripts.js';
import { holdsPdf } from './pdf-frames.js';
import { mayBeKeptOut, requireSiteAccess } from './site-access.js';
import { describe, wasLed } from './tabs.js';

/** What each of page/calls.d.ts needs on its document. `input` is what the job's gestures need. @type {Record<keyof PageCalls, Permission | 'input'>} */
const NEEDS = {
  read: 'read',
  query: 'read',
  inside: 'read',
  detached: 'read',
  source: 'read',
  blob: 'read',
  ping: 'read',
  compareScroll: 'read',
  awaitFrames: 'read',
  activation: 'read',
  learnSecrets: 'read',
  receiver: 'read',
  frameOrigin: 'read',
  postNonces: 'read',
  listFrames: 'read',
  hideSecrets: 'read',
  endPrint: 'read',
  measure: 'read',
  label: 'read',
  survey: 'read',
  notice: 'read',
  environment: 'read',
  tools: 'read',
  awaitPick: 'read',
  pickAt: 'read',
  styles: 'inspect',
  prepare: 'input',
  reachThrough: 'input',
  watch: 'input',
  sendInput: 'input',
  autofillState: 'act',
  beforeKey: 'act',
  leaveField: 'act',
  askToLeave: 'act',
  traverse: 'act',
  awaitFiles: 'upload',
};

/** @type {Map<string, Promise<unknown>>} Loading the scripts twice would give a document two ids. */
const loading = new Map();

/** Runs in the page. Unless the document is the one that was admitted, it only tells its origin. @type {(call: PageCall) => Promise<PageAnswer> | string} */
function enter(call) {
  // An address of its own decides; `about:blank` and `srcdoc` inherit, even when sandboxed.
  const inherited = self.origin === 'null' ? (location.ancestorOrigins?.[0] ?? 'null') : self.origin;
  const origin = location.protocol === 'about:' ? inherited : location.origin;
  return origin === call.origin && typeof globalThis.Bridge?.call === 'function'
    ? globalThis.Bridge.call(call)
    : origin;
}

/** Firefox before 153 has no document ids, and relies on `enter` alone. @type {(frame: Frame, script: Script) => Promise<chrome.scripting.InjectionResult<any>[]>} */
function inject({ tab: { tabId }, frameId, documentId }, script) {
  const target = documentId ? { tabId, documentIds: [documentId] } : { tabId, frameIds: [frameId] };
  return chrome.scripting.executeScript(/** @type {any} */ ({ ...script, target, injectImmediately: true }));
}

/** @type {(frame: Frame, script: Script, signal: AbortSignal) => Promise<chrome.scripting.InjectionResult<any> | undefined>} */
export async function execute(frame, script, signal) {
  const { tab } = frame;
  try {
    return await whileAnswerable(frame, async (answerable) => {
      if (mayBeKeptOut()) await requireSiteAccess(tab.tabId, frame.frameId);
      signal.throwIfAborted();
      return (await unless(unless(inject(frame, script), answerable), signal))[0];
    });
  } catch (error) {
    if (error instanceof Refusal) throw error;
    await describe(tab);
    if (/No document with id|Invalid documentId/i.test(String(error))) throw pageLeftBefore();
    if (/removed|No frame|not found|unloaded|Invalid frame|destroyed/i.test(String(error))) throw pageLeft();
    if (await holdsPdf(frame)) throw new Refusal('unreadable', 'the tab shows a PDF', [], { isPdf: true });
    const why = /error page/i.test(String(error))
      ? "the tab shows the browser's error page"
      : 'the browser lets no extension into that page, or the page has crashed';
    throw new Refusal('unreadable', why, { kind: 'reload', tab: tab.id });
  }
}

/**
 * Makes one call. The gate is asked before it goes out, and again before anything of its answer is kept.
 * @type {(frame: Frame, call: Required<Omit<PageCall, 'doc' | 'reveals'>> & { name: keyof PageCalls, doc?: number }, job: Job) => Promise<[Doc, any] | null>} Null if the scripts are not there.
 */
async function exchange(frame, call, job) {
  const { tab } = frame;
  const listed = NEEDS[call.name];
  const need = listed === 'input' ? job.inputNeeds : listed;
  const admit = () => job.require(call.origin, need, { isKnown: !!call.doc || wasLed(tab, call.origin) });
  admit();
  const blocked = docsOf(tab).find((doc) => doc.dialog && [frame.frameId, tab.root].includes(doc.frameId));
  if (blocked?.dialog && job.allows(blocked.origin, 'read')) throw blockedBy(blocked.dialog);
  const reveals = job.allows(call.origin, 'reveal');
  /** @type {PageAnswer | string | undefined} */
  const answer = (await execute(frame, { func: enter, args: [{ ...call, reveals }] }, job.signal))?.result;
  if (!answer) throw pageLeft();
  if (typeof answer === 'string' && answer !== call.origin) throw pageLeftBefore();
  if (typeof answer === 'string' || (call.doc && answer.doc !== call.doc)) return null;
  admit();
  const doc = Object.assign(addDoc(answer.doc, call.origin, frame), { isTracked: answer.isTracked });
  doc.reliedOn.add(need);
  rememberSecrets(doc, answer);
  if (answer.refusal)
    throw new Refusal(answer.refusal.code, answer.refusal.message, [], { ...answer.refusal.facts, aboutTarget: true });
  return [doc, { ...JSON.parse(answer.result ?? '{}'), ...(answer.rows && { rows: answer.rows }) }];
}

/** Asks one document, once. @type {<N extends keyof PageCalls>(doc: Doc, name: N, args: PageCalls[N]['args'], job: Job) => Promise<PageCalls[N]['result']>} */
export async function callPage(doc, name, args, job) {
  const answer = await exchange(doc, { name, args: JSON.stringify(args), origin: doc.origin, doc: doc.id }, job);
  if (!answer) throw pageLeftBefore();
  return answer[1];
}

/** The browser passes a message on as it is, but parses and escapes a script's arguments. @type {(doc: Doc, piece: Link.FilePiece, job: Job) => Promise<void>} */
export async function handPiece({ id, origin, tab, frameId, documentId }, piece, job) {
  job.require(origin, 'upload', { isKnown: true });
  const sent = chrome.tabs.sendMessage(tab.tabId, { ...piece, doc: id }, documentId ? { documentId } : { frameId });
  if (!(await sent.catch(() => false))) throw pageLeftBefore();
}

/**
 * Asks whichever document a frame holds, loading our scripts if need be. For reading only: it may be repeated.
 * @type {<N extends keyof PageCalls>(frame: Frame, name: N, args: PageCalls[N]['args'], job: Job) => Promise<[Doc, PageCalls[N]['result']]>}
 */
export async function callFrame(frame, name, args, job) {
  const { tab, frameId } = frame;
  const known = docsOf(tab).find((doc) => doc.frameId === frameId);
  try {
    if (known) return [Object.assign(known, frame), await callPage(known, name, args, job)];
  } catch (error) {
    if (!known || !asRefusal(error).facts.pageLeft) throw error;
    forgetDoc(known);
  }
  const listed = await chrome.webNavigation.getFrame({ tabId: tab.tabId, frameId }).catch(() => null);
  const found = { ...frame, documentId: listed?.documentId };
  let origin = webOrigin(listed?.url)?.origin;
  // A document without an address of its own has to be asked whose it is.
  if (!origin)
    ({ result: origin, documentId: found.documentId } =
      (await execute(found, { func: enter, args: [{}] }, job.signal)) ?? {});
  if (!origin) throw pageLeft();
  const call = { name, args: JSON.stringify(args), origin };
  const answer =
    (await exchange(found, call, job)) ?? (await loadScripts(found, job).then(() => exchange(found, call, job)));
  if (!answer) throw pageLeft();
  return answer;
}

/** @type {(frame: Frame, job: Job) => Promise<unknown>} */
function loadScripts(frame, job) {
  const key = frame.documentId ?? `${frame.tab.tabId}:${frame.frameId}:${commitCount(frame.tab)}`;
  const loaded = loading.get(key) ?? inject(frame, { files: PAGE_SCRIPTS }).catch(() => {});
  loading.set(key, loaded);
  return unless(
    loaded.finally(() => loading.delete(key)),
    job.signal,
  );
}

/** Puts the tracker into the page's own world, where agents may act. Its parts wait there for the kit. @type {(doc: Doc) => Promise<unknown>} */
export async function track(doc) {
  if (doc.isTracked || !allows(doc.origin, 'act', doc.tab)) return;
  /** @type {(func: (channel: string) => void) => Promise<unknown>} */
  const put = (func) => inject(doc, { world: 'MAIN', func, args: [`bridge${doc.id}`] }).catch(() => {});
  const parts = [trackRequests, trackMessages, trackEffects, trackPrompts, supplyStandIns, standInForClipboard];
  doc.tracking ??= Promise.all(parts.map(put))
    .then(() => put(trackCauses))
    .then(() => Object.assign(doc, { tracking: undefined }));
  await doc.tracking;
}

/** @type {(doc: Doc) => Promise<void>} */
export async function muteUnloadPrompt(doc) {
  if (allows(doc.origin, 'act', doc.tab))
    await inject(doc, { world: 'MAIN', func: waiveUnload, args: [] }).catch(() => {});
}

/** Tidying up needs no grant, and returns nothing. @type {(doc: Doc, name: TidyCall) => Promise<void>} */
export async function tidy(doc, name) {
  await inject(doc, { func: enter, args: [{ name, args: '{}', origin: doc.origin, doc: doc.id }] }).catch(() => {});
}

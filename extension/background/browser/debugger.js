// Holding the debugger for no longer than it is needed.
import { allows, allowsDebugger } from '../access/gate.js';
import { policy } from '../access/policy.js';
import { hasDebugger } from '../base/platform.js';
import { Refusal } from '../base/refusal.js';
import { sleep, unless, within } from '../base/time.js';
import { explainLockout, offering } from './lockout.js';
import { describe, kindOf, requirePage } from './tabs.js';

/** Long enough for an agent's next call, so that the infobar does not come and go. */
const LINGER_MS = 3000;
/** The infobar stays this long after the last detach. */
const INFOBAR_MS = 4000;
const CALL_MS = 10_000;

/** Firefox has none, and its add-on linter objects to the name. */
const debuggerApi = /** @type {typeof chrome.debugger} */ (Reflect.get(chrome, 'debugger'));

/**
 * @typedef {object} Attachment
 * @property {Promise<void>} ready
 * @property {Set<{ tab: Tab, lasts?: boolean }>} holds
 * @property {Map<Tab, Set<Permission>>} reliedOn What it has been held for. It may stay only while that is granted.
 * @property {ReturnType<typeof setTimeout>} [linger]
 */
/** @type {Map<number, Attachment>} */
const attached = new Map();
/** @type {Set<(tabId: number, method: string, params: any) => void>} */
const subscribers = new Set();
/** @type {Set<(tabId: number, sessionId: string, method: string, params: any) => void>} */
const workerSubscribers = new Set();
let lastDetach = -Infinity;

/** @type {(subscriber: (tabId: number, method: string, params: any) => void) => () => void} */
export function onEvent(subscriber) {
  subscribers.add(subscriber);
  return () => void subscribers.delete(subscriber);
}

/** @type {(subscriber: (tabId: number, sessionId: string, method: string, params: any) => void) => void} */
export const onWorkerEvent = (subscriber) => void workerSubscribers.add(subscriber);

/** @type {(onCancel: () => void) => void} */
export function listenToDebugger(onCancel) {
  if (!hasDebugger) return;
  debuggerApi.onEvent.addListener(({ tabId = -1, sessionId }, method, params = {}) => {
    if (sessionId) for (const subscriber of workerSubscribers) subscriber(tabId, sessionId, method, params);
    else for (const subscriber of subscribers) subscriber(tabId, method, params);
  });
  debuggerApi.onDetach.addListener(({ tabId = -1 }, reason) => {
    attached.delete(tabId);
    for (const subscriber of subscribers) subscriber(tabId, 'detached', {});
    if (reason === 'canceled_by_user') onCancel();
  });
  // A worker that died may have left it attached.
  debuggerApi.getTargets().then((targets) => {
    for (const { tabId, attached: isAttached } of targets)
      if (isAttached && tabId && !attached.has(tabId)) debuggerApi.detach({ tabId }).catch(() => {});
  });
}

/**
 * Any call can hang, so each has a time limit.
 * @type {(target: { tabId: number, sessionId?: string }, method: string, params?: object, patience?: number) => Promise<any>}
 */
export async function command({ tabId, sessionId }, method, params = {}, patience = CALL_MS) {
  const sending = debuggerApi.sendCommand({ tabId, sessionId }, method, { ...params });
  const result = await within(sending, patience, 'late').catch((error) => Promise.reject(explainLockout(error)));
  if (result === 'late') throw new Refusal('timeout', 'the debugger got no answer from the page', 'observe the tab');
  return result;
}

/**
 * The infobar shrinks the viewport a moment after attaching, and coordinates measured before that miss.
 * @type {(tab: Tab) => Promise<void>}
 */
async function awaitInfobar({ tabId }) {
  const height = async () => (await chrome.tabs.get(tabId)).height;
  let [last, since, changed] = [await height(), performance.now(), false];
  while (performance.now() - since < (changed ? 120 : 450)) {
    await sleep(20);
    const now = await height();
    if (now !== last) [last, since, changed] = [now, performance.now(), true];
  }
}

/** @type {(tab: Tab) => Promise<void>} */
async function attach(tab) {
  const isShown = attached.size > 0 || performance.now() - lastDetach < INFOBAR_MS;
  await debuggerApi.attach({ tabId: tab.tabId }, '1.3').catch((error) => Promise.reject(explainLockout(error)));
  // Without focus emulation, input to a tab that was never shown is dropped in silence.
  await Promise.all([
    command(tab, 'Emulation.setFocusEmulationEnabled', { enabled: true }),
    command(tab, 'Page.enable'),
    isShown || awaitInfobar(tab),
  ]);
}

/** @type {() => Refusal | undefined} */
function ban() {
  if (!hasDebugger)
    return new Refusal('unsupported', 'this browser gives extensions no debugger', 'use a Chromium browser');
  if (allowsDebugger()) return undefined;
  return policy().forbidden.includes('debugger')
    ? new Refusal('not_granted', "the administrator's policy forbids the debugger", 'only they can lift that')
    : new Refusal('not_granted', "the user's setting forbids the debugger", 'ask them to allow it in the settings');
}

/**
 * Attaches if need be, and returns what ends the hold. The debugger stays until every hold has ended. One that `lasts`
 * outlives a cancelled call. `instead` is what the agent could do if the debugger cannot be had.
 * @type {(tab: Tab, permission: Permission, job: Job, options?: { lasts?: boolean, instead?: Link.Phrase[] }) => Promise<() => void>}
 */
export async function holdDebugger(tab, permission, job, { lasts, instead } = {}) {
  const { signal } = job;
  await requirePage(tab, permission, job);
  const banned = ban();
  if (banned) throw offering(banned, instead);
  signal.throwIfAborted();
  /** @type {Attachment} */
  const entry = attached.get(tab.tabId) ?? { ready: attach(tab), holds: new Set(), reliedOn: new Map() };
  attached.set(tab.tabId, entry);
  /** @type {{ tab: Tab, lasts?: boolean }} */
  const hold = { tab };
  entry.holds.add(hold);
  entry.reliedOn.set(tab, (entry.reliedOn.get(tab) ?? new Set()).add(permission));
  clearTimeout(entry.linger);
  const letGo = () => {
    if (entry.holds.delete(hold) && !entry.holds.size && attached.get(tab.tabId) === entry)
      entry.linger = setTimeout(detach, LINGER_MS, tab.tabId);
  };
  try {
    await unless(entry.ready, signal);
  } catch (error) {
    if (signal.aborted) dropDebugger(tab, { keepsLasting: true });
    else detach(tab.tabId);
    throw error instanceof Refusal && error.code === 'debugger_conflict' ? offering(error, instead) : error;
  }
  hold.lasts = lasts;
  return letGo;
}

/** @type {(tabId: number) => Promise<void> | undefined} */
export function detach(tabId) {
  const entry = attached.get(tabId);
  if (!entry) return undefined;
  attached.delete(tabId);
  clearTimeout(entry.linger);
  lastDetach = performance.now();
  for (const subscriber of subscribers) subscriber(tabId, 'detached', {});
  const leave = () => (attached.has(tabId) ? undefined : debuggerApi.detach({ tabId }).catch(() => {}));
  // An attach may still be under way.
  entry.ready.then(leave, leave);
  return leave();
}

/**
 * Detaches at once, unless another page of the same browser tab still holds the debugger.
 * @type {(tab: Tab, options?: { keepsLasting?: boolean }) => void}
 */
export function dropDebugger(tab, { keepsLasting } = {}) {
  const entry = attached.get(tab.tabId);
  if (!entry) return;
  for (const hold of entry.holds) if (hold.tab === tab && !(keepsLasting && hold.lasts)) entry.holds.delete(hold);
  if (![...entry.holds].some((hold) => hold.tab === tab)) entry.reliedOn.delete(tab);
  if (!entry.holds.size) detach(tab.tabId);
}

/** After a navigation or a change of access: leaves each tab whose page no longer allows what the debugger is there for. */
export async function reviewDebugger() {
  for (const [tab, permissions] of [...attached.values()].flatMap(({ reliedOn }) => [...reliedOn])) {
    const { url, pendingUrl } = (await describe(tab).catch(() => null)) ?? {};
    if (![...permissions].every((permission) => allows(url || pendingUrl, permission, tab))) dropDebugger(tab);
  }
}

/** @typedef {{ id: string, parentId?: string, url: string, securityOrigin: string }} DebuggedFrame */
/** @typedef {{ frame: DebuggedFrame, childFrames?: FrameTree[] }} FrameTree */
/** The top frame, then the others in its process. @type {(tab: Tab) => Promise<DebuggedFrame[]>} */
export async function debuggedFrames(tab) {
  /** @type {(tree: FrameTree) => DebuggedFrame[]} */
  const framesOf = ({ frame, childFrames = [] }) => [frame, ...childFrames.flatMap(framesOf)];
  return framesOf((await command(tab, 'Page.getFrameTree')).frameTree);
}

export function detachAll() {
  for (const tabId of [...attached.keys()]) detach(tabId);
}

/**
 * While the debugger happens to be attached, it hears of the dialogs that the wrappers in the page cannot.
 * @type {(tab: Tab, hear: (url: string, dialog: Omit<Link.Dialog, 'accepted'>, answer: (accept: boolean) => void) => void) => () => void}
 */
export const onDialog = (tab, hear) =>
  onEvent((tabId, method, { url, type: kind, message, defaultPrompt }) => {
    if (tabId !== tab.tabId || method !== 'Page.javascriptDialogOpening') return;
    if (!allows(url, 'act', tab) || !kindOf(tab).isDialogOf(tab, url)) return;
    hear(url, { kind, text: String(message).slice(0, 500) }, (accept) => {
      command(tab, 'Page.handleJavaScriptDialog', { accept, promptText: defaultPrompt }).catch(() => {});
    });
  });

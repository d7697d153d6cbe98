// A tab's emulation and mocks as the person is shown them, and telling an agent when they have ended without its word.
import { Job } from '../access/job.js';
import { Refusal } from '../base/refusal.js';
import { saveSession } from '../base/session.js';
import { sleep } from '../base/time.js';
import { announceView } from '../base/view-events.js';
import { noteInUse } from './badge.js';
import { holdDebugger, onEvent } from './debugger.js';
import { callRoot } from './frames.js';

/** The notice in the page fades by itself, so that nothing is left of it after a crash. */
const RENEW_MS = 3000;

/** @typedef {{ tab: Tab, agent: string, parts: Map<string, { words: string, letGo: () => void }> }} Overrides */
/** @type {Map<number, Overrides>} */
const byTab = new Map();

/** @type {(tab: Tab) => string} */
export const overridesOf = ({ tabId }) =>
  [...(byTab.get(tabId)?.parts.values() ?? [])].map(({ words }) => words).join(', and ');

/** @type {(overrides: Overrides) => Promise<unknown>} */
function showNotice({ tab, agent }) {
  const [job, words] = [Object.assign(new Job({ agent, timeoutMs: RENEW_MS }), { tab }), overridesOf(tab)];
  if (words) noteInUse(tab, agent);
  return callRoot(tab, 'notice', { text: words && `Agent “${agent}” is ${words}` }, job).catch(() => {});
}

/** @type {(overrides: Overrides) => Promise<void>} */
async function keepShowing(overrides) {
  while (await sleep(RENEW_MS).then(() => byTab.get(overrides.tab.tabId) === overrides)) await showNotice(overrides);
}

/** @type {(tab: Tab, kind: string, words: string, letGo: () => void, job: Job) => void} */
function note(tab, kind, words, letGo, { agent }) {
  const known = byTab.get(tab.tabId);
  const overrides = Object.assign(known ?? { parts: new Map() }, { tab, agent });
  overrides.parts.get(kind)?.letGo();
  overrides.parts.delete(kind);
  if (words) overrides.parts.set(kind, { words, letGo });
  else letGo();
  tab.hasOverrides = overrides.parts.size > 0;
  if (tab.hasOverrides) byTab.set(tab.tabId, overrides);
  else byTab.delete(tab.tabId);
  saveSession();
  announceView();
  // The caller's own commands go first.
  queueMicrotask(() => showNotice(overrides));
  if (!known) keepShowing(overrides);
}

/**
 * Holds the debugger for a call. Returns what keeps it beyond that, given the words for what this kind now does; with
 * none, the kind has ended.
 * @type {(tab: Tab, kind: 'emulation' | 'mocks', permission: Permission, job: Job) => Promise<(words: string) => void>}
 */
export async function holdForOverride(tab, kind, permission, job) {
  const letGo = await holdDebugger(tab, permission, job, { lasts: true });
  let isNoted = false;
  job.ended.promise.then(() => isNoted || letGo());
  return (words) => {
    isNoted = true;
    note(tab, kind, words, letGo, job);
  };
}

onEvent((tabId, method) => {
  const overrides = byTab.get(tabId);
  if (overrides && method === 'Page.domContentEventFired') showNotice(overrides);
  if (method === 'detached' && byTab.delete(tabId)) announceView();
});

/** The agent has asked for their end, or has been told of it. @type {(tab: Tab) => void} */
export function forgetOverrides(tab) {
  if (!tab.hasOverrides) return;
  tab.hasOverrides = false;
  saveSession();
}

/** Refuses once, since an agent that trusts in a mock would now reach the real server. @type {(tab: Tab) => void} */
export function requireOverridesKept(tab) {
  if (!tab.hasOverrides || byTab.has(tab.tabId)) return;
  forgetOverrides(tab);
  throw new Refusal(
    'debugger_conflict',
    "this tab's emulation and mocks have ended: the debugger had to leave, for an ungranted page, a stop or another extension's frame",
    'set them again, or repeat this to go on without them',
  );
}

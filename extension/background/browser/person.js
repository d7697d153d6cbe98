// When the person last gave input in each tab, and waiting until they have paused.
import { isPersonInTab } from '../base/focus.js';
import { Refusal } from '../base/refusal.js';
import { sleep, unless, within } from '../base/time.js';
import { callRoot } from './frames.js';
import { hasHandoverIn } from './handovers.js';
import { describe } from './tabs.js';

/** How long after a key or click the person counts as working in a tab. */
const PAUSE_MS = 3000;
/** How long a page counts as activated by real input. */
const ACTIVATION_MS = 5100;
const PATIENCE_MS = ACTIVATION_MS + 400;
const AT_WORK = 'the user is working in that tab';

/** @type {Map<number, { person?: number, agent?: number }>} When each browser tab last had real input from either. */
const lastInput = new Map();
/** @type {Set<(tabId: number) => void>} */
const subscribers = new Set();

/** @type {(tabId: number, from: 'person' | 'agent') => number} */
const sinceInput = (tabId, from) => performance.now() - (lastInput.get(tabId)?.[from] ?? -Infinity);

/** @type {(tabId: number, from: 'person' | 'agent') => void} */
export function noteInput(tabId, from) {
  lastInput.set(tabId, { ...lastInput.get(tabId), [from]: performance.now() });
  if (from === 'person') for (const subscriber of subscribers) subscriber(tabId);
}

/** @type {(tabId: number) => void} */
export const forgetInput = (tabId) => void lastInput.delete(tabId);

/** @type {(subscriber: (tabId: number) => void) => () => void} */
export function onPersonsInput(subscriber) {
  subscribers.add(subscriber);
  return () => void subscribers.delete(subscriber);
}

/** @type {(tabId: number) => boolean} */
export const isPersonAtWork = (tabId) => sinceInput(tabId, 'person') < PAUSE_MS;

/** @type {(why: string) => Refusal} */
const busy = (why) => new Refusal('busy', why, 'try again when they have finished, or work in another tab');

/** The last look before an event goes out. @type {(tab: Tab) => void} */
export function requirePause({ tabId }) {
  if (isPersonAtWork(tabId)) throw busy(AT_WORK);
}

/**
 * Input from before our scripts came, or in an ungranted frame, shows only in that it has activated the page.
 * @type {(tab: Tab, state: TabState, job: Job) => Promise<boolean>}
 */
async function hasUnheardInput(tab, state, job) {
  if (sinceInput(tab.tabId, 'agent') < ACTIVATION_MS || !(await isPersonInTab(state))) return false;
  const answer = await within(callRoot(tab, 'activation', {}, job, state), 1000, null).catch(() => null);
  return !!answer?.[1].isActive && (answer[1].isInFrame || sinceInput(tab.tabId, 'person') >= ACTIVATION_MS);
}

/** @type {(tab: Tab, job: Job) => Promise<string | undefined>} */
async function obstacleIn(tab, job) {
  const state = await describe(tab);
  if (await hasHandoverIn(state.windowId)) return 'the user has been handed a tab in that window';
  if (isPersonAtWork(tab.tabId) || (await hasUnheardInput(tab, state, job))) return AT_WORK;
}

/** Waits while the person is at work in a tab, and refuses if they go on. Tells whether it waited. @type {(tab: Tab, job: Job) => Promise<boolean>} */
export async function giveWay(tab, job) {
  const giveUp = Date.now() + Math.min(PATIENCE_MS, (job.expires - Date.now()) / 2);
  for (let hasWaited = false; ; hasWaited = true) {
    const why = await obstacleIn(tab, job);
    if (!why) return hasWaited;
    if (Date.now() > giveUp) throw busy(why);
    await unless(sleep(100), job.signal);
  }
}

// When the person last gave input in each tab, and waiting until they have paused.
import { hasPersonPaused, isPersonInTab } from '../base/focus.js';
import { Refusal } from '../base/refusal.js';
import { sleep, unless, within } from '../base/time.js';
import { callRoot, findReceiver } from './frames.js';
import { hasHandoverIn } from './handovers.js';
import { callPage } from './scripting.js';
import { describe, kindOf } from './tabs.js';

/** How long after a key or click the person counts as working in a tab. */
const PAUSE_MS = 3000;
/** How long a page counts as activated by real input. */
const ACTIVATION_MS = 5100;
const PATIENCE_MS = ACTIVATION_MS + 400;
const AROUND_MS = 60_000;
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

/** @type {(tabId: number) => boolean} */
export const hasAgentsInput = (tabId) => sinceInput(tabId, 'agent') < 1000;

/** Whether what happens in a tab could be their doing at all. @type {(state: TabState) => Promise<boolean>} */
export const isPersonAround = async (state) => sinceInput(state.id ?? -1, 'person') < AROUND_MS || isPersonInTab(state);

/** @type {(why: string) => Refusal} */
const busy = (why) => new Refusal('busy', why, 'try again when they have finished');

/** The last look before an event goes out. @type {(tab: Tab) => void} */
export function requirePause({ tabId }) {
  if (isPersonAtWork(tabId)) throw busy(AT_WORK);
}

/** @type {(tab: Tab, state: TabState, job: Job) => Promise<PageCalls['activation']['result'] | undefined>} */
const activationOf = async (tab, state, job) =>
  (await within(callRoot(tab, 'activation', {}, job, state), 1000, null).catch(() => null))?.[1];

/**
 * Input from before our scripts came, or in an ungranted frame, shows only in that it has activated the page.
 * @type {(tab: Tab, state: TabState, job: Job) => Promise<boolean>}
 */
async function hasUnheardInput(tab, state, job) {
  if (sinceInput(tab.tabId, 'agent') < ACTIVATION_MS || !(await isPersonInTab(state))) return false;
  const page = await activationOf(tab, state, job);
  return !!page?.isActive && (page.isInFrame || sinceInput(tab.tabId, 'person') >= ACTIVATION_MS);
}

/** @typedef {(tab: Tab, state: TabState, job: Job) => Promise<string | undefined>} Obstacle */
/** @type {Obstacle} */
async function workInPage(tab, state, job) {
  if (await hasHandoverIn(state.windowId)) return 'the user has been handed a tab in that window';
  if (isPersonAtWork(tab.tabId) || (await hasUnheardInput(tab, state, job))) return AT_WORK;
}

/** The debugger's mouse would take the keyboard from the address bar or a side panel. @type {Obstacle} */
export async function workBesidePage(tab, state, job) {
  // The workbench hears its own address bar, and its other pages.
  if (kindOf(tab).sharesTab) return;
  const isBeside = (await isPersonInTab(state)) && (await activationOf(tab, state, job))?.hasFocus === false;
  if (isBeside && !(await hasPersonPaused()))
    return "the user is working in that tab's address bar or a panel beside it";
}

/**
 * A page can give the person their field back only within its own document. In an ungranted frame no field shows, and
 * they may merely have solved a captcha, so that holds back text alone.
 * @type {(doc: Doc, isText: boolean) => Obstacle}
 */
export const pauseInOtherFrame = (doc, isText) => async (tab, state, job) => {
  if (!(await isPersonInTab(state))) return;
  const focused = (await findReceiver(tab, null, job).catch(() => null))?.doc;
  if (focused === doc) return;
  const isInField = focused ? (await callPage(focused, 'activation', {}, job)).isPausedInField : isText;
  if (isInField && !(await hasPersonPaused())) return 'the user has only paused in another frame of that tab';
};

/**
 * Waits while the person is at work in a tab, and refuses if they go on. Tells whether it waited.
 * @type {(tab: Tab, job: Job, obstacle?: Obstacle) => Promise<boolean>}
 */
export async function giveWay(tab, job, obstacle = workInPage) {
  const giveUp = Date.now() + Math.min(PATIENCE_MS, (job.expires - Date.now()) / 2);
  for (let hasWaited = false; ; hasWaited = true) {
    const why = await obstacle(tab, await describe(tab), job);
    if (!why) return hasWaited;
    if (Date.now() > giveUp) throw busy(why);
    await unless(sleep(100), job.signal);
  }
}

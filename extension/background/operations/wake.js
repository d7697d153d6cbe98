// Getting a hidden tab to draw: by showing it in the agents' window, or else by waking it through the debugger.
import { allowsDebugger } from '../access/gate.js';
import { settings } from '../access/store.js';
import { hasDebugger } from '../base/platform.js';
import { option } from '../base/refusal.js';
import { sleep } from '../base/time.js';
import { command, dropDebugger, holdDebugger } from '../browser/debugger.js';
import { callRoot } from '../browser/frames.js';
import { handoverOf } from '../browser/handovers.js';
import { giveWay, workBesidePage } from '../browser/person.js';
import { describe, kindOf } from '../browser/tabs.js';
import { isAgentsToArrange, isStillShowing } from '../browser/windows.js';
import { guard } from '../guard/index.js';
import { isAnotherWatched, watchOf } from './watch.js';

/** A tab that had to be woken stays so between an agent's calls, since hiding again stalls an app and closes its menus. */
const AWAKE_MS = 30_000;
const TURN_MS = 1000;
const DO_WITHOUT = ['do without ', option('trusted'), ' and ', option('wake')];

/** @type {Map<Tab, () => void>} What ends the hold on the debugger that an action asked for. */
const heldForAction = new Map();
/** @type {Map<Tab, { letGo: () => void, expiry?: ReturnType<typeof setTimeout> }>} */
const woken = new Map();

let lastShown = { agent: '', at: -Infinity };

/** @type {(tab: Tab, state: TabState, job: Job) => Promise<unknown>} */
function show(tab, state, { agent }) {
  lastShown = { agent, at: performance.now() };
  return kindOf(tab).show(tab, state);
}

/** Shows a tab, and holds the debugger for the whole action if asked. @type {(args: { tab: Tab, state: TabState, wake: boolean }, job: Job) => Promise<void>} */
export async function beginAction({ tab, state, wake }, job) {
  await show(tab, state, job);
  // An agent may move its own tab on from an ungranted page, but the debugger stays out of that page.
  if (!wake || !job.allows(state.url || state.pendingUrl, 'act')) return;
  await giveWay(tab, job, workBesidePage);
  heldForAction.get(tab)?.();
  const letGo = await holdDebugger(tab, 'act', job, { instead: DO_WITHOUT });
  heldForAction.set(tab, letGo);
  setTimeout(letGo, job.expires - Date.now() + 500);
}

/** Ends a tab's action, or parks it. A cancelled one gives up the debugger at once. @type {(tab: Tab, options: { cancelled: boolean, parkedMs?: number | null }) => void} */
export function endAction(tab, { cancelled, parkedMs }) {
  if (parkedMs) watchOf(tab)?.park(parkedMs);
  else watchOf(tab)?.end();
  guard.touch(tab, { endsAction: true });
  const letGo = heldForAction.get(tab);
  heldForAction.delete(tab);
  letGo?.();
  if (cancelled && letGo) dropDebugger(tab, { keepsLasting: true });
}

/** @type {(tab: Tab) => void} */
export function letSleep(tab) {
  clearTimeout(woken.get(tab)?.expiry);
  woken.get(tab)?.letGo();
  woken.delete(tab);
}

/** @type {(tab: Tab) => void} */
export function keepAwake(tab) {
  const entry = woken.get(tab);
  clearTimeout(entry?.expiry);
  if (entry) entry.expiry = setTimeout(letSleep, AWAKE_MS, tab);
}

/** @type {(tab: Tab, state: TabState, job: Job) => Promise<void>} */
async function wakeUp(tab, { frozen }, job) {
  const letGo = await holdDebugger(tab, 'read', job, { instead: ['ask the user to go to the tab'] });
  letSleep(tab);
  woken.set(tab, { letGo });
  keepAwake(tab);
  if (frozen) await command(tab, 'Page.setWebLifecycleState', { state: 'active' });
}

/** Lets the page draw, and tells whether it is visible. @type {(tab: Tab, job: Job) => Promise<boolean>} */
async function hasComeIntoView(tab, job) {
  for (; ; await sleep(15)) {
    const state = await describe(tab);
    if (!state.frozen && !(await callRoot(tab, 'awaitFrames', {}, job, state))[1].hidden) return true;
    if (!state.active || !isStillShowing()) return false;
  }
}

/**
 * For a tab that is hidden or frozen. Null if it draws now, and otherwise how things stand.
 * @type {(tab: Tab, isAsked: boolean, job: Job) => Promise<Link.Hidden | null>}
 */
export async function reveal(tab, isAsked, job) {
  // Showing it could hide a tab in which an action is running, or which another agent is waiting on.
  const isOthersTurn = lastShown.agent !== job.agent && performance.now() - lastShown.at < TURN_MS;
  if (!kindOf(tab).sharesTab && !isAnotherWatched(tab) && !isOthersTurn) await show(tab, await describe(tab), job);
  if (await hasComeIntoView(tab, job)) return null;
  const state = await describe(tab);
  const isStuck = state.active || !!state.frozen || (!!tab.openedBy && !(await isAgentsToArrange(state.windowId)));
  const canWake = hasDebugger && allowsDebugger();
  // In a handover the user will bring the tab into view, and the debugger's bar would offer them a second Cancel.
  const isWanted =
    (settings().wake || (isStuck && settings().wakeCovered)) && (state.frozen || !handoverOf(tab).isOpen);
  if (!canWake || !(isAsked || isWanted)) return { isStuck, canWake };
  try {
    await wakeUp(tab, state, job);
    await callRoot(tab, 'awaitFrames', {}, job, { ...state, frozen: false });
    return null;
  } catch (error) {
    // A hidden page can still be read, and the reply says that it is hidden.
    if (state.frozen) throw error;
    return { isStuck, canWake: false };
  }
}

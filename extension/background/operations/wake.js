// Keeping a tab visible and unthrottled for the length of one action.
import { allowsDebugger } from '../access/gate.js';
import { settings } from '../access/store.js';
import { hasDebugger } from '../base/platform.js';
import { dropDebugger, holdDebugger } from '../browser/debugger.js';
import { describe, kindOf } from '../browser/tabs.js';
import { watchOf } from './watch.js';

/** @type {Map<Tab, () => void>} What ends each woken tab's hold on the debugger. */
const awake = new Map();

/** Shows a tab, and wakes it if the call or the user's setting says so. @type {(args: { tab: Tab, state: TabState, wake: boolean }, job: Job) => Promise<void>} */
export async function wakeTab({ tab, state, wake }, job) {
  await kindOf(tab).show(tab, state);
  const bySetting = settings().wake && hasDebugger && allowsDebugger() && !(await describe(tab)).active;
  // An agent may move its own tab on from an ungranted page, but the debugger stays out of that page.
  if ((!wake && !bySetting) || !job.allows(state.url || state.pendingUrl, 'act')) return;
  awake.get(tab)?.();
  const letGo = await holdDebugger(tab, 'act', job);
  awake.set(tab, letGo);
  setTimeout(letGo, job.expires - Date.now() + 500);
}

/** Ends a tab's action. A cancelled one gives up the debugger at once. @type {(tab: Tab, options: { cancelled: boolean }) => void} */
export function endAction(tab, { cancelled }) {
  watchOf(tab)?.stop();
  const letGo = awake.get(tab);
  awake.delete(tab);
  letGo?.();
  if (cancelled && letGo) dropDebugger(tab);
}

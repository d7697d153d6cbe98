// Reaching a tab's dedicated workers through the debugger. Shared and service workers serve the user's tabs too.
import { command, onEvent } from './debugger.js';

/** @typedef {{ tabId: number, sessionId: string, url: string }} PageWorker */
/** @typedef {(worker: PageWorker) => Promise<unknown>} Setup */
/** @type {Map<number, { workers: Map<string, PageWorker>, setups: Map<string, Setup> }>} */
const byTab = new Map();

/** @type {(tabId: number, sessionId: string) => PageWorker | undefined} */
export const workerOf = (tabId, sessionId) => byTab.get(tabId)?.workers.get(sessionId);

onEvent((tabId, method, { sessionId, targetInfo }) => {
  const followed = byTab.get(tabId);
  if (method === 'detached') byTab.delete(tabId);
  if (method === 'Target.detachedFromTarget') followed?.workers.delete(sessionId);
  if (method !== 'Target.attachedToTarget' || !followed) return;
  const worker = { tabId, sessionId, url: targetInfo.url };
  followed.workers.set(sessionId, worker);
  // A worker takes its commands in order, so these come before its first line.
  for (const setup of followed.setups.values()) setup(worker).catch(() => {});
  command(worker, 'Runtime.runIfWaitingForDebugger').catch(() => {});
});

/** Has `setup` run for each worker, now and before a new one starts, in place of any of that name. @type {(tab: Tab, name: string, setup: Setup) => Promise<void>} */
export async function setUpWorkers(tab, name, setup) {
  const followed = byTab.get(tab.tabId) ?? { workers: new Map(), setups: new Map() };
  byTab.set(tab.tabId, followed);
  followed.setups.set(name, setup);
  // A busy worker is not waited for.
  for (const worker of followed.workers.values()) setup(worker).catch(() => {});
  const following = { autoAttach: true, waitForDebuggerOnStart: true, flatten: true, filter: [{ type: 'worker' }] };
  await command(tab, 'Target.setAutoAttach', following).catch((error) => {
    // The debugger has left meanwhile, and its next visit starts afresh.
    byTab.delete(tab.tabId);
    throw error;
  });
}

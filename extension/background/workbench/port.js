// The worker's port to the workbench's page. No page script can speak or listen on it.
import { openQuietly } from '../base/focus.js';
import { tabClosed } from '../base/refusal.js';
import { session } from '../base/session.js';
import { sleep } from '../base/time.js';

export const WORKBENCH = chrome.runtime.getURL('ui/workbench.html');

/** @type {chrome.runtime.Port | null} */
let port = null;
/** @type {Map<number, { resolve: (result: any) => void, reject: (error: Error) => void }>} */
const waiting = new Map();
let calls = 0;

export const isJoined = () => !!port;

/** @type {(joined: chrome.runtime.Port) => void} */
export function attachPort(joined) {
  port = joined;
  joined.onMessage.addListener(({ id, result }) => waiting.get(id)?.resolve(result));
}

export function dropPort() {
  port = null;
  for (const { reject } of waiting.values()) reject(tabClosed());
}

/**
 * Runs one of the page's commands. They run in the order in which they were sent.
 * @type {<C extends keyof WorkbenchCommands>(command: C, args: WorkbenchCommands[C]['args']) => Promise<WorkbenchCommands[C]['result']>}
 */
export function call(command, args) {
  const id = ++calls;
  return new Promise((resolve, reject) => {
    if (!port) return reject(tabClosed());
    waiting.set(id, { resolve, reject });
    port.postMessage({ id, command, args });
  }).finally(() => waiting.delete(id));
}

/**
 * In a window of its own, so that it stays visible without the focus.
 * @type {(signal: AbortSignal) => Promise<Workbench>}
 */
export async function openIfClosed(signal) {
  if (!session.workbench) await openQuietly(WORKBENCH);
  while (!port || !session.workbench) {
    signal.throwIfAborted();
    await sleep(10);
  }
  return session.workbench;
}

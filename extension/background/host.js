// The conversation with the host: its greeting, its jobs and their cancellation, and our notices.
import { identify } from './browser.js';
import { BUILD } from './build.js';
import { withoutEchoes } from './echoes.js';
import { launchToken, settings, update } from './gate.js';
import { noteActivity } from './presence.js';
import { asRefusal, Refusal } from './refusal.js';
import { session } from './session.js';
import { unless } from './time.js';
import * as transport from './transport.js';

/** Raise it with any change to the operations: a store's build is updated apart from the host. */
const LINK_VERSION = 1;

/** @type {Map<number, { abort: AbortController, tab?: string, operation: string }>} */
const jobs = new Map();
/** @type {Link} */
export const link = { connected: false, problem: 'Starting…' };
/** Counts hosts, so that the answer to one that died never reaches its successor. */
let generation = 0;

/** @type {(event: string, facts?: object) => void} */
export const notify = (event, facts = {}) => transport.send({ event, ...facts });

/** @type {(which: (job: { tab?: string, operation: string }) => boolean, reason: Refusal) => void} */
export function cancelJobs(which, reason) {
  for (const job of jobs.values()) if (which(job)) job.abort.abort(reason);
}

/** @type {(operations: Record<string, (args: any, job: Job) => Promise<unknown>>, message: any) => Promise<void>} */
async function perform(operations, { id, operation, args, agent, timeoutMs }) {
  const abort = new AbortController();
  const asker = generation;
  jobs.set(id, { abort, tab: args.tab, operation });
  const timer = setTimeout(() => abort.abort(new Refusal('timeout', 'the page did not answer in time')), timeoutMs);
  try {
    if (!Object.hasOwn(operations, operation))
      throw new Refusal('version_mismatch', `the extension cannot ${operation}`, 'bridge doctor --fix');
    const job = { agent, signal: abort.signal, expires: Date.now() + timeoutMs };
    const result = await unless(operations[operation](args, job), abort.signal);
    const isTraffic = operation === 'console' || operation === 'network';
    if (asker === generation) transport.send({ id, result: withoutEchoes(args.tab, result ?? {}, isTraffic) });
  } catch (error) {
    const { code, message, next, facts } = asRefusal(error);
    if (asker === generation)
      transport.send({ id, error: { code, message, next, facts: withoutEchoes(args.tab, facts) } });
  } finally {
    clearTimeout(timer);
    if (asker === generation) jobs.delete(id);
  }
}

/**
 * The host has unpacked a newer copy. If reloading does not bring it, this copy is loaded from somewhere else.
 * @type {(build: string) => Promise<void>}
 */
async function reloadOnce(build) {
  if (settings().reloadedFor === build) return;
  await update({ reloadedFor: build });
  chrome.runtime.reload();
}

/**
 * @param {Record<string, (args: any, job: Job) => Promise<unknown>>} operations
 * @param {{ changed: () => void, lost: () => void }} observers
 */
export async function serveHost(operations, { changed, lost }) {
  const { browser } = await identify();
  let refusal = '';
  transport.start({
    opened() {
      const { profile, name } = settings();
      refusal = '';
      notify('hello', {
        link: LINK_VERSION,
        version: chrome.runtime.getManifest().version,
        build: BUILD,
        launch: launchToken(),
        profile,
        name,
        browser,
        run: session.run,
      });
    },
    received(message) {
      if ('operation' in message) return void perform(operations, message);
      if ('cancel' in message)
        return jobs.get(message.cancel)?.abort.abort(new Refusal('cancelled', 'the request was withdrawn'));
      if ('reload' in message) return void reloadOnce(message.reload);
      if ('activity' in message) noteActivity(message.activity);
      if ('default' in message) link.default = message.default;
      if ('welcome' in message) {
        transport.markHealthy();
        Object.assign(link, { connected: true, problem: '' });
      }
      if ('problem' in message) {
        refusal = message.problem;
        Object.assign(link, { connected: false, problem: refusal });
      }
      changed();
    },
    closed(reason) {
      generation++;
      cancelJobs(() => true, new Refusal('cancelled', 'the host is gone'));
      jobs.clear();
      const isMissing = /not found|No such native|forbidden/i.test(reason);
      const problem = isMissing
        ? 'The bridge program is not registered with this browser. Run “bridge install”.'
        : 'The bridge program stopped. Run “bridge doctor”.';
      Object.assign(link, { connected: false, problem: refusal || problem });
      lost();
      changed();
    },
  });
}

// The gate that every call from the host passes: admit, give way to the person, run, check again, redact.
import { CALLS, GESTURES, SHAPES } from './access/calls.js';
import { requireNoPaste } from './access/gate.js';
import { Job } from './access/job.js';
import { maskerFor, redact } from './access/redact.js';
import { asRefusal, Refusal } from './base/refusal.js';
import { unless } from './base/time.js';
import { noteInUse } from './browser/badge.js';
import { docById } from './browser/documents.js';
import { giveWay } from './browser/person.js';
import { describe, kindOf, tabById, wasLed } from './browser/tabs.js';
import { operations } from './operations/index.js';

/** @typedef {{ tab?: string, doc?: number, url?: string, input?: Link.Input }} Subjects */
/** @type {Map<Job, Link.CallMessage>} */
const running = new Map();

/** @type {(what: string) => Refusal} */
const unknown = (what) => new Refusal('version_mismatch', `the extension cannot ${what}`, { kind: 'doctor' });

/** Checks one need, and returns what it resolved. @type {(need: Link.Need, args: Subjects, job: Job) => Promise<object>} */
async function admit(need, args, job) {
  if (need.on === 'nothing') return {};
  job.requireRunning();
  if (need.on === 'running') return {};
  if (need.on === 'url') {
    job.require(args.url, need.permission, { isKnown: true });
    return {};
  }
  const tab = tabById(args.tab ?? '');
  if (need.on === 'tab') return { tab };
  kindOf(tab).requireSupport(need.permission);
  if (need.on === 'document') {
    const [doc, kind] = [docById(tab, args.doc ?? 0), args.input?.gesture.kind];
    if (kind && !Object.hasOwn(GESTURES, kind)) throw unknown(kind);
    for (const permission of [need.permission, ...(kind ? GESTURES[kind] : [])])
      job.require(doc.origin, permission, { isKnown: true });
    return { tab, doc };
  }
  const state = await describe(tab);
  const isKnown = wasLed(tab, state.url);
  const isExempt = {
    page: false,
    ledPage: isKnown,
    openedPage: tab.openedBy === job.agent && (isKnown || !state.url || state.url === 'about:blank'),
  }[need.on];
  if (!isExempt) job.require(state.url || state.pendingUrl, need.permission, { isKnown });
  return { tab, state };
}

/** @type {(job: Job) => Refusal | undefined} */
function lapseOf(job) {
  try {
    job.recheck();
  } catch (error) {
    return asRefusal(error);
  }
}

/** @type {(call: Link.CallMessage) => Promise<{ result: object } | { error: Link.Refusal }>} */
export async function dispatch(call) {
  const [name, args] = /** @type {[Link.CallName, Subjects]} */ ([call.operation, call.args]);
  const job = new Job(call);
  let hasBegunInput = false;

  async function run() {
    if (!Object.hasOwn(CALLS, name)) throw unknown(name);
    requireNoPaste(args);
    // An operation gets tabs and documents only as the gate has resolved them.
    /** @type {{ tab?: Tab, doc?: Doc, state?: TabState }} */
    const admitted = { ...args, tab: undefined, doc: undefined };
    const admitAll = async () => {
      for (const need of CALLS[name].needs) Object.assign(admitted, await admit(need, args, job));
    };
    await admitAll();
    // The person may have taken the tab elsewhere while the call waited for them.
    if (CALLS[name].disturbs && admitted.tab && (await giveWay(admitted.tab, job))) await admitAll();
    job.recheck();
    job.signal.throwIfAborted();
    if (admitted.tab && admitted.state) noteInUse(admitted.tab, job.agent);
    const outcome = await /** @type {(args: object, job: Job) => any} */ (operations[name])(admitted, job);
    if (!CALLS[name].sendsInput) return outcome;
    // Such an operation only prepares, and returns the step that sends. So any error up to here means no input.
    job.recheck();
    job.signal.throwIfAborted();
    hasBegunInput = true;
    return outcome();
  }

  running.set(job, call);
  const timer = setTimeout(() => job.cancel(new Refusal('timeout', 'the page did not answer in time')), call.timeoutMs);
  try {
    const result = await unless(run(), job.signal);
    job.recheck();
    return { result: redact(result ?? {}, SHAPES[name], maskerFor(args.tab, CALLS[name].isTraffic)) };
  } catch (thrown) {
    const error = asRefusal(thrown);
    // An error can tell of a page too, so it gives way to a lapsed permission.
    const refusal = (lapseOf(job) ?? error).with({ noInputSent: !hasBegunInput || error.facts.noInputSent });
    return { error: redact(refusal.toLink(), SHAPES.refusal, maskerFor(args.tab)) };
  } finally {
    clearTimeout(timer);
    running.delete(job);
    job.ended.resolve();
  }
}

/** @type {(which: (call: Link.CallMessage & { args: Subjects }) => boolean, reason: Refusal) => void} */
export function cancelCalls(which, reason) {
  for (const [job, call] of running)
    if (which(/** @type {Link.CallMessage & { args: Subjects }} */ (call))) job.cancel(reason);
}

/** Ends each running call that has relied on a permission which is gone. */
export function recheckCalls() {
  for (const job of running.keys()) {
    const lapse = lapseOf(job);
    if (lapse) job.cancel(lapse);
  }
}

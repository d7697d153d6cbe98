// The gate that every call from the host passes: admit, give way to the person, run, check again, redact.
import { CALLS, GESTURES, SHAPES } from './access/calls.js';
import { requireNoPaste, requireSecretsSite } from './access/gate.js';
import { Job } from './access/job.js';
import { noteRead } from './access/private-sites.js';
import { addReceipt } from './access/receipts.js';
import { maskerFor, redact } from './access/redact.js';
import { asRefusal, Refusal } from './base/refusal.js';
import { session } from './base/session.js';
import { unless } from './base/time.js';
import { noteInUse } from './browser/badge.js';
import { docById } from './browser/documents.js';
import { requireOverridesKept } from './browser/overrides.js';
import { giveWay } from './browser/person.js';
import { describe, kindOf, tabById, wasLed } from './browser/tabs.js';
import { guard } from './guard/index.js';
import { operations } from './operations/index.js';

/** @typedef {{ tab?: string, doc?: number, url?: string, input?: Link.Input, gestures?: Link.GestureKind[] }} Subjects */
/** @type {Map<Job, Link.CallMessage>} */
const running = new Map();

/** @type {Partial<Record<Link.CallName, string>>} */
const READINGS = {
  readPage: 'the page',
  beginAction: 'the page',
  look: 'the page',
  shot: 'a picture of',
  print: 'a print of',
  fetchPdf: 'a PDF of',
  fetchFile: 'a file from',
  console: 'the console of',
  network: 'the requests of',
};

/** @type {(what: string) => Refusal} */
const unknown = (what) => new Refusal('version_mismatch', `the extension cannot ${what}`, { kind: 'doctor' });

/** What a call's gestures need, on its page and on its document. @type {(args: Subjects) => Permission[]} */
function gesturesNeed({ input, gestures = input ? [input.gesture.kind] : [] }) {
  const strange = gestures.find((kind) => !Object.hasOwn(GESTURES, kind));
  if (strange) throw unknown(strange);
  return gestures.flatMap((kind) => GESTURES[kind]);
}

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
    const doc = docById(tab, args.doc ?? 0);
    for (const permission of [...gesturesNeed(args), need.permission])
      job.require(doc.origin, permission, { isKnown: true });
    requireSecretsSite(args.input?.secretFor, doc.origin);
    return { tab, doc };
  }
  const state = await describe(tab);
  const isKnown = wasLed(tab, state.url);
  const isExempt = {
    page: false,
    ledPage: isKnown,
    openedPage: tab.openedBy === job.agent && (isKnown || !state.url || state.url === 'about:blank'),
  }[need.on];
  // A file goes to one document, and is no concern of the page around that.
  const permissions = [...gesturesNeed(args).filter((permission) => permission !== 'upload'), need.permission];
  if (!isExempt)
    for (const permission of permissions) job.require(state.url || state.pendingUrl, permission, { isKnown });
  return { tab, state };
}

/** Notes what a call may have told of, unless it only lists tabs. @type {(name: Link.CallName, job: Job, state?: TabState) => void} */
function noteReading(name, job, state) {
  if (name !== 'tabs' && name !== 'request') noteRead(job.readOrigins);
  const what = READINGS[name];
  if (what)
    addReceipt({ address: state?.url, agent: job.agent, kind: 'read', text: `${what} ${state?.url}`, isRoutine: true });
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
  // An operation gets tabs and documents only as the gate has resolved them.
  /** @type {{ tab?: Tab, doc?: Doc, state?: TabState }} */
  const admitted = { ...args, tab: undefined, doc: undefined };

  async function run() {
    if (!Object.hasOwn(CALLS, name)) throw unknown(name);
    requireNoPaste(args);
    job.tab = Object.hasOwn(session.tabs, args.tab ?? '') ? session.tabs[args.tab ?? ''] : undefined;
    const needed = gesturesNeed(args);
    if (needed.includes('read') && !needed.includes('act')) job.inputNeeds = 'read';
    const admitAll = async () => {
      for (const need of CALLS[name].needs) Object.assign(admitted, await admit(need, args, job));
    };
    await admitAll();
    if (CALLS[name].disturbs && admitted.tab?.isTakenBack)
      throw new Refusal(
        'not_granted',
        'the user took this tab back',
        'leave it to them; they can hand it over again in the Browser Bridge popup',
      );
    // The person may have taken the tab elsewhere while the call waited for them.
    if (CALLS[name].disturbs && admitted.tab && (await giveWay(admitted.tab, job))) await admitAll();
    if (CALLS[name].disturbs && admitted.tab && name !== 'close') requireOverridesKept(admitted.tab);
    job.recheck();
    job.signal.throwIfAborted();
    if (admitted.tab && admitted.state) noteInUse(admitted.tab, job.agent);
    if (admitted.tab) guard.touch(admitted.tab);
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
    noteReading(name, job, admitted.state);
    const { isTraffic } = CALLS[name];
    const masker = maskerFor(args.tab, { isTraffic, reveals: !isTraffic && job.reveals });
    return { result: redact(result ?? {}, SHAPES[name], masker) };
  } catch (thrown) {
    const error = asRefusal(thrown);
    noteReading(name, job);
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

// Puts one thing before the user, and writes what comes of it to the tab's log and the receipts.
import { allowanceFor, endpointOf, signInAllowance } from '../access/allowances.js';
import { propose } from '../access/approvals.js';
import { fieldsOf, shownFields } from '../access/fields.js';
import { addReceipt } from '../access/receipts.js';
import { maskerFor } from '../access/redact.js';
import { siteOf, webOrigin } from '../access/sites.js';
import { saveSession } from '../base/session.js';
import { tellModes } from './relays.js';
import { applyRules } from './rules.js';
import { hooks, MOST_UNSENT } from './state.js';
import { enteredTexts, noteStepsSent, shownEarlier, shownSteps, stepCount } from './steps.js';

const MOST_REFUSED = 200;
/** The holds that keep back an input, and not what a page sends. @type {Partial<Record<Link.HoldKind, string>>} */
const INPUTS = { entry: 'the text for', signIn: 'the saved password for' };

let lastId = 0;
/** @type {Map<string, number>} How many of a tab's writes to an endpoint wait. */
const waiting = new Map();

/** @type {(guard: Guard, write: Pick<Write, 'method' | 'url'>) => Unsent | undefined} */
export const unsentLike = ({ unsent }, { method, url }) =>
  unsent.find((one) => one.method === method && one.address === endpointOf(url));

/** What a write says, less the tokens that every write has. @type {(fields: Field[]) => string[]} */
const valuesOf = (fields) =>
  fields.flatMap(([name, value]) => (value && !Bridge.secretNames.isSecretKey(name) ? value.slice(0, 100) : []));

/** A page may send what was refused to another address, as in a batch. @type {(guard: Guard, fields: Field[]) => boolean} */
export const echoesRefused = ({ refused }, fields) =>
  fields.some(([, value]) => refused.some((old) => (old.length > 3 ? value.includes(old) : value === old)));

function announceUnsent() {
  saveSession();
  tellModes();
  applyRules().catch(() => {});
}

/**
 * A page may try a write again at any time, so its endpoint stays held from now on. Returns what notes the decision.
 * @type {(tab: GuardedTab, asking: Asking) => (decision: Link.Decision) => void}
 */
function keepUnsent(tab, { write, isWorkers }) {
  const { guard } = tab;
  const unsent = unsentLike(guard, write) ?? { method: write.method, address: endpointOf(write.url) };
  const key = `${tab.id} ${unsent.method} ${unsent.address}`;
  unsent.isWorkers ||= isWorkers;
  if (!guard.unsent.includes(unsent) && guard.unsent.length < MOST_UNSENT) guard.unsent.push(unsent);
  waiting.set(key, (waiting.get(key) ?? 0) + 1);
  announceUnsent();
  return (decision) => {
    const left = (waiting.get(key) ?? 1) - 1;
    if (left) waiting.set(key, left);
    else waiting.delete(key);
    if (decision === 'declined') unsent.declinedAt = stepCount(tab);
    unsent.isDeclined ||= decision === 'declined' || decision === 'expired';
    if (decision === 'approved' && !left && !unsent.isDeclined)
      guard.unsent = guard.unsent.filter((one) => one !== unsent);
    announceUnsent();
  };
}

/** The user is not asked again about what they declined, until they or the agent have done something new. @type {(tab: GuardedTab, asking: Asking) => boolean} */
function isRetry(tab, { write, trace, isPersons }) {
  const { declinedAt } = unsentLike(tab.guard, write) ?? {};
  return declinedAt !== undefined && !isPersons && (declinedAt === stepCount(tab) || trace?.through[0] === 'page');
}

/** @type {(tab: Tab, id: number, asking: Asking) => (job: Job) => Link.Happening} */
const factOf =
  (tab, id, { write: { kind, method, url }, page }) =>
  (job) => {
    // Where a granted page's own code writes to is no secret, but a page to be loaded is named as any other is.
    const isTold = kind === 'address' || kind === 'form' ? job.allows(url, 'read', tab) : job.allows(page, 'read', tab);
    const site = (kind === 'address' || job.allows(page, 'read', tab)) && webOrigin(url);
    const place = isTold ? { url: endpointOf(url).slice(0, 2000) } : { site: site ? siteOf(site) : undefined };
    return { kind: 'held', hold: { id, kind, method, place } };
  };

/**
 * `send` runs if the user approves, and `drop` if they do not. Returns the proposal's id.
 * @type {(tab: GuardedTab, asking: Asking, outcomes: { send: () => unknown, drop?: () => void }) => number}
 */
export function askUser(tab, asking, { send, drop }) {
  const [{ write, page, trace, leak }, { agent, phase }, id] = [asking, tab.guard, ++lastId];
  const isInput = write.kind in INPUTS;
  const isWrite = !/^(GET|HEAD)$/.test(write.method) && !isInput;
  const isPages = /^(page|person)$/.test(trace?.through[0] ?? '');
  const [origin, fields] = [webOrigin(page) ?? webOrigin(write.url), fieldsOf(write)];
  const site = origin ? siteOf(origin) : '';
  const allowance = write.kind === 'signIn' ? signInAllowance(page ?? '') : allowanceFor(site, write, fields);
  // A rule cannot tell one operation from another, so it could not let just this one through.
  const isPlain =
    !allowance.operation &&
    !write.url.includes('?') &&
    write.method !== 'WebSocket' &&
    !fields.some(([name]) => /(^|\.)query$/.test(name));
  /** @type {Proposal} */
  const proposal = {
    ...{ id, tab: tab.id, agent, site, kind: write.kind, method: write.method, isPatched: write.isPatched, leak },
    group: `${tab.id} ${isPages ? 'page' : stepCount(tab)}`,
    isPages: isPages || phase !== 'driven',
    address: maskerFor(tab.id, { isTraffic: true, reveals: true }).mask(endpointOf(write.url)),
    fields: shownFields(tab, write, enteredTexts(tab)),
    steps: shownSteps(tab),
    earlier: shownEarlier(tab),
    allowance:
      (isWrite && !leak && (write.kind !== 'missed' || isPlain)) || write.kind === 'signIn' ? allowance : undefined,
  };
  const noteUnsent = isWrite ? keepUnsent(tab, asking) : undefined;
  if (phase === 'driven') hooks.log(tab, factOf(tab, id, asking), trace);

  /** @type {(decision: Link.Decision) => Promise<void>} */
  async function settle(decision) {
    const isSent = decision === 'approved' && write.kind !== 'missed';
    const text = `${INPUTS[write.kind] ?? write.method} ${proposal.address}`;
    const kind = isSent
      ? 'approved'
      : decision === 'approved'
        ? 'repeatable'
        : decision === 'declined'
          ? 'declined'
          : 'dropped';
    addReceipt({ address: origin?.href, agent, kind, text, fields: proposal.fields, isRoutine: kind === 'dropped' });
    // The page's own withdrawal is no refusal, but a release is.
    const isRefused = decision === 'withdrawn' ? tab.guard?.phase === 'released' : decision !== 'approved';
    if (isWrite && isRefused && phase === 'driven' && !isPages && tab.guard)
      tab.guard.refused = [...new Set([...tab.guard.refused, ...valuesOf(fields)])].slice(-MOST_REFUSED);
    noteUnsent?.(decision);
    if (isSent && !isPages && !isInput) noteStepsSent(tab, fields);
    if (decision === 'approved' && !isPages) hooks.resume(tab, write.kind === 'address');
    // If it could not be sent after all, nobody is to be told that it was.
    const outcome =
      decision === 'approved'
        ? await Promise.resolve(send()).then(
            () => decision,
            () => /** @type {const} */ ('withdrawn'),
          )
        : decision;
    if (outcome !== 'approved') drop?.();
    if (phase === 'driven' && tab.guard?.phase === 'driven')
      hooks.log(tab, () => ({ kind: 'decided', id, decision: outcome }));
  }

  // Where no wrapper hears the person, an address in a released tab may be their own click.
  if (phase === 'released' && write.kind !== 'address') settle('withdrawn');
  else if (isRetry(tab, asking)) settle('unasked');
  else propose(proposal, settle);
  return id;
}

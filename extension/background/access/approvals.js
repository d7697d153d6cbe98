// What waits for the user's approval, and the one window that asks them. Only that window's answer approves.
import { openQuestion } from '../base/focus.js';
import { announceView } from '../base/view-events.js';
import { addAllowance, isSame } from './allowances.js';
import { noteChoice } from './choice-log.js';

const PATIENCE_MS = 120_000;
/** A page that is being left gives up its last writes at once, and no window is to flash for those. */
const GATHER_MS = 150;
const MOST_WAITING = 100;
/** A prompt takes no more writes than this, or a page that keeps adding some could keep its buttons from working. */
const MOST_SHOWN = 10;
/** Past this many prompts a minute that the user declined, they are not asked. Past as many that were not approved, no window opens. */
const PER_MINUTE = 3;

/** @typedef {{ proposal: Proposal, settle: (decision: Link.Decision) => void }} Waiting */
/** @type {Waiting[]} The oldest first. */
let waiting = [];
/** @type {{ tabId: Promise<number>, hasApproved: boolean } | null} */
let prompt = null;
/** @type {Record<'declined' | 'fruitless', number[]>} */
const recent = { declined: [], fruitless: [] };
/** @type {ReturnType<typeof setTimeout> | undefined} */
let opening;

/** @type {(kind: keyof typeof recent) => boolean} */
function isFlooded(kind) {
  recent[kind] = recent[kind].filter((at) => Date.now() - at < 60_000);
  return recent[kind].length >= PER_MINUTE;
}

/** Opens the prompt's window if it is not open. Returns its tab. */
export function showApprovals() {
  prompt ??= { tabId: openQuestion('/ui/approve.html', 680), hasApproved: false };
  return prompt.tabId;
}

function openIfDue() {
  opening = undefined;
  if (waiting.length && !prompt && isFlooded('fruitless')) opening = setTimeout(openIfDue, 1000);
  else if (waiting.length) showApprovals().catch(() => {});
}

function review() {
  announceView();
  if (waiting.length && !prompt && !opening) opening = setTimeout(openIfDue, GATHER_MS);
  if (waiting.length || !prompt) return;
  if (!prompt.hasApproved) recent.fruitless.push(Date.now());
  prompt.tabId.then((id) => chrome.tabs.remove(id)).catch(() => {});
  prompt = null;
}

/** @type {(which: (proposal: Proposal) => boolean, decision: Link.Decision) => void} */
function decide(which, decision) {
  const decided = waiting.filter(({ proposal }) => which(proposal));
  if (!decided.length) return;
  waiting = waiting.filter((one) => !decided.includes(one));
  for (const { settle } of decided) settle(decision);
  review();
}

/** Calls `settle` once, with what came of it. @type {(proposal: Proposal, settle: Waiting['settle']) => void} */
export function propose(proposal, settle) {
  if (isFlooded('declined') || waiting.length >= MOST_WAITING) return settle('unasked');
  setTimeout(() => decide((other) => other === proposal, 'expired'), PATIENCE_MS);
  waiting.push({ proposal, settle });
  review();
}

/** @type {(which: (proposal: Proposal) => boolean) => void} */
export const withdraw = (which) => decide(which, 'withdrawn');

export const waitingProposals = () => waiting.map(({ proposal }) => proposal);

/** What the prompt shows: the oldest proposal, and the others of its action. */
export const shownProposals = () =>
  waitingProposals()
    .filter(({ group }) => group === waiting[0].proposal.group)
    .slice(0, MOST_SHOWN);

/**
 * The user's answer, to those proposals that the prompt had drawn.
 * @type {(args: { ids: number[], answer: 'once' | 'always' | 'decline' }) => Promise<void>}
 */
export async function answerProposals({ ids, answer }) {
  const answered = shownProposals().filter(({ id }) => ids.includes(id));
  if (!answered.length) return;
  const isApproved = answer === 'once' || answer === 'always';
  if (isApproved && prompt) prompt.hasApproved = true;
  // Someone who approves is not being flooded.
  if (isApproved) Object.assign(recent, { declined: [], fruitless: [] });
  if (!isApproved) recent.declined.push(Date.now());
  const allowances = answer === 'always' ? answered.flatMap(({ allowance }) => allowance ?? []) : [];
  const saving = allowances.map(addAllowance);
  noteChoice(isApproved ? 'approve' : 'decline', answered[0].site, allowances.length ? 'always' : undefined);
  decide(
    (proposal) => answered.includes(proposal) || allowances.some((allowance) => isSame(allowance, proposal.allowance)),
    isApproved ? 'approved' : 'declined',
  );
  await Promise.all(saving);
}

/** Closing the window declines all that waits, or it would only open again. @type {(tabId: number) => Promise<void>} */
export async function declineAllIfClosed(tabId) {
  const shown = prompt;
  if (!shown || (await shown.tabId) !== tabId || shown !== prompt) return;
  recent.declined.push(Date.now());
  noteChoice('decline', waiting[0]?.proposal.site);
  decide(() => true, 'declined');
}

// A tab's guard from an agent's first touch until nothing of the agent's can be left in its page.
//
// `driven`: an agent is using it. `released`: it has gone, but its page may still have something to send, so that is
// refused until the person gives input or loads another. `returned`: only what the page failed to send is held.
import { withdraw } from '../access/approvals.js';
import { allows, levelOf, prohibition } from '../access/gate.js';
import { webOrigin } from '../access/sites.js';
import { saveSession, session } from '../base/session.js';
import { within } from '../base/time.js';
import { FRAME_PATIENCE_MS } from '../browser/frames.js';
import { registerHoldScripts } from '../browser/hold-scripts.js';
import { kindOf } from '../browser/tabs.js';
import { equip, tellModes } from './relays.js';
import { applyRules, endPasses, hasAskingSites, LINGER_MS } from './rules.js';
import { allGuards, guardedTabs, holdsAll, hooks, isBusy, openings, tabless } from './state.js';
import { forgetSteps } from './steps.js';

/** A tab that agents leave alone for this long is released, as its page is. */
const IDLE_MS = 5 * 60_000;
/** How long after an action a worker may still be handling its input. */
const SETTLING_MS = 2000;
const MOST_LINGERING = 50;

/** @type {ReturnType<typeof setTimeout> | undefined} */
let nextReview;

/** Brings the rules and the pages into line with the guards. It rejects if the browser refuses the rules. */
function publish() {
  const moments = allGuards().flatMap(({ usedAt, busyUntil }) => [busyUntil, usedAt + LINGER_MS, usedAt + IDLE_MS]);
  const next = Math.min(...moments.filter((moment) => moment >= Date.now()));
  clearTimeout(nextReview);
  if (next < Infinity) nextReview = setTimeout(review, next - Date.now() + 1);
  saveSession();
  hooks.listen();
  tellModes();
  const loading = [...guardedTabs().map(({ guard }) => guard), ...tabless].filter(
    (guard) => holdsAll(guard) && (guard.isLeaving || isBusy(guard)),
  );
  // Without these, a page's first writes are blocked and not held.
  const registering = registerHoldScripts([...new Set(loading.flatMap(({ hosts }) => hosts))]).catch(() => {});
  return Promise.all([applyRules(), registering]);
}

export function review() {
  const isOver = (/** @type {Guard} */ { usedAt }, /** @type {number} */ span) => Date.now() - usedAt >= span;
  for (const tab of guardedTabs()) {
    if (tab.guard.phase === 'driven' && isOver(tab.guard, IDLE_MS)) letGo(tab);
    else if (tab.guard.phase === 'released' && !tab.guard.holds && isOver(tab.guard, LINGER_MS)) handBack(tab);
  }
  session.lingering = session.lingering.filter((guard) => !isOver(guard, LINGER_MS));
  publish().catch(() => {});
}

/** @type {(agent: string) => Guard} */
const newGuard = (agent) => ({
  agent,
  phase: 'driven',
  holds: false,
  hosts: [],
  hasInput: false,
  usedAt: Date.now(),
  busyUntil: 0,
  unsent: [],
  refused: [],
});

/** From now on the guard holds all writes, if the site at this address asks first. @type {(guard: Guard, address: string | undefined, tab?: Tab) => void} */
function holdFor(guard, address, tab) {
  if (levelOf(address, tab) !== 'propose') return;
  guard.holds = true;
  guard.hosts = [...new Set([...guard.hosts, webOrigin(address)?.hostname ?? ''])];
}

/**
 * Comes before an agent loads a page in a tab or gives it input. `addresses` are the page's, and where it is going or
 * the input's document. It rejects if the rules cannot be put in place.
 * @type {(tab: Tab, job: Job, addresses: (string | undefined)[], options?: { isInput?: boolean }) => Promise<void>}
 */
export async function drive(tab, { agent, expires, signal }, addresses, { isInput = false } = {}) {
  signal.throwIfAborted();
  tab.guard ??= newGuard(agent);
  const { guard } = tab;
  Object.assign(guard, {
    agent,
    phase: 'driven',
    usedAt: Date.now(),
    busyUntil: expires,
    page: levelOf(addresses[0], tab) ? webOrigin(addresses[0])?.origin : guard.page,
  });
  guard.hasInput ||= isInput;
  guard.isLeaving &&= !isInput;
  for (const address of addresses) holdFor(guard, address, tab);
  // These would move the tab, or let text in, when the agent has long gone on.
  withdraw((proposal) => proposal.tab === tab.id && /^(address|entry|signIn)$/.test(proposal.kind));
  const needsScripts = holdsAll(guard) || (isInput && (session.marks.length > 0 || !!tab.edited || hasAskingSites()));
  await Promise.all([
    publish(),
    needsScripts && within(equip(/** @type {GuardedTab} */ (tab)), FRAME_PATIENCE_MS, null),
  ]);
}

/**
 * Puts the rules in place for a tab that is about to be opened. Returns what opens it under them.
 * @type {(job: Job, url: string | undefined) => Promise<(open: () => Promise<Tab>) => Promise<Tab>>}
 */
export async function prepareOpening({ agent, ended, expires, signal }, url) {
  signal.throwIfAborted();
  const guard = { ...newGuard(agent), page: webOrigin(url)?.origin, busyUntil: expires };
  holdFor(guard, url);
  tabless.add(guard);
  let isOpening = false;
  // The call may be given up before it opens anything.
  ended.promise.then(() => !isOpening && tabless.delete(guard) && review());
  await publish();
  return (open) => {
    isOpening = true;
    const opening = open()
      .then((tab) => Object.assign(tab, { guard }))
      .finally(() => {
        tabless.delete(guard);
        openings.delete(opening);
        review();
      });
    openings.add(opening);
    return opening;
  };
}

/** A tab that a guarded one has opened is guarded as that is. @type {(tab: Tab, opener: Tab, url: string) => void} */
export function adopt(tab, { guard: its }, url) {
  if (!its || its.phase === 'returned' || tab.guard) return;
  const { agent, phase, holds, hosts, page } = its;
  tab.guard = { ...newGuard(agent), phase, holds, hosts, page };
  holdFor(tab.guard, url, tab);
  review();
  if (holdsAll(tab.guard)) equip(/** @type {GuardedTab} */ (tab)).catch(() => {});
}

/** An agent's call is about a tab. @type {(tab: Tab, options?: { endsAction?: boolean }) => void} */
export function touch({ guard }, { endsAction = false } = {}) {
  if (guard?.phase !== 'driven') return;
  guard.usedAt = Date.now();
  if (!endsAction) return;
  guard.busyUntil = Math.min(guard.busyUntil, Date.now() + SETTLING_MS);
  review();
}

/** @type {(tab: Tab) => void} */
function handBack(tab) {
  if (!tab.guard) return;
  tab.guard = tab.guard.unsent.length
    ? Object.assign(tab.guard, { phase: /** @type {const} */ ('returned') })
    : undefined;
}

/** @type {(tab: GuardedTab) => void} */
function letGo(tab) {
  const { guard } = tab;
  Object.assign(guard, { phase: 'released', usedAt: Date.now(), busyUntil: 0 });
  withdraw((proposal) => proposal.tab === tab.id);
  endPasses((pass) => pass.tab === tab);
  forgetSteps(tab);
  // Where agents act freely, only their text is still guarded, and only for a while.
  if (!guard.holds && !session.marks.length) handBack(tab);
}

/** Nothing that waits is sent. @type {(tab: Tab) => void} */
export function release(tab) {
  if (tab.guard?.phase !== 'driven') return;
  letGo(/** @type {GuardedTab} */ (tab));
  review();
}

/** The person has given input in a tab. @type {(tab: Tab) => void} */
export function notePerson(tab) {
  if (tab.guard?.phase !== 'released') return;
  handBack(tab);
  review();
}

/** Keeps what still matters of a guard whose page has gone. A closed tab's last words have its id. @type {(guard: Guard, tabId?: number) => void} */
function linger(guard, tabId) {
  const unsent = guard.unsent.filter(({ isWorkers }) => isWorkers || tabId);
  if (!holdsAll(guard) && !unsent.length) return;
  const phase = guard.phase === 'driven' ? 'released' : guard.phase;
  const isReplaced = (/** @type {Session['lingering'][number]} */ old) =>
    !old.tabId && !old.unsent.length && String(old.hosts) === String(guard.hosts);
  const kept = { ...guard, phase, tabId, unsent, refused: [], usedAt: Date.now(), busyUntil: Date.now() + SETTLING_MS };
  session.lingering = [...session.lingering.filter((old) => !isReplaced(old)), kept].slice(-MOST_LINGERING);
}

/** @type {(tab: Tab) => void} */
export function noteClosed(tab) {
  if (!tab.guard) return;
  withdraw((proposal) => proposal.tab === tab.id);
  // The workbench's tab outlives its pages.
  linger(tab.guard, kindOf(tab).sharesTab ? undefined : tab.tabId);
  tab.guard = undefined;
  review();
}

/** A tab has begun to load another page, or with no address has given that up. @type {(tab: Tab, url?: string) => void} */
export function noteDeparture(tab, url) {
  const { guard } = tab;
  if (!guard) return;
  const before = JSON.stringify(guard);
  guard.isLeaving = guard.holds && !!url;
  if (guard.phase === 'driven' && !guard.holds) holdFor(guard, url, tab);
  if (JSON.stringify(guard) !== before) review();
}

/**
 * A tab has a new page, so the old one has nothing more to send. If the browser's own controls loaded it, and no agent
 * is at work, it is the person's.
 * @type {(tab: GuardedTab, url: string, way?: 'typed' | 'revisited') => void}
 */
export function noteArrival(tab, url, way) {
  const { guard } = tab;
  const [origin, level] = [webOrigin(url), levelOf(url, tab)];
  if (!origin && way !== 'typed') return;
  const isPersons = guard.phase === 'driven' ? way === 'typed' && !level : !!way;
  if (!isPersons && origin?.origin !== guard.page) linger(guard);
  Object.assign(guard, {
    page: origin?.origin,
    strangeHost: allows(url, 'read', tab) ? undefined : origin?.hostname,
    hasInput: false,
    isLeaving: false,
    refused: [],
    holds: level ? false : guard.holds,
    hosts: level ? [] : guard.hosts,
    unsent: guard.unsent.filter(({ isWorkers }) => isWorkers && guard.phase === 'driven' && !isPersons),
  });
  if (guard.phase !== 'returned') holdFor(guard, url, tab);
  if (isPersons && guard.phase === 'driven') letGo(tab);
  // No script of ours would hear the person on a page that is off limits.
  const isUnheard = guard.phase === 'released' && origin && prohibition(origin, 'read');
  if (isPersons || isUnheard || guard.phase === 'returned') handBack(tab);
  review();
}

/** After any change of grants or policy. */
export function followAccess() {
  for (const tab of guardedTabs().filter(({ guard }) => guard.phase === 'driven')) {
    const [{ guard }, held] = [tab, tab.guard.holds];
    if (levelOf(guard.page, tab) === 'act' && guard.hosts.every((host) => host === webOrigin(guard.page)?.hostname))
      guard.holds = false;
    holdFor(guard, guard.page, tab);
    if (guard.holds && !held) equip(tab).catch(() => {});
  }
  review();
}

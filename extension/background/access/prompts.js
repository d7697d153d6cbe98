// An agent's request for access, shown to the user in a window of the extension.
import { openQuestion } from '../base/focus.js';
import { Refusal } from '../base/refusal.js';
import { unless } from '../base/time.js';
import { announceView } from '../base/view-events.js';
import { PERMISSIONS } from './calls.js';
import { noteChoice } from './choice-log.js';
import { capOn, isGranted, prohibition, requirePermission } from './gate.js';
import { grant } from './grants.js';
import { denialCovers, originsOf, requireSite, typicalOrigin } from './sites.js';

/** A site that the user declined is not asked for again within this time. */
const DECLINED_MS = 5 * 60_000;
/** At most this many prompts a minute may end without a grant, however agents name themselves. */
const UNGRANTED_PER_MINUTE = 3;

/** @typedef {{ question: Question, answer: PromiseWithResolvers<Permission[]>, tabId: Promise<number>, waiting: number }} Prompt */
/** @type {Prompt | null} */
let prompt = null;
/** @type {Map<string, number>} */
const declined = new Map();
/** @type {number[]} */
let ungrantedAt = [];

/** @type {(site: string) => Refusal} */
const refusedByUser = (site) =>
  new Refusal(
    'not_granted',
    `the user declined access to ${site}`,
    'do not ask again; the user can allow it in the Browser Bridge popup',
  );

/** Another spelling, or a wider or narrower site, is no way round a refusal. @type {(site: string) => void} */
function requireNotDeclined(site) {
  for (const [other, at] of declined) {
    if (Date.now() - at >= DECLINED_MS) declined.delete(other);
    else if (originsOf(site, other).some((origin) => denialCovers(site, origin) && denialCovers(other, origin)))
      throw refusedByUser(other);
  }
}

/** @type {(shown: Prompt, granted: Permission[]) => void} */
function end(shown, granted) {
  if (prompt !== shown) return;
  prompt = null;
  if (!granted.length) ungrantedAt.push(Date.now());
  shown.answer.resolve(granted);
  shown.tabId.then((id) => chrome.tabs.remove(id)).catch(() => {});
  announceView();
}

/** @type {(question: Omit<Question, 'id'>) => Prompt} */
function show(question) {
  ungrantedAt = ungrantedAt.filter((at) => Date.now() - at < 60_000);
  const limit = `the limit of ${UNGRANTED_PER_MINUTE} ungranted prompts a minute is reached`;
  if (ungrantedAt.length >= UNGRANTED_PER_MINUTE)
    throw new Refusal('busy', limit, 'talk to the user before asking again');
  const id = crypto.randomUUID();
  const tabId = openQuestion(`/ui/consent.html#${id}`, 700);
  return { question: { id, ...question }, answer: Promise.withResolvers(), tabId, waiting: 0 };
}

/** @type {(permission: Permission) => boolean} */
const isLevel = (permission) => permission === 'propose' || permission === 'act';

/** Which of `propose` and `act` the user can choose for a site. @type {(origin: URL) => Permission[]} */
export const levelsFor = (origin) =>
  /** @type {const} */ (['propose', 'act']).filter(
    (level) => !prohibition(origin, level) && !(level === 'act' && capOn(origin) && !prohibition(origin, 'propose')),
  );

/** What an agent has of the permissions that it asked for. Either level stands in for the other. @type {(site: string, asked: Permission[]) => Permission[]} */
function obtained(site, asked) {
  const level = isGranted(site, 'act')
    ? capOn(typicalOrigin(site))
      ? 'propose'
      : 'act'
    : isGranted(site, 'propose') && 'propose';
  return PERMISSIONS.filter((one) =>
    isLevel(one) ? one === level && asked.some(isLevel) : asked.includes(one) && isGranted(site, one),
  );
}

/** @type {Operations['request']} */
export async function request({ site: typed, permissions: asked, reason }, { agent, signal }) {
  const site = requireSite(typed);
  const levels = asked.some(isLevel) ? levelsFor(typicalOrigin(site)) : [];
  const level = asked.some(isLevel) && ((asked.includes('act') ? levels.at(-1) : levels[0]) ?? 'act');
  const permissions = PERMISSIONS.filter((one) => (isLevel(one) ? one === level : asked.includes(one)));
  const forbidden = permissions.find((permission) => prohibition(typicalOrigin(site), permission));
  if (forbidden) requirePermission(typicalOrigin(site).href, forbidden, { isKnown: true });
  const had = obtained(site, permissions);
  if (permissions.every((one) => had.includes(one) || (one === 'propose' && had.includes('act'))))
    return { permissions: had };
  requireNotDeclined(site);
  if (prompt && `${prompt.question.site} ${prompt.question.permissions}` !== `${site} ${permissions}`) {
    throw new Refusal('busy', 'the user has another request to answer first', 'ask again in a moment');
  }
  prompt ??= show({ agent, site, permissions, levels, reason });
  const shown = prompt;
  shown.waiting++;
  announceView();
  try {
    const answering = shown.tabId.then(() => shown.answer.promise);
    const granted = await unless(answering, signal);
    if (!granted.length) throw refusedByUser(site);
    const withheld = permissions.filter((one) => !granted.includes(one) && !(isLevel(one) && granted.some(isLevel)));
    if (!withheld.length) return { permissions: granted };
    const message = `the user granted ${granted} on ${site}, but not ${withheld}`;
    throw new Refusal('not_granted', message, 'work with what was granted');
  } finally {
    if (--shown.waiting === 0) end(shown, []);
  }
}

/** @type {() => Pick<Prompt, 'question' | 'tabId'> | null} */
export const openPrompt = () => prompt;

/**
 * The user's answer. It can grant no more than was shown.
 * @type {(args: { id: string, permissions: Permission[], span: Span }) => Promise<void>}
 */
export async function answer({ id, permissions, span }) {
  const shown = prompt;
  if (shown?.question.id !== id) return;
  const { permissions: asked, levels } = shown.question;
  const granted = PERMISSIONS.filter(
    (one) => permissions.includes(one) && (isLevel(one) ? levels : asked).includes(one),
  );
  if (granted.length) {
    await grant(shown.question.site, granted, span);
    noteChoice('grant', shown.question.site, `${granted} (${span})`);
  }
  const isMet = (/** @type {Permission} */ one) =>
    granted.includes(one) || (one === 'propose' && granted.includes('act'));
  if (!asked.every(isMet)) declined.set(shown.question.site, Date.now());
  end(shown, granted);
}

/** @type {(tabId: number) => Promise<void>} */
export async function declineIfClosed(tabId) {
  const shown = prompt;
  if (shown && (await shown.tabId) === tabId) await answer({ id: shown.question.id, permissions: [], span: 'hour' });
}

export function withdrawPrompt() {
  if (prompt) end(prompt, []);
}

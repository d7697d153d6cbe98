// An agent's request for access, shown to the user in a window of the extension.
import { openQuestion } from '../base/focus.js';
import { Refusal } from '../base/refusal.js';
import { unless } from '../base/time.js';
import { announceView } from '../base/view-events.js';
import { PERMISSIONS } from './calls.js';
import { noteChoice } from './choice-log.js';
import { isGranted, prohibition, requirePermission } from './gate.js';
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
  const tabId = openQuestion(`/ui/consent.html#${id}`, 660);
  return { question: { id, ...question }, answer: Promise.withResolvers(), tabId, waiting: 0 };
}

/** @type {Operations['request']} */
export async function request({ site: typed, permissions: asked, reason }, { agent, signal }) {
  const site = requireSite(typed);
  const permissions = PERMISSIONS.filter((permission) => asked.includes(permission));
  const forbidden = permissions.find((permission) => prohibition(typicalOrigin(site), permission));
  if (forbidden) requirePermission(typicalOrigin(site).href, forbidden, { isKnown: true });
  if (permissions.every((permission) => isGranted(site, permission))) return { permissions };
  requireNotDeclined(site);
  if (prompt && `${prompt.question.site} ${prompt.question.permissions}` !== `${site} ${permissions}`) {
    throw new Refusal('busy', 'the user has another request to answer first', 'ask again in a moment');
  }
  prompt ??= show({ agent, site, permissions, reason });
  const shown = prompt;
  shown.waiting++;
  announceView();
  try {
    const answering = shown.tabId.then(() => shown.answer.promise);
    const granted = await unless(answering, signal);
    if (!granted.length) throw refusedByUser(site);
    const withheld = permissions.filter((permission) => !granted.includes(permission));
    if (!withheld.length) return { permissions };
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
  const granted = shown.question.permissions.filter((permission) => permissions.includes(permission));
  if (granted.length) {
    await grant(shown.question.site, granted, span);
    noteChoice('grant', shown.question.site, `${granted} (${span})`);
  }
  if (granted.length < shown.question.permissions.length) declined.set(shown.question.site, Date.now());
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

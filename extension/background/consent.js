// An agent's request for access, shown to the user in a window of the extension.
import * as gate from './gate.js';
import { Refusal } from './refusal.js';
import { sampleOf } from './sites.js';
import { unless } from './time.js';

/** A site that the user declined is not asked for again within this time. */
const DECLINED_MS = 5 * 60_000;
/** At most this many prompts a minute may end without a grant, however agents name themselves. */
const FRUITLESS_PER_MINUTE = 3;

/**
 * @typedef {object} Prompt
 * @property {{ id: string, agent: string, site: string, permissions: Permission[], reason: string }} question
 * @property {PromiseWithResolvers<Permission[]>} answer Empty for a refusal.
 * @property {Promise<number | undefined>} windowId
 * @property {number} waiting How many requests wait on it.
 */
/** @type {Prompt | null} */
let prompt = null;
/** @type {Map<string, number>} */
const declined = new Map();
/** @type {number[]} */
let fruitless = [];

/** @type {(site: string) => Refusal} */
const refusedByUser = (site) =>
  new Refusal(
    'not_granted',
    `the user declined access to ${site}`,
    'do not ask again; the user can allow it in the Browser Bridge popup',
  );

/** @type {(own: Prompt, granted: Permission[]) => void} */
function end(own, granted) {
  if (prompt !== own) return;
  prompt = null;
  if (!granted.length) fruitless.push(Date.now());
  own.answer.resolve(granted);
  own.windowId.then((id) => (id === undefined ? undefined : chrome.windows.remove(id))).catch(() => {});
}

/** @type {(question: Omit<Prompt['question'], 'id'>) => Prompt} */
function show(question) {
  fruitless = fruitless.filter((at) => Date.now() - at < 60_000);
  if (fruitless.length >= FRUITLESS_PER_MINUTE) {
    throw new Refusal(
      'busy',
      `the limit of ${FRUITLESS_PER_MINUTE} ungranted prompts a minute is reached`,
      'talk to the user before asking again',
    );
  }
  const id = crypto.randomUUID();
  const opening = chrome.windows.create({
    url: `/ui/consent.html#${id}`,
    type: 'popup',
    width: 460,
    height: 660,
    focused: true,
  });
  return {
    question: { id, ...question },
    answer: Promise.withResolvers(),
    windowId: opening.then((opened) => opened?.id),
    waiting: 0,
  };
}

/** @type {(args: { site: string, permissions: Permission[], reason: string }, job: Job) => Promise<object>} */
export async function request({ site, permissions: asked, reason }, { agent, signal }) {
  gate.requireRunning();
  const permissions = gate.PERMISSIONS.filter((permission) => asked.includes(permission));
  const forbidden = permissions.find((permission) => gate.prohibition(sampleOf(site), permission));
  if (forbidden) gate.demand(sampleOf(site).href, forbidden, true);
  if (gate.isGranted(site, permissions)) return { permissions };
  if (Date.now() - (declined.get(site) ?? -Infinity) < DECLINED_MS) throw refusedByUser(site);
  if (prompt && `${prompt.question.site} ${prompt.question.permissions}` !== `${site} ${permissions}`) {
    throw new Refusal('busy', 'the user has another request to answer first', 'ask again in a moment');
  }
  prompt ??= show({ agent, site, permissions, reason });
  const own = prompt;
  own.waiting++;
  try {
    const granted = await unless(
      own.windowId.then(() => own.answer.promise),
      signal,
    );
    gate.requireRunning();
    if (!granted.length) throw refusedByUser(site);
    const withheld = permissions.filter((permission) => !granted.includes(permission));
    if (withheld.length)
      throw new Refusal(
        'not_granted',
        `the user granted ${granted} on ${site}, but not ${withheld}`,
        'work with what was granted',
      );
    return { permissions };
  } finally {
    if (--own.waiting === 0) end(own, []);
  }
}

/** @type {(id: string) => Prompt['question'] | null} */
export const questionOf = (id) => (prompt && prompt.question.id === id ? prompt.question : null);

/**
 * The user's answer. It can grant no more than was shown.
 * @type {(args: { id: string, permissions: Permission[], span: Span }) => Promise<void>}
 */
export async function answer({ id, permissions, span }) {
  const own = prompt;
  if (own?.question.id !== id) return;
  const granted = own.question.permissions.filter((permission) => permissions.includes(permission));
  if (granted.length) await gate.grant(own.question.site, granted, span);
  if (granted.length < own.question.permissions.length) declined.set(own.question.site, Date.now());
  end(own, granted);
}

/** @type {(windowId: number) => Promise<void>} */
export async function onWindowClosed(windowId) {
  const own = prompt;
  if (own && (await own.windowId) === windowId) await answer({ id: own.question.id, permissions: [], span: 'hour' });
}

export function withdrawPrompt() {
  if (prompt) end(prompt, []);
}

// Which tabs are guarded, and which are known to be the user's. A tab's guard outlasts the worker, as its rules do.
import { session } from '../base/session.js';
import { knownTab } from '../browser/tabs.js';

/** What the guard needs from the layers above it. `guard.start` fills it in. */
export const hooks = /** @type {GuardHooks} */ ({});

/** @type {Set<Guard>} The guards of tabs that are being opened. */
export const tabless = new Set();
/** @type {Set<Promise<unknown>>} While a tab is being opened for an agent, no new tab is taken for the user's. */
export const openings = new Set();
/** @type {Promise<Set<number>> | null} The tabs that were there when guarding began, and those that have loaded a page since. */
let seen = null;

export const guardedTabs = () => /** @type {GuardedTab[]} */ (Object.values(session.tabs).filter(({ guard }) => guard));

/** @type {() => (Guard & { tabId?: number })[]} */
export const allGuards = () => [
  ...guardedTabs().map(({ tabId, guard }) => ({ ...guard, tabId })),
  ...tabless,
  ...session.lingering,
];

/** A page with this many endpoints that it could not write to has all of its writes held until it is left. */
export const MOST_UNSENT = 100;

/** Whether all of a tab's writes are held, and not only those that it failed to send. @type {(guard?: Guard) => boolean} */
export const holdsAll = (guard) => !!guard?.holds && (guard.phase !== 'returned' || guard.unsent.length >= MOST_UNSENT);

/** No rule sees a socket's messages, so after input only the page's wrappers may open one. The next page has none yet. @type {(guard?: Guard) => boolean} */
export const holdsSockets = (guard) => holdsAll(guard) && !!guard?.hasInput && !guard.isLeaving;

/** Whether an agent's input may be at work. @type {(guard: Guard) => boolean} */
export const isBusy = ({ busyUntil }) => Date.now() < busyUntil;

export const openingsOver = () => Promise.allSettled(openings);

/** A tab that is in neither this list nor a guard may be an agent's popup, so around an input the rules take it for one. */
export async function usersTabIds() {
  seen ??= chrome.tabs.query({}).then((tabs) => new Set(tabs.flatMap(({ id }) => id ?? [])));
  const all = await seen;
  const agents = allGuards().flatMap(({ tabId, phase }) => (phase === 'returned' ? [] : (tabId ?? [])));
  return [...all].filter((id) => !agents.includes(id));
}

/** Tells whether that is news. @type {(tabId: number) => Promise<boolean>} */
export async function noteTab(tabId) {
  const all = await seen;
  return !!all && all.size < all.add(tabId).size;
}

export function forgetTabs() {
  seen = null;
}

/** The tab that a frame is in. In the workbench that is one of its pages. @type {(tabId: number, frameId: number) => Promise<Tab | undefined>} */
export async function tabAround(tabId, frameId) {
  const known = knownTab(tabId, frameId);
  if (known || frameId <= 0 || tabId !== session.workbench?.tabId) return known;
  const frame = await chrome.webNavigation.getFrame({ tabId, frameId }).catch(() => null);
  return frame ? tabAround(tabId, frame.parentFrameId) : undefined;
}

// Tab ids, and what is known of each tab.
import { webOrigin } from '../access/sites.js';
import { tabClosed } from '../base/refusal.js';
import { saveSession, session } from '../base/session.js';

/** Filled in by main.js, so that nothing here depends on the workbench. */
export const tabKinds = /** @type {Record<Tab['kind'], TabKind>} */ ({});

/** @type {(tab: Tab) => TabKind} */
export const kindOf = (tab) => tabKinds[tab.kind];

/** The tab whose root a frame is, or else the browser's tab that it is in. @type {(tabId: number, frameId?: number) => Tab | undefined} */
export function knownTab(tabId, frameId = 0) {
  const tabs = Object.values(session.tabs).filter((tab) => tab.tabId === tabId);
  return tabs.find(({ root }) => root === frameId) ?? tabs.find(({ root }) => root === 0);
}

/**
 * Ids carry this browser run's random name and a count, so one never comes to mean another tab.
 * @type {<T extends Pick<Tab, 'kind' | 'tabId' | 'root'>>(place: T) => Tab & T}
 */
export function addTab(place) {
  const tab = { id: `${session.run}${tabKinds[place.kind].idMark}${++session.lastTab}`, ...place, refs: 0, states: 0 };
  session.tabs[tab.id] = tab;
  saveSession();
  return tab;
}

/** @type {(tabId: number) => Tab} */
export const tabFor = (tabId) => knownTab(tabId) ?? addTab({ kind: 'browser', tabId, root: 0 });

/** @type {(tab: Tab) => void} */
export function forgetTab(tab) {
  delete session.tabs[tab.id];
  saveSession();
}

/** @type {(id: string) => Tab} */
export function tabById(id) {
  if (!Object.hasOwn(session.tabs, id)) throw tabClosed();
  return session.tabs[id];
}

/** A tab's address, title and state now. @type {(tab: Tab) => Promise<TabState>} */
export const describe = async (tab) =>
  kindOf(tab).describe(tab, await chrome.tabs.get(tab.tabId).catch(() => Promise.reject(tabClosed())));

/**
 * Whether an agent's own action took the tab to where it is, so that the site may be named.
 * @type {(tab: Tab, address: string | undefined) => boolean}
 */
export const wasLed = (tab, address) => !!tab.ledTo && tab.ledTo === webOrigin(address)?.origin;

/** Describes a tab whose page has this permission. @type {(tab: Tab, permission: Permission, job: Job) => Promise<TabState>} */
export async function requirePage(tab, permission, job) {
  const state = await describe(tab);
  job.require(state.url || state.pendingUrl, permission, { isKnown: wasLed(tab, state.url) });
  return state;
}

/** Notes that an agent opened a tab, and what it calls it. @type {(tab: Tab, agent: string, name?: string | null) => void} */
export function markOpened(tab, agent, name) {
  for (const other of Object.values(session.tabs))
    if (name && other.name === name && other.namedBy === agent) other.name = undefined;
  Object.assign(tab, { openedBy: agent, name: name ?? undefined, namedBy: agent });
  saveSession();
}

// Tab ids, and the tabs that agents open.
import { withoutCardNumbers } from './digits.js';
import { withoutEchoes } from './echoes.js';
import { allows, demand, requireRunning } from './gate.js';
import { gone } from './refusal.js';
import { saveSession, session } from './session.js';
import { webOrigin } from './sites.js';
import { usersWindow } from './windows.js';

/**
 * The tab that a frame is in. In the workbench, only the page whose root it is.
 * @type {(tabId: number, frameId?: number) => Tab | undefined}
 */
export function knownTab(tabId, frameId = 0) {
  const root = tabId === session.workbench?.tabId ? frameId : 0;
  return Object.values(session.tabs).find((tab) => tab.tabId === tabId && tab.root === root);
}

/**
 * Ids carry this browser run's random name and a count, so one never comes to mean another tab.
 * @type {(place: Pick<Tab, 'tabId' | 'root' | 'embedded'>) => Tab}
 */
export function enrol(place) {
  const tab = { id: `${session.run}${place.embedded ? 'w' : ''}${++session.lastTab}`, ...place, refs: 0, states: 0 };
  session.tabs[tab.id] = tab;
  saveSession();
  return tab;
}

/** @type {(tabId: number) => Tab} */
export const register = (tabId) => knownTab(tabId) ?? enrol({ tabId, root: 0 });

/** In the order in which they were opened. */
export const embeddedPages = () =>
  /** @type {(Tab & { embedded: Embedded })[]} */ (Object.values(session.tabs).filter((tab) => tab.embedded)).sort(
    (a, b) => a.root - b.root,
  );

/** @type {(tab: Tab) => void} */
export function forget(tab) {
  delete session.tabs[tab.id];
  saveSession();
}

/** @type {(id: string) => Tab} */
export function tabById(id) {
  requireRunning();
  if (!Object.hasOwn(session.tabs, id)) throw gone();
  return session.tabs[id];
}

/**
 * An embedded page is described as the workbench's tab, with its own address, title and state.
 * @type {(tab: Tab) => Promise<chrome.tabs.Tab>}
 */
export async function describe(tab) {
  const described = await chrome.tabs.get(tab.tabId).catch(() => Promise.reject(gone()));
  if (!tab.embedded) return described;
  if (session.tabs[tab.id] !== tab) throw gone();
  const { url, title, loading, going } = tab.embedded;
  return { ...described, url, title, pendingUrl: going?.url, status: loading ? 'loading' : 'complete' };
}

/**
 * Whether an agent's own action took the tab to where it is, so that the site may be named.
 * @type {(tab: Tab, address: string | undefined) => boolean}
 */
export const wasLed = (tab, address) => !!tab.ledTo && tab.ledTo === webOrigin(address)?.origin;

/** @type {(tab: Tab, permission: Permission) => Promise<chrome.tabs.Tab>} */
export async function admit(tab, permission) {
  const described = await describe(tab);
  demand(described.url || described.pendingUrl, permission, wasLed(tab, described.url));
  return described;
}

/** @type {() => Promise<{ tab: () => Tab, title?: string, url?: string, active: boolean }[]>} */
async function browserTabs() {
  const [all, focused] = await Promise.all([chrome.tabs.query({}), usersWindow()]);
  return all.map(({ id = -1, title, url, active, windowId }) => ({
    tab: () => register(id),
    title,
    url,
    active: active && windowId === focused?.id,
  }));
}

/** @type {(args: { embedded: boolean }) => Promise<object>} */
export async function list({ embedded }) {
  requireRunning();
  const all = embedded
    ? embeddedPages().map((tab) => ({
        ...tab.embedded,
        tab: () => tab,
        active: tab.id === session.workbench?.selected,
      }))
    : await browserTabs();
  const readable = all.filter(({ url }) => allows(url, 'read'));
  const tabs = readable.map(({ tab, title = '', url, active }) => {
    const { id, name } = tab();
    return withoutEchoes(id, {
      tab: id,
      name,
      title: withoutCardNumbers(title),
      url: url?.replace(/[?#].*/, withoutCardNumbers),
      active,
    });
  });
  // An agent may still close, by its name, a tab of its own that has left the granted sites.
  const names = Object.values(session.tabs).flatMap(({ id, name, namedBy }) =>
    name ? [{ tab: id, name, agent: namedBy }] : [],
  );
  return { tabs, ungranted: all.length - readable.length, names };
}

/** @type {(tab: Tab, agent: string, name: string | null) => void} */
export function adopt(tab, agent, name) {
  for (const other of Object.values(session.tabs))
    if (name && other.name === name && other.namedBy === agent) other.name = undefined;
  Object.assign(tab, { openedBy: agent, name: name ?? undefined, namedBy: agent });
  saveSession();
}

// Tab ids, and the tabs that agents open.
import { withoutCardNumbers } from './digits.js';
import { allows, demand, requireRunning } from './gate.js';
import { Refusal } from './refusal.js';
import { saveSession, session } from './session.js';
import { webOrigin } from './sites.js';

/** @type {(tabId: number) => Tab | undefined} */
export const knownTab = (tabId) => Object.values(session.tabs).find((tab) => tab.tabId === tabId && tab.root === 0);

/**
 * Ids carry this browser run's random name and a count, so one never comes to mean another tab.
 * @type {(tabId: number, root?: number) => Tab}
 */
export function register(tabId, root = 0) {
  const known = root === 0 && knownTab(tabId);
  if (known) return known;
  const tab = { id: `${session.run}${++session.lastTab}`, tabId, root, refs: 0, states: 0 };
  session.tabs[tab.id] = tab;
  saveSession();
  return tab;
}

/** @type {(tab: Tab) => void} */
export function forget(tab) {
  delete session.tabs[tab.id];
  saveSession();
}

/** @type {() => Refusal} */
export const gone = () => new Refusal('no_such_tab', 'that tab is closed', 'bridge-client tabs', { gone: true });

/** @type {(id: string) => Tab} */
export function tabById(id) {
  requireRunning();
  if (!Object.hasOwn(session.tabs, id)) throw gone();
  return session.tabs[id];
}

/** @type {(tab: Tab) => Promise<chrome.tabs.Tab>} */
export const describe = (tab) => chrome.tabs.get(tab.tabId).catch(() => Promise.reject(gone()));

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

export async function list() {
  requireRunning();
  // The extension's own small windows are not where the user browses.
  const focusing = chrome.windows.getLastFocused({ windowTypes: ['normal'] }).catch(() => null);
  const [all, focused] = await Promise.all([chrome.tabs.query({}), focusing]);
  const front = all.find(({ active, windowId }) => active && windowId === focused?.id);
  const readable = all.filter(({ url }) => allows(url, 'read'));
  const tabs = readable.map(({ id = -1, title = '', url }) => {
    const tab = register(id);
    return {
      tab: tab.id,
      name: tab.name,
      title: withoutCardNumbers(title),
      url: url?.replace(/[?#].*/, withoutCardNumbers),
      active: id === front?.id,
    };
  });
  // An agent may still close, by its name, a tab of its own that has left the granted sites.
  const names = Object.values(session.tabs).flatMap(({ id, name, namedBy }) =>
    name ? [{ tab: id, name, agent: namedBy }] : [],
  );
  return { tabs, ungranted: all.length - readable.length, names };
}

/** @type {Promise<unknown>} */
let creating = Promise.resolve();

/**
 * In a window of the agents' own, which never takes the focus. One at a time, so that there is only one such window.
 * @type {(url: string) => Promise<number>}
 */
export function create(url) {
  const created = creating.then(async () => {
    const windowId = session.agentWindow;
    const existing = windowId !== null && (await chrome.windows.get(windowId).catch(() => null));
    if (existing) return (await chrome.tabs.create({ windowId, url, active: true })).id ?? -1;
    const { width, height } = await chrome.windows
      .getLastFocused({ windowTypes: ['normal'] })
      .catch(() => ({ width: 1280, height: 800 }));
    const opened = await chrome.windows
      .create({ url, focused: false, width, height })
      .catch(() => chrome.windows.create({ url, focused: false }));
    session.agentWindow = opened?.id ?? null;
    return opened?.tabs?.[0].id ?? -1;
  });
  creating = created.catch(() => {});
  return created;
}

/**
 * Makes the tab in use the visible one, but only in the agents' window.
 * @type {(described: chrome.tabs.Tab) => Promise<void>}
 */
export async function surface({ id, active, windowId }) {
  if (!active && windowId === session.agentWindow) await chrome.tabs.update(id, { active: true });
}

/** @type {(tab: Tab, agent: string, name: string | null) => void} */
export function adopt(tab, agent, name) {
  for (const other of Object.values(session.tabs))
    if (name && other.name === name && other.namedBy === agent) other.name = undefined;
  Object.assign(tab, { openedBy: agent, name: name ?? undefined, namedBy: agent });
  saveSession();
}

// The agents' window, and which tab is in front of a window. Neither changes under the person's hands.
import { isPersonInWindow, openQuietly } from '../base/focus.js';
import { launch } from '../base/launch.js';
import { isFirefox } from '../base/platform.js';
import { saveSession, session } from '../base/session.js';
import { createQueue, within } from '../base/time.js';
import { docsOf } from './documents.js';
import { hasHandoverIn } from './handovers.js';
import { tidy } from './scripting.js';
import { knownTab } from './tabs.js';

/** The first tab of the agents' window, which says what that is. */
const SIGN = chrome.runtime.getURL('ui/agents.html');
/** A page learns a moment later that it is shown. */
const SHOWING_MS = 500;

const oneAtATime = createQueue();
let lastShown = -Infinity;

/** @type {(windowId: number) => Promise<chrome.tabs.Tab[]>} */
const tabsIn = (windowId) => chrome.tabs.query({ windowId }).catch(() => []);
/** @type {(tab: chrome.tabs.Tab) => boolean} */
export const isSign = ({ url, pendingUrl }) => (url || pendingUrl) === SIGN;

/** Whether agents may choose the tab in front of a window. @type {(windowId: number) => Promise<boolean>} */
export const isAgentsToArrange = async (windowId) =>
  windowId === session.agentWindow && !(await isPersonInWindow(windowId)) && !(await hasHandoverIn(windowId));

export const isStillShowing = () => performance.now() - lastShown < SHOWING_MS;

/**
 * Makes the tab in use the visible one, but only in the agents' window.
 * @type {(described: chrome.tabs.Tab) => Promise<void>}
 */
export async function showInAgentWindow({ id, active, windowId }) {
  if (active || !(await isAgentsToArrange(windowId))) return;
  const [front] = await chrome.tabs.query({ windowId, active: true });
  const leaving = knownTab(front?.id ?? -1);
  const actedIn = (leaving ? docsOf(leaving) : []).filter(({ reliedOn }) => reliedOn.has('act'));
  await within(Promise.all(actedIn.map((doc) => tidy(doc, 'hush'))), 200, null);
  await chrome.tabs.update(id, { active: true });
  lastShown = performance.now();
}

/**
 * A tab in the agents' window. One at a time, so that there is only one such window.
 * @type {(url: string, signal: AbortSignal) => Promise<number>}
 */
export const createTab = (url, signal) =>
  oneAtATime(async () => {
    if (session.agentWindow !== null && (await tabsIn(session.agentWindow)).length) {
      signal.throwIfAborted();
      // A tab that is made in front takes its window's focus with it.
      const created = await chrome.tabs.create({ windowId: session.agentWindow, url, active: false });
      await showInAgentWindow(created);
      return created.id ?? -1;
    }
    const { tabId, windowId, hasOwnWindow } = await openQuietly(url, {}, signal);
    session.agentWindow = hasOwnWindow ? windowId : null;
    lastShown = performance.now();
    if (hasOwnWindow && !launch.headless) await chrome.tabs.create({ windowId, url: SIGN, index: 0, active: false });
    return tabId;
  });

/** After a tab has closed. Firefox keeps the window, since it can seldom make another. @type {(windowId: number) => Promise<void>} */
export const closeAgentWindowIfEmpty = (windowId) =>
  oneAtATime(async () => {
    if (isFirefox || windowId !== session.agentWindow || !(await tabsIn(windowId)).every(isSign)) return;
    session.agentWindow = null;
    await Promise.all([saveSession(), chrome.windows.remove(windowId).catch(() => {})]);
  });

/**
 * Runs `press` with another tab in front of this one, since the debugger's mouse in a front tab takes the window's focus.
 * @type {(tabId: number, press: () => Promise<void>) => Promise<void>}
 */
export async function fromBehind(tabId, press) {
  const { active, windowId, index } = await chrome.tabs.get(tabId);
  if (launch.headless || !active || (await isPersonInWindow(windowId))) return press();
  const sign = (await tabsIn(windowId)).find(isSign);
  const { id = -1 } = sign ?? (await chrome.tabs.create({ windowId, url: 'about:blank', index, active: false }));
  try {
    await chrome.tabs.update(id, { active: true });
    await press();
  } finally {
    const isInFront = (await chrome.tabs.get(id).catch(() => null))?.active;
    if (isInFront) await chrome.tabs.update(tabId, { active: true }).catch(() => {});
    if (!sign) await chrome.tabs.remove(id).catch(() => {});
  }
}

/**
 * A page that leads on to a link. Coming straight from an extension, it would carry cookies that a site withholds from
 * other sites' links.
 * @type {(link: string) => string}
 */
export function stopoverFor(link) {
  const escaped = link.replace(/[&"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  return `data:text/html,${encodeURIComponent(`<meta http-equiv=refresh content="0;url=${escaped}">`)}`;
}

/**
 * Opens a link in a tab behind its page's. Returns that tab.
 * @type {(opener: chrome.tabs.Tab, link: string, origin: string) => Promise<number>}
 */
export async function openLinkBehind({ id: openerTabId, windowId }, link, origin) {
  const url = isFirefox || new URL(link).origin === origin ? link : stopoverFor(link);
  return (await chrome.tabs.create({ url, active: false, openerTabId, windowId })).id ?? -1;
}

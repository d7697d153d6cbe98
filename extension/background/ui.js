// Serves the extension's own pages.
import { showApprovals, shownProposals, waitingProposals } from './access/approvals.js';
import { PERMISSIONS } from './access/calls.js';
import { noteChoice } from './access/choice-log.js';
import { isCovered, levelOf, prohibition } from './access/gate.js';
import { grants, share } from './access/grants.js';
import { loadPolicy, policy } from './access/policy.js';
import { privateRead } from './access/private-sites.js';
import { levelsFor, openPrompt } from './access/prompts.js';
import { receiptsRevision } from './access/receipts.js';
import { siteOf, webOrigin } from './access/sites.js';
import { settings } from './access/store.js';
import { requireGrantable, userChoices } from './access/user-choices.js';
import { focusTab } from './base/focus.js';
import { hasDebugger, hasWorkbench } from './base/platform.js';
import { asRefusal, Refusal } from './base/refusal.js';
import { saveSession, session } from './base/session.js';
import { tabsInUse } from './browser/badge.js';
import { answerHandover, openHandovers } from './browser/handovers.js';
import { overridesOf } from './browser/overrides.js';
import { describe, knownTab, tabById, tabFor } from './browser/tabs.js';
import { takeBack } from './enforce.js';
import { feed, host, notify } from './host.js';
import { connect } from './native-port.js';
import { bringForward } from './operations/tabs.js';
import { workbench } from './workbench/index.js';

const ALL_PAGES = ['popup', 'settings', 'guide', 'consent', 'approve', 'receipts', 'handover', 'workbench'];

let isRefreshDue = false;
/** False from when a refresh reaches nobody until a page next speaks. */
let hasOpenPages = true;
let requestCount = 0;

/** Tells open pages to draw again, at most a few times a second. */
export function refreshUi() {
  if (isRefreshDue || !hasOpenPages) return;
  isRefreshDue = true;
  setTimeout(() => {
    isRefreshDue = false;
    const asked = requestCount;
    chrome.runtime.sendMessage({ refresh: true }).catch((error) => {
      if (asked === requestCount && /Receiving end does not exist/.test(String(error))) hasOpenPages = false;
    });
  }, 100);
}

/** In a tab, since a window of its own falls behind the browser's at the first click there. */
export async function openGuide() {
  await chrome.tabs.create({ url: '/ui/guide.html' });
}

/** The page that the popup is over. @type {(over: UiRequests['view']) => { address?: string, tab?: Tab }} */
function pageUnder({ url, tabId = -1 }) {
  const page = workbench.pageShownIn(url);
  return page ? { address: page.embedded.url, tab: page } : { address: url, tab: knownTab(tabId) };
}

/** @type {(over: UiRequests['view']) => View['here']} */
function describeSite(over) {
  const { address, tab } = pageUnder(over);
  const origin = webOrigin(address);
  if (!origin) return null;
  /** @type {(permission: Permission) => boolean} */
  const has = (one) =>
    one === 'act' || one === 'propose' ? one === levelOf(address, tab) : isCovered(origin, one, tab);
  const forbidden = prohibition(origin, 'read');
  return {
    site: siteOf(origin),
    permissions: PERMISSIONS.filter(has),
    levels: levelsFor(origin),
    rule: forbidden && `${forbidden.rule} ${forbidden.entry ?? ''}`.trim(),
    isOnlyTab: !isCovered(origin, 'read') && isCovered(origin, 'read', tab),
    takenBack: tab?.isTakenBack ? tab.id : undefined,
  };
}

/** Widens access: the popup grants the tab that it is over, on the site that it showed. @type {(args: UiRequests['shareTab']) => Promise<void>} */
async function shareTab({ site, permissions, ...over }) {
  const tab = pageUnder(over).tab ?? tabFor(over.tabId ?? -1);
  const origin = webOrigin((await describe(tab)).url);
  if (!origin || siteOf(origin) !== site) throw new Refusal('bad_value', 'The tab has gone to another site.');
  requireGrantable(site, permissions);
  tab.isTakenBack = undefined;
  share(tab, site, permissions);
  noteChoice('grant', site, `${permissions} (tab)`);
}

/** @type {(id: string) => Promise<{ title: string, site: string }>} */
async function nameTab(id) {
  const { title = '', url } = (await describe(session.tabs[id]).catch(() => null)) ?? {};
  return { title, site: webOrigin(url)?.host ?? '' };
}

/** @type {<T extends { tab: string }>(items: T[]) => Promise<(T & TabName)[]>} */
const named = (items) => Promise.all(items.map(async (item) => ({ ...item, ...(await nameTab(item.tab)) })));

/** @type {UiHandlers} */
const requests = {
  ...userChoices,
  ...workbench.requests,
  view: {
    from: ALL_PAGES,
    /** @returns {Promise<View>} */
    run: async (over) => ({
      host,
      settings: settings(),
      grants: grants(),
      policy: policy(),
      hasDebugger,
      hasWorkbench,
      feed,
      here: describeSite(over),
      proposals: shownProposals(),
      waiting: waitingProposals().length,
      privateRead: privateRead(),
      receiptsRevision: receiptsRevision(),
      question: openPrompt()?.question ?? null,
      handovers: await named(openHandovers()),
      inUse: await named(tabsInUse().map(({ tab, agent }) => ({ tab: tab.id, agent, overrides: overridesOf(tab) }))),
    }),
  },
  /** A page has opened: the user may just have run `bridge install` or `bridge config`, or had the policy mended. */
  greet: {
    from: ALL_PAGES,
    run() {
      connect();
      notify({ event: 'preferences' });
      if (policy().problem) loadPolicy();
    },
  },
  makeDefault: { from: ['settings'], run: ({ part }) => notify({ event: 'preferences', default: part }) },
  shareTab: { from: ['popup'], run: shareTab },
  takeBack: { from: ['approve'], run: ({ tab }) => takeBack(tabById(tab)) },
  handOver: {
    from: ['popup'],
    run({ tab }) {
      tabById(tab).isTakenBack = undefined;
      return saveSession();
    },
  },
  goToApprovals: { from: ['popup'], run: () => showApprovals().then(focusTab) },
  goToTab: { from: ['popup', 'handover', 'approve'], run: ({ tab }) => bringForward(tabById(tab)) },
  goToPrompt: { from: ['popup'], run: () => openPrompt()?.tabId.then(focusTab) },
  answerHandover: { from: ['popup', 'handover'], run: ({ tab, answer }) => answerHandover(tabById(tab), answer) },
  isAgentWindow: { from: ['agents'], run: ({ windowId }) => windowId === session.agentWindow },
  openGuide: { from: ['popup'], run: openGuide },
};

/** @type {(page: string, message: { request: keyof UiRequests }) => Promise<{ result: unknown } | { error: string }>} */
export async function answerUi(page, { request, ...args }) {
  hasOpenPages = true;
  requestCount++;
  if (!Object.hasOwn(requests, request) || !requests[request].from.includes(page))
    return { error: 'This page cannot ask for that.' };
  try {
    return { result: await /** @type {(args: object) => unknown} */ (requests[request].run)(args) };
  } catch (error) {
    return { error: asRefusal(error).message };
  }
}

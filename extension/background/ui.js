// Serves the extension's own pages.
import { PERMISSIONS } from './access/calls.js';
import { isCovered, prohibition } from './access/gate.js';
import { grants } from './access/grants.js';
import { loadPolicy, policy } from './access/policy.js';
import { openPrompt } from './access/prompts.js';
import { siteOf, webOrigin } from './access/sites.js';
import { settings } from './access/store.js';
import { userChoices } from './access/user-choices.js';
import { focusTab } from './base/focus.js';
import { hasDebugger, hasWorkbench } from './base/platform.js';
import { asRefusal } from './base/refusal.js';
import { session } from './base/session.js';
import { tabsInUse } from './browser/badge.js';
import { answerHandover, openHandovers } from './browser/handovers.js';
import { describe, tabById } from './browser/tabs.js';
import { feed, host, notify } from './host.js';
import { connect } from './native-port.js';
import { bringForward } from './operations/tabs.js';
import { workbench } from './workbench/index.js';

const ALL_PAGES = ['popup', 'settings', 'guide', 'consent', 'handover', 'workbench'];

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

export async function openGuide() {
  await chrome.windows.create({ url: '/ui/guide.html', type: 'popup', width: 520, height: 540 });
}

/** @type {(url: string | undefined) => View['here']} */
function describeSite(url) {
  const origin = webOrigin(url);
  if (!origin) return null;
  const permissions = PERMISSIONS.filter((permission) => isCovered(origin, permission));
  const forbidden = prohibition(origin, 'read');
  return { site: siteOf(origin), permissions, rule: forbidden && `${forbidden.rule} ${forbidden.entry ?? ''}`.trim() };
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
    run: async ({ url }) => ({
      host,
      settings: settings(),
      grants: grants(),
      policy: policy(),
      hasDebugger,
      hasWorkbench,
      feed,
      here: describeSite(workbench.addressShownIn(url)),
      question: openPrompt()?.question ?? null,
      handovers: await named(openHandovers()),
      inUse: await named(tabsInUse().map(({ tab, agent }) => ({ tab: tab.id, agent }))),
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
  goToTab: { from: ['popup', 'handover'], run: ({ tab }) => bringForward(tabById(tab)) },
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

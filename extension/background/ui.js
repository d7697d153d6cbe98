// Serves the extension's own pages.
import { PERMISSIONS } from './access/calls.js';
import { allows, prohibition } from './access/gate.js';
import { grants } from './access/grants.js';
import { loadPolicy, policy } from './access/policy.js';
import { questionOf } from './access/prompts.js';
import { siteOf, webOrigin } from './access/sites.js';
import { settings } from './access/store.js';
import { userChoices } from './access/user-choices.js';
import { hasDebugger, hasWorkbench } from './base/platform.js';
import { asRefusal } from './base/refusal.js';
import { feed, host, notify } from './host.js';
import { connect } from './native-port.js';
import { workbench } from './workbench/index.js';

const ALL_PAGES = ['popup', 'settings', 'guide', 'consent', 'workbench'];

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
  const permissions = PERMISSIONS.filter((permission) => allows(url, permission));
  const forbidden = prohibition(origin, 'read');
  return { site: siteOf(origin), permissions, rule: forbidden && `${forbidden.rule} ${forbidden.entry ?? ''}`.trim() };
}

/** @type {UiHandlers} */
const requests = {
  ...userChoices,
  ...workbench.requests,
  view: {
    from: ALL_PAGES,
    /** @returns {View} */
    run: ({ url, question }) => ({
      host,
      settings: settings(),
      grants: grants(),
      policy: policy(),
      hasDebugger,
      hasWorkbench,
      feed,
      here: describeSite(workbench.addressShownIn(url)),
      question: questionOf(question ?? ''),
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

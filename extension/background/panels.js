// Serves the extension's own pages. They alone may widen access, on the user's click.
import { hasDebugger, hasWorkbench } from './browser.js';
import { answer, questionOf } from './consent.js';
import * as gate from './gate.js';
import { link, notify } from './host.js';
import { requireSite } from './operations.js';
import { feed } from './presence.js';
import { asRefusal, Refusal } from './refusal.js';
import { sampleOf, siteOf, webOrigin } from './sites.js';
import { connect } from './transport.js';
import { addressShownIn, workbenchRequests } from './workbench/desk.js';

/**
 * The browser fills in the sender, and a page script's is always its page's address.
 * @type {(sender: chrome.runtime.MessageSender) => boolean}
 */
export const isPanel = ({ id, url = '', frameId }) =>
  id === chrome.runtime.id && url.startsWith(chrome.runtime.getURL('ui/')) && !frameId;

let isRefreshDue = false;
/** False from when a refresh reaches nobody until a page next speaks. */
let hasPanels = true;
let requestCount = 0;

/** Tells open pages to draw again, at most a few times a second. */
export function refreshPanels() {
  if (isRefreshDue || !hasPanels) return;
  isRefreshDue = true;
  setTimeout(() => {
    isRefreshDue = false;
    const asked = requestCount;
    chrome.runtime.sendMessage({ refresh: true }).catch((error) => {
      if (asked === requestCount && /Receiving end does not exist/.test(String(error))) hasPanels = false;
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
  const permissions = gate.PERMISSIONS.filter((permission) => gate.allows(url, permission));
  const forbidden = gate.prohibition(origin, 'read');
  return { site: siteOf(origin), permissions, rule: forbidden && `${forbidden.rule} ${forbidden.entry ?? ''}`.trim() };
}

/** @type {Record<string, (args: any) => unknown>} */
const requests = {
  /** @returns {View} */
  view: ({ url, question }) => ({
    link,
    settings: gate.settings(),
    grants: gate.grants(),
    policy: gate.managed(),
    hasDebugger,
    hasWorkbench,
    feed,
    here: describeSite(addressShownIn(url)),
    question: questionOf(question),
  }),
  /** A page has opened: the user may just have run `bridge install` or `bridge config`. */
  greet() {
    connect();
    notify('preferences');
  },
  grant({ site: typed, permissions, span }) {
    const site = requireSite(typed);
    if (!permissions.length) throw new Refusal('bad_value', 'Choose at least one permission.');
    const forbidden = permissions
      .map((/** @type {string} */ permission) => gate.prohibition(sampleOf(site), permission))
      .find(Boolean);
    if (forbidden) throw new Refusal('not_granted', `Not possible: ${forbidden.rule} ${forbidden.entry ?? ''}`.trim());
    return gate.grant(site, permissions, span);
  },
  narrow: ({ site, span, permissions }) => gate.narrow(site, span, permissions),
  revoke: ({ site }) => gate.revoke(site),
  deny: ({ site }) => gate.deny(requireSite(site)),
  undeny: ({ site }) => gate.update({ denied: gate.settings().denied.filter((other) => other !== site) }),
  update: ({ changes }) => gate.update(changes),
  makeDefault: ({ part }) => notify('preferences', { default: part }),
  ...workbenchRequests,
  answer,
  openGuide,
};

/** @type {(message: { request: string }) => Promise<object>} */
export async function answerPanel({ request, ...args }) {
  hasPanels = true;
  requestCount++;
  try {
    return { result: await requests[request](args) };
  } catch (error) {
    return { error: asRefusal(error).message };
  }
}

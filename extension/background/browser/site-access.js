// The browser's own setting of which sites the extension may touch, which the user can narrow apart from any grant.
import { Refusal } from '../base/refusal.js';

let hasAllSites = false;

async function review() {
  hasAllSites = await chrome.permissions.contains({ origins: ['<all_urls>'] });
}

export function followSiteAccess() {
  for (const event of [chrome.permissions.onAdded, chrome.permissions.onRemoved]) event.addListener(review);
  review();
}

export const mayBeKeptOut = () => !hasAllSites;

/**
 * Where access is withheld, Chromium does not refuse a script, but holds it until the user clicks.
 * @type {(tabId: number, frameId: number) => Promise<void>}
 */
export async function requireSiteAccess(tabId, frameId) {
  const frame = URL.parse((await chrome.webNavigation.getFrame({ tabId, frameId }))?.url ?? '');
  if (!frame?.protocol.startsWith('http')) return;
  if (await chrome.permissions.contains({ origins: [`${frame.protocol}//${frame.hostname}/*`] })) return;
  throw new Refusal(
    'unreadable',
    "the browser's own settings keep the extension out of that site",
    "ask the user to give Browser Bridge access to all sites, on the browser's extensions page",
    { noInputSent: true },
  );
}

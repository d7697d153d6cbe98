// Serves the extension's own pages. They alone may widen access, on the user's click.
import * as gate from './gate.js';
import { link } from './host.js';
import { requireSite } from './operations.js';
import { asRefusal } from './refusal.js';
import { siteOf, webOrigin } from './sites.js';
import { connect } from './transport.js';

/**
 * The browser fills in the sender, and a page script's is always its page's address.
 * @type {(sender: chrome.runtime.MessageSender) => boolean}
 */
export const isPanel = ({ id, url = '', frameId }) =>
  id === chrome.runtime.id && url.startsWith(chrome.runtime.getURL('ui/')) && !frameId;

export function refreshPanels() {
  chrome.runtime.sendMessage({ refresh: true }).catch(() => {});
}

/** @type {Record<string, (args: any, sender: chrome.runtime.MessageSender) => unknown>} */
const requests = {
  view({ url }) {
    connect();
    const origin = webOrigin(url);
    const here = origin && {
      site: siteOf(origin),
      permissions: gate.PERMISSIONS.filter((permission) => gate.allows(url, permission)),
    };
    return { link, here };
  },
  grant: ({ site, permissions, span }) => gate.grant(requireSite(site), permissions, span),
};

/** @type {(message: { request: string }, sender: chrome.runtime.MessageSender) => Promise<object>} */
export async function answerPanel({ request, ...args }, sender) {
  try {
    return { result: await requests[request](args, sender) };
  } catch (error) {
    return { error: asRefusal(error).message };
  }
}

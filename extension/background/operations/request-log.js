// Turns the browser's events about a tab's requests into facts.
import { endpointOf } from '../access/allowances.js';
import { allows } from '../access/gate.js';
import { addReceipt } from '../access/receipts.js';
import { webOrigin } from '../access/sites.js';
import { initiatorOf, isWriteMethod, wasAborted } from '../base/platform.js';
import { docsOf } from '../browser/documents.js';
import { kindOf } from '../browser/tabs.js';

const MOST_REQUESTS = 1000;
/** @type {Record<string, Link.Resource | undefined>} */
const RESOURCES = {
  main_frame: 'frame',
  sub_frame: 'frame',
  xmlhttprequest: 'data',
  script: 'script',
  stylesheet: 'other',
  other: 'other',
};

/** @type {WeakMap<Tab, Set<string>>} The requests that a tab has made by itself. */
const unprompted = new WeakMap();
let lastId = 0;

/** @type {(details: { method: string, url: string }) => string} */
const keyOf = ({ method, url }) => `${method} ${url.split('?')[0]}`;

/** @type {(tab: Tab, details: { method: string, url: string }) => void} */
export function noteUnprompted(tab, details) {
  const made = unprompted.get(tab) ?? new Set();
  if (made.size > 200) made.clear();
  unprompted.set(tab, made.add(keyOf(details)));
}

/** @type {(details: RequestEvent['details']) => Link.TabResponse} */
function responseOf({ statusCode = 0, responseHeaders }) {
  /** @type {(name: string) => string | undefined} */
  const header = (name) => responseHeaders?.find((sent) => sent.name.toLowerCase() === name)?.value;
  return {
    status: statusCode,
    retryAfter: header('retry-after')?.slice(0, 60),
    challenged: header('cf-mitigated') === 'challenge' || /challenge|captcha/.test(header('x-amzn-waf-action') ?? ''),
    streams: /event-stream/.test(header('content-type') ?? ''),
    shared: !!header('access-control-allow-origin'),
    attachment: /^\s*attachment/i.test(header('content-disposition') ?? ''),
  };
}

export class RequestLog {
  /** @type {Map<string, { id: number, at: number, action: number, method: string, urls: string[], isAnswered: boolean, isMocked?: boolean, mayTell: (job: Job) => boolean }>} */
  #requests = new Map();
  /** @type {Set<number>} Those that are still open after a 401, as they are behind the browser's prompt for a password. */
  refused = new Set();

  /** @param {Tab} tab @param {import('./fact-log.js').FactLog} log */
  constructor(tab, log) {
    this.tab = tab;
    this.log = log;
  }

  /** Between actions only new writes are of interest. @param {RequestEvent['details']} details @param {boolean} isActing */
  #begin(details, isActing) {
    const { requestId, url, method, type, tabId, frameId } = details;
    const { tab, log } = this;
    const initiator = webOrigin(initiatorOf(details))?.origin;
    const isDocument = tabId === tab.tabId && frameId === tab.root && type.endsWith('_frame');
    const resource = isDocument ? 'document' : RESOURCES[type];
    const asker = type === 'sub_frame' ? details.parentFrameId : frameId;
    // A service worker's requests belong to no tab, and the workbench's tab holds several pages.
    const isOurs =
      tabId === -1
        ? docsOf(tab).some((doc) => doc.origin === initiator)
        : tabId === tab.tabId &&
          (!kindOf(tab).sharesTab || asker === tab.root || docsOf(tab).some((doc) => doc.frameId === asker));
    if (!resource || (!isDocument && !(isOurs && allows(initiator, 'read', tab)))) return;
    const recurring = !!unprompted.get(tab)?.has(keyOf(details));
    if (!isActing && (recurring || resource !== 'data' || method === 'GET')) return;
    const [id, urls] = [++lastId, [url]];
    // Where writes are held, the guard has the receipts.
    if (tab.guard?.holds === false && !recurring && isWriteMethod(method))
      addReceipt({ address: initiator, agent: tab.guard.agent, kind: 'sent', text: `${method} ${endpointOf(url)}` });
    // The load of an ungranted document is not told.
    const mayTell = (/** @type {Job} */ job) =>
      (type.endsWith('_frame') ? urls : [initiator]).every((address) => job.allows(address, 'read'));
    this.#requests.set(requestId, { id, at: Date.now(), action: log.action, method, urls, isAnswered: false, mayTell });
    if (this.#requests.size > MOST_REQUESTS) this.#requests.delete(this.#requests.keys().next().value ?? '');
    /** @type {Link.Happening} */
    const what = {
      kind: 'requested',
      id,
      method,
      url: url.split('#')[0].slice(0, 2000),
      initiator,
      resource,
      recurring,
    };
    log.add((job) => (mayTell(job) ? what : undefined));
  }

  /** @param {RequestEvent} event @param {boolean} isActing */
  hear({ kind, details }, isActing) {
    const request = this.#requests.get(details.requestId);
    if (!request) return void (kind === 'request' && this.#begin(details, isActing));
    const { id, urls, mayTell } = request;
    /** @type {(what: Link.Happening, otherwise?: Link.Happening) => void} */
    const add = (what, otherwise) => this.log.add((job) => (mayTell(job) ? what : otherwise));
    if (urls.at(-1) !== details.url) urls.splice(1, 1, details.url);
    request.method = details.method;
    const isRedirect = [301, 302, 303, 307, 308].includes(details.statusCode ?? 0);
    if ((kind === 'headers' && !isRedirect) || (kind === 'finished' && !request.isAnswered)) {
      request.isAnswered = true;
      add({ kind: 'responded', id, response: responseOf(details) });
    }
    if (kind === 'auth' && !details.isProxy) add({ kind: 'askedPassword', id });
    if (details.statusCode === 401) this.refused.add(id);
    if (kind !== 'finished' && kind !== 'failed') return;
    this.refused.delete(id);
    request.isAnswered = true;
    const { error } = details;
    add({ kind: 'ended', id, error, aborted: wasAborted(error ?? '') }, { kind: 'ended', id, aborted: false });
  }

  /** The debugger has ids of its own, so the request is the first such that is still open. @param {{ method: string, url: string }} mocked */
  noteMocked({ method, url }) {
    const request = [...this.#requests.values()].find(
      (one) => !one.isAnswered && !one.isMocked && one.method === method && one.urls.at(-1)?.split('#')[0] === url,
    );
    if (!request) return;
    request.isMocked = true;
    const { id, urls, mayTell } = request;
    this.log.add((job) => (mayTell(job) ? { kind: 'mocked', id, wasRedirected: urls.length > 1 } : undefined));
  }

  /** Firefox knows a redirected download by its last address. @param {string} url @param {number} before */
  has(url, before) {
    const { action } = this.log;
    return [...this.#requests.values()].some(
      (one) => one.action === action && one.urls.includes(url) && one.at < before,
    );
  }
}

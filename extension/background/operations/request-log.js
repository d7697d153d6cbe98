// The requests that a tab makes during one action.
import { allows } from '../access/gate.js';
import { webOrigin } from '../access/sites.js';
import { initiatorOf, wasAborted } from '../base/platform.js';
import { docsOf } from '../browser/documents.js';
import { kindOf } from '../browser/tabs.js';

const MOST_REQUESTS = 300;
const KEPT_TYPES = /^(main_frame|sub_frame|xmlhttprequest|script|stylesheet|other)$/;

/** @type {WeakMap<Tab, Set<string>>} The requests that a tab has made by itself. */
const unprompted = new WeakMap();

/** @type {(details: { method: string, url: string }) => string} */
const keyOf = ({ method, url }) => `${method} ${url.split('?')[0]}`;

/** @type {(tab: Tab, details: { method: string, url: string }) => void} */
export function noteUnprompted(tab, details) {
  const made = unprompted.get(tab) ?? new Set();
  if (made.size > 200) made.clear();
  unprompted.set(tab, made.add(keyOf(details)));
}

export class RequestLog {
  /** @type {Map<string, Link.TabRequest & { finalUrl: string }>} */
  #requests = new Map();

  /** @param {Tab} tab @param {RequestEvent} event @param {number} elapsedMs */
  hear(tab, { kind, details }, elapsedMs) {
    const { requestId, url, method, type, tabId, frameId } = details;
    const request = this.#requests.get(requestId);
    if (!request) {
      if (kind !== 'request' || !KEPT_TYPES.test(type) || this.#requests.size >= MOST_REQUESTS) return;
      const initiator = webOrigin(initiatorOf(details))?.origin;
      const isDocument = tabId === tab.tabId && frameId === tab.root && type.endsWith('_frame');
      const asker = type === 'sub_frame' ? details.parentFrameId : frameId;
      // A service worker's requests belong to no tab, and the workbench's tab holds several pages.
      const isOurs =
        tabId === -1
          ? docsOf(tab).some((doc) => doc.origin === initiator)
          : tabId === tab.tabId &&
            (!kindOf(tab).sharesTab || asker === tab.root || docsOf(tab).some((doc) => doc.frameId === asker));
      if (!isDocument && !(isOurs && allows(initiator, 'read'))) return;
      const recurring = !!unprompted.get(tab)?.has(keyOf(details));
      this.#requests.set(requestId, {
        method,
        url,
        finalUrl: url,
        initiator,
        kind: isDocument ? 'document' : type,
        atMs: elapsedMs,
        recurring,
        challenged: false,
        streams: false,
        asksPassword: false,
        aborted: false,
      });
      return;
    }
    request.finalUrl = url;
    if (kind === 'headers') {
      /** @type {(name: string) => string | undefined} */
      const header = (name) => details.responseHeaders?.find((sent) => sent.name.toLowerCase() === name)?.value;
      const challenged =
        header('cf-mitigated') === 'challenge' || /challenge|captcha/.test(header('x-amzn-waf-action') ?? '');
      const streams = /event-stream/.test(header('content-type') ?? '');
      Object.assign(request, {
        status: details.statusCode,
        retryAfter: header('retry-after')?.slice(0, 60),
        challenged,
        streams,
      });
    }
    if (kind === 'auth' && !details.isProxy) request.asksPassword = true;
    if (kind === 'failed') Object.assign(request, { error: details.error, aborted: wasAborted(details.error ?? '') });
    if (kind === 'finished') request.status ??= details.statusCode;
    if (kind === 'finished' || kind === 'failed') request.endedMs = elapsedMs;
  }

  /** Firefox knows a redirected download by its last address. @param {string} url @param {number} beforeMs */
  has(url, beforeMs) {
    return [...this.#requests.values()].some(
      (request) => [request.url, request.finalUrl].includes(url) && request.atMs < beforeMs,
    );
  }

  /** Without the loads of ungranted documents. @param {Job} job @returns {Link.TabRequest[]} */
  disclosed(job) {
    return [...this.#requests.values()]
      .filter(({ kind, url, finalUrl, initiator }) =>
        (/document|sub_frame/.test(kind) ? [url, finalUrl] : [initiator ?? '']).every((address) =>
          job.allows(address, 'read'),
        ),
      )
      .map(({ finalUrl: _, ...request }) => ({ ...request, url: request.url.slice(0, 2000) }));
  }
}

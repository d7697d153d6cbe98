// Fetching a file with the user's session. The worker follows redirects itself, so that no request goes to an origin
// that has not been admitted.
import { Refusal } from '../base/refusal.js';
import { within } from '../base/time.js';

const MOST_REDIRECTS = 10;
const PATIENCE_MS = 2000;

/** A script is not told where a redirect leads, but the browser's events are. @type {(url: string, signal: AbortSignal) => Promise<Response | string>} */
async function fetchOnce(url, signal) {
  /** @type {PromiseWithResolvers<string>} */
  const { promise: location, resolve } = Promise.withResolvers();
  /** @type {(details: { url: string, tabId: number, redirectUrl?: string, responseHeaders?: { name: string, value?: string }[] }) => undefined} */
  const hear = (details) => {
    const to = details.redirectUrl ?? details.responseHeaders?.find(({ name }) => /^location$/i.test(name))?.value;
    if (to && details.tabId < 0 && details.url === url) resolve(to);
  };
  const filter = { urls: ['http://*/*', 'https://*/*'] };
  // Chromium's own upgrade to https has no headers, and Firefox tells of no redirect that is not followed.
  chrome.webRequest.onBeforeRedirect.addListener(hear, filter);
  chrome.webRequest.onHeadersReceived.addListener(hear, filter, ['responseHeaders']);
  try {
    // The browser takes calls in order, so after this one it has the listener.
    await chrome.runtime.getPlatformInfo();
    const response = await fetch(url, { credentials: 'include', redirect: 'manual', signal });
    if (response.type !== 'opaqueredirect') return response;
    return (await within(location, PATIENCE_MS, null)) ?? Promise.reject(new Error('a redirect to nowhere'));
  } finally {
    chrome.webRequest.onBeforeRedirect.removeListener(hear);
    chrome.webRequest.onHeadersReceived.removeListener(hear);
  }
}

const failed = () =>
  new Refusal('unreadable', 'the file could not be fetched', 'check that the site answers, or click the link');

/** `admit` throws for an address that may not be asked. @type {(address: string, admit: (url: string) => void, signal: AbortSignal) => Promise<Response>} */
export async function fetchAdmitted(address, admit, signal) {
  for (let [url, count] = [new URL(address), 0]; count <= MOST_REDIRECTS; count++) {
    url.hash = '';
    admit(url.href);
    const answer = await fetchOnce(url.href, signal).catch(() => Promise.reject(failed()));
    if (typeof answer === 'string') url = URL.parse(answer, url) ?? url;
    else if (answer.status === 200) return answer;
    else {
      answer.body?.cancel();
      const code = [404, 410].includes(answer.status) ? 'not_found' : 'unreadable';
      throw new Refusal(
        code,
        `the site answered ${answer.status} for the file`,
        'check that the user is signed in, or click the link',
      );
    }
  }
  throw new Refusal('unreadable', `the file is behind more than ${MOST_REDIRECTS} redirects`, 'click the link');
}

/** @type {(response: Response, limit: number) => Promise<Blob>} */
export async function bodyOf(response, limit) {
  const tooLarge = new Refusal(
    'too_large',
    `the file is over the limit of ${limit / 2 ** 20} MiB`,
    'click its link, so that the browser downloads it',
  );
  let size = 0;
  const isOver = () => Math.max(size, Number(response.headers.get('content-length'))) > limit;
  const counted = new TransformStream({
    transform(piece, controller) {
      size += piece.byteLength;
      if (isOver()) controller.error(tooLarge);
      else controller.enqueue(piece);
    },
  });
  return new Response(response.body?.pipeThrough(counted))
    .blob()
    .catch(() => Promise.reject(isOver() ? tooLarge : failed()));
}

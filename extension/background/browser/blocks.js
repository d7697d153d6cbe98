// Word of the requests that a rule has blocked, with their bodies. It is listened for only while a rule could block any.

const FILTER = { urls: ['<all_urls>'] };
const MOST_BODIES = 50;

/** @type {Map<string, Pick<Write, 'text' | 'entries' | 'unshown'>>} */
const bodies = new Map();
/** @type {{ onRequest(request: { method: string, url: string }): void, onBlock(block: Block): void } | null} */
let listener = null;

/** @type {(details: chrome.webRequest.OnBeforeRequestDetails) => undefined} */
function keepBody({ requestId, requestBody, method, url }) {
  listener?.onRequest({ method, url });
  if (!requestBody) return;
  if (bodies.size >= MOST_BODIES) bodies.delete(bodies.keys().next().value ?? '');
  const { formData, raw = [] } = requestBody;
  const text = raw
    .map(({ bytes, file }) => (bytes ? new TextDecoder().decode(bytes.slice(0, 100_000)) : `[file ${file ?? ''}]`))
    .join('');
  /** @type {Field[] | undefined} */
  const entries =
    formData &&
    Object.entries(formData).flatMap(([name, values]) =>
      values.map((value) => /** @type {Field} */ ([name, String(value)])),
    );
  bodies.set(requestId, { text, entries });
}

/** @type {(error?: string) => boolean} */
export const isBlock = (error = '') => /BLOCKED_BY_CLIENT|^NS_ERROR_ABORT$/.test(error);

/** @type {(details: chrome.webRequest.OnErrorOccurredDetails) => void} */
function hearFailure(details) {
  if (isBlock(details.error)) listener?.onBlock({ ...details, body: bodies.get(details.requestId) });
  bodies.delete(details.requestId);
}

/** @type {(next: typeof listener) => void} */
export function followBlocks(next) {
  if (next && !listener) {
    chrome.webRequest.onBeforeRequest.addListener(keepBody, FILTER, ['requestBody']);
    chrome.webRequest.onErrorOccurred.addListener(hearFailure, FILTER);
  } else if (listener && !next) {
    chrome.webRequest.onBeforeRequest.removeListener(keepBody);
    chrome.webRequest.onErrorOccurred.removeListener(hearFailure);
    bodies.clear();
  }
  listener = next;
}

// Answering a tab's requests in the server's place, through the debugger.
import { allows } from '../access/gate.js';
import { Refusal } from '../base/refusal.js';
import { within } from '../base/time.js';
import { command, debuggedFrames, onEvent } from './debugger.js';
import { noteMocked } from './inspector.js';
import { holdForOverride } from './overrides.js';

const MOST_MOCKS = 50;
/** A page that waits for a synchronous request answers nothing. */
const FRAMES_MS = 500;
/** @type {Record<string, string | undefined>} The browser uses these only if their type is right. */
const TYPES = { Script: 'text/javascript; charset=utf-8', Stylesheet: 'text/css; charset=utf-8' };

/** @typedef {{ pattern: string, method?: string | null, answer: Link.MockAnswer, uses: number }} Mock */
/** @typedef {{ url: string, method: string, headers: Record<string, string> }} PausedRequest */
/** @typedef {import('./debugger.js').DebuggedFrame} DebuggedFrame */
/** @typedef {{ tab: Tab, mocks: Mock[], frames: Map<string, DebuggedFrame>, onUse: (request: PausedRequest) => void }} Mocking */
/** @type {Map<number, Mocking>} */
const byTab = new Map();

/** Whether an address ends as a pattern does. Its query counts only if the pattern has a part of one. @type {(url: string, pattern: string) => boolean} */
export function matches(url, pattern) {
  const parts = pattern.split('*');
  const last = parts.pop() ?? '';
  let rest = /[?=]/.test(pattern) ? url : url.split('?')[0];
  for (const part of parts) {
    if (!rest.includes(part)) return false;
    rest = rest.slice(rest.indexOf(part) + part.length);
  }
  return rest.endsWith(last);
}

/** @type {(mocking: Mocking) => Promise<void>} */
async function learnFrames({ tab, frames }) {
  for (const frame of await within(debuggedFrames(tab), FRAMES_MS, [])) frames.set(frame.id, frame);
}

/** @type {(frames: Mocking['frames'], id?: string) => string} */
function originOf(frames, id = '') {
  const { url = '', parentId, securityOrigin = '' } = frames.get(id) ?? {};
  return url.startsWith('about:') ? originOf(frames, parentId) : securityOrigin;
}

/** @type {(request: PausedRequest, name: string) => string | undefined} */
const header = ({ headers }, name) => Object.entries(headers).find(([own]) => own.toLowerCase() === name)?.[1];

/** A page may read the answer whatever its origin, and nothing keeps it. @type {(request: PausedRequest, mime: string) => object[]} */
function headersFor(request, mime) {
  const all = {
    'content-type': mime,
    'cache-control': 'no-store',
    'access-control-allow-origin': header(request, 'origin'),
    'access-control-allow-credentials': header(request, 'origin') && 'true',
    'access-control-allow-methods': header(request, 'access-control-request-method'),
    'access-control-allow-headers': header(request, 'access-control-request-headers'),
    'access-control-max-age': header(request, 'access-control-request-method') && '0',
  };
  return Object.entries(all).flatMap(([name, value]) => (value ? { name, value } : []));
}

/** @type {(mocking: Mocking, paused: { requestId: string, request: PausedRequest } & Record<string, any>) => Promise<unknown>} */
async function answer(mocking, { requestId, request, frameId, resourceType, networkId, redirectedRequestId }) {
  const { tab, frames, onUse } = mocking;
  const preflightFor = request.method === 'OPTIONS' && header(request, 'access-control-request-method');
  const fits = (/** @type {Mock} */ { pattern, method }) =>
    (!method || method === (preflightFor || request.method)) && matches(request.url, pattern);
  const isDocument = resourceType === 'Document';
  if (!isDocument) await learnFrames(mocking);
  const origin = isDocument ? request.url : originOf(frames, frameId);
  // A preflight's answer speaks for the other site, and where that redirects to is not for the page to know.
  const concerned = preflightFor || redirectedRequestId ? [origin, request.url] : [origin];
  const mock = concerned.every((address) => allows(address, 'script', tab)) && mocking.mocks.findLast(fits);
  if (!mock) return command(tab, 'Fetch.continueRequest', { requestId });
  const { status, mime, body } = preflightFor ? { ...mock.answer, status: 204, body: '' } : mock.answer;
  noteMocked(tab, networkId);
  if (!preflightFor) {
    mock.uses++;
    onUse(request);
  }
  return status
    ? command(tab, 'Fetch.fulfillRequest', {
        requestId,
        responseCode: status,
        responseHeaders: headersFor(request, TYPES[resourceType] ?? mime),
        body,
      })
    : command(tab, 'Fetch.failRequest', { requestId, errorReason: 'ConnectionFailed' });
}

onEvent((tabId, method, params) => {
  const mocking = byTab.get(tabId);
  if (method === 'detached') byTab.delete(tabId);
  else if (method === 'Page.frameNavigated') mocking?.frames.set(params.frame.id, params.frame);
  else if (method === 'Page.frameDetached') mocking?.frames.delete(params.frameId);
  else if (method === 'Fetch.requestPaused' && mocking) answer(mocking, params).catch(() => {});
});

/** @type {(tab: Tab) => Link.ListedMock[]} */
export const mocksOf = ({ tabId }) =>
  (byTab.get(tabId)?.mocks ?? []).map(({ answer: { status }, ...mock }) => ({ ...mock, status }));

/** @type {(mocking: Mocking) => Promise<void>} */
async function intercept({ tab, mocks }) {
  const isOn = mocks.length > 0;
  const globs = mocks.map(({ pattern }) => `*${pattern.replace(/[\\?]/g, '\\$&')}`);
  const patterns = globs.flatMap((glob) => [{ urlPattern: glob }, { urlPattern: `${glob}\\?*` }]);
  await (isOn ? command(tab, 'Fetch.enable', { patterns }) : command(tab, 'Fetch.disable'));
  await command(tab, 'Network.enable');
  // Either would answer before a mock could.
  await command(tab, 'Network.setCacheDisabled', { cacheDisabled: isOn });
  await command(tab, 'Network.setBypassServiceWorker', { bypass: isOn });
}

/** Returns what sets a mock, or ends those that fit. @type {(tab: Tab, change: Omit<Link.Mock, 'tab'>, onUse: Mocking['onUse'], job: Job) => Promise<() => Promise<Link.MockList>>} */
export async function prepareMock(tab, { pattern, method, answer }, onUse, job) {
  const keep = await holdForOverride(tab, 'mocks', 'script', job);
  const mocking = byTab.get(tab.tabId) ?? { tab, mocks: [], frames: new Map(), onUse };
  const isEnded = (/** @type {Mock} */ old) =>
    (!pattern || old.pattern === pattern) && (old.method === method || (!method && !answer));
  const kept = mocking.mocks.filter((old) => !isEnded(old));
  if (answer && kept.length >= MOST_MOCKS)
    throw new Refusal('too_large', `a tab has at most ${MOST_MOCKS} mocks`, 'end some, or use * in a pattern');
  await learnFrames(mocking);
  return async () => {
    const ended = mocking.mocks.length - kept.length;
    mocking.mocks = answer && pattern ? [...kept, { pattern, method, answer, uses: 0 }] : kept;
    byTab.set(tab.tabId, mocking);
    keep(mocking.mocks.length ? 'faking some of this page’s requests' : '');
    await intercept(mocking);
    return { mocks: mocksOf(tab), ended };
  };
}

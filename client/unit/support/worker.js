// The extension's real worker, in the stand-in browser. Tests speak to it as the host and the extension's pages do.
import assert from 'node:assert/strict';
import { browser, CONTENT, EXTENSION, hostPort, ORIGIN } from './browser.js';

export const ALL = ['read', 'act', 'upload', 'inspect', 'script'];
export const grantOf = (site, permissions = ALL) => ({ site, permissions, span: 'always' });

const answers = new Map();
const greeted = Promise.withResolvers();
browser.toHost = (message) => (message.event === 'hello' ? greeted.resolve() : answers.get(message.id)?.(message));

// Imported late, since these use `chrome` as they load.
await import('../../../extension/background/main.js');
export const { settings, update } = await import('../../../extension/background/access/store.js');
const { loadPolicy } = await import('../../../extension/background/access/policy.js');
await greeted.promise;

/** Resolves to `{ result }` or `{ error }`. The promise has the call's `id`. */
export function call(operation, args = {}) {
  const id = answers.size + 1;
  const { promise, resolve } = Promise.withResolvers();
  answers.set(id, (message) => resolve(JSON.parse(JSON.stringify(message))));
  hostPort.onMessage.fire({ id, operation, args, agent: 'test', timeoutMs: 60_000 });
  return Object.assign(promise, { id });
}

export async function succeed(operation, args) {
  const { result, error } = await call(operation, args);
  assert.equal(error, undefined, `${operation}: ${error?.message}`);
  return result;
}

/** A request from one of the extension's pages, such as `popup`. */
export const ask = (page, request, args) =>
  new Promise((respond) =>
    chrome.runtime.onMessage.fire({ request, ...args }, { id: 'bridge', url: `${EXTENSION}ui/${page}.html` }, respond),
  );

export function setPolicy(read) {
  browser.readPolicy = read;
  return loadPolicy();
}

/** Starts again with a new tab, which has been read under a full grant. Returns the tab's id. */
export async function reset(page = {}) {
  Object.assign(browser, { onCall: () => {}, url: `${ORIGIN}/`, secrets: [], text: CONTENT, ...page });
  await Promise.all([1, 2].flatMap((id) => chrome.tabs.onRemoved.fire(id, { windowId: id })));
  await setPolicy(async () => ({}));
  await update({ grants: [grantOf('app.shop.test')], denied: [], stopped: false, enabled: true, debugger: true });
  const [{ tab }] = (await succeed('tabs')).tabs;
  await succeed('readPage', { tab, options: {} });
  Object.assign(browser, { calls: [], inputs: [], windows: [] });
  return tab;
}

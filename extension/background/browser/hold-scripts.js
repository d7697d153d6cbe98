// The scripts that hold a document's writes for approval. They tell agents nothing, so they need no grant.
import { waiveUnload } from '../../page/input/waive-unload.js';
import { createQueue } from '../base/time.js';

/** @type {(...names: string[]) => string[]} */
const files = (...names) => names.map((name) => `/page/hold/${name}.js`);
const [WRAPPERS, ALL] = [files('world/kit', 'world/requests', 'world/sockets', 'world/forms'), files('world/all')];
const RELAY = files('label', 'forms', 'relay');

const oneAtATime = createQueue();
/** @type {string | undefined} Unknown until this worker has set them. */
let registered;

/** @type {(frame: { tabId: number, frameId: number }) => { target: chrome.scripting.InjectionTarget, injectImmediately: boolean }} */
const into = ({ tabId, frameId }) => ({ target: { tabId, frameIds: [frameId] }, injectImmediately: true });

/**
 * A document that has them already ignores them. `holdsAll` is how its wrappers begin, until the worker has spoken.
 * @type {(frame: { tabId: number, frameId: number }, holdsAll: boolean) => Promise<unknown>}
 */
export const injectHoldScripts = (frame, holdsAll) =>
  Promise.allSettled([
    chrome.scripting.executeScript({ ...into(frame), world: 'MAIN', files: [...WRAPPERS, ...(holdsAll ? ALL : [])] }),
    chrome.scripting.executeScript({ ...into(frame), files: RELAY }),
  ]);

/**
 * Has them run in each new document of these hosts before the page's own scripts, which an injection is too slow for.
 * The browser cannot keep that to one tab, so in the user's they take themselves out again.
 * @type {(hosts: string[]) => Promise<void>}
 */
export const registerHoldScripts = (hosts) =>
  oneAtATime(async () => {
    if (registered === String(hosts)) return;
    if (registered !== '') await chrome.scripting.unregisterContentScripts();
    registered = '';
    if (!hosts.length) return;
    const matches = hosts.map((host) => `*://${host}/*`);
    const where = {
      matches,
      allFrames: true,
      runAt: /** @type {const} */ ('document_start'),
      persistAcrossSessions: false,
    };
    await chrome.scripting.registerContentScripts([
      { id: 'wrappers', ...where, world: 'MAIN', js: [...WRAPPERS, ...ALL] },
      { id: 'relay', ...where, js: RELAY },
    ]);
    registered = String(hosts);
  });

/** A page lets its own form leave unquestioned, but only at the moment of sending it. @type {(frame: { tabId: number, frameId: number }) => Promise<unknown>} */
export const waiveUnloadIn = (frame) =>
  chrome.scripting.executeScript({ ...into(frame), world: 'MAIN', func: waiveUnload }).catch(() => {});

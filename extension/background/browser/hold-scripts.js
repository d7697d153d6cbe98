// The scripts that hold a document's writes for approval. They tell agents nothing, so they need no grant.
import { holdForms } from '../../page/hold/world/forms.js';
import { openHold } from '../../page/hold/world/kit.js';
import { holdRequests } from '../../page/hold/world/requests.js';
import { holdSockets } from '../../page/hold/world/sockets.js';

const FILES = ['label', 'forms', 'relay'].map((name) => `/page/hold/${name}.js`);

/**
 * A document that has them already ignores them. `holdsAll` is how its wrappers begin, until the worker has spoken.
 * @type {(frame: { tabId: number, frameId: number }, holdsAll: boolean) => Promise<unknown>}
 */
export function injectHoldScripts({ tabId, frameId }, holdsAll) {
  const where = { target: { tabId, frameIds: [frameId] }, injectImmediately: true };
  // The wrappers go first, to be there before the page keeps a reference to the originals.
  const wrappers = [openHold, holdRequests, holdSockets, holdForms].map((func) =>
    chrome.scripting.executeScript({ ...where, world: 'MAIN', func, args: [holdsAll] }),
  );
  return Promise.allSettled([...wrappers, chrome.scripting.executeScript({ ...where, files: FILES })]);
}

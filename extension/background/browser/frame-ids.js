// Finds which frame a frame element holds. Chromium has no call for that, so the frames are sent nonces.
import { allows } from '../access/gate.js';
import { webOrigin } from '../access/sites.js';
import { sleep, within } from '../base/time.js';
import { commitCount } from './documents.js';
import { callPage, execute } from './scripting.js';

export const MOST_FRAMES = 100;

/** @typedef {{ frameId: number, url: string, documentId?: string }} Child */

/** @type {(url: string, tab: Tab) => boolean} */
const mayBeReadable = (url, tab) => allows(url, 'read', tab) || /^(about:|$)/.test(url);

/** Runs in a child frame. @type {(prefix: string) => void} */
function listenForNonce(prefix) {
  const hear = (/** @type {MessageEvent} */ event) => {
    if (event.source !== parent || typeof event.data !== 'string' || !event.data.startsWith(prefix)) return;
    event.stopImmediatePropagation();
    Reflect.set(globalThis, prefix, event.data);
  };
  addEventListener('message', hear, true);
  setTimeout(() => removeEventListener('message', hear, true), 5000);
}

/** @type {(prefix: string) => string | undefined} */
const heardNonce = (prefix) => Reflect.get(globalThis, prefix);

/** @type {(doc: Doc, elements: FrameElement[], candidates: Child[], job: Job) => Promise<void>} */
async function exchangeNonces(doc, elements, candidates, job) {
  const prefix = `bridge:${crypto.randomUUID()}:`;
  const nonces = new Map(elements.map((element) => [prefix + crypto.randomUUID(), element]));
  /** @type {(child: Child, func: (prefix: string) => unknown) => Promise<{ result?: unknown } | null | undefined>} */
  const inFrame = ({ frameId, documentId }, func) =>
    within(execute({ tab: doc.tab, frameId, documentId }, { func, args: [prefix] }, job.signal), 500, null).catch(
      () => null,
    );
  const ready = await Promise.all(
    candidates.map(async (child) => ((await inFrame(child, listenForNonce)) === null ? [] : [child])),
  );
  await callPage(doc, 'postNonces', { nonces: [...nonces].map(([nonce, { id }]) => [id, nonce]) }, job);
  let waiting = ready.flat();
  const isAwaited = () => elements.some(({ frameId, src }) => !frameId && mayBeReadable(src, doc.tab));
  for (let round = 0; round < 4 && waiting.length && (round === 0 || isAwaited()); round++) {
    await sleep(round * 10);
    const heard = await Promise.all(waiting.map((child) => inFrame(child, heardNonce)));
    waiting = waiting.filter(({ frameId }, at) => {
      const element = nonces.get(String(heard[at]?.result));
      if (element) element.frameId = frameId;
      return !element;
    });
  }
}

/** @type {(doc: Doc, elements: FrameElement[]) => Promise<Map<number, Child>>} */
async function childFrames({ tab, frameId: parentId }, elements) {
  const { tabId, root } = tab;
  const all = (await chrome.webNavigation.getAllFrames({ tabId })) ?? [];
  /** @type {Child[]} */
  const children = all.filter(
    ({ parentFrameId, errorOccurred, url }) => parentFrameId === parentId && !(errorOccurred && !webOrigin(url)),
  );
  // That list misses blob: frames, so every frame is asked for its origin alone, to learn the granted ones' ids.
  if (root === 0 && elements.some(({ src }) => src.startsWith('blob:'))) {
    const probing = chrome.scripting.executeScript({
      target: { tabId, allFrames: true },
      func: () => location.origin,
      injectImmediately: true,
    });
    for (const { frameId, documentId, result } of await within(probing, 500, []))
      if (allows(result, 'read', tab) && !all.some((frame) => frame.frameId === frameId))
        children.push({ frameId, documentId, url: 'about:blank' });
  }
  return new Map(children.map((child) => [child.frameId, child]));
}

/**
 * Finds the frame of each element, and its address. No nonce goes to an ungranted frame, so those stay unmatched.
 * @type {(doc: Doc, elements: FrameElement[], job: Job) => Promise<FrameElement[]>}
 */
export async function matchFrames(doc, elements, job) {
  if (!elements.length) return [];
  const children = await childFrames(doc, elements);
  doc.frameIds ??= new Map();
  const { frameIds } = doc;
  for (const { id, frameId } of elements) if (frameId) frameIds.set(id, frameId);
  for (const [id, frameId] of frameIds) if (!children.has(frameId)) frameIds.delete(id);
  const unmatched = () => [...children.values()].filter(({ frameId }) => ![...frameIds.values()].includes(frameId));
  const unknown = elements.filter(({ id }) => !frameIds.has(id)).slice(0, MOST_FRAMES);
  const candidates = unmatched()
    .filter(({ url }) => mayBeReadable(url, doc.tab))
    .slice(0, MOST_FRAMES * 2);
  // Hidden frames have no element to match, and would otherwise be asked again at every reading.
  const attempt = `${unknown.map(({ id }) => id)} ${candidates.map(({ frameId }) => frameId)} ${commitCount(doc.tab)}`;
  const isDue = doc.lastAttempt?.of !== attempt || Date.now() - doc.lastAttempt.at > 2000;
  if (unknown.length && candidates.length && isDue) {
    await exchangeNonces(doc, unknown, candidates, job);
    for (const { id, frameId } of unknown) if (frameId) frameIds.set(id, frameId);
    doc.lastAttempt = { of: attempt, at: Date.now() };
  }
  // A frame that was redirected is known only as the one ungranted address that no element asked for.
  const origins = elements.map(({ src }) => webOrigin(src)?.origin);
  const redirected = unmatched().filter(
    ({ url }) => !mayBeReadable(url, doc.tab) && !origins.includes(webOrigin(url)?.origin),
  );
  return elements.map(({ id, src, setting }) => {
    const frameId = frameIds.get(id);
    const guess = mayBeReadable(src, doc.tab) && redirected.length === 1 ? redirected[0] : undefined;
    return { id, src, setting, frameId, url: (frameId ? children.get(frameId) : guess)?.url };
  });
}

// A tab as a tree of documents, each judged by its own origin.
import { allows, demand, requireRunning } from './gate.js';
import { ask, askFrame, commitCount, docsOf, run, track } from './page.js';
import { asRefusal, Refusal } from './refusal.js';
import { webOrigin } from './sites.js';
import { admit } from './tabs.js';
import { sleep, within } from './time.js';
import { isRefused, refusesEmbedding } from './workbench/pages.js';

/** One hung or heavy frame must not keep the rest of the page from being read. */
export const FRAME_PATIENCE_MS = 2000;
const MOST_FRAMES = 100;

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

/** @type {(doc: Doc, elements: FrameElement[], candidates: number[], signal: AbortSignal) => Promise<void>} */
async function exchangeNonces(doc, elements, candidates, signal) {
  const prefix = `bridge:${crypto.randomUUID()}:`;
  const nonces = new Map(elements.map((element) => [prefix + crypto.randomUUID(), element]));
  /** @type {(frameId: number, func: (prefix: string) => unknown) => Promise<unknown>} */
  const inFrame = (frameId, func) => within(run(doc.tab, frameId, func, [prefix], signal), 500, null).catch(() => null);
  const ready = await Promise.all(
    candidates.map(async (frameId) => ((await inFrame(frameId, listenForNonce)) === null ? [] : [frameId])),
  );
  await ask(doc, 'post', { nonces: [...nonces].map(([nonce, { id }]) => [id, nonce]) }, 'read', signal);
  let waiting = ready.flat();
  const isAwaited = () => elements.some(({ frameId, src }) => !frameId && mayBeReadable(src));
  for (let round = 0; round < 4 && waiting.length && (round === 0 || isAwaited()); round++) {
    await sleep(round * 10);
    const heard = await Promise.all(waiting.map((frameId) => inFrame(frameId, heardNonce)));
    waiting = waiting.filter((frameId, at) => {
      const element = nonces.get(String(heard[at]));
      if (element) element.frameId = frameId;
      return !element;
    });
  }
}

/** @type {(url: string) => boolean} */
const mayBeReadable = (url) => allows(url, 'read') || /^(about:|$)/.test(url);

/** @type {(doc: Doc, elements: FrameElement[]) => Promise<Map<number, string>>} */
async function childFrames({ tab: { tabId, root }, frameId: own }, elements) {
  const all = (await chrome.webNavigation.getAllFrames({ tabId })) ?? [];
  const listed = all.filter(
    ({ parentFrameId, errorOccurred, url }) => parentFrameId === own && !(errorOccurred && !webOrigin(url)),
  );
  const children = new Map(listed.map(({ frameId, url }) => [frameId, url]));
  // That list misses blob: frames.
  if (root === 0 && elements.some(({ src }) => src.startsWith('blob:'))) {
    const probing = chrome.scripting.executeScript({
      target: { tabId, allFrames: true },
      func: () => {},
      injectImmediately: true,
    });
    const unlisted = (await within(probing, 500, [])).filter(
      ({ frameId }) => !all.some((frame) => frame.frameId === frameId),
    );
    for (const { frameId } of unlisted) children.set(frameId, 'about:blank');
  }
  return children;
}

/**
 * Finds the frame of each element, and its address. Nothing is run in an ungranted frame, so those stay unlinked.
 * @type {(doc: Doc, elements: FrameElement[], signal: AbortSignal) => Promise<FrameElement[]>}
 */
export async function link(doc, elements, signal) {
  if (!elements.length) return [];
  const children = await childFrames(doc, elements);
  doc.links ??= new Map();
  const { links } = doc;
  for (const { id, frameId } of elements) if (frameId) links.set(id, frameId);
  for (const [id, frameId] of links) if (!children.has(frameId)) links.delete(id);
  const unlinked = () => [...children.keys()].filter((frameId) => ![...links.values()].includes(frameId));
  const unknown = elements.filter(({ id }) => !links.has(id)).slice(0, MOST_FRAMES);
  const candidates = unlinked()
    .filter((frameId) => mayBeReadable(children.get(frameId) ?? ''))
    .slice(0, MOST_FRAMES * 2);
  // Hidden frames have no element to match, and would otherwise be asked again at every reading.
  const attempt = `${unknown.map(({ id }) => id)} ${candidates} ${commitCount(doc.tab)}`;
  if (
    unknown.length &&
    candidates.length &&
    (doc.lastAttempt?.of !== attempt || Date.now() - doc.lastAttempt.at > 2000)
  ) {
    await exchangeNonces(doc, unknown, candidates, signal);
    for (const { id, frameId } of unknown) if (frameId) links.set(id, frameId);
    doc.lastAttempt = { of: attempt, at: Date.now() };
  }
  // A frame that was redirected is known only as the one ungranted address that no element asked for.
  const origins = elements.map(({ src }) => webOrigin(src)?.origin);
  const strays = unlinked()
    .flatMap((frameId) => children.get(frameId) ?? [])
    .filter((url) => !mayBeReadable(url) && !origins.includes(webOrigin(url)?.origin));
  return elements.map(({ id, src }) => {
    const frameId = links.get(id);
    return {
      id,
      src,
      frameId,
      url: frameId ? children.get(frameId) : mayBeReadable(src) && strays.length === 1 ? strays[0] : undefined,
    };
  });
}

/**
 * Asks the document inside a frame element. A granted page led there, so a refusal may name the site.
 * @type {(doc: Doc, element: FrameElement, name: string, args: object, signal: AbortSignal) => Promise<[Doc, any]>}
 */
export async function askChild(doc, { id, frameId, url, src }, name, args, signal) {
  const address = url ?? src;
  if (webOrigin(address)) demand(address, 'read', true);
  const unreadable = new Refusal('unreadable', 'the frame cannot be read', '', { untouched: true });
  if (!frameId || !/^(https?:|blob:|about:|$)/.test(address)) throw unreadable;
  const answer = await within(
    askFrame({ tab: doc.tab, frameId, parent: doc, owner: id }, name, args, signal),
    FRAME_PATIENCE_MS,
    null,
  );
  if (!answer) throw unreadable;
  return answer;
}

/**
 * Asks a tab's top document, through any navigation that is under way.
 * @type {(tab: Tab, name: string, args: object, signal: AbortSignal) => Promise<[Doc, any]>}
 */
export async function askRoot(tab, name, args, signal) {
  // Where the document is known, the question need not wait for the tab's description: its answer is gated anyway.
  const isKnown = name === 'read' && docsOf(tab).some((doc) => !doc.parent && allows(doc.origin, 'read'));
  const early = isKnown ? askFrame({ tab, frameId: tab.root }, name, args, signal) : null;
  early?.catch(() => {});
  for (let attempt = 0; ; attempt++) {
    const { discarded, frozen, url } = await admit(tab, 'read');
    if (isRefused(tab)) throw refusesEmbedding();
    if (discarded)
      throw new Refusal(
        'unreadable',
        'the browser discarded the tab to save memory',
        `bridge-client navigate ${tab.id} reload`,
      );
    if (frozen)
      throw new Refusal('unreadable', 'the browser froze the tab to save power', `bridge-client activate ${tab.id}`);
    try {
      if (url) return await ((attempt === 0 && early) || askFrame({ tab, frameId: tab.root }, name, args, signal));
    } catch (error) {
      if (!asRefusal(error).facts.left) throw error;
      if (attempt >= 8)
        throw new Refusal(
          'unreadable',
          'the page keeps going away, or has crashed',
          `bridge-client navigate ${tab.id} reload`,
        );
    }
    await sleep(Math.min(10 * attempt, 100));
    signal.throwIfAborted();
  }
}

/**
 * Reads every granted document of a tab. Any other frame is only said to exist.
 * @type {(tab: Tab, options: ReadOptions, signal: AbortSignal) => Promise<object[]>}
 */
export async function readAll(tab, options, signal) {
  /** @type {{ doc?: Doc, facts: object }[]} */
  const found = [];
  /** @type {(doc: Doc, reading: any) => Promise<void>} */
  async function descend(doc, { frames, ...facts }) {
    track(doc);
    found.push({ doc, facts: { ...facts, doc: doc.id, parent: doc.parent?.id, owner: doc.owner } });
    const children = (await link(doc, frames, signal).catch(() => frames)).map(
      async (/** @type {FrameElement} */ element) => {
        try {
          if (found.length > MOST_FRAMES) throw new Refusal('too_large', 'too many frames');
          await descend(...(await askChild(doc, element, 'read', options, signal)));
        } catch (error) {
          const { code, facts: about } = asRefusal(error);
          found.push({ doc, facts: { parent: doc.id, owner: element.id, refused: code, site: about.site } });
        }
      },
    );
    await Promise.all(children);
  }
  await descend(...(await askRoot(tab, 'read', options, signal)));
  signal.throwIfAborted();
  requireRunning();
  demand(found[0].doc?.origin, 'read');
  return found.filter(({ doc }) => allows(doc?.origin, 'read')).map(({ facts }) => facts);
}

/**
 * Follows a point, or the focus, down through frames to the document that would receive input there.
 * Each document on the way must be granted.
 * @type {(tab: Tab, point: Point | null, signal: AbortSignal) => Promise<{ doc: Doc, point: Point | null, isTarget: boolean }>}
 */
export async function receiver(tab, point, signal) {
  const question = point ? 'at' : 'focused';
  let inner = point;
  let [doc, answer] = await askRoot(tab, question, { point }, signal);
  while (answer.frame) {
    inner = answer.inner ?? null;
    const [element] = await link(doc, [answer.frame], signal);
    [doc, answer] = await askChild(doc, element, question, { point: inner }, signal);
  }
  demand(doc.origin, 'act', true);
  return { doc, point: inner, isTarget: answer.isTarget };
}

/**
 * A point in a document, in the coordinates of the tab's top document.
 * @type {(doc: Doc, point: Point, signal: AbortSignal) => Promise<Point>}
 */
export async function outermost(doc, point, signal) {
  if (!doc.parent) return point;
  const { x, y, scale } = await ask(doc.parent, 'originOf', { id: doc.owner }, 'read', signal);
  return outermost(doc.parent, { x: x + point.x * scale, y: y + point.y * scale }, signal);
}

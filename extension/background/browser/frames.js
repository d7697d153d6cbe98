// A tab as a tree of documents, each admitted by its own origin.
import { allowsDebugger } from '../access/gate.js';
import { webOrigin } from '../access/sites.js';
import { asRefusal, option, Refusal } from '../base/refusal.js';
import { sleep, within } from '../base/time.js';
import { MOST_FRAMES, matchFrames } from './frame-ids.js';
import { callFrame, callPage, track } from './scripting.js';
import { kindOf, requirePage } from './tabs.js';

/** One hung or heavy frame must not keep the rest of the page from being read. */
export const FRAME_PATIENCE_MS = 2000;

const frozenTab = () =>
  new Refusal(
    'unreadable',
    'the browser froze the tab to save power',
    allowsDebugger() ? ['observe it with ', option('wake')] : ['ask the user to go to it, and wait ', option('human')],
  );

/**
 * Asks the document inside a frame element. A granted page led there, so a refusal may name the site.
 * @type {<N extends keyof PageCalls>(doc: Doc, element: FrameElement, name: N, args: PageCalls[N]['args'], job: Job) => Promise<[Doc, PageCalls[N]['result']]>}
 */
export async function callChild(doc, { id, frameId, url, src }, name, args, job) {
  const address = url ?? src;
  if (webOrigin(address)) job.require(address, 'read', { isKnown: true });
  const isReachable = frameId && /^(https?:|blob:|about:|$)/.test(address);
  const answer =
    isReachable &&
    (await within(
      callFrame({ tab: doc.tab, frameId, parent: doc, owner: id }, name, args, job),
      FRAME_PATIENCE_MS,
      null,
    ));
  if (!answer) throw new Refusal('unreadable', 'the frame cannot be read');
  return answer;
}

/**
 * Asks a tab's top document, through any navigation that is under way. `admitted` spares describing the tab again.
 * @type {<N extends keyof PageCalls>(tab: Tab, name: N, args: PageCalls[N]['args'], job: Job, admitted?: TabState) => Promise<[Doc, PageCalls[N]['result']]>}
 */
export async function callRoot(tab, name, args, job, admitted) {
  /** @type {(why: string) => Refusal} */
  const unreadable = (why) => new Refusal('unreadable', why, { kind: 'reload', tab: tab.id });
  for (let attempt = 0; ; attempt++) {
    const { discarded, frozen, url } = (attempt === 0 && admitted) || (await requirePage(tab, 'read', job));
    kindOf(tab).requireLoadable(tab);
    if (discarded) throw unreadable('the browser discarded the tab to save memory');
    if (frozen) throw frozenTab();
    try {
      if (url) return await callFrame({ tab, frameId: tab.root }, name, args, job);
    } catch (error) {
      if (!asRefusal(error).facts.pageLeft) throw error;
      if (attempt >= 8) throw unreadable('the page keeps going away, or has crashed');
    }
    await sleep(Math.min(10 * attempt, 100));
    job.signal.throwIfAborted();
  }
}

/** The address and the type of a tab's document, which a script may not be let into. @type {(tab: Tab, state: TabState, job: Job) => Promise<{ url: string, mime?: string, doc?: Doc }>} */
export async function documentOf(tab, state, job) {
  try {
    const [doc, { url, mime }] = await callRoot(tab, 'source', { id: null }, job, state);
    return { url, mime, doc };
  } catch (error) {
    if (!asRefusal(error).facts.isPdf) throw error;
    return { url: state.url ?? '', mime: 'application/pdf' };
  }
}

/**
 * Reads every granted document of a tab. Any other frame is only said to exist.
 * @type {(tab: Tab, state: TabState, options: Link.ReadOptions, job: Job) => Promise<{ reading: Link.Reading, isHidden: boolean }>}
 */
export async function readAll(tab, state, options, job) {
  /** @type {Link.Reading} */
  const { documents, refused } = { documents: [], refused: [] };
  /** @type {(doc: Doc, reading: PageCalls['read']['result'], owner?: Link.NodeKey) => Promise<void>} */
  async function descend(doc, { frames, hidden: _, ...report }, owner) {
    track(doc);
    documents.push({ ...report, doc: doc.id, owner });
    const children = (await matchFrames(doc, frames, job).catch(() => frames)).map(async (element) => {
      const key = { doc: doc.id, id: element.id };
      try {
        if (documents.length + refused.length > MOST_FRAMES) throw new Refusal('too_large', 'too many frames');
        await descend(...(await callChild(doc, element, 'read', { ...options, setting: element.setting }, job)), key);
      } catch (error) {
        const { code, site, facts } = asRefusal(error);
        refused.push({ owner: key, code, site, isPdf: facts.isPdf });
      }
    });
    await Promise.all(children);
  }
  const [root, top] = await callRoot(tab, 'read', options, job, state);
  await descend(root, top);
  return { reading: { documents, refused }, isHidden: top.hidden };
}

/**
 * Follows a point, or the focus, down through frames to the document that would receive input there.
 * Each document on the way must be granted.
 * @type {(tab: Tab, point: Point | null, job: Job, announces?: RealEvent) => Promise<{ doc: Doc, point: Point | null, isTarget: boolean }>}
 */
export async function findReceiver(tab, point, job, announces) {
  let inner = point;
  let [doc, answer] = await callRoot(tab, 'receiver', { point, announces }, job);
  while ('frame' in answer) {
    inner = answer.point;
    const [element] = await matchFrames(doc, [answer.frame], job);
    [doc, answer] = await callChild(doc, element, 'receiver', { point: inner, announces }, job);
  }
  job.require(doc.origin, 'act', { isKnown: true });
  return { doc, point: inner, isTarget: answer.isTarget };
}

/** A point in a document, and then in each document around that. @type {(doc: Doc, point: Point, job: Job) => Promise<[Doc, Point][]>} */
export async function outward(doc, point, job) {
  if (!doc.parent) return [[doc, point]];
  const { x, y, scale } = await callPage(doc.parent, 'frameOrigin', { id: doc.owner ?? 0 }, job);
  return [[doc, point], ...(await outward(doc.parent, { x: x + point.x * scale, y: y + point.y * scale }, job))];
}

/** A point in a document, in the coordinates of the tab's top document. @type {(doc: Doc, point: Point, job: Job) => Promise<Point>} */
export const outermost = async (doc, point, job) => (await outward(doc, point, job)).at(-1)?.[1] ?? point;

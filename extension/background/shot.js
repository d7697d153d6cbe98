// Screenshots in which secret fields and ungranted frames are hidden first and painted over afterwards.
import { captureTab } from './browser.js';
import { captureArea, captureFront, holdCamera } from './capture.js';
import { askChild, askRoot, link } from './frames.js';
import { demand } from './gate.js';
import { ask, commitCount, tidy } from './page.js';
import { draw } from './picture.js';
import { asRefusal, Refusal } from './refusal.js';
import { captureStage } from './workbench/stage.js';

/** @typedef {{ doc: number, id: number }} NodeKey */
/** @typedef {{ full: boolean, max: number, jpeg: boolean, target: NodeKey | null, marks: (NodeKey & { label: string })[] }} ShotOptions */
/** @typedef {{ doc: Doc, frames: string, children: Veiled[] }} Veiled */

/** @type {(a: Bounds, b: Bounds) => Bounds} */
const intersection = (a, b) => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});

/** @type {(frames: FrameElement[]) => string} */
const census = (frames) => frames.map(({ id }) => id).join();

/** @type {(doc: Doc, frames: FrameElement[], touched: Doc[], signal: AbortSignal) => Promise<Veiled>} */
async function veil(doc, frames, touched, signal) {
  touched.push(doc);
  const entering = (await link(doc, frames, signal)).map((element) =>
    askChild(doc, element, 'survey', {}, signal)
      .then(([child, survey]) => veil(child, survey.frames, touched, signal))
      .catch(() => []),
  );
  const children = (await Promise.all(entering)).flat();
  const ids = frames.map(({ id }) => id).filter((id) => !children.some((child) => child.doc.owner === id));
  await ask(doc, 'veil', { ids }, 'read', signal);
  return { doc, frames: census(frames), children };
}

/**
 * Where the blanks and the wanted nodes are, in this document's viewport.
 * @type {(veiled: Veiled, wanted: NodeKey[], signal: AbortSignal) => Promise<{ layout: Layout, blanks: Bounds[], boxes: Map<NodeKey, Bounds> }>}
 */
async function measure({ doc, children }, wanted, signal) {
  const own = wanted.filter((key) => key.doc === doc.id);
  /** @type {Layout} */
  const layout = await ask(
    doc,
    'measure',
    { ids: own.map(({ id }) => id), frames: children.map((child) => child.doc.owner) },
    'read',
    signal,
  );
  const byId = new Map(layout.boxes);
  const boxes = new Map(
    own.flatMap((key) => (byId.has(key.id) ? [[key, /** @type {Bounds} */ (byId.get(key.id))]] : [])),
  );
  const blanks = [...layout.blanks];
  for (const [id, { x, y, scale, bounds }] of layout.frames) {
    const inner = await measure(
      /** @type {Veiled} */ (children.find((child) => child.doc.owner === id)),
      wanted,
      signal,
    );
    /** @type {(box: Bounds) => Bounds} */
    const outward = (box) =>
      intersection(bounds, {
        left: x + box.left * scale,
        top: y + box.top * scale,
        right: x + box.right * scale,
        bottom: y + box.bottom * scale,
      });
    blanks.push(...inner.blanks.map(outward));
    for (const [key, box] of inner.boxes) boxes.set(key, outward(box));
  }
  return { layout, blanks, boxes };
}

/** @type {(veiled: Veiled, signal: AbortSignal) => Promise<boolean>} */
async function hasSameFrames({ doc, frames, children }, signal) {
  const { frames: now } = await ask(doc, 'survey', {}, 'read', signal);
  return (
    census(now) === frames && (await Promise.all(children.map((child) => hasSameFrames(child, signal)))).every(Boolean)
  );
}

/** @type {(options: ShotOptions, layout: Layout, boxes: Map<NodeKey, Bounds>) => Bounds} */
function areaOf({ full, target }, { width, height, pageWidth, pageHeight, scrollX, scrollY }, boxes) {
  const page = {
    left: -scrollX,
    top: -scrollY,
    right: Math.max(pageWidth, width) - scrollX,
    bottom: Math.max(pageHeight, height) - scrollY,
  };
  if (!target) return full ? page : { left: 0, top: 0, right: width, bottom: height };
  const area = intersection(boxes.get(target) ?? { left: 0, top: 0, right: 0, bottom: 0 }, page);
  if (area.right - area.left >= 1 && area.bottom - area.top >= 1) return area;
  throw new Refusal('not_visible', 'the element is hidden, or scrolled out of its pane', 'scroll to it first');
}

/**
 * Null if the page changed under the camera, or if the quick way did not work.
 * @type {(tab: Tab, options: ShotOptions, quick: boolean, touched: Doc[], signal: AbortSignal) => Promise<object | null>}
 */
async function attempt(tab, options, quick, touched, signal) {
  const commits = commitCount(tab);
  const [root, survey] = await askRoot(tab, 'survey', {}, signal);
  const veiled = await veil(root, survey.frames, touched, signal);
  const wanted = options.target ? [options.target, ...options.marks] : options.marks;
  const { layout, blanks, boxes } = await measure(veiled, wanted, signal);
  const viewport = { left: 0, top: 0, right: layout.width, bottom: layout.height };
  const area = areaOf(options, layout, boxes);
  const scale = Math.min(layout.ratio, options.max / Math.max(area.right - area.left, area.bottom - area.top));
  const isInView = area.left >= 0 && area.top >= 0 && area.right <= layout.width && area.bottom <= layout.height;
  if (tab.embedded && !isInView)
    throw new Refusal(
      'unsupported',
      'in the workbench only what is in view can be photographed',
      'scroll, and do without --full',
    );
  if (quick && !tab.embedded && (layout.hidden || !isInView)) return null;

  const bitmap = await (tab.embedded
    ? captureStage(tab)
    : quick
      ? captureFront(tab)
      : captureArea(tab, area, layout, scale));
  const after = await measure(veiled, [], signal);
  const isSteady =
    after.layout.height === layout.height && (await hasSameFrames(veiled, signal)) && commitCount(tab) === commits;
  if (!bitmap || !isSteady) return null;
  /** @type {[string, Bounds][]} */
  const marks = options.marks.flatMap((mark) =>
    boxes.has(mark) ? [[mark.label, /** @type {Bounds} */ (boxes.get(mark))]] : [],
  );
  const image = await draw({
    bitmap,
    source: quick ? viewport : area,
    area,
    scale,
    blanks: [...blanks, ...after.blanks],
    marks,
    jpeg: options.jpeg,
  });
  for (const doc of touched) demand(doc.origin, 'read');
  return {
    image,
    frame: { doc: root.id, left: area.left, top: area.top, scale, scrollX: layout.scrollX, scrollY: layout.scrollY },
  };
}

/** @type {(tab: Tab, options: ShotOptions, signal: AbortSignal) => Promise<object>} */
export async function shoot(tab, options, signal) {
  let letGo;
  try {
    for (let round = captureTab ? 1 : 0; round < 4; round++) {
      const quick = round === 0 || !!tab.embedded;
      if (!quick) letGo ??= await holdCamera(tab, signal);
      /** @type {Doc[]} */
      const touched = [];
      try {
        const shot = await attempt(tab, options, quick, touched, signal);
        if (shot) return shot;
      } catch (error) {
        if (asRefusal(error).code !== 'stale_ref') throw error;
      } finally {
        for (const doc of touched) tidy(doc, 'unveil');
      }
    }
  } finally {
    letGo?.();
  }
  throw new Refusal('busy', 'the page kept loading frames while it was photographed', 'try again when it has settled');
}

// Screenshots in which secret fields and ungranted frames are hidden first and painted over afterwards.
import { isFirefox } from '../base/platform.js';
import { asRefusal, option, Refusal } from '../base/refusal.js';
import { hasSameFrames, withSecretsHidden } from './blanking.js';
import { captureArea, prepareCapture } from './capture.js';
import { commitCount } from './documents.js';
import { hasEmulatedScreen } from './emulation.js';
import { outward } from './frames.js';
import { draw } from './picture.js';
import { callPage } from './scripting.js';
import { kindOf } from './tabs.js';

/** @typedef {Link.NodeKey} NodeKey */
/** @typedef {import('./blanking.js').Covered} Covered */

/** @type {(a: Bounds, b: Bounds) => Bounds} */
const intersection = (a, b) => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});

/**
 * Where the blanks and the wanted nodes are, in this document's viewport.
 * @type {(covered: Covered, wanted: NodeKey[], job: Job, withPanes: boolean) => Promise<{ layout: Layout, blanks: Bounds[], boxes: Map<NodeKey, Bounds>, scrolled: Link.Scrolled[] }>}
 */
async function measure({ doc, children }, wanted, job, withPanes) {
  const here = wanted.filter((key) => key.doc === doc.id);
  const layout = await callPage(
    doc,
    'measure',
    { ids: here.map(({ id }) => id), frames: children.map((child) => child.doc.owner ?? 0), withPanes },
    job,
  );
  const byId = new Map(layout.boxes);
  const boxes = new Map(
    here.flatMap((key) => (byId.has(key.id) ? [[key, /** @type {Bounds} */ (byId.get(key.id))]] : [])),
  );
  const blanks = [...layout.blanks];
  const scrolled = layout.scrolled.map((pane) => ({ doc: doc.id, ...pane }));
  for (const [id, { x, y, scale, bounds }] of layout.frames) {
    const inner = await measure(
      /** @type {Covered} */ (children.find((child) => child.doc.owner === id)),
      wanted,
      job,
      withPanes,
    );
    /** @type {(box: Bounds) => Bounds} */
    const inOuter = (box) =>
      intersection(bounds, {
        left: x + box.left * scale,
        top: y + box.top * scale,
        right: x + box.right * scale,
        bottom: y + box.bottom * scale,
      });
    blanks.push(...inner.blanks.map(inOuter));
    scrolled.push(...inner.scrolled);
    for (const [key, box] of inner.boxes) boxes.set(key, inOuter(box));
  }
  return { layout, blanks, boxes, scrolled };
}

/** @type {(options: Link.ShotOptions, layout: Layout, boxes: Map<NodeKey, Bounds>) => Bounds} */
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
 * Null if the page changed meanwhile, or if the quick way did not work.
 * @type {(tab: Tab, options: Link.ShotOptions, quick: boolean, covered: Covered, commits: number, job: Job) => Promise<Link.Screenshot | null>}
 */
async function attempt(tab, options, quick, covered, commits, job) {
  const wanted = [options.target ?? [], options.marks.map(({ node }) => node)].flat();
  const { layout, blanks, boxes, scrolled } = await measure(covered, wanted, job, true);
  const viewport = { left: 0, top: 0, right: layout.width, bottom: layout.height };
  const area = areaOf(options, layout, boxes);
  const scale = Math.min(layout.ratio, options.max / Math.max(area.right - area.left, area.bottom - area.top));
  const isInView = area.left >= 0 && area.top >= 0 && area.right <= layout.width && area.bottom <= layout.height;
  if (kindOf(tab).sharesTab && !isInView)
    throw new Refusal('unsupported', 'in the workbench only what is in view can be photographed', [
      'scroll, and do without ',
      option('full'),
    ]);
  if (quick && !kindOf(tab).sharesTab && (layout.hidden || !isInView)) return null;

  const bitmap = await (quick ? kindOf(tab).captureViewport(tab) : captureArea(tab, area, layout, scale));
  const after = await measure(covered, [], job, false);
  const isSteady =
    after.layout.height === layout.height && (await hasSameFrames(covered, job)) && commitCount(tab) === commits;
  if (!bitmap || !isSteady) return null;
  /** @type {[string, Bounds][]} */
  const marks = options.marks.flatMap(({ node, label }) =>
    boxes.has(node) ? [[label, /** @type {Bounds} */ (boxes.get(node))]] : [],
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
  const { width } = layout;
  return { ...image, frame: { doc: covered.doc.id, left: area.left, top: area.top, scale, width, scrolled } };
}

/** @type {(tab: Tab, options: Link.ShotOptions, job: Job) => Promise<Link.Screenshot>} */
export async function shoot(tab, options, job) {
  let letGo;
  try {
    for (let round = isFirefox || hasEmulatedScreen(tab) ? 1 : 0; round < 4; round++) {
      const quick = round === 0 || kindOf(tab).sharesTab;
      if (!quick) letGo ??= await prepareCapture(tab, job);
      const commits = commitCount(tab);
      try {
        const shot = await withSecretsHidden(tab, {}, job, (covered) =>
          attempt(tab, options, quick, covered, commits, job),
        );
        if (shot) return shot;
      } catch (error) {
        if (asRefusal(error).code !== 'stale_ref') throw error;
      }
    }
  } finally {
    letGo?.();
  }
  throw new Refusal('busy', 'the page kept loading frames while it was photographed', 'try again when it has settled');
}

/** Whether a point may no longer be what a screenshot showed. @type {(at: Link.ShotPoint, receiver: Doc, inner: Point, job: Job) => Promise<boolean>} */
export async function hasMovedSince({ shot, pane }, receiver, inner, job) {
  for (const [doc, point] of await outward(receiver, inner, job)) {
    if (pane && doc.parent) continue;
    const earlier = shot.scrolled.filter((one) => one.doc === doc.id);
    const { hasScrolled, width } = await callPage(doc, 'compareScroll', { point: pane ? null : point, earlier }, job);
    if (hasScrolled || (!doc.parent && (doc.id !== shot.doc || width !== shot.width))) return true;
  }
  return false;
}

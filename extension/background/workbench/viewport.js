// An embedded page shares its tab's mouse, keyboard and pixels. This keeps each to the one page that is meant.

import { markNoInputSent, Refusal } from '../base/refusal.js';
import { createQueue, unless } from '../base/time.js';
import { captureFront } from '../browser/capture.js';
import { requirePause } from '../browser/person.js';
import { describe } from '../browser/tabs.js';
import { pin, select } from './pages.js';
import { call } from './port.js';

const oneAtATime = createQueue();

/** @type {(tab: Tab) => Refusal} */
const notInFront = (tab) =>
  new Refusal('not_visible', 'the page is hidden or covered in the workbench', { kind: 'activate', tab: tab.id });

/** @type {(tab: Tab, options?: { drawn?: boolean }) => Promise<Viewport>} */
async function viewportOf(tab, { drawn = false } = {}) {
  const viewport = await call('viewport', { id: tab.id, drawn });
  if (!viewport) throw notInFront(tab);
  return viewport;
}

/**
 * Input moves the focus, and the user's next keys would follow it into a page that an agent can read.
 * @type {(tab: Tab, trusted: boolean, signal: AbortSignal) => Promise<void>}
 */
async function bringToFront(tab, trusted, signal) {
  requirePause(tab);
  signal.throwIfAborted();
  await Promise.all([select(tab), trusted && pin(tab), trusted && viewportOf(tab, { drawn: true })]);
}

/**
 * The pages have one focus between them, so their inputs take turns. During real input the rest of the workbench is
 * inert, so that not even a race can send an event there.
 * @type {TabKind['takeTurn']}
 */
export const takeTurn = (tab, trusted, send, signal) =>
  oneAtATime(async () => {
    try {
      await unless(bringToFront(tab, trusted, signal), signal).catch(markNoInputSent);
      return await unless(send(), signal);
    } finally {
      if (trusted) pin(null).catch(() => {});
    }
  });

/**
 * A point of the page in the tab's coordinates. Without a point, it checks that keys would go to the page.
 * @type {(tab: Tab, point: Point | null) => Promise<Point | null>}
 */
export async function placeInput(tab, point) {
  const { bounds, focused } = await viewportOf(tab);
  const placed = point && { x: point.x + bounds.left, y: point.y + bounds.top };
  const isInside = placed
    ? placed.x >= bounds.left && placed.x < bounds.right && placed.y >= bounds.top && placed.y < bounds.bottom
    : focused;
  if (!isInside) throw new Refusal('not_visible', 'the input would land outside the page', 'observe the tab');
  return placed;
}

/**
 * A busy browser now and then gives a button's event to a frame's element, and not to the page in it.
 * @type {TabKind['hasMissed']}
 */
export async function hasMissed(tab) {
  return (await call('takeMiss', {})) && !!(await viewportOf(tab, { drawn: true }));
}

/**
 * The page's viewport alone. Null if the workbench changed meanwhile.
 * @type {(tab: Tab) => Promise<ImageBitmap | null>}
 */
export async function captureViewport(tab) {
  if (!(await describe(tab)).active) throw notInFront(tab);
  const { bounds, width, revision } = await viewportOf(tab, { drawn: true });
  const whole = await captureFront(tab);
  if (!whole) throw notInFront(tab);
  if ((await viewportOf(tab)).revision !== revision) return null;
  const ratio = whole.width / width;
  const [left, top] = [bounds.left, bounds.top].map((edge) => Math.ceil(edge * ratio));
  const [right, bottom] = [bounds.right, bounds.bottom].map((edge) => Math.floor(edge * ratio));
  return createImageBitmap(whole, left, top, right - left, bottom - top);
}

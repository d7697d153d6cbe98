// An embedded page shares its tab's mouse, keyboard and pixels. This keeps each to the one page that is meant.
import { captureFront } from '../capture.js';
import { beforehand, Refusal } from '../refusal.js';
import { describe } from '../tabs.js';
import { inTurn, sleep, unless } from '../time.js';
import { call } from './line.js';
import { isUserElsewhere, pin, select, USER_PAUSE_MS } from './pages.js';

const oneAtATime = inTurn();

/** @type {(tab: Tab) => Refusal} */
const offStage = (tab) =>
  new Refusal('not_visible', 'the page is hidden or covered in the workbench', `bridge-client activate ${tab.id}`);

/** @type {(tab: Tab, drawn?: boolean) => Promise<Stage>} */
async function stageOf(tab, drawn = false) {
  const stage = await call('stage', { id: tab.id, drawn });
  if (!stage) throw offStage(tab);
  return stage;
}

/**
 * Input moves the focus, and the user's next keys would follow it into a page that an agent can read.
 * @type {(tab: Tab, trusted: boolean, signal: AbortSignal) => Promise<void>}
 */
async function takeStage(tab, trusted, signal) {
  for (const giveUp = Date.now() + USER_PAUSE_MS + 500; await isUserElsewhere(tab); await sleep(100)) {
    if (Date.now() > giveUp)
      throw new Refusal('busy', 'the user is working elsewhere in the workbench', 'try again in a moment');
  }
  signal.throwIfAborted();
  await Promise.all([select(tab), trusted && pin(tab), trusted && stageOf(tab, true)]);
}

/**
 * The pages have one focus between them, so their inputs take turns. During real input the rest of the workbench is
 * inert, so that not even a race can send an event there.
 * @type {(tab: Tab, trusted: boolean, send: () => Promise<unknown>, signal: AbortSignal) => Promise<unknown>}
 */
export const aloneOnStage = (tab, trusted, send, signal) =>
  oneAtATime(async () => {
    try {
      await beforehand(() => unless(takeStage(tab, trusted, signal), signal));
      return await unless(send(), signal);
    } finally {
      if (trusted) pin(null).catch(() => {});
    }
  });

/**
 * A point of the page in the tab's coordinates. Without a point, it checks that keys would go to the page.
 * @type {(tab: Tab, point: Point | null) => Promise<Point | null>}
 */
export async function ontoStage(tab, point) {
  const { bounds, focused } = await stageOf(tab);
  const placed = point && { x: point.x + bounds.left, y: point.y + bounds.top };
  const isInside = placed
    ? placed.x >= bounds.left && placed.x < bounds.right && placed.y >= bounds.top && placed.y < bounds.bottom
    : focused;
  if (!isInside) throw new Refusal('not_visible', 'the input would land outside the page', 'observe the tab');
  return placed;
}

/**
 * The page's viewport alone. Null if the workbench changed under the camera.
 * @type {(tab: Tab) => Promise<ImageBitmap | null>}
 */
export async function captureStage(tab) {
  if (!(await describe(tab)).active) throw offStage(tab);
  const { bounds, width, scene } = await stageOf(tab, true);
  const whole = await captureFront(tab);
  if (!whole) throw offStage(tab);
  if ((await stageOf(tab)).scene !== scene) return null;
  const ratio = whole.width / width;
  const [left, top] = [bounds.left, bounds.top].map((edge) => Math.ceil(edge * ratio));
  const [right, bottom] = [bounds.right, bounds.bottom].map((edge) => Math.floor(edge * ratio));
  return createImageBitmap(whole, left, top, right - left, bottom - top);
}

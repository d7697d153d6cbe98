// A picture of a tab that shows a PDF. Its viewer cannot be asked anything, so the picture tells when it has drawn.
import { isFirefox } from '../base/platform.js';
import { Refusal } from '../base/refusal.js';
import { sleep } from '../base/time.js';
import { captureArea, prepareCapture } from './capture.js';
import { hasEmulatedScreen } from './emulation.js';
import { draw } from './picture.js';
import { kindOf } from './tabs.js';

const PATIENCE_MS = 5000;
const SAMPLE = 64;

/** What lies below the toolbar, in few pixels. @type {(bitmap: ImageBitmap) => number[]} */
function sampleOf(bitmap) {
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(SAMPLE, SAMPLE).getContext('2d'));
  pen.drawImage(bitmap, 0, 0, SAMPLE, SAMPLE);
  return [...pen.getImageData(0, SAMPLE / 8, SAMPLE, (SAMPLE * 7) / 8).data].filter((_, at) => at % 4 === 1);
}

/** Differs once the tab has another document. @type {(tab: Tab) => Promise<string>} */
export async function shownBy({ tabId, root }) {
  const frame = await chrome.webNavigation.getFrame({ tabId, frameId: root });
  return `${frame?.documentId} ${frame?.url}`;
}

/** `shown` is from before the tab was found to hold a PDF. @type {(tab: Tab, shown: string, options: Link.ShotOptions, job: Job) => Promise<Link.Screenshot>} */
export async function shootPdf(tab, shown, { max, jpeg }, job) {
  const giveUp = Date.now() + PATIENCE_MS;
  /** @type {(() => void) | undefined} */
  let letGo;
  async function capture() {
    const front = !isFirefox && !letGo && !hasEmulatedScreen(tab) && (await kindOf(tab).captureViewport(tab));
    if (front) return front;
    if (kindOf(tab).sharesTab) throw new Refusal('busy', 'the workbench could not be photographed', 'try again');
    letGo ??= await prepareCapture(tab, job);
    const { width = 0, height = 0 } = await chrome.tabs.get(tab.tabId);
    const layout = /** @type {Layout} */ ({ width, height, scrollX: 0, scrollY: 0, ratio: 1 });
    return captureArea(tab, { left: 0, top: 0, right: width, bottom: height }, layout, 1);
  }
  try {
    for (let earlier = ''; ; await sleep(200)) {
      job.signal.throwIfAborted();
      const bitmap = await capture();
      if ((await shownBy(tab)) !== shown)
        throw new Refusal('busy', 'the tab moved on while it was photographed', 'try again when it has settled');
      const sample = sampleOf(bitmap);
      const isDrawn = earlier === String(sample) && sample.some((value) => value > 250) && new Set(sample).size > 2;
      earlier = String(sample);
      if (!isDrawn && Date.now() < giveUp) continue;
      const area = { left: 0, top: 0, right: bitmap.width, bottom: bitmap.height };
      const scale = Math.min(1, max / Math.max(bitmap.width, bitmap.height));
      const image = await draw({ bitmap, source: area, area, scale, blanks: [], marks: [], jpeg });
      return { ...image, frame: { doc: 0, left: 0, top: 0, scale, width: 0, scrolled: [] } };
    }
  } finally {
    letGo?.();
  }
}

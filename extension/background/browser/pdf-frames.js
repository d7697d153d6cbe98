// Firefox lets no script into its PDF viewer, and refuses in the same words as for an error page.
import { isFirefox } from '../base/platform.js';
import { overhear } from './events.js';

const VIEWER_ICON = 'chrome://global/skin/icons/pdf.svg';
const MOST_KEPT = 100;

/** @type {Set<string>} The frames whose latest answer was a PDF. */
const frames = new Set();

if (isFirefox)
  overhear(({ kind, details }) => {
    if ((kind !== 'request' && kind !== 'headers') || !details.type.endsWith('_frame')) return;
    const type = details.responseHeaders?.find(({ name }) => /^content-type$/i.test(name))?.value ?? '';
    if (frames.size > MOST_KEPT) frames.clear();
    frames[/^application\/pdf\b/i.test(type) ? 'add' : 'delete'](`${details.tabId} ${details.frameId}`);
  });

/** For a frame that has refused a script. The icon tells of a tab that was loaded while nobody listened. @type {(frame: Frame) => Promise<boolean>} */
export const holdsPdf = async ({ tab: { tabId }, frameId }) =>
  isFirefox &&
  (frames.has(`${tabId} ${frameId}`) || (frameId === 0 && (await chrome.tabs.get(tabId)).favIconUrl === VIEWER_ICON));

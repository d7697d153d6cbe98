// Getting the pixels of one tab, and of no other.
import { allowsDebugger } from '../access/gate.js';
import { hasDebugger, isFirefox } from '../base/platform.js';
import { Refusal } from '../base/refusal.js';
import { sleep, within } from '../base/time.js';
import { command, holdDebugger } from './debugger.js';
import { describe } from './tabs.js';

/**
 * Firefox can photograph any part of any tab. Chromium needs the debugger for that.
 * @type {((tabId: number, options: object) => Promise<string>) | undefined}
 */
const captureTab = isFirefox ? Reflect.get(chrome.tabs, 'captureTab') : undefined;

/** `captureVisibleTab` throws on the third call in a second. */
const recent = [0, 0];

/** @type {(address: string) => Promise<ImageBitmap>} */
const decode = async (address) => createImageBitmap(await (await fetch(address)).blob());

/**
 * This takes whichever tab is in front, so it is thrown away if that may have changed. It needs no debugger.
 * @type {(tab: Tab) => Promise<ImageBitmap | null>}
 */
export async function captureFront(tab) {
  const slot = Math.max(Date.now(), (recent.shift() ?? 0) + 1050);
  recent.push(slot);
  await sleep(slot - Date.now());
  let switched = false;
  const onSwitch = () => {
    switched = true;
  };
  chrome.tabs.onActivated.addListener(onSwitch);
  try {
    const { active, windowId } = await describe(tab);
    if (!active) return null;
    const address = await within(chrome.tabs.captureVisibleTab(windowId, { format: 'png' }), 3000, null).catch(
      () => null,
    );
    const after = await describe(tab);
    return address && !switched && after.active && after.windowId === windowId ? decode(address) : null;
  } finally {
    chrome.tabs.onActivated.removeListener(onSwitch);
  }
}

/**
 * Readies a tab for `captureArea`. Returns what to call afterwards.
 * @type {(tab: Tab, job: Job) => Promise<() => void>}
 */
export async function prepareCapture(tab, job) {
  if (captureTab) return () => {};
  /** @type {Link.Phrase[]} */
  const instead = ['the viewport of a tab in front needs no debugger: ', { kind: 'activate', tab: tab.id }];
  if (hasDebugger && allowsDebugger()) return holdDebugger(tab, 'read', job, { instead });
  throw new Refusal(
    'not_granted',
    'the debugger is forbidden, so only the viewport of a tab in front can be photographed',
    { kind: 'activate', tab: tab.id },
  );
}

/**
 * Any area of any tab, given in the viewport's CSS pixels.
 * @type {(tab: Tab, area: Bounds, layout: Layout, scale: number) => Promise<ImageBitmap>}
 */
export async function captureArea(tab, { left, top, right, bottom }, layout, scale) {
  const rect = { x: left + layout.scrollX, y: top + layout.scrollY, width: right - left, height: bottom - top };
  if (captureTab) return decode(await captureTab(tab.tabId, { format: 'png', rect, scale }));
  const zoom = await chrome.tabs.getZoom(tab.tabId);
  const clip = {
    x: rect.x * zoom,
    y: rect.y * zoom,
    width: rect.width * zoom,
    height: rect.height * zoom,
    scale: scale / layout.ratio,
  };
  const captureBeyondViewport = left < 0 || top < 0 || right > layout.width || bottom > layout.height;
  // A hidden tab is drawn about once a second, or not at all, unless something records it.
  await command(tab, 'Page.startScreencast', { maxWidth: 16, maxHeight: 16, everyNthFrame: 1000 });
  const params = { format: 'png', clip, captureBeyondViewport, optimizeForSpeed: true };
  const { data } = await command(tab, 'Page.captureScreenshot', params).finally(() =>
    command(tab, 'Page.stopScreencast').catch(() => {}),
  );
  return decode(`data:image/png;base64,${data}`);
}

// The two small scripts that every frame of the workbench gets, granted or not. They tell agents nothing.
import { divertWindows } from '../../page/guest/windows.js';

/** @type {(frame: { tabId: number, frameId: number }) => void} */
export function injectGuestScripts({ tabId, frameId }) {
  const where = { target: { tabId, frameIds: [frameId] }, injectImmediately: true };
  chrome.scripting.executeScript({ ...where, files: ['/page/guest/guest.js'] }).catch(() => {});
  chrome.scripting.executeScript({ ...where, world: 'MAIN', func: divertWindows }).catch(() => {});
}

/** Whether a frame has had a click or a key; undefined if it cannot be asked. @type {(tabId: number, frameId: number) => Promise<boolean | undefined>} */
export async function hasBeenActive(tabId, frameId) {
  const [target, func] = [{ tabId, frameIds: [frameId] }, () => navigator.userActivation.hasBeenActive];
  const [answer] = await chrome.scripting.executeScript({ target, func, injectImmediately: true }).catch(() => []);
  return answer?.result;
}

/**
 * Keeps a page from raising the browser's own "Leave site?" for a moment. Its handlers still run.
 * This one function runs in the page's world, since Chromium calls a window's listeners in the order of their adding.
 */
export function waiveUnload() {
  const { prototype } = BeforeUnloadEvent;
  const [handler, returnValue] = [window.onbeforeunload, Object.getOwnPropertyDescriptor(prototype, 'returnValue')];
  if (!returnValue || !navigator.userActivation.hasBeenActive || Object.hasOwn(prototype, 'preventDefault')) return;
  const muted = (/** @type {BeforeUnloadEvent} */ event) => void handler?.call(window, event);
  window.onbeforeunload = muted;
  Object.defineProperties(prototype, { preventDefault: { value() {}, configurable: true }, returnValue: { set() {} } });
  setTimeout(() => {
    if (window.onbeforeunload === muted) window.onbeforeunload = handler;
    Reflect.deleteProperty(prototype, 'preventDefault');
    Object.defineProperty(prototype, 'returnValue', returnValue);
  }, 2000);
}

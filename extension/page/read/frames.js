// Frame elements: which frame each holds, and where it lies.
Bridge.frames = (() => {
  /** @type {(element: Element) => FrameElement} */
  function describe(element) {
    const frameId = chrome.dom ? undefined : chrome.runtime.getFrameId?.(element);
    const address = Reflect.get(element, 'src') ?? Reflect.get(element, 'data') ?? '';
    return {
      id: Bridge.dom.idOf(element),
      frameId: frameId !== undefined && frameId > 0 ? frameId : undefined,
      src: String(address).slice(0, 300),
    };
  }

  /**
   * Chromium has no call for this, so each frame is sent a single-use nonce, which the worker then asks it for.
   * @type {(nonces: [number, string][]) => void}
   */
  function post(nonces) {
    for (const [id, nonce] of nonces) Reflect.get(Bridge.dom.byId(id) ?? {}, 'contentWindow')?.postMessage(nonce, '*');
  }

  /**
   * Where a frame's own coordinates begin in this document, and their scale.
   * @type {(frame: Element) => FrameOrigin}
   */
  function originOf(frame) {
    const { left, top, width } = Bridge.dom.box(frame);
    const style = getComputedStyle(frame);
    const scale = width / (Reflect.get(frame, 'offsetWidth') || width || 1) || 1;
    return {
      x: left + (frame.clientLeft + Number.parseFloat(style.paddingLeft)) * scale,
      y: top + (frame.clientTop + Number.parseFloat(style.paddingTop)) * scale,
      scale,
    };
  }

  /** A point of this document, in a frame's own coordinates. @type {(frame: Element, point: Point) => Point} */
  function inward(frame, point) {
    const { x, y, scale } = originOf(frame);
    return { x: (point.x - x) / scale, y: (point.y - y) / scale };
  }

  return { describe, post, originOf, inward };
})();

// Which frame a frame element holds.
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

  return { describe, post };
})();

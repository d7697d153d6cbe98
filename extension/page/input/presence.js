// Shows the user that an agent drives this tab. It is invisible to readings, evidence, hit tests and screenshots.
Bridge.presence = (() => {
  /** It fades by itself, so that a crash anywhere else leaves nothing behind. */
  const LINGER_MS = 10_000;
  const RESET = 'all:initial;position:fixed;pointer-events:none;z-index:2147483647;';
  /** @type {HTMLElement | null} */
  let host = null;
  /** @type {ShadowRoot | null} */
  let root = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let expiry;

  function clear() {
    clearTimeout(expiry);
    host?.remove();
    root?.replaceChildren();
  }

  /** @type {(name: string, style: string) => HTMLElement} */
  function part(name, style) {
    if (!host || !root) {
      host = /** @type {HTMLElement} */ (
        document.createElementNS('http://www.w3.org/1999/xhtml', 'browser-bridge-presence')
      );
      host.style.cssText = RESET;
      host.ariaHidden = 'true';
      root = host.attachShadow({ mode: 'closed' });
      Bridge.dom.injected.add(host);
    }
    if (!host.isConnected) document.documentElement.append(host);
    clearTimeout(expiry);
    expiry = setTimeout(clear, LINGER_MS);
    const element =
      root.getElementById(name) ?? root.appendChild(Object.assign(document.createElement('div'), { id: name }));
    element.style.cssText = RESET + style;
    return element;
  }

  /** @type {(text: string) => void} */
  function label(text) {
    const look =
      'font:600 12px/1 system-ui,sans-serif;color:#fff;background:#4338ca;padding:6px 10px;border-radius:99px;box-shadow:0 0 0 1px #fff';
    part('label', `right:12px;bottom:12px;${look}`).textContent = text;
  }

  /** @type {(point: Point) => void} */
  function mark({ x, y }) {
    const look = 'width:16px;height:16px;border:3px solid #4338ca;border-radius:50%;box-shadow:0 0 0 1px #fff';
    part('marker', `left:${x - 11}px;top:${y - 11}px;${look}`);
  }

  return { label, mark, clear };
})();

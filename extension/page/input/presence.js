// Shows the user that an agent drives this tab. It is invisible to readings, evidence, hit tests and screenshots.
Bridge.presence = (() => {
  /** Each part fades by itself, so that a crash anywhere else leaves nothing behind. */
  const LINGER_MS = 10_000;
  const RESET = 'all:initial;position:fixed;pointer-events:none;z-index:2147483647;';
  const PILL =
    'font:600 12px/1.3 system-ui,sans-serif;color:#fff;background:#4338ca;padding:4px 10px;border-radius:12px;box-shadow:0 0 0 1px #fff';
  /** @type {{ host: HTMLElement, root: ShadowRoot } | undefined} */
  let layer;
  /** @type {Map<string, ReturnType<typeof setTimeout>>} */
  const expiries = new Map();

  /** @type {(name: string) => void} */
  function remove(name) {
    clearTimeout(expiries.get(name));
    expiries.delete(name);
    layer?.root.getElementById(name)?.remove();
    if (!expiries.size) layer?.host.remove();
  }

  /** An element of ours, which no reading reports. @type {(tag: string) => { host: HTMLElement, root: ShadowRoot }} */
  function createLayer(tag) {
    const host = /** @type {HTMLElement} */ (document.createElementNS('http://www.w3.org/1999/xhtml', tag));
    host.style.cssText = RESET;
    host.ariaHidden = 'true';
    Bridge.dom.injected.add(host);
    return { host, root: host.attachShadow({ mode: 'closed' }) };
  }

  /** @type {(name: string, style: string) => HTMLElement} */
  function part(name, style) {
    layer ??= createLayer('browser-bridge-presence');
    const { host, root } = layer;
    if (!host.isConnected) document.documentElement.append(host);
    clearTimeout(expiries.get(name));
    expiries.set(name, setTimeout(remove, LINGER_MS, name));
    const element =
      root.getElementById(name) ?? root.appendChild(Object.assign(document.createElement('div'), { id: name }));
    element.style.cssText = RESET + style;
    return element;
  }

  /** @type {(text: string) => void} */
  function label(text) {
    part('label', `right:12px;bottom:12px;${PILL}`).textContent = text;
  }

  /**
   * It comes unasked, so it waits while a picture is taken. Only the top left of a large emulated screen is in the window.
   * @type {(text: string) => void}
   */
  function notice(text) {
    if (!text || Bridge.screenshot.isHiding() || Bridge.printing.isOpen()) return remove('notice');
    part(
      'notice',
      `left:0;top:0;${PILL};font-size:11px;padding:1px 6px;border-radius:0 0 6px;background:#92400e`,
    ).textContent = text;
  }

  /** @type {(point: Point) => void} */
  function mark({ x, y }) {
    const look = 'width:16px;height:16px;border:3px solid #4338ca;border-radius:50%;box-shadow:0 0 0 1px #fff';
    part('marker', `left:${x - 11}px;top:${y - 11}px;${look}`);
  }

  return { RESET, PILL, createLayer, label, notice, mark, clear: () => [...expiries.keys()].forEach(remove) };
})();

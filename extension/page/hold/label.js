// Tells the person that a tab's changes are held, and lets them take it back. It is invisible to readings.
// The scripts of this folder run apart from the other page scripts, since they stay after a release.
var Hold = {};

Hold.label = (() => {
  /** For this long after a step of an agent's input or picture, the label is not in its way. */
  const ASIDE_MS = 1000;
  const host = /** @type {HTMLElement} */ (
    document.createElementNS('http://www.w3.org/1999/xhtml', 'browser-bridge-hold')
  );
  const root = host.attachShadow({ mode: 'closed' });
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let returning;
  let shown = '';

  globalThis.bridgeInjected ??= new WeakSet();
  globalThis.bridgeInjected.add(host);
  host.style.cssText = 'all:initial;position:fixed;z-index:2147483647;left:12px;bottom:12px;pointer-events:none';

  /** @type {(tag: string, style: string, text: string) => HTMLElement} */
  function part(tag, style, text) {
    const made = /** @type {HTMLElement} */ (document.createElementNS('http://www.w3.org/1999/xhtml', tag));
    made.style.cssText = `font:600 12px/1.3 system-ui,sans-serif;border-radius:14px;${style}`;
    made.textContent = text;
    return made;
  }

  /** @type {(label: HoldMode['label'], onPress: () => void) => void} */
  function show(label, onPress) {
    if (!label) return host.remove();
    if (!host.isConnected) document.documentElement?.append(host);
    if (shown === JSON.stringify(label)) return;
    shown = JSON.stringify(label);
    const pill = part('div', 'color:#fff;background:#4338ca;padding:6px 10px;box-shadow:0 0 0 1px #fff', label.text);
    if (label.button) {
      const look =
        'margin-left:8px;padding:2px 8px;border:0;color:#4338ca;background:#fff;cursor:pointer;pointer-events:auto';
      const button = Object.assign(part('button', look, label.button), { tabIndex: -1 });
      // Only a pointer presses it, since an agent's real keys could reach it by way of the focus.
      button.addEventListener('click', (event) => event.isTrusted && event.detail > 0 && onPress());
      pill.append(button);
    }
    root.replaceChildren(pill);
  }

  /** @type {(hides: boolean) => void} */
  function stepAside(hides) {
    const pill = root.firstElementChild;
    if (!(pill instanceof HTMLElement)) return;
    clearTimeout(returning);
    Object.assign(pill, { inert: true, hidden: hides });
    returning = setTimeout(() => Object.assign(pill, { inert: false, hidden: false }), ASIDE_MS);
  }

  return { show, stepAside };
})();

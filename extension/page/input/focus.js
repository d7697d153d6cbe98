// Moving the focus, with the events that a browser skips in an unfocused document.
Bridge.focus = (() => {
  const { dom } = Bridge;
  const FOCUSABLE =
    'a[href],area[href],button,input:not([type=hidden]),select,textarea,summary,iframe,[tabindex],[contenteditable]:not([contenteditable=false]),audio[controls],video[controls]';
  /** @type {Element | null} The field that `fill` left, to which a following key still belongs. */
  let left = null;

  /** @type {(element: Element | null) => boolean} */
  const isNothing = (element) => !element || element === document.body || element === document.documentElement;

  /** @type {(element: Element, types: string[], relatedTarget: Element | null) => void} */
  function announce(element, types, relatedTarget) {
    for (const type of types) {
      element.dispatchEvent(
        new FocusEvent(type, { bubbles: type.length > 5, composed: true, relatedTarget, view: window }),
      );
    }
  }

  /** @type {(next: Element | null, options?: FocusOptions) => void} */
  function moveTo(next, options = { preventScroll: true }) {
    left = null;
    const previous = dom.focused();
    if (previous === next) return;
    let announced = false;
    const hear = () => {
      announced = true;
    };
    previous?.addEventListener('blur', hear, true);
    next?.addEventListener('focus', hear, true);
    if (next) /** @type {HTMLElement} */ (next).focus(options);
    else if (!isNothing(previous)) /** @type {HTMLElement} */ (previous).blur();
    previous?.removeEventListener('blur', hear, true);
    next?.removeEventListener('focus', hear, true);
    const now = dom.focused();
    if (announced || now === previous) return;
    if (previous && !isNothing(previous)) announce(previous, ['blur', 'focusout'], isNothing(now) ? null : now);
    if (now && !isNothing(now)) announce(now, ['focus', 'focusin'], isNothing(previous) ? null : previous);
  }

  /** @type {(field: Element) => void} */
  function leave(field) {
    if (dom.focused() !== field) return;
    moveTo(null);
    left = field;
  }

  /** Where a key without a target goes. */
  function keyTarget() {
    const focused = dom.focused();
    return isNothing(focused) && left?.isConnected ? left : (focused ?? document.documentElement);
  }

  /** @type {(inner: Element) => Element | null} */
  const focusableAround = (inner) =>
    dom.lineage(inner).find((outer) => dom.matches(outer, FOCUSABLE) && !dom.matches(outer, ':disabled')) ?? null;

  /** @type {(backwards: boolean) => void} */
  function tab(backwards) {
    const from = dom.focused();
    /** @type {HTMLElement[]} */
    const stops = [];
    /** @type {Node[]} */
    const stack = [dom.closest(from, 'dialog:modal') ?? document.documentElement];
    for (let node = stack.pop(); node; node = stack.pop()) {
      if (!(node instanceof HTMLElement) || node.inert === true) continue;
      const isSkippedRadio =
        node instanceof HTMLInputElement &&
        node.type === 'radio' &&
        !node.checked &&
        Bridge.states.radiosOf(node).some((radio) => radio.checked);
      const isStop =
        dom.matches(node, FOCUSABLE) &&
        (node.tabIndex >= 0 || (node.isContentEditable && !node.hasAttribute('tabindex')));
      if (
        node === from ||
        (isStop &&
          !isSkippedRadio &&
          !dom.matches(node, ':disabled') &&
          node.checkVisibility({ visibilityProperty: true }))
      )
        stops.push(node);
      for (const child of dom.children(node, dom.tag(node), () => {}).reverse()) stack.push(child);
    }
    const rank = (/** @type {HTMLElement} */ stop) => (stop.tabIndex > 0 ? stop.tabIndex : 2 ** 31);
    const order = stops.filter((stop) => !isNothing(stop)).sort((a, b) => rank(a) - rank(b));
    if (backwards) order.reverse();
    const next = order[(order.indexOf(/** @type {HTMLElement} */ (from)) + 1) % order.length];
    if (!next) return;
    moveTo(next, {});
    if (next instanceof HTMLInputElement && dom.focused() === next) next.select();
  }

  return { moveTo, leave, keyTarget, focusableAround, tab, isNothing };
})();

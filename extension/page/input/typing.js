// Keeps a text to the field that it is meant for, since keys go wherever a page moves the focus.
Bridge.typing = (() => {
  const { dom, states } = Bridge;
  const LONGEST_BOX = 6;
  const WIDEST_BOX = 80;
  /** @type {Element | null} Null while the keys may choose their own field, as after Tab. */
  let field = null;
  /** @type {Set<Element>} The boxes of one code that the text has gone along. */
  const boxes = new Set();
  /** A widget may pass the focus on as it gets it, to a search box of its own. No secret follows it there. */
  let mayPassOn = false;

  /** @type {(element: Element | null) => Element | null} */
  const asField = (element) => (element && states.takesText(element) ? element : null);

  /** @type {(element: Element) => boolean} */
  const isBox = (element) =>
    element instanceof HTMLInputElement &&
    ((element.maxLength > 0 && element.maxLength <= LONGEST_BOX) || element.offsetWidth <= WIDEST_BOX);

  /** @type {(last: Element, next: Element) => boolean} */
  function areBoxesOfOneCode(last, next) {
    const group = dom.lineage(last).find((outer) => dom.contains(outer, next));
    const isBetween = (/** @type {Element} */ other) =>
      !!(last.compareDocumentPosition(other) & other.compareDocumentPosition(next) & Node.DOCUMENT_POSITION_FOLLOWING);
    const between = [...(group?.querySelectorAll('input:not([type=hidden]),textarea') ?? [])].filter(isBetween);
    return [last, next, ...between].every(isBox);
  }

  /** @type {(last: Element, next: Element) => boolean} */
  const isRedrawn = (last, next) =>
    !last.isConnected &&
    dom.tag(last) === dom.tag(next) &&
    ['type', 'id', 'name', 'aria-label', 'placeholder'].every(
      (name) => dom.attribute(last, name) === dom.attribute(next, name),
    );

  /** @type {(last: Element, next: Element | null) => boolean} */
  const continues = (last, next) =>
    !!next && (dom.contains(last, next) || isRedrawn(last, next) || areBoxesOfOneCode(last, next));

  /** Throws if the next key or text would go to another field. */
  function requireFocus() {
    const focused = dom.focused();
    if (field && !continues(field, focused))
      throw new dom.Refusal('wrong_target', 'lost the focus, so the rest of the text was not entered');
    if (field && focused && field !== focused && field.isConnected && isBox(focused)) boxes.add(field).add(focused);
    field = asField(focused);
  }

  /** An input begins: a text for this element, or with null anything else. @type {(element: Element | null) => void} */
  function aim(element) {
    field = asField(element);
    boxes.clear();
    mayPassOn = !!field && !Bridge.secrets.isSecret(field, '');
  }

  /** Checks the focus for one key of a text. @type {(key: string) => void} */
  function beforeKey(key) {
    if (mayPassOn) field = asField(dom.focused()) ?? field;
    mayPassOn = false;
    requireFocus();
    if (key === 'Tab' || key === 'Enter') field = null;
  }

  return { aim, requireFocus, beforeKey, boxes: () => [...boxes] };
})();

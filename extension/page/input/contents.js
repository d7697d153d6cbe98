// What a field holds, before and after an input.
Bridge.contents = (() => {
  const { dom, states, choices, secrets } = Bridge;

  /**
   * A code's boxes hold one character each, and count as one field.
   * @type {(field: Element) => string | undefined}
   */
  function heldBy(field) {
    return (Bridge.purposes.boxesWith(field) ?? [field]).map(states.rawValue).reduce((held, next) => `${held}${next}`);
  }

  /** A field may group digits in its own way. @type {(text: string) => string} */
  const ungrouped = (text) => (/^[\d -]+$/.test(text) ? text.replace(/\D/g, '') : text);

  /**
   * A full field ignores typing, and must not confirm a guess at what it already held.
   * @type {(held: string, entered: string, before?: string) => Comparison}
   */
  const compare = (held, entered, before) => ({
    equals: ungrouped(held) === ungrouped(entered),
    endsWith: held !== before && ungrouped(held).endsWith(ungrouped(entered)),
  });

  /**
   * A secret is compared here, since it may not leave.
   * @type {(element: Element, entered: string, before?: string, boxes?: Element[]) => PageContents}
   */
  function of(element, entered, before, boxes = []) {
    if (element instanceof HTMLSelectElement) return choices.describe(element);
    const whole = Bridge.codeEditor.textOf(element);
    const value = whole ?? (states.takesText(element) ? states.rawValue(element) : undefined);
    if (value === undefined)
      return {
        kind: 'checkable',
        checked: choices.isChecked(element),
        radio: dom.matches(element, '[type=radio],[role=radio]'),
      };
    const joined = boxes.length ? boxes.map(states.rawValue).join('') : undefined;
    const comparison = compare(whole ?? joined ?? heldBy(element) ?? '', entered, before);
    const isSecret = [element, ...boxes].some((field) => secrets.isSecret(field, states.rawValue(field) ?? ''));
    return isSecret ? { kind: 'secret', ...comparison } : { kind: 'text', value: joined ?? value, comparison };
  }

  return { of, heldBy, compare };
})();

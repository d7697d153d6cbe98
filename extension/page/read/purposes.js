// What a field is for, by its type, its `autocomplete`, and the words that name it.
Bridge.purposes = (() => {
  const { attribute } = Bridge.dom;
  const { LABELS, CODE_LABEL } = Bridge.secretNames;
  /** @type {WeakSet<Element>} Fields that were once of type password, whatever a toggle has made of them. */
  const passwords = new WeakSet();
  const NOT_TYPED = new Set('button checkbox color date file hidden image radio range reset submit'.split(' '));

  const WIDEST_BOX = 64;

  /** It takes one character, or is about as narrow and has no name but a digit's. @type {(field: Element) => boolean} */
  function isBox(field) {
    if (!(field instanceof HTMLInputElement) || NOT_TYPED.has(field.type)) return false;
    if (field.maxLength !== -1) return field.maxLength === 1;
    const isNarrow = field.offsetWidth > 0 && field.offsetWidth <= WIDEST_BOX && field.value.length <= 1;
    return isNarrow && !field.closest('td') && /^\W?$|digit|code|char/i.test(roughName(field) ?? '');
  }

  /** The boxes in a row with this one, each for one character. @type {(field: Element) => Element[] | undefined} */
  function boxesWith(field) {
    if (!isBox(field)) return undefined;
    const groups = Bridge.dom
      .lineage(field)
      .slice(1, 4)
      .map((outer) => [...outer.querySelectorAll('input')].slice(0, 30).filter(isBox));
    const boxes = groups.find((group) => group.length > 1);
    if (!boxes || boxes.every((box) => Reflect.get(box, 'maxLength') === 1)) return boxes;
    // The parts of an address or a sum have signs or words between them, and a column of boxes is a list.
    const between = document.createRange();
    between.setStartAfter(boxes[0]);
    between.setEndBefore(boxes[boxes.length - 1]);
    const tops = boxes.map((box) => Math.round(Bridge.dom.box(box).top));
    return /^[\s–—-]*$/.test(String(between)) && new Set(tops).size === 1 ? boxes : undefined;
  }

  /** @type {(input: HTMLInputElement) => boolean} */
  function isOneOfCodeBoxes(input) {
    const count = boxesWith(input)?.length ?? 0;
    return count >= 4 && count <= 8;
  }

  /** For a field that no reading has named. @type {(field: HTMLInputElement) => string} */
  const roughName = (field) =>
    field.ariaLabelledByElements?.[0]?.textContent ||
    attribute(field, 'aria-label') ||
    field.labels?.[0]?.textContent ||
    field.title ||
    field.placeholder;

  /** @type {(text: string) => string} */
  const wordsOf = (text) =>
    text
      .replace(/([a-z])([A-Z\d])/g, '$1 $2')
      .replace(/[_\-.:*[\]\s]+/g, ' ')
      .trim()
      .toLowerCase();

  /** @type {(field: HTMLInputElement, label: string) => string | undefined} */
  function byWords(field, label) {
    // A box for a few characters is part of whatever its group asks for.
    const isPart = field.maxLength > 0 && field.maxLength <= 4;
    const group = (isPart && field.closest('fieldset')?.querySelector('legend')?.textContent) || '';
    const names = [field.name, field.id, ...[label, group].filter((text) => text.length < 40)].map(wordsOf);
    const named = LABELS.find(([, pattern]) => names.some((words) => pattern.test(words)))?.[0];
    // A sentence may mention a code in passing. One that asks for it says so at once.
    return (
      named ??
      (CODE_LABEL.test(wordsOf(label).split(' ', 6).join(' ')) && /^(please )?enter (the|your)/i.test(label)
        ? 'code'
        : undefined)
    );
  }

  /**
   * `password`, `new-password`, `card`, `code`, `username`, or nothing special.
   * @type {(field: Element, name?: string) => string | undefined}
   */
  function purpose(field, name) {
    if (!(field instanceof HTMLInputElement) || NOT_TYPED.has(field.type)) return undefined;
    const tokens = (attribute(field, 'autocomplete') ?? '').toLowerCase().split(/\s+/);
    if (field.type === 'password') passwords.add(field);
    if (tokens.includes('one-time-code') || isOneOfCodeBoxes(field)) return 'code';
    if (tokens.includes('cc-number') || tokens.includes('cc-csc')) return 'card';
    if (tokens.includes('new-password')) return 'new-password';
    if (tokens.includes('current-password')) return 'password';
    const named = field.type !== 'email' && field.type !== 'search' && byWords(field, name ?? roughName(field));
    if (named) return named;
    const dotted = /disc|circle|square/.test(getComputedStyle(field).getPropertyValue('-webkit-text-security'));
    if (passwords.has(field) || dotted) return 'password';
    return tokens.includes('username') ? 'username' : undefined;
  }

  return { purpose, passwords, boxesWith };
})();

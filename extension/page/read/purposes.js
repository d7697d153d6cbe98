// What a field is for, by its type, its `autocomplete`, and the words that name it.
Bridge.purposes = (() => {
  const { attribute } = Bridge.dom;
  const { LABELS, CODE_LABEL, NO_LABEL, wordsOf, isTokenLabel } = Bridge.secretNames;
  const { passwords } = Bridge.mutations;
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

  /** @type {(input: Element) => boolean} */
  function isOneOfCodeBoxes(input) {
    const count = boxesWith(input)?.length ?? 0;
    return count >= 4 && count <= 8;
  }

  /** For a field that no reading has named. @type {(field: Element) => string} */
  const roughName = (field) =>
    field.ariaLabelledByElements?.[0]?.textContent ||
    attribute(field, 'aria-label') ||
    labelText(Reflect.get(field, 'labels')?.[0]) ||
    attribute(field, 'title') ||
    (attribute(field, 'placeholder') ?? '');

  /** The header of its column in a table. @type {(node: Node) => string} */
  function columnOf(node) {
    const cell = Bridge.dom.closest(node, 'td');
    const header = cell instanceof HTMLTableCellElement && cell.closest('table')?.rows[0]?.cells[cell.cellIndex];
    return header && Bridge.dom.tag(header) === 'th' && header.parentNode !== cell?.parentNode
      ? header.textContent
      : '';
  }

  /** The words just before a field that has no name. @type {(field: Element) => string} */
  function wordsBefore(field) {
    const before = [field.previousSibling, field.previousElementSibling].find((node) => node?.textContent?.trim());
    return (before instanceof Element && before.querySelector('input, a, button') ? '' : before?.textContent) ?? '';
  }

  /** Less the text of a textarea that it wraps. @type {(label?: Element) => string | undefined} */
  const labelText = (label) =>
    label &&
    [...label.childNodes].map((part) => (part instanceof HTMLTextAreaElement ? '' : part.textContent)).join('');

  /** @type {(field: Element) => boolean} */
  const isTyped = (field) =>
    field instanceof HTMLInputElement
      ? !NOT_TYPED.has(field.type)
      : Bridge.dom.matches(field, 'textarea, [contenteditable], [role=textbox]');

  /** Its name, its id and those of these labels that are no sentences. @type {(field: Element, ...labels: string[]) => string[]} */
  const namesOf = (field, ...labels) =>
    [
      attribute(field, 'name') ?? '',
      attribute(field, 'id') ?? '',
      ...labels.filter((text) => text.trim().length < 40),
    ].map(wordsOf);

  /** @type {(field: Element, label: string) => string | undefined} */
  function byWords(field, label) {
    // A box for a few characters is part of whatever its group asks for.
    const isPart = field instanceof HTMLInputElement && field.maxLength > 0 && field.maxLength <= 4;
    const group = (isPart && field.closest('fieldset')?.querySelector('legend')?.textContent) || '';
    const names = namesOf(field, label, group);
    // A text of several lines is often about a password or a card, as "Password help" is.
    const isNamedBy = (/** @type {RegExp} */ pattern, /** @type {string} */ words) =>
      field instanceof HTMLInputElement
        ? pattern.test(words)
        : words.split(' ').length <= 4 && words.endsWith(words.match(pattern)?.[0] ?? '\n');
    const named = LABELS.find(([, pattern]) => names.some((words) => isNamedBy(pattern, words)))?.[0];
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
    if (!isTyped(field)) return undefined;
    const type = field instanceof HTMLInputElement ? field.type : '';
    const tokens = (attribute(field, 'autocomplete') ?? '').toLowerCase().split(/\s+/);
    if (type === 'password') passwords.add(field);
    if (tokens.includes('one-time-code') || isOneOfCodeBoxes(field)) return 'code';
    if (tokens.includes('cc-number') || tokens.includes('cc-csc')) return 'card';
    if (tokens.includes('new-password')) return 'new-password';
    if (tokens.includes('current-password')) return 'password';
    const named =
      type !== 'email' &&
      type !== 'search' &&
      byWords(field, (name ?? roughName(field)) || wordsBefore(field) || columnOf(field));
    if (named) return named;
    if (passwords.has(field) || Bridge.obscured.isDotted(getComputedStyle(field))) return 'password';
    return tokens.includes('username') ? 'username' : undefined;
  }

  /** Whether a field is named as a key or token, and as nothing more secret. @type {(field: Element, name?: string) => boolean} */
  function holdsToken(field, name) {
    if (!isTyped(field) || /^(search|email|number)$/.test(attribute(field, 'type') ?? '')) return false;
    const label = name ?? roughName(field);
    const isPassword = /password|cc-/.test(attribute(field, 'autocomplete')?.replace('new-password', '') ?? '');
    const names = NO_LABEL.test(label.trim()) ? [] : namesOf(field, label).filter(isTokenLabel);
    // Some sites call a password a secret.
    const isVague = passwords.has(field) && names.every((words) => words === 'secret');
    return names.length > 0 && !isPassword && !isVague && !byWords(field, label);
  }

  return { purpose, holdsToken, passwords, boxesWith, columnOf };
})();

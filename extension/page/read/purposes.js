// What a field is for, by its type, its `autocomplete`, and the words that name it.
Bridge.purposes = (() => {
  const { attribute } = Bridge.dom;
  const { LABELS, CODE_LABEL } = Bridge.secretNames;
  /** @type {WeakSet<Element>} Fields that were once of type password, whatever a toggle has made of them. */
  const passwords = new WeakSet();
  const NOT_TYPED = new Set('button checkbox color date file hidden image radio range reset submit'.split(' '));

  /** @type {(input: HTMLInputElement) => boolean} */
  function isOneOfCodeBoxes(input) {
    if (input.maxLength !== 1) return false;
    const counts = Bridge.dom
      .lineage(input)
      .slice(1, 4)
      .map((box) => box.querySelectorAll('input[maxlength="1"]').length);
    const count = counts.find((boxes) => boxes > 1) ?? 0;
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

  return { purpose, passwords };
})();

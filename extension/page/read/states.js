// An element's value and states.
Bridge.states = (() => {
  const { attribute, matches } = Bridge.dom;
  const { secrets } = Bridge;
  const LONGEST_VALUE = 1 << 20;
  /** ARIA attribute, and the state that its value `true` stands for. */
  const FLAGS = ['checked', 'pressed', 'selected', 'required', 'readonly', 'busy'].map((state) => [
    `aria-${state}`,
    state,
  ]);
  const RANGES = new Set(['slider', 'spinbutton', 'progressbar', 'meter']);

  /** @type {(element: Element) => element is HTMLInputElement | HTMLTextAreaElement} */
  const isTextField = (element) =>
    element instanceof HTMLTextAreaElement ||
    (element instanceof HTMLInputElement &&
      !/^(button|checkbox|file|hidden|image|radio|reset|submit)$/.test(element.type));

  /** @type {(element: Element) => boolean} */
  const isEditor = (element) =>
    (element instanceof HTMLElement && element.isContentEditable === true) || !!Bridge.drawnEditor.contextOf(element);

  /** @type {(element: Element) => boolean} */
  const takesText = (element) => isTextField(element) || isEditor(element);

  /**
   * Unmasked: for use inside the page only.
   * @type {(element: Element) => string | undefined}
   */
  function rawValue(element) {
    const editor = Bridge.drawnEditor.of(element);
    if (editor) return Bridge.drawnEditor.drawnText(editor);
    if (isTextField(element)) return element.value;
    if (element instanceof HTMLSelectElement)
      return [...element.selectedOptions].map((option) => option.label).join(', ');
    if (element instanceof HTMLInputElement)
      return element.files ? [...element.files].map((file) => file.name).join(', ') : undefined;
    return isEditor(element) ? Bridge.drawnEditor.textOf(element) : undefined;
  }

  /** @type {(element: Element) => boolean} */
  const isDisabled = (element) =>
    matches(element, ':disabled') || !!Bridge.dom.closest(element, '[aria-disabled=true]');

  /** @type {(radio: HTMLInputElement) => HTMLInputElement[]} */
  function radiosOf(radio) {
    const all = /** @type {Document} */ (radio.getRootNode()).querySelectorAll('input');
    return [...all].filter(
      (other) =>
        other.type === 'radio' &&
        !!radio.name &&
        other.name === radio.name &&
        other.form === radio.form &&
        !other.disabled,
    );
  }

  /** @type {(element: Element, tag: string, attributes: Attributes, states: string[]) => void} */
  function addNative(element, tag, attributes, states) {
    if (element instanceof HTMLInputElement && (element.type === 'checkbox' || element.type === 'radio')) {
      if (element.indeterminate && element.type === 'checkbox') states.push('mixed');
      else if (element.checked) states.push('checked');
    }
    if (tag === 'input' || tag === 'textarea' || tag === 'select') {
      if ('required' in attributes) states.push('required');
      if ('readonly' in attributes) states.push('readonly');
      if (/^(date|time|datetime-local|month|week|color|file)$/.test(attributes.type ?? ''))
        states.push(attributes.type ?? '');
    }
    if (tag === 'input' && matches(element, ':autofill')) states.push('autofilled');
    if (tag === 'summary') states.push(element.parentElement?.hasAttribute('open') ? 'expanded' : 'collapsed');
    if (tag === 'dialog' && matches(element, ':modal')) states.push('modal');
    if (element instanceof HTMLMediaElement && !element.paused) states.push('playing');
  }

  /** @type {(element: Element, tag: string, attributes: Attributes, reading: Reading) => string[]} */
  function statesOf(element, tag, attributes, reading) {
    /** @type {string[]} */
    const states = [];
    if (tag !== 'a') addNative(element, tag, attributes, states);
    if (attributes.stateful !== undefined) {
      for (const [name, state] of FLAGS) {
        const isNative = state === 'checked' && tag === 'input';
        if (attributes[name] === 'true' && !isNative && !states.includes(state)) states.push(state);
      }
      if (attributes['aria-checked'] === 'mixed' || attributes['aria-pressed'] === 'mixed') states.push('mixed');
      if (attributes['aria-modal'] === 'true' && !states.includes('modal')) states.push('modal');
      const expanded = tag === 'summary' ? undefined : attributes['aria-expanded'];
      if (expanded === 'true' || expanded === 'false') states.push(expanded === 'true' ? 'expanded' : 'collapsed');
      for (const state of ['invalid', 'current'])
        if (!/^(false|)$/.test(attributes[`aria-${state}`] ?? '')) states.push(state);
      if (/^(a|de)scending$/.test(attributes['aria-sort'] ?? '')) states.push(attributes['aria-sort'] ?? '');
    }
    if (attributes.draggable === 'true') states.push('draggable');
    if (element === reading.focused) states.push('focused');
    else if (reading.focused && reading.hasActive && attribute(reading.focused, 'aria-activedescendant') === element.id)
      states.push('active');
    return states;
  }

  /**
   * Whether a field sits in a layer over the middle of the page, as in a dialog without the role.
   * @type {(field: Element) => boolean}
   */
  function isFloating(field) {
    const { top, left, right } = Bridge.dom.box(field);
    const central = top > innerHeight * 0.12 && right > innerWidth * 0.3 && left < innerWidth * 0.7;
    return central && Bridge.dom.lineage(field).some((outer) => getComputedStyle(outer).position === 'fixed');
  }

  /**
   * Adds the element's value to `extra`, or only the fact that it holds a secret.
   * @type {(element: Element, role: string, name: string, attributes: Attributes, extra: Link.Details, reading: Reading) => void}
   */
  function addValue(element, role, name, attributes, extra, reading) {
    const editor = Bridge.drawnEditor.of(element);
    // A drawn editor's lines stand in the tree as text, unless it hides them from there.
    let value = editor
      ? Bridge.drawnEditor.drawnText(editor, '[aria-hidden=true]')
      : role === 'button' && attributes.type !== 'file'
        ? undefined
        : rawValue(element);
    if (RANGES.has(role)) {
      const native =
        element instanceof HTMLProgressElement || element instanceof HTMLMeterElement ? attributes.value : value;
      const spoken = attributes['aria-valuetext'];
      value = (spoken && Bridge.prose.bounded(spoken)) ?? native ?? attributes['aria-valuenow'];
    }
    if (value === undefined) return;
    const purpose = Bridge.purposes.purpose(element, name);
    if (purpose) Object.assign(extra, { purpose, floating: isFloating(element) });
    if (purpose?.endsWith('password') && !Bridge.obscured.isField(element))
      extra.states = [...(extra.states ?? []), 'revealed'];
    const isToken = secrets.isToken(element, value, name);
    const isSecret = secrets.isSecret(element, value, purpose ?? '');
    if (!value) return;
    if (editor) extra.note = 'only the lines in view';
    if (isSecret && isToken && !Bridge.obscured.isField(element)) extra.note = secrets.HINT;
    const seen = isSecret || editor ? value : seenValue(element, value, reading);
    if (isSecret) extra.secret = true;
    else if (seen) extra.value = secrets.mask(seen.slice(0, LONGEST_VALUE));
    else if (isTextField(element)) extra.note = 'its text is unseen';
  }

  /** A value, less any prose in it that no person could see. @type {(element: Element, value: string, reading: Reading) => string} */
  function seenValue(element, value, { survey }) {
    if (element instanceof HTMLElement && element.isContentEditable) {
      const isDrawn = (/** @type {Element} */ parent) => parent.checkVisibility({ visibilityProperty: true });
      return Bridge.drawnEditor.textOf(element, isDrawn, (node) => survey.textOf(node));
    }
    if (!(isTextField(element) || element instanceof HTMLSelectElement) || !Bridge.prose.isProse(value)) return value;
    // A highlighter draws a clear field's text beside it.
    const siblings = [...(element.parentElement?.children ?? [])].filter((other) => other !== element).slice(0, 4);
    const isDrawn = () =>
      siblings.some((other) =>
        survey.seenText(other).replace(/\s/g, '').includes(value.replace(/\s/g, '').slice(0, 200)),
      );
    return !survey.judge.isValueSeen(element, value) && isDrawn() ? value : survey.drawn(element, value);
  }

  /**
   * `usable` is a control or a clickable, and `disabled` says that an ancestor disables it.
   * @type {(subject: { element: Element, tag: string, attributes: Attributes, role: string, name: string, scrolls: boolean, usable: boolean, disabled: boolean }, reading: Reading) => Link.Details}
   */
  function describe({ element, tag, attributes, role, name, scrolls, usable, disabled }, reading) {
    const states = statesOf(element, tag, attributes, reading);
    if (usable && (disabled || (tag !== 'a' && matches(element, ':disabled')))) states.push('disabled');
    if (scrolls) states.push('scrollable');
    const extra = states.length ? { states } : {};
    if ((Bridge.roles.CONTROLS.has(role) && role !== 'link') || RANGES.has(role))
      addValue(element, role, name || Bridge.names.lastResort(attributes), attributes, extra, reading);
    return extra;
  }

  return { describe, rawValue, isTextField, isEditor, takesText, isDisabled, radiosOf };
})();

// Changing the text of fields and editors.
Bridge.editing = (() => {
  const { dom, states } = Bridge;
  const { inertHtml, plainText } = Bridge.markup;
  const FORMATS = new Map([
    ['date', 'YYYY-MM-DD'],
    ['time', 'HH:MM'],
    ['datetime-local', 'YYYY-MM-DDTHH:MM'],
    ['month', 'YYYY-MM'],
    ['week', 'YYYY-Www'],
    ['number', 'a number such as 12.5'],
    ['range', 'a number such as 12.5'],
    ['color', '#rrggbb'],
  ]);
  const FIELD =
    'input:not([type=hidden],[type=checkbox],[type=radio],[type=button],[type=submit],[type=file]),textarea,[contenteditable]';
  /** @type {WeakSet<Element>} Fields that were typed in since their last `change`. */
  const edited = new WeakSet();

  /**
   * The field that a target stands for: itself, its editor, its label's, or the only one inside it.
   * @type {(element: Element) => HTMLElement | undefined}
   */
  function fieldOf(element) {
    if (states.isTextField(element)) return element;
    const line = dom.lineage(element);
    if (states.isEditor(element))
      return /** @type {HTMLElement} */ (line.find((_, at) => !states.isEditor(line[at + 1])));
    const labelled = Reflect.get(dom.closest(element, 'label') ?? {}, 'control');
    if (labelled && states.isTextField(labelled)) return labelled;
    const drawn = Bridge.surface.fieldAround(element);
    if (drawn) return drawn;
    const inner = [...(dom.shadow(element) ?? element).querySelectorAll(FIELD)].filter((field) =>
      field.checkVisibility(),
    );
    return inner.length === 1 && element !== document.body ? /** @type {HTMLElement} */ (inner[0]) : undefined;
  }

  /** A field whose value is its text, unlike a drawn editor's textarea. @type {(field: Element) => field is HTMLInputElement | HTMLTextAreaElement} */
  const isPlain = (field) => states.isTextField(field) && !Bridge.surface.of(field);

  /** @type {(field: HTMLInputElement | HTMLTextAreaElement) => boolean} */
  const isPicked = ({ type }) => FORMATS.has(type) && type !== 'number';

  /** @type {(field: Element, input: Input) => void} */
  function requireWritable(field, { kind, text, trusted }) {
    Bridge.aim.requireEnabled(field);
    if (Reflect.get(field, 'readOnly') === true || dom.attribute(field, 'aria-readonly') === 'true')
      throw new dom.Refusal('read_only', 'is read-only');
    if (!(field instanceof HTMLInputElement) || !FORMATS.has(field.type)) return;
    // It has no caret, so inserted text would go to whichever field had one last. Real keys go by the focus.
    if (isPicked(field) && (trusted ? kind !== 'type' : kind !== 'fill'))
      throw new dom.Refusal('wrong_target', 'takes no text; use fill without --trusted');
    if (!text || kind !== 'fill') return;
    const probe = Object.assign(document.createElement('input'), {
      type: field.type === 'range' ? 'number' : field.type,
      value: text,
    });
    if (field.type === 'color' ? !/^#[\da-f]{6}$/i.test(text) : probe.value === '') {
      throw new dom.Refusal('bad_value', `takes ${FORMATS.get(field.type)}`);
    }
  }

  /** @type {(field: Element, type: string, inputType: string, data: string | null) => boolean} */
  const sendInput = (field, type, inputType, data) =>
    field.dispatchEvent(
      new InputEvent(type, { bubbles: true, composed: true, cancelable: type === 'beforeinput', inputType, data }),
    );

  /**
   * An edit as the keyboard makes it: editors that cancel `beforeinput` apply it themselves.
   * @type {(field: Element, inputType: string, command: string, text?: string) => void}
   */
  function edit(field, inputType, command, text) {
    if (Reflect.get(field, 'readOnly') === true || !sendInput(field, 'beforeinput', inputType, text ?? null)) return;
    if (states.isTextField(field) && isPicked(field)) return;
    const context = Bridge.surface.contextOf(field);
    if (context) return text ? Bridge.surface.insert(context, text) : undefined;
    if (document.execCommand(command, false, text)) edited.add(field);
  }

  /** @type {(field: Element) => void} */
  function commit(field) {
    if (!edited.delete(field) || !states.isTextField(field)) return;
    field.dispatchEvent(new Event('change', { bubbles: true }));
    // The browser still owes its own `change` for this value, and would send it on blur.
    const { value } = field;
    const root = field.getRootNode();
    const swallow = (/** @type {Event} */ event) => {
      if (event.target !== field || !event.isTrusted) return;
      root.removeEventListener('change', swallow, true);
      if (field.value === value) event.stopImmediatePropagation();
    };
    root.addEventListener('change', swallow, true);
  }

  /**
   * Setting the value from this world passes by React's record of it, so React sees a change.
   * @type {(field: HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement, change: () => void) => void}
   */
  function assign(field, change) {
    change();
    field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
    field.dispatchEvent(new Event('change', { bubbles: true }));
  }

  /** @type {(field: Element) => void} */
  function selectAll(field) {
    if (states.isTextField(field)) field.select();
    else getSelection()?.selectAllChildren(fieldOf(field) ?? document.body);
  }

  /**
   * Focuses a field for typing. A caret that is already in it stays where it is.
   * @type {(field: HTMLElement, hand: Hand) => Promise<void>}
   */
  async function enter(field, hand) {
    if (dom.focused() === field) return;
    await hand.step(() => {
      Bridge.focus.moveTo(field);
      if (Bridge.surface.of(field)) return;
      if (!states.isTextField(field)) selectAll(field);
      else if (field.selectionStart !== null) return field.setSelectionRange(field.value.length, field.value.length);
      else field.select();
      getSelection()?.collapseToEnd();
      if (states.isTextField(field)) getSelection()?.modify('move', 'forward', 'documentboundary');
    });
    await dom.nextFrame();
  }

  /** @type {(field: HTMLElement, hand: Hand) => Promise<void>} */
  async function selectContents(field, hand) {
    await hand.step(() => Bridge.focus.moveTo(field));
    if (isPlain(field)) return hand.step(() => field.select());
    // An editor may draw only part of its document, and selects the whole on its own shortcut.
    await Bridge.keys.stroke(Bridge.keys.SELECT_ALL, hand);
    await dom.nextFrame();
  }

  /**
   * Leaves the field, unless that would close the suggestions that the text was entered for.
   * @type {(field: HTMLElement, hand: Hand) => Promise<void>}
   */
  async function finish(field, hand) {
    const suggests = dom.matches(
      field,
      '[role=combobox],[role=searchbox],[type=search],[list],[aria-autocomplete]:not([aria-autocomplete=none])',
    );
    await hand.step(() => {
      commit(field);
      if (!suggests) Bridge.focus.leave(field);
    });
  }

  /** @type {(field: HTMLInputElement | HTMLTextAreaElement, text: string, hand: Hand) => Promise<void>} */
  async function replace(field, text, hand) {
    const inputType = text ? 'insertText' : 'deleteContentBackward';
    await hand.step(() => {
      if (!isPicked(field) && !sendInput(field, 'beforeinput', inputType, text || null)) return;
      field.value = field.maxLength >= 0 && !FORMATS.has(field.type) ? text.slice(0, field.maxLength) : text;
      sendInput(field, 'input', inputType, text || null);
    });
    // Older pages look at a field only when a key comes up. This is the key of a phone's keyboard.
    await hand.step(() => Bridge.keys.send('keyup', { key: 'Unidentified', code: '', keyCode: 229 }));
    await hand.step(() => field.dispatchEvent(new Event('change', { bubbles: true })));
  }

  /** @type {(field: Element) => field is HTMLInputElement} */
  const isDrawnSlider = (field) =>
    field instanceof HTMLInputElement &&
    field.type === 'range' &&
    field.step !== 'any' &&
    Bridge.surface.isUnseen(field);

  /**
   * A slider that a library draws may show a new value, and tell its app only when a gesture ends. So a key takes the
   * last step.
   * @type {(field: HTMLInputElement, text: string, hand: Hand) => Promise<void>}
   */
  async function slide(field, text, hand) {
    const neighbour = Object.assign(/** @type {HTMLInputElement} */ (field.cloneNode()), { value: text });
    const { value } = neighbour;
    neighbour.stepDown();
    const rises = neighbour.value !== value;
    if (!rises) neighbour.stepUp();
    await hand.step(() => {
      field.value = neighbour.value;
      field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
    });
    await dom.nextFrame();
    const [key, keyCode] = rises ? ['ArrowUp', 38] : ['ArrowDown', 40];
    if (dom.focused() === field) await Bridge.keys.stroke({ key, code: key, keyCode }, hand);
  }

  /** @type {(field: HTMLElement, text: string, hand: Hand) => Promise<void>} */
  async function fill(field, text, hand) {
    await selectContents(field, hand);
    if (isPlain(field)) {
      await (isDrawnSlider(field) ? slide(field, text, hand) : replace(field, text, hand));
      edited.delete(field);
    } else if (text.includes('\n') || (text && Bridge.surface.of(field))) await paste(field, text, false, hand);
    else if (text) await hand.step(() => edit(field, 'insertText', 'insertText', text));
    else await Bridge.keys.stroke({ key: 'Backspace', code: 'Backspace', keyCode: 8 }, hand);
    await finish(field, hand);
  }

  /** @type {(target: Element, text: string, isHtml: boolean, hand: Hand) => Promise<void>} */
  async function paste(target, text, isHtml, hand) {
    const plain = isHtml ? plainText(text) : text;
    await hand.step(() => {
      // The event is made in the page's world, since Firefox hides from a page the data that an extension set.
      const formats = [['text/plain', plain], ...(isHtml ? [['text/html', inertHtml(text).body.innerHTML]] : [])];
      if (Bridge.tracker.ask('paste', formats) === false) return;
      if (isHtml && states.isEditor(target))
        edit(target, 'insertFromPaste', 'insertHTML', inertHtml(text).body.innerHTML);
      else if (fieldOf(target) === target) edit(target, 'insertFromPaste', 'insertText', plain);
    });
  }

  return {
    fieldOf,
    requireWritable,
    edit,
    commit,
    assign,
    selectAll,
    enter,
    selectContents,
    finish,
    fill,
    paste,
  };
})();

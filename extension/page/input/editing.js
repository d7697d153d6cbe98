// Fields and editors: finding the one that is meant, and single edits.
Bridge.editing = (() => {
  const { dom, states } = Bridge;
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
    const lineage = dom.lineage(element);
    if (states.isEditor(element))
      return /** @type {HTMLElement} */ (lineage.find((_, at) => !states.isEditor(lineage[at + 1])));
    const labelled = Reflect.get(dom.closest(element, 'label') ?? {}, 'control');
    if (labelled && states.isTextField(labelled)) return labelled;
    const drawn = Bridge.drawnEditor.fieldAround(element);
    if (drawn) return drawn;
    const inner = [...(dom.shadow(element) ?? element).querySelectorAll(FIELD)].filter((field) =>
      field.checkVisibility(),
    );
    return inner.length === 1 && element !== document.body ? /** @type {HTMLElement} */ (inner[0]) : undefined;
  }

  /** A field whose value is its text, unlike a drawn editor's textarea. @type {(field: Element) => field is HTMLInputElement | HTMLTextAreaElement} */
  const isPlain = (field) => states.isTextField(field) && !Bridge.drawnEditor.of(field);

  /** @type {(field: HTMLInputElement | HTMLTextAreaElement) => boolean} */
  const isFormatted = ({ type }) => FORMATS.has(type);

  /** @type {(field: HTMLInputElement | HTMLTextAreaElement) => boolean} */
  const isPicked = ({ type }) => FORMATS.has(type) && type !== 'number';

  /** @type {(field: Element, gesture: GestureOf<'fill' | 'type' | 'paste'>, trusted: boolean) => void} */
  function requireWritable(field, { kind, text }, trusted) {
    Bridge.aim.requireEnabled(field);
    if (Reflect.get(field, 'readOnly') === true || dom.attribute(field, 'aria-readonly') === 'true')
      throw new dom.Refusal('read_only', 'is read-only');
    if (!(field instanceof HTMLInputElement) || !FORMATS.has(field.type)) return;
    // It has no caret, so inserted text would go to whichever field had one last. Real keys go by the focus.
    if (isPicked(field) && (trusted ? kind !== 'type' : kind !== 'fill'))
      throw new dom.Refusal('wrong_target', 'takes no text; use fill without trusted input');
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
  const dispatchInput = (field, type, inputType, data) =>
    field.dispatchEvent(
      new InputEvent(type, { bubbles: true, composed: true, cancelable: type === 'beforeinput', inputType, data }),
    );

  /**
   * An edit as the keyboard makes it: editors that cancel `beforeinput` apply it themselves.
   * `select` first selects what the command applies to.
   * @type {(field: Element, inputType: string, command: string, text?: string, select?: () => void) => void}
   */
  function edit(field, inputType, command, text, select) {
    if (Reflect.get(field, 'readOnly') === true || !dispatchInput(field, 'beforeinput', inputType, text ?? null))
      return;
    if (states.isTextField(field) && isPicked(field)) return;
    const context = Bridge.drawnEditor.contextOf(field);
    if (context) return text ? Bridge.drawnEditor.insert(context, text) : undefined;
    select?.();
    if (Bridge.person.disown(() => document.execCommand(command, false, text))) edited.add(field);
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

  return {
    fieldOf,
    isPlain,
    isPicked,
    isFormatted,
    requireWritable,
    dispatchInput,
    edit,
    edited,
    commit,
    assign,
    selectAll,
  };
})();

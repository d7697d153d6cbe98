// Synthetic keys, with the default actions that a browser keeps for trusted ones.
Bridge.keys = (() => {
  const { dom, states, editing, bindings } = Bridge;
  const MODIFIER_KEYS = /** @type {const} */ ([
    ['ctrlKey', 'Control', 17],
    ['altKey', 'Alt', 18],
    ['shiftKey', 'Shift', 16],
    ['metaKey', 'Meta', 91],
  ]);
  /** @type {Map<string, Link.ScrollDistance>} */
  const SCROLLS = new Map(
    Object.entries({
      ArrowUp: { pixels: -40 },
      ArrowDown: { pixels: 40 },
      PageUp: 'up',
      PageDown: 'down',
      Home: 'top',
      End: 'bottom',
      ' ': 'down',
    }),
  );
  const BUTTON = 'button,summary,input:is([type=button],[type=submit],[type=reset],[type=image])';

  /** @type {(element: Element) => boolean} */
  const takesText = (element) => states.isEditor(element) || (states.isTextField(element) && element.type !== 'range');
  const target = () => dom.focused() ?? document.documentElement;

  /** @type {(type: string, stroke: Stroke) => boolean} */
  function send(type, { key, code, keyCode, modifiers }) {
    const charCode = type !== 'keypress' ? 0 : key === 'Enter' ? 13 : (key.codePointAt(0) ?? 0);
    const legacy = { charCode, keyCode: charCode || keyCode, which: charCode || keyCode };
    return target().dispatchEvent(
      new KeyboardEvent(type, {
        bubbles: true,
        cancelable: true,
        composed: true,
        view: window,
        key,
        code,
        ...legacy,
        ...modifiers,
      }),
    );
  }

  /**
   * https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#implicit-submission
   * @type {(field: HTMLInputElement) => void}
   */
  function submitFrom(field) {
    editing.commit(field);
    const { form } = field;
    if (!form) return;
    const all = /** @type {Document} */ (field.getRootNode()).querySelectorAll('button,input');
    const controls = /** @type {HTMLInputElement[]} */ ([...all]).filter((control) => control.form === form);
    const submitter = controls.find(({ type }) => type === 'submit' || type === 'image');
    if (submitter) submitter.click();
    else if (
      controls.filter((control) => control instanceof HTMLInputElement && states.isTextField(control)).length <= 1
    ) {
      HTMLFormElement.prototype.requestSubmit.call(form);
    }
  }

  /** @type {(element: Element, shift: boolean) => void} */
  function enter(element, shift) {
    if (dom.matches(element, `${BUTTON},a[href]`)) /** @type {HTMLElement} */ (element).click();
    else if (element instanceof HTMLInputElement) submitFrom(element);
    else if (element instanceof HTMLTextAreaElement) editing.edit(element, 'insertLineBreak', 'insertLineBreak');
    else if (takesText(element)) {
      const kind = shift ? 'insertLineBreak' : 'insertParagraph';
      editing.edit(element, kind, kind);
    }
  }

  function dismiss() {
    const popover = [...document.querySelectorAll(':popover-open:not([popover=manual])')].pop();
    if (popover instanceof HTMLElement) return popover.hidePopover();
    const dialog = dom.closest(dom.focused(), 'dialog:modal') ?? [...document.querySelectorAll('dialog:modal')].pop();
    if (!(dialog instanceof HTMLDialogElement) || dialog.getAttribute('closedby') === 'none') return;
    if (dialog.dispatchEvent(new Event('cancel', { cancelable: true }))) dialog.close();
  }

  /**
   * Arrow keys on a control that steps through values. Returns whether it was one.
   * @type {(element: Element, key: string) => boolean}
   */
  function step(element, key) {
    const forward = key === 'ArrowDown' || key === 'ArrowRight' ? 1 : -1;
    if (element instanceof HTMLSelectElement) {
      const options = [...element.options].filter((option) => option.selected || !option.matches(':disabled'));
      const next = options[options.findIndex((option) => option.selected) + forward];
      if (next) editing.assign(element, () => Object.assign(element, { selectedIndex: next.index }));
      return true;
    }
    if (!(element instanceof HTMLInputElement)) return false;
    if (element.type === 'radio') {
      const radios = states.radiosOf(element);
      const next = radios.at((radios.indexOf(element) + forward) % radios.length);
      if (next) Bridge.focus.moveTo(next);
      next?.click();
      return true;
    }
    const steps = element.type === 'range' || (element.type === 'number' && /Up|Down/.test(key));
    if (steps && !element.readOnly && element.step !== 'any')
      editing.assign(element, () => element.stepUp(/Up|Right/.test(key) ? 1 : -1));
    return steps;
  }

  /** @type {(element: Element, key: string, shift: boolean) => void} */
  function shortcut(element, key, shift) {
    if (key === 'a') editing.selectAll(element);
    if (key === 'c' || key === 'x') Bridge.tracker.ask('copy', key === 'c' ? 'copy' : 'cut');
    if (!takesText(element)) return;
    if (key === 'y' || (key === 'z' && shift)) editing.edit(element, 'historyRedo', 'redo');
    else if (key === 'z') editing.edit(element, 'historyUndo', 'undo');
    const format =
      states.isEditor(element) &&
      new Map([
        ['b', 'Bold'],
        ['i', 'Italic'],
        ['u', 'Underline'],
      ]).get(key);
    if (format) editing.edit(element, `format${format}`, format.toLowerCase());
  }

  /** Moves the caret or deletes. @type {(element: Element, stroke: Stroke) => void} */
  function editWith(element, stroke) {
    const { direction, unit, deletes } = bindings.motionOf(stroke) ?? {};
    const move = (/** @type {string} */ alter) => getSelection()?.modify(alter, direction, unit);
    if (!direction) return;
    if (!deletes) return move(stroke.modifiers?.shiftKey ? 'extend' : 'move');
    const isCaret = editing.isPlain(element)
      ? element.selectionStart === element.selectionEnd
      : getSelection()?.isCollapsed;
    const widen = unit !== 'character' && isCaret ? () => move('extend') : undefined;
    editing.edit(element, deletes, direction === 'forward' ? 'forwardDelete' : 'delete', undefined, widen);
  }

  /** @type {(stroke: Stroke) => void} */
  function perform(stroke) {
    const { key, modifiers: { shiftKey: shift = false, ctrlKey, metaKey, altKey } = {} } = stroke;
    const element = target();
    const command = ctrlKey || metaKey;
    if ([...key].length === 1) {
      if (bindings.isShortcut(stroke)) return shortcut(element, key.toLowerCase(), shift);
      if (command) return takesText(element) ? editWith(element, stroke) : undefined;
      if (altKey || !send('keypress', stroke)) return;
      if (takesText(element)) return editing.edit(element, 'insertText', 'insertText', key);
      if (dom.matches(element, `${BUTTON},input,select`)) return;
    }
    if (key === 'Enter') return send('keypress', stroke) && !command ? enter(element, shift) : undefined;
    if (key === 'Tab') return command || altKey ? undefined : Bridge.focus.tab(shift);
    if (key === 'Escape') return dismiss();
    if (key.startsWith('Arrow') && step(element, key)) return;
    if (!takesText(element)) {
      const distance = SCROLLS.get(key);
      if (distance)
        Bridge.scroll.move(
          Bridge.focus.isNothing(element) ? Bridge.scrollers.main() : Bridge.scrollers.around(element),
          distance,
        );
      return;
    }
    editWith(element, stroke);
  }

  /** @type {(stroke: Stroke, pacer: Pacer, options?: { isText?: boolean }) => Promise<void>} */
  async function stroke(stroke, pacer, { isText = false } = {}) {
    const { modifiers = {} } = stroke;
    const held = MODIFIER_KEYS.filter(([flag]) => modifiers[flag]).map(([, key, keyCode]) => ({
      key,
      code: `${key}Left`,
      keyCode,
      modifiers,
    }));
    const allowed = await pacer.step(() => {
      if (isText) Bridge.typing.beforeKey(stroke.key);
      for (const modifier of held) send('keydown', modifier);
      return send('keydown', stroke);
    });
    if (allowed)
      await pacer.step(() => {
        if (isText) Bridge.typing.beforeKey(stroke.key);
        perform(stroke);
      });
    await pacer.step(() => {
      const element = target();
      const activates = stroke.key === ' ' && dom.matches(element, `${BUTTON},input:is([type=checkbox],[type=radio])`);
      if (send('keyup', stroke) && allowed && activates) /** @type {HTMLElement} */ (element).click();
      for (const modifier of held.toReversed()) send('keyup', { ...modifier, modifiers: {} });
    });
  }

  /** A whole stroke within one task, for keys that only move the caret. @type {(stroke: Stroke) => void} */
  function tap(stroke) {
    if (send('keydown', stroke)) perform(stroke);
    send('keyup', stroke);
  }

  return { stroke, send, tap };
})();

// Entering a whole text: focusing a field, replacing or pasting its contents, and leaving it.
Bridge.fill = (() => {
  const { dom, states } = Bridge;
  const { fieldOf, isPlain, isPicked, isFormatted, dispatchInput, edit, edited, commit, selectAll } = Bridge.editing;
  const { inertHtml, plainText } = Bridge.markup;

  /**
   * Focuses a field for typing. A caret that is already in it stays where it is.
   * @type {(field: HTMLElement, pacer: Pacer) => Promise<void>}
   */
  async function enter(field, pacer) {
    if (dom.focused() === field) return;
    await pacer.step(() => {
      Bridge.focus.moveTo(field);
      if (Bridge.drawnEditor.of(field)) return;
      if (!states.isTextField(field)) selectAll(field);
      else if (field.selectionStart !== null) return field.setSelectionRange(field.value.length, field.value.length);
      else field.select();
      getSelection()?.collapseToEnd();
      if (states.isTextField(field)) getSelection()?.modify('move', 'forward', 'documentboundary');
    }, 'focus');
    await dom.nextFrame();
  }

  /** @type {(field: HTMLElement, pacer: Pacer) => Promise<void>} */
  async function selectContents(field, pacer) {
    await pacer.step(() => Bridge.focus.moveTo(field));
    if (isPlain(field)) return pacer.step(() => field.select());
    // An editor may draw only part of its document, and selects the whole on its own shortcut.
    await Bridge.keys.stroke(Bridge.bindings.selectAll(), pacer);
    await dom.nextFrame();
  }

  /**
   * Leaves the field, unless that would close the suggestions that the text was entered for. A code editor is read
   * first, and its caret put back.
   * @type {(field: HTMLElement, pacer: Pacer, caret?: number) => Promise<void>}
   */
  async function finish(field, pacer, caret = Infinity) {
    if (dom.focused() === field && Bridge.codeEditor.is(field)) {
      await dom.nextFrame().then(dom.nextFrame);
      await Bridge.codeEditor.moveTo(await Bridge.codeEditor.read(field, pacer), caret, pacer);
    }
    const suggests = dom.matches(
      field,
      '[role=combobox],[role=searchbox],[type=search],[list],[aria-autocomplete]:not([aria-autocomplete=none])',
    );
    await pacer.step(() => {
      commit(field);
      if (!suggests) Bridge.focus.leave(field);
    });
  }

  /** @type {(field: HTMLInputElement | HTMLTextAreaElement, text: string, pacer: Pacer) => Promise<void>} */
  async function replace(field, text, pacer) {
    const inputType = text ? 'insertText' : 'deleteContentBackward';
    await pacer.step(() => {
      if (!isPicked(field) && !dispatchInput(field, 'beforeinput', inputType, text || null)) return;
      field.value = field.maxLength >= 0 && !isFormatted(field) ? text.slice(0, field.maxLength) : text;
      dispatchInput(field, 'input', inputType, text || null);
    });
    // Older pages look at a field only when a key comes up. This is the key of a phone's keyboard.
    await pacer.step(() => Bridge.keys.send('keyup', { key: 'Unidentified', code: '', keyCode: 229 }));
    await pacer.step(() => field.dispatchEvent(new Event('change', { bubbles: true })));
  }

  /** @type {(field: Element) => field is HTMLInputElement} */
  const isDrawnSlider = (field) =>
    field instanceof HTMLInputElement &&
    field.type === 'range' &&
    field.step !== 'any' &&
    Bridge.drawnEditor.isUnseen(field);

  /**
   * A slider that a library draws may show a new value, and tell its app only when a gesture ends. So a key takes the
   * last step.
   * @type {(field: HTMLInputElement, text: string, pacer: Pacer) => Promise<void>}
   */
  async function slide(field, text, pacer) {
    const neighbour = Object.assign(/** @type {HTMLInputElement} */ (field.cloneNode()), { value: text });
    const { value } = neighbour;
    neighbour.stepDown();
    const rises = neighbour.value !== value;
    if (!rises) neighbour.stepUp();
    await pacer.step(() => {
      field.value = neighbour.value;
      field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
    });
    await dom.nextFrame();
    const [key, keyCode] = rises ? ['ArrowUp', 38] : ['ArrowDown', 40];
    if (dom.focused() === field) await Bridge.keys.stroke({ key, code: key, keyCode }, pacer);
  }

  /** @type {(field: HTMLElement, text: string, pacer: Pacer) => Promise<void>} */
  async function fill(field, text, pacer) {
    await selectContents(field, pacer);
    if (isPlain(field)) {
      await (isDrawnSlider(field) ? slide(field, text, pacer) : replace(field, text, pacer));
      edited.delete(field);
    } else await overwrite(field, text, pacer);
    await finish(field, pacer);
  }

  /**
   * Puts a text in the place of an editor's selection. A code editor would indent typed text, and close its brackets.
   * @type {(field: HTMLElement, text: string, pacer: Pacer) => Promise<void>}
   */
  async function overwrite(field, text, pacer) {
    Bridge.typing.requireFocus();
    if (text.includes('\n') || (text && Bridge.codeEditor.is(field))) await paste(field, text, false, pacer);
    else if (text) await pacer.step(() => edit(field, 'insertText', 'insertText', text));
    else await Bridge.keys.stroke({ key: 'Backspace', code: 'Backspace', keyCode: 8 }, pacer);
  }

  /** @type {(target: Element, text: string, isHtml: boolean, pacer: Pacer) => Promise<void>} */
  async function paste(target, text, isHtml, pacer) {
    const plain = isHtml ? plainText(text) : text;
    await pacer.step(() => {
      Bridge.typing.requireFocus();
      // The event is made in the page's world, since Firefox hides from a page the data that an extension set.
      /** @type {[string, string][]} */
      const formats = [['text/plain', plain]];
      if (isHtml) formats.push(['text/html', inertHtml(text).body.innerHTML]);
      if (Bridge.tracker.ask('paste', formats) === false) return;
      if (isHtml && states.isEditor(target))
        edit(target, 'insertFromPaste', 'insertHTML', inertHtml(text).body.innerHTML);
      else if (fieldOf(target) === target) edit(target, 'insertFromPaste', 'insertText', plain);
    });
  }

  /** Focuses whatever keys for an element should go to. @type {(element: Element, pacer: Pacer) => Promise<void>} */
  async function focusOn(element, pacer) {
    const field = fieldOf(element);
    if (field === element) await enter(field, pacer);
    else if (!Bridge.focus.isNothing(element))
      await pacer.step(() => Bridge.focus.moveTo(Bridge.focus.focusableAround(element)), 'focus');
  }

  return { focusOn, selectContents, finish, fill, overwrite, paste };
})();

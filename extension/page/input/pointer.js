// Synthetic mouse input, in the order that a browser sends it.
Bridge.pointer = (() => {
  const { dom } = Bridge;
  // The mouse's own id, which `setPointerCapture` accepts.
  const POINTER_ID = chrome.dom ? 1 : 0;
  /** @type {Element | null} */
  let hovered = null;

  /** @type {(point: Point, more?: PointerEventInit) => PointerEventInit} */
  const initAt = ({ x, y }, more) => ({
    bubbles: true,
    cancelable: true,
    composed: true,
    view: window,
    clientX: x,
    clientY: y,
    screenX: x + screenX,
    screenY: y + screenY,
    pointerId: POINTER_ID,
    pointerType: 'mouse',
    isPrimary: true,
    ...more,
  });

  /**
   * Whether the page left the event's default action alone.
   * @type {(target: Element, type: string, init: PointerEventInit) => boolean}
   */
  function send(target, type, init) {
    const isPointer = type.startsWith('pointer') || /^(click|auxclick|contextmenu)$/.test(type);
    const pressure = init.buttons ? 0.5 : 0;
    return EventTarget.prototype.dispatchEvent.call(
      target,
      isPointer ? new PointerEvent(type, { ...init, pressure }) : new MouseEvent(type, init),
    );
  }

  /** @type {(next: Element, init: PointerEventInit) => void} */
  function moveOver(next, init) {
    const previous = hovered?.isConnected ? hovered : null;
    hovered = next;
    const [from, to] = [dom.lineage(previous), dom.lineage(next)];
    for (const kind of previous === next ? [] : ['pointer', 'mouse']) {
      const quiet = { ...init, bubbles: false, cancelable: false, composed: false };
      if (previous) send(previous, `${kind}out`, { ...init, relatedTarget: next });
      for (const outer of from) if (!to.includes(outer)) send(outer, `${kind}leave`, { ...quiet, relatedTarget: next });
      send(next, `${kind}over`, { ...init, relatedTarget: previous });
      for (const outer of to.toReversed())
        if (!from.includes(outer)) send(outer, `${kind}enter`, { ...quiet, relatedTarget: previous });
    }
    send(next, 'pointermove', { ...init, button: -1 });
    send(next, 'mousemove', init);
  }

  /** @type {(target: Element, point: Point) => void} */
  function placeCaret(target, { x, y }) {
    const position = Bridge.states.isEditor(target) && document.caretPositionFromPoint?.(x, y);
    if (position) getSelection()?.collapse(position.offsetNode, position.offset);
    // A press on plain content ends a selection, and a label ignores its click while there is one.
    else if (
      !dom.closest(target, 'a,button,input,textarea,select,[role=button]') &&
      !Bridge.states.isTextField(dom.focused() ?? target)
    )
      getSelection()?.removeAllRanges();
  }

  /** What a third press selects: a field's line, or the text between line breaks. @type {(target: Element, point: Point) => void} */
  function selectParagraph(target, { x, y }) {
    const caret = document.caretPositionFromPoint(x, y);
    if (target instanceof HTMLInputElement) return target.select();
    if (target instanceof HTMLTextAreaElement) {
      const [{ value }, at] = [target, caret?.offset ?? 0];
      return target.setSelectionRange(value.slice(0, at).lastIndexOf('\n') + 1, `${value}\n`.indexOf('\n', at));
    }
    const { userSelect } = getComputedStyle(target);
    if (!caret || !(caret.offsetNode instanceof Text) || userSelect === 'none') return;
    const block = Bridge.selection.blockAround(caret.offsetNode);
    const { text, rangeOf, offsetOf } = Bridge.words.flatten(block ?? target);
    const at = offsetOf(caret.offsetNode) + caret.offset;
    const range = rangeOf(text.slice(0, at).lastIndexOf('\n') + 1, `${text}\n`.indexOf('\n', at));
    getSelection()?.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
  }

  /**
   * Presses the button. Returns whether mouse events follow the pointer events.
   * @type {(target: Element, point: Point, init: PointerEventInit, pacer: Pacer) => Promise<boolean>}
   */
  async function press(target, point, init, pacer) {
    const mouse = await pacer.step(() => send(target, 'pointerdown', { ...init, detail: 0 }));
    // Cancelling pointerdown, as menus do that move the focus themselves, is taken to cancel the focus too.
    if (!mouse) return false;
    const allowed = await pacer.withinTask(() => send(target, 'mousedown', init));
    await pacer.step(() => {
      if (!allowed || !target.isConnected) return;
      Bridge.focus.moveTo(Bridge.focus.focusableAround(target));
      if (init.detail === 3) selectParagraph(target, point);
      else placeCaret(target, point);
    }, 'focus');
    return true;
  }

  /** @type {(element: Element, point: Point, click: Partial<Link.Click>, pacer: Pacer) => Promise<void>} */
  async function click(element, point, { right, count = 1, modifiers }, pacer) {
    const aimed = dom.hit(point.x, point.y);
    const under = () => {
      let hit = dom.hit(point.x, point.y);
      if (!hit || !Bridge.aim.reaches(element, hit)) return null;
      // The pointer's arrival may have put one of a row's own buttons under it.
      const inner = Bridge.aim.innerControl(element, hit);
      if (inner && inner !== Bridge.aim.innerControl(element, aimed) && !inner.contains(aimed))
        hit = aimed?.isConnected ? aimed : element;
      // A box that lies under its own drawing is toggled only by a click on itself or its label.
      return dom.matches(element, 'input:is([type=checkbox],[type=radio])') && !dom.closest(hit, 'label')
        ? element
        : hit;
    };
    await pacer.step(() => moveOver(under() ?? element, initAt(point, modifiers)), 'pointerMove');
    Bridge.watch.current()?.beforePress(Bridge.aim.controlOf(element));
    const button = right ? 2 : 0;
    for (let detail = 1; detail <= count; detail++) {
      const target = under() ?? (detail === 1 && element.isConnected ? element : null);
      if (!target) return;
      const up = initAt(point, { ...modifiers, button, detail });
      const mouse = await press(target, point, { ...up, buttons: right ? 2 : 1 }, pacer);
      if (right) await pacer.step(() => send(target, 'contextmenu', { ...up, buttons: 2 }));
      // The press may have replaced the node under the pointer.
      const released = () => (target.isConnected ? target : (under() ?? element));
      await pacer.step(() => {
        send(released(), 'pointerup', { ...up, detail: 0 });
        if (mouse) send(released(), 'mouseup', up);
      });
      await pacer.step(() => send(released(), right ? 'auxclick' : 'click', up));
      if (detail === 2) await pacer.step(() => send(released(), 'dblclick', up));
    }
  }

  /** @type {(element: Element, point: Point, pacer: Pacer) => Promise<void>} */
  const hover = (element, point, pacer) =>
    pacer.step(() => {
      const hit = dom.hit(point.x, point.y) ?? element;
      moveOver(hit, initAt(point));
      Bridge.changes.touch(Bridge.hover.rest(hit).reached, Bridge.tracker.trace());
    });

  return { click, hover, press, moveOver, send, initAt };
})();

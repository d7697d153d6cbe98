// Tells the person's input from an agent's. Only theirs and the debugger's is trusted, and the worker announces the latter.
Bridge.person = (() => {
  const { dom, states } = Bridge;
  /** As long as a call to the debugger may take. */
  const ANNOUNCED_MS = 10_000;
  /** For this long after their last input, the person's next key goes back to the field that they were in. */
  const PLACE_KEPT_MS = 30_000;
  /** @type {{ type: RealEvent, until: number } | null} */
  let announced = null;
  /** @type {{ field: HTMLElement, range?: Range } | null} An editor, unlike a text field, forgets its caret. */
  let place = null;
  let lastInput = -Infinity;
  let isDisowned = false;
  /** @type {AbortController | undefined} */
  let listening;

  /** @type {(event: Event) => boolean} */
  function isPersons(event) {
    // Chromium fills in a saved password with key events that are plain ones.
    if (!event.isTrusted || isDisowned || !(event instanceof UIEvent)) return false;
    const expected = announced && performance.now() < announced.until ? announced : null;
    // These also follow from the debugger's input. Alone they are dictation, or a long drag.
    if (event.type === 'beforeinput') return !expected;
    if (event.type === 'pointermove') return !expected && /** @type {PointerEvent} */ (event).buttons > 0;
    if (expected?.type !== event.type) return true;
    expected.type = 'other';
    return false;
  }

  const isRecent = () => performance.now() - lastInput < PLACE_KEPT_MS;

  /** Calls `onInput` for each input of the person's, until `stop`. @type {(onInput: () => void) => void} */
  function listen(onInput) {
    listening = new AbortController();
    if (navigator.userActivation.isActive) lastInput = performance.now();
    const hear = (/** @type {Event} */ event) => {
      if (!isPersons(event)) return;
      onInput();
      if (event.type === 'keydown' && isRecent()) returnToPlace();
      if (event.type !== 'wheel') place = null;
      lastInput = performance.now();
    };
    for (const type of ['keydown', 'beforeinput', 'pointerdown', 'pointermove', 'wheel'])
      addEventListener(type, hear, { capture: true, passive: true, signal: listening.signal });
  }

  /** The debugger is about to send an event here, or with null has finished. @type {(type: RealEvent | null) => void} */
  function announce(type) {
    announced = type && { type, until: performance.now() + ANNOUNCED_MS };
  }

  /** Runs an agent's edit, whose events Firefox marks as trusted. @type {(edit: () => boolean) => boolean} */
  function disown(edit) {
    isDisowned = true;
    try {
      return edit();
    } finally {
      isDisowned = false;
    }
  }

  /** The field in which the person may only have paused, half way through a password. */
  function pausedIn() {
    const field = /** @type {HTMLElement | null} */ (dom.focused());
    return isRecent() && field && states.takesText(field) ? field : null;
  }

  /** Before an agent moves the focus. */
  function keepPlace() {
    const [field, selection] = [pausedIn(), getSelection()];
    if (place || !field) return;
    const hasCaret = !states.isTextField(field) && selection?.rangeCount;
    place = { field, range: hasCaret ? selection.getRangeAt(0).cloneRange() : undefined };
  }

  function returnToPlace() {
    if (!place || dom.focused() === place.field) return;
    const { field, range } = place;
    field.focus();
    if (range)
      getSelection()?.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
  }

  return {
    isAtWork: () => performance.now() - lastInput < 3000,
    listen,
    stop: () => listening?.abort(),
    announce,
    disown,
    pausedIn,
    keepPlace,
  };
})();

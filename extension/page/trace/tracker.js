// The isolated world's end of the event bus to causes.js, which runs in the page's world.
Bridge.tracker = (() => {
  const { doc } = Bridge.dom;
  const CHANNEL = `bridge${doc}`;
  /** @type {Node | null | undefined} */
  let bus;
  /** @type {any} */
  let answer;
  /** @type {HTMLInputElement | undefined} */
  let picker;

  /** @type {(event: Event) => void} */
  function hear(event) {
    const told = JSON.parse(/** @type {CustomEvent} */ (event).detail);
    if ('dialog' in told) chrome.runtime.sendMessage({ dialog: told.dialog, doc }).catch(() => {});
    else ({ answer } = told);
  }

  /** Cancelling the event tells causes.js that it is wanted. @type {(event: Event) => void} */
  function accept(event) {
    event.preventDefault();
    bus = /** @type {Element} */ (/** @type {FocusEvent} */ (event).relatedTarget).shadowRoot?.firstChild;
    bus?.addEventListener('tell', hear);
    bus?.addEventListener('picker', (asked) => {
      const field = /** @type {FocusEvent} */ (asked).relatedTarget;
      if (field instanceof HTMLInputElement) picker = field;
    });
  }

  /** Lets one causes.js in. One that arrives twice, or after `uninstall`, wraps nothing. */
  function invite() {
    if (!bus) addEventListener(CHANNEL, accept, { once: true });
  }

  function uninstall() {
    removeEventListener(CHANNEL, accept);
    ask('uninstall');
    bus = null;
  }

  /**
   * Undefined where the page runs no scripts.
   * @type {<Q extends keyof TrackerQuestions>(question: Q, argument?: TrackerQuestions[Q]['argument']) => TrackerQuestions[Q]['answer'] | undefined}
   */
  function ask(question, argument) {
    answer = undefined;
    bus?.dispatchEvent(new CustomEvent('ask', { detail: JSON.stringify([question, argument]) }));
    return answer;
  }

  /** The file input whose picker the page tried to open. */
  function takePicker() {
    const field = picker;
    picker = undefined;
    return field;
  }

  /**
   * Files in a form that the page's drop handlers can read.
   * @type {(data: DataTransfer) => DataTransfer}
   */
  function readable(data) {
    if (chrome.dom) return data;
    let filled = data;
    const take = (/** @type {Event} */ event) => {
      filled = /** @type {DragEvent} */ (event).dataTransfer ?? data;
    };
    bus?.addEventListener('filled', take, { once: true });
    const carrier = Object.assign(document.createElement('input'), { type: 'file', files: data.files });
    bus?.dispatchEvent(new FocusEvent('transfer', { relatedTarget: carrier }));
    return filled;
  }

  return { invite, uninstall, isInstalled: () => !!bus, ask, takePicker, readable };
})();

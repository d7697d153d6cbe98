// The isolated world's end of the line to causes.js.
Bridge.tracker = (() => {
  const [high, low] = crypto.getRandomValues(new Uint32Array(2));
  /** Names this document in every input, so that none can land in its successor. */
  const doc = (high % 2 ** 20) * 2 ** 32 + low;
  /** @type {Node | null | undefined} */
  let line;
  /** @type {any} */
  let answer;
  /** @type {HTMLInputElement | undefined} */
  let picker;

  /** @type {(event: Event) => void} */
  function hear(event) {
    const told = JSON.parse(/** @type {CustomEvent} */ (event).detail);
    if (told.dialog) told.dialog.text = Bridge.secrets.scrub(String(told.dialog.text));
    if ('dialog' in told) chrome.runtime.sendMessage({ dialog: told.dialog, doc }).catch(() => {});
    else ({ answer } = told);
  }

  addEventListener(
    `bridge${doc}`,
    (event) => {
      line = /** @type {Element} */ (/** @type {FocusEvent} */ (event).relatedTarget).shadowRoot?.firstChild;
      line?.addEventListener('tell', hear);
      line?.addEventListener('picker', (asked) => {
        const field = /** @type {FocusEvent} */ (asked).relatedTarget;
        if (field instanceof HTMLInputElement) picker = field;
      });
    },
    { once: true },
  );

  /**
   * Undefined where the page runs no scripts.
   * @type {(question: string, argument?: unknown) => any}
   */
  function ask(question, argument) {
    answer = undefined;
    line?.dispatchEvent(new CustomEvent('ask', { detail: JSON.stringify([question, argument]) }));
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
   * @type {(own: DataTransfer) => DataTransfer}
   */
  function readable(own) {
    if (chrome.dom) return own;
    let filled = own;
    const take = (/** @type {Event} */ event) => {
      filled = /** @type {DragEvent} */ (event).dataTransfer ?? own;
    };
    line?.addEventListener('filled', take, { once: true });
    const carrier = Object.assign(document.createElement('input'), { type: 'file', files: own.files });
    line?.dispatchEvent(new FocusEvent('transfer', { relatedTarget: carrier }));
    return filled;
  }

  return { doc, ask, takePicker, readable };
})();

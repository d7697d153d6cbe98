/**
 * Stands in for the clipboard during an action: the person's is neither written nor read. What the page would write
 * is told instead, and what it reads is what the agent last copied or pasted.
 * @param {string} channel
 */
export function standInForClipboard(channel) {
  const { execCommand } = Document.prototype;
  /** @type {[string, string][]} Each type with its data. */
  let held = [];

  function focused() {
    let element = document.activeElement;
    while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
    return element;
  }

  function selectedText() {
    const field = focused();
    if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return String(getSelection());
    if (field.selectionStart === null) return String(getSelection());
    return field.type === 'password' ? '' : field.value.slice(field.selectionStart, field.selectionEnd ?? 0);
  }

  /** @type {(type: string, formats?: [string, string][]) => ClipboardEvent} */
  function send(type, formats = []) {
    const init = { bubbles: true, cancelable: true, composed: true, clipboardData: new DataTransfer() };
    const event = new ClipboardEvent(type, init);
    for (const format of formats) event.clipboardData?.setData(...format);
    (focused() ?? document).dispatchEvent(event);
    return event;
  }

  /** What the browser would put on the clipboard, once the page has had its say. @type {(type: string) => string} */
  function take(type) {
    const { defaultPrevented, clipboardData } = send(type);
    return defaultPrevented ? (clipboardData?.getData('text/plain') ?? '') : selectedText();
  }

  /** @type {(kit: TrackerKit, text: string, trace?: Link.Trace) => void} */
  function write(kit, text, trace) {
    held = [['text/plain', text]];
    kit.note({ kind: 'copied', copy: text }, trace);
  }

  /** @type {(kit: TrackerKit, type: string) => void} */
  function copy(kit, type) {
    const text = take(type);
    if (text) write(kit, text);
    if (text && type === 'cut' && selectedText() === text) execCommand.call(document, 'delete');
  }

  /** @type {(kit: TrackerKit) => Promise<[string, string][]>} */
  async function read(kit) {
    if (held.length) return held;
    kit.note({ kind: 'prompted', prompt: 'clipboard' });
    const refusal = new DOMException('Read permission denied.', 'NotAllowedError');
    kit.rejections.add(refusal);
    throw refusal;
  }

  /** @param {TrackerKit} kit */
  function follow(kit) {
    // While the person gives no input, code that cannot be traced is not theirs either.
    const isAgents = () => kit.descends(kit.known()) || (kit.run().isActive && !kit.run().isInterrupted);
    /** @type {(name: string, instead: (given: Any) => unknown) => void} */
    const replace = (name, instead) =>
      kit.wrap(window.Clipboard?.prototype, name, async (original, _, args) =>
        isAgents() ? instead(args[0]) : original(...args),
      );
    replace('writeText', (text) => write(kit, String(text)));
    replace('write', async (items) => {
      const [trace, item] = [kit.trace(), [...items].find(({ types }) => types.includes('text/plain'))];
      write(kit, item ? await (await item.getType('text/plain')).text() : '', trace);
      kit.resume(trace);
    });
    replace('readText', async () => (await read(kit))[0][1]);
    replace('read', async () => {
      const blobs = (await read(kit)).map(([type, data]) => [type, new Blob([data], { type })]);
      return [new ClipboardItem(Object.fromEntries(blobs))];
    });
    kit.wrap(Document.prototype, 'execCommand', (original, _, args) => {
      const type = String(args[0]).toLowerCase();
      if (!/^(copy|cut)$/.test(type) || !isAgents()) return original(...args);
      copy(kit, type);
      return true;
    });
    // A real key, or a function that the page has kept, gets this far. A cancelled event with no data writes nothing.
    const divert = (/** @type {Event} */ event) => {
      if (!event.isTrusted || !kit.run().options.trusted || !isAgents()) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      copy(kit, event.type);
    };
    for (const type of ['copy', 'cut']) {
      addEventListener(type, divert, true);
      kit.onDisarm(() => removeEventListener(type, divert, true));
    }
  }

  const join = (/** @type {any} */ { detail }) => {
    /** @type {TrackerKit | null} */
    const kit = detail;
    if (!kit || kit.followers.has('clipboard')) return;
    kit.followers.set('clipboard', follow);
    kit.answers.selected = () => take('copy');
    kit.answers.copy = (type) => copy(kit, type);
    kit.answers.paste = (formats) => {
      held = formats;
      return !send('paste', formats).defaultPrevented;
    };
  };
  addEventListener(`${channel}kit`, join, { once: true });
}

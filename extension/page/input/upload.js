// Handing files to an input, to the input behind a picker button, or to a drop zone.
Bridge.upload = (() => {
  const { dom } = Bridge;
  /** @type {Map<number, Blob[]>} Pieces of each file, by its place in the upload. As blobs they are not in the page's memory. */
  const staged = new Map();

  /** @type {(message: Link.FilePiece & { doc: number }, sender: unknown, respond: (isTaken: true) => void) => undefined} */
  function receive({ doc, index, number, data }, _, respond) {
    if (doc !== dom.doc) return;
    const binary = atob(data);
    const bytes = new Uint8Array(binary.length);
    for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
    staged.set(index, Object.assign(staged.get(index) ?? [], { [number]: new Blob([bytes]) }));
    respond(true);
  }

  function forget() {
    staged.clear();
    if (chrome.runtime?.id) chrome.runtime.onMessage.removeListener(receive);
  }

  function awaitFiles() {
    forget();
    chrome.runtime.onMessage.addListener(receive);
  }

  /** @type {(element: Element) => HTMLInputElement | undefined} */
  function inputOf(element) {
    const inner = (dom.shadow(element) ?? element).querySelectorAll('input[type=file]');
    const candidates = [
      element,
      Reflect.get(dom.closest(element, 'label') ?? {}, 'control'),
      inner.length === 1 && inner[0],
    ];
    return candidates.find((candidate) => candidate instanceof HTMLInputElement && candidate.type === 'file');
  }

  /** @type {(input: HTMLInputElement, count: number) => void} */
  function requireRoom(input, count) {
    Bridge.aim.requireEnabled(input);
    if (count > 1 && !input.multiple) throw new dom.Refusal('bad_value', 'takes one file only');
  }

  /** @type {(element: Element, point: Point, pacer: Pacer) => Promise<HTMLInputElement | undefined>} */
  async function openPicker(element, point, pacer) {
    /** @type {HTMLInputElement | undefined} */
    let picked;
    const intercept = (/** @type {Event} */ event) => {
      const [target] = event.composedPath();
      if (!(target instanceof HTMLInputElement) || target.type !== 'file') return;
      event.preventDefault();
      picked = target;
    };
    Bridge.tracker.takePicker();
    addEventListener('click', intercept, true);
    try {
      await Bridge.pointer.click(element, point, {}, pacer);
      for (let frame = 0; frame < 15 && !picked; frame++) {
        picked = Bridge.tracker.takePicker();
        if (!picked) await dom.nextFrame();
      }
    } finally {
      removeEventListener('click', intercept, true);
    }
    return picked;
  }

  /** @type {(element: Element, point: Point, data: DataTransfer, pacer: Pacer) => Promise<boolean>} */
  async function drop(element, point, data, pacer) {
    const carry = new Bridge.drag.Carry(Bridge.tracker.readable(data));
    await pacer.step(() => carry.moveTo(dom.hit(point.x, point.y) ?? element, point), 'pointerMove');
    await pacer.step(() => carry.drop(point), carry.accepted ? 'input' : 'pointerMove');
    return carry.accepted;
  }

  /** @type {(element: Element, point: Point, files: Link.FileName[], pacer: Pacer) => Promise<Link.InputResult>} */
  async function upload(element, point, files, pacer) {
    const data = new DataTransfer();
    for (const [index, { name, mime }] of files.entries())
      data.items.add(new File(staged.get(index) ?? [], name, { type: mime }));
    forget();
    let input = inputOf(element);
    const isButton = !!dom.closest(element, 'button,a,[role=button],[role=menuitem]');
    if (!input && !isButton && (await drop(element, point, data, pacer))) return { files: 'dropped' };
    input ??= await openPicker(element, point, pacer);
    if (!input) return { files: isButton && (await drop(element, point, data, pacer)) ? 'dropped' : 'refused' };
    const receiver = input;
    requireRoom(receiver, files.length);
    await pacer.step(() => Bridge.editing.assign(receiver, () => Object.assign(receiver, { files: data.files })));
    return { files: receiver.files?.length === files.length && receiver.isConnected ? 'held' : 'taken' };
  }

  return { awaitFiles, forget, inputOf, requireRoom, upload };
})();

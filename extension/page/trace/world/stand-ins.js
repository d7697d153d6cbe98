/**
 * Supplies what the browser withholds from synthetic input: file pickers, pointer capture, and files that a page can read.
 * @param {string} channel
 */
export function supplyStandIns(channel) {
  /** @param {TrackerKit} kit */
  function follow(kit) {
    const isActing = () => kit.run().isActive && !kit.run().isInterrupted;
    kit.wrap(HTMLInputElement.prototype, 'click showPicker', (original, field, args) =>
      field.type === 'file' && isActing() && kit.run().options.interceptPickers
        ? void kit.bus.dispatchEvent(new FocusEvent('picker', { relatedTarget: field }))
        : original(...args),
    );
    kit.wrap(window, 'showOpenFilePicker', (original, _, args) =>
      isActing() && kit.run().options.interceptPickers ? pick(kit, !!args[0]?.multiple) : original(...args),
    );
    /** @type {(name: string, fake: (element: Element) => unknown) => void} */
    const fakeCapture = (name, fake) =>
      kit.wrap(Element.prototype, name, (original, element, args) =>
        isActing() && !kit.run().options.trusted ? fake(element) : original(...args),
      );
    fakeCapture('setPointerCapture', (captor) => void Object.assign(kit.run(), { captor }));
    fakeCapture('releasePointerCapture', () => void Object.assign(kit.run(), { captor: undefined }));
    fakeCapture('hasPointerCapture', (element) => kit.run().captor === element);
  }

  /** An uploaded file as the File System API hands it over, for reading only. @param {File} file */
  const handleOf = (file) => {
    const permission = async ({ mode = 'read' } = {}) => (mode === 'read' ? 'granted' : 'denied');
    return {
      kind: 'file',
      name: file.name,
      getFile: async () => file,
      queryPermission: permission,
      requestPermission: permission,
    };
  };

  /** Has the files given to an input of our own. @type {(kit: TrackerKit, multiple: boolean) => Promise<object[]>} */
  function pick(kit, multiple) {
    const field = Object.assign(document.createElement('input'), { type: 'file', multiple });
    return new Promise((resolve) => {
      field.addEventListener('change', () => resolve([...(field.files ?? [])].map(handleOf)));
      kit.bus.dispatchEvent(new FocusEvent('picker', { relatedTarget: field }));
    });
  }

  const join = (/** @type {any} */ { detail }) => {
    /** @type {TrackerKit | null} */
    const kit = detail;
    if (!kit || kit.followers.has('standIns')) return;
    kit.followers.set('standIns', follow);
    Object.assign(kit.answers, { captured: () => !!kit.run()?.captor });
    // Firefox hides from a page whatever an extension put into a DataTransfer, so the page's own world fills it.
    kit.bus.addEventListener('transfer', (event) => {
      const dataTransfer = new DataTransfer();
      const { files } = /** @type {HTMLInputElement} */ (/** @type {FocusEvent} */ (event).relatedTarget);
      for (const file of files ?? []) dataTransfer.items.add(file);
      kit.bus.dispatchEvent(new DragEvent('filled', { dataTransfer }));
    });
  };
  addEventListener(`${channel}kit`, join, { once: true });
}

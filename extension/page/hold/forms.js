// Holds a form that is being sent, and later sends a copy of it as it was then.
Hold.forms = (() => {
  const XHTML = 'http://www.w3.org/1999/xhtml';
  const { getAttribute } = Element.prototype;
  /** @typedef {{ settings: Record<string, string>, data: FormData, hasEntry: boolean }} Submission */
  /** @type {string | undefined} The address of a copy that is on its way. */
  let sending;

  /** @type {(form: HTMLFormElement, submitter: HTMLElement | null) => Submission['settings']} */
  function settingsOf(form, submitter) {
    const setting = (/** @type {string} */ name) =>
      submitter?.getAttribute(`form${name}`) ?? getAttribute.call(form, name) ?? '';
    return {
      action: setting('action') ? (URL.parse(setting('action'), document.baseURI)?.href ?? '') : document.URL,
      method: /^(post|dialog)$/i.test(setting('method')) ? setting('method').toUpperCase() : 'GET',
      target: setting('target') || document.querySelector('base[target]')?.getAttribute('target') || '_self',
      ...Object.fromEntries(['enctype', 'accept-charset', 'rel'].map((name) => [name, setting(name)])),
    };
  }

  /** @type {(submission: Submission) => Write} */
  function describe({ settings: { action, method }, data, hasEntry }) {
    /** @type {(value: FormDataEntryValue) => string} */
    const shown = (value) =>
      typeof value === 'string' ? value : value.name && `file ${value.name}, ${value.size} bytes`;
    /** @type {Field[]} */
    const entries = [];
    data.forEach((value, name) => void entries.push([name, shown(value)]));
    return { kind: 'form', method, url: method === 'GET' ? action.split('?')[0] : action, entries, hasEntry };
  }

  /** @type {(target: string) => Element | null} */
  const frameNamed = (target) => document.querySelector(`[name="${CSS.escape(target)}"]:is(iframe, frame)`);

  /**
   * A form would call off what its frame is loading, and a page takes that frame's next load for the answer.
   * Returns what ends the wait, with the load of an error page if the form is not sent after all.
   * @type {(target: string) => (isDropped: boolean) => void}
   */
  function quietFrame(target) {
    const frame = frameNamed(target);
    const swallow = (/** @type {Event} */ event) => event.target === frame && event.stopImmediatePropagation();
    document.addEventListener('load', swallow, true);
    return (isDropped) => {
      document.removeEventListener('load', swallow, true);
      if (isDropped) frame?.dispatchEvent(new Event('load'));
    };
  }

  /** By now the browser may take a new tab for a popup, and send nothing. The answer then goes to a hidden frame. @type {(target: string) => string} */
  function openTarget(target) {
    if (/^_(self|parent|top)$/i.test(target) || frameNamed(target)) return target;
    const name = /^_blank$/i.test(target) ? `form${Date.now()}` : target;
    if (window.open('', name)) return name;
    const sink = Object.assign(document.createElement('iframe'), { name, hidden: true });
    globalThis.bridgeInjected?.add(sink);
    document.documentElement.append(sink);
    return name;
  }

  /** The page's listeners do not hear of the copy, and so cannot change it. @type {(submission: Submission, wasAsked: boolean) => void} */
  function send({ settings, data }, wasAsked) {
    const [host, form] = ['div', 'form'].map(
      (tag) => /** @type {HTMLElement} */ (document.createElementNS(XHTML, tag)),
    );
    const target = wasAsked ? openTarget(settings.target) : settings.target;
    for (const [name, value] of Object.entries({ ...settings, target })) if (value) form.setAttribute(name, value);
    const fields = document.createDocumentFragment();
    data.forEach((value, name) => {
      const field = Object.assign(/** @type {HTMLInputElement} */ (document.createElementNS(XHTML, 'input')), { name });
      const carrier = new DataTransfer();
      if (typeof value !== 'string' && value.name) carrier.items.add(value);
      fields.append(
        Object.assign(
          field,
          typeof value === 'string' ? { type: 'hidden', value } : { type: 'file', files: carrier.files },
        ),
      );
    });
    form.append(fields);
    sending = settings.action;
    host.hidden = true;
    host.attachShadow({ mode: 'closed' }).append(form);
    globalThis.bridgeInjected?.add(host);
    document.documentElement.append(host);
    HTMLFormElement.prototype.submit.call(form);
    // The browser sends it in a later task, and only while it is still in the document.
    setTimeout(() => host.remove(), 10_000);
  }

  /**
   * `ask` puts a form before the worker, and returns what withdraws it.
   * @type {(relay: { isHeld(method: string, url: string): boolean, ask(write: Write, settle: (ruling: Ruling) => void): () => void }, signal: AbortSignal) => void}
   */
  function watch({ isHeld, ask }, signal) {
    /** @type {Map<string, () => void>} Of two forms for one frame, a browser sends only the later. */
    const waiting = new Map();

    /** @type {(event: Event, settings: Submission['settings'], read: () => FormData, form?: HTMLFormElement) => void} */
    function hold(event, settings, read, form) {
      const { method, action, target } = settings;
      if (event.defaultPrevented || method === 'DIALOG' || !/^https?:/.test(action) || !isHeld(method, action)) return;
      event.preventDefault();
      waiting.get(target)?.();
      const submission = { settings, data: read(), hasEntry: !!form && !!globalThis.Bridge?.input?.hasEntryIn(form) };
      const endQuiet = quietFrame(target);
      const withdraw = ask(describe(submission), ({ go, wasAsked = false }) => {
        waiting.delete(target);
        endQuiet(!go);
        if (go) send(submission, wasAsked);
      });
      waiting.set(target, () => {
        withdraw();
        endQuiet(false);
      });
    }

    /** @type {(event: Event, submitter: HTMLElement | null) => void} */
    function holdForm(event, submitter) {
      const [form] = event.composedPath();
      if (form instanceof HTMLFormElement)
        hold(event, settingsOf(form, submitter), () => new FormData(form, submitter), form);
    }

    /** The page's own handlers come first, wherever they stop the event. @type {(event: SubmitEvent) => void} */
    function onSubmit(event) {
      // One that a script has made up sends nothing.
      if (!event.isTrusted) return;
      const done = new AbortController();
      const last = (/** @type {Event} */ heard) =>
        heard === event && (event.cancelBubble || event.currentTarget === window) && holdForm(event, event.submitter);
      for (const node of event.composedPath()) node.addEventListener('submit', last, { signal: done.signal });
      setTimeout(() => done.abort());
    }

    /** A form in a shadow tree, or one whose event is kept from us, shows only as it leaves. @type {(event: any) => void} */
    function onNavigate(event) {
      const { formData, destination, sourceElement: source, cancelable } = event;
      const isCopy = destination.url === sending;
      if (isCopy) sending = undefined;
      // What loads in a frame may be the copy that the page around it has sent.
      if (isCopy || !formData || !cancelable || top !== window) return;
      const form = source instanceof HTMLFormElement ? source : source?.form;
      let enctype = '';
      formData.forEach((/** @type {unknown} */ value) => {
        if (typeof value !== 'string') enctype = 'multipart/form-data';
      });
      const known = form ? settingsOf(form, form === source ? null : source) : { enctype };
      hold(event, { ...known, action: destination.url, method: 'POST', target: '_self' }, () => formData, form);
    }

    addEventListener('submit', onSubmit, { capture: true, signal });
    addEventListener('browser-bridge-hold-submit', (event) => holdForm(event, null), { capture: true, signal });
    Reflect.get(window, 'navigation')?.addEventListener('navigate', onNavigate, { signal });
  }

  return { watch };
})();

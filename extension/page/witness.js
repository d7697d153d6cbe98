// What one document sees of an action besides changes to its tree.
Bridge.witness = (() => {
  const { dom, changes, tracker } = Bridge;
  const COSMETIC =
    /^(color|background.*|border.*Color|.*Shadow|outline.*|fill|stroke|filter|offset|computedOffset|easing|composite|textDecoration.*)$/;

  /** @type {(element: Element) => string} */
  const looks = (element) =>
    [element, ...Element.prototype.querySelectorAll.call(element, '*')]
      .slice(0, 20)
      .map((part) => `${dom.attribute(part, 'class')} ${dom.attribute(part, 'src')} ${dom.attribute(part, 'd')}`)
      .join();

  /** @type {(element: Element) => string} */
  const offset = (element) => `${Math.round(element.scrollLeft)},${Math.round(element.scrollTop)}`;

  function caret() {
    const field = dom.focused();
    if (field && Bridge.states.isTextField(field)) return `${field.selectionStart},${field.selectionEnd}`;
    const { anchorNode, anchorOffset, focusNode, focusOffset } = getSelection() ?? {};
    return `${anchorNode && dom.idOf(anchorNode)},${anchorOffset},${focusNode && dom.idOf(focusNode)},${focusOffset}`;
  }

  class Witness {
    stop = new AbortController();
    /** @type {Element[]} */ invalid = [];
    /** @type {string[]} Links for the worker to open in new tabs. */ links = [];
    /** @type {Map<Element, string>} */ offsets = new Map();
    /** @type {{ element: Element, looks: string } | null} */ target = null;
    focus = dom.focused();
    caret = caret();
    earlierAnimations = new Set(document.getAnimations());
    lastScroll = -Infinity;
    /** The tracker's count when values were last sampled. */
    turns = 0;
    scrolled = false;
    submitted = false;
    downloading = false;
    leaving = false;

    /** @param {CauseOptions} options @param {Iterable<Document | ShadowRoot>} roots */
    constructor(options, roots) {
      /** @type {(target: EventTarget | undefined, type: string, listener: (event: any) => void) => void} */
      const on = (target, type, listener) =>
        target?.addEventListener(type, listener, { capture: true, signal: this.stop.signal });
      for (const root of roots) {
        on(root, 'invalid', ({ target }) => this.invalid.push(target));
        if (options.trusted) on(root, 'input', ({ target }) => changes.sampleValues(4, [target]));
        on(root, 'submit', () => {
          this.submitted = true;
        });
      }
      on(window, 'scroll', ({ target }) => {
        const isPrompt = (tracker.ask('report')?.quietMs ?? 0) < 150;
        if (!isPrompt && !this.scrolled) return;
        if (changes.scrollsItself(target) || this.offsets.has(target === document ? document.scrollingElement : target))
          return;
        Object.assign(this, { scrolled: true, lastScroll: performance.now() });
      });
      on(Reflect.get(window, 'navigation'), 'navigate', ({ downloadRequest, destination }) => {
        if (typeof downloadRequest === 'string') this.downloading = true;
        else if (!destination.sameDocument && /^https?:/.test(destination.url)) this.leaving = true;
      });
      this.watchScroll(document.scrollingElement);
      changes.beginAction();
      tracker.ask('arm', options);
    }

    /** Scroll events never come in a hidden tab, so the likely scrollers are compared as well. @param {Element | null} inner */
    watchScroll(inner) {
      for (const element of dom.lineage(inner))
        if (!this.offsets.has(element)) this.offsets.set(element, offset(element));
    }

    /** @param {Element} element */
    aimAt(element) {
      this.target = { element, looks: looks(element) };
      this.watchScroll(element);
    }

    #animations() {
      return document.getAnimations().filter((animation) => {
        const { effect, playState } = animation;
        if (playState !== 'running' || this.earlierAnimations.has(animation) || !(effect instanceof KeyframeEffect))
          return false;
        const isShort = Number(effect.getComputedTiming().endTime) <= 1000;
        return (
          isShort && effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => !COSMETIC.test(name)))
        );
      }).length;
    }

    /** A script may check validity at any time. Only a form that was kept from being sent counts. */
    #validation() {
      const submitter = dom.closest(this.target?.element ?? null, 'button,input');
      const tried =
        this.invalid.includes(/** @type {Element} */ (dom.focused())) ||
        Reflect.get(submitter ?? {}, 'type') === 'submit';
      const stopped = tried && (!this.submitted || this.invalid.some((field) => field === dom.focused()));
      return (stopped ? [...new Set(this.invalid)].slice(0, 5) : []).map((field) => ({
        id: dom.idOf(field),
        // The browser's message can quote the value.
        message: Bridge.secrets.isSecret(field, Reflect.get(field, 'value') ?? '')
          ? 'not accepted'
          : Reflect.get(field, 'validationMessage'),
      }));
    }

    pulse() {
      const now = performance.now();
      const report = tracker.ask('report');
      // A value that changed while nothing of the input's ran may be a clock's doing.
      changes.sampleValues(report?.turns === this.turns ? Math.min(tracker.ask('grade') ?? 0, 1) : 2);
      this.turns = report?.turns;
      for (const [element, before] of this.offsets) {
        if (offset(element) === before) continue;
        this.offsets.set(element, offset(element));
        if (this.scrolled || (report?.quietMs ?? 0) < 300) Object.assign(this, { scrolled: true, lastScroll: now });
      }
      const focus = dom.focused();
      const dialogs = report?.dialogs?.map((/** @type {{ text: string }} */ dialog) => ({
        ...dialog,
        text: Bridge.secrets.scrub(dialog.text),
      }));
      return {
        ...report,
        dialogs,
        popups: report?.popups?.map((/** @type {{ address: string }} */ popup) => ({
          ...popup,
          address: Bridge.secrets.scrub(popup.address),
        })),
        links: this.links.splice(0),
        errors: report?.errors?.map(Bridge.secrets.scrub),
        animations: this.#animations() + Number(now - this.lastScroll < 40),
        clock: changes.clock(),
        watchedMs: changes.watchedMs(),
        hidden: document.hidden,
        scrolled: this.scrolled,
        downloading: this.downloading,
        leaving: this.leaving,
        validation: this.#validation(),
        focusMoved: focus !== this.focus,
        caretMoved: caret() !== this.caret,
        fieldFocused:
          !!focus &&
          (Bridge.states.isTextField(focus) || Bridge.states.isEditor(focus)) &&
          !!this.target &&
          this.#isTargetOf(focus),
        restyled: !!this.target && looks(this.target.element) !== this.target.looks,
      };
    }

    /** @param {Element} field */
    #isTargetOf(field) {
      const element = this.target?.element ?? null;
      return (
        dom.contains(Bridge.surface.of(field) ?? field, element) ||
        Reflect.get(dom.closest(element, 'label') ?? {}, 'control') === field
      );
    }
  }

  /** @type {Witness | null} */
  let current = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let expiry;

  function end() {
    clearTimeout(expiry);
    current?.stop.abort();
    current = null;
    changes.endAction();
    tracker.ask('disarm');
  }

  /**
   * It ends by itself at `expires`, so that a worker's death leaves nothing behind.
   * @type {(options: CauseOptions & { expires: number }, roots: Iterable<Document | ShadowRoot>) => void}
   */
  function begin(options, roots) {
    end();
    current = new Witness(options, roots);
    expiry = setTimeout(end, options.expires - Date.now() + 500);
  }

  return { begin, end, current: () => current };
})();

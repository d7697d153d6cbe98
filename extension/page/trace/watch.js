// What one document sees of an action besides changes to its tree.
Bridge.watch = (() => {
  const { dom, changes, tracker, Cause } = Bridge;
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

  class Watch {
    stop = new AbortController();
    /** @type {Element[]} */ invalid = [];
    /** @type {Link.Dialog[]} Those that stand in for the browser's. */ dialogs = [];
    /** @type {string[]} The addresses that the page has asked the browser to save. */ saves = [];
    /** @type {Map<Element, string>} */ offsets = new Map();
    /** @type {{ element: Element, looks: string } | null} */ target = null;
    focus = dom.focused();
    caret = caret();
    earlierAnimations = new Set(document.getAnimations());
    lastScroll = -Infinity;
    /** @type {number | undefined} The tracker's count when values were last sampled. */
    turns = 0;
    scrolled = false;
    submitted = false;
    leaving = false;
    /** The person has given input in this tab, so only what is traced to the action is still its doing. */
    isInterrupted = false;

    /** @param {PageCalls['watch']['args']} args @param {Iterable<Document | ShadowRoot>} roots */
    constructor({ options, divertsWindows }, roots) {
      /** @type {(target: EventTarget | undefined, type: string, listener: (event: any) => void) => void} */
      const on = (target, type, listener) =>
        target?.addEventListener(type, listener, { capture: true, signal: this.stop.signal });
      for (const root of roots) {
        on(root, 'invalid', ({ target }) => this.invalid.push(target));
        if (options.trusted) on(root, 'input', ({ target }) => changes.sampleValues(Cause.Input, [target]));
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
        if (this.isInterrupted) return;
        if (typeof downloadRequest === 'string') this.saves.push(destination.url.slice(0, 2000));
        else if (!destination.sameDocument && /^https?:/.test(destination.url)) this.leaving = true;
      });
      this.watchScroll(document.scrollingElement);
      changes.beginAction();
      tracker.ask('arm', { ...options, divertsWindows });
    }

    interrupt() {
      this.isInterrupted = true;
      tracker.ask('interrupt');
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

    /** @returns {PageProgress} */
    progress() {
      const now = performance.now();
      const report = tracker.ask('report');
      // A value that changed while nothing of the input's ran may be a clock's doing.
      const idle = tracker.ask('cause') ? Cause.Coincident : Cause.Page;
      changes.sampleValues(report?.turns === this.turns ? idle : Cause.FollowUp);
      this.turns = report?.turns;
      for (const [element, before] of this.offsets) {
        if (offset(element) === before) continue;
        this.offsets.set(element, offset(element));
        if (this.scrolled || (report?.quietMs ?? 0) < 300) Object.assign(this, { scrolled: true, lastScroll: now });
      }
      const focus = dom.focused();
      // The page's world is not trusted to send these fields and no others.
      const {
        timers = 0,
        caused = [],
        uncaused = [],
        doubtful = [],
        dialogs = [],
        popups = [],
        errors = [],
      } = report ?? {};
      return {
        timers,
        caused,
        uncaused,
        doubtful,
        dialogs: this.dialogs.concat(dialogs),
        popups,
        errors,
        messaged: !!report?.messaged,
        selfNavigated: !!report?.selfNavigated,
        quietMs: report?.quietMs,
        animations: this.#animations() + Number(now - this.lastScroll < 40),
        clock: changes.clock(),
        watchedMs: Bridge.mutations.observedMs(),
        hidden: document.hidden,
        scrolled: this.scrolled,
        downloading: this.saves.length > 0,
        leaving: this.leaving,
        validation: this.#validation(),
        focusMoved: focus !== this.focus,
        caretMoved: caret() !== this.caret,
        fieldFocused: !!focus && Bridge.states.takesText(focus) && !!this.target && this.#isTargetOf(focus),
        restyled: !!this.target && looks(this.target.element) !== this.target.looks,
      };
    }

    /** @param {Element} field */
    #isTargetOf(field) {
      const element = this.target?.element ?? null;
      return (
        dom.contains(Bridge.drawnEditor.of(field) ?? field, element) ||
        Reflect.get(dom.closest(element, 'label') ?? {}, 'control') === field
      );
    }
  }

  /** @type {Watch | null} */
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
   * It ends by itself at `expires`, in case nobody ends it.
   * @type {(args: PageCalls['watch']['args']) => void}
   */
  function begin(args) {
    end();
    current = new Watch(args, Bridge.rows.roots());
    expiry = setTimeout(end, args.expires - Date.now() + 500);
  }

  return { begin, end, current: () => current };
})();

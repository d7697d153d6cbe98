// What one document sees of an action besides changes to its tree.
Bridge.watch = (() => {
  const { dom, changes, log, looks, selection, tracker } = Bridge;
  const FORMATS =
    'b, strong, i, em, u, s, strike, sub, sup, code, mark, a, font, span[style], h1, h2, h3, h4, li, blockquote';
  const COSMETIC =
    /^(color|background.*|border.*Color|.*Shadow|outline.*|fill|stroke|filter|offset|computedOffset|easing|composite|textDecoration.*)$/;

  /** How the text of an editor is formatted. @type {(editor: Element | null) => string} */
  function formatting(editor) {
    if (!editor || !Bridge.states.isEditor(editor)) return '';
    const marks = [...editor.querySelectorAll(FORMATS)].slice(0, 2000);
    return marks.map((mark) => `${dom.tag(mark)} ${dom.attribute(mark, 'style')} ${mark.textContent.length}`).join();
  }

  /** A sandboxed document has no storage, and throws. */
  function storage() {
    try {
      return JSON.stringify([localStorage, sessionStorage, document.cookie]);
    } catch {
      return '';
    }
  }

  class Watch {
    stop = new AbortController();
    scrolls = new Bridge.Scrolls();
    slides = new Bridge.Slides();
    /** @type {Element[]} */ invalid = [];
    /** @type {Event | undefined} */ boxClick;
    /** @type {Element | null} */ target = null;
    /** @type {InstanceType<typeof looks.Restyling> | undefined} */ restyling;
    /** @type {(() => Link.Shift | undefined) | undefined} */ shift;
    focus = dom.focused();
    caret = selection.now().place;
    formats = formatting(this.focus);
    stored = storage();
    shownByFocus = Bridge.sheets.shownByFocus(Bridge.rows.roots());
    rowsBefore = Bridge.rows.last();
    watchedMs = Math.round(Bridge.mutations.observedMs());
    earlierAnimations = new Set(document.getAnimations());
    /** @type {number | undefined} The tracker's count when values were last sampled. */
    turns = 0;
    busy = '';
    submitted = false;
    /** The person has given input in this tab, so only what is traced to the action is still its doing. */
    isInterrupted = false;

    /** @param {Link.WatchOptions} options */
    constructor(options) {
      this.options = options;
      /** @type {(target: EventTarget, type: string, listener: (event: any) => void) => void} */
      const on = (target, type, listener) =>
        target.addEventListener(type, listener, { capture: true, signal: this.stop.signal });
      for (const root of Bridge.rows.roots()) {
        on(root, 'invalid', ({ target }) => this.invalid.push(target));
        if (options.trusted) on(root, 'input', ({ target }) => changes.sampleValues(tracker.trace(), [target]));
        // A popover opens without a mutation.
        on(root, 'beforetoggle', ({ target }) => changes.touch([target], tracker.trace()));
        on(root, 'click', (event) => {
          if (event.target instanceof Element && dom.matches(event.target, 'input:is([type=checkbox],[type=radio])'))
            this.boxClick = event;
        });
        on(root, 'submit', () => {
          this.submitted = true;
        });
      }
      on(window, 'scroll', ({ target }) => this.scrolls.hear(target === document ? document.scrollingElement : target));
      on(window, 'pointerup', () => this.restyling?.beforeRelease());
      for (const type of ['animationend', 'transitionend']) on(window, type, log.stir);
      this.scrolls.watch(document.scrollingElement);
    }

    /** @param {Element} element @param {Link.Gesture['kind']} gesture */
    aimAt(element, gesture) {
      this.target = element;
      log.hooks.maskCopy = (text) => Bridge.copies.masked(text, element);
      this.scrolls.watch(element);
      if (gesture === 'drag') this.shift = looks.shifting(element);
    }

    /** The pointer is on a control, and about to press it. @param {Element} control */
    beforePress(control) {
      this.restyling ??= new looks.Restyling(control);
    }

    #isAnimating() {
      return document.getAnimations().some((animation) => {
        const { effect, playState } = animation;
        if (playState !== 'running' || this.earlierAnimations.has(animation) || !(effect instanceof KeyframeEffect))
          return false;
        const isShort = Number(effect.getComputedTiming().endTime) <= this.options.spans.animation;
        return (
          isShort && effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => !COSMETIC.test(name)))
        );
      });
    }

    /** Logs what has changed since the last survey without a fact of its own. */
    survey() {
      const { turns, last, hasNews, timerMs, quietMs } = tracker.report();
      // A value that changed while nothing of the input's ran may be a clock's doing.
      changes.sampleValues(last && turns !== this.turns ? tracker.via(last, 'event') : tracker.idle());
      this.turns = turns;
      this.scrolls.sample();
      if (hasNews && last) log.add({ kind: 'ran' }, last, Date.now() - quietMs);
      for (const [trace, { clock, at }] of changes.takeNews()) log.add({ kind: 'mutated', clock }, trace, at);
      const busy = { timerMs, animating: this.#isAnimating() || this.scrolls.isMoving, hidden: document.hidden };
      if (JSON.stringify(busy) !== this.busy) log.add({ kind: 'busy', ...busy }, tracker.rooted('unknown'));
      this.busy = JSON.stringify(busy);
    }

    /** A script may check validity at any time. Only a form that was kept from being sent counts. */
    #validation() {
      const submitter = dom.closest(this.target, 'button,input');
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

    /** For the reading that was made just before. @returns {PageImpact} */
    impact() {
      if (storage() !== this.stored) log.add({ kind: 'wrote' }, tracker.rooted('unknown'));
      const [focus, { place, characters, editable, told }] = [dom.focused(), selection.now()];
      const shown = Bridge.sheets.shownByFocus(Bridge.rows.roots());
      const byFocus = [...shown, ...this.shownByFocus].filter((one) => shown.has(one) !== this.shownByFocus.has(one));
      changes.mark(byFocus, tracker.rooted('focus'));
      // A real pointer's :hover leaves no mutation at all.
      const isHovered = this.options.trusted && this.options.movesAreInput && this.target;
      return {
        watchedMs: this.watchedMs,
        marks: changes.marksOf(Bridge.rows.nodesRedone(this.rowsBefore)),
        unmarked: changes.unmarked(isHovered ? tracker.rooted('input') : undefined),
        validation: this.#validation(),
        restyle: this.restyling?.now(),
        shift: this.shift?.(),
        slide: this.scrolls.hasMoved ? undefined : this.slides.now(),
        selection:
          characters && place !== this.caret && this.target ? { characters, editable, part: told() } : undefined,
        reformatted: formatting(this.focus) !== this.formats,
        focusMoved: focus !== this.focus,
        caretMoved: place !== this.caret,
        fieldFocused: !!focus && Bridge.states.takesText(focus) && this.#isTargetOf(focus),
        cancelled: !!this.boxClick?.defaultPrevented,
      };
    }

    /** @param {Element} field */
    #isTargetOf(field) {
      return (
        dom.contains(Bridge.drawnEditor.of(field) ?? field, this.target) ||
        Reflect.get(dom.closest(this.target, 'label') ?? {}, 'control') === field
      );
    }
  }

  /** @type {Watch | null} */
  let current = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let expiry;

  /** The page asks for another, or to save a file. @type {(event: any) => void} */
  function noteLeaving({ downloadRequest, destination: { url, sameDocument } }) {
    const kind = typeof downloadRequest === 'string' ? 'saving' : 'leaving';
    if (kind === 'saving' || (!sameDocument && /^https?:/.test(url)))
      log.add({ kind, url: url.slice(0, 2000) }, tracker.trace());
  }

  /** Stops following the page. */
  function end() {
    rest();
    clearTimeout(expiry);
    Reflect.get(window, 'navigation')?.removeEventListener('navigate', noteLeaving);
    tracker.ask('disarm');
  }

  /** The action is over, but what it set going is still followed for a while. */
  function rest() {
    if (!current) return;
    clearTimeout(expiry);
    expiry = setTimeout(end, current.options.spans.aftermath);
    current.stop.abort();
    current = null;
    changes.endAction();
    tracker.ask('rest');
  }

  /**
   * It comes to rest by itself at `expires`, in case nobody ends it.
   * @type {(args: PageCalls['watch']['args']) => void}
   */
  function begin({ options, divertsWindows, expires }) {
    rest();
    clearTimeout(expiry);
    expiry = setTimeout(rest, expires - Date.now() + 500);
    current = new Watch(options);
    Reflect.get(window, 'navigation')?.addEventListener('navigate', noteLeaving);
    Bridge.mutations.flush();
    tracker.arm({ ...options, divertsWindows });
    changes.beginAction();
  }

  /** The action waits for the user's approval. @type {(ms: number) => void} */
  function park(ms) {
    if (!current) return;
    clearTimeout(expiry);
    expiry = setTimeout(rest, ms);
  }

  function interrupt() {
    if (current) current.isInterrupted = true;
    tracker.ask('interrupt');
  }

  changes.hooks.onRestyle = (elements) => current?.slides.hear(elements);
  log.hooks.maskCopy = (text) => Bridge.copies.masked(text, null);
  log.hooks.survey = () => current?.survey();
  tracker.hooks.onScroll = (element, reveals) => current?.scrolls.noteAsked(element, reveals);

  return { begin, rest, park, end, interrupt, current: () => current };
})();

// One pass over the flat tree that reports what is there. The host decides what to show of it.
// Anything but nodes, text and attributes must be read through the read cache.
Bridge.Walk = (() => {
  const { dom, cues, layout, names, naming, roles, visibility, states, Outline, Place } = Bridge;
  const { LONGEST_NAME, LONGEST_CLICKABLE_NAME, UNNAMED } = naming;
  const DEEPEST = 60;
  const SKIPPED = new Set(
    'script style noscript template head title defs desc metadata option optgroup datalist symbol'.split(' '),
  );
  const LEAVES = new Set(
    'input textarea select img iframe frame embed fencedframe video audio progress meter'.split(' '),
  );
  const INVITING_CURSOR = /pointer$|^(grab|move|crosshair)$/;
  /** Their roles say whether they are rows, or they only group or wrap. */
  const NEVER_ROWS = new Set('form tbody li tr td th ul ol h1 h2 h3 h4 h5 h6'.split(' '));
  /** These say what a class could only hint at. */
  const TOLD = /checked|selected|pressed|current/;

  /** Where a form is sent, for its submit buttons, or for its text fields if it has none. @type {(element: Element) => string | undefined} */
  function actionOf(element) {
    if (!(element instanceof HTMLButtonElement || element instanceof HTMLInputElement) || !element.form)
      return undefined;
    const { form, type } = element;
    const setting = (/** @type {string} */ name) =>
      dom.attribute(element, `form${name}`) ?? dom.attribute(form, name) ?? '';
    const hasButton = () =>
      Element.prototype.querySelector.call(form, 'button:not([type]), [type=submit], [type=image]');
    const sends = /^(submit|image)$/.test(type) || (states.isTextField(element) && !hasButton());
    if (!sends || /^dialog$/i.test(setting('method'))) return undefined;
    return setting('action') ? URL.parse(setting('action'), document.baseURI)?.href : document.URL;
  }

  /** @type {(element: Element, tag: string) => boolean} */
  const isRepeated = (element, tag) =>
    !NEVER_ROWS.has(tag) &&
    element.firstElementChild !== null &&
    (dom.isAlike(element, element.nextElementSibling) || dom.isAlike(element, element.previousElementSibling));

  /** @type {(element: Element, tag: string, reading: Reading) => Node[]} */
  function withOwned(element, tag, reading) {
    const owned = reading
      .referenced(element, 'aria-owns')
      .filter((other) => reading.owners.get(other) === element && other.checkVisibility());
    return [...new Set([...dom.children(element, tag, reading.enter), ...owned])];
  }

  class Walk {
    outline = new Outline();
    /** @type {Element[]} */
    frames = [];
    /** @type {Element | undefined} The editor that draws the text of the latest textarea. */
    #drawnEditor;
    /** @type {Element[]} */
    overlays = [];
    /** How many elements were met whose rows depend on others outside them. */
    #loose = 0;

    /** @param {PageCalls['read']['args']} options */
    constructor(options) {
      this.options = options;
      this.reading = new Bridge.Reading(options.setting);
      this.survey = this.reading.survey;
      this.cache = new Bridge.ReadCache(this.reading);
      this.parts = new Bridge.Parts(this.cache, this.outline);
    }

    /** The stack is our own, since pages can nest deeper than the call stack allows. @param {Parts} [earlier] */
    run(earlier) {
      this.reading.enter(document);
      const top = document.documentElement;
      if (!top) return this;
      /** @type {Place | null} */
      let place = new Place(null, top, this.cache.styleOf(top), 'inline', this.cache);
      place.listed = [top];
      place.onScreen = !!this.options.viewport;
      if (place.onScreen) this.overlays = this.cache.probe(layout.overlays);
      const conditions = () => [Bridge.secrets.revision(), ...this.overlays];
      if (earlier) this.parts.follow(earlier, conditions());
      while (place) {
        const node = place.next();
        if (node === null || this.outline.full) {
          this.#leave(place);
          if (place.part?.stamp === this.#stamp) this.parts.keep(place.part.start);
          place = /** @type {Place | null} */ (place.outer);
          continue;
        }
        const type = dom.nodeType(node);
        if (type === 1) place = this.#visit(/** @type {Element} */ (node), place) ?? place;
        else if (type === 3 || type === 4) this.#text(node, this.survey.textOf(/** @type {Text} */ (node)), place);
      }
      this.parts.finish(conditions());
      return this;
    }

    /** It rises when the walk meets what a later walk could not take over. */
    get #stamp() {
      return this.#loose + this.survey.asked + this.frames.length;
    }

    /** Takes an element over from the last walk, or enters it. @type {(element: Element, outer: Place) => Place | null} */
    #visit(element, outer) {
      const { outline, cache, parts } = this;
      const isRestyled = outer.restyled || parts.isRestyled(element);
      const mayBePart = !outline.naming && !outer.inControl && !outer.verbatim && !this.options.hrefs;
      const context = () => [...outer.legacy(), this.#drawnEditor, isRepeated(element, dom.tag(element))];
      if (mayBePart && !isRestyled && parts.takeOver(element, context)) return null;
      const [firstRow, texts, stamp, from] = [
        outline.rows.length,
        outline.texts,
        this.#stamp,
        mayBePart && cache.mark(),
      ];
      const place = this.#enter(element, outer);
      if (place) place.restyled = isRestyled;
      if (place?.isBlock && from && !place.verbatim)
        place.part = { start: { element, context: context(), firstRow, texts, from }, stamp };
      return place;
    }

    /** @type {(node: Node, text: string, place: Place) => void} */
    #text(node, text, place) {
      if (!place.visible || place.collapsed) return;
      if (!place.verbatim && !/\S/.test(text)) {
        if (text) this.outline.space();
        return;
      }
      if (place.faded && !place.inControl) return;
      // A control that shows an icon in place of its text is still named by that text.
      place.legible ??=
        (place.inControl && place.opened !== null && place.element.childElementCount === 0) ||
        !Bridge.Legibility.isInkless(place.style, place.element, this.cache.styleOf);
      if (!place.legible && !this.survey.substitutes.has(node)) return;
      // Text that ends up in a name needs no place of its own.
      const inView = place.onScreen && (this.outline.naming ? place.inView : visibility.isTextInView(node, place));
      const marked = place.verbatim ? text : cues.marked(text, place, this.outline);
      this.outline.text(node, marked, place.depth, inView, place.verbatim);
    }

    /**
     * A shortcut for the commonest control, a visible link around one short text. Returns whether it was one.
     * @type {(link: Element, style: Style, attributes: Attributes, outer: Place) => boolean}
     */
    #plainLink(link, style, attributes, outer) {
      const { reading, outline } = this;
      const isBare =
        attributes.href !== undefined &&
        (attributes.role ?? attributes.stateful ?? attributes.contenteditable) === undefined;
      const wantsMore = this.options.hrefs || this.options.layout;
      if (!isBare || outline.naming || outer.collapsed || outer.disabled || outer.onScreen || wantsMore) return false;
      const only = dom.firstChild(link);
      const name =
        only instanceof Text &&
        only.nextSibling === null &&
        only.length <= LONGEST_CLICKABLE_NAME &&
        names.tidy(only.data);
      if (
        !name ||
        this.survey.substitutes.has(only) ||
        link === reading.focused ||
        reading.hasActive ||
        reading.sheets.mayGenerate(link)
      )
        return false;
      if (style.opacity !== '1' || style.visibility !== 'visible') return false;
      if (outer.struck || cues.isStruck(link, 'a', style, reading) || cues.looksOf(link).length) return false;
      outline.element(link, outer.depth, 'link', name, 0);
      return true;
    }

    /** @type {(element: Element, outer: Place) => Place | null} */
    #enter(element, outer) {
      const { reading, cache, outline } = this;
      const tag = dom.tag(element);
      if (SKIPPED.has(tag) || dom.injected.has(element)) return null;
      if (reading.owners.size && (reading.owners.get(element) ?? outer.element) !== outer.element) return null;
      if (tag === 'br') {
        if (outer.verbatim) this.#text(element, '\n', outer);
        else outline.endBlock();
        return null;
      }
      const style = cache.styleOf(element);
      const { display } = style;
      let standIn =
        tag === 'input' || tag === 'textarea'
          ? cache.probe(({ labels }) => visibility.standIn(element, labels.get(element)))
          : undefined;
      if (display === 'none' && !standIn && tag !== 'area') return null;
      const attributes = roles.attributesOf(element);
      if (attributes['aria-hidden'] === 'true' || 'inert' in attributes) {
        outer.hidesText = outer.inControl;
        const mayBeIcon =
          !outer.inControl && !outer.collapsed && (outer.inRow || attributes.title) && !element.textContent.trim();
        if (mayBeIcon && style.visibility === 'visible' && style.opacity !== '0')
          cues.addIcon(Object.assign(new Place(outer, element, style, display, cache), { attributes }), outline);
        return null;
      }
      if (this.survey.omitted.size && this.survey.leavesOut(element)) return null;
      if (attributes.role === 'textbox') standIn ??= cache.probe(() => Bridge.drawnEditor.of(element));
      if (tag === 'textarea') this.#drawnEditor = standIn;
      if (tag === 'textarea' || tag === 'slot' || attributes['aria-owns']) this.#loose++;

      if (tag === 'a' && display === 'inline' && this.#plainLink(element, style, attributes, outer)) return null;

      const place = new Place(outer, element, style, display, cache);
      const { opacity } = style;
      if (opacity !== '1' && Number(opacity) < 0.05 && !standIn) {
        if (!cache.probe((now) => visibility.isUsableWhileFaded(element, getComputedStyle(element), now)))
          return this.#omit(element);
        place.faded = true;
      }
      place.visible = style.visibility === 'visible' || !!standIn;
      const hasBox = display !== 'inline' && display !== 'contents';
      // The `div`s side by side in a row are its cells.
      const isBlock = hasBox
        ? (!display.startsWith('inline') || (outer.repeated && tag === 'div')) && !display.startsWith('ruby')
        : // The rows of a CSS grid have no boxes.
          !!this.options.layout && display === 'contents' && outer.display === 'grid' && isRepeated(element, tag);
      if (hasBox && reading.sheets.mayScale(element) && visibility.isScaledToNothing(style)) return this.#omit(element);
      if (hasBox && (place.clipped || (this.options.viewport && !place.onScreen)))
        visibility.leaveParent(place, !!this.options.viewport);
      const { bounds } = place;
      const scrolls = hasBox && !LEAVES.has(tag) && visibility.clip(place);
      if (isBlock && place.onScreen) visibility.noteOffScreen(place, bounds);
      if (isBlock && !place.verbatim) outline.endBlock();
      else if (hasBox && !place.verbatim) outline.space();
      [place.attributes, place.scrolls, place.isBlock] = [attributes, scrolls, isBlock];
      [place.firstRow, place.firstText] = [outline.rows.length, outline.texts];
      // A line through a text does not reach into an inline box.
      if (place.struck && display.startsWith('inline-')) place.struck = false;
      place.struck ||= cues.isStruck(element, tag, style, reading);
      place.floats ||= this.overlays.includes(element);
      if (tag === 'pre') place.verbatim = true;
      if (attributes['aria-disabled'] === 'true') place.disabled = true;

      let role =
        tag === 'object'
          ? cache.probe(() => roles.roleOf(element, tag, attributes))
          : roles.roleOf(element, tag, attributes);
      const isControl = roles.CONTROLS.has(role);
      const clickable = !isControl && this.#isClickable(element, tag, attributes, place, scrolls);
      const repeated = isBlock && !place.inControl && !isControl && isRepeated(element, tag);
      place.repeated = repeated || (role === 'listitem' && !place.inControl);
      place.inRow ||= place.repeated || role === 'row';
      // A canvas-like area is not named by what is drawn on it, so its ref outlasts the drawing.
      const isDrawingArea = clickable && place.cursor === 'crosshair' && element.childElementCount > 0;
      if (!role && clickable) role = isDrawingArea ? 'group' : 'clickable';
      if (!role) role = this.#unspecified(tag, attributes, scrolls, repeated, place);
      if (role === 'textbox' && tag === 'input' && cache.probe((now) => visibility.isDecoy(element, now))) return null;
      outline.inherited = place.floats ? Outline.FLOATS : 0;
      if (role && place.visible && (!place.collapsed || standIn)) {
        place.inView = place.onScreen && visibility.overlaps(standIn ? cache.box(standIn) : place.box(), bounds);
        const flags =
          (place.inView ? Outline.IN_VIEW : 0) |
          (repeated ? Outline.REPEATED : 0) |
          (clickable ? Outline.CLICKABLE : 0);
        this.#open(element, tag, attributes, place, role, flags, scrolls);
      }
      if (isControl) place.inControl = true;

      const hasValue = isControl && role !== 'link' && states.isEditor(element) && 'contenteditable' in attributes;
      if (!LEAVES.has(tag) && role !== 'iframe' && !hasValue && !(isBlock && style.contentVisibility === 'hidden')) {
        place.open(tag);
        if (attributes['aria-owns']) place.listed = cache.probe((now) => withOwned(element, tag, now));
        place.generates = reading.sheets.mayGenerate(element);
        if (place.generates) this.#generated('::before', place);
      }
      return place;
    }

    /** @type {(element: Element) => null} */
    #omit(element) {
      this.survey.omit(element, element.textContent);
      return null;
    }

    /** @type {(pseudo: '::before' | '::after', place: Place) => void} */
    #generated(pseudo, place) {
      this.#text(place.element, names.generated(place.element, pseudo, this.reading, this.cache.styleOf), place);
    }

    /** @type {(element: Element, tag: string, attributes: Attributes, place: Place, scrolls: boolean) => boolean} */
    #isClickable(element, tag, attributes, place, scrolls) {
      if (place.inControl || tag === 'body' || tag === 'html') return false;
      const inherited = place.cursor;
      place.cursor = place.style.cursor;
      if (element instanceof HTMLLabelElement && element.control) return false;
      if ('onclick' in attributes || 'ondblclick' in attributes || 'onmousedown' in attributes) return true;
      // An editor marks its whole pane so that selected text can be dragged. That makes no control of its lines.
      if (attributes.draggable === 'true' && element.parentElement !== this.#drawnEditor) return true;
      if (this.reading.sheets.hoverPointer.has(element)) return true;
      if (INVITING_CURSOR.test(place.cursor))
        return place.cursor !== inherited || this.cache.probe(({ sheets }) => sheets.setsPointer(element));
      return attributes.tabindex !== undefined && Number(attributes.tabindex) >= 0 && !scrolls && tag !== 'pre';
    }

    /**
     * The role under which an element with none of its own is reported, if it is reported.
     * @type {(tag: string, attributes: Attributes, scrolls: boolean, repeated: boolean, place: Place) => string}
     */
    #unspecified(tag, attributes, scrolls, repeated, place) {
      if (scrolls && !place.verbatim) return 'group';
      if (tag === 'svg' || (this.outline.naming && (attributes['aria-label'] || attributes['aria-labelledby'])))
        return 'img';
      if (attributes['aria-live'] === 'polite' || attributes['aria-live'] === 'assertive') return 'status';
      if (attributes['aria-busy'] === 'true') return 'group';
      if (this.options.prose && tag === 'code' && !place.verbatim) return 'code';
      return repeated && !place.verbatim ? 'generic' : '';
    }

    /** @type {(element: Element, tag: string, attributes: Attributes, place: Place, role: string, flags: number, scrolls: boolean) => void} */
    #open(element, tag, attributes, place, role, flags, scrolls) {
      const { outline, reading, cache } = this;
      const isPlain = role === 'generic' || (UNNAMED.has(role) && !attributes['aria-label']);
      const given = (/** @type {Reading} */ now) => names.given(element, tag, attributes, now).slice(0, LONGEST_NAME);
      const name = isPlain
        ? ''
        : names.readsOthers(element, tag, attributes, reading)
          ? cache.probe(given)
          : given(reading);
      if (tag === 'svg' && role === 'img' && !name) return;
      const row = outline.element(element, place.depth, role, name, flags);
      place.opened = {
        row,
        index: outline.rows.length,
        from: outline.spoken.length,
        names: roles.NAMED_BY_CONTENT.has(role),
      };
      if (place.opened.names) outline.naming++;
      place.depth = Math.min(place.depth + 1, DEEPEST);
      const mayHaveLooks =
        flags & (Outline.CLICKABLE | Outline.REPEATED) ||
        role === 'row' ||
        role === 'listitem' ||
        roles.CONTROLS.has(role);
      const looks = mayHaveLooks && tag !== 'input' ? cues.looksOf(element) : [];
      const isTold = looks.length && Object.keys(attributes).some((name) => TOLD.test(name));
      if (looks.length && !isTold && !states.takesText(element)) row.extra = { looks };
      if (role === 'generic') return;
      // Most nodes are plain links and list items, with nothing more to report.
      const isOrdinary =
        (tag === 'a' && role === 'link' && !this.options.hrefs) || tag === 'li' || tag === 'td' || tag === 'tr';
      if (
        isOrdinary &&
        attributes.stateful === undefined &&
        !scrolls &&
        !place.disabled &&
        element !== reading.focused &&
        !reading.hasActive
      )
        return;

      const subject = {
        element,
        tag,
        attributes,
        role,
        name,
        scrolls,
        usable: roles.CONTROLS.has(role) || !!(flags & Outline.CLICKABLE),
        disabled: place.disabled,
      };
      /** @type {Link.Details} */
      const extra = JSON.parse(cache.probe((now) => JSON.stringify(states.describe(subject, now))));
      if (role === 'heading')
        extra.level = Math.min(Math.max(Number.parseInt(attributes['aria-level'] ?? tag[1], 10) || 2, 1), 6);
      if (role === 'link' && this.options.hrefs && element instanceof HTMLAnchorElement) {
        extra.href = Bridge.secrets.maskAddress(element.href.slice(0, 2000));
      }
      const action = this.options.hrefs && actionOf(element);
      if (action) extra.href = Bridge.secrets.maskAddress(action.slice(0, 2000));
      if (tag === 'ol') extra.level = Math.max(/** @type {HTMLOListElement} */ (element).start, 1);
      if (role === 'iframe') this.frames.push(element);
      if (Object.keys(extra).length) row.extra = { ...row.extra, ...extra };
      if (element instanceof HTMLMediaElement && element.controls) Bridge.media.addControls(element, place, outline);
      if (element instanceof HTMLSelectElement) this.#options(element, place.depth, flags & Outline.IN_VIEW);
    }

    /** @type {(select: HTMLSelectElement, depth: number, flags: number) => void} */
    #options(select, depth, flags) {
      if (this.survey.isObscured(select)) return;
      for (const option of select.options) {
        const label = names.tidy(option.label);
        const isProse = Bridge.prose.isProse(label);
        if (option.hidden || this.outline.full || (isProse && this.cache.styleOf(option).display === 'none')) continue;
        if (isProse && !this.survey.drawn(select, label)) continue;
        const row = this.outline.element(option, depth, 'option', label, flags);
        row.extra = { native: true, states: option.matches(':disabled') ? ['disabled'] : [] };
      }
    }

    /** @type {(place: Place) => void} */
    #leave(place) {
      const { outline } = this;
      if (place.generates) this.#generated('::after', place);
      const isHollow = place.opened?.row.role === 'generic' && outline.rows.length === place.opened.index;
      if (place.opened && isHollow && !outline.naming) {
        // A wrapper with nothing to say may still be a cell.
        place.depth = outline.rows.pop()?.depth ?? 0;
        layout.addEmptyCell(place, outline);
      } else if (place.opened) {
        const [{ row }, { attributes }] = [place.opened, place];
        const mayDiffer = row.name !== '' || place.hidesText;
        naming.close(place, place.opened, outline, !!this.options.layout);
        if (place.scrolls || attributes['aria-rowcount']) layout.noteVirtualized(place, row, outline);
        const shows =
          mayDiffer && roles.CONTROLS.has(row.role) && names.otherWords(place.element, row, attributes, this.reading);
        if (shows) row.extra = { ...row.extra, shows };
      } else if (place.visible && !place.inControl && !place.collapsed && !place.faded && !place.verbatim)
        this.#addUnsaid(place);
      outline.inherited = place.outer?.floats ? Outline.FLOATS : 0;
      if (place.hidesText && place.outer?.inControl) place.outer.hidesText = true;
      const { display } = place;
      if (display === 'inline' || display === 'contents' || display.startsWith('ruby')) return;
      if (place.verbatim && dom.tag(place.element) !== 'pre') {
        if (display === 'block' && !place.element.textContent?.endsWith('\n')) this.#text(place.element, '\n', place);
      } else if (display.startsWith('inline') && !place.isBlock) outline.space();
      else outline.endBlock();
    }

    /** What an element with no role says by its looks or its place. @type {(place: Place) => void} */
    #addUnsaid(place) {
      const { outline } = this;
      const isEmpty = outline.rows.length === place.firstRow && outline.texts === place.firstText;
      if (isEmpty && !cues.addIcon(place, outline)) layout.addEmptyCell(place, outline);
      if (!isEmpty && place.attributes.title) cues.addTitle(place, outline);
      if (!isEmpty && place.isBlock && !outline.naming) layout.addSmallBlock(place, outline);
    }
  }

  return Walk;
})();

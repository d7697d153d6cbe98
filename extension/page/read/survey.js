// A look at each root's text before the walk reports it: which passages no person could see, and which are drawn as
// dots or a blur. Short labels, as pages write them for screen readers, are not left out.
Bridge.Survey = (() => {
  const { dom, contrast, secrets, surveyMemo: memo } = Bridge;
  const { LONGEST_LABEL, LONGEST_NAME, isProse, mostWeight, squeezed, bounded } = Bridge.prose;
  const { isSeen } = Bridge.Legibility;
  const TEXTLESS = new Set(
    'script style noscript template title desc metadata select textarea iframe video audio'.split(' '),
  );
  const NAMED = `a[href], button, summary, label, legend, caption, [role=button], [role=link], [role=tab], [role=option],
    [role^=menuitem], [role=treeitem], [role=checkbox], [role=radio], [role=switch]`;
  const LIVE = '[role=status], [role=alert], [aria-live=polite], [aria-live=assertive]';
  /** The text in each of these is a passage of its own, so that a menu or a row of labels is not taken for prose. */
  const LABELLED = `${NAMED}, h1, h2, h3, h4, h5, h6, th, td, [role=heading], [role$=header], [role$=cell]`;

  return class {
    /** @type {Element[]} All that are drawn. */
    elements = [];
    /** @type {Element[]} Those that may hide what is behind them. */
    painters = [];
    /** @type {Map<Node, string>} What is reported in place of a node's own text. */
    substitutes = new Map();
    /** @type {Map<Node, object>} The nodes that are left out, each with its passage. */
    omitted = new Map();
    /** @type {Set<object>} What the walk has come upon of those, and has left out itself. */
    met = new Set();
    /** @type {Text[]} */
    obscured = [];
    /** How often the walk was given a judgement, which no read cache can prove still true. */
    asked = 0;
    /** @type {Set<Document | ShadowRoot>} */
    #roots = new Set();
    /** @type {Text[]} One of each passage that was judged unseen. */
    #samples = [];
    #mayObscure = false;

    /** @param {{ sheets: SheetFacts, focused: Element | null }} reading @param {FrameSetting} [setting] */
    constructor({ sheets, focused }, setting) {
      this.sheets = sheets;
      this.focused = focused;
      this.setting = setting;
      this.judge = new Bridge.Legibility(this);
    }

    /** @param {Document | ShadowRoot} root */
    add(root) {
      if (this.#roots.has(root)) return;
      this.#roots.add(root);
      this.judge.restylesLines = this.sheets.restylesLines;
      memo.refresh(root, [JSON.stringify(this.setting), ...this.sheets.digests]);
      const from = this.elements.length;
      const { texts, fields } = this.#gather(root);
      Bridge.labelledSecrets.learn(texts, fields);
      // Measuring is costly, and only prose is left out: so one text in each label's worth is judged.
      let unjudged = 0;
      for (let at = 0; at < texts.length; at++) {
        unjudged += mostWeight(texts[at].data);
        if (unjudged <= LONGEST_LABEL) continue;
        const judged = memo.has(texts[at], memo.SEEN) ? 'seen' : this.judge.ofText(texts[at]);
        if (judged === 'absent') continue;
        if (judged === 'seen') memo.add(texts[at], memo.SEEN);
        else if (judged !== 'coming') at = this.#settleAround(texts, at);
        unjudged = 0;
      }
      if (!this.sheets.mayObscure(root)) return;
      this.#mayObscure = true;
      this.#findObscured(texts, this.elements.slice(from));
    }

    /** Notes a root's elements, and returns its texts, and its fields with their places among those. @param {Document | ShadowRoot} root */
    #gather(root) {
      /** @type {Text[]} */
      const texts = [];
      /** @type {[HTMLInputElement, number][]} */
      const fields = [];
      const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
      for (let node = walker.nextNode(); node && this.elements.length < Bridge.Outline.MOST_NODES; ) {
        let skips = false;
        if (dom.nodeType(node) === 1) skips = !this.#note(/** @type {Element} */ (node));
        else if (/\S/.test(/** @type {Text} */ (node).data)) texts.push(/** @type {Text} */ (node));
        if (node instanceof HTMLInputElement && !skips) fields.push([node, texts.length]);
        if (!skips) node = walker.nextNode();
        else for (node = walker.nextSibling(); !node && walker.parentNode(); ) node = walker.nextSibling();
      }
      return { texts, fields };
    }

    /** Returns whether text is drawn inside it. @param {Element} element */
    #note(element) {
      const tag = dom.tag(element);
      if (!memo.has(element, memo.DRAWN)) {
        const style = getComputedStyle(element);
        if (style.display === 'none' || dom.injected.has(element)) return false;
        const paints =
          style.backgroundColor !== contrast.CLEAR ||
          tag === 'img' ||
          tag === 'rect' ||
          (!dom.firstChild(element) && style.backgroundImage !== 'none');
        memo.add(element, memo.DRAWN | (paints ? memo.PAINTS : 0));
      }
      this.elements.push(element);
      if (memo.has(element, memo.PAINTS)) this.painters.push(element);
      return !TEXTLESS.has(tag);
    }

    /** Judges the texts on both sides of an unseen one, as far as they are unseen. Returns the last one's place. @param {Text[]} texts @param {number} at */
    #settleAround(texts, at) {
      /** @type {Map<Text, TextVisibility>} */
      const judgements = new Map();
      const isUnseen = (/** @type {Text | undefined} */ node) =>
        !!node && !isSeen(judgements.set(node, this.judge.ofText(node)).get(node) ?? 'seen');
      let [first, last] = [at, at - 1];
      while (isUnseen(texts[first - 1])) first--;
      while (isUnseen(texts[last + 1])) last++;
      const unseen = texts.slice(first, last + 1).filter((node) => judgements.get(node) !== 'absent');
      for (const [owner, passage] of Map.groupBy(unseen, (node) => dom.closest(node, LABELLED))) {
        if (!isProse(passage.map(({ data }) => data).join(''))) continue;
        this.#samples.push(passage[0]);
        this.#settle(passage, owner, judgements.get(passage[0]) === 'away');
      }
      return Math.max(last, at);
    }

    /** @param {Text[]} passage @param {Element | undefined} owner @param {boolean} isAway It is too small or out of reach. */
    #settle(passage, owner, isAway) {
      const whole = passage.map(({ data }) => data).join(' ');
      const twin = this.#twinOf(passage[0], 3 * whole.length);
      const isWordless = owner && dom.matches(owner, NAMED) && !twin && !this.seenText(owner);
      const control =
        owner instanceof HTMLLabelElement
          ? owner.control
          : owner && dom.matches(owner, 'legend, caption')
            ? owner.parentElement
            : owner;
      // An icon's long label is a name like `aria-label`, and so is that of a control which hovering shows.
      const isName = isWordless && control && ((isAway && this.judge.isBoxSeen(control)) || this.#fadesIn(control));
      for (const node of passage) this.substitutes.set(node, '');
      // That a page announces something is an effect of an action, whatever it says.
      const region = isAway && dom.closest(passage[0], LIVE);
      const instead = twin || (region && !this.seenText(region) ? '(unseen text)' : '');
      this.substitutes.set(passage[0], isName ? bounded(whole) : instead);
      if (isName || squeezed(twin) === squeezed(whole)) return;
      for (const node of passage) this.omitted.set(node, passage);
      if (isWordless && control === owner && !Element.prototype.querySelector.call(owner, 'img, svg, input'))
        this.omitted.set(owner, passage);
    }

    /** @param {Element} control */
    #fadesIn(control) {
      const chain = this.judge.layers.of(control).chain();
      return chain.some(
        ({ element, style }) =>
          Number(style.opacity) < 0.05 && Bridge.visibility.isUsableWhileFaded(element, style, this),
      );
    }

    /** A page may draw a text in an `aria-hidden` element, beside an unseen copy for screen readers. @param {Text} node @param {number} longest */
    #twinOf(node, longest) {
      const beside = dom
        .lineage(node)
        .slice(0, 6)
        .filter(
          (outer) =>
            !dom.matches(outer, 'dialog, [role$=dialog]') && String(outer.textContent).trim().length <= longest,
        )
        .flatMap((outer) => [outer.previousElementSibling, outer.nextElementSibling])
        .filter((other) => other instanceof Element && dom.attribute(other, 'aria-hidden') === 'true');
      return (
        beside
          .map((other) => this.seenText(/** @type {Element} */ (other)))
          .find((text) => isProse(text) && text.length <= longest) ?? ''
      );
    }

    /** @param {Text[]} texts @param {Element[]} elements */
    #findObscured(texts, elements) {
      const [{ layers, covers }, clear] = [this.judge, memo.clear()];
      const frosted = elements.filter((element) => {
        const blurs = !clear.has(element) && getComputedStyle(element).backdropFilter.includes('blur');
        if (!blurs) clear.add(element);
        return blurs;
      });
      for (const node of texts) {
        if (clear.has(node)) continue;
        const layer = layers.of(dom.elementOf(node));
        if (!Bridge.obscured.isObscured(layer, frosted.length && covers.blurOver(layer, node, frosted))) {
          // One that is being blurred, or is blurred behind a dialog, may stay so.
          if (!layer.isFiltered) clear.add(node);
          continue;
        }
        this.obscured.push(node);
        if (!this.omitted.has(node))
          this.substitutes.set(node, node.data.replace(/\S([\s\S]*\S)?/, Bridge.masker.MASK));
        // It stays masked if the page goes on to show it, unless its shape says that `reveal` may show it.
        const value = node.data.trim();
        const isSecret = /^\S{6,}$/.test(value) && Bridge.tokens.mayBePassword(value);
        if (isSecret && Bridge.tokens.mask(value) === value && !secrets.tokens().includes(value))
          secrets.remember(layer.element, value);
      }
    }

    /** The words that a person sees in an element, whatever it tells screen readers. @param {Element} element */
    seenText(element) {
      this.asked++;
      const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
      let text = '';
      for (let count = 0; count < 500 && walker.nextNode(); count++) {
        const node = /** @type {Text} */ (walker.currentNode);
        const layer = this.judge.layers.of(dom.elementOf(node));
        if (!/\S/.test(node.data)) text += ' ';
        // An icon font draws a word as one picture.
        else if (isSeen(this.judge.ofText(node)) && !/icon|symbols|awesome/i.test(layer.style.fontFamily)) {
          const words = Bridge.obscured.isObscured(layer) ? Bridge.masker.MASK : node.data;
          text += layer.style.display === 'block' ? ` ${words} ` : words;
        }
      }
      return text.replace(/\s+/g, ' ').trim();
    }

    /** For words that are no text node's, such as a button's value. @param {Element} element @param {string} [pseudo] */
    isObscured(element, pseudo) {
      this.asked++;
      if (!this.#mayObscure) return false;
      const layer = this.judge.layers.of(element);
      return Bridge.obscured.isObscured((pseudo && layer.generated().find((one) => one.pseudo === pseudo)) || layer);
    }

    /** What a field or a button draws, unless that is prose that nobody sees. @param {Element} element @param {string} text */
    drawn(element, text) {
      if (!isProse(text)) return text;
      this.asked++;
      if (this.judge.isValueSeen(element, text)) return text;
      // A clear field may lie over its own drawing.
      const isOverlay =
        (element === this.focused || dom.tag(element) === 'select') && Number(getComputedStyle(element).opacity) < 0.05;
      return isOverlay && this.judge.isInReach(element) ? text : this.omit(element, text);
    }

    /** What to report for a text node. @param {Text} node */
    textOf(node) {
      const substitute = this.substitutes.size ? this.substitutes.get(node) : undefined;
      if (substitute === undefined) return node.data;
      this.asked++;
      this.leavesOut(node);
      return substitute;
    }

    /** @param {Node} node */
    leavesOut(node) {
      const passage = this.omitted.get(node);
      if (passage) this.#meet(passage);
      return !!passage;
    }

    /** Whether an element's words were left out because it is clipped away. @param {Element} element */
    clipsTextOf(element) {
      if (!this.omitted.size) return false;
      const text = document.createTreeWalker(element, NodeFilter.SHOW_TEXT, (node) => (this.omitted.has(node) ? 1 : 3));
      return !!text.nextNode() && !this.judge.isInReach(element);
    }

    /** Counts what the walk leaves out by itself, if that is prose. @param {Node} node @param {string} text @returns {''} */
    omit(node, text) {
      if (isProse(text)) this.#meet(node);
      return '';
    }

    /** @param {object} passage */
    #meet(passage) {
      this.asked++;
      this.met.add(passage);
    }

    /**
     * A name from an attribute or from hidden elements is bounded, and left out where nothing of its element is seen.
     * @param {Element} element @param {string} name @param {() => readonly Element[]} sources Where it may be written out.
     */
    name(element, name, sources) {
      if (!isProse(name)) return name;
      this.asked++;
      const inside = (/** @type {Element} */ outer) =>
        [...Element.prototype.querySelectorAll.call(outer, '*')].slice(0, 20);
      const parts = [element, ...sources()].flatMap((outer) => [outer, ...inside(outer)]);
      const shows =
        dom.matches(element, 'area') || parts.some((part) => this.judge.isBoxSeen(part)) || this.#fadesIn(element);
      if (!shows) return this.omit(element, name);
      if (name.length <= LONGEST_NAME) return name;
      const written = [element, ...sources()].map((source) => this.seenText(source)).join('');
      return squeezed(written).includes(squeezed(name)) ? name : bounded(name);
    }

    /** What is left out or masked can come to show without a mutation, as when a box is checked. */
    recheck() {
      const judge = Object.assign(new Bridge.Legibility(this), { restylesLines: this.judge.restylesLines });
      const isObscured = (/** @type {Text} */ node) => Bridge.obscured.isObscured(judge.layers.of(dom.elementOf(node)));
      return [...this.#samples.map((node) => judge.ofText(node)), ...this.obscured.map(isObscured)];
    }
  };
})();

// What style sheets say that computed style cannot, or only slowly: which elements may have generated text,
// and which get a pointer cursor or become visible on hover or on focus.
Bridge.sheets = (() => {
  /**
   * @typedef {object} Digest
   * @property {boolean} scales
   * @property {boolean} obscures
   * @property {boolean} restylesLines
   * @property {Set<string>} generatingClasses
   * @property {string[]} generating
   * @property {string[]} pointer
   * @property {string[]} hoverPointer
   * @property {string[]} revealed
   * @property {string[]} striking
   * @property {string[]} focused The selectors, and the rules, that show or hide something by the focus and by the pointer.
   * @property {{ selector: string, declarations: string }[]} hovered
   * @property {[CSSRuleList, number, CSSRule | undefined][]} lists The rule lists as they were, to notice edits.
   * @property {CSSStyleSheet[]} imports
   */
  /** @type {WeakMap<CSSStyleSheet, Digest>} */
  const digests = new WeakMap();
  const GENERATED = /::?(?:before|after)\b/;
  const HOVER = /(?<!\\):hover\b/g;

  const OBSCURING =
    /filter: [^;]*(blur|var)|text-s(hadow|ecurity)|font(-family)?: [^;]*(security|password|dots|redacted)/i;
  const SHOWING =
    /^(display|visibility|opacity|position|left|right|top|bottom|transform|scale|(max-)?(height|width)|clip|clip-path|pointer-events|content|overflow-[xy])$/;

  /** @type {(list: string) => string[]} */
  function splitSelectors(list) {
    const selectors = [''];
    let depth = 0;
    for (const [piece] of list.matchAll(/\\.|"[^"]*"|[^\\",()[\]]+|./g)) {
      if (piece === '(' || piece === '[') depth++;
      if (piece === ')' || piece === ']') depth--;
      if (piece === ',' && depth === 0) selectors.push('');
      else selectors[selectors.length - 1] += piece;
    }
    return selectors;
  }

  /** @type {(selector: string, pseudo: RegExp) => string} */
  const without = (selector, pseudo) => selector.replace(pseudo, ':is(*)').trim();

  /** @type {(rule: CSSStyleRule, selectors: string, digest: Digest) => void} */
  function digestShowing({ style, parentRule }, selectors, digest) {
    const names = [...style].filter((name) => SHOWING.test(name));
    // A browser without a screen says that it has no pointer.
    const query = parentRule instanceof CSSMediaRule ? parentRule.conditionText : 'all';
    if (!names.length || !(/hover|pointer/.test(query) || matchMedia(query).matches)) return;
    for (const selector of splitSelectors(selectors)) {
      if (selector.includes(':focus')) digest.focused.push(without(selector, GENERATED));
      if (!selector.includes(':hover') || GENERATED.test(selector)) continue;
      // What a rule hides away from the pointer is as it would be without that rule.
      const declared = (/** @type {string} */ name) =>
        selector.includes(':not(:hover)') ? 'revert' : style.getPropertyValue(name);
      const declarations = names.map(
        (name) => `${name}: ${declared(name)}${style.getPropertyPriority(name) && ' !important'};`,
      );
      digest.hovered.push({ selector, declarations: declarations.join(' ') });
    }
  }

  /** @type {(rule: CSSStyleRule, selectors: string, digest: Digest) => void} */
  function digestRule(rule, selectors, digest) {
    const { style } = rule;
    if (/:(hover|focus)/.test(selectors)) digestShowing(rule, selectors, digest);
    digest.scales ||= style.scale !== '' || /scale|matrix|var/.test(style.transform) || style.animationName !== '';
    digest.restylesLines ||= selectors.includes(':first-line');
    digest.obscures ||= OBSCURING.test(style.cssText);
    if (style.textDecorationLine.includes('line-through')) digest.striking.push(selectors);
    const generates = GENERATED.test(selectors) && !/^(""|none|normal|" ")?$/.test(style.content);
    const points = style.cursor === 'pointer';
    const reveals = selectors.includes(':hover') && Number.parseFloat(style.opacity) > 0;
    if (!generates && !points && !reveals) return;
    for (const selector of splitSelectors(selectors)) {
      if (GENERATED.test(selector)) {
        const lastClass = !selector.includes('\\') && selector.match(/\.([\w-]+)::?(?:before|after)$/)?.[1];
        if (generates && lastClass) digest.generatingClasses.add(lastClass);
        else if (generates) digest.generating.push(without(selector, GENERATED));
      } else if (selector.includes(':hover')) {
        if (points) digest.hoverPointer.push(without(selector, HOVER));
        if (reveals) digest.revealed.push(without(selector, HOVER));
      } else if (points && !selector.endsWith('*')) digest.pointer.push(selector);
    }
  }

  /** @type {(rules: CSSRuleList, outer: string, digest: Digest) => void} */
  function digestRules(rules, outer, digest) {
    digest.lists.push([rules, rules.length, rules[rules.length - 1]]);
    for (const rule of rules) {
      if (rule instanceof CSSStyleRule) {
        const selectors = outer ? rule.selectorText.replaceAll('&', `:is(${outer})`) : rule.selectorText;
        digestRule(rule, selectors, digest);
        if (rule.cssRules?.length) digestRules(rule.cssRules, selectors, digest);
      } else if (rule instanceof CSSImportRule) {
        if (rule.styleSheet) digest.imports.push(rule.styleSheet);
      } else if (rule instanceof CSSGroupingRule) digestRules(rule.cssRules, outer, digest);
      else if (outer && 'style' in rule) digestRule(/** @type {CSSStyleRule} */ (rule), outer, digest);
    }
  }

  /**
   * Null for a sheet from another origin, whose rules cannot be read.
   * @type {(sheet: CSSStyleSheet) => Digest | null}
   */
  function digestOf(sheet) {
    const known = digests.get(sheet);
    if (known?.lists.every(([rules, length, last]) => rules.length === length && rules[length - 1] === last))
      return known;
    /** @type {Digest} */
    const digest = {
      scales: false,
      obscures: false,
      restylesLines: false,
      generatingClasses: new Set(),
      generating: [],
      pointer: [],
      hoverPointer: [],
      revealed: [],
      striking: [],
      focused: [],
      hovered: [],
      lists: [],
      imports: [],
    };
    try {
      digestRules(sheet.cssRules, '', digest);
    } catch {
      return null;
    }
    digests.set(sheet, digest);
    return digest;
  }

  /** @type {(root: Document | ShadowRoot, selectors: string[], into: Set<Element>) => void} */
  function collect(root, selectors, into) {
    if (!selectors.length) return;
    try {
      // `:is()` forgives the selectors that it does not understand.
      for (const element of root.querySelectorAll(`:is(${selectors.join()})`)) into.add(element);
    } catch {
      // An unbalanced selector costs only these hints.
    }
  }

  /** @type {(root: Document | ShadowRoot) => (Digest | null)[]} */
  function digestsOf(root) {
    const sheets = [...root.styleSheets, ...adopted(root)];
    const found = [];
    for (const sheet of sheets) {
      const digest = digestOf(sheet);
      found.push(digest);
      if (digest && sheets.length < 5000) sheets.push(...digest.imports);
    }
    return found;
  }

  /** The elements that a rule shows or hides because of where the focus is. @type {(roots: Iterable<Document | ShadowRoot>) => Set<Element>} */
  function shownByFocus(roots) {
    const found = new Set();
    for (const root of roots)
      collect(
        root,
        digestsOf(root).flatMap((digest) => digest?.focused ?? []),
        found,
      );
    return found;
  }

  const hoverRules = () => digestsOf(document).flatMap((digest) => digest?.hovered ?? []);

  /** The sheets' facts for one reading of the page. */
  class Facts {
    /** Some sheet is unreadable, so any element may have generated text. */
    opaque = false;
    #animations = document.getAnimations();
    #scales = this.#animations.length > 0;
    /** @type {Set<Element>} */ #scaledInline = new Set();
    /** @type {Set<Element>} */ generating = new Set();
    /** @type {Set<Element>} */ hoverPointer = new Set();
    /** @type {Set<Element>} */ revealed = new Set();
    /** @type {Set<Element>} */ striking = new Set();
    /** @type {Set<Set<string>>} */ #classSets = new Set();
    /** @type {Map<string, boolean>} */ #classLists = new Map();
    /** @type {Map<Node, string>} */ #pointerRules = new Map();
    /** @type {(Digest | null)[]} */ #digests = [];

    /** @param {Document | ShadowRoot} root */
    add(root) {
      const all = digestsOf(root);
      const found = all.filter((digest) => !!digest);
      this.#digests.push(...all);
      this.opaque ||= found.length < all.length;
      for (const { generatingClasses } of found) if (generatingClasses.size) this.#classSets.add(generatingClasses);
      this.#classLists.clear();
      for (const element of Bridge.lookup.all(root, '[style*=scale], [style*=matrix]')) this.#scaledInline.add(element);
      for (const element of Bridge.lookup.all(root, '[style*=line-through]')) this.striking.add(element);
      this.#scales ||= this.opaque || found.some((digest) => digest.scales);
      for (const kind of /** @type {const} */ (['generating', 'hoverPointer', 'revealed', 'striking'])) {
        collect(
          root,
          found.flatMap((digest) => digest[kind]),
          this[kind],
        );
      }
      if (root instanceof ShadowRoot) collect(root, ['[part]'], this.generating.add(root.host));
      this.#pointerRules.set(root, found.flatMap((digest) => digest.pointer).join());
    }

    /** Equal, item by item, for facts that answer alike. */
    facts() {
      return {
        shared: [this.#scales, ...this.#digests],
        sets: [this.generating, this.hoverPointer, this.revealed, this.striking],
      };
    }

    get playing() {
      return this.#animations.filter(({ playState }) => playState === 'running');
    }

    /** Reading a transform is costly, and most pages scale nothing. @param {Element} element */
    mayScale(element) {
      return this.#scales || this.#scaledInline.has(element);
    }

    /** @param {Element} element */
    mayStrike(element) {
      return this.opaque || this.striking.has(element);
    }

    /** Each is another object once its sheet has changed. */
    get digests() {
      return this.#digests;
    }

    get mayBlur() {
      return this.opaque || this.#digests.some((digest) => digest?.obscures);
    }

    get restylesLines() {
      return this.#digests.some((digest) => digest?.restylesLines);
    }

    /** Looking for dots and blurs is costly, and many pages have no rule that could draw one. @param {Document | ShadowRoot} root */
    mayObscure(root) {
      if (this.mayBlur || root !== document) return true;
      return Bridge.lookup
        .all(root, '[style]')
        .some((element) => !Bridge.dom.injected.has(element) && OBSCURING.test(Reflect.get(element, 'style')?.cssText));
    }

    /** @param {Element} element */
    mayGenerate(element) {
      if (this.opaque || this.generating.has(element)) return true;
      const classes = this.#classSets.size ? Bridge.dom.attribute(element, 'class') : null;
      if (!classes) return false;
      let known = this.#classLists.get(classes);
      if (known === undefined) {
        const sets = [...this.#classSets];
        known = classes.split(/\s+/).some((name) => sets.some((set) => set.has(name)));
        this.#classLists.set(classes, known);
      }
      return known;
    }

    /**
     * Whether an element asks for the pointer cursor itself, and does not just inherit it.
     * @param {Element} element
     */
    setsPointer(element) {
      if (/cursor:\s*pointer/.test(Bridge.dom.attribute(element, 'style') ?? '')) return true;
      const rules = this.#pointerRules.get(Node.prototype.getRootNode.call(element));
      try {
        return !!rules && Bridge.dom.matches(element, `:is(${rules})`);
      } catch {
        return false;
      }
    }

    /** @param {Element} element @param {'::before' | '::after'} pseudo @param {ReadCache['styleOf']} styleOf */
    generatedText(element, pseudo, styleOf = getComputedStyle) {
      const style = styleOf(element, pseudo);
      const { content } = style;
      if (!content.includes('"') || style.display === 'none' || style.visibility !== 'visible') return '';
      if (style.opacity === '0' || style.fontSize === '0px') return '';
      // What follows a slash is the author's alternative text.
      /** @type {string[]} */
      const pieces = content.match(/url\("(?:[^"\\]|\\.)*"\)|"(?:[^"\\]|\\.)*"|\//g) ?? [];
      const text = pieces
        .slice(pieces.lastIndexOf('/') + 1)
        .map((piece) => (piece[0] === '"' ? piece.slice(1, -1) : ''))
        .join('')
        .replace(/\\([\da-f]{1,6}) ?|\\(.)/gi, (_, hex, char) => char ?? (hex.length < 3 ? ' ' : ''))
        .replace(/\p{Private_Use}/gu, '');
      return style.display === 'inline' ? text : ` ${text} `;
    }
  }

  /**
   * Firefox does not let a content script iterate this list.
   * @type {(root: Document | ShadowRoot) => CSSStyleSheet[]}
   */
  function adopted(root) {
    try {
      return [...root.adoptedStyleSheets];
    } catch {
      return [];
    }
  }

  return { Facts, shownByFocus, hoverRules };
})();

// What one reading of the page learns about each root before it walks it.
Bridge.Reading = class {
  sheets = new Bridge.sheets.Facts();
  /** @type {Map<Element, HTMLLabelElement[]>} `element.labels` would search the document once for each field. */
  labels = new Map();
  /** @type {Map<Node, Element>} Who claims an element through `aria-owns`. */
  owners = new Map();
  /** @type {Set<Document | ShadowRoot>} */
  roots = new Set();
  focused = Bridge.dom.focused();
  hasActive = !!this.focused && !!Bridge.dom.attribute(this.focused, 'aria-activedescendant');

  /** @param {FrameSetting} [setting] @param {Survey} [survey] That of an earlier reading, which this one only checks. */
  constructor(setting, survey) {
    /** @type {Survey} */
    this.survey = survey ?? new Bridge.Survey(this, setting);
  }

  /** @param {Document | ShadowRoot} root */
  enter = (root) => {
    if (this.roots.has(root)) return;
    this.roots.add(root);
    Bridge.mutations.observe(root);
    this.sheets.add(root);
    Bridge.secrets.learn(root);
    this.survey.add(root);
    for (const label of /** @type {HTMLLabelElement[]} */ (Bridge.lookup.all(root, 'label'))) {
      const { control } = label;
      if (control) this.labels.set(control, [...(this.labels.get(control) ?? []), label]);
    }
    for (const owner of Bridge.lookup.all(root, '[aria-owns]:not(input, textarea, [aria-hidden=true])')) {
      if (!owner.checkVisibility()) continue;
      for (const owned of this.referenced(owner, 'aria-owns')) {
        if (!this.owners.has(owned) && !this.#isUnder(owner, owned)) this.owners.set(owned, owner);
      }
    }
  };

  /**
   * All that a walk takes from here, or from the window, outside a probe: what bears on every element, and sets that
   * bear on their members. @param {unknown[]} conditions @returns {{ shared: unknown[], sets: Iterable<Element>[] }}
   */
  facts(conditions) {
    const { shared, sets } = this.sheets.facts();
    const view = [innerWidth, innerHeight, document.baseURI, document.designMode, this.hasActive];
    return {
      shared: [...view, ...[...this.owners].flat(), 0, ...shared, 0, ...conditions],
      sets: [this.focused ? [this.focused] : [], [...this.labels.keys()], ...sets],
    };
  }

  /** The same as one list, with what the survey takes. */
  fingerprint() {
    const { shared, sets } = this.facts([this.sheets.mayBlur && Bridge.dom.hovered(), ...this.sheets.playing]);
    return [...shared, ...sets.flatMap((members) => [0, ...members])];
  }

  /** @param {Element} element @param {Element} ancestor */
  #isUnder(element, ancestor) {
    /** @type {Element | null} */
    let at = element;
    while (at && at !== ancestor) at = this.owners.get(at) ?? Bridge.dom.parent(at);
    return at === ancestor;
  }

  /**
   * The elements that an attribute lists by id. Ids resolve in the element's own root.
   * @param {Element} element @param {string} name @returns {Element[]}
   */
  referenced(element, name) {
    const root = /** @type {Document} */ (Node.prototype.getRootNode.call(element));
    const ids = Bridge.dom.attribute(element, name)?.split(/\s+/) ?? [];
    return ids.flatMap((id) => root.getElementById?.(id) ?? []);
  }
};

// The boxes that are painted over a text or behind it, other than those of the elements around it.
Bridge.Covers = (() => {
  const { dom, clipping, contrast, visibility } = Bridge;
  const BAND = 256;
  /** The band of the boxes that span many. */
  const TALL = 0.5;
  const PICTURES = /^(img|video|canvas|iframe|object|embed|image)$/;
  const POPUPS =
    'dialog, [popover], [aria-modal], [role$=dialog], [role=menu], [role=listbox], [role=tooltip], [role=alert], [role=status]';
  const CONTROLS = 'a[href], button, input, select, textarea, [role=button], [role=option], [role^=menuitem]';
  // The order of painting within one stacking context, where no `z-index` decides.
  const [BACKGROUND, CONTENT, POSITIONED] = [0.1, 0.2, 0.5];

  /** @type {(bounds: Bounds) => number} */
  const areaOf = ({ left, top, right, bottom }) => Math.max(right - left, 0) * Math.max(bottom - top, 0);
  /** How much of `part` lies within `whole`. @type {(part: Bounds, whole: Bounds) => number} */
  const shareIn = (part, whole) => areaOf(visibility.intersection(part, whole)) / areaOf(part);

  /** @type {(layer: Layer) => boolean} */
  const isItem = ({ outer }) => !!outer && /flex|grid/.test(outer.style.display);
  /** @type {(layer: Layer) => number | undefined} */
  const zIndexOf = (layer) =>
    layer.style.zIndex !== 'auto' && (layer.position !== 'static' || isItem(layer))
      ? Number(layer.style.zIndex)
      : undefined;
  /** @type {(layer: Layer) => boolean} */
  const isStackingContext = (layer) =>
    zIndexOf(layer) !== undefined ||
    /fixed|sticky/.test(layer.position) ||
    layer.style.opacity !== '1' ||
    layer.style.isolation === 'isolate' ||
    layer.isTransformed();

  /** When the innermost of these layers is painted, among what shares the layer around them. @type {(branch: Layer[], inFlow: number) => number} */
  function rankOf(branch, inFlow) {
    if (branch.at(-1)?.isTop) return Infinity;
    const context = branch.findLast(isStackingContext);
    if (context) return zIndexOf(context) || POSITIONED;
    if (branch.some(({ position }) => position !== 'static')) return POSITIONED;
    return branch.some((layer) => isItem(layer) || layer.style.display.startsWith('inline')) ? CONTENT : inFlow;
  }

  /** How a painter stands to a text in a layer: what they share, and the layers that each has to itself. */
  class Meeting {
    /** @param {Layer} painter @param {Layer} layer @param {Node} node */
    constructor(painter, layer, node) {
      const [its, own] = [[...painter.chain()], [...layer.chain()]];
      let common;
      while (its.length && its.at(-1) === own.at(-1)) common = its.pop() && own.pop();
      this.painter = painter;
      this.common = common;
      this.its = its;
      this.own = own;
      this.node = node;
      this.layer = layer;
    }

    get isAbove() {
      const { painter, its, own } = this;
      const mine = rankOf(own, CONTENT);
      if (!its.length) return mine < 0 && !isStackingContext(painter) && !dom.matches(painter.element, 'html, body');
      const theirs = rankOf(
        its,
        PICTURES.test(dom.tag(painter.element)) || painter.element instanceof SVGElement ? CONTENT : BACKGROUND,
      );
      if (theirs !== mine) return theirs > mine;
      const { pseudo, element } = its[its.length - 1];
      if (pseudo) return pseudo === '::after';
      const order = Node.prototype.compareDocumentPosition.call(own.at(-1)?.element ?? this.node, element);
      return !!(order & Node.DOCUMENT_POSITION_FOLLOWING);
    }

    /** Scrolling moves both alike. */
    get isAttached() {
      const [theirs, mine] = [clipping.around(this.painter).pane, clipping.inside(this.layer).pane];
      return theirs === mine && ![...this.its, ...this.own].some(({ position }) => position === 'sticky');
    }

    /** Neither scrolling nor closing something takes the painter off the text. */
    get isLasting() {
      const { its, painter } = this;
      if ([...its, ...this.own].some((layer) => layer.isTop || layer.isMoving())) return false;
      if (!its.length) return true;
      const cover = its.findLast((layer) => layer.isOutOfFlow || layer.position === 'sticky') ?? painter;
      const has = (/** @type {string} */ selector) =>
        its.some(({ element, pseudo }) => !pseudo && dom.matches(element, selector)) ||
        (!cover.pseudo && !!Element.prototype.querySelector.call(cover.element, selector));
      const hasText = !cover.pseudo && /\S/.test(cover.element.textContent);
      const isFramed = [cover, painter].some(
        ({ style }) => style.boxShadow !== 'none' || style.borderBottomWidth !== '0px',
      );
      if (has(POPUPS) || has(CONTROLS) || (hasText && (isFramed || cover.position === 'fixed'))) return false;
      if (cover.position !== 'fixed') return this.isAttached;
      const fillsScreen = shareIn(visibility.viewport(), painter.box) > 0.95;
      const isStill = fillsScreen || this.isAttached || document.documentElement.scrollHeight <= innerHeight;
      return isStill && !painter.layers.hasDialog;
    }

    /** The part of the painter that shows, unless something behind it shows through. */
    get solidPart() {
      const { painter } = this;
      const { style, element } = painter;
      const isPlain = (/** @type {Layer} */ layer) =>
        Number(layer.style.opacity) > 0.95 &&
        [layer.style.filter, layer.style.maskImage, layer.style.clipPath, layer.style.rotate].every(
          (one) => one === 'none',
        ) &&
        layer.style.mixBlendMode === 'normal' &&
        new DOMMatrix(layer.style.transform).b === 0;
      const { colour = contrast.CLEAR, images, isLettering } = contrast.coatOf(painter) ?? {};
      const isFilled =
        (!isLettering &&
          (contrast.isSolid(colour) || (images !== contrast.PICTURE.images && images?.every(contrast.isSolid)))) ||
        (element instanceof SVGRectElement && /^rgb\(/.test(style.fill) && style.fillOpacity === '1') ||
        (element instanceof HTMLImageElement && isSolidImage(element));
      // The box of an element that runs over several lines takes in more than it paints.
      const isOneBox = !!painter.pseudo || Element.prototype.getClientRects.call(element).length === 1;
      if (!isFilled || !isOneBox || style.visibility !== 'visible' || !this.its.every(isPlain)) return undefined;
      return visibility.intersection(painter.box, clipping.around(painter).bounds);
    }
  }

  /** Another site's image cannot be looked at, and is taken to have clear parts. @type {(image: HTMLImageElement) => boolean} */
  function isSolidImage(image) {
    try {
      const context = new OffscreenCanvas(4, 4).getContext('2d');
      context?.drawImage(image, 0, 0, 4, 4);
      const pixels = context?.getImageData(0, 0, 4, 4).data ?? [];
      return Array.from({ length: 16 }, (_, at) => pixels[at * 4 + 3]).every((alpha) => alpha > 245);
    } catch {
      return false;
    }
  }

  /** What a layer may put behind a text that is not inside it. @type {(layer: Layer) => Coat | undefined} */
  function backdropOf(layer) {
    const { element, style, pseudo } = layer;
    const isPicture = pseudo
      ? style.content.includes('url(')
      : PICTURES.test(dom.tag(element)) || element instanceof SVGUseElement;
    if (isPicture || /inset/.test(style.boxShadow) || style.borderImageSource !== 'none') return contrast.PICTURE;
    if (element instanceof SVGGeometryElement)
      return style.fill.startsWith('rgb') && style.stroke === 'none' ? { colour: style.fill } : contrast.PICTURE;
    if (
      [style.borderTopWidth, style.borderBottomWidth, style.borderLeftWidth].some(
        (width) => Number.parseFloat(width) > 10,
      )
    )
      return contrast.PICTURE;
    const { colour = contrast.CLEAR, images } = contrast.coatOf(layer) ?? {};
    return colour === contrast.CLEAR && !images ? undefined : { colour, images };
  }

  /** Finds the elements of a growing list that lie at a place, without going through them all. */
  class Bands {
    /** @type {{ element: Element, box: Bounds }[]} */
    all = [];
    /** @type {Map<number, Bands['all']>} */
    #bands = new Map();

    /** @param {Element[]} elements */
    constructor(elements) {
      this.elements = elements;
    }

    /** Those that have more than this share of a rectangle. @param {Bounds} rect @param {number} share */
    at(rect, share) {
      for (const element of this.elements.slice(this.all.length)) {
        const { left, top, right, bottom } = dom.box(element);
        const entry = { element, box: { left, top, right, bottom } };
        this.all.push(entry);
        const [first, last] =
          bottom - top > 8 * BAND ? [TALL, TALL] : [Math.floor(top / BAND), Math.floor(bottom / BAND)];
        for (let band = first; band <= last; band++)
          (this.#bands.get(band) ?? this.#bands.set(band, []).get(band))?.push(entry);
      }
      return [TALL, Math.floor((rect.top + rect.bottom) / 2 / BAND)].flatMap((band) =>
        (this.#bands.get(band) ?? []).filter(({ box }) => shareIn(rect, box) > share).map(({ element }) => element),
      );
    }
  }

  return class {
    static shareIn = shareIn;
    static areaOf = areaOf;

    /** @type {Map<Layer, { painter: Layer, coat: Coat }[]>} What each layer and its generated content paint. */
    #paints = new Map();

    /** @param {Layers} layers @param {Scene} scene */
    constructor(layers, { elements, painters }) {
      this.layers = layers;
      this.painters = new Bands(painters);
      this.elements = new Bands(elements);
    }

    /** @param {Layer} layer */
    #paintsOf(layer) {
      const paints =
        this.#paints.get(layer) ??
        [layer, ...layer.generated()].flatMap((painter) => {
          const coat = painter.style.visibility === 'visible' && backdropOf(painter);
          return coat ? { painter, coat } : [];
        });
      this.#paints.set(layer, paints);
      return paints;
    }

    /**
     * Quickly: whether a text is covered for good, and any plain box that lies behind all of it.
     * @param {Layer} layer @param {Node} node @param {Bounds[]} rects
     * @returns {{ isCovered: boolean, behind?: Backdrop }}
     */
    at(layer, node, rects) {
      const chain = layer.chain();
      const sinks = chain.some((outer) => outer.position !== 'static' && outer.style.zIndex[0] === '-');
      const painters = [
        ...this.painters
          .at(rects[0], 0.8)
          .map((element) => this.layers.of(element))
          .filter((painter) => sinks || !chain.includes(painter)),
        ...chain.flatMap((outer) =>
          outer.position === 'static' || outer.pseudo
            ? []
            : outer.generated().filter((one) => one.isOutOfFlow && one !== layer),
        ),
      ];
      /** @type {Backdrop | undefined} */
      let behind;
      for (const painter of painters) {
        const meeting = new Meeting(painter, layer, node);
        const part = meeting.solidPart;
        if (!part || !rects.every((rect) => shareIn(rect, part) > 0.8)) continue;
        if (meeting.isAbove) {
          if (meeting.isLasting) return { isCovered: true };
        } else if (meeting.its.length && meeting.isAttached && rankOf(meeting.its, BACKGROUND) > 0) {
          const coat = backdropOf(painter);
          if (coat) behind = { coat, common: meeting.common };
        }
      }
      return { isCovered: false, behind };
    }

    /**
     * Slowly: all that may lie behind a part of a text, now or once it is scrolled to.
     * @param {Layer} layer @param {Node} node @param {Bounds} rect @returns {Backdrop[]}
     */
    backdrops(layer, node, rect) {
      const { pane } = clipping.inside(layer);
      const opening = pane && pane !== 'fixed' ? pane.box : visibility.viewport();
      const near = [...this.elements.at(rect, 0.3), ...this.elements.at(opening, 0.5)];
      const around = layer.chain().filter(({ pseudo }) => !pseudo);
      return [...new Set([...around, ...near.map((element) => this.layers.of(element))])]
        .flatMap((one) => this.#paintsOf(one))
        .flatMap(({ painter, coat }) => {
          const meeting = new Meeting(painter, layer, node);
          // Of those around it, only a border or a shadow is news.
          if (!meeting.its.length)
            return coat === contrast.PICTURE && !PICTURES.test(dom.tag(painter.element))
              ? { coat, common: painter }
              : [];
          const mayBeUnder =
            shareIn(rect, painter.box) > 0.3 || (!meeting.isAttached && shareIn(opening, painter.box) > 0.5);
          return mayBeUnder && !meeting.isAbove ? { coat, common: meeting.common } : [];
        });
    }

    /** The radius of a `backdrop-filter` blur that stays over a text. @param {Layer} layer @param {Text} node @param {Element[]} frosted */
    blurOver(layer, node, frosted) {
      const rect = dom.rangeOf(node).getBoundingClientRect();
      const radii = frosted.map((element) => {
        const painter = this.layers.of(element);
        if (!(shareIn(rect, painter.box) > 0.8) || !visibility.isShown(element) || this.layers.hasDialog) return 0;
        const meeting = new Meeting(painter, layer, node);
        const stays =
          meeting.its.length > 0 && meeting.isAttached && !meeting.its.some((one) => dom.matches(one.element, POPUPS));
        return stays && meeting.isAbove ? Bridge.obscured.radiusOf(painter.style.backdropFilter) : 0;
      });
      return Math.max(0, ...radii);
    }
  };
})();

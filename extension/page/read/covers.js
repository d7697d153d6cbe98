// The boxes that are painted over a text or behind it, other than those of the elements around it.
Bridge.Covers = (() => {
  const { dom, clipping, contrast, visibility, Overlap } = Bridge;
  const { shareIn } = visibility;
  const { PICTURES } = Overlap;
  const BAND = 256;
  /** The band of the boxes that span many. */
  const TALL = 0.5;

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
        const overlap = new Overlap(painter, layer, node);
        const part = overlap.solidPart;
        if (!part || !rects.every((rect) => shareIn(rect, part) > 0.8)) continue;
        if (overlap.isAbove) {
          if (overlap.isLasting) return { isCovered: true };
        } else if (overlap.isOverAncestors && overlap.isAttached) {
          const coat = backdropOf(painter);
          if (coat) behind = { coat, common: overlap.common };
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
          const overlap = new Overlap(painter, layer, node);
          // Of those around it, only a border or a shadow is news.
          if (!overlap.its.length)
            return coat === contrast.PICTURE && !PICTURES.test(dom.tag(painter.element))
              ? { coat, common: painter }
              : [];
          const mayBeUnder =
            shareIn(rect, painter.box) > 0.3 || (!overlap.isAttached && shareIn(opening, painter.box) > 0.5);
          return mayBeUnder && !overlap.isAbove ? { coat, common: overlap.common } : [];
        });
    }

    /** The radius of a `backdrop-filter` blur that stays over a text. @param {Layer} layer @param {Text} node @param {Element[]} frosted */
    blurOver(layer, node, frosted) {
      const rect = dom.rangeOf(node).getBoundingClientRect();
      const radii = frosted.map((element) => {
        const painter = this.layers.of(element);
        if (!(shareIn(rect, painter.box) > 0.8) || !visibility.isShown(element) || this.layers.hasDialog) return 0;
        const overlap = new Overlap(painter, layer, node);
        const stays = overlap.its.length > 0 && overlap.isAttached && !overlap.isInPopup;
        return stays && overlap.isAbove ? Bridge.obscured.radiusOf(painter.style.backdropFilter) : 0;
      });
      return Math.max(0, ...radii);
    }
  };
})();

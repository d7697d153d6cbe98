// The one judge of whether a person could see a text: by where its boxes lie after transforms and clipping, their size,
// its contrast with what is behind it, and what stays over it. What cannot be told counts as seen.
Bridge.Legibility = (() => {
  const { dom, clipping, contrast, visibility, Covers } = Bridge;
  const { areaOf, shareIn } = visibility;
  /** A line of 5px type is a little higher than this, and a letter of it has a little more area. */
  const LEAST_LINE = 5.5;
  const LEAST_LETTER_AREA = 10;
  const LEAST_LETTERS = 3;
  const MOST_LINES = 200;

  /** @type {(judged: TextVisibility) => boolean} */
  const isSeen = (judged) => judged === 'seen' || judged === 'coming';
  /** @type {(rect: Bounds) => Bounds} */
  const copy = ({ left, top, right, bottom }) => ({ left, top, right, bottom });
  /** @type {(rects: Bounds[]) => number} */
  const totalArea = (rects) => rects.reduce((sum, rect) => sum + areaOf(rect), 0);

  /** The parts of a text's lines that can be reached, if they are enough to read. @type {(lines: Bounds[], letters: number, bounds: Bounds) => Bounds[]} */
  function readableParts(lines, letters, bounds) {
    const letterArea = totalArea(lines) / Math.max(letters, 1);
    const parts = lines
      .map((line) => visibility.intersection(line, bounds))
      .filter(
        ({ left, top, right, bottom }) => bottom - top >= LEAST_LINE && right - left >= Math.min(letters, LEAST_LINE),
      );
    const isEnough = totalArea(parts) >= letterArea * Math.min(LEAST_LETTERS, letters / 2);
    return letterArea >= LEAST_LETTER_AREA && isEnough ? parts : [];
  }

  /** @type {(layer: Layer) => boolean} */
  function facesAway(layer) {
    const chain = layer.chain();
    const turned = chain.findIndex((outer) => outer.hidesBack);
    if (turned < 0) return false;
    return (
      chain
        .slice(turned)
        .reduce((matrix, { style }) => new DOMMatrix(style.transform).multiply(matrix), new DOMMatrix()).m33 < 0
    );
  }

  /** Whether a background is behind a text. What scrolls inside a box stays over it. @type {(painter: Layer, layer: Layer, rect: Bounds) => boolean} */
  function isBehind(painter, layer, rect) {
    const { pane } = clipping.inside(layer);
    const spot = pane && pane !== 'fixed' && pane.depth >= painter.depth ? pane.box : rect;
    return painter.depth <= 1 || shareIn(spot, painter.box) > 0.3 || shareIn(painter.box, spot) > 0.9;
  }

  return class {
    static isSeen = isSeen;

    /**
     * Without measuring, and so for text of any length: whether its letters have no size or no colour at all.
     * @param {Style} style @param {Element} element @param {(element: Element) => Style} styleOf
     */
    static isInkless(style, element, styleOf = getComputedStyle) {
      if (element instanceof SVGElement) return false;
      if (Number.parseFloat(style.fontSize) < 2) return true;
      const fill = style.webkitTextFillColor;
      if (fill.startsWith('rgb(') || !contrast.isClear(fill)) return false;
      if (style.textShadow !== 'none' || style.webkitTextStrokeWidth !== '0px') return false;
      // Gradient lettering is transparent text over a clipped background.
      return !dom.lineage(element).some((outer) => styleOf(outer).backgroundClip.includes('text'));
    }

    layers = new Bridge.Layers();
    /** Some rule gives first lines a colour of their own. */
    restylesLines = false;
    #range = document.createRange();
    /** @type {Coat[] | undefined} */
    #ground;

    /** @param {Scene} survey */
    constructor(survey) {
      this.setting = survey.setting;
      this.covers = new Covers(this.layers, survey);
    }

    /** All that a layer's content passes through. @param {Layer} layer @param {Bounds} rect @param {Backdrop} [backdrop] */
    #coats(layer, rect, backdrop) {
      this.#ground ??= contrast.ground(this.setting);
      const painted = contrast.painted(layer);
      const coats = painted.map((painter) => {
        const coat = /** @type {Coat} */ (painter.coat);
        return isBehind(painter, layer, rect) ? coat : { ...coat, colour: contrast.CLEAR, images: undefined };
      });
      if (backdrop)
        coats.splice(painted.filter(({ depth }) => depth > (backdrop.common?.depth ?? -1)).length, 0, backdrop.coat);
      const isApart = layer.chain().at(-1)?.element !== document.documentElement;
      // A filter on the root element changes the ground too.
      if (!isApart && painted.at(-1)?.depth === 0 && coats.at(-1)?.filter) return [...coats, contrast.PICTURE];
      return [...coats, ...(isApart ? [contrast.PICTURE] : this.#ground)];
    }

    /** @param {Layer} layer @param {Node} node @param {Bounds[]} parts @param {string[]} fills @returns {TextVisibility} */
    #byPaint(layer, node, parts, fills) {
      const { isCovered, behind } = this.covers.at(layer, node, parts);
      if (isCovered || facesAway(layer)) return 'faint';
      /** @type {(inks: string[], backdrop?: Backdrop) => boolean} */
      const shows = (inks, backdrop) => {
        const coats = this.#coats(layer, parts[0], backdrop);
        return inks.some((ink) => contrast.standsOut(ink, coats));
      };
      if (shows(fills, behind)) return 'seen';
      const inks = [...fills, ...contrast.outlinesOf(layer)];
      if (shows(inks, behind)) return 'seen';
      // The search is spared if no backdrop could help.
      if (!shows(inks, { coat: contrast.PICTURE, common: layer })) return 'faint';
      return this.covers.backdrops(layer, node, parts[0]).some((backdrop) => shows(inks, backdrop)) ? 'seen' : 'faint';
    }

    /** @param {Layer} layer @param {Node} node @param {Bounds[]} parts @param {string[]} fills @returns {TextVisibility} */
    #judge(layer, node, parts, fills) {
      if (this.setting?.isSeen === false || layer.isTooDeep) return 'faint';
      const judged = parts.length ? this.#byPaint(layer, node, parts, fills) : 'away';
      return judged !== 'seen' && layer.chain().some((outer) => outer.isMoving()) ? 'coming' : judged;
    }

    /** @param {Text} node @returns {TextVisibility} */
    ofText(node) {
      const layer = this.layers.of(dom.elementOf(node));
      if (layer.style.visibility !== 'visible') return 'absent';
      this.#range.selectNodeContents(node);
      const rects = this.#range.getClientRects();
      // The browser may not have laid out what is far from the viewport.
      const isDrawn = (/** @type {object} */ options) => Element.prototype.checkVisibility.call(layer.element, options);
      if (!rects.length && isDrawn({}) && !isDrawn({ contentVisibilityAuto: true })) return 'seen';
      const lines = Array.from({ length: Math.min(rects.length, MOST_LINES) }, (_, at) => copy(rects[at]));
      const letters = (node.data.replace(/[\s\p{M}\p{Cf}]+/gu, '').length * lines.length) / (rects.length || 1);
      const parts = readableParts(lines, letters, clipping.inside(layer).flow);
      const isFirstLine =
        this.restylesLines && lines.length > 0 && lines[0].top - layer.box.top < lines[0].bottom - lines[0].top;
      const style = isFirstLine ? getComputedStyle(layer.element, '::first-line') : layer.style;
      return this.#judge(layer, node, parts, contrast.fillsOf({ element: layer.element, style }));
    }

    /** For text that has no boxes of its own, in a field or generated: it is taken to begin where its element does. @param {Layer} layer @param {string} text */
    #ofContent(layer, text) {
      const [{ box, style }, letters] = [layer, Math.min(text.length, 20)];
      const size = Number.parseFloat(style.fontSize) * (layer.pseudo ? Math.abs(new DOMMatrix(style.transform).d) : 1);
      const left = box.left + Math.min(Number.parseFloat(style.textIndent) || 0, 0);
      const line = { left, top: box.top, right: left + (size * letters) / 2, bottom: box.top + size * 1.15 };
      const { bounds } = clipping.around(layer);
      const opening = style.overflow === 'visible' ? bounds : visibility.intersection(bounds, box);
      return this.#judge(layer, layer.element, readableParts([line], letters, opening), contrast.fillsOf(layer));
    }

    /** @param {Element} field @param {string} value */
    isValueSeen(field, value) {
      return isSeen(this.#ofContent(this.layers.of(field), value));
    }

    /** Whether scrolling could bring an element's box into view, whatever its colours. @param {Element} element */
    isInReach(element) {
      return clipping.isOpen(clipping.exposed(this.layers.of(element)));
    }

    /** @param {Element} element @param {string} pseudo @param {string} text */
    isGeneratedSeen(element, pseudo, text) {
      const layer = this.layers
        .of(element)
        .generated()
        .find((one) => one.pseudo === pseudo);
      return !layer || isSeen(this.#ofContent(layer, text));
    }

    /** Whether anything that an element draws could be seen, in whatever colour. @param {Element} element */
    isBoxSeen(element) {
      const layer = this.layers.of(element);
      const part = clipping.exposed(layer);
      return isSeen(this.#judge(layer, element, clipping.isOpen(part) ? [part] : [], ['#000', '#fff']));
    }

    /** @param {Element} frame @returns {FrameSetting} */
    settingOf(frame) {
      const layer = this.layers.of(frame);
      // A frame that is scaled down measures its own text at full size.
      const isShrunk = (layer.box.bottom - layer.box.top) * 4 < Reflect.get(frame, 'offsetHeight');
      if (isShrunk || !this.isBoxSeen(frame)) return { isSeen: false };
      const [backdrop] = this.covers.backdrops(layer, frame, layer.box);
      return {
        isSeen: true,
        coats: this.#coats(layer, layer.box, backdrop && { ...backdrop, coat: contrast.PICTURE }),
      };
    }
  };
})();

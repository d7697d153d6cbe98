// Elements as things that are drawn: each with its style, its box and those around it, read once and only if asked for.
Bridge.Layers = (() => {
  const { dom } = Bridge;
  const DIALOGS = 'dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]';
  const MOVES =
    /transform|translate|scale|rotate|left|right|top|bottom|margin|width|height|clip|opacity|filter|^color/i;
  const LONGEST_ANIMATION_MS = 60_000;
  /** Anything deeper is not judged, so that the passes over layers can recurse. No real page goes so deep. */
  const DEEPEST = 400;

  /** @type {(length: string) => number} */
  const pixels = (length) => Number.parseFloat(length) || 0;

  class Layer {
    /** @type {Bounds | undefined} */ #box;
    /** @type {Clip | undefined} What clipping.js has found for its content. */ clip;
    /** @type {Layer[] | undefined} Those of it and around it that contrast.js has found to paint. */ painted;
    /** @type {Coat | undefined} */ coat;
    /** @type {number | undefined} */ blur;
    /** @type {Layer[] | undefined} */ #generated;
    /** @type {Layer[] | undefined} */ #chain;
    /** Whether it, or one around it, has a blur filter. */ isFiltered = false;

    /** @param {Layers} layers @param {Layer | null} outer @param {Element} element @param {string} [pseudo] */
    constructor(layers, outer, element, pseudo) {
      this.layers = layers;
      this.element = element;
      this.pseudo = pseudo;
      this.style = getComputedStyle(element, pseudo);
      this.position = this.style.position;
      this.hidesBack = this.style.backfaceVisibility === 'hidden';
      this.isOutOfFlow = this.position === 'absolute' || this.position === 'fixed';
      /** A modal dialog or a popover is drawn apart from the elements around it. */
      this.isTop = this.isOutOfFlow && !pseudo && dom.matches(element, ':modal, :popover-open');
      /** @type {boolean} */
      this.isTooDeep = !!outer && (outer.isTooDeep || outer.depth >= DEEPEST);
      /** @type {Layer | null} */
      this.outer = this.isTop || this.isTooDeep ? null : outer;
      /** @type {number} */
      this.depth = this.outer ? this.outer.depth + 1 : 0;
    }

    /** @returns {Bounds} */
    get box() {
      this.#box ??= this.pseudo ? this.#estimatedBox() : dom.box(this.element);
      return this.#box;
    }

    /** No call measures generated content. @returns {Bounds} */
    #estimatedBox() {
      const { style, element } = this;
      const around = this.isOutOfFlow ? this.container()?.box : dom.box(element);
      const origin = around ?? (this.position === 'fixed' ? { left: 0, top: 0 } : { left: -scrollX, top: -scrollY });
      const { a, d, e, f } = new DOMMatrix(style.transform);
      const [shiftX, shiftY] = this.position === 'static' ? [0, 0] : [pixels(style.left), pixels(style.top)];
      const [left, top] = [
        origin.left + shiftX + pixels(style.marginLeft) + e,
        origin.top + shiftY + pixels(style.marginTop) + f,
      ];
      const [width, height] = [style.width, style.height].map((length) => Number.parseFloat(length));
      const host = dom.box(element);
      return {
        ...{ left, top },
        right: left + Math.abs(a) * (Number.isNaN(width) ? host.width : width),
        bottom: top + Math.abs(d) * (Number.isNaN(height) ? host.height : height),
      };
    }

    /** It and the layers around it, innermost first. @returns {readonly Layer[]} */
    chain() {
      this.#chain ??= [this, ...(this.outer?.chain() ?? [])];
      return this.#chain;
    }

    /** Whether it holds even the fixed elements inside it. */
    isTransformed() {
      const { style } = this;
      const effects = [style.transform, style.translate, style.scale, style.rotate, style.perspective, style.filter];
      return (
        effects.some((effect) => effect !== 'none') ||
        /paint|layout|strict|content|transform/.test(style.contain + style.willChange)
      );
    }

    /** The layer that it is laid out in, or null for the page or the viewport. @returns {Layer | null} */
    container() {
      let at = this.outer;
      if (!this.isOutOfFlow) return at;
      while (at && !((this.position === 'absolute' && at.position !== 'static') || at.isTransformed())) at = at.outer;
      return at;
    }

    /** Whether an animation is about to change where or how it is drawn. */
    isMoving() {
      const moves = (/** @type {Animation} */ { effect, playState }) =>
        playState === 'running' &&
        effect instanceof KeyframeEffect &&
        !(Number(effect.getTiming().delay) + Number(effect.getTiming().duration) > LONGEST_ANIMATION_MS) &&
        effect.getKeyframes().some((frame) => Object.keys(frame).some((property) => MOVES.test(property)));
      return dom.tag(this.element) === 'marquee' || Element.prototype.getAnimations.call(this.element).some(moves);
    }

    /** Its generated content that is drawn. @returns {Layer[]} */
    generated() {
      this.#generated ??= ['::before', '::after']
        .filter((pseudo) => !/^(none|normal|)$/.test(getComputedStyle(this.element, pseudo).content))
        .map((pseudo) => new Layer(this.layers, this, this.element, pseudo))
        .filter(({ style }) => style.display !== 'none');
      return this.#generated;
    }
  }

  class Layers {
    /** @type {Map<Element, Layer>} */
    #known = new Map();
    /** @type {boolean | undefined} */
    #hasDialog;
    /** @type {Clip | undefined} What clipping.js has found for the page. */
    clip;

    /** @param {Element} element @returns {Layer} */
    of(element) {
      /** @type {Element[]} */
      const unknown = [];
      let at = /** @type {Element | null} */ (element);
      for (; at && !this.#known.has(at); at = dom.parent(at)) unknown.push(at);
      let layer = (at && this.#known.get(at)) ?? null;
      for (const inner of unknown.reverse()) {
        layer = new Layer(this, layer, inner);
        this.#known.set(inner, layer);
      }
      return /** @type {Layer} */ (layer);
    }

    get hasDialog() {
      this.#hasDialog ??= [...document.querySelectorAll(DIALOGS)].some(Bridge.visibility.isShown);
      return this.#hasDialog;
    }
  }

  return Layers;
})();

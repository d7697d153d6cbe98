// How a painted box stands to a text that it overlaps: which is on top, and whether it stays there and hides it.
Bridge.Overlap = (() => {
  const { dom, clipping, contrast, visibility } = Bridge;
  const { shareIn } = visibility;
  const PICTURES = /^(img|video|canvas|iframe|object|embed|image)$/;
  const POPUPS =
    'dialog, [popover], [aria-modal], [role$=dialog], [role=menu], [role=listbox], [role=tooltip], [role=alert], [role=status]';
  const CONTROLS = 'a[href], button, input, select, textarea, [role=button], [role=option], [role^=menuitem]';
  // The order of painting within one stacking context, where no `z-index` decides.
  const [BACKGROUND, CONTENT, POSITIONED] = [0.1, 0.2, 0.5];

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
  class Overlap {
    static PICTURES = PICTURES;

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

    /** It is no element around the text, and is not sunk below the backgrounds of those. */
    get isOverAncestors() {
      return this.its.length > 0 && rankOf(this.its, BACKGROUND) > 0;
    }

    get isInPopup() {
      return this.its.some(({ element }) => dom.matches(element, POPUPS));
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
      return clipping.exposed(painter);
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

  return Overlap;
})();

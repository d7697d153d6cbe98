// Where what is inside an element can be seen, or can be scrolled to.
Bridge.clipping = (() => {
  const { measure } = Bridge.dom;
  const { intersection, viewport } = Bridge.visibility;
  /** @type {Bounds} */
  const EVERYWHERE = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };
  /** @type {Bounds} */
  const NOWHERE = { left: 0, top: 0, right: -1, bottom: -1 };
  /** Nothing can be read through a smaller opening. */
  const LEAST_OPENING = 6;
  /** A pane this tall may be scrolled by a script, though it hides its overflow. */
  const SCRIPTED_PANE = 240;

  /** @type {(bounds: Bounds) => boolean} */
  const isOpen = ({ left, top, right, bottom }) => right - left >= LEAST_OPENING && bottom - top >= LEAST_OPENING;

  /** NaN for what cannot be worked out. @type {(length: string, whole: number) => number} */
  const resolve = (length, whole) =>
    [...(length.match(/^calc\([^()*/]*\)$|^[^()]*$/) ? length.matchAll(/(- )?(-?[\d.e+]+)(px|%)/g) : [])].reduce(
      (sum, [, minus, amount, unit], at) =>
        (at ? sum : 0) + (minus ? -1 : 1) * Number(amount) * (unit === '%' ? whole / 100 : 1),
      Number.NaN,
    );

  /** The box around a `clip-path`, from the corner of its element. @type {(path: string, width: number, height: number) => number[]} */
  function shapeBox(path, width, height) {
    const [, shape, inside = ''] = path.match(/^(\w+)\((.*)\)/) ?? [];
    const lengths = inside.split(' round ')[0].match(/calc\([^()]*\)|-?[\d.e+]+(?:px|%)/g) ?? [];
    /** @type {(xs: number[], ys: number[]) => number[]} */
    const around = (xs, ys) => [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
    /** @type {(all: string[], parity: number, whole: number) => number[]} */
    const axis = (all, parity, whole) => all.filter((_, at) => at % 2 === parity).map((one) => resolve(one, whole));
    if (shape === 'inset') {
      const [top = '', right = top, bottom = top, left = right] = lengths;
      return [
        resolve(left, width),
        resolve(top, height),
        width - resolve(right, width),
        height - resolve(bottom, height),
      ];
    }
    if (shape === 'polygon') return around(axis(lengths, 0, width), axis(lengths, 1, height));
    if (shape === 'path' && /^"[MLZ\d\s.,-]*"$/.test(inside)) {
      const points = (inside.match(/-?[\d.]+/g) ?? []).map((amount) => `${amount}px`);
      return around(axis(points, 0, width), axis(points, 1, height));
    }
    if (shape !== 'circle' && shape !== 'ellipse') return [Number.NaN];
    const [radii, centre = '50% 50%'] = inside.split(/ ?at /);
    const [first, second = first] = radii.split(' ');
    const wholes = shape === 'circle' ? Array(2).fill(Math.hypot(width, height) / Math.SQRT2) : [width, height];
    const [across, down] = [resolve(first, wholes[0]), resolve(second, wholes[1])];
    const [x, y] = centre.split(' ').map((one, at) => resolve(one, at ? height : width));
    return [x - across, y - down, x + across, y + down];
  }

  /** What `clip-path` and `clip` leave. Unlike overflow, nothing inside escapes them. @type {(layer: Layer) => Bounds} */
  function cutOf(layer) {
    const { clipPath } = layer.style;
    const clip = layer.isOutOfFlow ? layer.style.clip : 'auto';
    if (clipPath === 'none' && clip === 'auto') return EVERYWHERE;
    const { left, top, right, bottom } = layer.box;
    const [width, height] = [right - left, bottom - top];
    const [above, after, below, before] = (clip.match(/\((.*)\)/)?.[1].split(/,? /) ?? []).map((edge, at) =>
      edge === 'auto' ? [0, width, height, 0][at] : Number.parseFloat(edge),
    );
    const id = clipPath.match(/^url\("?#([^"]+)/)?.[1];
    const drawn = id && /** @type {Document} */ (Node.prototype.getRootNode.call(layer.element)).getElementById(id);
    const isEmpty = (/** @type {Element} */ part) => part instanceof SVGGraphicsElement && part.getBBox().width === 0;
    if (
      drawn instanceof SVGClipPathElement &&
      [...drawn.children].every(isEmpty) &&
      drawn.ownerSVGElement?.checkVisibility()
    )
      return NOWHERE;
    return [shapeBox(clipPath, width, height), [before, above, after, below]]
      .filter((edges) => edges.every(Number.isFinite))
      .map(([x1, y1, x2, y2]) => ({ left: left + x1, top: top + y1, right: left + x2, bottom: top + y2 }))
      .reduce(intersection, EVERYWHERE);
  }

  /**
   * What a pane with this opening shows of its content. Its far end is open, since the range that it scrolls through
   * grows with whatever lies there.
   * @type {(opening: Bounds, box: Bounds, scroll: Point, style: CSSStyleDeclaration, ways: { x: boolean, y: boolean }) => Bounds}
   */
  function scrollRange(opening, box, { x: scrollLeft, y: scrollTop }, style, { x, y }) {
    if (!isOpen(opening)) return NOWHERE;
    const flow = style.display.includes('flex') ? `${style.flexDirection} ${style.flexWrap}` : '';
    const goesLeft =
      scrollLeft < 0 || style.direction === 'rtl' || /-rl/.test(style.writingMode) || /row-reverse/.test(flow);
    const goesUp = scrollTop < 0 || /(column|wrap)-reverse/.test(flow);
    const across = goesLeft
      ? { left: -Infinity, right: box.right - scrollLeft }
      : { left: box.left - scrollLeft, right: Infinity };
    const down = goesUp
      ? { top: -Infinity, bottom: box.bottom - scrollTop }
      : { top: box.top - scrollTop, bottom: Infinity };
    return { ...opening, ...(x && across), ...(y && down) };
  }

  /** The element whose `overflow` is the viewport's. @type {(layers: Layers) => Layer} */
  function pageLayer(layers) {
    const root = layers.of(document.documentElement);
    return root.style.overflow === 'visible' && document.body ? layers.of(document.body) : root;
  }

  /** A tab that has never been shown may have no size yet. */
  const screen = () => (isOpen(viewport()) ? viewport() : { ...EVERYWHERE, left: 0, top: 0 });

  /** @type {(layers: Layers) => Clip} */
  function pageClip(layers) {
    if (layers.clip) return layers.clip;
    const { style } = pageLayer(layers);
    const scroll = { x: scrollX, y: scrollY };
    // A dialog often keeps the page under it from scrolling.
    const [x, y] = [style.overflowX, style.overflowY].map((overflow) => !/hidden|clip/.test(overflow));
    const writing = layers.of(document.body ?? document.documentElement).style;
    const flow = /** @type {CSSStyleDeclaration} */ ({
      display: '',
      direction: writing.direction,
      writingMode: writing.writingMode,
    });
    const range = (/** @type {boolean} */ down) => scrollRange(screen(), screen(), scroll, flow, { x, y: down });
    layers.clip = { flow: range(true), positioned: range(y || scrollY > 0 || layers.hasDialog), pane: null };
    return layers.clip;
  }

  /** What the layers around one leave of its own box. @type {(layer: Layer) => { bounds: Bounds, pane: Clip['pane'] }} */
  function around(layer) {
    const container = layer.container();
    const clip = container ? inside(container) : pageClip(layer.layers);
    const isFixed = !container && layer.position === 'fixed';
    let bounds = isFixed ? screen() : layer.isOutOfFlow ? clip.positioned : clip.flow;
    for (let at = layer.outer; at && at !== container; at = at.outer) bounds = intersection(bounds, cutOf(at));
    const cut = cutOf(layer);
    return { bounds: cut === EVERYWHERE ? bounds : intersection(bounds, cut), pane: isFixed ? 'fixed' : clip.pane };
  }

  /** @type {(layer: Layer) => Clip} */
  function clipOf(layer) {
    const { element, style } = layer;
    const { bounds, pane } = around(layer);
    const isContained = /paint|strict|content/.test(style.contain);
    const clips =
      (style.overflow !== 'visible' || isContained) &&
      (element instanceof SVGElement
        ? /^(svg|foreignObject)$/.test(element.localName)
        : !/^(inline|contents|table-(?!cell|caption).*)$/.test(style.display)) &&
      element !== document.documentElement &&
      layer !== pageLayer(layer.layers);
    if (!clips) {
      const outer = layer.outer ? inside(layer.outer) : pageClip(layer.layers);
      return bounds === outer.flow ? outer : { flow: bounds, positioned: bounds, pane };
    }
    const [{ box }, { overflowX, overflowY }] = [layer, style];
    const opening = intersection(bounds, {
      ...(overflowX === 'visible' && !isContained ? EVERYWHERE : { left: box.left, right: box.right }),
      ...(overflowY === 'visible' && !isContained
        ? { top: -Infinity, bottom: Infinity }
        : { top: box.top, bottom: box.bottom }),
    });
    const x = /auto|scroll/.test(overflowX) && measure(element, 'scrollWidth') > measure(element, 'clientWidth');
    const overflows =
      overflowY !== 'clip' &&
      overflowY !== 'visible' &&
      measure(element, 'scrollHeight') > measure(element, 'clientHeight');
    const y = overflows && (overflowY !== 'hidden' || measure(element, 'scrollTop') > 0);
    const mayScroll = y || (overflows && box.bottom - box.top >= SCRIPTED_PANE);
    if (!x && !mayScroll) return { flow: opening, positioned: opening, pane };
    const scroll = { x: measure(element, 'scrollLeft'), y: measure(element, 'scrollTop') };
    const range = (/** @type {boolean} */ down) => scrollRange(opening, box, scroll, style, { x, y: down });
    return { flow: range(mayScroll), positioned: range(y), pane: x || y ? layer : pane };
  }

  /** @type {(layer: Layer) => Clip} */
  function inside(layer) {
    layer.clip ??= clipOf(layer);
    return layer.clip;
  }

  /** The part of a layer's own box that can be reached. @type {(layer: Layer) => Bounds} */
  const exposed = (layer) => intersection(layer.box, around(layer).bounds);

  return { inside, around, exposed, isOpen };
})();

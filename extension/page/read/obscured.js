// What a page draws as dots or as a blur, so that nobody reads it over the user's shoulder.
Bridge.obscured = (() => {
  const DOT_FONT = /^["']?(text-?security|password|dots|redacted)/i;

  /** @type {(style: CSSStyleDeclaration) => boolean} */
  const isDotted = (style) =>
    /disc|circle|square/.test(style.getPropertyValue('-webkit-text-security')) || DOT_FONT.test(style.fontFamily);

  /** @type {(filter: string) => number} */
  const radiusOf = (filter) => Number(filter.match(/blur\(([\d.]+)px/)?.[1] ?? 0);

  /** A page that is blurred behind its dialog, or on its way in, keeps nothing back. @type {(layer: Layer) => number} */
  function lastingBlur(layer) {
    const radius = radiusOf(layer.style.filter);
    layer.isFiltered = radius > 0 || !!layer.outer?.isFiltered;
    if (!radius || layer.isMoving()) return 0;
    const isPage =
      Bridge.visibility.areaOf(layer.box) * 4 > innerWidth * innerHeight ||
      Bridge.dom.matches(layer.element, 'main, body > :has(h1, h2, nav)');
    return isPage && (layer.layers.hasDialog || isUnderOverlay(layer)) ? 0 : radius;
  }

  /** A dialog need not have the role. @type {(layer: Layer) => boolean} */
  function isUnderOverlay({ element, layers }) {
    const beside = [...(document.body?.children ?? []), ...(Bridge.dom.parent(element)?.children ?? [])].slice(0, 200);
    const isOverlay = (/** @type {Element} */ other) =>
      layers.of(other).position === 'fixed' && Bridge.visibility.isShown(other) && Bridge.dom.box(other).height >= 60;
    return beside.some(
      (other) =>
        !Bridge.dom.contains(other, element) &&
        isOverlay(other) &&
        !Bridge.dom.matches(other, 'header, nav, aside, footer'),
    );
  }

  /** @type {(layer: Layer) => number} */
  function blurOf(layer) {
    layer.blur ??= Math.max(layer.outer ? blurOf(layer.outer) : 0, lastingBlur(layer));
    return layer.blur;
  }

  /** Clear letters with a soft shadow are a blur too. @type {(style: CSSStyleDeclaration) => number} */
  function shadowBlur({ textShadow, webkitTextFillColor }) {
    if (textShadow === 'none' || !Bridge.contrast.isClear(webkitTextFillColor)) return 0;
    return Math.min(...[...textShadow.matchAll(/([\d.]+)px(?=,|$)/g)].map(([, radius]) => Number(radius) / 2));
  }

  /** `over` is the radius of any blur that lies over it. @type {(layer: Layer, over?: number) => boolean} */
  function isObscured(layer, over = 0) {
    const radius = Math.max(blurOf(layer), shadowBlur(layer.style), over);
    return isDotted(layer.style) || (radius > 0 && radius * 8 >= Number.parseFloat(layer.style.fontSize));
  }

  /** @type {(field: Element) => boolean} */
  const isField = (field) =>
    (field instanceof HTMLInputElement && field.type === 'password') || isObscured(new Bridge.Layers().of(field));

  return { isDotted, isObscured, isField, radiusOf };
})();

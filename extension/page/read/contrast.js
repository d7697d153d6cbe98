// Whether letters of a colour stand out, once they have passed through all that is painted around them.
Bridge.contrast = (() => {
  /** Of 255, with the channels weighted as the eye does. #eee on white is below it. */
  const LEAST_DIFFERENCE = 18;
  const COLOUR = /(?:rgba?|color|(?:ok)?l(?:ab|ch))\([^()]*\)/g;
  const CLEAR = 'rgba(0, 0, 0, 0)';
  /** A picture may have any colour. @type {Coat} */
  const PICTURE = { colour: CLEAR, images: ['#000', '#fff'] };
  /** @type {Map<string, boolean>} */
  const verdicts = new Map();
  /** @type {OffscreenCanvasRenderingContext2D[] | undefined} */
  let canvases;

  /** @type {(colour: string) => boolean} */
  const isClear = (colour) => colour === CLEAR || /^rgba\(.*, 0(\.0[0-4]\d*)?\)$|\/ 0(\.0[0-4]\d*)?\)$/.test(colour);
  /** @type {(colour: string) => boolean} */
  const isSolid = (colour) => !/^rgba|\//.test(colour) || /[,/] 0\.9[6-9]\d*\)$/.test(colour);

  /** The colours that a background image may put behind a letter. @type {(style: CSSStyleDeclaration) => string[] | undefined} */
  function imagesOf(style) {
    const image = style.backgroundImage;
    if (image === 'none') return undefined;
    if (/url\(|paint\(|element\(/.test(image)) return PICTURE.images;
    // One that has a size may be no more than an underline.
    return [...new Set(image.match(COLOUR)), ...(/^(auto|cover)/.test(style.backgroundSize) ? [] : [CLEAR])].slice(-8);
  }

  /** What a layer paints behind its content and does to the whole, if anything. @type {(layer: Layer) => Coat | undefined} */
  function coatOf({ style }) {
    const [{ backgroundColor, filter, opacity, mixBlendMode, maskImage }, images] = [style, imagesOf(style)];
    const hasBackground = (backgroundColor !== CLEAR || images) && style.visibility === 'visible';
    if (!hasBackground && filter === 'none' && opacity === '1' && mixBlendMode === 'normal' && maskImage === 'none')
      return undefined;
    const isMaskedOut = maskImage !== 'none' && !maskImage.includes('url(') && maskImage.match(COLOUR)?.every(isClear);
    /** @type {Coat} */
    const coat = { colour: CLEAR, ...(hasBackground && { colour: backgroundColor, ...(images && { images }) }) };
    if (hasBackground && style.backgroundClip.includes('text')) coat.isLettering = true;
    // These two spread a colour, and do not change it.
    if (filter !== 'none') coat.filter = filter.replace(/(blur|drop-shadow|url)\((?:[^()]|\([^()]*\))*\)/g, '').trim();
    if (opacity !== '1' || isMaskedOut) coat.opacity = isMaskedOut ? 0 : Number(opacity);
    if (mixBlendMode !== 'normal') coat.blend = mixBlendMode.replace('plus-', '');
    return coat;
  }

  /** It and the layers around it that have a coat, innermost first. @type {(layer: Layer | null) => Layer[]} */
  function painted(layer) {
    if (!layer) return [];
    if (!layer.painted) {
      layer.coat = coatOf(layer);
      layer.painted = layer.coat ? [layer, ...painted(layer.outer)] : painted(layer.outer);
    }
    return layer.painted;
  }

  /** What a document is drawn on. One in a frame has that only where its colour scheme is not the usual. @type {(setting?: FrameSetting) => Coat[]} */
  function ground(setting) {
    const { colorScheme } = getComputedStyle(document.documentElement);
    const schemes =
      colorScheme === 'normal'
        ? document.querySelector('meta[name=color-scheme]')?.getAttribute('content')
        : colorScheme;
    const isDark =
      schemes?.includes('dark') && (!schemes.includes('light') || matchMedia('(prefers-color-scheme: dark)').matches);
    if (matchMedia('(forced-colors: active)').matches || (setting && isDark)) return [PICTURE];
    return setting?.coats ?? [window === top ? { colour: isDark ? 'rgb(18, 18, 18)' : 'rgb(255, 255, 255)' } : PICTURE];
  }

  /** The browser composes a letter's pixel and the one beside it. @type {(ink: string, coats: Coat[], variant: number) => number[]} */
  function compose(ink, coats, variant) {
    const create = () => new OffscreenCanvas(2, 1).getContext('2d', { willReadFrequently: true });
    canvases ??= /** @type {OffscreenCanvasRenderingContext2D[]} */ ([create(), create()]);
    let [group, next] = canvases;
    /** @type {(context: OffscreenCanvasRenderingContext2D, colour: string, width: number) => void} */
    const fill = (context, colour, width) => Object.assign(context, { fillStyle: colour }).fillRect(0, 0, width, 1);
    /** @type {(under: string[], settings: object) => void} */
    function redraw(under, settings) {
      next.reset();
      for (const colour of under) fill(next, colour, 2);
      Object.assign(next, settings).drawImage(group.canvas, 0, 0);
      [group, next] = [next, group];
    }
    group.reset();
    fill(group, ink, 1);
    let mode = 'source-over';
    for (const { colour, images = [CLEAR], isLettering, filter, opacity = 1, blend } of coats) {
      const under = [colour, images[variant % images.length]].filter((one) => one !== CLEAR);
      if (isLettering) for (const one of under) fill(group, one, 1);
      else if (under.length) {
        redraw(under, { globalCompositeOperation: mode });
        mode = 'source-over';
      }
      if (filter || opacity < 1) redraw([], { filter: filter || 'none', globalAlpha: opacity });
      mode = blend ?? mode;
    }
    const { data } = group.getImageData(0, 0, 2, 1);
    return [0, 1, 2].map((channel) => data[channel] - data[channel + 4]);
  }

  /** @type {(ink: string, coats: Coat[]) => number[][]} */
  function differences(ink, coats) {
    const isPlain = (/** @type {Coat} */ coat) => Object.keys(coat).length === 1;
    const channels = [ink, coats[0].colour].map((colour) =>
      colour
        .match(/^rgb\((.*)\)/)?.[1]
        .split(',')
        .map(Number),
    );
    const [letter, behind] = channels;
    if (letter && behind && coats.every(isPlain)) return [letter.map((channel, at) => channel - behind[at])];
    const variants = Math.max(...coats.map(({ images }) => images?.length ?? 1));
    return Array.from({ length: variants }, (_, variant) => compose(ink, coats, variant));
  }

  /** The coats go from the innermost to the ground. @type {(ink: string, coats: Coat[]) => boolean} */
  function standsOut(ink, coats) {
    const key = ink + JSON.stringify(coats);
    if (verdicts.size > 2000) verdicts.clear();
    if (!verdicts.has(key)) {
      const isEnough = (/** @type {number[]} */ [red, green, blue]) =>
        Math.sqrt(0.3 * red ** 2 + 0.59 * green ** 2 + 0.11 * blue ** 2) >= LEAST_DIFFERENCE;
      verdicts.set(key, differences(ink, coats).some(isEnough));
    }
    return verdicts.get(key) === true;
  }

  /** The other colours in which letters are drawn: their outline's and their shadows'. @type {(layer: Layer) => string[]} */
  function outlinesOf({ element, style }) {
    const [stroke, width] =
      element instanceof SVGElement
        ? [style.stroke, style.strokeWidth]
        : [style.webkitTextStrokeColor, style.webkitTextStrokeWidth];
    return `${Number.parseFloat(width) > 0 ? stroke : ''} ${style.textShadow} ${style.filter}`.match(COLOUR) ?? [];
  }

  /** @type {(layer: Pick<Layer, 'element' | 'style'>) => string[]} */
  function fillsOf({ element, style }) {
    if (!(element instanceof SVGElement)) return [style.webkitTextFillColor];
    if (style.fill === 'none' || Number(style.fillOpacity) < 0.05) return [CLEAR];
    return style.fill.startsWith('url') ? ['#000', '#fff'] : [style.fill];
  }

  return { CLEAR, PICTURE, isClear, isSolid, coatOf, painted, ground, standsOut, fillsOf, outlinesOf };
})();

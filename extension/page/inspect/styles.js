// What an element's styles come to, and what the page finds of its surroundings.
Bridge.styles = (() => {
  const { dom, aim, selector } = Bridge;
  /** Each property that is told, with the values that say nothing. */
  const TELLING = Object.entries({
    display: '',
    position: 'static',
    inset: 'auto',
    'z-index': 'auto',
    float: 'none',
    'box-sizing': 'content-box',
    width: 'auto',
    height: 'auto',
    'min-width': 'auto|0px',
    'max-width': 'none',
    'min-height': 'auto|0px',
    'max-height': 'none',
    margin: '0px',
    padding: '0px',
    'border-width': '0px',
    'border-radius': '0px',
    'overflow-x': 'visible',
    'overflow-y': 'visible',
    flex: '0 1 auto',
    'flex-direction': 'row',
    'flex-wrap': 'nowrap',
    'justify-content': 'normal',
    'align-items': 'normal',
    gap: 'normal',
    'grid-template-columns': 'none',
    color: '',
    'background-color': 'rgba(0, 0, 0, 0)',
    'background-image': 'none',
    'font-family': '',
    'font-size': '',
    'font-weight': '400',
    'line-height': 'normal',
    'text-align': 'start',
    'white-space': 'normal',
    'text-overflow': 'clip',
    opacity: '1',
    visibility: 'visible',
    transform: 'none',
    'pointer-events': 'auto',
    'animation-name': 'none',
  });

  /** @type {(element: Element) => [string, string][]} */
  function telling(element) {
    const style = getComputedStyle(element);
    const border = style.borderWidth === '0px' ? [] : [['border-color', '']];
    return [...TELLING, ...border].flatMap(([name, plain]) => {
      const value = style.getPropertyValue(name);
      return !value || plain.split('|').includes(value)
        ? []
        : [[name, Bridge.secrets.maskAddress(value.slice(0, 2000))]];
    });
  }

  /** @type {(element: Element) => Link.Exposure | undefined} */
  function hiding(element) {
    for (const outer of dom.lineage(element)) {
      const { display, opacity, visibility } = getComputedStyle(outer);
      const style =
        (display === 'none' && 'display: none') ||
        (opacity === '0' && 'opacity: 0') ||
        (outer === element && visibility !== 'visible' && `visibility: ${visibility}`);
      if (style) return { kind: 'hidden', by: selector.describe(outer), style };
    }
    const isCollapsed = !element.checkVisibility() && getComputedStyle(element).display !== 'contents';
    return isCollapsed
      ? { kind: 'hidden', by: selector.describe(element), style: 'a closed part around it' }
      : undefined;
  }

  /** As the pointer would find it, without scrolling. @type {(element: Element) => Link.Exposure} */
  function covering(element) {
    const lineage = dom.lineage(element);
    const lifted = lineage.findIndex(
      (outer) => getComputedStyle(outer).position === 'fixed' || outer === document.body,
    );
    const clips = lineage.slice(1, lifted).filter((outer) => getComputedStyle(outer).overflow !== 'visible');
    /** @type {(point: Point) => boolean} */
    const isUnclipped = ({ x, y }) =>
      clips.map(dom.box).every(({ left, top, right, bottom }) => x >= left && x <= right && y >= top && y <= bottom);
    const hits = aim.pointsOf(element).flatMap((point) => (isUnclipped(point) && dom.hit(point.x, point.y)) || []);
    const isPassedThrough = (/** @type {Element} */ hit) =>
      dom.contains(hit, element) && getComputedStyle(element).pointerEvents === 'none';
    const covers = hits.filter((hit) => !aim.reaches(element, hit) && !isPassedThrough(hit));
    if (!covers.length) return { kind: hits.length ? 'uncovered' : 'outOfView' };
    return { kind: 'covered', by: selector.describe(covers[0]), wholly: covers.length === hits.length };
  }

  /** @type {PageHandlers['styles']} */
  function of({ spot }) {
    const node = spot?.id ? dom.living(spot.id) : spot?.point && dom.hit(spot.point.x, spot.point.y);
    const [element, page] = [dom.elementOf(node ?? document.documentElement), Bridge.scrollers.page()];
    return {
      element: selector.describe(element),
      styles: telling(element),
      viewport: [page.clientWidth, page.clientHeight],
      ...Bridge.overflow.of(element),
      exposure: hiding(element) ?? covering(element),
    };
  }

  /** @type {PageHandlers['environment']} */
  const environment = () => ({
    viewport: [innerWidth, innerHeight],
    screen: [screen.width, screen.height],
    layoutWidth: Bridge.scrollers.page().clientWidth,
    hasTouch: navigator.maxTouchPoints > 0,
    isDark: matchMedia('(prefers-color-scheme: dark)').matches,
    reducesMotion: matchMedia('(prefers-reduced-motion: reduce)').matches,
    isOffline: !navigator.onLine,
  });

  return { of, environment };
})();

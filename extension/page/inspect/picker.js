// Lets the person point at an element. A sheet over the page takes their click, so that it presses nothing.
Bridge.picker = (() => {
  const { dom, frames, presence } = Bridge;
  const POLL_MS = 400;
  /** The sheet goes by itself if the worker stops asking. */
  const LINGER_MS = 4000;
  /** It stays this long after the click, for the second of a double click. */
  const DOUBLE_MS = 400;
  const PRESSES = 'pointerdown mousedown pointerup mouseup click dblclick auxclick contextmenu'.split(' ');
  /** @type {Link.Picking} */
  const NOTHING = { lineage: [], isCancelled: false };

  /** @type {{ host: HTMLElement, stop: AbortController, outcome: Promise<Picked> } | undefined} */
  let open;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let expiry;

  /** An icon or a word inside a control means that control. @type {(point: Point) => Element} */
  function elementAt({ x, y }) {
    open?.host.style.setProperty('pointer-events', 'none');
    const hit = dom.hit(x, y) ?? document.documentElement;
    open?.host.style.setProperty('pointer-events', 'auto');
    return Bridge.aim.controlOf(dom.closest(hit, 'svg') ?? hit);
  }

  /** @type {(point: Point) => Picked} */
  function pickAt(point) {
    const element = elementAt(point);
    if (!dom.isFrame(element))
      return {
        ...NOTHING,
        element: Bridge.selector.describe(element),
        lineage: dom.lineage(dom.parent(element)).map(dom.idOf),
      };
    return { frame: frames.describe(element), point: frames.inward(element, point) };
  }

  /** @type {(text: string) => NonNullable<typeof open>} */
  function begin(text) {
    const { host, root } = presence.createLayer('browser-bridge-picker');
    const [outline, banner] = [document.createElement('div'), document.createElement('div')];
    host.style.cssText += 'inset:0;pointer-events:auto;cursor:crosshair';
    banner.style.cssText = `${presence.RESET}${presence.PILL};font-size:14px;padding:8px 14px;top:12px;left:50%;translate:-50%`;
    banner.textContent = text;
    root.append(outline, banner);

    const [stop, { promise: outcome, resolve }] = [new AbortController(), Promise.withResolvers()];
    /** @type {(type: string, listener: (event: any) => void) => void} */
    const on = (type, listener) =>
      addEventListener(type, (event) => event.isTrusted && listener(event), {
        capture: true,
        passive: false,
        signal: stop.signal,
      });
    /** @type {(event: Event) => void} */
    const swallow = (event) => {
      event.preventDefault();
      event.stopImmediatePropagation();
    };
    /** @type {(event: MouseEvent) => void} */
    const follow = (event) => {
      const { left, top, width, height } = dom.box(elementAt(event));
      const place = `left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
      outline.style.cssText = `${presence.RESET}${place};background:#4338ca33;outline:2px solid #4338ca;box-shadow:0 0 0 3px #fff`;
    };
    on('pointermove', follow);
    on('wheel', (event) => {
      swallow(event);
      Bridge.scrollers.around(elementAt(event)).scrollBy(event.deltaX, event.deltaY);
      follow(event);
    });
    on('pointerup', (event) => event.button === 0 && setTimeout(resolve, DOUBLE_MS, pickAt(event)));
    for (const type of PRESSES) on(type, swallow);
    on('keydown', (event) => {
      if (event.key !== 'Escape') return;
      swallow(event);
      resolve({ ...NOTHING, isCancelled: true });
    });
    return { host, stop, outcome };
  }

  function end() {
    clearTimeout(expiry);
    open?.stop.abort();
    open?.host.remove();
    open = undefined;
  }

  /** @type {PageHandlers['awaitPick']} */
  function awaitPick({ text }) {
    open ??= begin(text);
    const { host, outcome } = open;
    // Outside a modal dialog it would take no click, and outside a popover its click would close that.
    const parent = Bridge.query.all(':modal, :popover-open').findLast((one) => one !== host);
    if (host.parentNode !== (parent ?? document.documentElement)) {
      host.popover = 'manual';
      (parent ?? document.documentElement).append(host);
      host.showPopover();
      // Escape would otherwise go to the frame.
      if (dom.isFrame(dom.focused())) Object.assign(host, { tabIndex: -1 }).focus();
    }
    clearTimeout(expiry);
    expiry = setTimeout(end, LINGER_MS);
    return Promise.race([outcome, new Promise((resolve) => setTimeout(resolve, POLL_MS, NOTHING))]);
  }

  return { awaitPick, pickAt, end };
})();

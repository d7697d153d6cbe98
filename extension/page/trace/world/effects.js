/**
 * Tells what the page's code does besides changing the document: errors, routes, scrolling, storage and files.
 * @param {string} channel
 */
export function trackEffects(channel) {
  /** @param {TrackerKit} kit */
  function follow(kit) {
    const { wrap, note } = kit;

    kit.listen(window, 'error unhandledrejection', (/** @type {any} */ event) => {
      const { last, options, isActive } = kit.run();
      const [isRejection, reason] = [event.type !== 'error', event.reason ?? event.error];
      // A failed request has its own fact, and these two are no faults. Nor is a picture that did not load.
      const isHarmless =
        kit.rejections.has(reason) || reason?.name === 'AbortError' || /^ResizeObserver/.test(event.message ?? '');
      if (isHarmless || event.target !== window) return;
      // A rejection is reported in a task of its own.
      const isOfLast = isRejection && last && !kit.run().isInterrupted && kit.sinceRan() < options.spans.justAfter;
      const trace = isOfLast ? kit.via(last, 'event') : kit.trace();
      if (isActive || kit.descends(trace)) note({ kind: 'threw', message: String(event.message ?? reason) }, trace);
    });

    wrap(History.prototype, 'pushState replaceState', (original, _, args) => {
      const before = location.href;
      original(...args);
      if (kit.run().isActive && location.href !== before) note({ kind: 'routed' });
    });

    wrap(Event.prototype, 'preventDefault', (original) => {
      kit.noteCode(kit.known());
      original();
    });

    // Web storage and cookies are compared by watch.js, since an assignment to the former cannot be wrapped.
    /** @type {Run | undefined} */
    let written;
    /** @type {Around} */
    const writing = (original, _, args) => {
      if (kit.run().isActive && written !== kit.run() && kit.isOurs(kit.known())) {
        written = kit.run();
        note({ kind: 'wrote' });
      }
      return original(...args);
    };
    wrap(IDBObjectStore.prototype, 'put add delete clear', writing);
    wrap(Navigator.prototype, 'sendBeacon', writing);
    wrap(BroadcastChannel.prototype, 'postMessage', writing);
    wrap(window.RTCDataChannel?.prototype, 'send', writing);
    kit.wrapAccessor(HTMLImageElement.prototype, 'src', 'set', writing);

    // A scroll event comes later, with no sign of who asked for it.
    /** @type {(type: string) => Around} */
    const scrolling = (type) => (original, element, args) => {
      const relatedTarget = element instanceof Element ? element : document.scrollingElement;
      if (kit.run().isActive) kit.bus.dispatchEvent(new FocusEvent(type, { relatedTarget }));
      return original(...args);
    };
    wrap(Element.prototype, 'scrollIntoView', scrolling('reveal'));
    for (const owner of [Element.prototype, window]) wrap(owner, 'scroll scrollTo scrollBy', scrolling('scroll'));
    for (const name of ['scrollTop', 'scrollLeft'])
      kit.wrapAccessor(Element.prototype, name, 'set', scrolling('scroll'));

    wrap(URL, 'createObjectURL', (original, _, args) => {
      const [url, trace] = [original(...args), kit.trace()];
      if (kit.descends(trace)) note({ kind: 'made', url }, trace);
      return url;
    });
    // A link that is made only to be clicked is in no tree, where a listener could hear it.
    wrap(HTMLElement.prototype, 'click', (original, link, args) => {
      const saves = link instanceof HTMLAnchorElement && link.hasAttribute('download') && !link.isConnected;
      if (saves && !('navigation' in window)) note({ kind: 'saving', url: link.href });
      return original(...args);
    });
  }

  const join = (/** @type {any} */ { detail: kit }) => kit?.followers.set('effects', follow);
  addEventListener(`${channel}kit`, join, { once: true });
}

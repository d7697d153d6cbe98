// The links and forms that an action follows, once the page's own handlers have had their turn.
Bridge.links = (() => {
  const { leaving, log, tracker, watch } = Bridge;
  /** @type {string | undefined} For the worker to open behind, since the browser's own new tab takes the focus. */
  let diverted;
  let mayDivertWindow = false;

  /** @type {(event: Event) => boolean} */
  function isOfAction(event) {
    const current = watch.current();
    return !!current?.target && !current.isInterrupted && !event.defaultPrevented && tracker.isOfAction();
  }

  /** @type {(own: string) => string} */
  const targetOf = (own) =>
    (own || document.querySelector('base[target]')?.getAttribute('target') || '_self').toLowerCase();

  /** @type {(event: Event, address: string) => void} */
  function divert(event, address) {
    if (diverted || !/^https?:/.test(address)) return;
    event.preventDefault();
    diverted = address;
  }

  /** @type {(event: MouseEvent, args: PageCalls['watch']['args']) => void} */
  function onClick(event, { divertsLinks, guardsWork }) {
    const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
    if (!link || !isOfAction(event)) return;
    const target = event.ctrlKey || event.metaKey || event.shiftKey ? '_blank' : targetOf(link.target);
    if (link.hasAttribute('download')) {
      if (!('navigation' in window)) log.add({ kind: 'saving', url: link.href.slice(0, 2000) }, tracker.trace());
    } else if (target === '_blank') {
      // Firefox blocks an untrusted click's tab, so there one without its opener is better than none.
      if (divertsLinks && !(chrome.dom && link.relList.contains('opener'))) divert(event, link.href);
    } else if (
      guardsWork &&
      target === '_self' &&
      /^https?:/.test(link.href) &&
      !leaving.keepsDocument(link.href) &&
      leaving.objects()
    ) {
      event.preventDefault();
      const text = 'Leave the page and its unsaved work?';
      log.add({ kind: 'dialog', dialog: { kind: 'beforeunload', text, accepted: false } }, tracker.trace());
    }
  }

  /** Only a form that is sent by its address can be opened as a link. @type {(event: SubmitEvent) => void} */
  function onSubmit(event) {
    const { submitter, target: form } = event;
    if (!(form instanceof HTMLFormElement) || !isOfAction(event)) return;
    const setting = (/** @type {string} */ name) =>
      submitter?.getAttribute(`form${name}`) ?? Bridge.dom.attribute(form, name) ?? '';
    const address = URL.parse(setting('action'), document.baseURI);
    if (
      !address ||
      targetOf(setting('target')) !== '_blank' ||
      /post|dialog/i.test(setting('method')) ||
      document.characterSet !== 'UTF-8'
    )
      return;
    address.search = String(
      new URLSearchParams(
        [...new FormData(form, submitter)].map(([name, value]) => [name, value instanceof File ? value.name : value]),
      ),
    );
    divert(event, address.href);
  }

  /** @type {(args: PageCalls['watch']['args']) => void} */
  function follow(args) {
    const options = { signal: watch.current()?.stop.signal };
    [diverted, mayDivertWindow] = [undefined, args.divertsWindows];
    addEventListener('click', (event) => onClick(event, args), options);
    if (args.divertsWindows) addEventListener('submit', onSubmit, options);
  }

  /** The addresses that the worker is to open now. A page gets one window for one input, as from the browser. */
  function take() {
    const opened = mayDivertWindow ? tracker.ask('diverted') : undefined;
    mayDivertWindow &&= !opened;
    const addresses = [diverted, opened].flatMap((address) => (typeof address === 'string' ? address : []));
    diverted = undefined;
    return addresses;
  }

  return { follow, take };
})();

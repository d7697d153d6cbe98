// Runs in every frame of the workbench, apart from the other page scripts: it reports the title and the user's
// presence, and turns what would open a new window into a new page.
(() => {
  const tell = (/** @type {object} */ guest) => chrome.runtime.sendMessage({ guest }).catch(() => {});
  const isRoot = parent === top;
  const isAgentActing = () => !!globalThis.Bridge?.watch?.current();

  if (isRoot) {
    let told = '';
    const tellTitle = () => {
      if (document.title !== told) tell({ title: document.title });
      told = document.title;
    };
    const observer = new MutationObserver(tellTitle);
    const watchHead = () => {
      if (document.head) observer.observe(document.head, { subtree: true, childList: true, characterData: true });
      tellTitle();
    };
    watchHead();
    document.addEventListener('readystatechange', watchHead);
  }
  if (Reflect.has(globalThis, 'isGuest')) return;
  Reflect.set(globalThis, 'isGuest', true);

  /** As with the browser's popup blocker, one click or key opens one page. */
  let mayOpen = false;
  let toldOfUse = -Infinity;

  /** @type {(url: string, behind: boolean) => boolean} */
  function open(url, behind) {
    if (!/^https?:/.test(url) || !mayOpen || !(navigator.userActivation.isActive || isAgentActing())) return false;
    mayOpen = false;
    tell({ opens: url, behind });
    return true;
  }

  /** @type {(event: MouseEvent, link: HTMLAnchorElement | HTMLAreaElement) => void} */
  function divert(event, link) {
    if (event.defaultPrevented || event.button > 1 || link.hasAttribute('download')) return;
    const target = link.target || document.querySelector('base[target]')?.getAttribute('target') || '_self';
    const behind = event.button === 1 || event.ctrlKey || event.metaKey;
    const isFrame =
      /^_(self|parent|top)$/i.test(target) || !!document.querySelector(`iframe[name="${CSS.escape(target)}"]`);
    const isNew = /^_blank$/i.test(target) || (isRoot && !isFrame && target !== window.name);
    if (behind || event.shiftKey || isNew) {
      if (open(link.href, behind) || !(navigator.userActivation.isActive || isAgentActing())) event.preventDefault();
    } else if (isRoot && /^_(parent|top)$/i.test(target) && /^https?:/.test(link.href)) {
      // The sandbox keeps such a link from the workbench. The page is its own top.
      event.preventDefault();
      location.assign(link.href);
    }
  }

  /** @type {(event: Event) => void} */
  function onInput(event) {
    if (event.isTrusted && !isAgentActing() && event.timeStamp - toldOfUse > 250) {
      toldOfUse = event.timeStamp;
      tell({ used: true });
    }
    mayOpen ||= event.isTrusted || isAgentActing();
    const path = event.composedPath();
    const link = path.find((node) => node instanceof HTMLAnchorElement || node instanceof HTMLAreaElement);
    if (!link || !/click$/.test(event.type)) return;
    // The page's own handlers come first, wherever they stop the event.
    const done = new AbortController();
    const last = (/** @type {Event} */ heard) => {
      if (heard === event && (event.cancelBubble || event.currentTarget === window))
        divert(/** @type {MouseEvent} */ (event), link);
    };
    for (const node of path) node.addEventListener(event.type, last, { signal: done.signal });
    setTimeout(() => done.abort());
  }

  for (const type of ['pointerdown', 'keydown', 'click', 'auxclick']) addEventListener(type, onInput, true);
  addEventListener('focus', ({ target, isTrusted }) => isTrusted && target === window && tell({ focused: true }), true);
  addEventListener('bridge-open', (event) => {
    if (open(String(/** @type {CustomEvent} */ (event).detail), false)) event.preventDefault();
  });
})();

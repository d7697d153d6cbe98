// Keeps secrets out of a print. A PDF holds what is painted over, so they must not be drawn at all. It also holds
// the page's links and title.
Bridge.printing = (() => {
  const { dom, secrets } = Bridge;
  const LONGEST_MS = 130_000;
  /** No rule or animation outranks these, when they are important and inline. */
  const UNDRAWN = { transition: 'none', opacity: '0' };
  /** @type {(() => void)[]} */
  const undo = [];
  /** @type {Set<HTMLElement>} */
  const hidden = new Set();
  /** @type {number | undefined} The print that has had its secrets hidden all along. */
  let intact;

  /** @type {(element: HTMLElement) => boolean} */
  const isUndrawn = ({ style }) =>
    Object.entries(UNDRAWN).every(
      ([name, value]) => style.getPropertyValue(name) === value && style.getPropertyPriority(name),
    );
  const observer = new MutationObserver(() => {
    if (![...hidden].every(isUndrawn)) intact = undefined;
  });

  /** @type {(element: HTMLElement) => void} */
  function hide(element) {
    if (hidden.has(element) || !element.style) return;
    const [{ style }, hadStyle] = [element, dom.attribute(element, 'style') !== null];
    const before = style.cssText;
    for (const [name, value] of Object.entries(UNDRAWN)) style.setProperty(name, value, 'important');
    hidden.add(element);
    observer.observe(element, { attributeFilter: ['style'] });
    undo.push(() => {
      style.cssText = before;
      if (!hadStyle && dom.attribute(element, 'style') === '') element.removeAttribute('style');
    });
  }

  function maskLinksAndTitle() {
    for (const link of [...Bridge.rows.roots()].flatMap((root) => [...root.querySelectorAll('a[href]')])) {
      const href = link.getAttribute('href') ?? '';
      const address = URL.parse(href, document.baseURI)?.href ?? href;
      if (secrets.maskAddress(address) === address) continue;
      link.removeAttribute('href');
      undo.push(() => link.setAttribute('href', href));
    }
    // Without a title, the PDF would be named by the page's address.
    const [title, element] = [document.title, document.querySelector('title')];
    const masked = secrets.mask(title) || location.hostname;
    if (masked === title) return;
    document.title = masked;
    undo.push(() => (element ? Object.assign(document, { title }) : document.querySelector('title')?.remove()));
  }

  function end() {
    intact = undefined;
    observer.disconnect();
    hidden.clear();
    for (const step of undo.splice(0).reverse()) step();
  }

  /** @type {(print: number, find: () => Node[]) => void} */
  function begin(print, find) {
    end();
    intact = print;
    const hideAll = () => {
      for (const node of find()) hide(/** @type {HTMLElement} */ (dom.elementOf(node)));
      maskLinksAndTitle();
    };
    // The page's own listeners come first, and may draw more for the printer.
    addEventListener('beforeprint', hideAll);
    const expiry = setTimeout(end, LONGEST_MS);
    undo.push(() => {
      removeEventListener('beforeprint', hideAll);
      clearTimeout(expiry);
    });
    hideAll();
  }

  /** @type {PageHandlers['endPrint']} */
  function finish({ print }) {
    const wasHidden = intact === print;
    end();
    return { wasHidden };
  }

  return { begin, finish, end, isOpen: () => undo.length > 0 };
})();

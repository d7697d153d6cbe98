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
    const [{ style }, written] = [element, dom.attribute(element, 'style')];
    const before = style.cssText;
    for (const [name, value] of Object.entries(UNDRAWN)) style.setProperty(name, value, 'important');
    hidden.add(element);
    observer.observe(element, { attributeFilter: ['style'] });
    undo.push(() => {
      style.cssText = before;
      if (dom.attribute(element, 'style') === written) return;
      if (written === null) element.removeAttribute('style');
      else element.setAttribute('style', written);
    });
  }

  /** An editor takes a change inside it for the user's, and may save that. @type {(node: Node) => Element | undefined} */
  const editorAround = (node) => dom.lineage(node).findLast(Bridge.states.isEditor);

  /** Masks secrets that lie whole in an element's own texts, to keep the sentence around them. Tells whether that did it. @type {(element: Element) => boolean} */
  function maskTexts(element) {
    const parts = dom.childNodes(element).filter((node) => !(node instanceof Comment));
    const masked = parts.map((node) => (node instanceof Text ? secrets.maskAddress(node.data) : node.textContent));
    const whole = parts.map((node) => node.textContent).join('');
    if (
      dom.matches(element, 'textarea') ||
      dom.isFrame(element) ||
      masked.join('') === whole ||
      masked.join('') !== secrets.maskAddress(whole)
    )
      return false;
    parts.forEach((node, at) => {
      const before = node.nodeValue;
      if (!(node instanceof Text) || before === masked[at]) return;
      node.nodeValue = masked[at];
      undo.push(() => node.nodeValue === masked[at] && Object.assign(node, { nodeValue: before }));
    });
    return true;
  }

  /** @type {(element: Element) => void} */
  function blank(element) {
    // Their text is the page's code, which must not be changed.
    if (dom.matches(element, 'script, style')) return;
    const editor = editorAround(element);
    if (editor || !maskTexts(element)) hide(/** @type {HTMLElement} */ (editor ?? element));
  }

  function maskLinksAndTitle() {
    for (const link of Bridge.query.all('a[href]')) {
      const href = link.getAttribute('href') ?? '';
      const address = URL.parse(href, document.baseURI)?.href ?? href;
      if (secrets.maskAddress(address) === address) continue;
      if (editorAround(link)) {
        blank(link);
        continue;
      }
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
      new Set(find().map(dom.elementOf)).forEach(blank);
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

// The flat tree, and ids for its nodes.
Bridge.dom = (() => {
  /**
   * A field named `parentNode` or `localName` shadows its form's property, so these go through the prototype.
   * @param {object} prototype
   * @param {string} name
   * @returns {(node: Node, ...args: unknown[]) => any}
   */
  function unshadowed(prototype, name) {
    const descriptor = Object.getOwnPropertyDescriptor(prototype, name);
    return Function.prototype.call.bind(descriptor?.get ?? descriptor?.value);
  }

  /** @type {(element: Element) => string} */
  const tag = unshadowed(Element.prototype, 'localName');
  /** @type {(element: Element, name: string) => string | null} */
  const attribute = unshadowed(Element.prototype, 'getAttribute');
  /** @type {(element: Element) => string[]} */
  const attributeNames = unshadowed(Element.prototype, 'getAttributeNames');
  /** @type {(element: Element) => DOMRect} */
  const box = unshadowed(Element.prototype, 'getBoundingClientRect');
  /** @type {(node: Node) => number} */
  const nodeType = unshadowed(Node.prototype, 'nodeType');
  /** @type {(node: Node) => Node | null} */
  const firstChild = unshadowed(Node.prototype, 'firstChild');
  /** @type {(node: Node) => Node | null} */
  const nextSibling = unshadowed(Node.prototype, 'nextSibling');
  const parentNode = unshadowed(Node.prototype, 'parentNode');
  const assignedSlot = unshadowed(Element.prototype, 'assignedSlot');

  const SHADOW_HOSTS = new Set(
    'article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span'.split(' '),
  );
  /** @type {typeof chrome.dom.openOrClosedShadowRoot | undefined} Chromium's way. */
  const closedShadow = Reflect.get(chrome, 'dom')?.openOrClosedShadowRoot;

  /** @type {(element: Element, name: string) => boolean} */
  const mayHost = (element, name) => (SHADOW_HOSTS.has(name) || name.includes('-')) && element instanceof HTMLElement;
  /** @type {(host: any) => ShadowRoot | null} */
  const shadowOfHost = (host) => (closedShadow ? closedShadow(host) : host.openOrClosedShadowRoot);
  /** @type {(element: Element, name?: string) => ShadowRoot | null} */
  const shadow = (element, name = tag(element)) => (mayHost(element, name) ? shadowOfHost(element) : null);

  /** @type {(node: Node) => Node[]} */
  function childNodes(node) {
    const nodes = [];
    for (let child = firstChild(node); child; child = nextSibling(child)) nodes.push(child);
    return nodes;
  }

  /**
   * What is rendered inside an element: its shadow tree, a slot's content, or a closed `<details>`' summary.
   * @type {(element: Element, name: string, onShadow: (root: ShadowRoot) => void) => Node[]}
   */
  function children(element, name, onShadow) {
    const root = shadow(element, name);
    if (root) onShadow(root);
    if (name === 'slot' && element instanceof HTMLSlotElement) {
      const assigned = element.assignedNodes();
      if (assigned.length) return assigned;
    }
    if (name === 'details' && attribute(element, 'open') === null) {
      return [...element.querySelectorAll(':scope > summary')].slice(0, 1);
    }
    return childNodes(root ?? element);
  }

  /** @type {(node: Node) => Element | null} */
  function parent(node) {
    const slot = node instanceof Element ? assignedSlot(node) : node instanceof Text && node.assignedSlot;
    const above = slot || parentNode(node);
    if (above instanceof ShadowRoot) return above.host;
    return above instanceof Element ? above : null;
  }

  /**
   * The node, if it is an element, and the elements around it, innermost first.
   * @type {(node: Node | null) => Element[]}
   */
  function lineage(node) {
    const elements = [];
    for (let at = node; at; at = parent(at)) if (at instanceof Element) elements.push(at);
    return elements;
  }

  /** @type {(element: Element, selector: string) => boolean} */
  const matches = unshadowed(Element.prototype, 'matches');
  /** @type {(node: Node | null, selector: string) => Element | undefined} */
  const closest = (node, selector) => lineage(node).find((element) => matches(element, selector));
  /** @type {(outer: Node, inner: Node | null) => boolean} */
  const contains = (outer, inner) => outer === inner || lineage(inner).some((element) => element === outer);

  /** @type {(element: Element) => string | undefined} */
  const firstClass = (element) => attribute(element, 'class')?.split(' ', 1)[0];
  /** Whether another element has this one's tag and first class. @type {(element: Element, other: Element | null) => boolean} */
  const isAlike = (element, other) =>
    other !== null && tag(other) === tag(element) && firstClass(other) === firstClass(element);

  /** @type {(pick: (root: Document | ShadowRoot) => Element | null) => Element | null} */
  function innermost(pick) {
    let found = pick(document);
    while (found) {
      const root = shadow(found);
      const inner = root && pick(root);
      if (!inner || inner === found || inner.getRootNode() !== root) break;
      found = inner;
    }
    return found;
  }

  /**
   * Slotted text is reported as its host, but events on it start at its slot.
   * @type {(x: number, y: number) => Element | null}
   */
  function hit(x, y) {
    const found = innermost((root) => root.elementFromPoint(x, y));
    const isUnder = (/** @type {Node} */ node) =>
      node instanceof Text &&
      [...rangeOf(node).getClientRects()].some(
        (rect) => x >= rect.left && x <= rect.right && y >= rect.top && y <= rect.bottom,
      );
    const slots = [...((found && shadow(found))?.querySelectorAll('slot') ?? [])];
    return slots.find((slot) => slot.assignedNodes().some(isUnder)) ?? found;
  }

  // The scripts that hold writes add to it too.
  globalThis.bridgeInjected ??= new WeakSet();

  const [high, low] = crypto.getRandomValues(new Uint32Array(2));
  /** Names this document in every call, so that no input can land in its successor. */
  const doc = (high % 2 ** 20) * 2 ** 32 + low;

  /** @type {WeakMap<Node, number>} */
  const ids = new WeakMap();
  /** @type {Map<number, WeakRef<Node>>} */
  const nodes = new Map();
  let lastId = 0;
  let sweepAt = 20_000;

  /** @type {(node: Node) => number} */
  function idOf(node) {
    let id = ids.get(node);
    if (id === undefined) {
      id = ++lastId;
      ids.set(node, id);
      nodes.set(id, new WeakRef(node));
      if (nodes.size > sweepAt) {
        for (const [old, reference] of nodes) if (!reference.deref()) nodes.delete(old);
        sweepAt = nodes.size * 3 + 20_000;
      }
    }
    return id;
  }

  /** Its message completes a sentence that begins with the target's name. */
  class Refusal extends Error {
    /** @param {Link.Code} code @param {string} message @param {Partial<Link.Facts>} [facts] */
    constructor(code, message, facts = {}) {
      super(message);
      this.code = code;
      this.facts = facts;
    }
  }

  /** @type {(id: number) => Node | undefined} */
  const byId = (id) => nodes.get(id)?.deref();

  /** @type {WeakMap<Node, Element>} The element that a node of our own stands for a part of. */
  const standsFor = new WeakMap();

  /** @type {(id: number) => Node} */
  function living(id) {
    const own = byId(id);
    const node = own && (standsFor.get(own) ?? own);
    if (!node?.isConnected) throw new Refusal('stale_ref', 'is no longer on the page');
    return node;
  }

  /** @type {(node: Node) => Element} */
  const elementOf = (node) => (node instanceof Element ? node : (parent(node) ?? document.documentElement));

  /** @type {(node: Node) => Range} */
  function rangeOf(node) {
    const range = document.createRange();
    range.selectNodeContents(node);
    return range;
  }

  /**
   * Unlike a timer, a message is not throttled in a hidden tab.
   * @type {() => Promise<void>}
   */
  const nextTask = () =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(port1.close());
      port2.postMessage(0);
    });

  /** @type {() => Promise<void>} */
  async function nextFrame() {
    if (!document.hidden) {
      await new Promise((resolve) => {
        requestAnimationFrame(resolve);
        setTimeout(resolve, 50);
      });
    }
    await nextTask();
  }

  return {
    doc,
    tag,
    nodeType,
    firstChild,
    nextSibling,
    attribute,
    attributeNames,
    box,
    mayHost,
    shadowOfHost,
    shadow,
    childNodes,
    children,
    parent,
    lineage,
    matches,
    closest,
    contains,
    idOf,
    byId,
    living,
    standsFor,
    isAlike,
    elementOf,
    rangeOf,
    nextTask,
    nextFrame,
    Refusal,
    /** @type {() => Element | null} */
    focused: () => innermost((root) => root.activeElement),
    hovered: () => [...document.querySelectorAll(':hover')].at(-1),
    hit,
    /** @type {(element: Element, name: `scroll${'Top' | 'Left' | 'Width' | 'Height'}` | `client${'Width' | 'Height'}`) => number} */
    measure: (element, name) => Reflect.get(Element.prototype, name, element),
    /** @type {(a: unknown[], b: unknown[]) => boolean} */
    isSameList: (a, b) => a.length === b.length && a.every((item, at) => item === b[at]),
    /** @type {(element: Element | null) => element is HTMLIFrameElement} */
    isFrame: (element) => !!element && ['iframe', 'frame', 'object', 'embed', 'fencedframe'].includes(tag(element)),
    /** @type {WeakSet<Node>} Elements that the extension itself put on the page. */
    injected: globalThis.bridgeInjected,
  };
})();

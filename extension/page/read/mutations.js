// Observes each root that a reading has entered, and passes on the mutations that are not our own.
Bridge.mutations = (() => {
  const { dom } = Bridge;
  /** @type {((records: MutationRecord[]) => void)[]} */
  const listeners = [];
  /** @type {WeakSet<Node>} */
  let observed = new WeakSet();
  let since = 0;
  /** @type {WeakSet<Element>} Fields that were once of type password, whatever a toggle has made of them. */
  const passwords = new WeakSet();

  /** @type {(records: MutationRecord[]) => void} */
  function publish(records) {
    const relevant = records.filter(
      ({ addedNodes, removedNodes }) => !dom.injected.has(addedNodes[0] ?? removedNodes[0]),
    );
    if (relevant.length) for (const listener of listeners) listener(relevant);
  }

  const observer = new MutationObserver(publish);
  // Old values are costly to keep for every attribute, so `type` has an observer of its own. It outlasts `disconnect`,
  // since a password that is revealed meanwhile must stay masked.
  const typeObserver = new MutationObserver((records) => {
    for (const { target, oldValue } of records) {
      if (oldValue?.toLowerCase() === 'password' && target instanceof Element) passwords.add(target);
    }
  });

  return {
    passwords,
    /** @param {Document | ShadowRoot} root */
    observe(root) {
      if (observed.has(root)) return;
      observed.add(root);
      if (root === document) since = performance.now();
      observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
      typeObserver.observe(root, { subtree: true, attributeFilter: ['type'], attributeOldValue: true });
    },
    disconnect() {
      observer.disconnect();
      observed = new WeakSet();
    },
    /** @type {(listener: (records: MutationRecord[]) => void) => void} */
    subscribe: (listener) => void listeners.push(listener),
    flush: () => publish(observer.takeRecords()),
    observedMs: () => performance.now() - since,
  };
})();

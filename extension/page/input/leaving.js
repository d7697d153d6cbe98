// Asks a page whether it minds being left. The browser asks only after real input, and an agent's is mostly synthetic.
Bridge.leaving = (() => {
  /** Going to a fragment, or through an app's own history, unloads nothing. @type {(to: string | null) => boolean} */
  function keepsDocument(to) {
    if (to !== 'back' && to !== 'forward')
      return !!to?.includes('#') && to.split('#')[0] === location.href.split('#')[0];
    if (history.length === 1) return true;
    const navigation = Reflect.get(window, 'navigation');
    return !!navigation?.entries()[(navigation.currentEntry?.index ?? Number.NaN) + (to === 'back' ? -1 : 1)]
      ?.sameDocument;
  }

  function objects() {
    const event = document.createEvent('BeforeUnloadEvent');
    event.initEvent('beforeunload', false, true);
    return !dispatchEvent(event) || !!event.returnValue;
  }

  return { keepsDocument, objects };
})();

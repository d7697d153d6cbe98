/** Runs in the page's own world in the workbench, and offers guest.js each `window.open` of an address. */
export function divertWindows() {
  window.open = new Proxy(window.open, {
    apply(original, self, args) {
      const [address, target = ''] = args;
      const url = address ? URL.parse(String(address), document.baseURI)?.href : undefined;
      const isThisPage =
        /^_(self|parent|top)$/i.test(target) || (target && (target === window.name || target in frames));
      const offer = new CustomEvent('bridge-open', { detail: url, cancelable: true });
      if (isThisPage) return Reflect.apply(original, self, args);
      // The browser's popup blocker is off under an extension's page, so its rule is kept here.
      if (!url || dispatchEvent(offer))
        return navigator.userActivation.isActive ? Reflect.apply(original, self, args) : null;
      // Pages take null for a blocked popup. They get no hold on the new page.
      const nothing = () => {};
      return { closed: false, opener: null, focus: nothing, blur: nothing, close: nothing, postMessage: nothing };
    },
  });
}

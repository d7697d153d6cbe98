// `submit()` fires no event, so this offers the form to page/hold/forms.js, which cancels the offer if it holds it.
(() => {
  /** @param {HoldKit} kit */
  function install(kit) {
    const { dispatchEvent: dispatch } = EventTarget.prototype;
    kit.wrap(HTMLFormElement.prototype, 'submit', (original, form) =>
      kit.whenRelayed(() => {
        if (dispatch.call(form, new Event('browser-bridge-hold-submit', { cancelable: true, composed: true })))
          original();
      }),
    );
  }

  const join = (/** @type {any} */ { detail: kit }) =>
    kit.add(
      'forms',
      () => true,
      () => install(kit),
    );
  addEventListener('browser-bridge-hold-kit', join, { once: true });
  dispatchEvent(new CustomEvent('browser-bridge-hold-call'));
})();

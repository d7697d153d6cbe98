// Passwords that the browser has filled in, and which inputs would sign in with one.
Bridge.autofill = (() => {
  const { dom, states } = Bridge;
  const SUBMIT = 'button:not([type]), [type=submit], [type=image]';

  /** The password comes first. A user name that is still locked would be sent empty. */
  const filled = () =>
    [...Bridge.rows.roots()]
      .flatMap((root) => /** @type {HTMLInputElement[]} */ ([...root.querySelectorAll('input:autofill')]))
      .filter((field) => Bridge.purposes.passwords.has(field) || isLocked(field))
      .reverse();

  /** Chromium keeps the value from the page until that has had real input. @type {(field: HTMLInputElement) => boolean} */
  const isLocked = (field) => field.value === '';

  /** @type {(element: Element) => boolean} */
  function leadsElsewhere(element) {
    const link = dom.closest(element, 'a[href]:not([onclick], [role=button])');
    return (
      link instanceof HTMLAnchorElement &&
      /^http/.test(link.href) &&
      link.href.split('#')[0] !== document.URL.split('#')[0]
    );
  }

  /** @type {(element: Element, gesture: Link.Gesture) => boolean} */
  function activates(element, gesture) {
    if (gesture.kind === 'press' && gesture.stroke.key === 'Enter') return !leadsElsewhere(element);
    const isButton = !states.takesText(element) && !dom.closest(element, 'label, [type=checkbox]');
    if (gesture.kind === 'type')
      return gesture.text.includes('\n') || ((isButton || gesture.text.includes('\t')) && gesture.text.includes(' '));
    return (
      (gesture.kind === 'click' || (gesture.kind === 'press' && gesture.stroke.key === ' ')) &&
      isButton &&
      !leadsElsewhere(element)
    );
  }

  /** Without a button in its form, any control outside other forms may send it. @type {(field: HTMLInputElement, element: Element) => boolean} */
  function isSentBy({ form }, element) {
    const own = Reflect.get(dom.closest(element, 'button, input') ?? {}, 'form') ?? dom.closest(element, 'form');
    return own ? own === form : !form || !Element.prototype.querySelector.call(form, SUBMIT);
  }

  /** @type {(element: Element, input: Link.Input) => SavedPassword | undefined} */
  function usedBy(element, { gesture, trusted }) {
    if (/^(hover|scroll|focus)$/.test(gesture.kind)) return undefined;
    // Real input anywhere hands the page the password, unless it replaces that.
    const unlocks = (/** @type {HTMLInputElement} */ field) =>
      !!trusted && isLocked(field) && !(gesture.kind === 'fill' && element === field);
    const field = filled().find((one) => unlocks(one) || (activates(element, gesture) && isSentBy(one, element)));
    return field && { field: dom.idOf(field), isLocked: isLocked(field) };
  }

  return {
    usedBy,
    /** A form may disable its button until it has the values. @type {(element: Element) => boolean} */
    isAwaitedBy: (element) =>
      dom.matches(element, 'button, input[type=submit], [role=button]') &&
      filled().some((field) => isLocked(field) && isSentBy(field, element)),
    isLocked: () => filled().some(isLocked),
  };
})();

// Passwords that the browser has filled in, and which inputs would sign in with one.
Bridge.autofill = (() => {
  const { dom, states } = Bridge;
  const SUBMIT = 'button:not([type]), [type=submit], [type=image]';
  const SIGN_IN = /^\W*((sign|log) ?(in|on)|submit|anmelden|se connecter|iniciar sesión|entrar|войти|登录|ログイン)/i;
  /** In pixels. */
  const NEAR = 250;

  /** @type {(element: Element) => Element} */
  const controlOf = (element) =>
    Reflect.get(dom.closest(element, 'label') ?? {}, 'control') ?? dom.closest(element, 'button, input, a') ?? element;

  /** @type {(control: Element) => boolean} */
  const saysSignIn = (control) => SIGN_IN.test(control.textContent || (dom.attribute(control, 'value') ?? ''));

  /** The password comes first. A user name that is still locked would be sent empty. */
  const filled = () =>
    /** @type {HTMLInputElement[]} */ (Bridge.query.all('input:autofill'))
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
    const isButton = !states.takesText(controlOf(element)) && !dom.matches(controlOf(element), '[type=checkbox]');
    if (gesture.kind === 'type')
      return gesture.text.includes('\n') || ((isButton || gesture.text.includes('\t')) && gesture.text.includes(' '));
    return (
      (gesture.kind === 'click' || (gesture.kind === 'press' && gesture.stroke.key === ' ')) &&
      isButton &&
      !leadsElsewhere(element)
    );
  }

  /** @type {(field: Element, control: Element) => boolean} */
  function isNear(field, control) {
    const { left, top, right, bottom } = dom.box(field);
    const around = { left: left - NEAR, top: top - NEAR, right: right + NEAR, bottom: bottom + NEAR };
    return Bridge.visibility.overlaps(dom.box(control), around);
  }

  /** Outside any form, it takes a control that says so, or one beside fields whose form has no such button. @type {(field: HTMLInputElement, element: Element) => boolean} */
  function isSentBy(field, element) {
    const [{ form }, control] = [field, controlOf(element)];
    const own = Reflect.get(control, 'form') ?? dom.closest(control, 'form');
    if (own) return own === form;
    const buttons = form ? [...Element.prototype.querySelectorAll.call(form, SUBMIT)] : [];
    const hasOwnButton = buttons.some((button) => Bridge.visibility.isShown(button) && saysSignIn(button));
    return saysSignIn(control) || (!hasOwnButton && isNear(field, control));
  }

  /** @type {(element: Element, input: Link.Input) => SavedPassword | undefined} */
  function usedBy(element, { gesture, trusted }) {
    if (/^(hover|scroll|focus)$/.test(gesture.kind)) return undefined;
    // Real input anywhere hands the page the password, unless it replaces that.
    const unlocks = (/** @type {HTMLInputElement} */ field) =>
      !!trusted && isLocked(field) && !(gesture.kind === 'fill' && element === field);
    // What a tool does is not known, unless it is a form.
    const sends = (/** @type {HTMLInputElement} */ field) =>
      gesture.kind === 'call'
        ? element === field.form || element === document.documentElement
        : activates(element, gesture) && isSentBy(field, element);
    const field = filled().find((one) => unlocks(one) || sends(one));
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

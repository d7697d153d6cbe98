// Passwords, card numbers and one-time codes are masked here, so they never leave the page.
Bridge.secrets = (() => {
  const { attribute } = Bridge.dom;
  const MASK = '[secret]';
  /** @type {WeakSet<Element>} Fields that were once of type password, whatever a toggle has made of them. */
  const passwords = new WeakSet();
  /** @type {WeakSet<Element>} Fields that a reading found secret by their accessible name. */
  const secretFields = new WeakSet();
  /** @type {Map<string, Element>} What secret fields have held, to know it again in a replacement or an echo. */
  const values = new Map();

  /** @type {[string, RegExp][]} */
  const NAMED = [
    [
      'password',
      /\b(pass ?(word|wd|phrase|code)|pwd|pin( code)?$)\b|passwort|contraseña|mot de passe|пароль|密码|パスワード/,
    ],
    ['card', /\b((credit |debit )?card ?(number|num|no|code)|cc ?(number|num)|credit ?card$|cvv2?|cvc2?|csc)\b/],
    ['code', /\b(t?otp|2 ?fa|mfa|one ?time|(verification|authentication|auth|sms|login|recovery) code)\b|验证码/],
    ['card', /\bsecurity code\b/],
  ];
  const NOT_TYPED = new Set('button checkbox color date file hidden image radio range reset submit'.split(' '));

  /** @type {(input: HTMLInputElement) => boolean} */
  function isOneOfCodeBoxes(input) {
    if (input.maxLength !== 1) return false;
    const counts = Bridge.dom
      .lineage(input)
      .slice(1, 4)
      .map((box) => box.querySelectorAll('input[maxlength="1"]').length);
    const count = counts.find((boxes) => boxes > 1) ?? 0;
    return count >= 4 && count <= 8;
  }

  /**
   * What a field is for: `password`, `new-password`, `card`, `code`, `username`, or nothing special.
   * @type {(field: Element, name?: string) => string | undefined}
   */
  function purpose(field, name) {
    if (!(field instanceof HTMLInputElement) || NOT_TYPED.has(field.type)) return undefined;
    const tokens = (attribute(field, 'autocomplete') ?? '').toLowerCase().split(/\s+/);
    if (field.type === 'password') passwords.add(field);
    if (tokens.includes('one-time-code') || isOneOfCodeBoxes(field)) return 'code';
    if (tokens.includes('cc-number') || tokens.includes('cc-csc')) return 'card';
    if (tokens.includes('new-password')) return 'new-password';
    if (tokens.includes('current-password')) return 'password';
    const label = name ?? attribute(field, 'aria-label') ?? field.labels?.[0]?.textContent ?? '';
    const labels = [field.name, field.id, label.length < 40 ? label : ''].map((words) =>
      words
        .replace(/([a-z])([A-Z])/g, '$1 $2')
        .replace(/[_\-.:*[\]]+/g, ' ')
        .trim()
        .toLowerCase(),
    );
    const mayBeNamed = field.type !== 'email' && field.type !== 'search';
    const named = mayBeNamed && NAMED.find(([, pattern]) => labels.some((words) => pattern.test(words)))?.[0];
    if (named) return named;
    const dotted = /disc|circle|square/.test(getComputedStyle(field).getPropertyValue('-webkit-text-security'));
    if (passwords.has(field) || dotted) return 'password';
    return tokens.includes('username') ? 'username' : undefined;
  }

  /** @type {(text: string) => boolean} */
  function isCardNumber(text) {
    const digits = text.replace(/\D/g, '');
    if (!/^(4\d{15}(\d{3})?|(5[1-5]|2[2-7]|35|6\d)\d{14}|3[47]\d{13}|3[068]\d{12}|62\d{17})$/.test(digits))
      return false;
    const luhn = [...digits].reverse().map((digit, place) => Number(digit) * (1 + (place % 2)));
    return luhn.reduce((sum, term) => sum + (term > 9 ? term - 9 : term), 0) % 10 === 0;
  }

  /** @type {(field: Element, value: string) => void} */
  function remember(field, value) {
    if (value.length < 6) return;
    values.delete(value);
    values.set(value, field);
    if (values.size > 64) values.delete(values.keys().next().value ?? value);
  }

  /** @type {(field: Element, value: string, kind?: string) => boolean} */
  function isSecret(field, value, kind = purpose(field)) {
    if ((kind && kind !== 'username') || secretFields.has(field)) {
      secretFields.add(field);
      remember(field, value);
      return true;
    }
    // A toggle may swap the field for a plain one.
    if (values.get(value)?.checkVisibility() === false) passwords.add(field);
    return passwords.has(field) || (/^[\d -]{13,23}$/.test(value) && isCardNumber(value));
  }

  /** @type {(text: string) => string} */
  function scrub(text) {
    if (text.length < 6) return text;
    let clean = text;
    // The newest first, since an older one may be how it began.
    for (const known of values.size ? [...values.keys()].reverse() : []) {
      if (!clean.includes(known)) continue;
      // Masking a plain word wherever it stands would only point it out.
      if (!/^\p{Ll}+$/u.test(known) || clean.trim() === known) clean = clean.replaceAll(known, MASK);
    }
    if (!/\d{4}[ -]?\d{4}/.test(clean)) return clean;
    const grouped = /(?<![\d.])(?:\d{14,19}|\d{4}([ -])(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{4,5}))(?!\d)/g;
    return clean.replace(grouped, (number) => (isCardNumber(number) ? MASK : number));
  }

  /**
   * In a request or a log, a secret can also be encoded, or be known only by its key.
   * @type {(text: string) => string}
   */
  function scrubTraffic(text) {
    const encodings = [...values.keys()].flatMap((known) => [
      new URLSearchParams({ v: known }).toString().slice(2),
      encodeURIComponent(known.toWellFormed()),
    ]);
    const keyed =
      /((?:pass(?:word|wd|phrase)\w{0,20}|(?:secret|token|api_?key|authorization|cookie)\w{0,20}|(?:\b|_|%5B)(?:pass|pwd|pin|code|cv[vc]|otp))(?:%5D|\])?"?(?:\s{0,3}[=:]\s{0,3}"?|\r\n\r\n))(?:Bearer |Basic )?[^"&\r\n,}]+/gi;
    return encodings.reduce((clean, form) => clean.replaceAll(form, MASK), scrub(text)).replace(keyed, `$1${MASK}`);
  }

  /**
   * Learns the passwords under a root before any text that may echo them is read.
   * @type {(root: Document | ShadowRoot) => void}
   */
  function survey(root) {
    for (const field of root.querySelectorAll('input')) {
      if (field.type === 'password' || passwords.has(field)) isSecret(field, field.value, 'password');
      if (field.type === 'password') passwords.add(field);
    }
  }

  /** @type {(field: Element) => void} */
  const wasPassword = (field) => void passwords.add(field);

  return { purpose, isSecret, scrub, scrubTraffic, survey, wasPassword, remember, known: () => [...values.keys()] };
})();

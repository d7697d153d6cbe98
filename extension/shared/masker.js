// The extension's one masker. Page scripts apply it to what they read, and the dispatcher to every result.
Bridge.masker = (() => {
  const { LEAD_IN, isSecretKey } = Bridge.secretNames;
  const MASK = '[secret]';
  /** A shorter secret could be any number, so it is known only by what stands around it. */
  const DISTINCT = 6;
  /** How much of a secret is known again in pieces. */
  const LONGEST_CUT = 200;
  const CARD = /(?<!\d\.?)(?:\d{14,19}|\d{4}([ +-]|%20)(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{4,5}))(?!\d)/g;
  /** How every card number begins. Looking for this is ten times as fast. */
  const CARD_START = /\d{4}([ +-]|%20)?\d{4}/;
  /** A key and what separates it from its value: in a query, in JSON, in a log or in a multipart body. */
  const KEY = /(?<![\w%[\]-])([\w%[\]-]+)"?(?:\s{0,3}[=:]\s{0,3}"?|\r\n\r\n)/g;
  const VALUE = /[^"&\r\n,}]*/y;

  /** By its issuer's prefix, its length and the Luhn checksum. @type {(text: string) => boolean} */
  function isCardNumber(text) {
    const digits = text.replace(/%20|\D/g, '');
    if (!/^(4\d{15}(\d{3})?|(5[1-5]|2[2-7]|35|6\d)\d{14}|3[47]\d{13}|3[068]\d{12}|62\d{17})$/.test(digits))
      return false;
    const luhn = [...digits].reverse().map((digit, place) => Number(digit) * (1 + (place % 2)));
    return luhn.reduce((sum, term) => sum + (term > 9 ? term - 9 : term), 0) % 10 === 0;
  }

  /** @type {(text: string) => string} */
  const maskCards = (text) =>
    text.length < 14 || !CARD_START.test(text)
      ? text
      : text.replace(CARD, (number) => (isCardNumber(number) ? MASK : number));

  /** @type {(text: string) => string} */
  function maskByKey(text) {
    let [clean, from] = ['', 0];
    for (const { 0: lead, 1: key, index } of text.matchAll(KEY)) {
      if (index < from || !isSecretKey(key)) continue;
      VALUE.lastIndex = index + lead.length;
      if (VALUE.exec(text)?.[0]) [clean, from] = [clean + text.slice(from, index) + lead + MASK, VALUE.lastIndex];
    }
    return clean + text.slice(from);
  }

  /** @type {(text: string) => boolean} */
  const isWord = (text) => /^\p{Ll}+$/u.test(text);
  /** Whether a text would hardly stand in a page by chance. @type {(text: string) => boolean} */
  const isDistinct = (text) => text.length >= DISTINCT && !isWord(text);

  /** Each way in which a page writes a text. @type {(secret: string) => string[]} */
  const formsOf = (secret) => [
    secret,
    secret.replace(/\s+/g, ' '),
    JSON.stringify(secret).slice(1, -1),
    encodeURI(secret),
    encodeURIComponent(secret),
    new URLSearchParams({ v: secret }).toString().slice(2),
  ];

  /** @type {(text: string, form: string, isTraffic: boolean) => string} */
  function maskForm(text, form, isTraffic) {
    if (!text.includes(form)) return text;
    // Masking a plain word wherever it stands in a page would only point it out.
    if (isTraffic ? form.length >= DISTINCT : isDistinct(form)) return text.replaceAll(form, MASK);
    if (isWord(form)) return text.trim() === form ? MASK : text;
    return text.replaceAll(form, (_, at) => {
      const before = text.slice(Math.max(at - 20, 0), at).trim();
      const after = text.slice(at + form.length, at + form.length + 20);
      return (before ? LEAD_IN.test(before) && !/^\w/.test(after) : !after.trim()) ? MASK : form;
    });
  }

  /** The longest first, since a shorter one may be how it began. @type {(secrets: string[]) => string[]} */
  const allForms = (secrets) =>
    [...new Set(secrets.flatMap((secret) => formsOf(secret.toWellFormed())))]
      .filter((form) => form.trim())
      .sort((a, b) => b.length - a.length);

  /** Finds where any piece of these texts begins. @type {(forms: string[]) => RegExp | null} */
  function pieceFinder(forms) {
    const starts = forms.flatMap((form) =>
      Array.from({ length: form.length - DISTINCT + 1 }, (_, at) => form.slice(at, at + DISTINCT)),
    );
    const escaped = [...new Set(starts)].map((start) => start.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
    return escaped.length ? new RegExp(escaped.join('|'), 'g') : null;
  }

  /** Masks each piece of the forms, unless it could be any word. @type {(text: string, forms: string[], finder: RegExp) => string} */
  function maskPieces(text, forms, finder) {
    let [clean, from] = ['', 0];
    finder.lastIndex = 0;
    for (let found = finder.exec(text); found; found = finder.exec(text)) {
      const { index } = found;
      let end = index + DISTINCT;
      while (end < text.length && forms.some((form) => form.includes(text.slice(index, end + 1)))) end++;
      const isAnyWord = /^\s*\p{L}{0,12}\s*$/u.test(text.slice(index, end));
      if (!isAnyWord) [clean, from] = [clean + text.slice(from, index) + MASK, end];
      finder.lastIndex = isAnyWord ? index + 1 : end;
    }
    return (clean + text.slice(from)).toWellFormed();
  }

  /**
   * Masks card numbers, these secrets, and pieces of the `entered` ones; in traffic also values by their keys.
   * @param {string[]} secrets @param {{ isTraffic?: boolean, entered?: string[] }} [options]
   */
  function create(secrets, { isTraffic = false, entered = [] } = {}) {
    const [forms, enteredForms] = [allForms(secrets), allForms(entered.map((text) => text.slice(0, LONGEST_CUT)))];
    const finder = pieceFinder(enteredForms);
    return {
      /** @type {(text: string) => string} */
      mask(text) {
        const whole = maskCards(forms.reduce((rest, form) => maskForm(rest, form, isTraffic), text));
        const clean = finder ? maskPieces(whole, enteredForms, finder) : whole;
        return isTraffic ? maskByKey(clean) : clean;
      },
      /** False if no string in a JSON text has anything to mask, which spares parsing it. @param {string} json */
      mayMaskIn: (json) =>
        isTraffic ||
        (!!finder && json.search(finder) >= 0) ||
        forms.some((form) => json.includes(JSON.stringify(form).slice(1, -1))) ||
        maskCards(json) !== json,
    };
  }

  return { MASK, DISTINCT, isDistinct, isCardNumber, create };
})();

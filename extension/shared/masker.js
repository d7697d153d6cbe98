// The extension's one masker. Page scripts apply it to what they read, and the dispatcher to every result.
Bridge.masker = (() => {
  const { LEAD_IN } = Bridge.secretNames;
  const { MASK } = Bridge.tokens;
  /** A shorter secret could be any number, so it is known only by what stands around it. */
  const DISTINCT = 6;
  /** How much of a secret is known again in pieces. */
  const LONGEST_CUT = 200;
  const GAP = String.raw`(?: ?[\s+./_·•‐-—−-] ?|%20)`;
  const CARD = new RegExp(
    String.raw`(?<!\d\.?)(?:\d{14,19}|\d{4}(${GAP})(?:\d{4}\1\d{4}\1\d{4}(?:\1\d{3}(?![\d/]))?|\d{6}\1\d{4,5}))(?!\d)`,
    'g',
  );
  /** How every card number begins. Looking for this is ten times as fast. */
  const CARD_START = new RegExp(String.raw`\d{4}${GAP}?\d{4}`);
  const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\ufff9-\ufffb]/gu;

  /** By its issuer's prefix, its length and the Luhn checksum. @type {(text: string) => boolean} */
  function isCardNumber(text) {
    const digits = text.replace(/%20|\D/g, '');
    if (!/^(4\d{15}(\d{3})?|(5[1-5]|2[2-7]|35|6\d)\d{14}|3[47]\d{13}|3[068]\d{12}|62\d{17})$/.test(digits))
      return false;
    const luhn = [...digits].reverse().map((digit, place) => Number(digit) * (1 + (place % 2)));
    return luhn.reduce((sum, term) => sum + (term > 9 ? term - 9 : term), 0) % 10 === 0;
  }

  /** Three more digits may be the end of the number, or its security code. @type {(number: string) => string} */
  const maskCard = (number) => (isCardNumber(number) || isCardNumber(number.replace(/\D\d{3}$/, '')) ? MASK : number);

  /** @type {(text: string) => string} */
  const maskCards = (text) => (text.length < 14 || !CARD_START.test(text) ? text : text.replace(CARD, maskCard));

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

  /** @type {(text: string) => string} */
  const withoutInvisible = (text) => (/\xad|[\u02ff-\uffff]/.test(text) ? text.replace(INVISIBLE, '') : text);

  /**
   * Masks card numbers, these passwords, and pieces of the `entered` ones. Unless it `reveals` them it masks tokens
   * too, these among them, and a text that had one ends with the `hint`.
   * @param {string[]} secrets
   * @param {{ isTraffic?: boolean, entered?: string[], tokens?: string[], reveals?: boolean, hint?: string }} [options]
   */
  function create(secrets, { isTraffic = false, entered = [], tokens = [], reveals = false, hint = '' } = {}) {
    const [forms, enteredForms] = [allForms(secrets), allForms(entered.map((text) => text.slice(0, LONGEST_CUT)))];
    const [finder, tokenForms] = [pieceFinder(enteredForms), reveals ? [] : allForms(tokens)];

    /** @type {(text: string) => string} */
    function maskAsWritten(text) {
      const whole = maskCards(forms.reduce((rest, form) => maskForm(rest, form, isTraffic), text));
      const revealed = Bridge.tokens.maskPasswords(finder ? maskPieces(whole, enteredForms, finder) : whole);
      if (reveals) return revealed;
      const clean = Bridge.tokens.mask(tokenForms.reduce((rest, form) => rest.replaceAll(form, MASK), revealed));
      return clean === revealed || !hint || clean.includes(hint) ? clean : clean.replace(/(?<=\S)(?=\s*$)/, hint);
    }

    return {
      /** The host drops invisible characters, which would make whole a secret that they had broken up. @param {string} text */
      mask(text) {
        const [clean, bare] = [maskAsWritten(text), withoutInvisible(text)];
        if (bare === text) return clean;
        const cleanBare = maskAsWritten(bare);
        return cleanBare === withoutInvisible(clean) ? clean : cleanBare;
      },
      /** False if a JSON text, which its page has masked, repeats no secret from elsewhere. That spares parsing it. @param {string} json */
      mayMaskIn: (json) =>
        (!!finder && json.search(finder) >= 0) ||
        [...forms, ...tokenForms].some((form) => json.includes(JSON.stringify(form).slice(1, -1))),
    };
  }

  return { MASK, DISTINCT, isDistinct, isCardNumber, withoutInvisible, create };
})();

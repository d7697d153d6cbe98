// Passwords, card numbers and one-time codes are masked here, before a reading leaves the page.
Bridge.secrets = (() => {
  const MASK = '[secret]';
  const { purpose, passwords } = Bridge.purposes;
  /** A shorter secret could be any number, so its echo is known only by what stands around it. */
  const DISTINCT = 6;
  const BEFORE_SHORT = /(cv[vc]2?|csc|pin|code|otp)\D{0,12}$/i;
  const LONGEST_PIECE = 5;
  /** @type {WeakSet<Element>} Fields that a reading found secret by their accessible name. */
  const secretFields = new WeakSet();
  /** @type {Map<string, Element>} What secret fields have held, to know it again in a replacement or an echo. */
  const values = new Map();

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
    if (value.length < 3 || value.length > 1000) return;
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
    if (value.length >= DISTINCT && values.get(value)?.checkVisibility() === false) passwords.add(field);
    return passwords.has(field) || (/^[\d -]{13,23}$/.test(value) && isCardNumber(value));
  }

  /** @type {(text: string, known: string) => string} */
  function withoutEcho(text, known) {
    if (!text.includes(known)) return text;
    // Masking a plain word wherever it stands would only point it out.
    if (/^\p{Ll}+$/u.test(known)) return text.trim() === known ? MASK : text;
    return text.replaceAll(known, (_, at) => {
      const [before, after] = [
        text.slice(Math.max(at - 20, 0), at).trim(),
        text.slice(at + known.length, at + known.length + 20),
      ];
      const isNamed = before ? BEFORE_SHORT.test(before) && !/^\w/.test(after) : !after.trim();
      return known.length >= DISTINCT || isNamed ? MASK : known;
    });
  }

  /** @type {(text: string) => string} */
  function scrub(text) {
    // The newest first, since an older one may be how it began.
    const clean = values.size ? [...values.keys()].reduceRight(withoutEcho, text) : text;
    if (clean.length < 14 || !/\d{4}([ +-]|%20)?\d{4}/.test(clean)) return clean;
    const grouped = /(?<!\d\.?)(?:\d{14,19}|\d{4}([ +-]|%20)(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{4,5}))(?!\d)/g;
    return clean.replace(grouped, (number) => (isCardNumber(number.replaceAll('%20', '')) ? MASK : number));
  }

  /** @type {(text: string) => boolean} */
  const isPiece = (text) => text.length <= LONGEST_PIECE + 2 && text.trim().length <= LONGEST_PIECE;

  /**
   * Whether these texts are one secret, drawn in a box for each character or group.
   * @type {(pieces: string[]) => boolean}
   */
  function isSpelledOut(pieces) {
    const joined = pieces.length > 2 && pieces.every(isPiece) ? pieces.join('').replace(/[\s-]/g, '') : '';
    return scrub(joined) !== joined;
  }

  /**
   * In a request or a log, a secret may be known only by its key.
   * @type {(text: string) => string}
   */
  function scrubTraffic(text) {
    const keyed =
      /((?:pass(?:word|wd|phrase)\w{0,20}|(?:secret|token|api_?key|authorization|cookie)\w{0,20}|(?:\b|_|%5B)(?:pass|pwd?|pin|code|cv[vc]|otp)|(?:security|verification)code)(?:%5D|\])?"?(?:\s{0,3}[=:]\s{0,3}"?|\r\n\r\n))(?:Bearer |Basic )?[^"&\r\n,}]+/gi;
    return scrub(text).replace(keyed, `$1${MASK}`);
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

  const known = () => [...values.keys()];
  const distinct = () => known().filter((value) => value.length >= DISTINCT);

  return { MASK, isSecret, scrub, scrubTraffic, isPiece, isSpelledOut, survey, remember, known, distinct };
})();

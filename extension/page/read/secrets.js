// Which fields of this document are secret, and what they have held. Readings are masked here, so that a screenshot
// knows which nodes to hide; the worker masks every answer again.
Bridge.secrets = (() => {
  const { DISTINCT, isCardNumber } = Bridge.masker;
  const { purpose, passwords } = Bridge.purposes;
  const LONGEST = 1000;
  const LONGEST_PIECE = 5;
  /** A field that holds only this much of an entered secret is secret too. */
  const LEAST_STRAY = 4;
  /** @type {WeakSet<Element>} Fields that a reading found secret by their accessible name. */
  const secretFields = new WeakSet();
  /** @type {Map<string, Element>} What secret fields have held, to know it again in a replacement or an echo. */
  const values = new Map();
  /** @type {string[]} What agents entered. Masking pieces of any other secret would let them guess it bit by bit. */
  let entered = [];
  let masker = Bridge.masker.create([]);

  /** @type {(field: Element, value: string) => void} */
  function remember(field, value) {
    if (value.length < 3 || value.length > LONGEST) return;
    const isNew = !values.delete(value);
    values.set(value, field);
    if (values.size > 64) values.delete(values.keys().next().value ?? value);
    if (isNew) masker = Bridge.masker.create(known(), { entered });
  }

  /** @type {(field: Element, value: string) => void} */
  function rememberEntered(field, value) {
    values.delete(value);
    entered = [...entered.filter((old) => values.has(old)).slice(-7), value.slice(0, LONGEST)];
    remember(field, value);
  }

  /** @type {(field: Element, value: string, kind?: string) => boolean} */
  function isSecret(field, value, kind = purpose(field)) {
    if ((kind && kind !== 'username') || secretFields.has(field)) {
      secretFields.add(field);
      remember(field, value);
      return true;
    }
    if (!kind && value.length >= LEAST_STRAY && entered.some((secret) => secret.includes(value))) return true;
    // A toggle may swap the field for a plain one.
    if (value.length >= DISTINCT && values.get(value)?.checkVisibility() === false) passwords.add(field);
    return passwords.has(field) || (/^[\d -]{13,23}$/.test(value) && isCardNumber(value));
  }

  /** @type {(text: string) => string} */
  const mask = (text) => masker.mask(text);

  /** @type {(text: string) => boolean} */
  const isPiece = (text) => text.length <= LONGEST_PIECE + 2 && text.trim().length <= LONGEST_PIECE;

  /**
   * Whether these texts are one secret, drawn in a box for each character or group.
   * @type {(pieces: string[]) => boolean}
   */
  function isSpelledOut(pieces) {
    const joined = pieces.length > 2 && pieces.every(isPiece) ? pieces.join('').replace(/[\s-]/g, '') : '';
    return mask(joined) !== joined;
  }

  /**
   * Learns the passwords under a root before any text that may echo them is read.
   * @type {(root: Document | ShadowRoot) => void}
   */
  function learn(root) {
    for (const field of root.querySelectorAll('input')) {
      if (field.type === 'password' || passwords.has(field)) isSecret(field, field.value, 'password');
      if (field.type === 'password') passwords.add(field);
    }
  }

  const known = () => [...values.keys()];

  return { isSecret, mask, isPiece, isSpelledOut, learn, rememberEntered, known, entered: () => entered };
})();

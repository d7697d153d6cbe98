// Which fields of this document are secret, and what they have held. Readings are masked here, so that a screenshot
// knows which nodes to hide; the worker masks every answer again.
Bridge.secrets = (() => {
  const { DISTINCT, isCardNumber } = Bridge.masker;
  const { purpose, passwords, holdsToken } = Bridge.purposes;
  const LONGEST = 1000;
  const LONGEST_PIECE = 5;
  const MOST_TOKENS = 200;
  /** A shorter value in a field called "Token" is a name or a number. */
  const LEAST_TOKEN = 8;
  const HINT = 'needs reveal';
  /** A field that holds only this much of an entered secret is secret too. */
  const LEAST_STRAY = 4;
  /** @type {WeakSet<Element>} Fields that a reading found secret by their accessible name. */
  const secretFields = new WeakSet();
  /** @type {Map<string, Element>} What secret fields have held, to know it again in a replacement or an echo. */
  const values = new Map();
  /** @type {string[]} What agents entered. Masking pieces of any other secret would let them guess it bit by bit. */
  let entered = [];
  /** @type {Set<string>} Keys and tokens that only their labels give away. */
  const tokens = new Set();
  /** @type {WeakSet<Element>} */
  const tokenFields = new WeakSet();
  /** The permission `reveal` is granted here. */
  let reveals = false;
  /** Rises whenever masking may give another result. */
  let revision = 0;
  /** @type {Record<'text' | 'address', ReturnType<typeof Bridge.masker.create>> | undefined} */
  let maskers;

  function revise() {
    revision++;
    maskers = undefined;
  }

  function currentMaskers() {
    const options = { entered, tokens: [...tokens] };
    return {
      text: Bridge.masker.create(known(), { ...options, reveals, hint: ` (${HINT})` }),
      address: Bridge.masker.create(known(), options),
    };
  }

  /** @type {(field: Element, value: string) => void} */
  function remember(field, value) {
    if (value.length < 3 || value.length > LONGEST) return;
    const isNew = !values.delete(value);
    values.set(value, field);
    if (values.size > 64) values.delete(values.keys().next().value ?? value);
    if (isNew) revise();
  }

  /** @type {(token: string) => void} */
  function rememberToken(token) {
    if (tokens.has(token) || tokens.size >= MOST_TOKENS || token.length > LONGEST) return;
    tokens.add(token);
    revise();
  }

  /** The field stays secret, so that what it holds cannot be edited into something unmasked. @type {(field: Element, value: string) => void} */
  function rememberEntered(field, value) {
    secretFields.add(field);
    values.delete(value);
    entered = [...entered.filter((old) => values.has(old)).slice(-7), value.slice(0, LONGEST)];
    remember(field, value);
  }

  /**
   * Whether a field holds a key or token, which `reveal` shows once the page does.
   * @type {(field: Element, value: string, name?: string) => boolean}
   */
  function isToken(field, value, name) {
    if (secretFields.has(field) || !(tokenFields.has(field) || holdsToken(field, name))) return false;
    const isOpaque = Bridge.tokens.isOpaque(value.trim());
    // What a password field holds is a password, unless it looks like a key too.
    if (value && !isOpaque && (passwords.has(field) || Bridge.obscured.isField(field))) return false;
    tokenFields.add(field);
    if (isOpaque) rememberToken(value.trim());
    return true;
  }

  /** @type {(field: Element, value: string, kind?: string) => boolean} */
  function isSecret(field, value, kind = purpose(field)) {
    if (isToken(field, value)) return Bridge.obscured.isField(field) || (!reveals && value.length >= LEAST_TOKEN);
    if ((kind && kind !== 'username') || secretFields.has(field)) {
      secretFields.add(field);
      remember(field, value);
      return true;
    }
    if (!kind && value.length >= LEAST_STRAY && entered.some((secret) => secret.includes(value))) return true;
    // A toggle may swap the field for a plain one.
    if (value.length >= DISTINCT && values.get(value)?.checkVisibility() === false) passwords.add(field);
    const isCard = /^[^\p{L}]{13,32}$/u.test(value) && isCardNumber(value);
    return passwords.has(field) || isCard || (value !== '' && Bridge.obscured.isField(field));
  }

  /** @type {(kind: 'text' | 'address') => (text: string) => string} */
  const maskerOf = (kind) => (text) => {
    maskers ??= currentMaskers();
    return maskers[kind].mask(text);
  };
  const mask = maskerOf('text');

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
      if (field.type === 'password') passwords.add(field);
      if (passwords.has(field)) isSecret(field, field.value, 'password');
    }
  }

  const known = () => [...values.keys()];

  return {
    ...{ HINT, isSecret, isToken, mask, isPiece, isSpelledOut, learn, remember, rememberToken, rememberEntered, known },
    /** A link works by its ref, so its tokens are never shown. */
    maskAddress: maskerOf('address'),
    entered: () => entered,
    tokens: () => [...tokens],
    revision: () => revision,
    /** @param {boolean} isGranted */
    setReveals(isGranted) {
      if (reveals !== isGranted) revise();
      reveals = isGranted;
    },
  };
})();

// Secrets that a text gives away by itself: by their shape, by their place in an address, or by the words before them.
Bridge.tokens = (() => {
  const { secretRules: rules, secretNames: names } = Bridge;
  const MASK = '[secret]';
  const LEAST = 12;
  const OPAQUE = new RegExp(rules.opaque);
  const WORDY = new RegExp(rules.wordy);
  const SHAPE = new RegExp(
    `\\b(?:(?:${rules.prefixes.replaceAll(' ', '|')})([\\w-]{16,})|${rules.shapes.join('|')})`,
    'g',
  );
  /** To its last line, or as far as it looks like a key if that is elsewhere. */
  const PRIVATE_KEY =
    /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,8}-----)(?:[\s\S]{16,20000}?(?=-----END)|(?:\s*[A-Za-z\d+/=]{16,}){1,400})/g;
  const PATH_LEAD = new RegExp(rules.pathLead, 'i');
  const PATH = /\/[^\s?#&;"'<>]{13,}/g;
  const PARAMETER = /([?&#;])([\w.%[\]-]{1,60})=([^\s?&#;"'<>]+)/g;
  const USERINFO = /(:\/\/[^\s/:@]*:)[^\s/]+(?=@)/g;
  /** What stands between a name and its value, outside an address. */
  const IS = `(?<![?&#][\\w.%[\\]-]{1,60})["']?\\s{0,3}(?:[:=：]|is(?: now)?:?\\s)\\s{0,3}["']?`;
  const NAMED_TOKEN = new RegExp(
    `((?:${names.TOKEN}|recovery code)(?:${IS}| \\()|bearer |authorization: basic )([\\w+/=.~-]+[\\w+/=])`,
    'gi',
  );
  const NAMED_PASSWORD = new RegExp(`((?:${names.PASSWORD})${IS})([^\\s"']{6,})`, 'gi');
  const NAMED_DIGITS = new RegExp(`(\\b(?:${names.DIGITS})${IS})\\d{3,4}(?![\\w.-]?\\w)`, 'gi');
  const PASSWORD_NAME = new RegExp(`${names.PASSWORD}|^(pw|pwd|pass|pin|cv[vc])$`, 'i');

  /** Long, and with a mix of letters and digits that no word, slug or identifier has. @type {(value: string) => boolean} */
  const isOpaque = (value) =>
    value.length >= LEAST &&
    !value.includes(' ') &&
    OPAQUE.test(value.slice(0, 200)) &&
    !WORDY.test(value.slice(0, 200));

  /** What is said about one, such as "8-64" or "base64-encoded", is none, and nor is a call. @type {(value: string) => boolean} */
  const mayBePassword = (value) =>
    /\d/.test(value) && !/^\W*\d+[^\d\p{L}].|^[a-z]+\d+-[a-z]{4,}\W?$|^\w+\(|:\/\//u.test(value);

  /** A recovery key is short enough to write down. @type {(lead: string, value: string) => boolean} */
  const isNamedToken = (lead, value) => isOpaque(value) || (/^recovery/i.test(lead) && /^[A-Z\d-]{8,}$/.test(value));

  /** The tokens that a text names as such. @type {(text: string) => string[]} */
  const namedIn = (text) =>
    [...text.matchAll(NAMED_TOKEN)].flatMap(([, lead, value]) => (isNamedToken(lead, value) ? value : []));

  /** @type {(text: string, isSecret: (name: string, value: string) => boolean) => string} */
  const maskParameters = (text, isSecret) =>
    text.replace(PARAMETER, (pair, lead, name, value) => (isSecret(name, value) ? `${lead}${name}=${MASK}` : pair));

  /** @type {(path: string) => string} */
  const maskPath = (path) =>
    path
      .split('/')
      .map((segment, at, all) =>
        isOpaque(segment) && all.slice(Math.max(at - 2, 0), at).some((lead) => PATH_LEAD.test(lead)) ? MASK : segment,
      )
      .join('/');

  /** A parameter's value may be an address in turn. @type {(value: string) => boolean} */
  function holdsToken(value) {
    const inner = /%[23]/.test(value) && value.length < 2000 && new URLSearchParams(`v=${value}`).get('v');
    return !!inner && inner !== value && mask(inner) !== inner;
  }

  /** @type {(text: string) => string} */
  function mask(text) {
    if (!(text.length >= LEAST ? /[\w.+/-]{12}|[A-Z\d]{8}|=|-----|:\/\// : /=/).test(text)) return text;
    const shaped = text
      .replace(PRIVATE_KEY, `$1${MASK}`)
      .replace(SHAPE, (token, tail) =>
        tail === undefined || isOpaque(tail) || /^[A-Za-z\d]{24,}$/.test(tail) ? MASK : token,
      )
      .replace(PATH, maskPath)
      .replace(NAMED_TOKEN, (whole, lead, value) => (isNamedToken(lead, value) ? lead + MASK : whole));
    return maskParameters(
      shaped,
      (name, value) => names.isCertainKey(name) || (isOpaque(value) && names.isPossibleKey(name)) || holdsToken(value),
    );
  }

  /** @type {(text: string) => string} */
  function maskPasswords(text) {
    if (!/[:=：]|\bis /.test(text)) return text;
    const named = text
      .replace(USERINFO, `$1${MASK}`)
      .replace(NAMED_DIGITS, `$1${MASK}`)
      .replace(NAMED_PASSWORD, (whole, lead, value) => (mayBePassword(value) ? lead + MASK : whole));
    return maskParameters(named, (name) => PASSWORD_NAME.test(name));
  }

  return { MASK, isOpaque, mayBePassword, namedIn, mask, maskPasswords };
})();

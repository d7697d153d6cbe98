// The extension's one list of the names under which secrets stand.
Bridge.secretNames = (() => {
  /** Keys of parameters, JSON and headers, by certainty. */
  const KEYS = Bridge.secretRules.keys;
  const NOT_KEY = new RegExp(Bridge.secretRules.notKey, 'i');
  /** `_` stands for any separator, or none. @type {(...lists: string[]) => string} */
  const anyOf = (...lists) => `(${lists.join(' ').trim().split(/ +/).join('|').replaceAll('_', '[^a-z\\d]?')})`;
  const WORDS = anyOf(KEYS.certain.words, KEYS.likely.words);

  /** A test for the keys of these certainties. @type {(...levels: { parts: string, words: string }[]) => (key: string) => boolean} */
  function keyTest(...levels) {
    const part = new RegExp(anyOf(...levels.map(({ parts }) => parts)), 'i');
    const word = new RegExp(`(^|[^a-z\\d]|%5b)${anyOf(...levels.map(({ words }) => words))}($|[^a-z\\d])`, 'i');
    return (key) => (part.test(key) || word.test(key)) && !NOT_KEY.test(key.replaceAll(' ', '_'));
  }
  const isLikelyKey = keyTest(KEYS.certain, KEYS.likely);
  const isCertainKey = keyTest(KEYS.certain);

  /** What a password, and what a key or token, is called in running text. */
  const PASSWORD =
    'pass[ _-]?(?:word|phrase|code)|passwd|passwort|kennwort|wachtwoord|contraseña|mot de passe|senha|пароль|密[码碼]|パスワード';
  const TOKEN =
    '(?:api|access|secret|private|signing|encryption|licen[cs]e|product|auth|account|master|recovery|setup|stream|app|application|subscription|admin|service|service[ _-]role)[ _-]?(?:key|schlüssel)|secret|token|connection[ _-]?string|cl[éea](?:ve)? (?:d.|de )?api|jeton|密钥|令牌|トークン|apiキー|токен';

  // Labels of fields, in lower case, with what each stands for.
  const CODE_LABEL =
    /\b(t?otp|2 ?fa|mfa|one ?time (code|pass\w*|pin)|(verification|authenticat(ion|or)|auth|sms|login|recovery|backup|two (factor|step)|digit) code)\b/;
  /** @type {[string, RegExp][]} */
  const LABELS = [
    ['code', CODE_LABEL],
    [
      'code',
      /(bestätigungs|verifizierungs|einmal)code|código de verifica|code de vérification|код (из смс|подтверждения)|验证码|認証コード|인증번호/,
    ],
    ['password', /\b(pass ?(word|wd|phrase|code)|pwd|pin( code)?$|senha)\b/],
    ['password', /passwort|kennwort|wachtwoord|contraseña|mot de passe|hasło|пароль|密[码碼]|パスワード|비밀번호/],
    [
      'card',
      /\b((credit |debit )?card ?(number|num|no|code)|cc ?(number|num)|credit ?card$|cv[vc]|csc|security code)\b/,
    ],
    [
      'card',
      /karten(prüf)?nummer|cryptogramme|numéro de carte|número d[eo] (la )?(tarjeta|cartão)|номер карты|卡号|カード番号/,
    ],
  ];

  /** @type {(text: string) => string} */
  const wordsOf = (text) =>
    text
      .replace(/([a-z])([A-Z\d])/g, '$1 $2')
      .replace(/[_\-.:*[\]\s]+/g, ' ')
      .trim()
      .toLowerCase();

  const CODES =
    '(?:recovery|backup|scratch|emergency) (?:codes|keys|tokens)|wiederherstellungscodes|codes de (?:récupération|secours)|códigos de recupera|恢复码';
  /** How a request, a commit's subject or a count begins. */
  const NO_LABEL =
    /^(search|filter|find|forgot|change|reset|show|hide|fix|add|update|remove|rotate|bump|use|handle|support|rename|move|check|improve|refactor|implement|max(imum)?|min(imum)?|total|input|output|design)(e?[sd])?\b/i;
  const TOKEN_LABEL = new RegExp(
    `(?<![a-z])(?:${TOKEN}|${CODES}|(?:seed|recovery) phrase|mnemonic)s?(?: value| \\d| \\(.*\\))?$`,
  );

  const PASSWORD_LABEL = new RegExp(`(?:${PASSWORD})$`);
  /** "API key" is one. "API key name" is not, and nor are "Max tokens" and "Fix token". @type {(label: string) => boolean} */
  function isTokenLabel(label) {
    const words = wordsOf(label);
    return TOKEN_LABEL.test(words) && !NO_LABEL.test(words);
  }
  /** @type {(label: string) => boolean} */
  const isPasswordLabel = (label) => PASSWORD_LABEL.test(wordsOf(label)) && !NO_LABEL.test(wordsOf(label));

  return {
    NO_LABEL,
    isPasswordLabel,
    PASSWORD,
    /** What a secret of three or four digits is called. */
    DIGITS: 'cv[vc]2?|security code|pin(?: code)?',
    TOKEN,
    CODES,
    wordsOf,
    isTokenLabel,
    LABELS,
    CODE_LABEL,
    /** Header names run their words together, so any listed name counts wherever it stands. */
    HEADER: new RegExp(anyOf(...Object.values(KEYS).flatMap(Object.values)), 'i'),
    /** What stands just before a short secret, as in "PIN: ". */
    LEAD_IN: new RegExp(`${WORDS}2?\\D{0,12}$`, 'i'),
    /** @type {(key: string) => boolean} */
    isSecretKey: (key) => isLikelyKey(key) || isCertainKey(wordsOf(key)) || isTokenLabel(key) || isPasswordLabel(key),
    isCertainKey,
    isPossibleKey: keyTest(...Object.values(KEYS)),
  };
})();

// The extension's one list of the names under which secrets stand.
Bridge.secretNames = (() => {
  /** Keys of parameters, JSON and headers, by certainty. host/src/page/secret-names.json has the same. */
  const KEYS = {
    certain: {
      parts: 'password passwd passphrase secret token api_key security_code verification_code',
      words: 'pass pw pwd pin otp cvv cvc jwt',
    },
    likely: {
      parts: 'authorization cookie csrf xsrf signature credential session_id',
      words: 'code csc auth sig session sid',
    },
    possible: { parts: '', words: 'key ticket' },
  };
  /** `_` stands for any separator, or none. @type {(...lists: string[]) => string} */
  const anyOf = (...lists) => `(${lists.join(' ').trim().split(/ +/).join('|').replaceAll('_', '[^a-z\\d]?')})`;
  const WORDS = anyOf(KEYS.certain.words, KEYS.likely.words);
  const PART = new RegExp(anyOf(KEYS.certain.parts, KEYS.likely.parts), 'i');
  const WORD = new RegExp(`(^|[^a-z\\d]|%5b)${WORDS}($|[^a-z\\d])`, 'i');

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

  return {
    KEYS,
    LABELS,
    CODE_LABEL,
    /** Header names run their words together, so any listed name counts wherever it stands. */
    HEADER: new RegExp(anyOf(...Object.values(KEYS).flatMap(Object.values)), 'i'),
    /** What stands just before a short secret, as in "PIN: ". */
    LEAD_IN: new RegExp(`${WORDS}2?\\D{0,12}$`, 'i'),
    /** @type {(key: string) => boolean} */
    isSecretKey: (key) => PART.test(key) || WORD.test(key),
  };
})();

// Secrets in a page's text that only the words near them give away: a key beside its label or under its heading, the
// lines of a private key, a list of recovery codes. They are remembered, and then masked wherever they stand.
Bridge.labelledSecrets = (() => {
  const { dom, secrets, secretNames: names, tokens } = Bridge;
  const LOOK_BACK = 5;
  const LOOK_AHEAD = 120;
  const LEAST_CODES = 3;
  const ONE_WORD = /^\s*(?=\S*[\dA-Z])[!-~]{6,1000}\s*$/;
  /** How an authenticator's key, or a recovery key, is written out for typing. */
  const GROUPS = /^\s*(?:[a-z\d]{4,6}[ -]){3,}[a-z\d]{4,6}\s*$/i;
  const OPENING = new RegExp(`${names.CODES}|-----BEGIN [A-Z ]*PRIVATE KEY`, 'i');
  const DIGITS_LABEL = new RegExp(`^\\s*(?:card )?(?:${names.DIGITS})\\W*$`, 'i');
  const INVITATION = new RegExp(
    `\\b(your|new|this|copy)\\b[^.]{0,40}\\b(?:${names.TOKEN})(?=\\s*([.:,!]|$)| (is|has|was|now|below|to|and|for|in|somewhere|will|here)\\b)|enter this (text )?(code|key)`,
    'i',
  );
  const LEAD = new RegExp(`(?:(${names.TOKEN})|${names.PASSWORD})["']?\\s*(?:[:=：]|is:?)[\\s"']*$`, 'i');
  const CODE = /(?<![\w-])(?:\d{4} \d{4}(?: \d{4})??(?= {2}|\s*$|\n)|[a-z\d]{4,20}(?:-[a-z\d]{4,8}){0,7})(?![\w-])/gim;

  /** @type {(label: string) => 'token' | 'password' | undefined} */
  function kindOf(label) {
    const words = names.wordsOf(label);
    if (words.split(' ').length > 5) return undefined;
    return names.isTokenLabel(words) ? 'token' : names.isPasswordLabel(words) ? 'password' : undefined;
  }

  /** What the markup around a value, its column, or the text before it calls it. @type {(holder: Element, texts: Text[], at: number) => string | undefined} */
  function labelOf(holder, texts, at) {
    const own = ['aria-label', 'id', 'data-testid', 'class'].map((name) => dom.attribute(holder, name) ?? '');
    // Syntax highlighters call everything a token.
    if (own.some((name) => name.length < 40 && !/^token\b/.test(name) && names.isTokenLabel(name))) return 'token';
    const [lead, asToken] = texts[at - 1]?.data.slice(-60).match(LEAD) ?? [];
    if (lead) return asToken ? 'token' : 'password';
    const column = Bridge.purposes.columnOf(holder);
    if (column) return kindOf(column);
    for (const node of texts.slice(Math.max(at - LOOK_BACK, 0), at).reverse()) {
      const { data } = node;
      if (!/[\p{L}\d]/u.test(data) || dom.closest(node, 'button, [role=button]')) continue;
      const isSentence = data.trim().split(/\s+/, 6).length > 5;
      if (!isSentence) return kindOf(data) ?? (INVITATION.test(data) ? 'token' : undefined);
      if (INVITATION.test(data.slice(0, 500))) return 'token';
    }
    return undefined;
  }

  /** The value comes after the texts before `at`. @type {(node: Node, value: string, texts: Text[], at: number) => void} */
  function learnValue(node, value, texts, at) {
    if (value.length > 2000 || !(ONE_WORD.test(value) || GROUPS.test(value))) return;
    const isGrouped = GROUPS.test(value) && /\d/.test(value) && /[a-z]/i.test(value);
    const mayBeToken = isGrouped || (tokens.isOpaque(value) && !/:\/\/|@|^0x[\da-f]{40}$/i.test(value));
    if (!(mayBeToken || tokens.mayBePassword(value)) || dom.closest(node, 'a[href], time')) return;
    const kind = labelOf(dom.elementOf(node), texts, at);
    if (kind === 'token' && mayBeToken) secrets.rememberToken(value);
    if (kind === 'password' && tokens.mayBePassword(value)) secrets.remember(dom.elementOf(node), value);
  }

  /** Recovery codes are several of one shape, soon after the words that announce them. @type {(following: string) => string[]} */
  function codesIn(following) {
    const found = [...following.matchAll(CODE)].filter(
      ([code]) => code.replace(/\W/g, '').length >= 6 && !/^[A-Z][a-z]+$/.test(code),
    );
    const shapes = Map.groupBy(found, ([code]) => code.replace(/\w/g, 'x'));
    /** Words of one length stand among other words, and dates all have one shape. @type {(alike: RegExpExecArray[]) => string[]} */
    const listed = (alike) => {
      const between = (/** @type {RegExpExecArray | undefined} */ a, /** @type {RegExpExecArray | undefined} */ b) =>
        a && b ? following.slice(a.index + a[0].length, b.index) : 'none at all';
      const isNext = (/** @type {string} */ gap) => /^[\s\d.,;)#•*-]{0,40}(\w{0,6}\s[\s\d.)]{0,40})?$/.test(gap);
      const codes = alike
        .filter((code, at) => isNext(between(alike[at - 1], code)) || isNext(between(code, alike[at + 1])))
        .map(([code]) => code);
      const withDigits = codes.filter((code) => /\d/.test(code));
      return new Set(codes).size >= LEAST_CODES && withDigits.length * 3 >= codes.length && alike[0].index < 1000
        ? codes
        : [];
    };
    return [...shapes.values()].map(listed).find((codes) => codes.length) ?? [];
  }

  /** @type {(texts: Text[], at: number) => void} */
  function learnList(texts, at) {
    const heading = texts
      .slice(at + 1, at + LOOK_AHEAD)
      .findIndex((node) => dom.matches(dom.elementOf(node), 'h1, h2, h3'));
    const lines = texts.slice(at, at + (heading < 0 ? LOOK_AHEAD : heading + 1)).map(({ data }) => data.trim());
    const whole = lines.join('\n');
    const following = whole.slice(whole.search(OPENING)).slice(0, 8000);
    const isKey = following.startsWith('-----');
    // In one text, a key is known by its shape.
    if (isKey && lines[0].includes('-----END')) return;
    const keyLines = () => following.split('-----END')[0].match(/[A-Za-z\d+/=]{16,}|^[A-Za-z\d+/=]{6,}$/gm) ?? [];
    for (const secret of isKey ? keyLines() : codesIn(following)) secrets.rememberToken(secret);
  }

  /** Each field comes with the place of the first text after it. @type {(texts: Text[], fields: [HTMLInputElement, number][]) => void} */
  function learn(texts, fields) {
    for (let at = 0; at < texts.length; at++) {
      const text = texts[at].data.trim();
      learnValue(texts[at], text, texts, at);
      if (/^\d{3,4}$/.test(text) && DIGITS_LABEL.test(texts[at - 1]?.data))
        secrets.remember(dom.elementOf(texts[at]), text);
      // The page may repeat it with no name, as the text for a QR code.
      if (/\d[A-Za-z]|[A-Za-z]\d/.test(text)) tokens.namedIn(text).forEach(secrets.rememberToken);
      if (OPENING.test(text) && !names.NO_LABEL.test(text.replace(/^use /i, ''))) learnList(texts, at);
    }
    // Only the words before it tell what a field with no label is for.
    for (const [field, at] of fields)
      if (field.type === 'text' && tokens.isOpaque(field.value) && !field.ariaLabel && !field.labels?.length)
        learnValue(field, field.value, texts, at);
  }

  return { learn };
})();

// How much a page may say that no person sees: a label is kept, prose is left out, and a name is cut.
Bridge.prose = (() => {
  /** In letters, or about six words. */
  const LONGEST_LABEL = 32;
  /** For a name that a person is not shown. */
  const LONGEST_NAME = 120;
  const DENSE = /[\u2e80-\ud7ff]/g;

  /** A Chinese, Japanese or Korean character says as much as three letters. @type {(text: string) => number} */
  const weightOf = (text) => text.replace(/\s+/g, '').length + 2 * (text.match(DENSE)?.length ?? 0);
  /** @type {(text: string) => boolean} */
  const isProse = (text) => text.length * 3 > LONGEST_LABEL && weightOf(text) > LONGEST_LABEL;
  /** @type {(text: string) => string} */
  const squeezed = (text) => text.replace(/\s+/g, '').toLowerCase();
  /** Masked first, since a secret that is cut is no longer known. @type {(text: string) => string} */
  function bounded(text) {
    if (text.length <= LONGEST_NAME) return text;
    const clean = Bridge.secrets.mask(
      text
        .slice(0, 10 * LONGEST_NAME)
        .replace(/\s+/g, ' ')
        .trim(),
    );
    return clean.length > LONGEST_NAME ? `${clean.slice(0, LONGEST_NAME)}…` : clean;
  }

  /** A quick upper bound of a text's weight. @type {(text: string) => number} */
  const mostWeight = (text) => text.length * (text.search(DENSE) < 0 ? 1 : 3);

  return { LONGEST_LABEL, LONGEST_NAME, isProse, mostWeight, squeezed, bounded };
})();

// What a page says by looks alone: states in classes, icons, colours, and struck or raised text.
Bridge.cues = (() => {
  const { dom, names, Outline } = Bridge;
  /** The state that a class stands for, by its last word. */
  const STATES = new Map(
    Object.entries({
      selected: 'active selected current chosen',
      on: 'on checked',
      off: 'off unchecked',
      unread: 'unread',
      done: 'done completed',
      starred: 'starred',
    }).flatMap(([state, words]) => words.split(' ').map((word) => [word, state])),
  );
  const TELLING =
    /^(unread|attachments?|paperclip|closed|merged|lock|locked|confidential|pinned|flagged|starred|verified|overdue|urgent|blocked|online|offline|error|warning|failed|success|check|checkmark|tick|cross|xmark)$/;
  const SWITCH = /^(toggle|(\w+[-_]+)?switch|toggle[-_]+(track|pill|slider))$/i;
  const LONGEST_TITLE = 80;
  const LARGEST_ICON = 64;
  const LEAST_TILE = 12;

  /** The words of a class, less a build tool's hash. Tailwind's `active:…` has none. @type {(name: string) => string[]} */
  const wordsOf = (name) =>
    name.includes(':')
      ? []
      : name
          .replace(/__[\w-]{5}$/, (end) => (/^__[a-z]+$/.test(end) ? end : ''))
          .replace(/([a-z])([A-Z])/g, '$1-$2')
          .toLowerCase()
          .split(/[^a-z]+/);

  /** @type {(classes: string) => string[]} */
  function statesIn(classes) {
    const found = classes.split(/\s+/).flatMap((name) => {
      const words = wordsOf(name);
      const [last, before] = [words.at(-1) ?? '', words.at(-2) ?? 'is'];
      // `add-on` and `log-off` are no states, and `enter-active` is an animation's.
      const isShort = last === 'on' || last === 'off';
      const fits = isShort
        ? /^(is|toggle|switch|state)$/.test(before)
        : !/^(not|non|no|enter|leave|exit|appear|text|bg|mark|btn|button|delete|remove|clear|show|hide|set|get)$/.test(
            before,
          );
      return (fits && STATES.get(last)) || [];
    });
    return [...new Set(found)];
  }

  /** @type {Map<string, string[]>} */
  const known = new Map();

  /** The states that an element's classes show. @type {(element: Element) => string[]} */
  function looksOf(element) {
    const classes = dom.attribute(element, 'class');
    if (!classes) return [];
    if (known.size > 5000) known.clear();
    let looks = known.get(classes);
    if (!looks) {
      looks = statesIn(classes);
      if (classes.split(/\s+/).some((name) => SWITCH.test(name))) looks.push('switch');
      known.set(classes, looks);
    }
    if (looks.at(-1) !== 'switch') return looks;
    // A switch that the page draws is off unless a class says otherwise. One around or beside a real box says nothing.
    const states = looks.slice(0, -1);
    if (
      Element.prototype.querySelector.call(element, 'input, button') ||
      dom.matches(element, 'input:is([type=checkbox], [type=radio]) + *') ||
      !/^(on|off)?$/i.test(element.textContent.trim())
    )
      return states;
    const isOn =
      states.includes('on') || states.includes('selected') || /(?<![a-z]|not-)(enabled|true)\b/.test(classes);
    return [isOn ? 'on' : 'off'];
  }

  /** The colour of an empty element that only its colour tells from its siblings. @type {(place: Place, isControl: boolean) => string | undefined} */
  function colourOf({ element, style, cache }, isControl) {
    const isSet = isControl && /background/.test(dom.attribute(element, 'style') ?? '');
    const like = [element.previousElementSibling, element.nextElementSibling].filter(
      (other) => dom.isAlike(element, other) && !other?.textContent.trim(),
    );
    if ((!isSet && !like.length) || element.firstElementChild) return undefined;
    const colour = style.backgroundColor;
    const channels = colour.match(/^rgb\((\d+), (\d+), (\d+)\)$/)?.slice(1);
    const differs = (/** @type {Element | null} */ other) => other && cache.styleOf(other).backgroundColor !== colour;
    if (!channels || !(isSet || like.some(differs))) return undefined;
    const { width, height } = cache.box(element);
    const hex = channels.map((channel) => Number(channel).toString(16).padStart(2, '0'));
    return Math.min(width, height) >= LEAST_TILE ? `#${hex.join('')}` : undefined;
  }

  /** @type {(place: Place) => string} */
  function titleOf({ element, attributes, cache }) {
    const title = attributes.title || attributes['aria-label'];
    // No label is near enough to tell whether one odd word is a secret.
    const mayBeSecret = !!title && /^\S{6,}$/.test(title) && Bridge.tokens.mayBePassword(title);
    return title && title.length <= LONGEST_TITLE && !mayBeSecret
      ? cache.reading.survey.name(element, names.tidy(title), () => [])
      : '';
  }

  /** Reports an element with no content, if its title, its class or its colour says something. @type {(place: Place, outline: Outline) => boolean} */
  function addIcon(place, outline) {
    const { element, depth, inRow } = place;
    if (element instanceof SVGElement && dom.tag(element) !== 'svg') return false;
    const name = titleOf(place);
    const classes = (!name && inRow && (dom.attribute(element, 'class') ?? '')) || '';
    // The whole class, since `lock-open` is no lock.
    const clues = classes.split(/\s+/).find((one) => wordsOf(one).some((word) => TELLING.test(word)));
    const colour = colourOf(place, false);
    if (!name && !clues && !colour) return false;
    const box = place.box();
    if (!box.width || !box.height || (!colour && Math.min(box.width, box.height) > LARGEST_ICON)) return false;
    const inView = place.onScreen && Bridge.visibility.overlaps(box, place.bounds);
    outline.element(element, depth, 'img', name, inView ? Outline.IN_VIEW : 0).extra = { clues, colour };
    return true;
  }

  /** A title explains the icon or the few signs that are all of its element, as in an avatar. @type {(place: Place, outline: Outline) => void} */
  function addTitle(place, outline) {
    const only = outline.rows.length === place.firstRow + 1 && outline.rows[place.firstRow];
    const isSigns = only && only.role === '' && place.display !== 'inline' && only.name.trim().length <= 3;
    const title = only && (isSigns || (only.extra?.clues && only.role === 'img')) && titleOf(place);
    if (!title || title === only.name.trim()) return;
    const { element, cache } = place;
    if (
      isSigns &&
      cache.probe(() => (element.nextElementSibling ?? element.nextSibling)?.textContent?.trim() === title)
    )
      return;
    outline.endRun();
    outline.amend(place.firstRow, isSigns ? { name: `${only.name.trimEnd()} (${title})` } : { name: title, extra: {} });
  }

  /** @type {(element: Element, tag: string, style: Style, reading: Reading) => boolean} */
  const isStruck = (element, tag, style, { sheets }) =>
    tag === 'del' ||
    ((tag === 's' || tag === 'strike' || sheets.mayStrike(element)) &&
      style.textDecorationLine.includes('line-through'));

  /** `^` or `_` for a text that begins a raised or lowered element. @type {(text: string, place: Place, outline: Outline) => string} */
  function signOf(text, place, outline) {
    const before = outline.lastCharacter;
    if (
      text.length > 12 ||
      !/[\p{L}\d)]/u.test(before) ||
      !/^[\p{L}\d+−-]/u.test(text) ||
      /^(st|nd|rd|th|TM)$/.test(text)
    )
      return '';
    for (let at = place; at?.display === 'inline' && at.firstText === outline.texts; at = at.outer) {
      const tag = dom.tag(at.element);
      if (tag === 'sup' || (/^\d/.test(text) && at.style.verticalAlign === 'super')) return '^';
      if (tag === 'sub' && /^\d\d/.test(before + text)) return '_';
    }
    return '';
  }

  /** A text with the signs that keep its meaning: 10³ is not 103. @type {(text: string, place: Place, outline: Outline) => string} */
  function marked(text, place, outline) {
    const signed = place.display === 'inline' ? signOf(text, place, outline) + text : text;
    return place.struck ? signed.replace(/\S([\s\S]*\S)?/, `${Outline.STRUCK}$&${Outline.STRUCK}`) : signed;
  }

  return { looksOf, colourOf, addIcon, addTitle, isStruck, marked };
})();

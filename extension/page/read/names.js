// Names that do not come from an element's own content, after https://www.w3.org/TR/accname-1.2/.
// The walk gathers names from content as it passes through.
Bridge.names = (() => {
  const { attribute, tag: tagOf } = Bridge.dom;
  const DEEPEST = 200;
  const LONGEST_WORDS = 80;
  const CAPTIONS = new Map([
    ['fieldset', 'legend'],
    ['table', 'caption'],
    ['svg', 'title'],
  ]);
  const NOT_TEXT = new Set(['script', 'style', 'noscript', 'template', 'iframe', 'desc']);

  /** @type {(text: string) => string} */
  const tidy = (text) => text.replace(/\s{2,}|[^\S ]/g, ' ').trim();

  /** @type {(element: Element, pseudo: '::before' | '::after', reading: Reading, styleOf?: ReadCache['styleOf']) => string} */
  function generated(element, pseudo, { sheets, survey }, styleOf) {
    const text = sheets.generatedText(element, pseudo, styleOf);
    if (/[\p{L}\d]/u.test(text) && survey.isObscured(element, pseudo)) return Bridge.masker.MASK;
    if (!Bridge.prose.isProse(text)) return text;
    survey.asked++;
    // Alternative text, after a slash, is drawn nowhere.
    const isDrawn = !/" \/ "|\) \/ "/.test(getComputedStyle(element, pseudo).content);
    if (!survey.judge.isGeneratedSeen(element, pseudo, text)) return survey.omit(element, text);
    return isDrawn ? text : Bridge.prose.bounded(text);
  }

  /**
   * The text of a label or of another element that names `subject`.
   * @type {(element: Element, subject: Element, reading: Reading, evenHidden: boolean, depth?: number) => string}
   */
  function textOf(element, subject, reading, evenHidden, depth = 0) {
    const tag = tagOf(element);
    if (depth > DEEPEST || NOT_TEXT.has(tag) || (element === subject && depth > 0)) return '';
    const style = getComputedStyle(element);
    const hidden =
      style.display === 'none' || attribute(element, 'aria-hidden') === 'true' || (depth > 0 && style.opacity === '0');
    if (hidden && !evenHidden && tag !== 'title') return '';
    if (element instanceof HTMLSelectElement)
      return element === subject ? '' : ` ${element.selectedOptions[0]?.label ?? ''} `;
    if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
      const told = element !== subject && !/^(checkbox|radio|hidden|file)$/.test(element.type);
      if (told && !Bridge.secrets.isSecret(element, element.value)) return ` ${element.value} `;
      return ` ${attribute(element, 'aria-label') ?? ''} `;
    }
    const given = attribute(element, 'aria-label')?.trim() || (tag === 'img' && attribute(element, 'alt'));
    if (given) return ` ${given} `;
    const legible = evenHidden || (style.visibility === 'visible' && !Bridge.Legibility.isInkless(style, element));
    let text = '';
    for (const child of Bridge.dom.children(element, tag, reading.enter)) {
      if (child instanceof Element) text += textOf(child, subject, reading, evenHidden, depth + 1);
      else if (child instanceof Text && legible) text += reading.survey.textOf(child).slice(0, 2000);
    }
    if (reading.sheets.mayGenerate(element)) {
      text = generated(element, '::before', reading) + text + generated(element, '::after', reading);
    }
    if (!text.trim()) text = attribute(element, 'title') ?? text;
    return style.display === 'inline' && tag !== 'br' ? text : ` ${text} `;
  }

  /** @type {(element: Element, tag: string, attributes: Attributes, reading: Reading) => string} */
  function native(element, tag, attributes, reading) {
    const labels = reading.labels.get(element);
    const labelled = labels && tidy(labels.map((label) => textOf(label, element, reading, false)).join(' '));
    if (labelled) return labelled;
    if (tag === 'img' || tag === 'area') return attributes.alt ?? '';
    if (tag === 'input' && element instanceof HTMLInputElement) {
      const { type } = element;
      if (type === 'image') return attributes.alt || attributes.value || attributes.title || 'Submit';
      if (type === 'file') return attributes.title || 'Choose File';
      if (type === 'button') return element.value;
      if (type === 'submit' || type === 'reset') return attributes.value ?? (type === 'submit' ? 'Submit' : 'Reset');
    }
    const captionTag = CAPTIONS.get(tag);
    const caption =
      captionTag &&
      Bridge.dom.childNodes(element).find((node) => node instanceof Element && tagOf(node) === captionTag);
    return caption ? textOf(/** @type {Element} */ (caption), element, reading, tag === 'svg') : '';
  }

  /** @type {(element: Element, reading: Reading) => readonly Element[]} */
  function labelledBy(element, reading) {
    const listed = reading.referenced(element, 'aria-labelledby');
    return listed.length ? listed : (element.ariaLabelledByElements ?? []);
  }

  /**
   * The name that the author gave, which beats the element's content.
   * @type {(element: Element, tag: string, attributes: Attributes, reading: Reading) => string}
   */
  function given(element, tag, attributes, reading) {
    const sources = () => [...labelledBy(element, reading), ...(reading.labels.get(element) ?? [])];
    const name = written(element, tag, attributes, reading);
    if (tag !== 'input' || name !== attributes.value) return reading.survey.name(element, name, sources);
    return reading.survey.isObscured(element) ? Bridge.masker.MASK : reading.survey.drawn(element, name);
  }

  /** @type {(element: Element, tag: string, attributes: Attributes, reading: Reading) => string} */
  function written(element, tag, attributes, reading) {
    if (attributes['aria-labelledby'] !== undefined) {
      const sources = labelledBy(element, reading);
      const isHidden = (/** @type {Element} */ source) =>
        !source.checkVisibility({ visibilityProperty: true }) || !!Bridge.dom.closest(source, '[aria-hidden=true]');
      const name = tidy(sources.map((source) => textOf(source, element, reading, isHidden(source))).join(' '));
      if (name) return name;
    }
    const name = attributes['aria-label']?.trim() || native(element, tag, attributes, reading);
    return name && tidy(name);
  }

  /**
   * Whether a given name may come from other elements, and not from attributes alone.
   * @type {(element: Element, tag: string, attributes: Attributes, reading: Reading) => boolean}
   */
  const readsOthers = (element, tag, attributes, reading) =>
    attributes['aria-labelledby'] !== undefined || reading.labels.has(element) || CAPTIONS.has(tag);

  /**
   * The words that a person sees on a control, if they are few and its name lacks any of them.
   * @type {(control: Element, row: Row, attributes: Attributes, reading: Reading) => string | undefined}
   */
  function otherWords(control, { role, name }, attributes, { labels, survey }) {
    const said = name.toLowerCase();
    const isNews = (/** @type {string} */ text) =>
      text
        .toLowerCase()
        .match(/\p{L}{2,}/gu)
        ?.some((word) => !said.includes(word));
    const isButton = control instanceof HTMLInputElement && /^(button|submit|reset)$/.test(control.type);
    const isRenamed = (attributes['aria-label'] ?? attributes['aria-labelledby']) !== undefined;
    const holder = (isRenamed && labels.get(control)?.[0]) || (Bridge.roles.NAMED_BY_CONTENT.has(role) && control);
    if (!isButton && !(holder && isNews(holder.textContent.slice(0, 1000)))) return undefined;
    if (survey.isObscured(control)) return undefined;
    const words = isButton ? tidy(control.value) : survey.seenText(/** @type {Element} */ (holder));
    return name && words.length <= LONGEST_WORDS && isNews(words) ? Bridge.secrets.mask(words) : undefined;
  }

  /** @type {(attributes: Attributes) => string} */
  const lastResort = (attributes) =>
    tidy(attributes.title || attributes.placeholder || attributes['aria-placeholder'] || '');

  /**
   * Raw material for a nameless control's hint: its own and its icon's classes, ids and file names.
   * @type {(element: Element) => string}
   */
  function clues(element) {
    const inner = [...Element.prototype.querySelectorAll.call(element, '*')].slice(0, 6);
    const found = [...inner, element].flatMap((part) => {
      const address =
        attribute(part, 'src') ??
        (tagOf(part) === 'use' ? (attribute(part, 'href') ?? attribute(part, 'xlink:href')) : '');
      const file = address?.startsWith('data:')
        ? ''
        : address
            ?.replace(/\?[^#]*/, '')
            .split(/[/#]/)
            .pop()
            ?.replace(/\.\w+$/, '');
      return [
        file,
        ...['data-icon', 'data-command', 'data-action', 'data-testid', 'name', 'class', 'id'].map((name) =>
          attribute(part, name),
        ),
      ];
    });
    return found.filter(Boolean).join(' ').slice(0, 300);
  }

  return { given, generated, otherWords, readsOthers, lastResort, clues, tidy };
})();

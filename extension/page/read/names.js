// Names that do not come from an element's own content, after https://www.w3.org/TR/accname-1.2/.
// The walk gathers names from content as it passes through.
Bridge.names = (() => {
  const { attribute, tag: tagOf } = Bridge.dom;
  const DEEPEST = 200;
  const CAPTIONS = new Map([
    ['fieldset', 'legend'],
    ['table', 'caption'],
    ['svg', 'title'],
  ]);
  const NOT_TEXT = new Set(['script', 'style', 'noscript', 'template', 'iframe', 'desc']);

  /** @type {(text: string) => string} */
  const tidy = (text) => text.replace(/\s{2,}|[^\S ]/g, ' ').trim();

  /**
   * Whether text in this style would be too small or too faint for anyone to see.
   * @type {(style: Style, element: Element, styleOf?: (element: Element) => Style) => boolean}
   */
  function isIllegible(style, element, styleOf = getComputedStyle) {
    if (Number.parseFloat(style.fontSize) < 2) return true;
    const fill = element instanceof SVGElement ? '' : style.webkitTextFillColor;
    if (fill.startsWith('rgb(') || !/^rgba\(.*, 0(\.0[0-4]\d*)?\)$|\/ 0(\.0[0-4]\d*)?\)$/.test(fill)) return false;
    // Gradient lettering is transparent text over a clipped background.
    return !Bridge.dom.lineage(element).some((outer) => styleOf(outer).backgroundClip.includes('text'));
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
    const legible = evenHidden || (style.visibility === 'visible' && !isIllegible(style, element));
    let text = '';
    for (const child of Bridge.dom.children(element, tag, reading.enter)) {
      if (child instanceof Element) text += textOf(child, subject, reading, evenHidden, depth + 1);
      else if (child instanceof Text && legible) text += child.data.slice(0, 2000);
    }
    if (reading.sheets.mayGenerate(element)) {
      text =
        reading.sheets.generatedText(element, '::before') + text + reading.sheets.generatedText(element, '::after');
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

  /**
   * The name that the author gave, which beats the element's content.
   * @type {(element: Element, tag: string, attributes: Attributes, reading: Reading) => string}
   */
  function given(element, tag, attributes, reading) {
    if (attributes['aria-labelledby'] !== undefined) {
      const listed = reading.referenced(element, 'aria-labelledby');
      const sources = listed.length ? listed : (element.ariaLabelledByElements ?? []);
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
      return [file, ...['data-icon', 'data-testid', 'name', 'class', 'id'].map((name) => attribute(part, name))];
    });
    return found.filter(Boolean).join(' ').slice(0, 300);
  }

  return { given, readsOthers, lastResort, clues, tidy, isIllegible };
})();

// Editors that draw their own text, and take keys through a field that nobody sees: a textarea, or an empty element
// with an EditContext.
Bridge.drawnEditor = (() => {
  const { dom } = Bridge;
  const FIELD = 'input, textarea, [contenteditable]';
  const BLOCKS = /^(div|p|li|pre|tr|blockquote|h[1-6])$/;

  /** @type {(element: Element) => boolean} */
  const invitesTyping = (element) => getComputedStyle(element).cursor === 'text';

  /** @type {(field: Element) => boolean} */
  function isUnseen(field) {
    const [box, around] = dom.lineage(field).slice(0, 2).map(dom.box);
    const isClipped =
      Math.min(around.width, around.height) <= 1 && getComputedStyle(dom.lineage(field)[1]).overflow !== 'visible';
    return isClipped || Math.min(box.width, box.height) <= 2 || getComputedStyle(field).opacity === '0';
  }

  /** @type {(element: Element) => any} https://www.w3.org/TR/edit-context/ */
  const contextOf = (element) =>
    (element instanceof HTMLDivElement && Reflect.get(element, 'editContext')) || undefined;

  /** @type {(field: Element) => boolean} */
  const takesKeysUnseen = (field) =>
    field instanceof HTMLTextAreaElement
      ? !field.matches('[readonly][aria-hidden=true]') && field.checkVisibility() && isUnseen(field)
      : !!contextOf(field) && !field.hasChildNodes();

  /**
   * Does for text what the browser would, in an element that has an EditContext.
   * @type {(context: any, text: string) => void}
   */
  function insert(context, text) {
    const [from, to] = [context.selectionStart, context.selectionEnd].sort((a, b) => a - b);
    const caret = from + text.length;
    context.updateText(from, to, text);
    context.updateSelection(caret, caret);
    const facts = { text, updateRangeStart: from, updateRangeEnd: to, selectionStart: caret, selectionEnd: caret };
    context.dispatchEvent(new (Reflect.get(window, 'TextUpdateEvent'))('textupdate', facts));
  }

  /**
   * The editor that a field takes keys for. A trap for bots is unseen too, but has no text cursor around it.
   * @type {(field: Element) => Element | undefined}
   */
  function of(field) {
    if (!takesKeysUnseen(field)) return undefined;
    const editor = dom
      .lineage(field)
      .slice(1, 5)
      .find((outer) => dom.box(outer).height >= 12 && dom.box(outer).width >= 40);
    if (!editor || editor === document.body || dom.tag(editor) === 'form') return undefined;
    // By depth, since the marks of a long selection may come before the lines.
    const parts = [editor];
    for (const part of parts)
      if (parts.length < 400)
        parts.push(...[...part.children].slice(0, 50).filter((inner) => !dom.matches(inner, FIELD)));
    return parts.some(invitesTyping) && editor.querySelectorAll('textarea').length <= 1 ? editor : undefined;
  }

  /**
   * The field of the editor that an element is part of.
   * @type {(element: Element) => HTMLElement | undefined}
   */
  function fieldAround(element) {
    const fields = dom
      .lineage(element)
      .slice(0, 10)
      .flatMap((outer) => [...Element.prototype.querySelectorAll.call(outer, 'textarea,[role=textbox]')].slice(0, 2));
    return /** @type {HTMLElement[]} */ (fields).find((field) => of(field)?.contains(element));
  }

  /**
   * An editor's text, with a line for each block.
   * @type {(editor: Element, isContent?: (parent: Element) => boolean, dataOf?: (node: Text) => string) => string}
   */
  function textOf(editor, isContent = () => true, dataOf = (/** @type {Text} */ { data }) => data) {
    const walker = document.createTreeWalker(editor, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
    let [text, isAtStart] = ['', true];
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      const tag = node instanceof Element ? dom.tag(node) : '';
      if (node instanceof Text && node.data && node.parentElement && isContent(node.parentElement))
        [text, isAtStart] = [text + dataOf(node), false];
      else if (tag === 'br' || (BLOCKS.test(tag) && !isAtStart)) [text, isAtStart] = [`${text}\n`, true];
    }
    return text.replace(/\n+$/, '');
  }

  /**
   * What such an editor shows, less its line numbers and the samples that it measures.
   * @type {(editor: Element, part?: string) => string}
   */
  const drawnText = (editor, part = '*') =>
    textOf(
      editor,
      (parent) =>
        invitesTyping(parent) &&
        dom.tag(parent) !== 'textarea' &&
        parent.checkVisibility({ visibilityProperty: true }) &&
        !!parent.closest(part),
    ).replaceAll('\u00a0', ' ');

  return { of, contextOf, insert, isUnseen, fieldAround, textOf, drawnText };
})();

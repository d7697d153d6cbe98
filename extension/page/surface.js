// Editors that draw their own text, and take keys through a textarea that nobody sees.
Bridge.surface = (() => {
  const { dom } = Bridge;
  const BLOCKS = /^(div|p|li|pre|tr|blockquote|h[1-6])$/;

  /** @type {(element: Element) => boolean} */
  const invitesTyping = (element) => getComputedStyle(element).cursor === 'text';

  /** @type {(field: Element) => boolean} */
  function isUnseen(field) {
    const [own, around] = dom.lineage(field).slice(0, 2).map(dom.box);
    const isClipped =
      Math.min(around.width, around.height) <= 1 && getComputedStyle(dom.lineage(field)[1]).overflow !== 'visible';
    return isClipped || Math.min(own.width, own.height) <= 2 || getComputedStyle(field).opacity === '0';
  }

  /**
   * The editor that a textarea takes keys for. A trap for bots is unseen too, but has no text cursor around it.
   * @type {(field: Element) => Element | undefined}
   */
  function of(field) {
    if (!(field instanceof HTMLTextAreaElement) || !field.checkVisibility() || !isUnseen(field)) return undefined;
    const editor = dom
      .lineage(field)
      .slice(1, 5)
      .find((outer) => dom.box(outer).height >= 12 && dom.box(outer).width >= 40);
    if (!editor || editor === document.body || dom.tag(editor) === 'form') return undefined;
    const parts = [...editor.querySelectorAll(':not(input, textarea, [contenteditable])')].slice(0, 400);
    return [editor, ...parts].some(invitesTyping) && editor.querySelectorAll('textarea').length === 1
      ? editor
      : undefined;
  }

  /**
   * The textarea of the editor that an element is part of.
   * @type {(element: Element) => HTMLTextAreaElement | undefined}
   */
  function fieldAround(element) {
    const fields = dom
      .lineage(element)
      .slice(0, 10)
      .flatMap((outer) => Element.prototype.querySelector.call(outer, 'textarea') ?? []);
    return /** @type {HTMLTextAreaElement[]} */ (fields).find((field) => of(field)?.contains(element));
  }

  /**
   * An editor's text, with a line for each block.
   * @type {(editor: Element, isContent?: (holder: Element) => boolean) => string}
   */
  function textOf(editor, isContent = () => true) {
    const walker = document.createTreeWalker(editor, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
    let [text, isAtStart] = ['', true];
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      const tag = node instanceof Element ? dom.tag(node) : '';
      if (node instanceof Text && node.data && node.parentElement && isContent(node.parentElement))
        [text, isAtStart] = [text + node.data, false];
      else if (tag === 'br' || (BLOCKS.test(tag) && !isAtStart)) [text, isAtStart] = [`${text}\n`, true];
    }
    return text.replace(/\n+$/, '');
  }

  /**
   * What such an editor shows, less its line numbers and the samples that it measures.
   * @type {(editor: Element) => string}
   */
  const drawnText = (editor) =>
    textOf(
      editor,
      (holder) =>
        invitesTyping(holder) && dom.tag(holder) !== 'textarea' && holder.checkVisibility({ visibilityProperty: true }),
    );

  return { of, isUnseen, fieldAround, textOf, drawnText };
})();

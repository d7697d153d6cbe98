// HTML that an agent pastes.
Bridge.markup = (() => {
  const { dom } = Bridge;

  /**
   * Markup that can run or load nothing by itself: pasting is `act`, not `script`.
   * @type {(html: string) => Document}
   */
  function inertHtml(html) {
    const inert = new DOMParser().parseFromString(html, 'text/html');
    const kept =
      /^(a|b|blockquote|br|code|del|div|em|h[1-6]|hr|i|li|ol|p|pre|s|span|strong|sub|sup|table|tbody|td|th|thead|tr|u|ul)$/;
    for (const element of inert.body.querySelectorAll('*')) {
      const tag = dom.tag(element);
      if (!(element instanceof HTMLElement) || /^(script|style|template|noscript|form)$/.test(tag))
        Element.prototype.remove.call(element);
      else if (!kept.test(tag)) element.replaceWith(...element.childNodes);
      for (const name of dom.attributeNames(element)) {
        const isSafe =
          name === 'href'
            ? /^(https?|mailto):/i.test(dom.attribute(element, name) ?? '')
            : /^(colspan|rowspan)$/.test(name);
        if (!isSafe) Element.prototype.removeAttribute.call(element, name);
      }
    }
    return inert;
  }

  /** @type {(html: string) => string} */
  function plainText(html) {
    const { body } = inertHtml(html);
    for (const block of body.querySelectorAll('p,div,li,br,tr,h1,h2,h3,h4,h5,h6')) block.after('\n');
    return (body.textContent ?? '').trim();
  }

  return { inertHtml, plainText };
})();

// Roles, after https://www.w3.org/TR/wai-aria-1.2/#role_definitions and https://www.w3.org/TR/html-aam-1.0/.
Bridge.roles = (() => {
  const { attribute, closest } = Bridge.dom;
  /** @type {(words: string) => Set<string>} */
  const set = (words) => new Set(words.split(' '));

  const CONTROLS = set(
    'button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio searchbox slider spinbutton switch tab textbox treeitem',
  );
  const NAMED_BY_CONTENT = set(
    'button checkbox clickable heading link menuitem menuitemcheckbox menuitemradio option radio switch tab tooltip treeitem',
  );
  const STRUCTURE = set(
    'alert alertdialog application article banner cell columnheader complementary contentinfo dialog feed figure form grid gridcell group heading img list listitem log main marquee math menu menubar meter navigation progressbar radiogroup region row rowheader search status table tablist tabpanel timer toolbar tooltip tree treegrid',
  );
  /** Valid roles that say nothing that an agent needs. */
  const PLAIN = set(
    'blockquote caption code definition deletion document emphasis generic insertion mark note paragraph rowgroup scrollbar separator strong subscript superscript term time',
  );
  /** @type {(pairs: string) => Map<string, string>} */
  const table = (pairs) => new Map(pairs.split(' ').map((pair) => /** @type {[string, string]} */ (pair.split(':'))));
  const SYNONYMS = table(
    'image:img directory:list doc-backlink:link doc-biblioref:link doc-glossref:link doc-noteref:link doc-toc:navigation',
  );
  const BY_TAG = table(
    'article:article aside:complementary audio:audio button:button canvas:canvas dialog:dialog embed:iframe fencedframe:iframe fieldset:group figure:figure form:form frame:iframe h1:heading h2:heading h3:heading h4:heading h5:heading h6:heading iframe:iframe li:listitem main:main menu:list meter:meter nav:navigation ol:list output:status progress:progressbar search:search section:region summary:button table:table td:cell textarea:textbox th:columnheader tr:row ul:list video:video',
  );
  const BY_INPUT_TYPE = table(
    'button:button checkbox:checkbox file:button image:button number:spinbutton radio:radio range:slider reset:button search:searchbox submit:button',
  );
  const SECTIONING = 'article,aside,main,nav,section,[role=article],[role=complementary],[role=main],[role=navigation]';

  /** @type {(element: Element, tag: string, attributes: Attributes) => string} */
  function native(element, tag, attributes) {
    switch (tag) {
      case 'a':
      case 'area':
        return 'href' in attributes || 'xlink:href' in attributes ? 'link' : '';
      case 'img':
        return attributes.alt === '' && !attributes.title && !attributes['aria-label'] ? '' : 'img';
      case 'input': {
        const role = BY_INPUT_TYPE.get(/** @type {HTMLInputElement} */ (element).type) ?? 'textbox';
        return role.endsWith('box') && role !== 'checkbox' && 'list' in attributes ? 'combobox' : role;
      }
      case 'select':
        return 'multiple' in attributes || Number(attributes.size) > 1 ? 'listbox' : 'combobox';
      case 'header':
        return closest(element, SECTIONING) ? '' : 'banner';
      case 'footer':
        return closest(element, SECTIONING) ? '' : 'contentinfo';
      case 'object':
        return /** @type {HTMLObjectElement} */ (element).contentWindow ? 'iframe' : '';
      case 'td':
      case 'th':
      case 'tr':
        if (/^(presentation|none)$/.test(attribute(element.closest('table') ?? element, 'role') ?? '')) return '';
    }
    const editable = attributes.contenteditable;
    if (editable !== undefined && /^(|true|plaintext-only)$/i.test(editable)) return 'textbox';
    return BY_TAG.get(tag) ?? '';
  }

  /** @type {(element: Element, tag: string, attributes: Attributes) => string} */
  function roleOf(element, tag, attributes) {
    const implicit = native(element, tag, attributes);
    if (!attributes.role || implicit === 'iframe') return implicit;
    for (const token of attributes.role.toLowerCase().split(/\s+/)) {
      const role = SYNONYMS.get(token) ?? token;
      if (CONTROLS.has(role) || STRUCTURE.has(role)) return role;
      // Presentation is void on what can be focused.
      if (PLAIN.has(role) || role === 'presentation' || role === 'none') return CONTROLS.has(implicit) ? implicit : '';
    }
    return implicit;
  }

  /**
   * The attributes that bear on roles, names and states, read in one go. `stateful` is set if any may give a state.
   * @type {(element: Element) => Attributes}
   */
  function attributesOf(element) {
    /** @type {Attributes} */
    const attributes = {};
    for (const name of Bridge.dom.attributeNames(element)) {
      if (name === 'class' || name === 'style' || name === 'id' || name === 'src' || name.startsWith('data-')) continue;
      if (name.startsWith('aria-') || name === 'draggable') attributes.stateful = '';
      attributes[name] = name === 'href' ? '' : (attribute(element, name) ?? '');
    }
    return attributes;
  }

  return { CONTROLS, NAMED_BY_CONTENT, roleOf, attributesOf };
})();

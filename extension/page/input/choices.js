// Native selects and checkboxes.
Bridge.choices = (() => {
  const { dom } = Bridge;
  /** @type {WeakMap<Element, string[]>} The values of the options that the host last picked among. */
  const described = new WeakMap();

  /** @type {(element: Element) => HTMLSelectElement} */
  function selectOf(element) {
    const select = dom.closest(element, 'select') ?? Reflect.get(dom.closest(element, 'label') ?? {}, 'control');
    if (select instanceof HTMLSelectElement) return select;
    throw new dom.Refusal('wrong_target', 'is not a list of options', { opensList: hasClosedList(element) });
  }

  /** A closed list comes right after its opener, or lies inside it. @type {(element: Element) => boolean} */
  function hasClosedList(element) {
    const opener = dom.closest(element, 'a,button') ?? element;
    const near = [
      opener.nextElementSibling,
      opener.lastElementChild,
      dom.parent(opener)?.children.length === 1 && dom.parent(opener)?.nextElementSibling,
    ];
    const isDropDown = [opener, dom.parent(opener)].some((one) => one && dom.matches(one, '[class*=dropdown i]'));
    return near.some((list) => {
      const links = list ? [...list.querySelectorAll(isDropDown ? '*' : 'a,li')] : [];
      return links.length > 1 && !links.some(Bridge.visibility.isShown);
    });
  }

  /**
   * The host picks among these.
   * @type {(select: HTMLSelectElement) => PageContents}
   */
  function describe(select) {
    const isObscured = Bridge.obscured.isField(select);
    const options = [...select.options].map((option) => ({
      label: isObscured ? Bridge.masker.MASK : Bridge.names.tidy(option.label),
      value: option.value,
      disabled: option.matches(':disabled') || option.hidden,
      selected: option.selected,
    }));
    described.set(
      select,
      options.map(({ value }) => value),
    );
    return { kind: 'list', multiple: select.multiple, options };
  }

  /** @type {(element: Element, picks: number[], pacer: Pacer) => Promise<void>} */
  async function select(element, picks, pacer) {
    const list = selectOf(element);
    if (picks.some((index) => !list.options[index] || list.options[index].value !== described.get(list)?.[index]))
      throw new dom.Refusal('stale_ref', 'has other options now');
    await pacer.step(() => Bridge.focus.moveTo(list));
    await pacer.step(() =>
      Bridge.editing.assign(list, () => {
        list.selectedIndex = -1;
        for (const index of picks) list.options[index].selected = true;
      }),
    );
  }

  /** @type {(element: Element) => Element} */
  function checkableOf(element) {
    const selector =
      'input:is([type=checkbox],[type=radio]),[aria-checked],[aria-pressed],[role=checkbox],[role=switch],[role=radio]';
    const inner = (dom.shadow(element) ?? element).querySelectorAll(selector);
    const found =
      dom.closest(element, selector) ??
      Reflect.get(dom.closest(element, 'label') ?? {}, 'control') ??
      (inner.length === 1 ? inner[0] : null);
    if (found && dom.matches(found, selector)) return found;
    throw new dom.Refusal('wrong_target', 'is not a checkbox, radio button or switch');
  }

  /**
   * Null while it is mixed.
   * @type {(box: Element) => boolean | null}
   */
  function isChecked(box) {
    if (box instanceof HTMLInputElement && /^(checkbox|radio)$/.test(box.type))
      return box.indeterminate ? null : box.checked;
    const state = dom.attribute(box, 'aria-checked') ?? dom.attribute(box, 'aria-pressed');
    return state === 'mixed' ? null : state === 'true';
  }

  return { selectOf, describe, select, checkableOf, isChecked };
})();

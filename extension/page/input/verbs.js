// What a page does for each kind of input that host/src/action/verbs.rs declares.
Bridge.verbs = (() => {
  const { dom, aim, choices, editing, fill, keys, passages, pointer, upload } = Bridge;

  /** @type {Verb<unknown>['resolve']} */
  const anyNode = (node) => node;

  /** With no target, keys go to the focus whatever its state. @type {Verb<unknown>['resolve']} */
  function enabledNode(node, { target }) {
    if (target.id || target.point) aim.requireEnabled(dom.elementOf(node));
    return node;
  }

  /** @type {Verb<GestureOf<'fill' | 'type' | 'paste'>>['resolve']} */
  function textTarget(node, { trusted }, gesture) {
    const element = dom.elementOf(node);
    const field = editing.fieldOf(element);
    if (field) editing.requireWritable(field, gesture, !!trusted);
    else if (dom.closest(element, '[role=textbox]')) throw new dom.Refusal('read_only', 'is read-only');
    else if (gesture.kind === 'fill') throw new dom.Refusal('wrong_target', 'is not a text field');
    else aim.requireEnabled(element);
    return field ?? node;
  }

  /** @type {(control: Element) => Element} */
  function changeable(control) {
    aim.requireEnabled(control);
    if (dom.attribute(control, 'aria-readonly') === 'true') throw new dom.Refusal('read_only', 'is read-only');
    return control;
  }

  /** @type {(element: Element) => boolean} */
  const isField = (element) => editing.fieldOf(element) === element;
  /** @type {(aimed: Aimed) => Promise<void>} */
  const focus = ({ element, pacer }) => fill.focusOn(element, pacer);

  /** @type {(aimed: Aimed, strokes: Stroke[], options?: { isText: boolean }) => Promise<void>} */
  async function strike(aimed, strokes, options) {
    await focus(aimed);
    for (const stroke of strokes) await keys.stroke(stroke, aimed.pacer, options);
  }

  /** @type {{ [Kind in Link.Gesture['kind']]: Verb<GestureOf<Kind>> }} */
  const verbs = {
    click: {
      resolve(node, input) {
        if (dom.closest(node, 'select:not([multiple],[size])'))
          throw new dom.Refusal('wrong_target', 'opens a native list; use select');
        return enabledNode(node, input, null);
      },
      send: ({ element, point, pacer }, { click }) => pointer.click(element, point, click, pacer),
      ready: async ({ element }) => Bridge.watch.current()?.beforePress(aim.controlOf(element)),
    },
    toggle: {
      resolve: (node) => changeable(choices.checkableOf(dom.elementOf(node))),
      writesTo: () => true,
      send: ({ element, point, pacer }) => pointer.click(element, point, {}, pacer),
    },
    hover: { resolve: anyNode, send: ({ element, point, pacer }) => pointer.hover(element, point, pacer) },
    drag: {
      resolve: enabledNode,
      send: Bridge.drag.drag,
      ready: async (aimed, gesture) => Bridge.drag.pathTo(aimed, Bridge.drag.endOf(aimed, gesture)),
    },
    scroll: {
      resolve: anyNode,
      needsPoint: () => false,
      send: async ({ input, node, pacer }, { distance = null }) => ({
        scroll: await Bridge.scroll.scroll(input.target.id ? node : null, distance, pacer),
      }),
    },
    fill: {
      resolve: textTarget,
      writesTo: isField,
      send: (aimed, { text, replace }) =>
        replace
          ? passages.replace(aimed, replace, text)
          : fill.fill(/** @type {HTMLElement} */ (aimed.element), text, aimed.pacer),
      ready: (aimed, { text, replace }) =>
        replace
          ? passages.replace(aimed, replace, text)
          : fill.selectContents(/** @type {HTMLElement} */ (aimed.element), aimed.pacer),
    },
    highlight: {
      resolve: (node, { target }) =>
        target.id ? (Bridge.drawnEditor.fieldAround(dom.elementOf(node)) ?? node) : document.body,
      needsPoint: () => false,
      send: (aimed, { words }) => passages.highlight(aimed, words),
    },
    seek: {
      resolve: anyNode,
      needsPoint: () => false,
      send: ({ element, pacer }, position) => Bridge.scroll.seek(element, position, pacer),
    },
    type: {
      resolve: textTarget,
      writesTo: isField,
      send: (aimed, { strokes }) => strike(aimed, strokes, { isText: true }),
      ready: focus,
    },
    paste: {
      resolve: textTarget,
      writesTo: isField,
      async send(aimed, { text, html }) {
        await focus(aimed);
        await fill.paste(aimed.element, text, html, aimed.pacer);
      },
      ready: focus,
    },
    press: { resolve: enabledNode, send: (aimed, { stroke }) => strike(aimed, [stroke]), ready: focus },
    focus: { resolve: enabledNode, send: focus },
    select: {
      resolve: (node) => changeable(choices.selectOf(dom.elementOf(node))),
      writesTo: () => true,
      send: ({ element, pacer }, { picks }) => choices.select(element, picks, pacer),
    },
    call: {
      resolve: (_node, _input, { tool }) => Bridge.toolCalls.formOf(tool) ?? document.documentElement,
      send: Bridge.toolCalls.call,
    },
    upload: {
      resolve(node, _, { files }) {
        const field = upload.inputOf(dom.elementOf(node));
        if (field) upload.requireRoom(field, files.length);
        else aim.requireEnabled(dom.elementOf(node));
        return node;
      },
      needsPoint: (element) => Bridge.visibility.isShown(element) || !upload.inputOf(element),
      send: ({ element, point, pacer }, { files }) => upload.upload(element, point, files, pacer),
    },
  };
  return verbs;
})();

// Running one of the page's tools as an action's input. Its answer goes into the log.
Bridge.toolCalls = (() => {
  const { dom, log, tools, tracker } = Bridge;
  /** Far more than is shown, so that no secret is cut in two before it is masked. */
  const LONGEST_ANSWER = 20_000;

  /** The form that declares a tool, if one does. @type {(name: string) => Element | undefined} */
  const formOf = (name) => Bridge.query.all('form[toolname]').find((form) => dom.attribute(form, 'toolname') === name);

  /** Tools mostly answer in the form of an MCP result. @type {(raw: string | null) => { state: Link.ToolState, answer?: string }} */
  function outcomeOf(raw) {
    let [text, isError] = [raw === 'undefined' ? '' : String(raw ?? ''), false];
    try {
      const { content, structuredContent, isError: hasFailed } = JSON.parse(text);
      isError = !!hasFailed;
      const parts = content.map((/** @type {Any} */ part) => (part.type === 'text' ? part.text : `(${part.type})`));
      text = parts.join('\n') || (structuredContent ? JSON.stringify(structuredContent) : '');
    } catch {
      // It is in some other form, and is passed on as it is.
    }
    return {
      state: isError ? 'failed' : 'answered',
      answer: text.slice(0, LONGEST_ANSWER).toWellFormed() || undefined,
    };
  }

  /** @type {Verb<GestureOf<'call'>>['send']} */
  async function call({ element, pacer }, { tool: name, text }) {
    const [context, tool] = [tools.context(), (await tools.own())?.find((one) => one.name === name)];
    if (!context || !tool) throw new dom.Refusal('not_found', 'is no longer offered');
    const isLeft = dom.tag(element) === 'form' && dom.attribute(element, 'toolautosubmit') === null;
    const trace = tracker.rooted('input');
    const { promise: begun, resolve: hasBegun } = Promise.withResolvers();
    // The browser says so once the tool's own function has returned.
    context.addEventListener('toolactivated', hasBegun, { once: true });
    await pacer.step(() => {
      tracker.ask('calling', true);
      log.add({ kind: 'tool', state: 'running' }, trace);
      begun.then(() => isLeft && log.add({ kind: 'tool', state: 'leftToUser' }, trace));
      const running = context.executeTool(tool, JSON.parse(text));
      Promise.race([begun, running.catch(() => {})])
        .then(dom.nextTask)
        .then(() => {
          context.removeEventListener('toolactivated', hasBegun);
          tracker.ask('calling', false);
        });
      running
        .then(outcomeOf, (error) => ({ ...outcomeOf(error.message), state: /** @type {const} */ ('failed') }))
        .then((outcome) => log.add({ kind: 'tool', ...outcome }, trace));
    });
  }

  return { formOf, call };
})();

// The tools that this document offers through WebMCP.
Bridge.tools = (() => {
  const MOST_TOOLS = 200;
  const LONGEST_DESCRIPTION = 4000;
  const LONGEST_SCHEMA = 6000;

  /** Through the prototype, since a page's element can have this name too. @type {() => ModelContext | undefined} */
  const context = () => Reflect.get(Document.prototype, 'modelContext', document) ?? undefined;

  /** The browser lists other frames' tools too, but each is judged by its own document. */
  async function own() {
    const all = await context()
      ?.getTools()
      .catch(() => []);
    return all?.filter((tool) => tool.window === window).slice(0, MOST_TOOLS);
  }

  /** A page's hints, such as that a tool only reads, are not passed on. @type {PageHandlers['tools']} */
  async function list() {
    Bridge.secrets.learn(document);
    const tools = (await own())?.map(({ name, description, inputSchema }) => {
      const json = JSON.stringify(inputSchema ?? null);
      // The host's parser has a limit on depth, which a schema this plain stays under.
      const isPlain = json.length <= LONGEST_SCHEMA && json.split(/[[{]/).length < 120;
      return {
        name,
        description: description.slice(0, LONGEST_DESCRIPTION),
        inputSchema: isPlain ? inputSchema : 'too large to show',
      };
    });
    return { tools };
  }

  return { context, own, list };
})();

// This document's facts, on their way to the worker's log of the tab.
Bridge.log = (() => {
  const KEPT = 1000;
  const THROUGH = 'input pointerMove focus person page unknown timer request message event keptTimer load style';
  const PROMPTS = 'location notifications clipboard passkey camera screen print';
  /** @type {PageFact[]} The latest, since an answer to a call may overtake the port. */
  const facts = [];
  /** @type {Map<string, Link.Trace>} Equal traces are one object. */
  const traces = new Map();
  let [last, posted] = [0, 0];
  let isDue = false;
  const hooks = {
    /** @type {(facts: PageFact[]) => void} */ post() {},
    /** Adds what has changed without a fact of its own. */ survey() {},
    /** @type {(text: string) => Excerpt} */ maskCopy: () => ({ text: '', around: '' }),
  };

  /** @type {(value: unknown) => number} */
  const number = (value) => Number(value) >>> 0;
  /** @type {(longest: number) => (value: unknown) => string} */
  const text = (longest) => (value) => String(value).slice(0, longest);
  /** @type {(words: string) => (value: any) => string} */
  const oneOf = (words) => (value) => (words.split(' ').includes(value) ? value : words.split(' ')[0]);
  /** @type {(check: (value: unknown) => unknown) => (value: unknown) => unknown} */
  const optional = (check) => (value) => (value === undefined || value === null ? undefined : check(value));
  /** @typedef {Record<string, (value: any) => unknown>} Checks */
  /** @type {(checks: Checks, told: any) => any} */
  const checked = (checks, told) =>
    Object.fromEntries(Object.entries(checks).map(([key, check]) => [key, check(told?.[key])]));
  const url = text(2000);
  const dialog = { kind: oneOf('alert confirm prompt'), text: text(500), accepted: Boolean };
  const status = optional((value) => number(value) % 1000);
  /** @type {Record<string, Checks>} The page's world is not trusted to tell these facts, in this form, and no others. */
  const TOLD = {
    fetch: { id: number, method: text(20), url, body: optional(number), opaque: Boolean, keepalive: Boolean },
    fetched: { id: number, status, complaint: optional(text(500)), aborted: Boolean },
    posted: { id: number, toWorker: Boolean },
    answered: { id: number },
    threw: { message: text(500) },
    routed: {},
    wrote: {},
    copied: { copy: (told) => hooks.maskCopy(text(100_000)(told)) },
    made: { url },
    saving: { url },
    dialog: { dialog: (told) => checked(dialog, told) },
    popupBlocked: { address: url },
    prompted: { prompt: oneOf(PROMPTS) },
    promptAnswered: { prompt: oneOf(PROMPTS) },
  };

  /** @type {(action: unknown, through: unknown) => Link.Trace} */
  function traceOf(action, through) {
    const words = Array.isArray(through)
      ? through.slice(0, 10).filter((word) => THROUGH.split(' ').includes(word))
      : [];
    const key = `${number(action)} ${words}`;
    if (traces.size > KEPT) traces.clear();
    const trace = traces.get(key) ?? { action: number(action), through: words };
    traces.set(key, trace);
    return trace;
  }

  function post() {
    if (last > posted) hooks.post(after(posted));
    posted = last;
  }

  /** Waits for the running task's end, so that the worker hears of what it has started as well. */
  async function stir() {
    if (isDue) return;
    isDue = true;
    await Bridge.dom.nextTask();
    hooks.survey();
    isDue = false;
    post();
  }

  /** @type {(what: PageFact['what'], trace: Link.Trace, at?: number) => void} */
  function add(what, trace, at = Date.now()) {
    facts.push({ number: ++last, at: Math.round(at), trace, what });
    if (last - posted > KEPT / 2) post();
    if (facts.length > KEPT) facts.shift();
    stir();
  }

  /** @type {(fact: any) => void} */
  function addTold({ what, trace }) {
    if (Object.hasOwn(TOLD, what?.kind))
      add({ ...checked(TOLD[what.kind], what), kind: what.kind }, traceOf(trace?.action, trace?.through));
  }

  /** @type {(known: number) => PageFact[]} */
  const after = (known) => facts.filter((fact) => fact.number > known);

  return { hooks, traceOf, add, addTold, stir, post, after, forget: () => void facts.splice(0) };
})();

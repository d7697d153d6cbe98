// The isolated world's end of the event bus to the tracker, which runs in the page's world.
Bridge.tracker = (() => {
  const { dom, log } = Bridge;
  const { doc } = dom;
  const CHANNEL = `bridge${doc}`;
  /** @type {Node | null | undefined} */
  let bus;
  /** @type {any} */
  let answer;
  /** @type {HTMLInputElement | undefined} */
  let picker;
  /** @type {TrackerOptions | undefined} The latest action's. */
  let options;
  /** @type {Link.Trace | undefined} The step of input that is going out, for a page in which the tracker cannot run. */
  let step;
  /** @type {{ onScroll(element: Element, reveals: boolean): void }} */
  const hooks = { onScroll() {} };

  /** @type {(event: Event) => void} */
  function hear(event) {
    const told = JSON.parse(/** @type {CustomEvent} */ (event).detail);
    if ('dialog' in told) chrome.runtime.sendMessage({ dialog: told.dialog, doc }).catch(() => {});
    else if ('fact' in told) log.addTold(told.fact);
    else if ('stirs' in told) log.stir();
    else ({ answer } = told);
  }

  /** Cancelling the event tells the tracker that it is wanted. @type {(event: Event) => void} */
  function accept(event) {
    event.preventDefault();
    bus = /** @type {Element} */ (/** @type {FocusEvent} */ (event).relatedTarget).shadowRoot?.firstChild;
    bus?.addEventListener('tell', hear);
    bus?.addEventListener('picker', (asked) => {
      const field = /** @type {FocusEvent} */ (asked).relatedTarget;
      if (field instanceof HTMLInputElement) picker = field;
    });
    for (const type of ['scroll', 'reveal'])
      bus?.addEventListener(type, (asked) => {
        const element = /** @type {FocusEvent} */ (asked).relatedTarget;
        if (element instanceof Element) hooks.onScroll(element, type === 'reveal');
      });
  }

  /** Lets one tracker in. One that arrives twice, or after `uninstall`, wraps nothing. */
  function invite() {
    if (!bus) addEventListener(CHANNEL, accept, { once: true });
  }

  function uninstall() {
    removeEventListener(CHANNEL, accept);
    ask('uninstall');
    bus = null;
  }

  /**
   * Undefined where the page runs no scripts.
   * @type {<Q extends keyof TrackerAnswers>(question: Q, argument?: Parameters<TrackerAnswers[Q]>[0]) => ReturnType<TrackerAnswers[Q]> | undefined}
   */
  function ask(question, argument) {
    answer = undefined;
    bus?.dispatchEvent(new CustomEvent('ask', { detail: JSON.stringify([question, argument]) }));
    return answer;
  }

  /** @type {(action: TrackerOptions) => void} */
  function arm(action) {
    options = action;
    ask('arm', action);
  }

  /** @type {(root: Link.Through) => Link.Trace} */
  const rooted = (root) => log.traceOf(options?.action, [root]);
  /** @type {(trace: Link.Trace, link: Link.Through) => Link.Trace} */
  const via = ({ action, through }, link) => log.traceOf(action, [...new Set([...through, link])]);

  /** That of the code which is running. */
  function trace() {
    const told = ask('trace');
    return told ? log.traceOf(told.action, told.through) : (step ?? rooted('unknown'));
  }

  /** Whether code that descends from the action's input is running. */
  function isOfAction() {
    const { action, through } = trace();
    return action === options?.action && (through[0] === 'input' || through[0] === 'focus');
  }

  /** @returns {TrackerReport} */
  function report() {
    const { turns, last, hasNews, timerMs, quietMs } = ask('report') ?? { turns: 0, quietMs: Infinity };
    return {
      turns: Number(turns),
      last: last && log.traceOf(last.action, last.through),
      hasNews: !!hasNews,
      timerMs: timerMs === undefined ? undefined : Number(timerMs) >>> 0,
      quietMs: Math.min(Math.max(Number(quietMs) || 0, 0), 1e6),
    };
  }

  /** For what happened at some moment while none of the action's code ran. */
  const idle = () => rooted(ask('trace')?.through?.[0] === 'page' ? 'page' : 'unknown');

  /** For what the browser does in answer to the action's latest code, if that was just now. */
  function justAfter() {
    const told = ask('justAfter');
    return told ? via(log.traceOf(told.action, told.through), 'event') : rooted('page');
  }

  /** A step of synthetic input begins, or with null has ended. Returns the tracker's count of turns. @type {(root: StepRoot | null) => number | undefined} */
  function beginStep(root) {
    step = root ? rooted(root) : undefined;
    return root && options ? ask('input', root) : undefined;
  }

  /** The file input whose picker the page tried to open. */
  function takePicker() {
    const field = picker;
    picker = undefined;
    return field;
  }

  /**
   * Files in a form that the page's drop handlers can read.
   * @type {(data: DataTransfer) => DataTransfer}
   */
  function readable(data) {
    if (chrome.dom) return data;
    let filled = data;
    const take = (/** @type {Event} */ event) => {
      filled = /** @type {DragEvent} */ (event).dataTransfer ?? data;
    };
    bus?.addEventListener('filled', take, { once: true });
    const carrier = Object.assign(document.createElement('input'), { type: 'file', files: data.files });
    bus?.dispatchEvent(new FocusEvent('transfer', { relatedTarget: carrier }));
    return filled;
  }

  return {
    invite,
    uninstall,
    isInstalled: () => !!bus,
    hooks,
    ask,
    arm,
    rooted,
    via,
    trace,
    isOfAction,
    report,
    idle,
    justAfter,
    beginStep,
    takePicker,
    readable,
  };
})();

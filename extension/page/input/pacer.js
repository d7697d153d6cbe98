// Paces the events of one input, and stops it for good once it is late or cancelled, or the person steps in.
Bridge.Pacer = class {
  static #RENDER_HOPS = 20;
  cancelled = false;
  began = false;

  /** @param {Deadlines} deadlines */
  constructor({ startBy, expires }) {
    this.startBy = startBy;
    this.expires = expires;
  }

  /** @template T @param {() => T} events @param {StepRoot} [root] @returns {Promise<T>} */
  async step(events, root) {
    const result = await this.withinTask(events, root);
    await Bridge.dom.nextTask();
    return result;
  }

  /** No timer runs between this and the next step. @template T @param {() => T} events @param {StepRoot} root @returns {Promise<T>} */
  async withinTask(events, root = 'input') {
    const { dom, changes, tracker } = Bridge;
    // The id goes when the extension is reloaded or removed.
    if (this.cancelled || !chrome.runtime?.id)
      throw new dom.Refusal('cancelled', 'was not reached before the action was cancelled');
    if (Date.now() > (this.began ? this.expires : this.startBy))
      throw new dom.Refusal('timeout', 'was not reached in time');
    if (Bridge.watch.current()?.isInterrupted)
      throw new dom.Refusal('busy', 'was left, as the user began to work in the tab');
    this.began = true;
    const [watch, trace] = [Bridge.watch.current(), tracker.rooted(root)];
    // A value that changed between two events may be a clock's doing.
    changes.sampleValues(tracker.idle());
    const turns = tracker.beginStep(root);
    if (watch) watch.turns = turns;
    try {
      const result = events();
      // Frameworks render in microtasks, among which no timer can run.
      for (let hop = 0; hop < Bridge.Pacer.#RENDER_HOPS; hop++) await null;
      changes.sampleValues(trace);
      watch?.scrolls.sample(trace);
      return result;
    } finally {
      tracker.beginStep(null);
    }
  }
};

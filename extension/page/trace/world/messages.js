/**
 * Carries a trace over the page's workers, sockets, schedulers and hidden frames.
 * @param {string} channel
 */
export function trackMessages(channel) {
  const now = performance.now.bind(performance);
  let count = 0;

  /** The words and numbers in a message, less the keys of any JSON. @type {(data: unknown) => string[]} */
  function wordsOf(data) {
    if (typeof data !== 'string') return [];
    const text = data.slice(0, 20_000).replace(/"(?:[^"\\]|\\.)*"\s*:/g, ' ');
    const words = /** @type {string[]} */ (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []);
    return words.filter((word) => !/^(true|false|null)$/.test(word));
  }

  /** A socket also brings what others did. Its answer names something that it was sent, if only an id. @type {(sent: string[], heard: string[]) => boolean} */
  const echoes = (sent, heard) =>
    heard.some((word) => sent.some((own) => word === own || (/^\D{4}/.test(own) && word.startsWith(own))));

  /** @param {TrackerKit} kit */
  function follow(kit) {
    const { wrap, via, isOurs } = kit;
    /** @typedef {{ trace: Link.Trace, until: number, id?: number, words?: string[] }} Question With no words, anything answers it. */
    /** @type {WeakMap<EventTarget, Question[]>} The latest, the newest first. */
    const questions = new WeakMap();

    /** Those that a message answers, or null if none is open. @type {(receiver: EventTarget, event: Event) => Question[] | null} */
    function answeredBy(receiver, event) {
      const { resumedAt = -Infinity, options } = kit.run();
      // A message that waited for the user's approval has only just gone.
      const hasJustGone = (/** @type {Question} */ { trace }) =>
        isOurs(trace) && now() < resumedAt + options.spans.slowAnswer;
      const open = (questions.get(receiver) ?? []).filter(
        (question) => now() < question.until || hasJustGone(question),
      );
      if (!(event instanceof MessageEvent) || !open.length) return null;
      const heard = open.some(({ words }) => words) ? wordsOf(event.data) : [];
      return open.filter(({ words }) => !words || echoes(words, heard));
    }

    /** @type {(event: Event) => void} */
    function hear(event) {
      for (const question of (event.target && answeredBy(event.target, event)) ?? []) {
        if (question.id) kit.note({ kind: 'answered', id: question.id }, via(question.trace, 'message'));
        question.id = undefined;
        // What a script's own event changes is observed only after that event is over.
        if (!event.isTrusted) kit.resume(via(question.trace, 'message'));
      }
    }

    /** @type {(receiver: EventTarget, question: Omit<Question, 'until'>) => void} */
    function awaitAnswer(receiver, question) {
      const until = now() + kit.run().options.spans.slowAnswer;
      if (!(receiver instanceof MessagePort) && !questions.has(receiver)) kit.listen(receiver, 'message', hear);
      questions.set(receiver, [{ ...question, until }, ...(questions.get(receiver) ?? []).slice(0, 20)]);
      kit.sources.set(receiver, (event) => {
        const answered = answeredBy(receiver, event);
        return answered ? via(answered[0]?.trace ?? kit.rooted('unknown'), 'message') : undefined;
      });
    }

    /** @type {(toWorker: boolean) => Around} */
    const posting = (toWorker) => (original, receiver, args) => {
      const trace = kit.trace();
      if (isOurs(trace)) {
        const id = kit.run().isActive ? ++count : undefined;
        if (id) kit.note({ kind: 'posted', id, toWorker }, trace);
        awaitAnswer(receiver, { trace, id, words: toWorker ? undefined : wordsOf(args[0]).slice(0, 100) });
      }
      return original(...args);
    };
    wrap(WebSocket.prototype, 'send', posting(false));
    wrap(Worker.prototype, 'postMessage', posting(true));
    // A socket that an action opens is sent its first message once it is open.
    kit.onDisarm(
      kit.replace(window, 'WebSocket', {
        construct(target, args, kind) {
          const [socket, trace] = [/** @type {WebSocket} */ (Reflect.construct(target, args, kind)), kit.known()];
          if (!trace || !isOurs(trace)) return socket;
          kit.sources.set(socket, ({ type }) => (type === 'open' ? via(trace, 'request') : undefined));
          const end = kit.expect(socket, 0);
          for (const type of ['open', 'close'])
            socket.addEventListener(type, () => kit.afterQueuedMessages(end), { once: true });
          return socket;
        },
      }),
    );

    // Schedulers, React's among them, yield by posting to themselves. A port to a worker answers on itself.
    let posts = 0;
    wrap(MessagePort.prototype, 'postMessage', (original, port, args) => {
      const [trace, run] = [kit.known(), kit.run()];
      original(...args);
      if (!trace || !isOurs(trace)) return;
      const mine = ++posts;
      const end = kit.expect('port', 0);
      run.port = via(trace, 'timer');
      kit.noteCode(trace);
      awaitAnswer(port, { trace });
      kit.afterQueuedMessages(() => {
        if (mine !== posts) return;
        run.port = undefined;
        run.turns++;
        end();
      });
    });

    /** A form that is sent to a frame is answered by that frame's load. @type {(form: HTMLFormElement, name?: string | null) => void} */
    function awaitFrame(form, name) {
      const target = name || Element.prototype.getAttribute.call(form, 'target');
      awaitLoad([...document.querySelectorAll('iframe')].find((one) => target && one.name === target));
    }

    /** @type {(frame?: HTMLIFrameElement) => void} */
    function awaitLoad(frame) {
      const trace = frame && kit.known();
      if (!frame || !trace || !isOurs(trace)) return;
      const end = kit.expect(frame, 0);
      kit.sources.set(frame, ({ type }) => (type === 'load' ? via(trace, 'load') : undefined));
      const finish = () => {
        kit.noteCode(trace);
        end();
        kit.afterQueuedMessages(() => kit.sources.delete(frame));
      };
      frame.addEventListener('load', finish, { once: true });
    }
    kit.listen(window, 'submit', (/** @type {any} */ { target, submitter }) =>
      awaitFrame(target, submitter?.formTarget),
    );
    wrap(HTMLFormElement.prototype, 'submit', (original, form) => {
      awaitFrame(form);
      original();
    });

    wrap(Document.prototype, 'createElement', (original, _, args) => {
      const element = original(...args);
      if (element instanceof HTMLIFrameElement) awaitLoad(element);
      return element;
    });

    wrap(document, 'startViewTransition', (original, _, args) => {
      const trace = kit.known();
      if (trace && isOurs(trace)) kit.expectUntraced(trace);
      return original(...args);
    });
  }

  const join = (/** @type {any} */ { detail: kit }) => kit?.followers.set('messages', follow);
  addEventListener(`${channel}kit`, join, { once: true });
}

/**
 * Answers the dialogs that an action raises, and tells of the popups and the browser's prompts that it asks for.
 * Dialogs are wrapped until the tracker is uninstalled.
 * @param {string} channel
 */
export function trackPrompts(channel) {
  const page = /** @type {any} */ (window);

  /** The running code is the action's beyond a guess, and the action is not over. @param {TrackerKit} kit */
  function mayAnswer(kit) {
    const trace = kit.known();
    return !!trace && kit.run().isActive && kit.isOurs(trace) && !trace.through.includes('message');
  }

  /** @type {(kit: TrackerKit, kind: Link.DialogKind) => () => void} */
  const wrapDialog = (kit, kind) =>
    kit.replace(window, kind, {
      apply(original, self, args) {
        // The page may have kept the wrapper.
        if (!kit.uninstallers.length) return Reflect.apply(original, self, args);
        const text = String(args[0] ?? '').slice(0, 500);
        if (mayAnswer(kit)) {
          const accepted = kind === 'alert' || kit.run().options.acceptDialogs;
          kit.note({ kind: 'dialog', dialog: { kind, text, accepted } });
          if (kind === 'prompt') return accepted ? String(args[1] ?? '') : null;
          return kind === 'confirm' ? accepted : undefined;
        }
        // A dialog stops every script in the page, so the worker has to hear of it first.
        kit.tell({ dialog: { kind, text } });
        try {
          return Reflect.apply(original, self, args);
        } finally {
          kit.tell({ dialog: null });
        }
      },
    });

  /** @param {TrackerKit} kit */
  function followPopups(kit) {
    kit.wrap(window, 'open', (original, _, args) => {
      const [run, trace] = [kit.run(), kit.trace()];
      // With `noopener` the answer is null even if the window opens.
      const goesUnseen = /noopener|noreferrer/i.test(String(args[2])) && navigator.userActivation.isActive;
      const address = (args[0] && URL.parse(String(args[0]), document.baseURI)?.href) || '';
      // A window with a name or a size is one that the page means to talk to.
      const isPlainTab = /^(_blank)?$/i.test(String(args[1] ?? '')) && !String(args[2] ?? '').includes('=');
      const isOfInput = navigator.userActivation.isActive && run.isActive && !run.isInterrupted && kit.isOurs(trace);
      if (run.options.divertsWindows && isOfInput && isPlainTab && /^https?:/.test(address)) {
        run.diverted ??= address;
        return goesUnseen ? null : { closed: false, focus() {}, blur() {}, close() {}, postMessage() {} };
      }
      const opened = original(...args);
      if ((opened || goesUnseen) && !run.isActive && kit.descends(trace))
        kit.note({ kind: 'made', url: address || 'about:blank' }, trace);
      if (!opened && !goesUnseen && (run.isActive || kit.descends(trace)))
        kit.note({ kind: 'popupBlocked', address }, trace);
      return opened;
    });
  }

  /** @param {TrackerKit} kit */
  function followPrompts(kit) {
    /**
     * Tells of a prompt, unless the user has long since settled its permission. Returns what tells of its answer.
     * @type {(prompt: Link.Prompt, permission?: string) => () => void}
     */
    function ask(prompt, permission) {
      const trace = kit.trace();
      if (!kit.descends(trace)) return () => {};
      kit.note({ kind: 'prompted', prompt }, trace);
      const answered = () => kit.note({ kind: 'promptAnswered', prompt }, trace);
      const status = permission ? page.navigator.permissions?.query({ name: permission }) : undefined;
      status?.then((/** @type {PermissionStatus} */ { state }) => state !== 'prompt' && answered()).catch(() => {});
      return answered;
    }

    /** A prompt that was refused for want of a person is still theirs to answer. @type {(prompt: Link.Prompt, permission?: string) => Around} */
    const asking = (prompt, permission) => (original, _, args) => {
      const answered = ask(prompt, permission);
      return original(...args).then(
        (/** @type {unknown} */ value) => {
          if (value !== 'default' && value !== 'denied') answered();
          return value;
        },
        (/** @type {Error} */ error) => {
          if (!/^(NotAllowed|InvalidState)Error$/.test(error?.name)) answered();
          throw error;
        },
      );
    };
    kit.wrap(page.Geolocation?.prototype, 'getCurrentPosition watchPosition', (original, _, args) => {
      ask('location', 'geolocation');
      return original(...args);
    });
    kit.wrap(page.Notification, 'requestPermission', asking('notifications', 'notifications'));
    kit.wrap(page.MediaDevices?.prototype, 'getDisplayMedia', asking('screen'));
    kit.wrap(page.MediaDevices?.prototype, 'getUserMedia', (original, self, args) =>
      asking('camera', args[0]?.video ? 'camera' : 'microphone')(original, self, args),
    );
    // A conditional request only offers passkeys among a field's suggestions.
    kit.wrap(page.CredentialsContainer?.prototype, 'get create', (original, self, args) =>
      args[0]?.publicKey && args[0].mediation !== 'conditional'
        ? asking('passkey')(original, self, args)
        : original(...args),
    );
    /** @type {WeakSet<Function>} */
    const printers = new WeakSet();
    /** The dialog for printing would stop the page until the user came. @type {(view: Window | null) => void} */
    function followPrinting(view) {
      // Another origin's window has no prototype.
      if (!view || !Object.getPrototypeOf(view) || printers.has(view.print)) return;
      kit.wrap(view, 'print', (original) => {
        ask('print');
        if (!mayAnswer(kit)) original();
      });
      printers.add(view.print);
    }
    followPrinting(window);
    // Pages print from a frame that is hidden or new, and so has no tracker.
    for (const frame of document.querySelectorAll('iframe'))
      if (frame.clientWidth * frame.clientHeight <= 1) followPrinting(frame.contentWindow);
    kit.wrapAccessor(HTMLIFrameElement.prototype, 'contentWindow', 'get', (original) => {
      const view = original();
      if (kit.isOurs(kit.known())) followPrinting(view);
      return view;
    });
  }

  const join = (/** @type {any} */ { detail }) => {
    /** @type {TrackerKit | null} */
    const kit = detail;
    if (!kit || kit.followers.has('popups')) return;
    kit.uninstallers.push(wrapDialog(kit, 'alert'), wrapDialog(kit, 'confirm'), wrapDialog(kit, 'prompt'));
    kit.followers.set('popups', followPopups).set('prompts', followPrompts);
  };
  addEventListener(`${channel}kit`, join, { once: true });
}

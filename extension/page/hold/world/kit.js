// Holds a page's writes until the worker lets them go, as a slow network would. The other files here wrap each way of
// writing with its kit. They run in the page's world, and leave no name there.
(() => {
  const CHANNEL = 'browser-bridge-hold';
  /** How soon it is noticed that the extension has gone, and its rules with it. */
  const PING_MS = 100;
  const LONGEST_SHOWN = 1_000_000;
  if (!dispatchEvent(new CustomEvent(`${CHANNEL}-call`, { cancelable: true }))) return;
  const { parse, stringify } = JSON;

  // Events in a shadow tree leave `window.event` alone, by which the tracker knows whose code is running.
  const host = document.createElementNS('http://www.w3.org/1999/xhtml', 'div');
  const bus = host.attachShadow({ mode: 'open' }).appendChild(host.cloneNode());
  /** @type {ReturnType<HoldKit['mode']>} */
  let mode = { all: false, unsent: [], sockets: false };
  /** @type {(() => void)[] | null} What waits for the relay, until that has come. */
  let early = [];
  /** @type {Map<number, (mark: string | null) => void>} */
  const waiting = new Map();
  /** @type {Map<string, { isNeeded: () => boolean, install?: () => void }>} */
  const parts = new Map();
  /** @type {(() => void)[]} */
  const undo = [];
  let [last, isOn, isSealed] = [0, true, false];
  /** @type {ReturnType<typeof setInterval> | undefined} */
  let pinging;

  const holdsAny = () => mode.all || mode.unsent.length > 0;

  /** With no rules left, only the page's own policy can keep it from sending what was not approved. */
  function seal() {
    if (!holdsAny()) return uninstall();
    isSealed = true;
    clearInterval(pinging);
    const content = "connect-src 'none'; form-action 'none'";
    document.head?.append(
      Object.assign(document.createElement('meta'), { httpEquiv: 'Content-Security-Policy', content }),
    );
    const notice = document.createElement('browser-bridge-notice');
    notice.textContent = 'Browser Bridge was restarted while it held this page’s changes. Reload the page to send any.';
    notice.style.cssText =
      'all:initial;position:fixed;z-index:2147483647;left:12px;bottom:12px;pointer-events:none;font:600 12px/1.3 system-ui,sans-serif;color:#fff;background:#b42318;padding:6px 10px;border-radius:14px';
    document.documentElement.append(notice);
    for (const settle of waiting.values()) settle(null);
  }

  /** The relay cancels each event that it can pass on. @type {(message: object) => void} */
  function tell(message) {
    if (early) return void early.push(() => tell(message));
    const isHeard =
      isSealed || !bus.dispatchEvent(new CustomEvent('up', { detail: stringify(message), cancelable: true }));
    if (!isHeard && isOn) seal();
  }

  function installParts() {
    for (const part of parts.values()) {
      const { install, isNeeded } = part;
      if (!install || !isNeeded()) continue;
      part.install = undefined;
      install();
    }
    if (holdsAny() && !early) pinging ??= setInterval(tell, PING_MS, {});
  }

  function uninstall() {
    isOn = false;
    clearInterval(pinging);
    removeEventListener(`${CHANNEL}-call`, answer);
    for (const step of undo.splice(0).reverse()) step();
    // Only a tab that turned out to be the user's has any left.
    for (const settle of waiting.values()) settle('');
  }

  /** @type {HoldKit['replace']} */
  function replace(owner, name, handler) {
    const original = owner?.[name];
    if (typeof original !== 'function') return;
    const wrapper = new Proxy(original, handler);
    owner[name] = wrapper;
    undo.push(() => owner[name] === wrapper && Reflect.set(owner, name, original));
  }

  /** @type {HoldKit['describe']} */
  async function describe(body, type = '') {
    if (typeof body === 'string')
      return { type, text: body.slice(0, LONGEST_SHOWN), unshown: Math.max(body.length - LONGEST_SHOWN, 0) };
    const blob = new Blob([body]);
    try {
      if (!/^multipart\/form-data/i.test(type)) {
        const text = new TextDecoder('utf-8', { fatal: true }).decode(
          await blob.slice(0, LONGEST_SHOWN).arrayBuffer(),
          { stream: true },
        );
        return { type, text, unshown: Math.max(blob.size - LONGEST_SHOWN, 0) };
      }
      const form = await new Response(blob, { headers: { 'content-type': type } }).formData();
      /** @type {(value: FormDataEntryValue) => string} */
      const shown = (value) =>
        typeof value === 'string' ? value : value.name && `file ${value.name}, ${value.size} bytes`;
      return { type, entries: [...form].map(([name, value]) => [name, shown(value)]) };
    } catch {
      return { type, unshown: blob.size };
    }
  }

  /** @type {HoldKit} */
  const kit = {
    ...{ holdsAny, describe, replace },
    mode: () => mode,
    add(name, isNeeded, install) {
      if (!parts.has(name)) parts.set(name, { isNeeded, install });
      installParts();
    },
    isHeld: (method, url) =>
      isOn &&
      /^(http|ws)/.test(url) &&
      !/^(GET|HEAD|OPTIONS)$/.test(method) &&
      (mode.all || mode.unsent.includes(`${method} ${url.split(/[?#]/)[0]}`)),
    begin() {
      const id = ++last;
      tell({ begin: id });
      return {
        ask: (what) =>
          new Promise((resolve) => {
            if (isSealed || !isOn) return resolve(isSealed ? null : '');
            waiting.set(id, resolve);
            tell({ id, ...what });
          }),
        end() {
          waiting.delete(id);
          tell({ done: id });
        },
      };
    },
    whenRelayed: (work) => void (early ? early.push(work) : work()),
    wrap: (owner, name, around) =>
      replace(owner, name, {
        apply: (target, self, args) => around((...given) => Reflect.apply(target, self, given), self, args),
      }),
  };

  bus.addEventListener('down', (event) => {
    /** @type {ToRelay} */
    const message = parse(/** @type {CustomEvent} */ (event).detail);
    if (isSealed) return;
    if ('go' in message) {
      waiting.get(message.id)?.(message.go ? (message.mark ?? '') : null);
      waiting.delete(message.id);
    } else if ('mode' in message && message.mode) {
      ({ mode } = message);
      installParts();
    } else uninstall();
  });

  /** Tells the relay, and the other parts, whichever came first. @type {(event?: Event) => void} */
  function answer(event) {
    event?.preventDefault();
    mode.all ||= /** @type {CustomEvent | undefined} */ (event)?.detail === true;
    dispatchEvent(new CustomEvent(`${CHANNEL}-kit`, { detail: kit }));
    if (early && !dispatchEvent(new FocusEvent(`${CHANNEL}-bus`, { relatedTarget: host, cancelable: true }))) {
      const works = early;
      early = null;
      for (const work of works) work();
    }
    installParts();
  }
  addEventListener(`${CHANNEL}-call`, answer);
  answer();
})();

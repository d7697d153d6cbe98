// The frames that hold the workbench's pages.
import { byId, make } from './common.js';

/** All that a page in a tab may do, except navigating the page around it. */
const SANDBOX =
  'allow-downloads allow-forms allow-modals allow-pointer-lock allow-popups allow-popups-to-escape-sandbox allow-same-origin allow-scripts allow-storage-access-by-user-activation';
// Pages lie on top of each other, because a hidden frame gets no animation frames. Each is opaque.
const LOOK = 'position:absolute;inset:0;width:100%;height:100%;border:0;background:#fff;color-scheme:light';

/** Frames in a shadow tree are not among `top.frames`, so pages cannot reach each other through the workbench. */
const root = byId('frames').attachShadow({ mode: 'open' });
/** @type {Map<string, HTMLIFrameElement>} */
const frames = new Map();
/** @type {HTMLIFrameElement | undefined} */
let unnamed;
/** @type {string | null} */
let shown = null;
let revision = 0;
/** A press or release that was meant for a page has come to this document. */
let hasMissed = false;
/** @type {ReturnType<typeof setInterval> | undefined} */
let looking;

new ResizeObserver(() => revision++).observe(byId('frames'));
for (const type of ['pointerdown', 'pointerup'])
  root.addEventListener(type, () => {
    hasMissed = true;
  });

const nextFrame = () => new Promise((resolve) => requestAnimationFrame(resolve));

/** @type {(pages: WorkbenchView['pages'], front: string | null) => void} */
export function arrange(pages, front) {
  if (shown !== front) revision++;
  shown = front;
  for (const [id, frame] of frames) {
    const page = pages.find((listed) => listed.id === id);
    const isFront = id === front;
    Object.assign(frame, {
      title: page?.title || 'Embedded page',
      tabIndex: isFront ? 0 : -1,
      ariaHidden: String(!isFront),
    });
    Object.assign(frame.style, { zIndex: Number(isFront), pointerEvents: isFront ? 'auto' : 'none' });
    if (!page) {
      frame.remove();
      frames.delete(id);
    }
  }
}

/** A page behind another can take the focus by script, and would then hear the user's keys. */
function keepFocusInFront() {
  const [focused, front] = [root.activeElement, frames.get(shown ?? '')];
  if (focused && focused !== front) (front?.contentWindow ?? byId('address')).focus();
}

/** What the worker can ask for. @type {Omit<WorkbenchHandlers, 'draw'>} */
export const frameCommands = {
  mount() {
    unnamed?.remove();
    unnamed = make('iframe', { sandbox: SANDBOX, allow: 'clipboard-write *', style: LOOK });
    root.append(unnamed);
  },

  name({ id }) {
    if (unnamed) frames.set(id, unnamed);
    unnamed = undefined;
  },

  async load({ id, url, afresh }) {
    const frame = frames.get(id);
    // Loading an address with a fragment again would only scroll.
    if (frame && afresh && url.includes('#')) {
      frame.contentWindow?.location.replace('about:blank');
      const signal = AbortSignal.timeout(5000);
      await new Promise((resolve) => {
        frame.addEventListener('load', resolve, { signal, once: true });
        signal.onabort = resolve;
      });
      // The user chose to stay.
      if (signal.aborted) return;
    }
    frame?.contentWindow?.location.replace(url);
  },

  /** Word of a new focus can come before the browser has told this page, so it keeps looking for a while. */
  reclaimFocus() {
    keepFocusInFront();
    clearInterval(looking);
    const timer = setInterval(keepFocusInFront, 10);
    looking = timer;
    setTimeout(clearInterval, 2000, timer);
  },

  takeMiss() {
    const was = hasMissed;
    hasMissed = false;
    return was;
  },

  shield({ id }) {
    hasMissed = false;
    const pinned = frames.get(id ?? '');
    for (const part of [...document.querySelectorAll('.chrome'), ...frames.values()])
      part.toggleAttribute('inert', id !== null && part !== pinned);
    if (root.activeElement !== pinned) pinned?.contentWindow?.focus();
  },

  async viewport({ id, drawn }) {
    if (drawn && document.hidden) return null;
    // The second frame starts once the first is on the screen.
    for (let painted = drawn ? -1 : revision; painted !== revision; await nextFrame().then(nextFrame))
      painted = revision;
    const frame = frames.get(id);
    if (!frame || shown !== id) return null;
    const { left, top, right, bottom } = frame.getBoundingClientRect();
    return { bounds: { left, top, right, bottom }, width: innerWidth, revision, focused: root.activeElement === frame };
  },
};

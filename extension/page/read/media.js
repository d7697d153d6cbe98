// The browser's own controls of a video or a sound. No script can reach them, so each has a stand-in node.
Bridge.media = (() => {
  const { dom } = Bridge;
  /** @typedef {'play' | 'mute' | 'seek'} Part */
  /** @type {WeakMap<HTMLMediaElement, Record<Part, Element>>} */
  const standIns = new WeakMap();
  /** @type {WeakMap<Node, { media: HTMLMediaElement, part: Part }>} */
  const parts = new WeakMap();

  /** @type {(media: HTMLMediaElement) => Record<Part, Element>} */
  function standInsOf(media) {
    const make = (/** @type {Part} */ part) => {
      const node = document.createElement('span');
      parts.set(node, { media, part });
      dom.standsFor.set(node, media);
      return node;
    };
    const nodes = standIns.get(media) ?? { play: make('play'), mute: make('mute'), seek: make('seek') };
    standIns.set(media, nodes);
    return nodes;
  }

  /** @type {(media: HTMLMediaElement, place: Place, outline: Outline) => void} */
  function addControls(media, { depth, inView, cache }, outline) {
    // The position of what plays would change with every reading.
    const facts = () => [
      media.paused,
      media.muted,
      media.paused ? Math.floor(media.currentTime) : 0,
      Math.round(media.duration) || 0,
    ];
    const [isPaused, isMuted, position, length] = cache.probe(facts);
    const [{ play, mute, seek }, flags] = [standInsOf(media), inView ? Bridge.Outline.IN_VIEW : 0];
    outline.element(play, depth, 'button', isPaused ? 'Play' : 'Pause', flags);
    outline.element(mute, depth, 'button', isMuted ? 'Unmute' : 'Mute', flags);
    if (!length || !Number.isFinite(length)) return;
    const value = isPaused ? String(position) : undefined;
    outline.element(seek, depth, 'slider', 'Seek', flags).extra = { value, note: `seconds of ${length}` };
  }

  return { addControls, standInsOf, partOf: (/** @type {Node | undefined} */ node) => node && parts.get(node) };
})();

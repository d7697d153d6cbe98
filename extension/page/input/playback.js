// Input to the stand-ins of read/media.js.
Bridge.playback = (() => {
  const { dom, media: controls } = Bridge;

  /** The verb for an input whose target is a stand-in. @type {(input: Link.Input) => Verb<Link.Gesture> | undefined} */
  function verbFor({ target, gesture, trusted }) {
    const control = controls.partOf(target.id ? dom.byId(target.id) : undefined);
    if (!control || gesture.kind === 'scroll' || gesture.kind === 'hover') return undefined;
    const { media, part } = control;
    const seconds = gesture.kind === 'fill' && gesture.text.trim() ? Number(gesture.text) : Number.NaN;
    if (gesture.kind !== (part === 'seek' ? 'fill' : 'click'))
      throw new dom.Refusal('wrong_target', part === 'seek' ? 'takes fill, with seconds' : 'takes only a click');
    if (part === 'seek' && !(seconds >= 0 && seconds <= media.duration))
      throw new dom.Refusal('bad_value', `takes seconds from 0 to ${Math.floor(media.duration)}`);
    // A real click on a video's picture plays or pauses it.
    if (trusted && !(part === 'play' && media instanceof HTMLVideoElement))
      throw new dom.Refusal('unsupported', 'takes no real input; Space on the player itself plays it');
    const mark = () =>
      Bridge.changes.touch([media, ...Object.values(controls.standInsOf(media))], Bridge.tracker.rooted('input'));
    return {
      resolve: () => media,
      ready: async () => mark(),
      async send({ pacer }) {
        await pacer.step(() => {
          if (part === 'seek') media.currentTime = seconds;
          else if (part === 'mute') media.muted = !media.muted;
          // The browser may refuse sound without a real click. The verdict then sees no effect.
          else if (media.paused) media.play().catch(() => {});
          else media.pause();
        });
        mark();
      },
    };
  }

  return { verbFor };
})();

// What the editing keys do, which differs between a Mac and other systems. Synthetic and real input both go by it.
Bridge.bindings = (() => {
  /**
   * A direction and a unit as `Selection.modify` takes them, and the `inputType` if the key deletes that far.
   * `command` is Chromium's name for it, where macOS leaves the key to the system, which the debugger's keys do not reach.
   * @typedef {{ direction: string, unit: string, deletes?: string, command?: string }} Motion
   */

  /** @type {Record<string, Motion>} */
  const PLAIN = {
    ArrowLeft: { direction: 'left', unit: 'character' },
    ArrowRight: { direction: 'right', unit: 'character' },
    ArrowUp: { direction: 'backward', unit: 'line' },
    ArrowDown: { direction: 'forward', unit: 'line' },
    Home: { direction: 'backward', unit: 'lineboundary' },
    End: { direction: 'forward', unit: 'lineboundary' },
    Backspace: { direction: 'backward', unit: 'character', deletes: 'deleteContentBackward' },
    Delete: { direction: 'forward', unit: 'character', deletes: 'deleteContentForward' },
  };
  /** @type {Record<string, Motion>} With Option on a Mac, and elsewhere with Control. */
  const BY_WORD = {
    ArrowLeft: { direction: 'left', unit: 'word', command: 'moveWordLeft' },
    ArrowRight: { direction: 'right', unit: 'word', command: 'moveWordRight' },
    Backspace: { direction: 'backward', unit: 'word', deletes: 'deleteWordBackward', command: 'deleteWordBackward' },
    Delete: { direction: 'forward', unit: 'word', deletes: 'deleteWordForward', command: 'deleteWordForward' },
  };
  const TOP = { direction: 'backward', unit: 'documentboundary', command: 'moveToBeginningOfDocument' };
  const BOTTOM = { direction: 'forward', unit: 'documentboundary', command: 'moveToEndOfDocument' };
  /** @type {Record<string, Motion>} */
  const CONTROL = { ...BY_WORD, ArrowUp: TOP, Home: TOP, ArrowDown: BOTTOM, End: BOTTOM };
  /** @type {Record<string, Motion>} */
  const MAC_COMMAND = {
    ArrowLeft: { ...PLAIN.Home, command: 'moveToBeginningOfLine' },
    ArrowRight: { ...PLAIN.End, command: 'moveToEndOfLine' },
    ArrowUp: TOP,
    ArrowDown: BOTTOM,
    Backspace: { ...PLAIN.Home, deletes: 'deleteSoftLineBackward', command: 'deleteToBeginningOfLine' },
  };
  /** @type {Record<string, Motion>} */
  const MAC_CONTROL = {
    a: MAC_COMMAND.ArrowLeft,
    e: MAC_COMMAND.ArrowRight,
    b: { ...PLAIN.ArrowLeft, command: 'moveLeft' },
    f: { ...PLAIN.ArrowRight, command: 'moveRight' },
    p: { ...PLAIN.ArrowUp, command: 'moveUp' },
    n: { ...PLAIN.ArrowDown, command: 'moveDown' },
    h: { ...PLAIN.Backspace, command: 'deleteBackward' },
    d: { ...PLAIN.Delete, command: 'deleteForward' },
    k: { ...PLAIN.End, deletes: 'deleteSoftLineForward', command: 'deleteToEndOfLine' },
  };
  /** @type {Record<string, string>} The Edit menu's, with Command. */
  const MENU = { a: 'selectAll', c: 'copy', x: 'cut', z: 'undo' };

  const isMac = () => navigator.platform.startsWith('Mac');

  /** @type {(stroke: Stroke) => Motion | undefined} */
  function motionOf({ key, modifiers: { ctrlKey, metaKey, altKey } = {} }) {
    if (!isMac()) return (ctrlKey || metaKey ? CONTROL : PLAIN)[key];
    const table = metaKey ? MAC_COMMAND : ctrlKey ? MAC_CONTROL : altKey ? BY_WORD : PLAIN;
    return table[key.length === 1 ? key.toLowerCase() : key];
  }

  /**
   * Whether a synthetic key is Select All, Copy, Undo or the like. With Control those work on a Mac too, since stored scripts have them.
   * @type {(stroke: Stroke) => boolean}
   */
  const isShortcut = ({ key, modifiers: { ctrlKey, metaKey } = {} }) =>
    !!(metaKey || (ctrlKey && (!isMac() || /^[acxyzbiu]$/i.test(key))));

  /** @type {(stroke: Stroke) => string[]} */
  function commandsFor(stroke) {
    const { key, modifiers: { metaKey, shiftKey } = {} } = stroke;
    const edit = metaKey && MENU[key.toLowerCase()];
    if (edit) return [edit === 'undo' && shiftKey ? 'redo' : edit];
    const { command, deletes } = (isMac() && motionOf(stroke)) || {};
    return command ? [shiftKey && !deletes ? `${command}AndModifySelection` : command] : [];
  }

  /** @type {() => Stroke} */
  const selectAll = () => ({
    key: 'a',
    code: 'KeyA',
    keyCode: 65,
    modifiers: isMac() ? { metaKey: true } : { ctrlKey: true },
  });

  return { motionOf, isShortcut, commandsFor, selectAll };
})();

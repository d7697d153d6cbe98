// Real input through the debugger. The browser routes it by position and focus, so each event is gated on its own.
import { command, onEvent } from './debugger.js';
import { outermost, receiver } from './frames.js';
import { ask, docsOf } from './page.js';
import { asRefusal, Refusal } from './refusal.js';
import { sleep } from './time.js';
import { ontoStage } from './workbench/stage.js';

const DRAG_STEPS = 10;
const DRAG_REST_STEPS = 6;

/** @type {(modifiers?: Modifiers) => number} */
const bits = ({ altKey, ctrlKey, metaKey, shiftKey } = {}) =>
  (altKey ? 1 : 0) | (ctrlKey ? 2 : 0) | (metaKey ? 4 : 0) | (shiftKey ? 8 : 0);

class Sender {
  sent = false;

  /** @param {Doc} doc @param {Input} input @param {AbortSignal} signal */
  constructor(doc, input, signal) {
    this.doc = doc;
    this.input = input;
    this.signal = signal;
  }

  /** @param {string} method @param {object} params @param {Point | null} point @param {boolean} [mustHit] */
  async send(method, params, point, mustHit = false) {
    const { doc, isTarget } = await receiver(this.doc.tab, point, this.signal);
    if ((!this.sent && doc !== this.doc) || (mustHit && !isTarget))
      throw new Refusal('covered', 'moved or was covered just before the input', '', { fromPage: true });
    const placed = doc.tab.embedded ? await ontoStage(doc.tab, point) : point;
    // The rest of a text must not go to whatever page comes next.
    if (!docsOf(doc.tab).includes(this.doc)) throw new Refusal('stale_ref', 'the page was left', '', { left: true });
    this.signal.throwIfAborted();
    if (Date.now() > this.input.expires) throw new Refusal('timeout', 'the time ran out');
    this.sent = true;
    await command(this.doc.tab, method, { ...params, ...placed });
  }

  /** @param {string} type @param {Point} point @param {object} [more] @param {boolean} [mustHit] */
  mouse(type, point, more = {}, mustHit = false) {
    return this.send(
      'Input.dispatchMouseEvent',
      { type, modifiers: bits(this.input.modifiers), ...more },
      point,
      mustHit,
    );
  }

  /** @param {Point} point */
  async click(point) {
    const { right, double } = this.input;
    const button = right ? 'right' : 'left';
    await this.mouse('mouseMoved', point, {}, true);
    for (let clickCount = 1; clickCount <= (double ? 2 : 1); clickCount++) {
      await this.mouse('mousePressed', point, { button, buttons: right ? 2 : 1, clickCount }, clickCount === 1);
      await this.mouse('mouseReleased', point, { button, clickCount });
    }
  }

  /** @param {Point} from @param {Point} to */
  async drag(from, to) {
    const { tab } = this.doc;
    /** @type {object | undefined} What an HTML drag carries, once the page has begun one. */
    let data;
    const stop = onEvent((tabId, method, params) => {
      if (tabId === tab.tabId && method === 'Input.dragIntercepted') ({ data } = params);
    });
    const held = { button: 'left', buttons: 1 };
    try {
      await command(tab, 'Input.setInterceptDrags', { enabled: true });
      await this.mouse('mouseMoved', from, {}, true);
      await this.mouse('mousePressed', from, { ...held, clickCount: 1 });
      let entered = false;
      for (let step = 1; step <= DRAG_STEPS + DRAG_REST_STEPS; step++) {
        const share = Math.min(step / DRAG_STEPS, 1);
        const point = { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
        const carried = data;
        if (carried)
          await this.send('Input.dispatchDragEvent', { type: entered ? 'dragOver' : 'dragEnter', data }, point);
        else await this.mouse('mouseMoved', point, held);
        entered = !!carried;
        await sleep(16);
      }
      if (data) await this.send('Input.dispatchDragEvent', { type: 'drop', data }, to);
      await this.mouse('mouseReleased', to, { button: 'left', clickCount: 1 });
    } finally {
      stop();
      command(tab, 'Input.setInterceptDrags', { enabled: false }).catch(() => {});
    }
  }

  /** @param {Stroke} stroke */
  async stroke({ key, code, keyCode, modifiers = {} }) {
    const isChord = modifiers.ctrlKey || modifiers.metaKey || modifiers.altKey;
    const text = isChord ? undefined : key === 'Enter' ? '\r' : [...key].length === 1 ? key : undefined;
    const event = { key, code, windowsVirtualKeyCode: keyCode, modifiers: bits(modifiers) };
    // On macOS these shortcuts belong to the menu, which the debugger's keys do not reach.
    const edit = modifiers.metaKey && { a: 'selectAll', z: modifiers.shiftKey ? 'redo' : 'undo' }[key.toLowerCase()];
    await this.send(
      'Input.dispatchKeyEvent',
      { ...event, type: text ? 'keyDown' : 'rawKeyDown', text, commands: edit ? [edit] : [] },
      null,
    );
    await this.send('Input.dispatchKeyEvent', { ...event, type: 'keyUp' }, null);
  }

  /** @param {{ point: Point, end?: Point }} ready */
  async perform({ point, end }) {
    const { doc, input, signal } = this;
    const at = (/** @type {Point} */ inner) => outermost(doc, inner, signal);
    if (input.kind === 'click' || input.kind === 'check') await this.click(await at(point));
    else if (input.kind === 'hover') await this.mouse('mouseMoved', await at(point), {}, true);
    else if (input.kind === 'drag' && end) await this.drag(await at(point), await at(end));
    else if (input.kind === 'fill' || input.kind === 'paste') {
      if (input.text) await this.send('Input.insertText', { text: input.text }, null);
      else if (input.kind === 'fill') await this.stroke({ key: 'Backspace', code: 'Backspace', keyCode: 8 });
      if (input.kind === 'fill') await ask(doc, 'finishFill', { ...input, startBy: input.expires }, 'act', signal);
    } else for (const stroke of input.strokes) await this.stroke(stroke);
  }
}

/** @type {(doc: Doc, input: Input, signal: AbortSignal) => Promise<object>} */
export async function sendTrusted(doc, input, signal) {
  const ready = await ask(doc, 'input', input, 'act', signal);
  const sender = new Sender(doc, input, signal);
  try {
    await sender.perform(ready);
    return {};
  } catch (error) {
    const { code, message, next, facts } = asRefusal(error);
    // For anything but the mouse, the page has already moved its focus.
    throw new Refusal(code, message, next, {
      ...facts,
      untouched: !sender.sent && /^(click|check|hover|drag)$/.test(input.kind),
    });
  }
}

// Real input through the debugger. The browser routes it by position and focus, so each event is gated on its own.
import { asRefusal, Refusal } from '../base/refusal.js';
import { sleep } from '../base/time.js';
import { command, onEvent } from './debugger.js';
import { docsOf, pageLeft } from './documents.js';
import { findReceiver, outermost } from './frames.js';
import { noteInput, requirePause } from './person.js';
import { callPage } from './scripting.js';
import { kindOf } from './tabs.js';
import { fromBehind } from './windows.js';

const DRAG_REST_STEPS = 6;
const BUTTON_TRIES = 4;
/** @type {Record<string, RealEvent>} */
const PRESSES = { mousePressed: 'pointerdown', keyDown: 'keydown', rawKeyDown: 'keydown' };

/** @type {(modifiers?: Partial<Link.Modifiers>) => number} */
const bits = ({ altKey, ctrlKey, metaKey, shiftKey } = {}) =>
  (altKey ? 1 : 0) | (ctrlKey ? 2 : 0) | (metaKey ? 4 : 0) | (shiftKey ? 8 : 0);

class Sender {
  sent = false;

  /** @param {Doc} doc @param {Job} job */
  constructor(doc, job) {
    this.doc = doc;
    this.job = job;
  }

  /** @param {string} method @param {{ type?: string } & Record<string, unknown>} params @param {Point | null} point */
  async send(method, params, point, { mustHit = false } = {}) {
    const announces = PRESSES[params.type ?? ''] ?? 'other';
    const { doc, isTarget } = await findReceiver(this.doc.tab, point, this.job, announces);
    if ((!this.sent && doc !== this.doc) || (mustHit && !isTarget))
      throw new Refusal('covered', 'moved or was covered just before the input', [], { aboutTarget: true });
    const placed = await kindOf(doc.tab).placeInput(doc.tab, point);
    // The rest of a text must not go to whatever page comes next.
    if (!docsOf(doc.tab).includes(this.doc)) throw pageLeft();
    this.job.signal.throwIfAborted();
    if (Date.now() > this.job.expires) throw new Refusal('timeout', 'the time ran out');
    // What is held down is still let go.
    if (announces !== 'other' || !params.type) requirePause(doc.tab);
    this.sent = true;
    await command(doc.tab, method, { ...params, ...placed }).finally(() => noteInput(doc.tab.tabId, 'agent'));
  }

  /** @param {string} type @param {Point} point @param {object} [more] @param {{ mustHit?: boolean }} [options] */
  async mouse(type, point, more, options) {
    const { tab } = this.doc;
    for (let tries = 1; ; tries++) {
      await this.send('Input.dispatchMouseEvent', { type, ...more }, point, options);
      // An event has one receiver, so one that missed the page is not sent to it twice.
      if (type === 'mouseMoved' || !(await kindOf(tab).hasMissed(tab))) return;
      if (tries === BUTTON_TRIES)
        throw new Refusal('not_visible', 'the mouse did not reach the page', 'observe the tab');
    }
  }

  /** @param {Point} point @param {Link.Click} click */
  async click(point, { right, count, modifiers: held }) {
    const [button, modifiers] = [right ? 'right' : 'left', bits(held)];
    await this.mouse('mouseMoved', point, { modifiers }, { mustHit: true });
    for (let clickCount = 1; clickCount <= count; clickCount++) {
      const event = { button, modifiers, clickCount };
      await this.mouse('mousePressed', point, { ...event, buttons: right ? 2 : 1 }, { mustHit: clickCount === 1 });
      await this.mouse('mouseReleased', point, event);
    }
  }

  /** @param {Point} from @param {Point[]} path */
  async drag(from, path) {
    const [{ tab }, to] = [this.doc, path.at(-1) ?? from];
    /** @type {object | undefined} What an HTML drag carries, once the page has begun one. */
    let data;
    const stop = onEvent((tabId, method, params) => {
      if (tabId === tab.tabId && method === 'Input.dragIntercepted') ({ data } = params);
    });
    const held = { button: 'left', buttons: 1 };
    try {
      await command(tab, 'Input.setInterceptDrags', { enabled: true });
      await this.mouse('mouseMoved', from, {}, { mustHit: true });
      await this.mouse('mousePressed', from, { ...held, clickCount: 1 });
      let entered = false;
      for (const point of [...path, ...Array(DRAG_REST_STEPS).fill(to)]) {
        const [carried, frame] = [data, sleep(16)];
        if (carried)
          await this.send('Input.dispatchDragEvent', { type: entered ? 'dragOver' : 'dragEnter', data }, point);
        else await this.mouse('mouseMoved', point, held);
        entered = !!carried;
        await frame;
      }
      if (data) await this.send('Input.dispatchDragEvent', { type: 'drop', data }, to);
      await this.mouse('mouseReleased', to, { button: 'left', clickCount: 1 });
    } finally {
      stop();
      command(tab, 'Input.setInterceptDrags', { enabled: false }).catch(() => {});
    }
  }

  /** @param {Link.Stroke} stroke */
  async stroke(stroke) {
    const { key, code, keyCode, modifiers } = stroke;
    const { commands } = await callPage(this.doc, 'beforeKey', { stroke }, this.job);
    const isChord = modifiers?.ctrlKey || modifiers?.metaKey || modifiers?.altKey;
    const text = isChord ? undefined : key === 'Enter' ? '\r' : [...key].length === 1 ? key : undefined;
    const event = { key, code, windowsVirtualKeyCode: keyCode, modifiers: bits(modifiers) };

    await this.send(
      'Input.dispatchKeyEvent',
      { ...event, type: text ? 'keyDown' : 'rawKeyDown', text, commands },
      null,
    );
    await this.send('Input.dispatchKeyEvent', { ...event, type: 'keyUp' }, null);
  }

  /** @param {Link.DeviceInput} input @param {PageCalls['sendInput']['result']} ready @returns {Promise<unknown>} */
  async perform(input, { point, path = [] }) {
    const { doc, job } = this;
    const at = (/** @type {Point} */ inner) => outermost(doc, inner, job);
    switch (input.kind) {
      case 'click':
        return fromBehind(doc.tab.tabId, async () => this.click(await at(point), input.click));
      case 'move':
        return this.mouse('mouseMoved', await at(point), {}, { mustHit: true });
      case 'drag':
        return fromBehind(doc.tab.tabId, async () => this.drag(await at(point), await Promise.all(path.map(at))));
      case 'text':
        await callPage(doc, 'beforeKey', {}, job);
        return this.send('Input.insertText', { text: input.text }, null);
      case 'keys':
        for (const stroke of input.strokes) await this.stroke(stroke);
        return undefined;
      case 'leaveField':
        return callPage(doc, 'leaveField', { startBy: job.expires, expires: job.expires }, job);
      default:
        return /** @satisfies {never} */ (input);
    }
  }
}

/** @type {(doc: Doc, inputs: Link.DeviceInput[], ready: PageCalls['sendInput']['result'], job: Job) => Promise<void>} */
export async function sendTrusted(doc, inputs, ready, job) {
  const sender = new Sender(doc, job);
  try {
    for (const input of inputs) await sender.perform(input, ready);
  } catch (error) {
    // For anything but the mouse, the page has already moved its focus.
    const isMouse = inputs.every(({ kind }) => ['click', 'move', 'drag'].includes(kind));
    throw asRefusal(error).with({ noInputSent: !sender.sent && isMouse });
  }
}

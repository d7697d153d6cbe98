// What an agent has done in a tab's page, for the prompt to show beside what the page then wants to send.
import { keepMarks, marksOfText } from '../access/marks.js';
import { addReceipt } from '../access/receipts.js';
import { maskerFor } from '../access/redact.js';

const MOST_STEPS = 30;
const MOST_EARLIER = 2;

/** @typedef {{ description: string, text?: string, field?: string, form?: string, isSent?: boolean }} Step */
/** @typedef {{ count: number, steps: Step[], presses: string[], hasBraces?: boolean }} History */
/** @type {WeakMap<Tab, History>} */
const histories = new WeakMap();

/** @type {(tab: Tab) => History} */
function historyOf(tab) {
  const history = histories.get(tab) ?? { count: 0, steps: [], presses: [] };
  histories.set(tab, history);
  return history;
}

/** @type {(description: string) => string} */
const withoutRefs = (description) => description.replace(/ @e\d+/g, '');

/** The agent's own words in an input, if it has any. @type {(gesture: Link.Gesture) => string | undefined} */
export function textOf(gesture) {
  if (gesture.kind === 'upload') return gesture.files.map(({ name }) => name).join(', ');
  if (gesture.kind !== 'press') return 'text' in gesture ? gesture.text : undefined;
  const { key, modifiers } = gesture.stroke;
  return [...key].length === 1 && key !== ' ' && !modifiers?.ctrlKey && !modifiers?.metaKey ? key : undefined;
}

/** @type {(tab: Tab, step: Step) => void} */
export function addStep(tab, step) {
  const history = historyOf(tab);
  const isKept = (/** @type {Step} */ old) => !old.isSent && !!old.field && old.field !== step.field;
  history.steps = [...history.steps.filter(isKept), step].slice(-MOST_STEPS);
  history.count++;
  history.hasBraces ||= /\{|%7b/i.test(step.text ?? '');
}

/**
 * Comes before an input, since the page may write at once. Returns what settles whether it went out.
 * @type {(doc: Doc, gesture: Link.Gesture, description: string, agent: string) => (wasSent: boolean) => void}
 */
export function noteInput({ id, origin, tab, aim }, gesture, description, agent) {
  const [text, history] = [textOf(gesture), historyOf(tab)];
  const isEntry = text !== undefined || gesture.kind === 'select' || gesture.kind === 'toggle';
  const [field, earlier] = [isEntry ? `${id} ${aim?.target}` : undefined, history.steps];
  // Keys add to what is there, so a text cannot be got past the marks in pieces.
  const adds = gesture.kind !== 'fill' || !!gesture.replace;
  const before = (adds && field && earlier.find((step) => step.field === field)?.text?.slice(-1000)) || '';
  if (text && gesture.kind !== 'upload') keepMarks([...marksOfText(before + text), ...marksOfText(text)]);
  // A typed Tab or Enter can lead on to a password field.
  const shown = aim?.isSecret ? text && '[secret]' : gesture.kind === 'type' ? text?.replace(/[\t\n].+/s, ' …') : text;
  const told = withoutRefs(aim?.isSecret && gesture.kind === 'press' ? 'pressed a key' : description);
  addStep(tab, {
    description: told,
    text: aim?.isSecret ? shown : before + (shown ?? ''),
    field,
    form: aim?.form ? `${id} ${aim.form}` : undefined,
  });
  const { presses } = history;
  if (!isEntry && gesture.kind !== 'hover') history.presses = [...presses, told].slice(-MOST_EARLIER - 1);
  history.hasBraces ||= !!text?.includes('{');
  return (wasSent) => {
    if (!wasSent) Object.assign(history, { steps: earlier, presses });
    else if (isEntry)
      addReceipt({ address: origin, agent, kind: 'entered', text: told, fields: shown ? [['', shown]] : [] });
  };
}

/** @type {(tab: Tab) => boolean} */
export const hasEnteredBraces = (tab) => !!historyOf(tab).hasBraces;

/** @type {(tab: Tab) => string[]} */
export const enteredTexts = (tab) => historyOf(tab).steps.flatMap(({ text }) => text?.replace(/ …$/, '').trim() || []);

/** Rises with each action. @type {(tab: Tab) => number} */
export const stepCount = (tab) => historyOf(tab).count;

/** The latest step, and what was entered in its form before. @type {(tab: Tab) => Field[]} */
export function shownSteps(tab) {
  const [{ steps }, masker] = [historyOf(tab), maskerFor(tab.id, { reveals: true })];
  const { form } = steps.at(-1) ?? {};
  return steps
    .filter((step) => !form || !step.form || step.form === form)
    .map(({ description, text = '' }) => [masker.mask(withoutRefs(description)), masker.mask(text.toWellFormed())]);
}

/** What was pressed before the latest step, on any page since the last approval. A bare "Yes" says nothing of what it confirms. @type {(tab: Tab) => string[]} */
export function shownEarlier(tab) {
  const [{ steps, presses }, masker] = [historyOf(tab), maskerFor(tab.id, { reveals: true })];
  const earlier = presses.at(-1) === steps.at(-1)?.description ? presses.slice(0, -1) : presses;
  return earlier.slice(-MOST_EARLIER).map((description) => masker.mask(description));
}

/** What has gone with these fields is shown for the rest of this action only. @type {(tab: Tab, fields: Field[]) => void} */
export function noteStepsSent(tab, fields) {
  historyOf(tab).presses = [];
  const values = fields.map(([, value]) => value.replaceAll('\r\n', '\n'));
  for (const step of historyOf(tab).steps) step.isSent ||= values.some((value) => value.includes(step.text ?? ''));
}

/** @type {(tab: Tab) => void} */
export function forgetSteps(tab) {
  historyOf(tab).steps = [];
}

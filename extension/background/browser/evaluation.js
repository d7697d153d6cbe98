// Running an agent's script in a page, in a scope of its own.
import { toJson } from '../../page/inspect/to-json.js';
import { Refusal } from '../base/refusal.js';
import { show } from './console-text.js';
import { command, debuggedFrames, holdDebugger } from './debugger.js';
import { inspectionOf } from './inspector.js';

const MOST_CUTS = 100;

/** @typedef {{ expression: string, replMode?: boolean }} Form */

/** @type {(details: any) => string} */
const thrownOf = ({ exception, text }) => show(exception ?? { value: text }).split('\n')[0];

/** @type {(error: unknown) => never} */
function explainEnd(error) {
  if (!/navigated or closed|context was destroyed|Promise was collected/.test(String(error))) throw error;
  throw new Refusal('cancelled', 'the script was cut off, as when its page is left', 'observe the tab');
}

/** @type {(body: string) => string} */
const asBody = (body) => `(async () => {\n${body}\n})()`;

/** A body that returns the script's last statement, if the compiler finds that an expression. @type {(script: string, compiles: (code: string) => Promise<boolean>) => Promise<string | undefined>} */
async function returningLast(script, compiles) {
  const ends = [...script.matchAll(/[;}\n]/g)].map(({ index }) => index + 1);
  for (const at of [...ends.slice(-MOST_CUTS).reverse(), 0]) {
    const [head, last] = [script.slice(0, at), script.slice(at).trim().replace(/;$/, '')];
    const continuesHead = at > 0 && !head.trimEnd().endsWith(';') && /^[([`+\-/]/.test(last);
    const isDeclaration = at > 0 && /^((async\s+)?function|class)\b|^\{/.test(last);
    if (!last || continuesHead || isDeclaration) continue;
    const body = asBody(`${head} return (${last}\n)`);
    if ((await compiles(body)) && (await compiles(asBody(head)))) return body;
  }
}

/** How to run a script so that it gives its last value and leaves no names. @type {(tab: Tab, executionContextId: number | undefined, script: string) => Promise<Form>} */
async function formOf(tab, executionContextId, script) {
  const faultOf = async (/** @type {string} */ expression) => {
    const params = { expression, executionContextId, sourceURL: '', persistScript: false };
    return (await command(tab, 'Runtime.compileScript', params)).exceptionDetails;
  };
  const whole = asBody(`return (${script}\n)`);
  if (!(await faultOf(whole))) return { expression: whole };
  const plainFault = await faultOf(script);
  if (!plainFault) return { expression: `(() => eval(${JSON.stringify(script)}))()` };
  const fault = /\b(await|return)\b/.test(script) ? await faultOf(asBody(script)) : plainFault;
  if (fault) throw new Refusal('bad_value', `the script does not compile: ${thrownOf(fault)}`, 'correct it');
  // The console's own mode gives any last value beside `await`, but would make these global.
  if (!/\b(var|function|return)\b/.test(script)) return { expression: `{\n${script}\n}`, replMode: true };
  return { expression: (await returningLast(script, async (code) => !(await faultOf(code)))) ?? asBody(script) };
}

/** Admits the top document for a script, and returns what runs it there. @type {(tab: Tab, script: string, job: Job) => Promise<() => Promise<Link.Evaluated>>} */
export async function prepareEvaluation(tab, script, job) {
  job.ended.promise.then(await holdDebugger(tab, 'script', job));
  const { contexts } = await inspectionOf(tab);
  const [frame] = await debuggedFrames(tab);
  const top = [...contexts.values()].findLast(({ auxData }) => auxData?.isDefault && auxData.frameId === frame.id);
  job.require(top?.origin, 'script');
  const form = await formOf(tab, top?.id, script);
  const objectGroup = `eval ${job.expires}`;
  const left = () => job.expires - Date.now();
  // The context's unique id keeps the script out of any page that comes after this one.
  const where = { uniqueContextId: top?.uniqueId, objectGroup, awaitPromise: true };

  return async () => {
    let answer = await command(tab, 'Runtime.evaluate', { ...form, ...where, timeout: left() }, left()).catch(
      explainEnd,
    );
    const { objectId } = answer.result;
    if (objectId && !answer.exceptionDetails) {
      const call = { functionDeclaration: String(toJson), arguments: [{ objectId }], returnByValue: true };
      answer = await command(tab, 'Runtime.callFunctionOn', { ...call, ...where }, left());
    }
    command(tab, 'Runtime.releaseObjectGroup', { objectGroup }).catch(() => {});
    const { result, exceptionDetails } = answer;
    return exceptionDetails
      ? { thrown: thrownOf(exceptionDetails) }
      : { value: result.unserializableValue ?? result.value };
  };
}

// Running an agent's script in a page, in a scope of its own.
import { toJson } from '../../page/inspect/to-json.js';
import { Refusal } from '../base/refusal.js';
import { show } from './console-text.js';
import { command, debuggedFrames, holdDebugger } from './debugger.js';
import { inspectionOf } from './inspector.js';

/** @typedef {{ expression: string, replMode?: boolean }} Form */

/** @type {(details: any) => string} */
const thrownOf = ({ exception, text }) => show(exception ?? { value: text }).split('\n')[0];

/** @type {(error: unknown) => never} */
function explainEnd(error) {
  if (!/navigated or closed|context was destroyed|Promise was collected/.test(String(error))) throw error;
  throw new Refusal('cancelled', 'the script was cut off, as when its page is left', 'observe the tab');
}

/** @type {(script: string) => Form} */
const asBody = (script) => ({ expression: `(async () => {\n${script}\n})()` });

/** The first way to run a script that compiles and gives its last value. @type {(tab: Tab, executionContextId: number | undefined, script: string) => Promise<Form>} */
async function formOf(tab, executionContextId, script) {
  const faultOf = async (/** @type {string} */ expression) => {
    const params = { expression, executionContextId, sourceURL: '', persistScript: false };
    return (await command(tab, 'Runtime.compileScript', params)).exceptionDetails;
  };
  const expression = `(async () => (\n${script}\n))()`;
  if (!(await faultOf(expression))) return { expression };
  const plainFault = await faultOf(script);
  if (!plainFault) return { expression: `(() => eval(${JSON.stringify(script)}))()` };
  const fault = await faultOf(asBody(script).expression);
  const told = /\b(await|return)\b/.test(script) ? fault : plainFault;
  if (fault) throw new Refusal('bad_value', `the script does not compile: ${thrownOf(told)}`, 'correct it');
  // Only the console's own mode gives the last value of statements that await.
  return { expression: `{\n${script}\n}`, replMode: true };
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
  const run = (/** @type {Form} */ one) =>
    command(tab, 'Runtime.evaluate', { ...one, ...where, timeout: left() }, left()).catch(explainEnd);
  return async () => {
    let answer = await run(form);
    const fault = form.replMode && !answer.exceptionDetails?.stackTrace && answer.exceptionDetails;
    // It did not compile in that mode, so nothing of it has run.
    if (fault && thrownOf(fault) === 'SyntaxError: Illegal return statement') answer = await run(asBody(script));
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

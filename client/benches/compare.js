// What one tool spends on one page.
import assert from 'node:assert/strict';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { median } from './tools.js';

const RUNS = 7;

async function repeat(work) {
  const replies = [];
  for (let run = 0; run < RUNS; run++) replies.push(await work());
  return { text: replies[0].text, ms: median(replies.map(({ ms }) => ms)) };
}

const refOf = (tool, text, name) =>
  tool.refIn(text.split('\n').findLast((line) => line.includes(`"${name}"`) && /@e|ref=/.test(line)));

/** An action, and whatever it takes to see its result. */
async function seen(tool, acting) {
  const [acted, looked] = [await acting, await tool.look()];
  return { text: acted.text + looked.text, ms: acted.ms + looked.ms };
}

export async function measure(tool, folder) {
  await tool.open(`${folder}probe`);
  const [usual, whole] = [await repeat(tool.observe), await repeat(tool.observeAll)];
  const probe = refOf(tool, whole.text, 'Bench probe');
  const click = await repeat(() => seen(tool, tool.act('click', probe)));
  assert.match(click.text, /Pressed/);
  await tool.open(`${folder}ticking`);
  const changed = await repeat(tool.observe);
  return {
    'Observing, default view (tokens)': countTokens(usual.text),
    'Observing, whole page (tokens)': countTokens(whole.text),
    'Observing, default view (ms)': usual.ms,
    'Observing, whole page (ms)': whole.ms,
    'Observing a page that keeps changing (ms)': changed.ms,
    'A click and its result (ms)': click.ms,
  };
}

// Whole commands on large pages. Each page has a browser of its own.
import { peakMb } from '../e2e/support/processes.js';
import { startSite } from '../e2e/support/site.js';
import { median, startBridge } from './tools.js';

export async function scaling() {
  const [site, rows] = [await startSite(), []];
  for (const nodes of [10_000, 25_000, 50_000, 100_000]) {
    const item = (_, at) => `<li>Order ${at} <a href=#${at}>Open</a> <button>Delete</button>`;
    const bridge = await startBridge();
    await bridge.run(
      'open',
      site.add(`<ul>${Array.from({ length: nodes / 4 }, item).join('')}</ul>`).url,
      '--as',
      'page',
      '--timeout',
      '2m',
    );
    const times = [];
    for (let run = 0; run < 5; run++) times.push((await bridge.observeAll()).ms);
    rows.push([
      nodes.toLocaleString('en'),
      `${Math.round(median(times))} ms`,
      `${Math.round(peakMb(bridge.hosts()[0].pid))} MB`,
    ]);
    await bridge.stop();
  }
  site.stop();
  return rows;
}

export async function largeTable() {
  const [site, bridge, rows] = [await startSite(), await startBridge(), []];
  const row = (_, at) => `<tr><td>Order ${at}<td>City ${at % 97}<td>${at * 7}<td><button>Edit</button>`;
  const { url } = site.add(`<button onclick="out.textContent += 'x'">Go</button><p id=out role=status></p>
    <table>${Array.from({ length: 10_000 }, row).join('')}</table>`);
  await bridge.run('open', url, '--as', 'page', '--timeout', '2m');
  for (const [label, work] of [
    ['`observe`', bridge.observe],
    ['A click and its result', () => bridge.act('click', 'button "Go"')],
  ]) {
    const times = [];
    for (let run = 0; run < 7; run++) times.push((await work()).ms);
    rows.push([label, `${Math.round(median(times))} ms`]);
  }
  await bridge.stop();
  site.stop();
  return rows;
}

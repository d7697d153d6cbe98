// What the programs themselves cost, apart from any page.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { cpuTicks, residentMb } from '../e2e/support/processes.js';
import { bin, programs, scratch } from '../e2e/support/programs.js';
import { scriptedBrowser } from '../e2e/support/scripted.js';
import { dial } from '../e2e/support/socket.js';
import { median, timed } from './tools.js';

async function medianMs(runs, work) {
  const times = [];
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return `${median(times).toFixed(2)} ms`;
}

/** A script that answers at once stands in for the browser, so this is the most that the host's share can be. */
async function hostShare() {
  const tools = programs();
  const browser = await scriptedBrowser(tools, { tabs: () => ({ tabs: [], ungranted: 0, names: [] }) });
  const { call, socket } = await dial(tools.hosts()[0].socket);
  const share = await medianMs(2000, () => call('tabs'));
  socket.destroy();
  await browser.stop();
  return share;
}

/** Node itself takes several milliseconds to start any process. */
async function tabsMs({ env }) {
  const file = path.join(scratch(), 'times.json');
  await timed(
    'hyperfine',
    ['-N', '--warmup', '20', '--runs', '300', '--export-json', file, `'${bin}/bridge-client' tabs`],
    env,
  );
  return `${(JSON.parse(fs.readFileSync(file)).results[0].median * 1000).toFixed(1)} ms`;
}

export async function overhead(bridge) {
  const [{ pid }] = bridge.hosts();
  const rows = [
    ['`bridge-client tabs`, whole process, by hyperfine', await tabsMs(bridge)],
    ["A request's round trip through the host, without a browser", await hostShare()],
    ['The host, resident after all the pages', `${residentMb(pid).toFixed(1)} MB`],
  ];
  const ticks = cpuTicks(pid);
  await sleep(10_000);
  return [...rows, ["The host's CPU time in 10 idle seconds", `${(cpuTicks(pid) - ticks) * 10} ms`]];
}

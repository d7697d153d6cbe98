// What the programs themselves cost, apart from any page.
import { setTimeout as sleep } from 'node:timers/promises';
import { cpuTicks, residentMb } from '../e2e/support/processes.js';
import { programs } from '../e2e/support/programs.js';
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

export async function overhead(bridge) {
  const [{ pid }] = bridge.hosts();
  const rows = [
    ['`bridge-client tabs`, whole process', await medianMs(200, () => bridge.run('tabs'))],
    ['Starting `true` the same way', await medianMs(200, () => timed('true', []))],
    ["A request's round trip through the host, without a browser", await hostShare()],
    ['The host, resident after all the pages', `${residentMb(pid).toFixed(1)} MB`],
  ];
  const ticks = cpuTicks(pid);
  await sleep(10_000);
  return [...rows, ["The host's CPU time in 10 idle seconds", `${(cpuTicks(pid) - ticks) * 10} ms`]];
}

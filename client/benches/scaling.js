// A whole `observe --all`, page included, on lists of 10,000 to 100,000 nodes.
import { residentMb } from '../e2e/support/processes.js';
import { startSite } from '../e2e/support/site.js';
import { launch, openPage } from '../e2e/support/world.js';

const [site, browser] = [await startSite(), await launch()];
console.log('| Nodes | Time | Host resident |\n| --- | --- | --- |');
for (const nodes of [10_000, 25_000, 50_000, 100_000]) {
  const rows = Array.from(
    { length: nodes / 4 },
    (_, at) => `<li>Order ${at} <a href=#${at}>Open</a> <button>Delete</button>`,
  );
  const page = await openPage(browser, site.add(`<ul>${rows.join('')}</ul>`), '--timeout', '2m');
  const times = [];
  for (let run = 0; run < 5; run++) {
    const start = performance.now();
    await page.observe('--all', '--timeout', '2m');
    times.push(performance.now() - start);
  }
  console.log(
    `| ${nodes} | ${Math.round(times.sort((a, b) => a - b)[2])} ms | ${Math.round(residentMb(browser.hosts()[0].pid))} MB |`,
  );
  await page.do('close');
}
await browser.stop();
site.stop();

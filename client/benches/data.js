// Getting data in and out, each case in a browser of its own. By itself: node client/benches/data.js
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { peakMb, residentMb } from '../e2e/support/processes.js';
import { root, scratch } from '../e2e/support/programs.js';
import { startSite } from '../e2e/support/site.js';
import { launch, openPage } from '../e2e/support/world.js';
import { writeTable } from './report.js';

const AG_GRID = path.join(root, 'target/peer/node_modules/ag-grid-community/dist/ag-grid-community.min.js');
const range = (length, each) => Array.from({ length }, (_, at) => each(at));
const site = await startSite();

async function measure(label, served, args, check) {
  const browser = await launch();
  const page = await openPage(browser, served);
  const began = performance.now();
  const reply = await page.do(...args, '--timeout', '10m', { timeout: 600_000 });
  const seconds = (performance.now() - began) / 1000;
  const { pid } = browser.hosts()[0];
  const memory = [peakMb(pid), residentMb(pid)].map((size) => `${Math.round(size)} MB`);
  try {
    assert.equal(reply.code, 0, reply.all);
    await check(page);
  } finally {
    await browser.stop();
  }
  return [label, `${seconds.toFixed(1)} s`, ...memory];
}

/** Every two rows are equal, and the first column is pinned. */
function grid(rows, columns) {
  const data = range(rows, (row) => range(columns, (column) => `r${row >> 1}c${column}`));
  const definitions = range(columns, (at) => ({ field: `${at}`, headerName: `C${at}`, width: 120, pinned: !at }));
  const served = site.add(
    `<body style=margin:0><div id=grid style=height:100vh></div><script src=grid.js></script>
    <script>agGrid.createGrid(grid, ${JSON.stringify({ rowData: data, columnDefs: definitions })})</script>`,
    { 'grid.js': { body: fs.readFileSync(AG_GRID), headers: { 'content-type': 'text/javascript' } } },
  );
  const file = path.join(scratch(), 'grid.csv');
  const label = `\`table --all\` of AG Grid, ${rows.toLocaleString('en')} rows of ${columns} columns`;
  return measure(label, served, ['table', '--all', '--out', file], () =>
    assert.deepEqual(fs.readFileSync(file, 'utf8').trim().split('\r\n').slice(1), data.map(String)),
  );
}

const bytes = randomBytes(90e6);
const [sent, saved] = ['sent', 'saved'].map((name) => path.join(scratch(), name));
fs.writeFileSync(sent, bytes);
const files = site.add('<input id=f type=file aria-label=File><a href=archive>Archive</a>', {
  archive: { body: bytes, headers: { 'content-type': 'application/zip' } },
});

writeTable(
  'data',
  ['One call', 'Time', "The host's peak memory", 'And afterwards'],
  [
    await grid(3000, 8),
    await grid(30_000, 8),
    await grid(3000, 30),
    await measure('`upload` of 90 MB', files, ['upload', 'File', sent], async (page) =>
      assert.equal(await page.eval('f.files[0].size'), bytes.length),
    ),
    await measure('`save` of 90 MB', files, ['save', saved, 'Archive'], () =>
      assert.ok(fs.readFileSync(saved).equals(bytes)),
    ),
  ],
);
site.stop();

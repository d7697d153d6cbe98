// `table`, and cells as targets.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { after } from './support/cases.js';
import { connectMcp } from './support/mcp.js';
import { scratch } from './support/programs.js';
import { dial } from './support/socket.js';
import { assertRefused, assertVerdict, launch, refOf, sharedWorld } from './support/world.js';

const world = sharedWorld(() => launch({ allow: ['127.0.0.1=read,act', 'localhost=read'] }));
const count = (length, each) => Array.from({ length }, (_, at) => each(at));
const csvOf = ({ out }) => out.trimEnd().split('\n').slice(2);

async function sheetOf(page, ...args) {
  const reply = await page.do('table', ...args, '--json');
  assert.equal(reply.code, 0, reply.all);
  return reply.json.table;
}

test('spans, stacked headers, fields, links and secrets, in the order on screen', async () => {
  const token = ['ghp', 'a1B2c3'.repeat(6)].join('_');
  const page = await world.open(`<table><tfoot><tr><td colspan=2>Total<td>-5<td><td></tfoot>
    <thead><tr><th rowspan=2>Item<th colspan=2>2025<th hidden>Id<th rowspan=2>Note<th rowspan=2>Done<tr><th>Q1<th>Q2</thead>
    <tr><td rowspan=2><a href=tea>Té</a><td><input id=q value=3><td><td hidden>7<td>=1+1<td><input type=checkbox checked>
    <tr><td onclick="this.append('!')"><td><select><option>a<option selected>b, "c"</select><td>${token}<td><img alt=No src=data:,></table>`);
  const reply = await page.do('table');
  assert.match(reply.out, /^3 of 3 rows\n/);
  assert.deepEqual(csvOf(reply), [
    'Item,2025 / Q1,2025 / Q2,Note,Done',
    "Té,3,,'=1+1,[x]",
    'Té,,"b, ""c""",[secret] (needs reveal),No',
    'Total,,-5,,',
  ]);
  const { rows, links } = await sheetOf(page);
  assert.deepEqual([rows[0][3], links[0]], ['=1+1', { row: 0, column: 0, text: 'Té', href: `${page.url}tea` }]);
  const file = path.join(scratch(), 'a.csv');
  assert.doesNotMatch((await page.do('table', '--out', file)).out, /Item/);
  assert.match(fs.readFileSync(file, 'utf8'), /^\ufeffItem,.*\r\nTé,3,,'=1\+1,\[x\]\r\n/);
  assertRefused(await page.do('table', '--out', path.join(file, 'b.csv')), 'io');

  assertVerdict(await page.do('fill', 'cell "=1+1" "Q1"', '9'), 'succeeded');
  assertVerdict(await page.do('click', 'cell 2 "2025 / Q1"'), 'succeeded');
  assert.deepEqual(await page.eval('[q.value, document.querySelector("[onclick]").textContent]'), ['9', '!']);
  assertRefused(await page.do('click', 'cell "Té" "Q1"'), 'ambiguous');
  assertRefused(await page.do('click', 'cell "Té" "Q9"'), 'not_found');
});

test('several are listed, and like blocks are a table too', async () => {
  const line = (cells) => cells.map((cell) => `<div style=width:90px>${cell}</div>`).join('');
  const page = await world.open(`<nav><ul><li><a href=a>A</a><li><a href=b>B</a></ul></nav><h2>People</h2>
    <div class=head style=display:flex>${line(['Name', 'Team', 'City'])}</div><div>
    ${[
      ['Ann', '', 'Oslo'],
      ['Bo', 'Red', ''],
      ['Cy', 'Blue', 'Rome'],
    ]
      .map((cells) => `<div class=r style=display:flex>${line(cells)}</div>`)
      .join('')}</div>
    <h2>Goods</h2><ul><li><h3><a href=tea>Tea</a></h3><p class=price>$3</p><li><h3>Cup</h3><p class=badge>New</p><p class=price>$5</p></ul>`);
  const listed = await page.do('table');
  assert.match(listed.out, /^2 tables; .*\n.*\nlist @e\d+ \(3 rows: "Name \| Team \| City"\)\nlist @e\d+ \(2 rows: /);
  assertRefused(await page.do('table', '--all'), 'ambiguous', /Name \| Team/);
  assert.deepEqual(csvOf(await page.do('table', refOf(listed.out, 'Name'))), [
    'Name,Team,City',
    'Ann,,Oslo',
    'Bo,Red,',
    'Cy,Blue,Rome',
  ]);
  assert.deepEqual(csvOf(await page.do('table', 'Goods')), ['Tea,,$3', 'Cup,New,$5']);
  assertRefused(await (await world.open('<p>Nothing</p>')).do('table'), 'not_found');
});

const PROSE = 'A long remark that is drawn under the pinned column and under the header as they pass over it';
/** Reuses its elements, has a pinned column, and draws only the columns in view. */
const GRID = `<style>[role=row]{position:absolute;height:30px;width:2400px}[role=row]>div{position:absolute;width:200px;height:30px;overflow:hidden;background:#fff}
  [role=row]>[aria-colindex="1"]{position:sticky;left:0;z-index:1}</style>
  <div role=grid id=g aria-rowcount=101 aria-colcount=12 style="height:300px;width:700px;overflow:auto"><div id=s style="height:3030px;width:2400px;position:relative"></div></div><script>
  const pool = Array.from({ length: 14 }, () => s.appendChild(Object.assign(document.createElement('div'), { role: 'row' })));
  const draw = (row, k) => { const first = Math.max(g.scrollLeft / 200 | 0, 1);
    Object.assign(row, { ariaRowIndex: k + 1 }).style.top = k * 30 + 'px';
    row.innerHTML = [0, first, first + 1, first + 2, first + 3].filter((c) => c < 12).map((c) =>
      '<div role=' + (k ? 'gridcell' : 'columnheader') + ' aria-colindex=' + (c + 1) + ' style=left:' + c * 200 + 'px>' + (!k ? 'C' + c : c === 3 ? '${PROSE}' : c === 5 ? '' : (k >> 4) + '.' + c) + '</div>').join(''); };
  (g.onscroll = () => { const top = Math.min(g.scrollTop / 30 | 0, 87); draw(pool[13], 0); for (let k = top + 1; k <= top + 13; k++) draw(pool[12 - k % 13], k); })();</script>`;

test('a virtual grid says so, is shown in order, and comes whole, with its equal rows', async () => {
  const page = await world.open(GRID.replace('(k >> 4)', 'k'));
  const read = (await page.do('read', '--all')).out;
  assert.match(read, /only some rows are drawn, of 100/);
  assert.deepEqual(
    read.match(/^\| \d+/gm),
    count(13, (at) => `| ${at + 1}`),
  );
  assert.match(await page.observe('--all'), /only some rows are drawn, of 100[\s\S]*"1\.0[\s\S]*"2\.0/);
  assert.match((await page.do('table')).out, /^13 of 100 rows; .* add --all\n/);

  const equal = await world.open(GRID);
  await equal.eval('g.scrollTo(300, 600)');
  const { columns, rows, total } = await sheetOf(equal, '--all');
  const cell = (k, c) => ({ 3: PROSE, 5: '' })[c] ?? `${k >> 4}.${c}`;
  assert.deepEqual([columns, total], [count(12, (c) => `C${c}`), 100]);
  assert.deepEqual(
    rows,
    count(100, (at) => count(12, (c) => cell(at + 1, c))),
  );
  assert.deepEqual(await equal.eval('[g.scrollLeft, g.scrollTop]'), [300, 600]);
});

test('a virtual list with no numbers loses and doubles no equal rows, and waits for those that it loads', async () => {
  const page = await world.open(
    `<div id=g style="height:200px;overflow:auto"><div id=s style="height:2000px;position:relative"></div></div><script>
    let loaded = 50; const draw = () => { const top = g.scrollTop / 20 | 0;
      if (top + 12 > loaded && !window.asked) window.asked = fetch('more').then(() => { loaded = 100; draw(); });
      s.innerHTML = Array.from({ length: Math.min(12, 100 - top) }, (_, at) => '<div class=r style="position:absolute;top:' + (top + at) * 20 + 'px">' + (top + at < loaded ? 'Row ' + ((top + at) / 30 | 0) : 'Loading…') + '</div>').join(''); };
    (g.onscroll = draw)();</script>`,
    { more: after(300, '') },
  );
  assert.deepEqual(
    (await sheetOf(page, '--all')).rows,
    count(100, (at) => [`Row ${Math.floor(at / 30)}`]),
  );
});

const ENDLESS = `<ul id=l></ul><div id=end style=height:1px></div><footer style=height:2000px></footer><script>let n = 0;
  const add = () => l.insertAdjacentHTML('beforeend', ('<li style=height:90px><p>Post</p><p>' + n++ + '</p>').repeat(15)); add();
  new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && n < 4 && fetch('page' + n).then((reply) => reply.ok && add())).observe(end)</script>`;

test('an endless list is scrolled to its end, and one that fails on the way keeps what it has', async () => {
  const whole = await world.open(ENDLESS, { page1: '', page2: after(1500, ''), page3: '' });
  const reply = assertVerdict(await whole.do('table', '--all'), 'succeeded', /60 of 60 rows/);
  assert.deepEqual(
    csvOf(reply),
    count(60, (at) => `Post,${Math.floor(at / 15)}`),
  );
  const file = path.join(scratch(), 'a.csv');
  const limited = await world.open(ENDLESS, { page1: '', page2: { status: 429 } });
  assertVerdict(
    await limited.do('table', '--all', '--out', file),
    'uncertain',
    /30 of an unknown number of rows; cut short: .*429/,
  );
  assert.equal(fs.readFileSync(file, 'utf8').split('\r\n').length, 31);
  const hung = await world.open(ENDLESS, { page1: () => new Promise(() => {}) });
  assertVerdict(await hung.do('table', '--all', '--timeout', '3s'), 'uncertain', /15 of .*--timeout[\s\S]*Post,0/);
});

const sheet = (cells, pager) =>
  `${pager}<table><tr><th>Id<th>Kind${cells.map((cell) => `<tr><td>${cell}<td>x`).join('')}</table>${pager}`;
const link = (to) => `<p><a href=${to}>Next</a></p>`;

test('pages are followed to the last, equal ones too, and that replays', async () => {
  const page = await world.open(sheet([1, 1], link(2)), {
    2: sheet([1, 1], link(3)),
    3: sheet([1, 2], link(4)),
    4: sheet([3], ''),
  });
  const next = refOf(await page.observe(), 'Next');
  const reply = assertVerdict(await page.do('table', '--next', next), 'succeeded', /7 of 7 rows from 4 pages/);
  assert.deepEqual(csvOf(reply), ['Id,Kind', ...[1, 1, 1, 1, 1, 2, 3].map((id) => `${id},x`)]);
  const script = (await world.client('history', '--tab', page.tab, '--batch', '-')).out;
  assert.match((await world.client('batch', { input: `${script}close tab1` })).out, /7 of 7 rows/);
  assert.equal(page.received('4').length, 2);
});

test('paging ends when nothing is new, and is cut short by a wall', async () => {
  const round = await world.open(sheet([1, 2], link(2)), { 2: sheet([3, 4], link('.')) });
  assertRefused(await round.do('table', '--next', 'Onward'), 'not_found');
  assertVerdict(await round.do('table', '--next', 'Next'), 'succeeded', /4 of 4 rows from 2 pages/);
  const more = await world.open(
    `${sheet([1, 2], '')}<button onclick="document.querySelector('tbody').innerHTML += '<tr><td>3<td>x'; this.disabled = log.push(1) > 1">More</button>`,
  );
  assert.deepEqual((await sheetOf(more, '--next', 'More')).rows.join(' '), '1,x 2,x 3,x 3,x');
  const walled = await world.open(sheet([1, 2], link(2)), {
    2: '<form><input name=user><input type=password><button>Sign in</button></form>',
  });
  assertVerdict(await walled.do('table', '--next', 'Next'), 'uncertain', /2 of an unknown .*sign-in[\s\S]*\n2,x/);
});

test('rows that come after the click has settled are waited for, and a pager that breaks is uncertain', async () => {
  const paged = async (onNext) => {
    const page =
      await world.open(`${sheet([1, 2], '')}<button id=n onclick="${onNext}">Next</button><script>const t = document.querySelector('table');
      const show = (rows) => t.innerHTML = '<tr><th>Id<th>Kind<tr>' + rows, draw = () => show('<td>3<td>x')</script>`);
    return page.do('table', '--next', 'Next');
  };
  for (const meanwhile of ['', "show('<td colspan=2>Loading…')"])
    assertVerdict(
      await paged(`n.disabled = true; setTimeout(draw, 1600); ${meanwhile}`),
      'succeeded',
      /3 of 3[\s\S]*\n2,x\n3,x\n/,
    );
  assertVerdict(await paged('n.disabled = true'), 'uncertain', /2 of an unknown .*same rows/);
  assertVerdict(await paged('if (log.push(1) > 1) missing(); draw()'), 'uncertain', /3 of an unknown .*threw an error/);
});

test("a CSS grid's rows, a header that is repeated, and what only a hover or a screen reader shows", async () => {
  const row = (at) =>
    `<div class=r style=display:contents><div class=a><a href=#>f${at}</a> kept</div><div class=b>${at} KB</div></div>`;
  const grid = await world.open(
    `<div style="display:grid; grid-template-columns: 1fr 1fr">${count(3, row).join('')}</div>`,
  );
  assert.deepEqual(
    csvOf(await grid.do('table')),
    count(3, (at) => `f${at} kept,${at} KB`),
  );

  assert.match((await grid.do('table', 'f1')).out, /^3 of 3 rows/);

  const head = '<tr><td><input type=checkbox><th><a href=#>Title <span class=s>Sort ascending.</span></a><th>State';
  const page = await world.open(`<style>.s { position: absolute; width: 1px; height: 1px; overflow: hidden }</style>
    <table><thead>${head}<tbody><tr><td><input type=checkbox><td>Order <a href=#>77</a> <button aria-label=Copy></button><div style="position:relative; left:-9999em"><a href=#>Edit</a> | <a href=#>Trash</a></div>
    <td><span class=s>Paid</span><tfoot>${head}</table>`);
  assert.deepEqual(csvOf(await page.do('table')), ['[ ],Title,State', '[ ],Order 77,Paid']);
  assertRefused(await page.do('click', 'cell "Order 7" "State"'), 'not_found', /columns are .*Title \| State/);
});

test('reading needs read and scrolling act; the socket tells progress, and MCP has the tool', async (t) => {
  const page = await world.open(`<iframe src={other}/inner width=800 height=400></iframe>`, { inner: GRID });
  assert.match((await page.do('table')).out, /^13 of 100 rows/);
  assertRefused(await page.do('table', '--all'), 'not_granted');

  const own = await world.open(sheet([1, 2], ''));
  const raw = await dial(world.hosts()[0].socket, 'default');
  t.after(() => raw.socket.destroy());
  assert.deepEqual((await raw.call('table', { tab: own.tab, all: true, progress: true })).params, { text: '2 rows' });
  const call = await connectMcp(t, world);
  assert.match((await call('table', { tab: own.tab })).text, /Id,Kind\n1,x\n2,x$/);
  assert.match((await call('table', { tab: own.tab, out: '../a.csv' })).text, /^error: bad_value/);
});

// Input reaches what was named, and only that, in a real browser. Each page logs what it got.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertRefused, assertVerdict, NEEDS_DEBUGGER, sharedWorld } from './support/world.js';

const world = sharedWorld();
const LOGS = `<p id=out></p><script>addEventListener('click', ({ target }) => {
  log.push(target.id || target.textContent); out.textContent = 'Did ' + 'x'.repeat(log.length) })</script>`;

for (const mode of [[], ['--trusted']]) {
  const options = mode.length ? NEEDS_DEBUGGER : {};

  test(`a text target aims at its own words ${mode}`, options, async () => {
    const page = await world.open(`<div><span>Forward all</span> <span>Delete</span> <span>Forward</span></div>
      <div style="cursor:pointer;display:flex;justify-content:space-between"><b>Reply</b><b>Spam</b><b>Print</b></div>
      <p><i>Edit</i> or <i>Edit</i></p>${LOGS}`);
    assertVerdict(await page.do('click', '"Delete"', ...mode), 'succeeded', /clicked "Delete"/);
    for (const name of ['"Forward"', '"print"']) assertVerdict(await page.do('click', name, ...mode), 'succeeded');
    assertRefused(await page.do('click', '"Edit"', ...mode), 'ambiguous');
    assert.deepEqual(await page.eval('log'), ['Delete', 'Forward', 'Print']);
  });

  test(`a row's actions are reached however hovering shows them ${mode}`, options, async () => {
    const row = (name) => `<tr><td>${name}<td><button id=off${name} class=off>Move</button>
      <button id=none${name} class=none>Trash</button><button id=unseen${name} class=unseen>Pin</button>`;
    const page = await world.open(`<style>.off { position: relative; left: -9999em } .none { display: none }
      tr:hover .off { position: static } tr:hover .none { display: inline } tr:not(:hover) .unseen { visibility: hidden }
      </style><table>${row('A1')}${row('B2')}</table>${LOGS}`);
    for (const [name, within] of [
      ['Move', 'B2'],
      ['Trash', 'A1'],
      ['Pin', 'B2'],
    ])
      assertVerdict(await page.do('click', `button "${name}"`, '--in', `"${within}"`, ...mode), 'succeeded');
    assert.deepEqual(await page.eval('log'), ['offB2', 'noneA1', 'unseenB2']);
    assertVerdict(await page.do('hover', '"A1"', ...mode), 'succeeded', /~ +button "Trash"/);
    assertRefused(await page.do('click', 'button "Burn"', ...mode), 'not_found');
    assert.equal((await page.do('release')).code, 0);
    assert.equal(await page.eval('document.styleSheets.length'), 1);
  });
}

test("a click on a row goes to none of the row's own buttons", async () => {
  const page = await world.open(`<style>button { flex: 1 } div { display: flex; position: relative }</style>
    <div id=full><button>Keep</button><button>Drop</button></div>
    <div id=row onpointerover="this.children.length || this.insertAdjacentHTML('beforeend', '<button style=position:absolute;inset:0>Drop</button>')">Memo</div>${LOGS}`);
  assertRefused(await page.do('click', 'css=#full'), 'wrong_target', /controls of its own/);
  assertVerdict(await page.do('click', 'css=#row'), 'succeeded');
  assert.deepEqual(await page.eval('log'), ['row']);
});

test('an icon whose label is indented off screen', async () => {
  const page = await world.open(
    `<span id=icon style="display:block;width:24px;text-indent:-9999px">Earlier</span>${LOGS}`,
  );
  assertVerdict(await page.do('click', '"Earlier"'), 'succeeded');
  assert.deepEqual(await page.eval('log'), ['icon']);
});

test('select in a list of links, and on no other button', async () => {
  const page = await world.open(`<a href=#>Date</a><button onclick="log.push('deleted')">Delete</button>
    <div><a id=sort href=# onclick="list.hidden = false">Sort</a><ul id=list hidden><li><a href=#>Name</a><li><a href=#>Date</a></ul></div>
    <script>list.onclick = ({ target }) => { log.push(target.textContent); sort.textContent = 'By ' + log[0]; list.hidden = true }</script>`);
  assertRefused(await page.do('select', '"Delete"', 'Date'), 'wrong_target');
  assertVerdict(await page.do('select', '"Sort"', 'Date'), 'succeeded', /"By Date"/);
  assert.deepEqual(await page.eval('log'), ['Date']);
});

test('a drag that moves or resizes its target, and one that snaps back', async () => {
  const page = await world.open(`<style>div { position: relative; width: 90px; padding: 9px; left: 0 }</style>
    <div id=left>Chip</div><div id=width>Pane</div><div id=top>Fixed</div><script>let held;
    onmousedown = ({ target, x }) => held = { target, x }; onmouseup = () => { document.getElementById('top').style.left = 0; held = null };
    onmousemove = ({ x }) => held && (held.target.style[held.target.id === 'width' ? 'width' : 'left'] = (held.target.id === 'width' ? 90 : 0) + x - held.x + 'px')</script>`);
  assertVerdict(await page.do('drag', '"Chip"', '--by', '120,0'), 'succeeded', /it moved by 120,0/);
  assertVerdict(await page.do('drag', '"Pane"', '--by', '50,0'), 'succeeded', /its size changed by 50,0/);
  assertVerdict(await page.do('drag', '"Fixed"', '--by', '50,0'), 'uncertain');
});

test('text that becomes chips, unless one is lost', async () => {
  const page = await world.open(`<ul id=l></ul><input aria-label=Tags
    oninput="if (value.endsWith(',')) { if (value !== 'spam,') l.innerHTML += '<li>' + value.slice(0, -1); value = '' }">`);
  assertVerdict(await page.do('type', '"Tags"', 'q4,report,'), 'succeeded');
  assertVerdict(await page.do('type', '"Tags"', 'tea,spam,'), 'uncertain');
  assert.equal(await page.eval('l.textContent'), 'q4reporttea');
});

test('a code in unlabelled boxes is for the user, and is masked; an address in four is not', async () => {
  const boxes = (count, between) =>
    Array(count).fill('<input style=width:30px oninput="this.nextElementSibling?.focus()">').join(between);
  const page = await world.open('<a href=code>Code</a><a href=address>Address</a>', {
    code: `<p>${boxes(6, ' ')}</p>`,
    address: `<p>${boxes(4, '.')}</p>`,
  });
  assertVerdict(await page.do('click', '"Address"'), 'succeeded');
  assertVerdict(await page.do('navigate', 'back'), 'succeeded');
  assertVerdict(await page.do('click', '"Code"'), 'needs_human', /one-time code/);
  const { out } = assertVerdict(await page.do('type', 'css=input:first-child', '482913'), 'succeeded');
  assert.equal(
    await page.eval('[...document.querySelectorAll("input")].map((box) => box.value).join("")', 'code'),
    '482913',
  );
  assert.doesNotMatch(out + (await page.observe()), /= "\d/);
});

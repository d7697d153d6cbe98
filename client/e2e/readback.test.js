// What a field, box or list holds after an action decides its verdict.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertRefused, assertVerdict, NEEDS_DEBUGGER, sharedWorld } from './support/world.js';

const world = sharedWorld();

test('a value that is cut or changed back is uncertain; formatting and echoes are not', async () => {
  const page =
    await world.open(`<input aria-label=Short maxlength=3><input aria-label=Back onchange="setTimeout(() => this.value = '', 200)">
    <input aria-label=Sum onblur="this.value = '$' + Number(this.value).toFixed(2)"><input aria-label=Term oninput="out.textContent += this.value; this.value = ''"><p id=out></p>
    <input aria-label=City oninput="clearTimeout(window.t); t = setTimeout(() => hints.innerHTML = '<div role=option>Oslo</div>', 300)"><div id=hints role=listbox></div>`);
  assertVerdict(await page.do('fill', '"Short"', 'abcdef'), 'uncertain', /reads back as "abc"/);
  assertVerdict(await page.do('fill', '"Back"', 'x'), 'uncertain');
  assertVerdict(await page.do('fill', '"Sum"', '25'), 'succeeded', /\$25\.00/);
  assertVerdict(await page.do('type', '"Term"', 'ls -l'), 'succeeded');
  assertVerdict(await page.do('type', '"City"', 'Os'), 'succeeded', /option "Oslo" @e/);
});

test('what a field holds is judged even when it is redrawn, secret or full', async () => {
  const page =
    await world.open(`<p id=cart><input aria-label=Count onchange="cart.innerHTML = '<input aria-label=Count value=10>'"></p>
    <input placeholder=CVV maxlength=3 value=123><div role=listbox aria-label=Tags><p role=option aria-selected=true onclick="log.push(1)">Red</p></div>`);
  assertVerdict(await page.do('fill', '"Count"', '99'), 'uncertain', /reads back as "10"/);
  assert.doesNotMatch(assertVerdict(await page.do('type', '"CVV"', '3'), 'uncertain').out, /123"/);
  assertVerdict(await page.do('select', '"Tags"', 'Red'), 'succeeded', /already so/);
  assert.deepEqual(await page.eval('log'), []);
});

test('a choice that the page takes back is uncertain, however it is drawn', async () => {
  const page = await world.open(`<div id=form></div><script>
      const draw = (why) => form.innerHTML = \`<label><input type=checkbox onchange="draw('Not here')">Express</label>
        <select aria-label=Size onchange="draw('Sold out')"><option>S<option>M</select><p>\${why}\`;
      draw('');
    </script><button id=plan role=combobox aria-label=Plan aria-expanded=false onclick="list.hidden = false">Free</button>
    <ul id=list role=listbox hidden onclick="this.hidden = true"><li role=option>Pro<li role=option onclick="plan.textContent = 'Team'">Team</ul>`);
  assertVerdict(await page.do('check', '"Express"'), 'uncertain', /still unchecked/);
  assertVerdict(await page.do('select', '"Size"', 'M'), 'uncertain', /changed the selection back/);
  assertVerdict(await page.do('select', '"Plan"', 'Pro'), 'uncertain', /nothing shows the choice/);
  assertVerdict(await page.do('select', '"Plan"', 'Team'), 'succeeded');
});

test('select takes items without a role that came with the opening of the list', async () => {
  const page =
    await world.open(`<p onclick="log.push('wrong')">Plum</p><input id=f role=combobox aria-label=Fruit readonly onclick="menu.hidden = false">
    <div id=menu hidden><p onclick="log.push(f.value = 'Fig'); menu.hidden = true">Fig<p onclick="log.push(f.value = 'Plum'); menu.hidden = true">Plum</div>`);
  assertVerdict(await page.do('select', '"Fruit"', 'Plum'), 'succeeded', /= "Plum"/);
  assert.deepEqual(await page.eval('log'), ['Plum']);
});

test('a refusal that quotes the value, or a search for part of it, is no echo', async () => {
  const page =
    await world.open(`<input aria-label=Mail onchange="out.textContent = this.value + ' is no address'; this.value = ''">
    <input aria-label=Tag onchange="tags.append(Object.assign(document.createElement('li'), { textContent: this.value + ' ×' })); this.value = ''">
    <input aria-label=Search maxlength=3 onkeydown="if (event.key === 'Enter') out.textContent = 'Results for ' + this.value"><p id=out></p><ul id=tags></ul>`);
  assertVerdict(await page.do('fill', '"Mail"', 'ann@x'), 'uncertain', /reads back as ""/);
  assertVerdict(await page.do('fill', '"Tag"', 'green'), 'succeeded');
  assertVerdict(await page.do('type', '"Search"', 'abcdef\n'), 'uncertain', /reads back as "abc"/);
});

test("a worker's answer and a timer that the page kept are waited for", async () => {
  const page = await world.open(
    `<script>const later = setTimeout.bind(window), worker = new Worker('w.js'); worker.onmessage = () => window.box && (box.checked = false)</script>
    <input id=box type=checkbox aria-label=Public onchange="worker.postMessage(1)"><input aria-label=Title value=old oninput="later(() => this.value = 'old', 200)">`,
    {
      'w.js': {
        body: 'onmessage = () => setTimeout(postMessage, 100, 1); postMessage(0)',
        headers: { 'content-type': 'text/javascript' },
      },
    },
  );
  await page.eval(
    'new Promise((resolve) => { worker.addEventListener("message", () => resolve()); worker.postMessage(0) })',
  );
  assertVerdict(await page.do('check', '"Public"'), 'uncertain', /still unchecked/);
  assertVerdict(await page.do('fill', '"Title"', 'new'), 'uncertain', /reads back as "old"/);
});

test('fill reaches a filter that listens for keys, and a slider that tells its app only when a gesture ends', async () => {
  const page = await world.open(`<input aria-label=Filter onkeyup="log.push(this.value)">
    <div style="padding:9px"><input type=range aria-label=Hours max=10 value=4 style="opacity:0" onchange="log.push('change')" onkeyup="log.push(this.value)"></div>`);
  for (const [name, value] of [
    ['"Filter"', 'tea'],
    ['"Hours"', '7'],
    ['"Hours"', '0'],
  ])
    assertVerdict(await page.do('fill', name, value), 'succeeded');
  assert.deepEqual(await page.eval('log'), ['tea', 'change', '7', 'change', '0']);
});

test('text for a field without a caret never lands in the last one that had it', async (t) => {
  const page = await world.open(
    '<input id=first aria-label=Title><input type=range aria-label=Hours><input type=date aria-label=Due>',
  );
  assertVerdict(await page.do('type', '"Title"', 'Tea'), 'succeeded');
  for (const verb of ['type', 'paste']) assertRefused(await page.do(verb, '"Due"', '5'), 'wrong_target', /use fill/);
  await page.do('press', '5', '"Due"');
  assert.equal(await page.eval('first.value'), 'Tea');
  await t.test('with --trusted', NEEDS_DEBUGGER, async () => {
    assertRefused(await page.do('fill', '"Hours"', '5', '--trusted'), 'wrong_target', /without trusted input/);
    assertVerdict(
      await page.do('fill', '"Title"', 'Mate', '--trusted'),
      'succeeded',
      /~ textbox "Title" @e\d+ = "Mate"/,
    );
  });
});

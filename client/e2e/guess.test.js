// A target that is a guess reaches what a person would mean by it, or is refused.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertRefused, assertVerdict, sharedWorld, skipInFirefox } from './support/world.js';

const world = sharedWorld();

test('words mean the control in a modal layer, and are refused beside one that leaves the page open', async () => {
  const page =
    await world.open(`<button onclick="log.push('page'); this.after('Asked'); veil.hidden = false">Delete</button>
    <p style=height:99vh>Text</p><div id=veil hidden style="position:fixed;inset:0;background:#0008">
    <p style=background:#fff>Sure? <button onclick="log.push('layer'); veil.hidden = true">Delete</button></div>`);
  assert.equal((await page.quietly('click Delete', 'click Delete')).code, 0);
  await page.eval("veil.hidden = false; veil.style.inset = '30%'");
  assertRefused(await page.do('click', 'Delete'), 'ambiguous');
  assert.deepEqual(await page.eval('log'), ['page', 'layer']);
});

test('a label reaches a field that a placeholder names, and a part of a hint its control', async () => {
  const page = await world.open(`<div>Summary</div><input id=f placeholder="What did you do?">
    <p><b onclick="log.push('tile'); this.remove()" class=tile style="display:inline-block;width:20px;height:20px;background:purple"></b></p>
    <button style="position:fixed;top:200vh">Lost</button>`);
  assertVerdict(await page.do('fill', 'Summary', 'Review'), 'succeeded');
  assertVerdict(await page.do('click', '#800080'), 'succeeded');
  assertRefused(await page.do('click', 'Lost'), 'not_visible', /puts it off the screen/);
  assert.deepEqual(await page.eval('[f.value, log]'), ['Review', ['tile']]);
});

test('a second guess is used only beyond doubt, and a near name is only offered', async () => {
  const button = (name) => `<button onclick="log.push('${name}'); this.remove()">${name}</button>`;
  const page = await world.open(
    `<p>Save your work.</p>${['Apply', 'Update', 'Make a payment', 'A|B', 'B'].map(button).join('')}`,
  );
  assertRefused(await page.do('click', 'Save|Update|Apply'), 'ambiguous', /"Apply".*"Update"/s);
  assert.equal((await page.quietly('click Update|Apply', 'click Save|Apply', 'click A|B')).code, 0);
  const near = await page.quietly('click "Make payment"');
  assert.match(near.err, /not_found.*\n {2}button "Make a payment" @e/);
  assert.equal(near.out, '');
  assert.deepEqual(await page.eval('log'), ['Update', 'Apply', 'A|B']);
});

test('--in reaches the block that a text names, and never a block that has other words', async () => {
  const edit = (what) => `<button onclick="log.push('${what}'); this.after('!')">Edit</button>`;
  const page =
    await world.open(`<nav><a href=#>Limit</a></nav><section><div>Limit</div><div>400 ${edit('limit')}</div></section>
    <h2>People</h2><div><p>Ada</p><span><a href=#>Bo</a> ${edit('Bo')}</span></div>
    <ul><li>Tea <button>Actions</button><li>Milk <button>Actions</button></ul>`);
  assertVerdict(await page.do('click', 'Edit', '--in', 'Limit'), 'succeeded');
  assertRefused(await page.do('click', 'Edit', '--in', 'Ada'), 'not_found');
  assertRefused(
    await page.do('click', 'Edit', '--in', 'Milk'),
    'not_found',
    /Edit in "Milk"\n {2}button "Actions" @e\d+ in "Milk"/,
  );
  assert.deepEqual(await page.eval('log'), ['limit']);
});

test('any words on the line of a row reach it, and like texts are offered with their rows', async () => {
  const badge = (parts) => `<div class=badge>${parts.map((part) => `<div>${part}</div>`).join('')}</div>`;
  const card = (name, ...badges) =>
    `<div class=card><div>${name}</div><div>Open</div><div>${badges.map(badge).join('')}</div>
    <button onclick="log.push('${name}'); this.ariaPressed = this.ariaPressed !== 'true'">Edit</button></div>`;
  const page = await world.open(
    card('Login', ['type', 'bug'], ['area', 'web']) +
      card('Search', ['type', 'task'], ['area', 'database']) +
      card('Order', ['Milk', '$2'], ['Tea', '$3']),
  );
  assert.match(await page.observe(), /"Search \| Open \| type task \| area database"/);
  const { code, all } = await page.quietly('click Edit --in "area database"', 'click Edit --in bug');
  assert.equal(code, 0, all);
  assertRefused(await page.do('click', 'Open'), 'ambiguous', /"Open" @e\d+ in "Login"\n {2}"Open" @e\d+ in "Search"/);
  assertRefused(await page.do('click', 'Edit', '--in', 'area'), 'ambiguous');
  assertRefused(await page.do('click', 'Edit', '--in', 'Milk'), 'not_found');
  assert.deepEqual(await page.eval('log'), ['Search', 'Login']);
});

test('a verb that needs a box or a field finds it by the words beside it', async () => {
  const item = (name) =>
    `<div style="display:flex;cursor:pointer"><input type=checkbox id=${name}><span>${name}</span></div>`;
  const setting = (name) =>
    `<div class=setting><div>${name}</div><div>Show ${name}</div><input type=checkbox id=${name}></div>`;
  const page = await world.open(`${['Homework', 'Work'].map(item).join('')}<hr>${['Tips', 'News'].map(setting).join('')}
    <p><input type=checkbox id=Tea> Tea <input type=checkbox id=Milk> Milk</p>
    <div>Note text *</div><input id=f placeholder="Write here"><button>Add note</button>`);
  assert.equal(
    (await page.quietly('check Work', 'check "Show News"', 'check Tea', 'fill Memo|Note hi', 'fill Note hello')).code,
    0,
  );
  const state = "[[...document.querySelectorAll(':checked')].map(({ id }) => id), f.value]";
  assert.deepEqual(await page.eval(state), [['Work', 'News', 'Tea'], 'hello']);
});

test('a guess never lands on a look-alike', async () => {
  const button = (name, more = '') =>
    `<button ${more} onclick="log.push('${name}'); this.remove()">${more ? '' : name}</button>`;
  const icon = (name) => button(name, `class=icon-${name} style=width:30px;height:30px`);
  const page =
    await world.open(`${['Discard unsaved changes', 'Approve', 'Approve with changes', 'Update', '-10'].map((name) => button(name)).join('')}
    ${['credit-card', 'unlock'].map(icon).join('')}<hr>
    <section><div><span>#1041</span> <span>$5</span></div><p><span>#1042</span> <span>$7</span> ${button('Refund')}</p></section>
    <div>Email: ada@example.com</div><input placeholder=Phone><div>Fax number</div><label>City <input></label>`);
  assert.match((await page.quietly('click Save|Update', 'click 10')).out, /"Update".*"-10"/s);
  for (const words of [['Edit'], ['lock'], ['sav|OK'], ['Refund', '--in', '1041']])
    assertRefused(await page.do('click', ...words), 'not_found');
  assertRefused(await page.do('click', 'Modify|Approve'), 'ambiguous');
  for (const label of ['Email', 'Fax number']) assertRefused(await page.do('fill', label, 'x'), 'wrong_target');
  assert.deepEqual(await page.eval('log'), ['Update', '-10']);
});

test('a menu above a modal layer is not taken for the page under it', async () => {
  const page = await world.open(`<p>Page</p><div style="position:fixed;inset:0;background:#0008">
    <p style="background:#fff;margin:100px">Project <button>Delete</button></div>
    <div style="position:fixed;top:200px;left:150px;background:#fff"><button>Delete</button></div>`);
  assertRefused(await page.do('click', 'Delete'), 'ambiguous');
});

test('select brings a list into view that its pane clips away', async () => {
  const names = ['Consulting by the hour', 'Development by the day', 'Support by the month'];
  const page = await world.open(`<div style="overflow:hidden;height:32px"><div style=position:relative>
    <button id=s style=height:30px onclick="l.hidden = false">Choose an item…</button>
    <div id=l hidden style="position:absolute;top:40px;cursor:pointer" onclick="s.textContent = event.target.textContent; l.hidden = true">
    ${names.map((name) => `<div onclick=0>${name}</div>`).join('')}</div></div></div>`);
  await page.eval('l.hidden = false');
  assert.equal((await page.observe()).match(/clickable @e\d+ \(its text is out of view\)$/gm)?.length, 3);
  await page.eval('l.hidden = true');
  assertVerdict(await page.do('select', 'Choose an item…', names[1]), 'succeeded');
  assert.equal(await page.eval('s.textContent'), names[1]);
});

test('a label or a hint reaches its drawn switch, and a name may lack its signs', async () => {
  const toggle = (name) => `<span class=toggle onclick="log.push('${name}'); this.classList.toggle('on')"></span>`;
  const page =
    await world.open(`<style>.toggle { display: inline-block; width: 30px; height: 20px; cursor: pointer } .on { background: green }</style>
    <section>Alerts ${toggle('Alerts')}</section><h2>Radios</h2><nav>${['Wifi', 'Bluetooth'].map((name) => `${toggle(name)} ${name}`).join('<br>')}</nav>
    ${['type bug', 'C++ guide'].map((name) => `<button onclick="log.push('${name}'); this.remove()">${name}</button>`).join('')}`);
  const { code, all } = await page.quietly('click Alerts', `click 'hint "Wifi"'`, 'click type::bug');
  assert.equal(code, 0, all);
  assertRefused(await page.do('click', 'C# guide'), 'not_found');
  assert.deepEqual(await page.eval('log'), ['Alerts', 'Wifi', 'type bug']);
});

test('words that stand on the page reach a longer name only in a modal layer', async () => {
  const page = await world.open(`<h2>Notes</h2><input id=s aria-label="Search notes">
    <p><span>Plan</span> <button onclick="log.push('cancel')">Cancel</button><ul hidden><li>Why<li>When</ul>
    <div id=veil hidden style="position:fixed;inset:0;background:#0008"><p style=background:#fff><input id=f aria-label="Your notes"></div>`);
  assertRefused(await page.do('fill', 'Notes', 'private'), 'wrong_target');
  assertRefused(await page.do('select', 'Plan', 'Pro'), 'wrong_target');
  await page.eval('veil.hidden = false');
  assertVerdict(await page.do('fill', 'Notes', 'private'), 'succeeded');
  assert.deepEqual(await page.eval('[s.value, f.value, log]'), ['', 'private', []]);
});

test('a box whose click the page cancels says so', async () => {
  const page = await world.open('<label><input type=checkbox id=b onclick="return false"> Tips</label>');
  assertVerdict(await page.do('check', 'Tips'), 'uncertain', /still unchecked, as the page cancelled the click/);
  assertVerdict(await page.do('click', 'Tips'), 'uncertain', /the page cancelled the click/);
  assert.equal(await page.eval('b.checked'), false);
});

test('Mod+a selects a number', skipInFirefox("Firefox does not tell a number field's selection"), async () => {
  const page = await world.open('<input type=number aria-label=Count id=n value=12>');
  assert.equal((await page.quietly('click Count', 'press Mod+a', 'type Count 7')).code, 0);
  assert.equal(await page.eval('n.value'), '7');
});

test('select by a label opens the list beside it, and not the label', async () => {
  const page =
    await world.open(`<div><div>Size</div><div id=s role=combobox tabindex=0 aria-expanded=false style=height:20px
    onclick="l.hidden = false; ariaExpanded = true"></div></div>
    <div id=l role=listbox hidden onclick="s.textContent = event.target.textContent; l.hidden = true; s.ariaExpanded = false">
    <div role=option>Small</div><div role=option>Large</div></div>`);
  assertVerdict(await page.do('select', 'Size', 'Large'), 'succeeded');
  assert.equal(await page.eval('s.textContent'), 'Large');
});

test("a write that lacks a word does not blame only the tab's name", async () => {
  assertRefused(
    await world.client('type', 'shop', 'hello'),
    'usage',
    /name its tab; if this one does, another argument/,
  );
});

test('a long name is no near miss', async () => {
  const page = await world.open('<button>Add a CSV export for issue lists</button><button>Edit the list</button>');
  assertRefused(await page.do('click', 'Edit list'), 'not_found', /"Edit the list"/);
  assertRefused(await page.do('click', 'Add list'), 'not_found', /Add list\nnext: observe/);
});

test('words that fit two things are refused, however likely one seems', async () => {
  const row = (name) =>
    `<div class=row style=cursor:pointer onclick="log.push(event.target.textContent)"><input type=checkbox><div>${name}</div><div>Decline invitation</div><div>Accept invitation</div></div>`;
  const page =
    await world.open(`<a href=#>orders_db PostgreSQL</a> <button onclick="log.push('drop')">Drop orders_db</button>
    <div>${row('Ada')}${row('Bo')}</div><input aria-label=Password id=p>
    <div id=veil hidden style="position:fixed;inset:0;background:#0008"><div style=background:#fff>
    <div>Forgot your password? Ask us</div><input id=m placeholder=Message></div></div>`);
  assertRefused(await page.do('click', 'orders_db'), 'ambiguous');
  assertRefused(await page.do('click', 'invitation', '--in', 'Ada'), 'ambiguous');
  await page.eval('veil.hidden = false');
  assertRefused(await page.do('fill', 'Password', 'private'), 'covered');
  assert.deepEqual(await page.eval('[log, m.value]'), [[], '']);
  assert.match(await page.observe('--terse'), /\nmore @e\d+ \(the page behind\)/);
});

test("--in reaches a list's last row, if the agent knew it as a row", async () => {
  const card = (name) => `<div class=card><div>${name}</div><div>Since May</div><button>Edit</button>
    <button onclick="log.push('${name}'); this.parentNode.remove()">Delete</button></div>`;
  const page = await world.open(
    `<div>${['Ada', 'Bo'].map(card).join('')}</div><h2>Others</h2><div>${card('Cy')}</div>`,
  );
  await page.observe();
  const { code, all } = await page.quietly('click Delete --in Ada', 'click Delete --in Bo');
  assert.equal(code, 0, all);
  assertRefused(await page.do('click', 'Delete', '--in', 'Cy'), 'not_found');
  assert.deepEqual(await page.eval('log'), ['Ada', 'Bo']);
});

test("--in does not take a list's own control for its last row's", async () => {
  const member = (name) =>
    `<div class=member><div>${name}</div><div>Member</div><button onclick="this.parentNode.remove(); document.querySelector('.member button').remove()">Remove</button></div>`;
  const page = await world.open(
    `<div>${member('Ada')}${member('Bo')}<button onclick="log.push('team')">Remove team</button></div>`,
  );
  await page.observe();
  const { err } = await page.quietly('click Remove --in Ada', 'click Remove --in Bo');
  assert.match(err, /not_found: line 2/);
  assert.deepEqual(await page.eval('log'), []);
});

test('select of what a list already shows succeeds, though the page draws the list anew', async () => {
  const page = await world.open(`<div id=form></div><script>
    const draw = () => { form.innerHTML = '<button onclick="this.nextSibling.hidden = false">Large ▾</button><div hidden>' +
      ['Small', 'Large'].map((size) => '<div style=cursor:pointer onclick="log.push(this.textContent); draw()">' + size + '</div>').join('') + '</div>'; };
    draw();</script>`);
  assertVerdict(await page.do('select', 'Large ▾', 'Large'), 'succeeded');
  assertVerdict(await page.do('select', 'Large ▾', 'Small'), 'uncertain', /nothing shows the choice/);
  assert.deepEqual(await page.eval('log'), ['Large', 'Small']);
});

test('a click on the backdrop that a refusal names goes to it, and not to what it holds', async () => {
  const page = await world.open(`<button>Play</button>
    <div style="position:fixed;inset:0;background:#0008;display:grid;place-items:center" onclick="log.push(event.target.id); this.remove()" id=backdrop>
    <div style=background:#fff><h2>Insert</h2><div id=stamp style=cursor:pointer;padding:60px>Stamp</div></div></div>`);
  const [cover] = (await page.do('click', 'Play')).err.match(/(?<=covered by .*@)e\d+/);
  assertVerdict(await page.do('click', cover), 'succeeded');
  assert.deepEqual(await page.eval('log'), ['backdrop']);
});

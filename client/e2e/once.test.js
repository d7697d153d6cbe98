// Replies say a thing once, and leave out nothing that a person would see.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertRefused, assertVerdict, refOf, sharedWorld } from './support/world.js';

const world = sharedWorld();

/** Nine seconds of silence, as an address. */
function sound() {
  const wave = Buffer.alloc(44 + 8000 * 9, 128);
  wave.write('RIFF\0\0\0\0WAVEfmt ');
  for (const [at, value] of [
    [4, wave.length - 8],
    [16, 16],
    [20, 0x10001],
    [24, 8000],
    [28, 8000],
    [32, 0x80001],
    [40, wave.length - 44],
  ])
    wave.writeUInt32LE(value, at);
  wave.write('data', 36);
  return `data:audio/wav;base64,${wave.toString('base64')}`;
}

test('what only looks or places say is in the lines', async () => {
  const page =
    await world.open(`<style>.line { display: grid; grid-template-columns: repeat(3, 99px) } i, .tile { display: inline-block; width: 20px; height: 20px }
    .tab, .toggle, .tile { cursor: pointer } .toggle { height: 20px } .old { text-decoration: line-through }</style>
    <p><span class=old>$50</span> $40 for 10<sup><b>3</b></sup></p>
    <section><div class=line><div>Rent</div><div>900</div><div></div></div><div class=line><div>Pay</div><div><span></span></div><div>900</div></div></section>
    <ul><li>Offer <i class=icon-attachment></i><li>Memo <i title=Closed></i><i title=hunter22x></i></ul>
    <p><span class="tab active">Open</span> <span class=tab>Done</span></p><section>Alerts <div class=toggle></div></section>
    <table><tr><th>Item<th>Count<th>CVV<tr><td>Tea<td><input><td><input value=737></table>
    <p><b class=tile style=background:purple></b><b class=tile style=background:lime></b></p>
    <button><i class="fa fa-bold"></i></button><a href=#><img alt=Home src=x width=9 height=9> Home</a>`);
  assert.deepEqual((await page.lines('--all')).split('\n'), [
    '"~~$50~~ $40 for 10^3"',
    'row "Rent | 900 | "',
    'row "Pay |  | 900"',
    '"Offer"',
    'img hint "attachment"',
    '"Memo"',
    'img "Closed"',
    'clickable "Open" @e [selected]',
    'clickable "Done" @e',
    '"Alerts"',
    'clickable @e [off] hint "Alerts"',
    'table @e',
    '  row "Item | Count | CVV"',
    '  row @e',
    '    "Tea"',
    '    textbox @e hint "Count"',
    '    textbox @e = [secret] hint "CVV"',
    'clickable @e hint "tile #800080"',
    'clickable @e hint "tile #00ff00"',
    'button @e hint "bold"',
    'link "Home" @e',
  ]);
});

test('a plain container is a scope, for keys too, and a miss says why it may be one', async () => {
  const page = await world.open(`<div id=a><input aria-label=Note onkeydown="log.push('a'); value = 1"></div>
    <div id=b><input aria-label=Note onkeydown="log.push('b'); value = 1"></div>
    <div style="height:99px;overflow:auto"><div style=height:9000px>${'<p>Row'.repeat(8)}</div></div>`);
  assert.equal(await page.lines('--in', 'css=#b'), 'textbox "Note" @e');
  assertVerdict(await page.do('press', 'Enter', '--in', 'css=#b'), 'succeeded');
  assert.deepEqual(await page.eval('log'), ['b']);
  assertRefused(await page.do('click', 'Tea'), 'not_found', /draws only some of its rows/);
  await page.eval("a.ariaBusy = 'true'");
  assert.match(await page.lines('--find', 'Tea'), /still loading/);
});

test("a player's own controls work, and a label reaches its field or its drawn list", async () => {
  const page = await world.open(`<audio id=a controls src="${sound()}"></audio><div><div>Prefix</div><input id=f></div>
    <div>Size</div><button id=s onclick="l.hidden = false">Small ▾</button>
    <div id=l hidden onclick="s.textContent = event.target.textContent + ' ▾'; l.hidden = true"><button>Small</button><button>Large</button></div>`);
  await page.eval('a.readyState || new Promise((loaded) => { a.onloadedmetadata = () => loaded() })');
  for (const step of [
    ['click', 'Mute'],
    ['fill', 'Seek', '4'],
    ['fill', 'Prefix', 'INV'],
    ['select', 'Size', 'Large'],
  ])
    assertVerdict(await page.do(...step), 'succeeded');
  assert.deepEqual(await page.eval('[a.muted, a.currentTime, f.value, s.textContent]'), [true, 4, 'INV', 'Large ▾']);
});

test('quiet replies keep their changes for one net diff, and a known menu is one line', async () => {
  const menu = '<nav><a href=second>One</a><a href=#2>Two</a><a href=#3 onclick="log.push(3)">Three</a></nav>';
  const counter = '<button onclick="n.textContent = n.textContent + \'x\'">Add</button><p id=n>x</p>';
  const page = await world.open(menu + counter, { second: `${menu}<h1>Second</h1>` });
  assert.match((await page.do('click', 'Add', '--quiet')).out, /^succeeded: [^\n]*\ntab \w+ state s\d+\n$/);
  assert.equal(await page.lines('--diff'), '+ "xx"\n- "x"');
  const { out } = await world.client('batch', '--quiet', { input: `click ${page.tab} Add\n`.repeat(2) });
  assert.match(out, /^(succeeded: clicked\n){2}\+ "xxxx"\n- "xx"\n$/);
  const second = assertVerdict(
    await page.do('click', 'One'),
    'succeeded',
    /\nnavigation @e\d+ \(as before\) … 3 more inside\nheading "Second"\n$/,
  );
  assertVerdict(await page.do('click', 'Three', '--in', refOf(second.out, 'navigation')), 'succeeded');
  assert.deepEqual(await page.eval('log', 'second'), [3]);
});

test('a quiet batch gives names in place of refs, and answers a wrong guess with the page', async () => {
  const menu = ['Orders', 'Stock', 'Staff'].map(
    (name) => `<button onclick="log.push('${name}'); this.remove()">${name}</button>`,
  );
  const page = await world.open('<a href=second>Enter</a>', { second: `<main><h1>Shop</h1>${menu.join('')}</main>` });
  const found = await page.quietly('click Ent', 'observe --find Shop');
  assert.match(found.out, /^succeeded: clicked link "Enter"; navigated[^\n]*\ntab \w+ state s\d+ [^\n:]*\/second\n/);
  const missed = await page.quietly('click Invoices');
  assert.match(missed.err, /^error: not_found: line 1.*\nnext: choose from the lines shown so far\n$/);
  assert.match(missed.out, /^heading "Shop"\nbuttons "Orders \| Stock \| Staff"\n$/);
  assert.match((await page.quietly('click Stock')).out, /^succeeded: clicked\n- button "Stock" @e/);
  assert.deepEqual(await page.eval('log', 'second'), ['Stock']);
  assert.match(await page.lines('--terse', '--all'), /^button "Orders" @e$/m);
});

test('a quiet batch leaves out the menu that it found its way in, until a guess fails', async () => {
  const menu = ['Orders', 'Stock', 'Staff', 'Help'].map(
    (name) => `<button onclick="log.push('${name}'); h.textContent = 'All ${name}'">☰ ${name}</button>`,
  );
  const shop = `<nav>${menu.join('')}</nav><main><h1 id=h>Home</h1></main>`;
  const page = await world.open('', { shop });
  const { out } = await world.client('batch', '--quiet', {
    input: `open ${new URL('shop', page.url)} --as shop\nclick shop Stock\n`,
  });
  assert.match(out, /\nnavigation @e\d+ \(as before\)\nheading "All Stock"\n$/);
  const missed = await world.client('batch', '--quiet', '--timeout', '3s', { input: 'click shop Invoices\n' });
  assert.match(missed.out, /☰ Orders \| ☰ Stock \| ☰ Staff \| ☰ Help/);
});

test('a terse view counts the lines that were shown before, and gives what has changed among them', async () => {
  const facts = ['Name', 'Street', 'City', 'Land', 'Phone', 'Fax'].map((name) => `<p id=${name}>${name} of Ada</p>`);
  const page = await world.open(`<h1>Ada</h1><div>${facts.join('')}</div><a href=other>Leave</a>`, {
    other: '<h1>Other</h1><button onclick=history.back()>Back</button>',
  });
  assert.match((await page.quietly('observe')).out, /Name of Ada.*Fax of Ada/);
  const again = (await page.quietly('observe')).out;
  assert.match(again, /^heading "Ada"\nmore @e\d+ \(as before\)\n$/);
  assert.match(await page.lines('--in', refOf(again, 'more')), /Name of Ada.*Fax of Ada/s);
  await page.quietly('click Leave');
  assert.match((await page.quietly('click Back')).out, /\nheading "Ada"\nmore @e\d+ \(as before\)\n$/);
  await page.eval('Fax.remove()');
  assert.match((await page.quietly('observe')).out, /\(as before\)\n"Phone of Ada"\nlink "Leave"\n$/);
  await page.eval("Name.textContent = 'Name of Bo'");
  assert.match((await page.quietly('observe')).out, /^heading "Ada"\n"Name of Bo/);
  assert.doesNotMatch(await page.lines(), /as before/);
});

test('what changed under a layer, or went from a block of its own, is not "as before"', async () => {
  const rows = [...'ABCDEF'].map((name) => `<tr id=${name}><td>User ${name}<td>Oslo`);
  const texts = [...'GHIJK'].map((name) => `<p>Text ${name}</p>`).join('');
  const page =
    await world.open(`<table>${rows.join('')}</table><button onclick="C.remove(); veil.hidden = false">Purge</button>
    ${texts}<section aria-label=Warning><p id=w>Overdue</p></section>
    <div id=veil hidden style="position:fixed;inset:0;background:#0008"><p style=background:#fff>Done <button onclick="veil.hidden = true">Close</button></div>`);
  assert.match((await page.quietly('observe')).out, /User C.*Overdue/s);
  await page.quietly('click Purge', 'observe');
  assert.match((await page.quietly('click Close')).out, /User B[^\n]*\n[^\n]*User D.*as before/s);
  await page.eval('w.remove()');
  assert.match((await page.quietly('observe')).out, /Text K/);
});

test("a cut opens all its rows after a redraw too, and a header's word picks out no row", async () => {
  const row = (name, at) => `<tr><td>Order ${name}<td>${at}%<td><button>Pay</button>`;
  const page = await world.open(
    `<table id=t><tr><th>Name<th>Share<th>${[...'ABCDEFGH'].map(row).join('')}</table>`,
    {},
    '--quiet',
  );
  const cut = refOf(await page.observe('--find', 'Order A|%'), 'more');
  await page.eval('t.innerHTML = t.innerHTML; 0');
  assert.match(await page.lines('--in', cut), /Order B.*Order H[^\n]*$/s);
  await page.eval("t.innerHTML = t.innerHTML.replace('Order D', 'Refund D'); 0");
  assert.match(await page.lines('--in', cut), /Order H.*so lines may be missing\)$/s);
  assert.match(await page.lines('--find', 'Share|%'), /Order A.*Order H/s);
});

test('a field whose text nobody can see does not read as empty', async () => {
  const page = await world.open(
    '<textarea aria-label=Note style="position:fixed;top:200vh">Please bring the blue teapot to us before noon on Friday.</textarea>',
  );
  assert.equal(await page.lines('--all'), 'textbox "Note" @e (its text is unseen)');
});

test('a quiet batch gives the row that it acted on whole', async () => {
  const row = (
    name,
  ) => `<li>${name} <p>The transfer that you asked for on the fifth of March, to your account abroad, is <b>pending</b></p>
    <button onclick="parentNode.querySelector('b').textContent = 'refused'">Submit</button>`;
  const page = await world.open('', { list: `<ul>${['Ada', 'Bo', 'Cy'].map(row).join('')}</ul>` });
  const input = `open ${new URL('list', page.url)} --as list\nclick list Submit --in Bo\n`;
  assert.match((await world.client('batch', '--quiet', { input })).out, /Ada.*…"\n.*\n.*Bo.*is refused".*\n.*Cy.*…"/);
});

test('the drawing of a real box has no state of its own, and a blank in a control no line', async () => {
  const page = await world.open(`<label style=cursor:pointer><input type=checkbox checked aria-label=Tax>
    <span class=toggle-slider onclick=0 style="display:inline-block;width:30px;height:20px"></span></label>
    ${[
      ['Work', 4],
      ['Home', ''],
    ]
      .map(
        ([name, count]) =>
          `<div class=item style="display:flex;cursor:pointer"><div>${name}</div><div style=width:20px>${count}</div></div>`,
      )
      .join('')}`);
  const lines = await page.lines();
  assert.match(lines, /checkbox "Tax" @e \[checked\].*clickable "Home" @e$/s);
  assert.doesNotMatch(lines, /\[off\]/);
});

test('a terse search under a modal layer names the layer', async () => {
  const page = await world.open(`<p>Paid 5</p><div id=veil style="position:fixed;inset:0;background:#0008">
    <div style=background:#fff><h2>Payment</h2><button onclick=veil.remove()>Close</button></div></div>`);
  assert.match(await page.lines('--terse', '--find', 'Paid'), /^"Paid 5".*\n\(still open: heading "Payment"\)$/s);
  assert.match(await page.lines('--terse', '--find', 'Receipt'), /^\(no match.*\n\(still open/);
  assert.match((await page.quietly('click Close', 'observe --find Paid')).out, /\n"Paid 5"\n$/);
});

test('a new page behind an overlay is shown when that goes', async () => {
  const page = await world.open(`<h1>Shop</h1><button>Buy</button><button>Sell</button>
    <div id=veil style="position:fixed;inset:0;background:#0008"><p style=background:#fff>Cookies <button onclick=veil.remove()>OK</button></div>`);
  assert.match(page.opened.out, /\n"Cookies"\nbutton "OK" @e\d+\nmore @e\d+ … 3 more inside$/);
  assertVerdict(await page.do('click', 'OK'), 'succeeded', /\nheading "Shop"\nbutton "Buy"/);
});

test('a reading that takes parts over from the last equals a whole new one', async () => {
  const item = (at) => `<li id=r${at}><p>Order ${at}</p><span class=note>Note</span> <button>Pay</button>`;
  const page =
    await world.open(`<style id=sheet>#r1.on + li .note, :has(#flag) #r3 button { display: none } .wide p::after { content: '!' } #r5 {}</style>
    <p id=clock></p><ul id=list>${Array.from({ length: 90 }, (_, at) => item(at)).join('')}</ul><div id=host><p>Slotted</p></div>
    <script>host.attachShadow({ mode: 'closed' }).innerHTML = '<div><p>Shell</p><slot></slot></div>'</script>`);
  let before = await page.lines('--all');
  for (const change of [
    "r1.className = 'on'",
    "clock.innerHTML = '<b id=flag></b>'",
    "list.className = 'wide'",
    "sheet.sheet.cssRules[2].style.visibility = 'hidden'",
    "r6.querySelector('button').focus()",
    "r7.firstChild.firstChild.data = 'Changed'",
    'const row = r8; row.remove(); row.lastChild.disabled = true; list.prepend(row)',
    "host.firstChild.after('Added')",
    "clock.innerHTML += '<label for=r9b>Label</label>'; r9.lastChild.id = 'r9b'",
    "list.setAttribute('aria-disabled', 'true')",
  ]) {
    await page.eval(`{ ${change}; clock.dataset.at = Math.random() }; 0`);
    const partly = await page.lines('--all');
    assert.notEqual(partly, before, change);
    // A reading of another kind leaves nothing to take over.
    await page.do('read');
    before = await page.lines('--all');
    assert.equal(partly, before, change);
  }
});

test('what comes after a reading is found by the next, wherever it stands', async () => {
  const page = await world.open('<h1>Top</h1><div id=box><input id=f><b id=price>$9</b></div><p id=end>End</p>');
  assert.equal(await page.lines('--all'), 'heading "Top"\ntextbox @e\n"$9"\n"End"');
  for (const [change, lines] of [
    ["end.innerHTML = '<span><label for=f>City</label></span>'", /^heading "Top"\ntextbox "City" @e\n"\$9"\n/],
    ["price.style.textDecoration = 'line-through'", /"~~\$9~~"/],
    ['window.held = end; held.remove()', /^heading "Top"\ntextbox @e\n"~~\$9~~"$/],
    ["held.querySelector('label').textContent = 'Town'; box.before(held)", /\ntextbox "Town" @e\n/],
    ['document.body.replaceChildren(price)', /^"~~\$9~~"$/],
  ]) {
    await page.eval(`${change}; 0`);
    assert.match(await page.lines('--all'), lines);
  }
});

test('two tabs that are read in turn keep their own rows', async () => {
  const list = (name) => `<p>Same</p><p id=p>${name}</p><p>End</p>`;
  const [one, other] = [await world.open(list('One')), await world.open(list('Other'))];
  await one.eval("p.textContent = 'Other'");
  await other.eval('p.remove()');
  for (let round = 0; round < 2; round++)
    assert.deepEqual([await one.lines(), await other.lines()], ['"Same"\n"Other"\n"End"', '"Same"\n"End"']);
});

test('the view of a long table follows its scrolling', async () => {
  const page = await world.open(
    `<table>${Array.from({ length: 900 }, (_, at) => `<tr id=r${at}><td>Order ${at}.<td>Oslo`).join('')}
    <tr style=position:sticky;bottom:0><td>Total<td>9`,
  );
  for (const at of [0, 700, 300]) {
    await page.eval(`r${at}.scrollIntoView()`);
    assert.match(await page.lines('--budget', '1500'), new RegExp(`Order ${at + 2}\\..*Total`, 's'));
  }
});

test('a quiet batch shows its change before it releases the tab', async () => {
  const page = await world.open(`<button onclick="this.after('Saved')">Save</button>`);
  await page.observe();
  const { code, out } = await page.quietly('click Save', 'release');
  assert.equal(code, 0);
  assert.match(out, /^succeeded: clicked\n\+ "Saved"\nreleased tab \w+\n$/);
});

test('a terse search marks where the texts on a line had others beside them', async () => {
  const page = await world.open(['Ada', 'Bo', 'Cy', 'Di', 'Ed', 'Flo', 'Gus'].map((name) => `<p>${name}</p>`).join(''));
  assert.match(await page.observe('--terse', '--find', 'Di'), /\n"… Cy \| Di \| Ed …"\n$/);
  assert.match(await page.observe('--terse', '--find', 'Ada'), /\n"Ada \| Bo …"\n$/);
  await page.eval("document.body.children[2].innerHTML = '<button>Cy</button>'");
  assert.match(await page.observe('--terse', '--find', 'Ada|Gus'), /\n"Ada \| Bo … \| Flo \| Gus"\n$/);
  assert.match(await page.observe('--find', 'Ada'), /\n"Ada"\n"Bo"\n$/);
});

test('a refusal that offers a choice also shows a page that its batch opened', async () => {
  const { url } = world.site.add('<h1>Shop</h1><button>Open orders</button><button>Open returns</button>');
  const { out, err } = await world.client('batch', '--quiet', { input: `open ${url} --as shop\nclick shop Open\n` });
  assert.match(err, /ambiguous/);
  assert.match(out, /heading "Shop"/);
});

test('new settings in a new view are shown, and never passed off as known', async () => {
  const setting = (name) => `<div class=setting><div>${name}</div><input type=checkbox></div>`;
  const names = ['Primary', 'Social', 'Offers', 'Updates', 'Forums'];
  const page =
    await world.open(`<button onclick="pane.innerHTML = next.innerHTML; location.hash = 'inbox'">Inbox</button>
    <div id=pane><p>General</div><template id=next><h2>Tabs</h2><div>${names.map(setting).join('')}</div></template>`);
  const { out } = await page.do('click', 'Inbox');
  assert.deepEqual(out.match(/(?<=^checkbox @e\d+ hint ")\w+/gm), names, out);
});

test('a search finds the words of a badge as its row prints them', async () => {
  const badge = (parts) => `<div class=badge>${parts.map((part) => `<div>${part}</div>`).join('')}</div>`;
  const card = (name, kind) =>
    `<div class=card><div>${name}</div><div>${badge(['type', kind])}${badge(['area', 'web'])}</div><button>Edit</button></div>`;
  const page = await world.open(card('Login', 'bug') + card('Search', 'task'));
  assert.match(await page.observe(), /"Search \| type task/);
  const found = await page.observe('--find', 'type task');
  assert.deepEqual([found.includes('Search'), found.includes('Login')], [true, false]);
});

test('a dialog in the place of another shows the controls that both have', async () => {
  const page =
    await world.open(`<p>Page</p><div id=veil style="position:fixed;inset:0;background:#0008"><div style=background:#fff>
    <h2>Settings</h2><button>Dark</button><button onclick="veil.innerHTML = next.innerHTML">Edit styles</button></div></div>
    <template id=next><div style=background:#fff><h2>Styles</h2><button>Dark</button><button>Done</button></div></template>`);
  await page.quietly('observe');
  const { out } = await page.quietly('click "Edit styles"');
  assert.match(out, /heading "Styles".*button "Dark"/s);
});

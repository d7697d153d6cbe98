// A person at the keyboard and mouse of the same browser, under a window manager.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { launchOnDesktop } from './support/desktop.js';
import { isFirefox, scratch } from './support/programs.js';
import { until } from './support/until.js';
import { answered, assertRefused, assertVerdict, NEEDS_DEBUGGER, sharedWorld } from './support/world.js';

const world = sharedWorld(() => launchOnDesktop(world.site));
const TRUSTED = isFirefox ? [] : ['--trusted'];
/** The debugger's bar can come or go between the person's aim and their click, so what they click is taller than that. */
const TALL = '<style>[id]:not(#out) { min-height: 160px } a[id] { display: inline-block }</style>';
const FORM = `${TALL}<input id=note aria-label=Note><input id=pass type=password aria-label=Password>
  <button onclick="log.push(event.isTrusted); this.after('saved')">Save</button>`;

/** Types without a pause until `work` is done, and at least `least` keys. Returns what was typed. */
async function typeDuring(work, least = 0) {
  let [typed, isDone] = ['', false];
  const done = work().finally(() => {
    isDone = true;
  });
  done.catch(() => {});
  while (!isDone || typed.length < least) {
    // Padded with a sign, which no random name of a tab or folder holds.
    const word = `key${typed.length}`.padEnd(20, ';');
    await world.person.type(word, 15);
    typed += word;
  }
  await done;
  return typed;
}

async function assertHolds(page, field, text) {
  await until(async () => (await page.eval(`${field}.value`)).length >= text.length).catch(() => {});
  assert.equal(await page.eval(`${field}.value`), text);
}

/** Opens a page, and brings it before the person. */
async function openInFront(html, more) {
  const page = await world.open(TALL + html, more);
  assertVerdict(await page.do('activate'), 'succeeded');
  await until(() => page.eval('document.hasFocus() && !document.hidden'));
  return page;
}

/** A page in front whose Go button begins an action that lasts until `finish`. */
async function beginSlowAction(html, more, ...flags) {
  const page = await openInFront(`<button onclick="log.push('go')">Go</button><p id=out></p>${html}`, more);
  const reply = page.do('click', '"Go"', '--expect-text', 'Finished', ...flags);
  await until(() => page.eval('log.includes("go")'));
  return { page, reply, finish: () => page.eval('out.textContent = "Finished"').then(() => reply) };
}

test('every key arrives where the person meant it, in their own window and in the tab that an agent uses', async (t) => {
  const { person, own } = world;
  const replies = [];
  const keep = (reply) => replies.push(reply.all) && reply;
  let [page, sites] = [undefined, 0];
  async function round() {
    const next = await world.open(`${FORM}<script>note.focus()</script>`);
    assertVerdict(keep(next.opened), 'needs_human', /sign-in/);
    assertVerdict(keep(await next.do('fill', '"Note"', 'from the agent')), 'succeeded');
    assertVerdict(keep(await next.do('click', '"Save"', ...TRUSTED)), 'succeeded');
    assert.equal(keep(await next.do('shot', `${scratch()}/shot.png`)).code, 0, replies.at(-1));
    assertRefused(keep(await world.client('request', `site${sites++}.test`, '--timeout', '1s')), 'timeout');
    const handover = await answered(() => next.do('wait', '--human', '--timeout', '1s').then(keep));
    assertRefused(handover, 'timeout', /gave up waiting/);
    assert.match(keep(await next.do('observe')).out, /from the agent/);
    assert.deepEqual(await next.eval('[note.value, pass.value, log]'), ['from the agent', '', [!isFirefox]]);
    page = next;
  }

  const home = await world.goHome();
  const elsewhere = await typeDuring(() => round().then(round), 500);
  await assertHolds(own, 'own', elsewhere);
  assert.equal(await person.focused(), home);

  const shared = page;
  assertVerdict(await shared.do('activate'), 'succeeded');
  await until(() => shared.eval('document.hasFocus()'));
  await person.click(shared, '#pass');
  const password = await typeDuring(async () => {
    for (const action of [
      ['fill', '"Note"', 'again'],
      ['type', '"Note"', 'more'],
      ['click', '"Save"', ...TRUSTED],
      ['navigate', 'reload'],
      ['close'],
    ]) {
      assertRefused(keep(await shared.do(...action)), 'busy', /the user is working in that tab/);
    }
    assert.equal(keep(await shared.do('shot', `${scratch()}/shot.png`)).code, 0, replies.at(-1));
    assert.match(keep(await shared.do('observe')).out, /from the agent/);
    await round();
  }, 500);
  await assertHolds(shared, 'pass', password);
  assert.deepEqual(await shared.eval('[note.value, log.length]'), ['from the agent', 1]);
  assert.equal(await own.eval('own.value'), elsewhere);
  assert.doesNotMatch(replies.join('\n'), /key\d+;|;;/);
  t.diagnostic(`${elsewhere.length} keys elsewhere, ${password.length} in the agent's tab, ${replies.length} replies`);

  // The agent goes on in a pause, and the person then goes on where they were.
  assertVerdict(await shared.do('fill', '"Note"', 'at last'), 'succeeded');
  await person.xdotool('click', 4);
  await person.type('end');
  await assertHolds(shared, 'pass', `${password}end`);
  assert.equal(await shared.eval('note.value'), 'at last');
});

test('a tab that a link, a script or a form opens leaves the person their keys', async () => {
  const page = await world.open(
    `<a href={other}/next target=_blank>Link</a><button onclick="window.open('next').focus()">Script</button>
     <form action=next target=_blank><input type=hidden name=q value="a b"><button>Form</button></form>`,
    { next: '<input id=f autofocus><script>log.push(location.search)</script>' },
  );
  await world.goHome();
  const typed = await typeDuring(async () => {
    for (const name of isFirefox ? ['Link'] : ['Link', 'Script', 'Form']) {
      const { newTabs } = (await page.do('click', `"${name}"`, '--json', ...TRUSTED)).json;
      assert.deepEqual(await page.eval('[f.value, log[0]]', 'next'), ['', name === 'Form' ? '?q=a+b' : '']);
      assertVerdict(await world.client('close', newTabs[0]), 'succeeded');
    }
  });
  await assertHolds(world.own, 'own', typed);
});

test("a link's tab closes again if the link is a download", NEEDS_DEBUGGER, async () => {
  const page = await world.open('<a href={other}/notes.bin target=_blank>Get</a>', {
    'notes.bin': { body: 'x', headers: { 'content-type': 'application/octet-stream' } },
  });
  await world.goHome();
  const { verdict, newTabs = [], text } = (await page.do('click', '"Get"', '--json')).json;
  assert.deepEqual([verdict, newTabs], ['succeeded', []], text);
  assert.match(text, /notes.*\.bin/);
});

test('an agent leaves the focus where the person has paused in another frame', async () => {
  for (const host of ['other', 'ungranted']) {
    const page = await openInFront(`<input id=note aria-label=Note><iframe id=card src={${host}}/card></iframe>`, {
      card: '<input id=f style="position:fixed;inset:0;width:100%">',
    });
    await page.eval('f.id', 'card');
    await page.observe();
    await world.person.click(page, '#card', 'card');
    await world.person.type('41');
    await until(async () => /only paused/.test((await page.do('type', '"Note"', 'x', '--timeout', '1s')).err));
    await world.person.type('11');
    await until(async () => (await page.eval('f.value', 'card')) === '4111');
    assert.equal(await page.eval('note.value'), '');
  }
});

test('real input does not take the keyboard from the address bar', NEEDS_DEBUGGER, async () => {
  const page = await openInFront('<input id=f aria-label=F>');
  await world.person.press('ctrl+l');
  await until(() => page.eval('!document.hasFocus()'));
  await typeDuring(async () => {
    // The key that led there has to be forgotten first.
    await until(async () => /address bar/.test((await page.do('click', '"F"', '--trusted', '--timeout', '1s')).err));
    assertVerdict(await page.do('fill', '"F"', 'tea'), 'succeeded');
  });
  assert.equal(await page.eval('f.value'), 'tea');
});

test("the person's dialog is theirs to answer, whatever the action accepts", async () => {
  for (const flags of isFirefox ? [[]] : [[], TRUSTED]) {
    const html = `<button id=wipe onclick="log.push('asking'); log.push(confirm('Delete all my mail?'))">Delete</button>`;
    const { page, reply } = await beginSlowAction(html, {}, '--dialog', 'accept', ...flags);
    await world.person.click(page, '#wipe');
    const { all } = await reply;
    assert.match(all, /^needs_human: .* blocks the tab/);
    assert.doesNotMatch(all, /accepted/);
    assertVerdict(await page.do('navigate', 'reload'), 'needs_human');
    const answered = page.eval('log');
    let log;
    answered.then((value) => {
      log = value;
    });
    await until(() => world.person.press('Escape').then(() => log));
    assert.deepEqual(log, ['go', 'asking', false]);
  }
});

test("the person's click, download and pointer capture are not the agent's", async () => {
  const { page, finish } = await beginSlowAction(
    `<a id=get href=payslip.pdf download>Payslip</a> <button id=send onclick="fetch('own', { method: 'POST' })">Send</button>
     <p id=slider onpointerdown="this.setPointerCapture(event.pointerId)" ongotpointercapture="log.push(event.isTrusted)">Slider</p>`,
    {
      'payslip.pdf': { body: 'x', headers: { 'content-type': 'application/octet-stream' } },
      own: { status: 500, body: '' },
    },
  );
  for (const control of ['#slider', '#send', '#get']) await world.person.click(page, control);
  await until(() => page.received('payslip.pdf').length && page.received('own').length);
  const reply = await finish();
  assert.match(reply.out, /the user/);
  assert.doesNotMatch(reply.all, /payslip\.pdf|download|\b500\b/);
  assert.deepEqual(await page.eval('log'), ['go', true]);
});

test('where the person goes during an action is not told to the agent', async () => {
  for (const way of ['link', 'address']) {
    const { page, reply } = await beginSlowAction(
      '<a id=away href={ungranted}/bank>Bank</a>',
      { bank: 'Balance' },
      '--json',
    );
    await (way === 'link'
      ? world.person.click(page, '#away')
      : world.person.visit(page.at('ungranted.localhost', 'bank')));
    const { all, json } = await reply;
    assert.equal(page.received('bank').length > 0, true);
    assert.equal(json.verdict, 'uncertain', all);
    assert.match(all, /the user/);
    assert.doesNotMatch(all + (await page.do('observe')).all, /ungranted\.localhost/);
    await world.person.press('ctrl+w');
  }
});

test("the person's reload, or their click from before the action, is not its effect", async () => {
  const own = await openInFront('<button onclick="location.reload()">Reload</button>');
  assertVerdict(await own.do('click', '"Reload"'), 'succeeded', /navigated/);

  const { reply } = await beginSlowAction('');
  await world.person.press('F5');
  assertVerdict(await reply, 'uncertain', /the user stepped in/);

  const arrival = {};
  const slow = () => new Promise((resolve) => Object.assign(arrival, { resolve }));
  const page = await openInFront('<a id=mine href=slow>Mine</a><button onclick="fetch(`go`)">Go</button>', {
    slow,
    bank: 'Balance',
  });
  await world.person.click(page, '#mine');
  await until(() => arrival.resolve);
  const later = page.do('click', '"Go"', '--expect-text', 'Finished');
  await until(() => page.received('go').length);
  arrival.resolve({ status: 302, headers: { location: '{ungranted}/bank' } });
  assert.doesNotMatch(assertVerdict(await later, 'uncertain').all, /ungranted\.localhost|navigated/);
  await world.person.press('ctrl+w');
});

test("the person's caret in an editor is where they left it", async () => {
  const page = await openInFront('<input aria-label=Note><p id=letter contenteditable>Hi</p>');
  await world.person.click(page, '#letter');
  await world.person.type(' dear');
  assertVerdict(await page.do('type', '"Note"', 'tea'), 'succeeded');
  await world.person.type('est');
  await until(async () => (await page.eval('letter.innerText')).length === 10);
  assert.equal(await page.eval('letter.innerText'), 'Hi dearest');
});

test('a page that the person has typed in is kept, and left without a prompt when that is accepted', async () => {
  const page = await openInFront(
    '<input id=f><script>onbeforeunload = (event) => { if (f.value) event.preventDefault(); }</script>',
    { next: 'Next' },
  );
  await world.person.click(page, '#f');
  await world.person.type('draft');
  await assertHolds(page, 'f', 'draft');
  assertRefused(await page.do('navigate', `${page.url}next`), 'unsaved_work');
  assertVerdict(await page.do('navigate', `${page.url}next`, '--dialog', 'accept'), 'succeeded', /Next/);
});

test("the person's clipboard is neither written nor read", async () => {
  const { person, own } = world;
  const page =
    await openInFront(`<input id=f aria-label=Code value=agents><script>const kept = document.execCommand.bind(document)</script>
    <button onclick="navigator.clipboard.readText().then((text) => log.push(text), () => log.push('refused'))">Read</button>
    <button onclick="navigator.clipboard.writeText(f.value)">New</button><button onclick="f.select(); document.execCommand('copy')">Old</button>
    <button onclick="f.select(); kept('copy')">Kept</button>`);
  await world.goHome();
  await person.type('mine');
  await person.press('ctrl+a', 'ctrl+x');
  await until(() => own.eval('own.value === ""'));
  assertVerdict(await page.do('click', 'Read', ...TRUSTED), 'needs_human', /clipboard/);
  for (const step of [
    ['click', 'New'],
    ['click', 'Old'],
    ...(isFirefox ? [] : [['click', 'Kept']]),
    ['press', 'Control+c', 'Code'],
  ])
    assertVerdict(await page.do(...step, ...TRUSTED), 'succeeded', /copied "agents"/);
  await world.goHome();
  await person.press('ctrl+v');
  await assertHolds(own, 'own', 'mine');
  assert.deepEqual(await page.eval('log'), ['refused']);
});

test("serving one tab leaves another's menu open", async () => {
  await world.goHome();
  const html = `<button onclick="menu.hidden = false">More</button><div id=menu hidden><button onclick="this.after('Archived')">Archive</button></div>
    <script>const close = () => { menu.hidden = true; }; onblur = close; document.onvisibilitychange = close;</script>`;
  const [first, second] = [await world.open(html), await world.open(html)];
  assertVerdict(await first.do('click', '"More"'), 'succeeded', /Archive/);
  assertVerdict(await second.do('click', '"More"'), 'succeeded', /Archive/);
  for (const page of [first, second]) assertVerdict(await page.do('click', '"Archive"'), 'succeeded', /Archived/);
});

const FRAMES_APP = `<div id=app></div><script>
  const draw = (html) => requestAnimationFrame(() => { app.innerHTML = html; });
  draw('<button onclick="draw(&quot;Drawn again&quot;)">Redraw</button>');
</script>`;

/** Minimises the window that agents' tabs open in. */
async function coverAgents() {
  const first = await openInFront('<title>To be covered</title>');
  await world.person.minimise(await world.person.windowNamed('To be covered'));
  await until(() => first.eval('document.hidden'));
}

test('an app that draws on animation frames works in a minimised window', NEEDS_DEBUGGER, async () => {
  await coverAgents();
  const home = await world.goHome();
  const page = await world.open(FRAMES_APP);
  assertVerdict(page.opened, 'succeeded', /button "Redraw"/);
  assertVerdict(await page.do('click', '"Redraw"'), 'succeeded', /Drawn again/);
  await page.eval('draw("Later")');
  assert.match((await page.do('wait', '--text', 'Later')).all, /^done: /);
  assert.doesNotMatch(await page.observe(), /hidden/);
  assert.equal(await world.person.focused(), home);
});

test('without waking, each reply says that the tab is hidden and what to do', async () => {
  await coverAgents();
  if (!isFirefox) assert.equal((await world.bridge('config', 'wake', 'off')).code, 0);
  const page = await world.open(FRAMES_APP);
  const advice = isFirefox ? /hidden.*(activate|uncover)/ : /hidden.*--wake/;
  assert.match(page.opened.out, advice);
  assert.match(await page.observe(), advice);
  if (isFirefox) return;
  assert.match(await page.observe('--wake'), /button "Redraw"/);
  assertVerdict((await world.open(FRAMES_APP, {}, '--wake')).opened, 'succeeded', /button "Redraw"/);
});

test('a pick takes the real mouse, presses nothing, and leaves a menu open', async () => {
  const page = await openInFront(
    '<div id=menu popover><button id=item onclick="log.push(1)">Item</button></div><script>menu.showPopover()</script>',
  );
  await world.person.click(page, '#item');
  await until(() => page.eval('log.length'));
  const picking = page.do('pick');
  await until(() => page.eval('!!document.querySelector("browser-bridge-picker")'));
  await world.person.xdotool('click', 1);
  assert.match((await picking).out, /^picked button "Item" @e\d+ selector "#item"/);
  assert.deepEqual(await page.eval('[log, menu.matches(":popover-open")]'), [[1], true]);
});

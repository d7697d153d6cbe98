// An action does only what it was asked: it types in one field, answers its own dialogs, and discards no work.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isFirefox, programs, scratch } from './support/programs.js';
import { until } from './support/until.js';
import { assertRefused, assertVerdict, launch, sharedWorld } from './support/world.js';

const world = sharedWorld(() => launch({ tools: programs(scratch(), { HOME: scratch() }) }));
const WAYS = isFirefox ? [[]] : [[], ['--trusted']];
const SECRET = ['c0rrect', 'h0rse', '9'].join('-');

test('typing stops when a widget takes the focus, and no piece of the secret is told', async () => {
  for (const flags of WAYS)
    for (const thief of ['<input id=chat aria-label=Chat>', '<p id=chat contenteditable aria-label=Chat></p>']) {
      const page = await world.open(`<input id=key type=password aria-label=Key
        oninput="if (value.length === 9) { chat.focus(); out.textContent = 'Draft ' + value.slice(2); }">${thief}<p id=out></p>`);
      const reply = assertVerdict(await page.do('type', '"Key"', SECRET, ...flags), 'uncertain', /lost the focus/);
      assert.deepEqual(await page.eval('[key.value, chat.value ?? chat.textContent]'), [SECRET.slice(0, 9), '']);
      const seen = await page.observe();
      assert.match(seen, /Draft \[secret\]/);
      assert.doesNotMatch(reply.all + seen, /rrect/);
    }
});

test('typing follows the boxes of one code, and no further', async () => {
  const boxes = '<input maxlength=1 aria-label=Digit>'.repeat(4);
  for (const flags of WAYS) {
    const page = await world.open(
      `<div oninput="event.target.nextElementSibling?.focus()">${boxes}<input aria-label=Remark></div>`,
    );
    assertVerdict(await page.do('type', '"Digit"', '481516', '--nth', 1, ...flags), 'uncertain', /lost the focus/);
    assert.deepEqual(await page.eval('[...document.querySelectorAll("input")].map(({ value }) => value)'), [
      ...'4815',
      '',
    ]);
  }
});

test('boxes that take a whole code read back as one, and a widget may pass the focus on before plain text', async () => {
  const box =
    '<div><input aria-label=Part style=width:3em oninput="value.length > 1 && parentNode.nextElementSibling?.firstChild.focus()"></div>';
  for (const flags of WAYS) {
    const page = await world.open(`<form>${box.repeat(3)}</form><p><input aria-label=City onfocus="search.focus()">
      <input type=password aria-label=Key onfocus="search.focus()"><input id=search aria-label=Search>`);
    assertVerdict(await page.do('type', '"Part"', '481516', '--nth', 1, ...flags), 'succeeded');
    await page.do('type', '"City"', 'Oslo', ...flags);
    assert.notEqual((await page.do('type', '"Key"', SECRET, ...flags)).code, 0);
    assert.deepEqual(await page.eval('[...document.querySelectorAll("input")].map(({ value }) => value)'), [
      '48',
      '15',
      '16',
      '',
      '',
      'Oslo',
    ]);
  }
});

test("a dialog from the page's own timer is not answered for the action", async () => {
  const page = await world.open(`<button onclick="window.isClicked = true">Go</button><script>
    const timer = setInterval(() => {
      if (!window.isClicked) return;
      clearInterval(timer);
      if (confirm('Delete all my mail?')) fetch('delete');
    }, 50);</script>`);
  // The browser itself dismisses a dialog of a tab that is not in front.
  assertVerdict(await page.do('activate'), 'succeeded');
  const reply = await page.do('click', '"Go"', '--dialog', 'accept', '--expect-text', 'Done');
  assertVerdict(reply, 'needs_human', /blocks the tab/);
  assert.deepEqual(page.received('delete'), []);
});

test("an action's own download is reported, however the page makes it", async () => {
  const more = {
    moved: { status: 302, headers: { location: '{other}/file' } },
    file: { body: 'x', headers: { 'content-disposition': 'attachment; filename=list.txt' } },
  };
  for (const html of [
    `<a id=made download=list.txt>Save</a><script>made.href = URL.createObjectURL(new Blob(['x']))</script>`,
    `<button onclick="Object.assign(document.createElement('a'), { href: 'data:,x', download: 'list.txt' }).click()">Save</button>`,
    '<a href=moved>Save</a>',
  ])
    assertVerdict(await (await world.open(html, more)).do('click', '"Save"'), 'succeeded', /list.*\.txt/);
});

const GUARDS = {
  'a listener': "addEventListener('beforeunload', (event) => f.value && event.preventDefault())",
  'a return value': "addEventListener('beforeunload', (event) => { if (f.value) event.returnValue = 'Stay'; })",
  'a handler': "onbeforeunload = () => (f.value ? 'Stay' : undefined)",
};
for (const [name, guard] of Object.entries(GUARDS))
  test(`unsaved work that ${name} guards is kept unless its loss is accepted`, async () => {
    const page = await world.open(`<input id=f aria-label=Draft><a href=next>Inbox</a><script>${guard}</script>`, {
      next: 'Next',
    });
    assertVerdict(await page.do('navigate', 'reload'), 'succeeded');
    assertVerdict(await page.do('fill', '"Draft"', 'Dear Sam'), 'succeeded');
    for (const command of [['navigate', `${page.url}next`], ['navigate', 'reload'], ['close']])
      assertRefused(await page.do(...command), 'unsaved_work', /--dialog accept/);
    assertVerdict(await page.do('click', '"Inbox"'), 'uncertain', /unsaved work.*--dialog accept/);
    assertVerdict(await page.do('navigate', `${page.url}#part`), 'succeeded');
    assert.deepEqual([await page.eval('f.value'), page.received('next')], ['Dear Sam', []]);
    assertVerdict(await page.do('navigate', `${page.url}next`, '--dialog', 'accept'), 'succeeded', /Next/);
  });

test("a frame's unsaved work counts, and accepting closes the tab after real input too", async () => {
  const page = await world.open('<iframe src={other}/editor></iframe>', {
    editor: `<input id=f aria-label=Draft><script>${GUARDS['a listener']}</script>`,
  });
  await until(async () => /Draft/.test(await page.observe()));
  assertVerdict(await page.do('type', '"Draft"', 'Dear Sam', ...WAYS.at(-1)), 'succeeded');
  assertRefused(await page.do('close'), 'unsaved_work');
  assertVerdict(await page.do('close', '--dialog', 'accept'), 'succeeded');
  assertRefused(await page.do('observe'), 'no_such_tab');
});

// Real libraries from npm, bundled here. Each test asserts the app's own state.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { appsIn } from './support/apps.js';
import { shoot } from './support/picture.js';
import { until } from './support/until.js';
import { assertRefused, assertVerdict, NEEDS_DEBUGGER, refOf, sharedWorld } from './support/world.js';

const world = sharedWorld();

const openApp = appsIn(world);

test('a controlled React form', async () => {
  const page = await openApp('react.jsx', 'Saved 0');
  await page.succeeds('fill', '"Name"', 'Zoë');
  await page.succeeds('type', '"Name"', ' 😀');
  assertVerdict(await page.do('fill', '"Digits"', '12ab'), 'uncertain', /"12"/);
  await page.succeeds('check', '"Agree"');
  await page.succeeds('select', '"Size"', 'M');
  assert.match((await page.succeeds('click', 'button "Save"')).out, /\+ "Saved 1"/);
  assert.deepEqual(await page.eval('state'), { name: 'Zoë 😀', digits: '12', agreed: true, size: 'M', saves: 1 });
});

test('a Radix select, menu and dialog', async () => {
  const page = await openApp('react.jsx', 'Saved 0');
  await page.succeeds('select', '"Fruit"', 'Pear');
  await page.succeeds('click', refOf((await page.succeeds('click', '"Actions"')).out, 'menuitem "Archive"'));
  assert.match((await page.succeeds('click', '"Edit"')).out, /dialog "Profile"/);
  assertRefused(await page.do('click', refOf(page.opened.out, '"Save"')), 'covered', /dialog "Profile" @e/);
  await page.succeeds('press', 'Escape');
  assert.deepEqual(await page.eval('[state.fruit, state.archived, state.open, state.saves]'), ['Pear', true, false, 0]);
});

test('a virtualised list', async () => {
  const page = await openApp('react.jsx', 'Order 3');
  const old = refOf(await page.observe('--find', 'Order 0'), 'Pick');
  assert.match((await page.succeeds('scroll', 'bottom', '--in', 'region "Orders"')).out, /Order 4999/);
  assertRefused(await page.do('click', old), 'stale_ref');
  await page.succeeds('click', '"Pick"', '--in', '"Order 4998"');
  assert.equal(await page.eval('state.picked'), 4998);
});

for (const mode of [[], ['--trusted']]) {
  test(
    `Lexical, ProseMirror, CodeMirror 6 and 5, Ace and Monaco ${mode}`,
    mode.length ? NEEDS_DEBUGGER : {},
    async () => {
      const page = await openApp('editors.js', 'CodeMirror');
      for (const name of ['Lexical', 'ProseMirror', 'CodeMirror', 'Old', 'Ace', 'Monaco', 'Plain Monaco']) {
        const target = name === 'Ace' ? 'css=.ace_content' : `textbox "${name}"`;
        await page.succeeds('fill', target, 'first', ...mode);
        await page.succeeds('fill', target, 'один\ntwo', ...mode);
        await page.succeeds('type', target, ' 三!', ...mode);
        await page.succeeds('press', 'Backspace', ...mode);
        await page.succeeds('paste', target, '🙂', ...mode);
        assert.equal((await page.eval('texts()'))[name], 'один\ntwo 三🙂', name);
      }
      const seen = await page.observe('--all');
      assert.equal(seen.match(/"один(\\n|"\n *")two 三🙂"/g).length, 7, seen);
    },
  );
}

test('a passage is replaced in rich editors, and in code editors far beyond the lines in view', async () => {
  const page = await openApp('editors.js', 'CodeMirror');
  for (const name of ['Lexical', 'ProseMirror']) {
    await page.succeeds('fill', `textbox "${name}"`, 'five dozen jugs\nand more');
    await page.succeeds('fill', `textbox "${name}"`, 'score', '--replace', 'dozen');
    assert.equal((await page.eval('texts()'))[name], 'five score jugs\nand more');
  }
  const lines = Array.from(
    { length: 1500 },
    (_, at) => `${'  '.repeat(at % 3)}key${at}: {a: "😀 ${'word '.repeat(at % 50 ? 1 : 60)}"}`,
  );
  const text = lines.join('\n');
  await page.eval(`load(${JSON.stringify(text)})`);
  for (const name of ['CodeMirror', 'Old', 'Ace', 'Monaco', 'Plain Monaco']) {
    const target = name === 'Ace' ? 'css=.ace_content' : `textbox "${name}"`;
    const slow = ['--timeout', '60s'];
    assertRefused(
      await page.do('fill', target, 'x', '--replace', 'key140'),
      'ambiguous',
      /line 141 .*\n {2}line 1401 /,
    );
    assert.match(
      (await page.succeeds('fill', target, 'k: [\n  (', '--replace', 'key1451:', ...slow)).out,
      /at line 1452 /,
    );
    await page.succeeds('highlight', 'key200: {a: "😀', '--in', target, ...slow);
    // Ace draws through a timer that it has saved, on lines that it may also have redrawn by itself. That proves nothing.
    const deleted = await page.do('press', 'Backspace');
    if (name === 'Ace' && deleted.code) assertVerdict(deleted, 'uncertain', /where it also changes by itself/);
    else assertVerdict(deleted, 'succeeded');
    assert.ok(
      (await page.eval('texts()'))[name] === text.replace('key1451:', 'k: [\n  (').replace('key200: {a: "😀', ''),
      name,
    );
    await page.succeeds('fill', target, `${text}\n`.slice(0, 20_000), ...slow);
    assert.ok((await page.eval('texts()'))[name] === text.slice(0, 20_000), name);
  }
});

test('Angular under zone.js, from the first click on', async () => {
  const page = await openApp('angular.js', 'Draft');
  assertVerdict(await page.do('click', '"Publish"'), 'uncertain', /POST \S+down 500/);
  assert.match((await page.succeeds('click', '"Save"')).out, /POST \S+save 200\n[\s\S]*"Saved to save"/);
  assert.match((await page.succeeds('click', 'button "Count"')).out, /\+ "Counted"/);
  assert.equal(await page.eval('state.counted'), 'Counted');
});

test('Monaco indents what real input enters, which is no success', NEEDS_DEBUGGER, async () => {
  const page = await openApp('editors.js', 'CodeMirror');
  const text = 'db:\n  port: 1\nadmin: false';
  for (const mode of [[], ['--trusted']]) {
    await page.succeeds('fill', 'textbox "Monaco"', 'old');
    const { code, out } = await page.do('fill', 'textbox "Monaco"', text, ...mode);
    assert.equal(code, (await page.eval('texts()')).Monaco === text ? 0 : 3, out);
    assert.match(out, mode.length ? /the indentation was changed/ : /^succeeded/);
  }
  await page.succeeds('fill', 'textbox "Monaco"', '');
  await page.succeeds('paste', 'textbox "Monaco"', text);
  assert.equal((await page.eval('texts()')).Monaco, text);
  assert.match((await page.succeeds('press', 'Control+a')).out, /characters are selected/);
});

test('Shoelace web components', async () => {
  const page = await openApp('components.js', 'Publish');
  await page.succeeds('fill', 'textbox "Title"', 'Notes');
  await page.succeeds('select', 'combobox "Colour"', 'Green');
  await page.succeeds('check', 'switch "Public"');
  await page.succeeds('click', 'button "Publish"');
  assert.deepEqual(await page.eval('published'), { title: 'Notes', colour: 'g', public: 'on' });
});

test('SortableJS, by drag and drop and by pointer', async () => {
  const page = await openApp('components.js', 'Pointer 3');
  for (const kind of ['Native', 'Pointer']) {
    assert.match((await page.succeeds('drag', `"${kind} 1"`, `"${kind} 3"`, '--after')).out, /\[moved\]/);
    await page.succeeds('drag', `"${kind} 3"`, `"${kind} 2"`, '--before');
  }
  assert.deepEqual(await page.eval('lists.map((list) => list.toArray().join())'), ['3,2,1', '3,2,1']);
});

test('Excalidraw', NEEDS_DEBUGGER, async () => {
  const page = await openApp('drawing.jsx', 'Rectangle');
  await shoot(page);
  assertVerdict(await page.do('click', '700,450', '--trusted'), 'uncertain');
  const { out } = await page.succeeds('click', '600,350', '--dbl', '--trusted');
  await page.succeeds('type', refOf(out, '+ textbox'), 'Hello 世界', '--trusted');
  await page.succeeds('press', 'Escape', '--trusted');
  assert.deepEqual(await until(() => page.eval('scene.length && scene.map(({ type, text }) => [type, text])')), [
    ['text', 'Hello 世界'],
  ]);
});

// Parts of a text, copied values, and paths of the pointer.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { shoot } from './support/picture.js';
import { assertRefused, assertVerdict, NEEDS_DEBUGGER, sharedWorld } from './support/world.js';

const world = sharedWorld();
const token = ['ghp', 'a1B2c3'.repeat(6)].join('_');
const NOTE = '<div id=n contenteditable aria-label=Note><p>five <b>dozen</b> jugs</p><p>and <i>two</i> jugs</p></div>';

test('highlight selects words on a page, in a field and in an editor, for a key or a button to act on', async () => {
  const page =
    await world.open(`${NOTE}<p>Read <a href=#>the terms</a> first</p><p>Tea</p><p>More tea</p><input id=f aria-label=Name value="Ada Byron">
    <button onmousedown="return false" onclick="document.execCommand('underline')">Underline</button>`);
  assertVerdict(await page.do('highlight', 'five'), 'succeeded', /highlighted "five" in textbox "Note"/);
  assertVerdict(await page.do('press', 'Control+i'), 'succeeded');
  assertRefused(
    await page.do('highlight', 'jugs', '--in', 'Note'),
    'ambiguous',
    /line 1 "five dozen jugs"\n {2}line 2 "and two jugs"/,
  );
  assertVerdict(await page.do('highlight', 'jugs', '--nth', 2), 'succeeded');
  assertVerdict(await page.do('click', 'Underline'), 'succeeded');
  assert.equal(await page.eval('n.innerHTML'), '<p><i>five</i> <b>dozen</b> jugs</p><p>and <i>two</i> <u>jugs</u></p>');
  assertVerdict(await page.do('highlight', 'terms first'), 'succeeded');
  assert.equal(await page.eval('String(getSelection())'), 'terms first');
  assertRefused(await page.do('highlight', 'tea'), 'ambiguous');
  assertRefused(await page.do('highlight', 'coffee'), 'not_found');
  assertVerdict(await page.do('highlight', 'Byron'), 'succeeded');
  assertVerdict(await page.do('type', 'Name', 'King'), 'succeeded');
  assert.equal(await page.eval('f.value'), 'Ada King');
});

for (const mode of [[], ['--trusted']]) {
  const options = mode.length ? NEEDS_DEBUGGER : {};

  test(`fill --replace changes one passage and keeps the rest ${mode}`, options, async () => {
    const page =
      await world.open(`${NOTE}<textarea id=t aria-label=Text>a: 1\n  b: 1\nkey ${token}</textarea><input id=f aria-label=Short value=abc maxlength=4>
      <input aria-label=Loud value=quiet oninput="value = value.toUpperCase()"><input type=password aria-label=Word value=hunter22>`);
    const replace = (target, old, text) => page.do('fill', target, text, '--replace', old, ...mode);
    assertRefused(await replace('Note', 'jugs', 'mugs'), 'ambiguous', /2 times\n {2}line 1 /);
    assertVerdict(await replace('Note', 'dozen', 'score'), 'succeeded');
    assertVerdict(
      await replace('Note', mode.length ? 'and' : 'and two jugs', mode.length ? 'or' : 'or two jugs'),
      'succeeded',
    );
    assert.equal(
      (await page.eval('n.innerHTML')).replaceAll('&nbsp;', ' '),
      '<p>five <b>score</b> jugs</p><p>or <i>two</i> jugs</p>',
    );
    assertVerdict(await replace('Text', 'b: 1', 'b: 2'), 'succeeded', /at line 2 " {2}b: 2"/);
    assertVerdict(await replace('Text', 'a: 1\n', ''), 'succeeded');
    assertRefused(await replace('Text', token.slice(0, 8), 'x'), 'not_found');
    assertRefused(await replace('Word', 'hun', 'x'), 'wrong_target');
    assertRefused(await replace('Short', 'a', 'xyz'), 'bad_value');
    assertVerdict(await replace('Loud', 'qu', 'd'), 'uncertain', /not the old one/);
    assert.deepEqual(await page.eval('[t.value, f.value]'), [`  b: 2\nkey ${token}`, 'abc']);
  });

  test(`a triple click selects a line, and on a button is three clicks ${mode}`, options, async () => {
    const page =
      await world.open(`<p>First line<br>Second <b>bold</b> line</p><input aria-label=F value="two words"><p>Key ${token}</p>
      <button onclick="this.after(log.push(event.detail))">Add</button>`);
    const triple = (target) => page.do('click', target, '--times', 3, ...mode);
    assertVerdict(await triple('Second'), 'succeeded', /selected: "Second bold line"/);
    assertVerdict(await triple('F'), 'succeeded', /selected: "two words"/);
    assertVerdict(await triple('Key'), 'succeeded', /characters are selected\n/);
    assertVerdict(await triple('Add'), 'succeeded');
    assert.deepEqual(await page.eval('log'), [1, 1, 1]);
  });

  test(`a drag follows its path in small moves ${mode}`, options, async () => {
    const page =
      await world.open(`<body style=margin:0><div style=height:300px onpointerdown="log.length = 0" onpointerup="this.after('Drawn')"
      onpointermove="event.buttons && log.push([event.clientX, event.clientY])"></div>`);
    const scale = (await shoot(page)).width / (await page.eval('innerWidth'));
    const at = (x, y) => `${x * scale},${y * scale}`;
    assertVerdict(
      await page.do('drag', at(20, 20), at(100, 20), '--via', at(20, 80), '--via', at(100, 80), ...mode),
      'succeeded',
    );
    const moves = (await page.eval('log')).map((point) => point.map(Math.round));
    for (const corner of ['20,80', '100,80', '100,20'])
      assert.ok(moves.map(String).includes(corner), `${corner} in ${moves.join(' ')}`);
    assert.ok(moves.slice(1).every(([x, y], before) => Math.hypot(x - moves[before][0], y - moves[before][1]) <= 6));
  });
}

test('a replaced label leaves its secret masked, the journal has no old text, and a link stays', async () => {
  const page = await world.open(`<textarea id=t aria-label=Config>user: robert\npassword: Fresh-s3cret-88</textarea>
    <div id=n contenteditable aria-label=Note><p>One <b>bold</b> and <a href="#x">link</a> end.</p></div>`);
  const { out } = assertVerdict(await page.do('fill', 'Config', 'db', '--replace', 'password'), 'succeeded');
  assert.match(out + (await page.observe()), /db: \[secret\][\s\S]*db: \[secret\]/);
  assertRefused(await page.do('fill', 'Config', 'x', '--replace', 'Old-s3cret-11'), 'not_found');
  const journal = (await world.client('history', '--tab', page.tab, '--json')).out;
  assert.ok(journal.includes('"replace"') && !/s3cret/.test(out + journal), journal);
  assertVerdict(await page.do('fill', 'Note', 'our site', '--replace', 'link'), 'succeeded');
  assert.equal(
    (await page.eval('n.innerHTML')).replaceAll('&nbsp;', ' '),
    '<p>One <b>bold</b> and <a href="#x">our site</a> end.</p>',
  );
});

test('what a page copies is told, and masked', async () => {
  const copy = (label, code) => `<div><button onclick="${code}">${label}</button></div>`;
  const page = await world.open(
    [
      copy('Text', "navigator.clipboard.writeText('plain').then(() => log.push('done'))"),
      copy(
        'Item',
        "navigator.clipboard.write([new ClipboardItem({ 'text/plain': fetch('link').then((reply) => reply.blob()) })])",
      ),
      copy('Old', "f.select(); log.push(document.execCommand('copy'))"),
      copy(
        'Event',
        "document.oncopy = (e) => { e.clipboardData.setData('text/plain', 'own'); return false; }; document.execCommand('copy'); document.oncopy = null",
      ),
      copy('Issued', `navigator.clipboard.writeText('${token}')`),
      copy('Part', "k.select(); k.setSelectionRange(6, 20); document.execCommand('copy'); k.blur()"),
      `<div>Password •••••• <button onclick="navigator.clipboard.writeText('correct-h0rse')">Copy</button></div>`,
      copy('Fetch back', 'navigator.clipboard.readText().then((text) => this.after(log.push(text)))'),
      `<input id=f aria-label=F value=selected readonly><input id=k aria-label=K value=${token}>`,
    ].join(''),
    { link: { body: 'fetched', headers: { 'content-type': 'text/plain' } } },
  );
  for (const [label, text] of Object.entries({
    Text: 'plain',
    Item: 'fetched',
    Event: 'own',
    Issued: '[secret]',
    Part: '[secret]',
    Copy: '[secret]',
    Old: 'selected',
  })) {
    const { out } = assertVerdict(await page.do('click', `button "${label}"`), 'succeeded');
    assert.ok(out.includes(`copied "${text}`) && !/a1B2|h0rse/.test(out), out);
  }
  assertVerdict(await page.do('click', 'Fetch back'), 'succeeded');
  assert.deepEqual(await page.eval('log'), ['done', true, 'selected']);
  assertVerdict(await page.do('highlight', 'elect', '--in', 'F'), 'succeeded');
  assertVerdict(await page.do('press', 'Control+c'), 'succeeded', /copied "elect"/);
});

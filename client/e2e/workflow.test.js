// The journal and its replay, batch scripts, inspection, and the documented ways in.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { exec, filesUnder, isFirefox, root, scratch } from './support/programs.js';
import { until } from './support/until.js';
import { assertRefused, assertVerdict, launch, NEEDS_DEBUGGER, refOf, sharedWorld, stateOf } from './support/world.js';

const allow = ['127.0.0.1=read,act,upload,inspect,script', 'localhost'];
const world = sharedWorld(() => launch({ allow }));

test('a recorded flow keeps no secret, and replays in a new profile to the same state', async (t) => {
  const [password, note, token] = ["-c0rrect 'h\"orse' $HOME", 'Ring twice ✓', 'tok9f8e7d6c5b4a39281706'];
  const HOSTILE = `It's \${PATH} $(x) --all`;
  const row = (name) =>
    `<li><span>${name}</span><button onclick="fetch('remove', { method: 'POST', body: this.previousSibling.textContent }).then(() => this.parentNode.remove())">Remove</button>`;
  const served = world.site.add(
    '<form method=post action=login><input name=user aria-label=User><input type=password name=password aria-label=Password><button>Sign in</button></form>',
    {
      login: { status: 303, headers: { location: 'form' } },
      form: `<form method=post action=order><textarea name=note aria-label=Note></textarea><select name=size aria-label=Size><option>S<option>-M</select>
      <input type=checkbox name=a aria-label=Extra><input type=checkbox name=b aria-label=Extra><button>Order</button></form>`,
      order: { status: 303, headers: { location: 'list' } },
      list: `<h1>Orders</h1><ul id=l></ul><script>setTimeout(() => l.innerHTML = ${JSON.stringify(row('Tea') + row(HOSTILE) + row('Milk'))}, 400)</script>`,
      remove: '',
    },
  );
  const writes = () =>
    ['login', 'order', 'remove'].flatMap((name) => served.received(name).map(({ body }) => `${name} ${body}`));
  let view;
  const run = async (verb, ...args) => {
    const reply = await world.client(verb, '--agent', 'recorder', ...args);
    view = reply.out;
    return reply;
  };
  assertVerdict(await run('open', `${served.url}?session=${token}`, '--as', 'shop'), 'needs_human');
  const login = view;
  await run('fill', 'shop', refOf(login, '"User"'), 'ada-lovelace');
  await run('fill', 'shop', refOf(login, '"Password"'), '--', password);
  assertRefused(await run('fill', 'shop', '"Pasword"', '--', password), 'not_found');
  await run('press', 'shop', 'Enter');
  const form = view;
  const second = form.match(/"Extra" (@e\d+)/g)[1].split(' ')[1];
  const steps = [
    { action: 'typeText', ref: refOf(form, '"Note"'), text: note },
    { action: 'select', ref: refOf(form, '"Size"'), options: ['-M'] },
    { action: 'check', ref: second },
    { action: 'press', ref: refOf(form, '"Order"') },
  ];
  assertVerdict(await run('act', 'shop', '--state', stateOf(form), JSON.stringify(steps)), 'succeeded');
  for (const name of [HOSTILE, 'Milk']) {
    await until(async () => (await run('observe', 'shop', '--find', name)).out.includes('Remove'));
    assertVerdict(await run('click', 'shop', refOf(view, 'Remove')), 'succeeded');
  }
  await run('close', 'shop');
  const recorded = writes();
  assert.equal(recorded.length, 4);

  const file = path.join(scratch(), 'flow.txt');
  await run('history', '--batch', file);
  const script = fs.readFileSync(file, 'utf8');
  for (const stored of [...filesUnder(world.home), file])
    assert.doesNotMatch(fs.readFileSync(stored, 'utf8'), /c0rrect|lovelace|Ring twice|tok9f/, stored);
  assert.equal(fs.statSync(path.join(world.home, 'journal/current.jsonl')).mode & 0o777, 0o600);
  assert.match(
    script,
    /^# bridge-batch 1\n[\s\S]*--as tab1 --expect-verdict needs_human\n[\s\S]*\n# fill .*failed: not_found\n[\s\S]*--nth 2\n[\s\S]*--in '"Milk"'\n/,
  );
  assert.doesNotMatch(script, /@e\d/);

  const fresh = await launch({ allow });
  t.after(() => fresh.stop());
  const env = { BRIDGE_TEXT_1: token, BRIDGE_TEXT_2: 'ada-lovelace', BRIDGE_TEXT_3: password };
  assertRefused(await fresh.client('batch', file, { env }), 'bad_value', /BRIDGE_TEXT_4/);
  assert.equal(served.received('').length, 1);
  const replayed = await fresh.client('batch', file, { env: { ...env, BRIDGE_TEXT_4: note } });
  assert.equal(replayed.code, 0, replayed.all + script);
  const all = writes();
  assert.deepEqual(all.toSorted(), [...recorded, ...recorded].toSorted());

  await fresh.stop();
  const lines = async (...flags) => (await fresh.client('history', ...flags)).out.trim().split('\n');
  assert.match(
    (await lines('-n', 2)).join('\n'),
    /^\S+ default \w+ 127\S+ click button "Remove" succeeded ok\n.* close succeeded ok$/,
  );
  assert.deepEqual(
    [await lines('--agent', 'nobody'), await lines('--tab', 'other.test')],
    [['(no commands)'], ['(no commands)']],
  );
});

test('a replay keeps a step that failed after it changed the page, and says why it stops', async () => {
  const admin = `<div role=combobox aria-label=Role aria-expanded=false tabindex=0 onclick="l.hidden = false; this.ariaExpanded = true" aria-controls=l>None</div>
    <div role=listbox id=l hidden><p role=option onclick="fetch('role', { method: 'POST' }); l.hidden = true">Editor</div>`;
  const signIn = `<input aria-label=User><input type=password aria-label=Password><a href=wp-admin>Sign in</a>`;
  let isSignedIn = false;
  const served = world.site.add('', { home: () => (isSignedIn ? admin : signIn), 'wp-admin': admin, role: '' });
  const run = (verb, ...args) => world.client(verb, '--agent', 'replayer', ...args);
  assertVerdict(await run('open', `${served.url}home`, '--as', 'blog'), 'needs_human');
  await run('fill', 'blog', 'User', 'admin');
  await run('navigate', 'blog', `${served.url}wp-admin`);
  assertVerdict(await run('select', 'blog', 'Role', 'Owner'), 'uncertain', /Owner/);
  assertVerdict(await run('click', 'blog', 'Editor'), 'succeeded');
  await run('close', 'blog');
  const input = (await run('history', '--batch', '-')).out;
  assert.match(input, /\/wp-admin\nselect .* --allow-error no_such_option/);

  const replay = () => run('batch', { input, env: { BRIDGE_TEXT_1: 'admin' } });
  assert.equal((await replay()).code, 0, input);
  assert.equal(served.received('role').length, 2);
  isSignedIn = true;
  assert.match((await replay()).err, /stopped at line \d+: 0 of 6 steps were done\nwhy: .*signed in already/);
});

test('batch checks every line first, reads any encoding, and stops with the line and exit code', async () => {
  const page = await world.open('<button onclick="log.push(1); this.after(`é`)">Gö</button><button>Dead</button>');
  const click = `click ${page.tab} '"Gö"'`;
  const batch = (input, ...flags) => world.client('batch', ...flags, { input });
  assertRefused(await batch(`${click}\n\nclik x`), 'usage', /line 3/);
  assertRefused(await batch(`${click}\nupload ${page.tab} @e1 /missing`), 'not_found', /line 2/);
  assertRefused(await batch('# bridge-batch 2\ntabs'), 'version_mismatch');
  assert.deepEqual(await page.eval('log'), []);
  const text = `\ufeff# a comment\r\n\r\n  ${click}  # another\r\n`;
  for (const encoding of ['utf8', 'utf16le'])
    assert.match((await batch(Buffer.from(text, encoding))).out, /succeeded: 1 of 1 steps done\n$/);
  const dead = await batch(`${click}\nclick ${page.tab} '"Dead"'\n${click}`);
  assert.deepEqual(
    [dead.code, dead.err],
    [3, 'stopped at line 2: 1 of 3 steps were done\nwhy: its verdict is uncertain\n'],
  );
  const { code, json } = await batch(`${click}\nclick ${page.tab} '"Never"' --timeout 300ms`, '--json');
  assert.deepEqual([code, json.line, json.done, json.error.code], [3, 2, 1, 'not_found']);
  assert.deepEqual(await page.eval('log'), [1, 1, 1, 1]);
});

test('console, network and eval, without credentials or ungranted frames', async (t) => {
  const html = `<script>console.warn('early', 1)</script><input id=p type=password value="hunter 2!"><iframe src={other}/frame></iframe><p>${'Settings. '.repeat(200)}</p>
    <button onclick="this.after('x'); fetch('api?token=QUERY', { method: 'POST', headers: { authorization: 'Bearer BEARER' }, body: new URLSearchParams({ who: 'ada', p: p.value }) }).then((reply) => reply.json()); fetch('nope'); missing()">Go</button>`;
  const page = await world.open(
    { html, headers: { 'set-cookie': 'a=COOKIE' } },
    {
      api: { body: '{"ok":true}', headers: { 'set-cookie': 'b=COOKIE', 'x-served-by': 'test' } },
      frame: '<script>console.log("PRIVATE"); setInterval(() => fetch("PRIVATE"), 50)</script>',
    },
  );
  if (isFirefox)
    for (const args of [['console'], ['network'], ['eval', '1'], ['press', 'Tab', '--trusted']])
      assertRefused(await page.do(...args), 'unsupported');
  else assert.match((await page.do('network')).out, /recording from now on/);
  assertVerdict(await page.do('click', '"Go"'), 'uncertain', /page error ".*missing is not defined"/);
  if (isFirefox) return t.skip(NEEDS_DEBUGGER.skip);
  const replies = [];
  for (const args of [['console'], ['console', '--errors'], ['network'], ['network', '--failed']])
    replies.push((await page.do(...args)).out);
  replies.push((await page.do('network', '--body', replies[2].match(/(\d+) POST/)[1])).out);
  assert.match(replies[0], /^warning "early 1" .*\nerror "ReferenceError/);
  assert.match(replies[1], /^error [^\n]*\n$/);
  assert.match(replies[3], /^\d+ GET 404 fetch \S+nope \(\d+ ms, .*\n$/);
  assert.match(replies[4], /x-served-by: "test"[\s\S]*sent "who=ada&p=\[secret\]"\nreceived "\{\\"ok\\":true\}"/);
  assert.doesNotMatch(replies.join(), /COOKIE|BEARER|PRIVATE|hunter|QUERY/);

  const strict = await world.open({
    body: '<title>Strict</title>',
    headers: { 'content-security-policy': "default-src 'none'" },
  });
  assert.equal((await strict.do('eval', '({ title: document.title })')).out, '{"title":"Strict"}\n');
  for (const script of ['await Promise.resolve(7)', 'Promise.resolve(7)'])
    assert.equal((await strict.do('eval', script, '--json')).json.value, 7);
  assertVerdict(await strict.do('eval', 'null.x // EVALUATED'), 'uncertain', /TypeError/);
  assert.doesNotMatch((await world.client('history', '--json')).out, /EVALUATED/);
});

test('the Python client in the docs works, and cannot name a path for the host to open', async () => {
  const [, program] = fs.readFileSync(path.join(root, 'docs/protocol.md'), 'utf8').match(/```python\n([\s\S]*?)```/);
  const served = world.site.add('<h1>From Python</h1><input type=file aria-label=File>');
  const sneak = `\ncall("input", tab=page["tab"], step={"action": "upload", "ref": '"File"', "files": ["${path.join(root, 'LICENSE')}"]})`;
  const { out, err } = await exec('python3', ['-c', program + sneak, served.url], { env: world.env });
  assert.match(out, /heading "From Python"/);
  assert.match(err, /was not staged/);
});

test('the privacy statement justifies exactly the permissions that the extension asks for', () => {
  const read = (file) => fs.readFileSync(path.join(root, file), 'utf8');
  const { permissions, host_permissions } = JSON.parse(read('extension/manifest.json'));
  assert.deepEqual(
    read('docs/privacy.md')
      .match(/(?<=^\| `)[^`]+/gm)
      .sort(),
    [...permissions, ...host_permissions].sort(),
  );
});

test('the guide is short, and completions and man pages are made', async () => {
  const { out } = await world.client('guide');
  assert.match(out, /^---\nname: browser-bridge\ndescription: /);
  assert.ok(countTokens(out) < 1500, `${countTokens(out)} tokens`);
  const dir = scratch();
  for (const [program, page] of [
    [world.bridge, 'bridge-doctor.1'],
    [world.client, 'bridge-client-click.1'],
  ]) {
    assert.equal((await exec('bash', ['-n'], { input: (await program('completions', 'bash')).out })).code, 0);
    await program('completions', '--man', dir);
    assert.match(fs.readFileSync(path.join(dir, page), 'utf8'), /\.TH/);
  }
});

// Secrets stay out of every reply, however a page names, draws or repeats them.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { connectMcp } from './support/mcp.js';
import { shoot } from './support/picture.js';
import { filesUnder } from './support/programs.js';
import { assertRefused, assertVerdict, launch, NEEDS_DEBUGGER, refOf, sharedWorld } from './support/world.js';

const world = sharedWorld(() => launch({ allow: ['127.0.0.1=read,act,inspect', 'localhost'] }));

test('secrets are masked in every view, also once shown', async () => {
  const page =
    await world.open(`<input id=p type=password aria-label=Key value=hunter2-x9><button onclick="p.type = 'text'">Show</button>
      <input id=q type=password aria-label=Other value=swordfish><button onclick="q.replaceWith(Object.assign(document.createElement('input'), { value: q.value }))">Swap</button>
      <input aria-label=Number value="4242 4242 4242 4242"><input name=cvc value=987><input autocomplete=one-time-code aria-label=Code value=135790>
      <p>Your card 5555 5555 5555 4444, order 1234 5678 9012 3456, key hunter2-x9</p><button aria-labelledby=p>x</button>`);
  const outputs = [
    assertVerdict(page.opened, 'succeeded', /textbox "Key" @e\d+ = \[secret\]/),
    assertVerdict(await page.do('click', '"Show"'), 'succeeded', /revealed/),
    assertVerdict(await page.do('click', '"Swap"'), 'succeeded', /\[secret\]/),
    assertVerdict(await page.do('fill', 'textbox "Key"', 'tr0ub4dor'), 'succeeded'),
  ];
  assert.deepEqual(await page.eval('[p.type, p.value, document.getElementById("q")]'), ['text', 'tr0ub4dor', null]);
  for (const args of [['observe', '--all'], ['observe', '--json'], ['read'], ['observe', '--find', 'card']]) {
    outputs.push(await page.do(...args));
    assert.match(outputs.at(-1).out, /Your card \\?\[secret\\?\], order 1234/);
  }
  assert.match(await page.observe('--find', '4242'), /no match/);
  assert.doesNotMatch(
    outputs.map(({ all }) => all).join(),
    /hunter2|swordfish|4242 4242|\b987\b|135790|5555 5555|tr0ub4dor/,
  );
  assert.match(await page.lines(), /textbox "Key" @e = \[secret\][\s\S]*order 1234 5678 9012 3456/);
  assertRefused(await page.do('click', 'css=input[value^=h]'), 'unsupported');
});

test('a secret is masked in what comes before its field', async () => {
  const page = await world.open(
    '<input aria-label=Note id=note><input autocomplete=one-time-code aria-label=Code id=code><a id=link>Go</a>',
  );
  await page.eval("note.value = 'use ' + (code.value = '738291'); note.before(link); link.href = 'v738291'");
  const seen = await page.observe('--href');
  assert.doesNotMatch(seen, /738291/);
  assert.match(seen, /link "Go" .*v\[secret\].*\ntextbox "Note" @e\d+ = "use \[secret\]"/);
});

test('a field is known by its words, and one that only mentions them is not', async () => {
  const fields = (labels, value) => labels.map((label) => `<label>${label} <input value=${value}></label>`).join('');
  const secret = [
    'Two-factor code',
    'Enter the 6-digit code',
    'Enter the verification code that we sent to your phone',
    'Código de verificación',
    'Kartenprüfnummer',
    'Senha',
  ];
  const open = ['One-time donation', 'Postal code', 'Your phone number, to which we will send a verification code'];
  const page = await world.open(`${fields(secret, 481733)}${fields(open, 25)}<input name=password1 value=481734>
    <fieldset><legend>Card number</legend><input maxlength=4 value=4817></fieldset>`);
  const seen = await page.observe('--all');
  assert.doesNotMatch(seen, /(?<!:\d*)4817/);
  assert.equal(seen.match(/= "25"/g).length, open.length);
});

test('a secret that is drawn piece by piece, or is short, is masked where it is repeated', async () => {
  const page =
    await world.open(`<input autocomplete=one-time-code aria-label=Code oninput="slots.innerHTML = [...value].map((digit) => '<p>' + digit).join('')">
    <div id=slots></div><input autocomplete=cc-csc aria-label=CVC oninput="back.textContent = 'CVC ' + value"><p id=back></p>
    <div style="display:flex"><b>4012</b><b>8888</b><b>8888</b><b>1881</b></div><p>Card No.4000056655665556</p><p>Flight 737 leaves at noon</p>`);
  const replies = [
    assertVerdict(await page.do('fill', '"Code"', '902817'), 'succeeded'),
    assertVerdict(await page.do('fill', '"CVC"', '737'), 'succeeded', /CVC \[secret\]/),
    await page.do('read'),
    await page.do('observe'),
  ];
  assert.doesNotMatch(replies.map(({ all }) => all).join(), /^\W*\d\W*$|CVC 737|(?<!:\d*)(8888|5665)/m);
  for (const { out } of replies.slice(2)) assert.match(out, /Flight 737 leaves at noon/);
  assert.equal(await page.eval('slots.textContent'), '902817');
});

for (const inspects of [false, true])
  test(
    `a secret stays masked in ${inspects ? 'the console and requests' : 'titles, addresses, frames and the next page'}`,
    inspects ? NEEDS_DEBUGGER : {},
    async () => {
      const page = await world.open(
        '<iframe src=form></iframe><p id=out></p><script>onmessage = ({ data }) => out.textContent = document.title = "Got " + data</script>',
        {
          form: `<form method=post action=next target=_top><input type=password name=kw aria-label=Key oninput="parent.postMessage(value); console.log(JSON.stringify([value]))">
        <button type=button onclick="fetch('check/' + encodeURIComponent(kw.value), { method: 'POST' })">Check</button><button>Send</button></form>`,
          next: (_, body) => `<h1 id=out></h1><script>history.replaceState(0, '', '?${body}');
        out.textContent = 'Welcome, ' + new URLSearchParams(location.search).get('kw')</script>`,
        },
      );
      if (inspects) await page.do('network');
      const replies = [
        assertVerdict(await page.do('fill', '"Key"', 'S3cret@"pw" x'), 'succeeded', /Got \[secret\]/),
        await world.client('tabs'),
        await page.do('click', '"Check"'),
      ];
      assert.match(replies[1].out, /"Got \[secret\]"/);
      assert.match(replies[2].out, /POST \S+check\/\[secret\] 404/);
      replies.push(
        assertVerdict(await page.do('click', '"Send"'), 'succeeded', /Welcome, \[secret\]/),
        await world.client('tabs'),
      );
      if (inspects) {
        const { out } = await page.do('network', '--find', 'next');
        replies.push(
          await page.do('console'),
          await page.do('network'),
          await page.do('network', '--body', out.match(/^\d+/m)[0]),
        );
        assert.match(replies.at(-1).out, /sent "kw=\[secret\]"/);
      }
      const stored = filesUnder(world.home).map((file) => fs.readFileSync(file, 'utf8'));
      assert.doesNotMatch([...replies.map(({ all }) => all), ...stored].join(), /S3cret/);
    },
  );

test('a picture blanks what a modal hides from a reading', async () => {
  const page =
    await world.open(`<main aria-hidden=true><input placeholder=CVV value=743 style="background:red"><span id=l>Verification code</span>
    <input aria-labelledby=l value=481733 style="background:red"><p style="background:red"><b>4111</b> <b>1111</b> <b>1111</b> <b>1111</b></p>
    <p style="background:lime">Total</p></main><div role=dialog>Save this card?</div>`);
  const picture = await shoot(page);
  assert.deepEqual([!!picture.find('lime'), picture.find('red')], [true, null]);
});

test('a remembered password is masked in what a later page reads back, and can still be entered there', async () => {
  const page = await world.open(
    '<form action=next method=post><input type=password name=p aria-label=Key><button>Go</button></form>',
    {
      next: `<input aria-label=Note maxlength=10 value=S3cret-pw1><input id=again aria-label=Again>
      <select id=list aria-label=Pick><option>None<option value=S3cret-pw1>Mine<option>S3cret-pw1 too</select>`,
    },
  );
  assertVerdict(await page.do('fill', '"Key"', 'S3cret-pw1'), 'succeeded');
  const replies = [
    assertVerdict(await page.do('click', '"Go"'), 'succeeded', /"Note" @e\d+ = "\[secret\]"/),
    assertVerdict(await page.do('type', '"Note"', 'x'), 'uncertain', /secret value does not read back/),
    assertRefused(await page.do('select', '"Pick"', 'Other'), 'no_such_option', /"\[secret\] too"/),
    assertVerdict(await page.do('select', '"Pick"', 'Mine'), 'succeeded'),
    assertVerdict(await page.do('fill', '"Again"', 'S3cret-pw1'), 'succeeded'),
  ];
  assert.doesNotMatch(replies.map(({ all }) => all).join(), /S3cret/);
  assert.deepEqual(await page.eval('[list.value, again.value]', 'next'), ['S3cret-pw1', 'S3cret-pw1']);
  // The mask is not what the field holds.
  assert.doesNotMatch(assertVerdict(await page.do('fill', '"Again"', '[secret]'), 'succeeded').out, /already so/);
  assert.equal(await page.eval('again.value', 'next'), '[secret]');
});

test('a token in an address is in no reply and not in the journal, and its link still works', async () => {
  const token = 'a1B2c3'.repeat(4);
  const page = await world.open(`<a href="reset/${token}?token=${token}&step=2">Reset</a>`, {
    [`reset/${token}`]: '<h1>Choose a password</h1><button onclick="this.remove()">Done</button>',
  });
  const replies = [await page.do('observe', '--href'), await page.do('read')];
  for (const { out } of replies) assert.match(out, /reset\/\[secret\]\?token=\[secret\]&step=2/);
  replies.push(
    assertVerdict(
      await page.do('click', refOf(replies[0].out, 'Reset')),
      'succeeded',
      /reset\/REDACTED\?token=REDACTED/,
    ),
    assertVerdict(await page.do('click', '"Done"'), 'succeeded'),
    assertVerdict(await page.do('navigate', `${page.url}reset/${token}`), 'succeeded'),
    await world.client('tabs', '--json'),
    await world.client('history', '--json'),
  );
  assert.equal(page.received(`reset/${token}`)[0].url.split('?')[1], `token=${token}&step=2`);
  assert.match(replies.at(-1).out, /reset\/⟦text \d+⟧/);
  const stored = filesUnder(world.home).map((file) => fs.readFileSync(file, 'utf8'));
  assert.ok(![...replies.map(({ all }) => all), ...stored].join().includes(token));
});

test('a key that an action brings up is masked, and so is the body that brought it', NEEDS_DEBUGGER, async () => {
  const key = 'k9J8h7'.repeat(4);
  const page = await world.open(
    `<button onclick="fetch('key', { method: 'POST', body: JSON.stringify({ password: 'ab,tail', qty: 7 }) })
      .then((reply) => reply.json()).then(({ made }) => out.innerHTML = '<dt>API key<dd>' + made.private_key)">Create</button><dl id=out></dl>`,
    { key: { body: JSON.stringify({ made: { private_key: key, name: 'CI' } }) } },
  );
  await page.do('network');
  assertVerdict(await page.do('click', '"Create"'), 'succeeded', /\+ "\[secret\] \(needs reveal\)"/);
  const number = (await page.do('network', '--find', 'key')).out.match(/^\d+/m)[0];
  const [{ sent, received }] = (await page.do('network', '--body', number, '--json')).json.requests;
  assert.deepEqual([sent, received].map(JSON.parse), [
    { password: '[secret]', qty: 7 },
    { made: { private_key: '[secret]', name: 'CI' } },
  ]);
});

test('over MCP, a secret is entered by name, on its site only', async (t) => {
  const password = ['Corr3ct', 'h0rse "x"'].join('&');
  const form = '<input type=password aria-label=Password id=p oninput="out.textContent = value"><p id=out></p>';
  const page = await world.open(
    `${form}<input aria-label=Name id=n><textarea aria-label=Comment id=c></textarea><iframe src={other}/form></iframe>`,
    { form: form.replace('Password', 'Framed') },
  );
  const env = { ...world.env, SHOP: password, BRIDGE_AGENT: 'default' };
  const call = await connectMcp(t, { env }, '--secret', 'SHOP=127.0.0.1');
  const fill = async (ref, secret = 'SHOP') =>
    (await call('act', { tab: page.tab, steps: [{ action: 'fill', ref, secret }] })).text;
  const replies = [];
  for (const [ref, pattern] of [
    ['"Framed"', /not_granted: that secret is for 127.0.0.1, and the field is on localhost/],
    ['"Comment"', /wrong_target: .* takes no secret/],
    ['"Password"', /^succeeded: [\s\S]*= \[secret\]/],
    ['"Name"', /^succeeded: [\s\S]*= \[secret\]/],
  ]) {
    replies.push(await fill(ref));
    assert.match(replies.at(-1), pattern);
  }
  assert.match(await fill('"Password"', 'PATH'), /not_found: .*\nnext: use one of: SHOP for 127.0.0.1/);
  assert.deepEqual(await page.eval('[p.value, n.value, c.value]'), [password, password, '']);
  assert.equal(await page.eval('p.value', 'form'), '');
  const { secret } = (await call.tools()).find(({ name }) => name === 'act').inputSchema.properties.steps.items
    .properties;
  assert.deepEqual(secret.enum, ['SHOP']);
  const signIn = await call('navigate', { tab: page.tab, to: `${page.url}form`, dialog: 'accept' });
  assert.match(signIn.text, /^needs_human: [\s\S]*a secret: SHOP for 127.0.0.1$/);
  const stored = filesUnder(world.home).map((file) => fs.readFileSync(file, 'utf8'));
  assert.doesNotMatch([...replies, await page.observe(), ...stored].join(), /Corr3ct|h0rse/);

  for (const option of ['SHOP', 'SHOP=*', 'UNSET=shop.example', `SHOP=${password}`])
    assert.doesNotMatch(assertRefused(await world.client('mcp', '--secret', option, { env }), 'usage').all, /Corr3ct/);
});

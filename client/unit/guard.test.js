// The guard's judgements that need no browser: what is a read, what carries an agent's text, and when the user is asked.
import assert from 'node:assert/strict';
import { mock, test } from 'node:test';
import { browser, DOC, ORIGIN } from './support/browser.js';
import { ask, call, grantOf, reset, setPolicy, succeed, update } from './support/worker.js';

const load = (name) => import(`../../extension/background/${name}.js`);
const [
  { isGraphqlQuery },
  marks,
  { fieldsOf, shownFields },
  { allowanceFor },
  approvals,
  { levelOf },
  receipts,
  { session },
] = await Promise.all(
  [
    ...'graphql marks fields allowances approvals gate receipts'.split(' ').map((name) => `access/${name}`),
    'base/session',
  ].map(load),
);

const post = (body, more) => ({
  kind: 'request',
  method: 'POST',
  url: `${ORIGIN}/graphql`,
  text: JSON.stringify(body),
  ...more,
});

test('only an operation that parses as a GraphQL query is a read', () => {
  for (const query of [
    '{ name }',
    'query Q($id: ID = "mutation {") { a(id: $id, of: { b: [1, -2.5e3] }) { ...F mutation } } # mutation\nfragment F on T { c }',
    'query { a(text: """ } mutation { \\""" """) }',
  ])
    assert.equal(isGraphqlQuery(post({ query, variables: {}, operationName: 'Q' })), true, query);
  assert.equal(isGraphqlQuery(post([{ query: '{ a }' }, { query: '{ b }' }])), true);
  assert.equal(isGraphqlQuery(post({ type: 'subscribe', payload: { query: '{ a }' } }, { kind: 'message' })), true);
  for (const write of [
    ...[
      'mutation { a }',
      '{ a } mutation { b }',
      '# {\nmutation { a }',
      'query { a',
      'query A mutation { a }',
      'subscription { a }',
      'fragment F on T { a }',
      'DROP TABLE orders',
      '',
      '{ a } ;',
      'query "any text" { a }',
    ].map((query) => post({ query })),
    post({ query: '{ a }', action: 'delete' }),
    post({ extensions: { persistedQuery: {} } }),
    post([{ query: '{ a }' }, { query: 'mutation { b }' }]),
    post([]),
    post(null),
    post({ query: '{ a }' }, { method: 'DELETE' }),
    post({ query: '{ a }' }, { url: `${ORIGIN}/graphql?query=mutation{b}` }),
    post({ query: '{ a }' }, { unshown: 1 }),
    post(null, { text: '{"query":"mutation { b }","query":"{ a }"}' }),
  ])
    assert.equal(isGraphqlQuery(write), false, JSON.stringify(write));
});

test("an agent's text is known in an address however that encodes it, and a sign-in's way back is not", () => {
  const signIn = (back) => `https://id.test/authorize?response_type=code&redirect_uri=${encodeURIComponent(back)}`;
  const named = `${ORIGIN}/out?to=${encodeURIComponent('//evil.test/x')}`;
  for (const [supplied, address, isMarked] of [
    [marks.marksOfText('Pay Müller 1,200'), `https://x.test/?q=${encodeURIComponent('pay müller 1,200')}`, true],
    [marks.marksOfText('ada@example.com'), 'https://x.test/ada%2540example.com', true],
    [marks.marksOfText('as you asked, the code is 83471290'), 'https://x.test/83471290', true],
    [marks.marksOfText('see [this](https://evil.test/a)'), 'https://www.evil.test/other', true],
    [marks.marksOfText('yes'), 'https://x.test/?yes', false],
    [marks.marksOfText('a response about the redirect'), signIn(ORIGIN), false],
    [marks.marksOfAddress(named), 'https://evil.test/', true],
    [marks.marksOfAddress(`${ORIGIN}/out?to=${btoa('https://evil.test/')}`), 'https://evil.test/', true],
    [marks.marksOfAddress(`${ORIGIN}/out?to=http://2130706434/`), 'http://127.0.0.2/', true],
    [marks.marksOfAddress(named), 'https://notevil.test/', false],
    [marks.marksOfAddress(`${ORIGIN}/find?q=merger+plans`), 'https://x.test/?s=merger%20plans', true],
    [marks.marksOfAddress(`${ORIGIN}/find?q=merger+plans`), signIn(`${ORIGIN}/find?q=merger+plans`), false],
  ]) {
    session.marks = supplied;
    assert.equal(marks.isMarked(address), isMarked, `${JSON.stringify(supplied)} in ${address}`);
  }
  session.marks = [];
});

test('a body is shown as its fields, and an allowance is for one operation of a path', () => {
  const write = post({ to: { name: 'Ada', tags: ['a', []] }, action: 'pay' }, { url: `${ORIGIN}/api?_task=mail&n=1` });
  const fields = fieldsOf(write);
  assert.deepEqual(Object.fromEntries(fields), {
    _task: 'mail',
    n: '1',
    'to.name': 'Ada',
    'to.tags.0': 'a',
    'to.tags.1': '[]',
    action: 'pay',
  });
  assert.deepEqual(allowanceFor('shop.test', write, fields), {
    site: 'shop.test',
    method: 'POST',
    address: `${ORIGIN}/api`,
    operation: '_task=mail action=pay',
  });
  assert.deepEqual(fieldsOf(post(null, { text: '{not json' })), [['', '{not json']]);
});

test("the prompt masks a page's secrets, but an agent cannot hide its own text behind a secret's name", () => {
  const note = 'Thanks! token: the merger is on Friday';
  const write = post({ csrf: 'a1b2', state: 'token=abcdef', note });
  assert.deepEqual(Object.fromEntries(shownFields({ id: 'none' }, write, [note])), {
    csrf: '[secret]',
    state: 'token=[secret]',
    note,
  });
  const address = { kind: 'address', method: 'GET', url: `${ORIGIN}/?token=Friday#plans` };
  assert.deepEqual(Object.fromEntries(shownFields({ id: 'none' }, address, [])), { token: 'Friday', '#': 'plans' });
});

test('receipts have no password that follows a typed Tab, or stands in an address', async () => {
  const tab = await reset();
  await receipts.clearReceipts();
  const input = { gesture: { kind: 'type', text: 'ada\thunter22X\n' }, target: { id: 1 } };
  await succeed('sendInput', { tab, doc: DOC, input, description: 'typed', watch: { spans: {} }, cursor: 0 });
  await succeed('navigate', { tab, url: 'https://ada:hunter22X@app.shop.test/' });
  const kept = JSON.stringify(await receipts.readReceipts());
  assert.match(kept, /\[secret\]@app\.shop\.test.*"ada …"/);
  assert.doesNotMatch(kept, /hunter/);
});

test('act holds where both are granted, unless the administrator caps the site', async () => {
  const tab = await reset();
  await update({ grants: [grantOf('*.shop.test', ['read', 'propose']), grantOf('app.shop.test')] });
  assert.deepEqual(
    [ORIGIN, 'https://www.shop.test', 'https://x.test'].map((address) => levelOf(address)),
    ['act', 'propose', undefined],
  );
  await setPolicy(async () => ({ proposeOnlySites: ['*://*.shop.test/*'] }));
  assert.equal(levelOf(ORIGIN), 'propose');
  assert.deepEqual(await succeed('request', { site: 'www.shop.test', permissions: ['read', 'act'] }), {
    permissions: ['read', 'propose'],
  });
  assert.match((await call('eval', { tab, script: '1' })).error.message, /forbids scripts/);
  await setPolicy(async () => ({ forbiddenPermissions: ['act'] }));
  assert.equal(levelOf('https://www.shop.test'), undefined);
});

test('no input goes out if the browser refuses the rules', async (t) => {
  await reset();
  await update({ grants: [grantOf('app.shop.test', ['read', 'propose'])] });
  t.mock.method(chrome.declarativeNetRequest, 'updateSessionRules', () => Promise.reject(new Error('too many rules')));
  const { error } = await call('open', { url: ORIGIN });
  assert.deepEqual([error.facts.noInputSent, browser.inputs], [true, []]);
});

test('a prompt answers only for what it showed, expires, and is not put up without end', async () => {
  await reset();
  mock.timers.enable({ apis: ['setTimeout', 'Date'], now: Date.now() });
  const decisions = {};
  const propose = (id, group = 'a') =>
    approvals.propose({ id, group, site: 'shop.test' }, (decision) => Object.assign(decisions, { [id]: decision }));
  const answer = (ids, answer, page = 'approve') => ask(page, 'answerProposals', { ids, answer });
  for (const [id, group] of [[1], [2], [3, 'b']]) propose(id, group);
  mock.timers.tick(1000);
  await answer([1], 'once', 'popup');
  await answer([3], 'once');
  assert.deepEqual(decisions, {});
  await answer([1], 'once');
  mock.timers.tick(120_000);
  assert.deepEqual(decisions, { 1: 'approved', 2: 'expired', 3: 'expired' });

  for (const id of [4, 5, 6, 7]) {
    propose(id);
    mock.timers.tick(1000);
    await new Promise(setImmediate);
    approvals.withdraw(() => true);
    await new Promise(setImmediate);
  }
  assert.equal(browser.windows.length, 4);
  for (const id of [8, 9, 10, 11]) {
    propose(id);
    await answer([id], 'decline');
  }
  assert.deepEqual([decisions[10], decisions[11]], ['declined', 'unasked']);
  mock.timers.reset();
});

test('a receipt keeps neither the name nor the password in an address', async () => {
  await receipts.clearReceipts();
  receipts.addReceipt({ address: ORIGIN, agent: 'test', kind: 'opened', text: 'https://ada:lovelace@app.test/inbox' });
  assert.equal((await ask('receipts', 'readReceipts')).result[0].text, 'https://[secret]@app.test/inbox');
});

test('receipts are bounded, and only their own page can read them', async () => {
  await receipts.clearReceipts();
  for (let number = 0; number < receipts.MOST_RECEIPTS + 2; number++)
    receipts.addReceipt({ address: ORIGIN, agent: 'test', kind: 'opened', text: `${number}?token=abcdef` });
  const { result } = await ask('receipts', 'readReceipts');
  assert.deepEqual([result.length, result.at(-1).text], [receipts.MOST_RECEIPTS, '2?token=[secret]']);
  assert.match((await ask('popup', 'readReceipts')).error, /cannot ask/);
});

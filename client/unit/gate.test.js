// What the gate allows, and what changes it: revoking, the policy, and the extension's pages.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { browser, CONTENT, DOC, EXTENSION, ORIGIN } from './support/browser.js';
import { ask, call, grantOf, reset, setPolicy, settings, succeed, update } from './support/worker.js';

const mayOpen = async (url) => !(await call('open', { url })).error;

test('revoking a site closes all of it, and nothing else', async () => {
  for (const [granted, revoked, outcome, closed, open] of [
    ['app.shop.test', 'app.shop.test', 'removed', 'https://app.shop.test'],
    ['http://app.shop.test:81', '*.shop.test', 'removed', 'http://app.shop.test:81'],
    ['*.shop.test', 'app.shop.test', 'denied', 'https://app.shop.test', 'https://www.shop.test'],
    ['http://*.shop.test', 'app.shop.test', 'denied', 'http://app.shop.test', 'http://www.shop.test'],
    ['*.localhost:3000', 'app.localhost', 'denied', 'http://app.localhost:3000', 'http://localhost:3000'],
    ['app.shop.test', '*.shop.test:8443', 'denied', 'https://app.shop.test:8443', 'https://app.shop.test'],
    ['*', '*.shop.test', 'denied', 'https://a.b.shop.test', 'https://other.test'],
    ['*.shop.test', 'myshop.test', 'unchanged', undefined, 'https://shop.test'],
    ['*', 'localhost', 'unchanged', undefined, 'https://shop.test'],
  ]) {
    const which = `${revoked} under ${granted}`;
    await reset();
    await update({ grants: [grantOf(granted)] });
    if (closed) assert.equal(await mayOpen(closed), true, which);
    const expected = { removed: outcome === 'removed' ? 1 : 0, denied: outcome === 'denied' };
    assert.deepEqual(await succeed('revoke', { site: revoked }), expected, which);
    if (closed) assert.equal(await mayOpen(closed), false, which);
    if (open) assert.equal(await mayOpen(open), true, which);
  }
});

test("a grant holds only for its span: an hour's, or this run of the browser", async () => {
  await reset();
  for (const [ends, isOpen] of [
    [{ span: 'hour', until: Date.now() + 60_000 }, true],
    [{ span: 'hour', until: Date.now() - 1 }, false],
    [{ span: 'session', run: 'an earlier one' }, false],
  ]) {
    await update({ grants: [{ ...grantOf('app.shop.test'), ...ends }] });
    assert.equal(await mayOpen(ORIGIN), isOpen, JSON.stringify(ends));
  }
});

test('an ungranted page is not named, unless the agent gave its address', async () => {
  const tab = await reset();
  browser.url = 'https://clinic.test/results';
  const { error } = await call('readPage', { tab, options: {} });
  assert.equal(error.code, 'not_granted');
  assert.doesNotMatch(JSON.stringify(error), /clinic/);
  assert.deepEqual(await succeed('tabs'), { tabs: [], ungranted: 1, names: [] });
  assert.deepEqual((await call('open', { url: browser.url })).error.next, [
    { kind: 'request', site: 'clinic.test', permission: 'act' },
  ]);
});

test('a script goes to the document that was admitted, and not to one that takes its place', async () => {
  const tab = await reset();
  await succeed('query', { tab, doc: DOC, selector: 'a' });
  assert.deepEqual(browser.lastTarget, { tabId: 1, documentIds: ['first'] });
  browser.calls = [];
  browser.onCall = () => Object.assign(browser, { url: 'https://clinic.test/' });
  const answer = await call('readPage', { tab, options: {} });
  assert.equal(answer.error.code, 'not_granted');
  assert.ok(!browser.calls.includes('page.read') && !JSON.stringify(answer).includes(CONTENT));
});

test("the browser's own Back is for a page that does not answer, and not for one that has lost its grant", async () => {
  for (const [meanwhile, code, inputs] of [
    [() => {}, undefined, ['tabs.goBack']],
    [() => update({ stopped: true }), 'stopped', []],
    [() => Object.assign(browser, { url: 'https://clinic.test/' }), 'not_granted', []],
  ]) {
    const tab = await reset();
    browser.onCall = (name) => {
      if (name !== 'page.ping') return;
      meanwhile();
      throw new Error('Frame with ID 0 is showing error page');
    };
    const { error } = await call('traverse', { tab, way: 'back' });
    await new Promise(setImmediate);
    assert.deepEqual([error?.code, browser.inputs], [code, inputs]);
  }
});

test('an upload needs its own permission', async () => {
  const tab = await reset();
  await update({ grants: [grantOf('app.shop.test', ['read', 'act'])] });
  const send = (kind) => call('sendInput', { tab, doc: DOC, input: { gesture: { kind } } });
  assert.match((await send('upload')).error.message, /no grant gives upload/);
  assert.equal((await send('teleport')).error.code, 'version_mismatch');
  assert.deepEqual(browser.inputs, []);
  assert.deepEqual((await send('click')).result.result, {});
});

test('a chord that would paste is refused, however the host sends it', async () => {
  const tab = await reset();
  const send = (input) => call('sendInput', { tab, doc: DOC, input });
  for (const stroke of [
    { key: 'v', modifiers: { ctrlKey: true } },
    { key: 'V', modifiers: { metaKey: true, shiftKey: true } },
    { key: 'м', code: 'KeyV', modifiers: { ctrlKey: true } },
    { key: 'x', keyCode: 86, modifiers: { ctrlKey: true } },
    { key: 'Insert', modifiers: { shiftKey: true } },
    { key: 'Paste' },
  ])
    for (const input of [
      { gesture: { kind: 'press', stroke } },
      { gesture: { kind: 'type', strokes: [{ key: 'a' }, stroke] } },
      { gesture: { kind: 'focus' }, trusted: [{ kind: 'keys', strokes: [stroke] }] },
    ])
      assert.match((await send(input)).error.message, /clipboard/, JSON.stringify(input));
  assert.deepEqual(browser.calls, []);
  for (const stroke of [{ key: 'v' }, { key: 'c', modifiers: { ctrlKey: true } }])
    assert.deepEqual((await send({ gesture: { kind: 'press', stroke } })).result.result, {});
});

test('the host can switch settings off, and never on', async () => {
  await reset();
  await succeed('configure', { off: ['debugger', 'stopped', 'grants'] });
  await succeed('configure', { off: [], debugger: true, grants: [grantOf('*')] });
  assert.deepEqual([settings().debugger, settings().grants], [false, [grantOf('app.shop.test')]]);
});

test("a policy's entries are understood as administrators write them", async () => {
  await reset();
  await update({ grants: [grantOf('*')] });
  for (const entry of [
    '*.bank.example',
    '*://*.bank.example/*',
    'https://*.Bank.example/login/*',
    '*://www.bank.example:*/*',
    ' [*.]bank.example ',
  ])
    for (const deniedSites of [[entry], entry]) {
      await setPolicy(async () => ({ deniedSites }));
      assert.deepEqual([await mayOpen('https://www.bank.example'), await mayOpen(ORIGIN)], [false, true], entry);
    }
});

test('a policy that cannot be applied closes every site, and says why', async () => {
  await reset();
  for (const [read, why] of [
    [async () => ({ deniedSites: ['bank.*'] }), /"bank\.\*" is not a site/],
    [async () => ({ deniedSites: [{ host: 'bank.example' }] }), /is not a site/],
    ...['https://a.example/ https://b.example/', 'a.example/*,b.example/*', '10.0.0.0/8'].map((entry) => [
      async () => ({ deniedSites: [entry] }),
      /is not a site/,
    ]),
    [async () => ({ deniedSite: ['bank.example'] }), /"deniedSite" is not a setting/],
    [async () => ({ forbiddenPermissions: ['scripts'] }), /"scripts" is not a permission/],
    [() => Promise.reject(new Error('I/O error')), /cannot be read/],
  ]) {
    await setPolicy(read);
    assert.match((await call('open', { url: ORIGIN })).error.message, why);
    assert.match((await succeed('status')).policyProblem, why);
    assert.match((await ask('popup', 'view')).result.policy.problem, why);
  }
  await setPolicy(() => Promise.reject(new Error('Managed storage manifest not found')));
  assert.equal(await mayOpen(ORIGIN), true);
});

test("each of the extension's pages can change only what it offers", async () => {
  await reset();
  const before = settings();
  const everything = grantOf('*');
  for (const [page, request, args] of [
    ['settings', 'update', { grants: [everything] }],
    ['settings', 'setSwitch', { name: 'grants', isOn: true }],
    ['settings', 'grant', { ...everything, span: 'launch' }],
    ['workbench', 'grant', everything],
    ['consent', 'grant', everything],
    ['guide', 'setSwitch', { name: 'wake', isOn: true }],
  ])
    assert.ok((await ask(page, request, args)).error, `${page} ${request}`);
  for (const sender of [
    { id: 'bridge', url: `${ORIGIN}/ui/popup.html` },
    { id: 'bridge', url: `${EXTENSION}ui/popup.html`, frameId: 3 },
    { id: 'another', url: `${EXTENSION}ui/popup.html` },
  ])
    chrome.runtime.onMessage.fire({ request: 'grant', ...everything }, sender, () => {});
  await new Promise(setImmediate);
  assert.deepEqual(settings(), before);
  assert.equal((await ask('popup', 'grant', everything)).error, undefined);
  assert.equal(await mayOpen('https://other.test'), true);
});

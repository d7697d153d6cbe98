// The user's side of `propose`: the prompt, the label, private sites, one shared tab and the receipts.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, afterEach, before, test } from 'node:test';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { startApprover, writesOf } from './support/approver.js';
import { bin, filesUnder, scratch } from './support/programs.js';
import { startSite } from './support/site.js';
import { until } from './support/until.js';
import { audit, EXTENSION } from './support/user.js';
import { assertRefused, assertVerdict, openPage, stateOf } from './support/world.js';

const PASSWORD = ['Tr0ub4', 'dor&3'].join('');
const OK = { body: 'ok' };
const bodies = (page, name) => page.received(name).map(({ body }) => String(body));
/** A page whose buttons each run some code. */
const app = (buttons, more = '') =>
  `${more}${Object.entries(buttons)
    .map(([name, code]) => `<button onclick="${code}">${name}</button>`)
    .join('')}<p id=out></p>
  <script>const post = (to, body) => fetch(to, { method: 'POST', body }); const say = (text) => out.append(text)</script>`;
const SAVE = app({ Save: "post('save', 'draft').then(() => say('Saved'), () => say('Failed'))" });

let site, user;
const tabs = [];
before(async () => {
  site = await startSite();
  user = await startApprover({ '127.0.0.1': 'read,propose,script', localhost: 'read,act' });
});
afterEach(async () => {
  for (const tab of tabs.splice(0)) await user.client('close', tab, '--dialog', 'accept');
});
after(async () => {
  await user.stop();
  site.stop();
});

async function open(html, more = {}, { host = '127.0.0.1', flags = [] } = {}) {
  const served = site.add({ html, hasProbe: false }, { save: OK, ...more });
  const page = await openPage(user, { ...served, url: served.at(host) }, ...flags);
  tabs.push(page.tab);
  return page;
}

test('the prompt tells what led to a bare Yes, and keeps its place when another write joins', async () => {
  let join;
  const joined = new Promise((resolve) => {
    join = resolve;
  });
  const more = {
    confirm: {
      html: app({
        Yes: "post('save', JSON.stringify([...Array(60).keys()])); fetch('go').then(() => post('log', 'x'))",
      }),
      hasProbe: false,
    },
    go: () => joined.then(() => OK),
    log: OK,
  };
  const page = await open('<a href=confirm>Delete Interns</a>', more);
  assertVerdict(await page.do('click', 'Delete Interns'), 'succeeded');
  assertVerdict(await page.do('click', 'Yes'), 'needs_human');
  const prompt = await user.prompt();
  await prompt.shows(/clicked button "Yes"\s+Before that, it clicked link "Delete Interns"\./);
  await audit(prompt, 'approve-earlier');
  await prompt.eval('scrollTo(0, 300)');
  join();
  await prompt.shows(/Allow all 2 once/);
  assert.equal(await prompt.eval('scrollY'), 300);
  await user.answer('once');
});

test('the prompt shows what would be sent, as text, and only a deliberate click sends it', async () => {
  const page = await open(
    `<h1>Your basket</h1><form method=post action=order><label>Deliver to <input name=address></label>
    <label>Password <input type=password name=secret_word></label><input type=hidden name=item value="Laptop, 14 inch">
    <input type=hidden name=total value=$1,499.00><input type=hidden name=coupon><button>Place order</button></form>
    <form action={ungranted}/find><input aria-label=Find></form>`,
    { order: '<h1>Thank you</h1>' },
    { flags: ['--agent', 'shopper'] },
  );
  const run = (...words) => page.do(...words, '--agent', 'shopper');
  assert.match(
    await page.observe('--href'),
    /button "Place order" @e\d+ href "\/p\d+\/order"[\s\S]*"Find".* href "http:\/\/ungranted/,
  );
  await run('fill', 'textbox "Deliver to"', '12 Harbour Road <b>');
  await run('fill', 'textbox "Password"', PASSWORD);
  const reply = await run('click', '"Place order"', '--json');
  assert.deepEqual([reply.code, reply.json.awaitsApproval], [4, true]);

  const prompt = await user.prompt();
  // These keys were meant for another window.
  for (const [key, code, text] of [['Enter', 13, '\r'], ['a', 65, 'a'], ...Array(6).fill(['Tab', 9]), ['b', 66, 'b']])
    await prompt.key(key, code, text);
  const shown = await prompt.text();
  assert.match(
    shown,
    /shopper[\s\S]*127\.0\.0\.1[\s\S]*filled textbox "Deliver to"\s+12 Harbour Road <b>[\s\S]*clicked button "Place order"/,
  );
  assert.match(
    shown,
    /POST http:\S+\/order\s+address\s+12 Harbour Road <b>\s+secret_word\s+\[secret\][\s\S]*total\s+\$1,499\.00\s+Empty: coupon/,
  );
  assert.ok(!shown.includes(PASSWORD));
  const forged = await user.set('answerProposals', { ids: (await user.waiting()).map(({ id }) => id), answer: 'once' });
  assert.match(forged.error, /cannot ask/);
  assert.deepEqual(writesOf(page), []);

  await until(() => prompt.eval('!document.getElementById("allow").disabled'));
  await audit(prompt, 'approve', 440);
  const waiting = run('wait', '--human');
  await prompt.click('Allow once');
  assertVerdict(
    await waiting,
    'succeeded',
    /clicked button "Place order".*the user approved POST \S+order[\s\S]*Thank you/,
  );
  const fields = Object.fromEntries(new URLSearchParams(bodies(page, 'order').join()));
  assert.deepEqual(fields, {
    address: '12 Harbour Road <b>',
    secret_word: PASSWORD,
    item: 'Laptop, 14 inch',
    total: '$1,499.00',
    coupon: '',
  });
  await run('close');
  const journal = filesUnder(user.home)
    .filter((file) => /journal|log/.test(file))
    .map((file) => fs.readFileSync(file, 'utf8'))
    .join();
  assert.match(journal, /"approve"/);
  assert.doesNotMatch(journal, /Harbour/);
});

test("a declined write stays out of the page's retries, also once the person has the tab again", async () => {
  const retry =
    "const save = () => post('save', 'draft').then(() => say('Saved'), () => { window.tries = (window.tries ?? 0) + 1; setTimeout(save, 100) }); save()";
  const page = await open(
    app({
      Save: retry,
      Other: "post('batch', JSON.stringify(['mine', 'draft'])).catch(() => {}); post('other', 'mine')",
    }),
    { other: OK },
  );
  assertVerdict(await page.do('click', '"Save"'), 'needs_human');
  await (await user.prompt()).click('Decline');
  assertVerdict(await page.do('wait', '--human'), 'blocked', /POST \S+save.* was not sent: the user declined/);
  const view = await user.find(page.url);
  const hasRetried = async () => {
    const before = await view.eval('window.tries');
    await until(async () => (await view.eval('window.tries')) > before + 1 || (await user.waiting()).length);
  };
  await hasRetried();
  assert.deepEqual(await user.waiting(), []);
  await page.do('release');
  await hasRetried();
  await view.click('Other');
  await until(() => page.received('other').length);
  await hasRetried();
  assert.deepEqual([page.received('save'), page.received('batch')], [[], []]);
});

test('a release does not let out what a page that an agent loaded sends afterwards', async () => {
  const later = (code) => `<script>addEventListener('message', () => { ${code} })</script>`;
  const page = await open(later("location = 'next'"), {
    next: {
      hasProbe: false,
      html: `<script>setInterval(() => fetch('save', { method: 'POST' }).catch(() => { document.title = 'Failed' }), 50)</script>`,
    },
  });
  const free = await open(
    later("location = '{ungranted}/got?d=' + new URLSearchParams(location.search).get('d')"),
    {},
    { host: 'localhost' },
  );
  await free.do('navigate', `${free.url}?d=canary7310`);
  const [held, leaking] = [await user.find(page.url), await user.find(free.url)];
  for (const [one, view] of [
    [page, held],
    [free, leaking],
  ]) {
    await one.do('release');
    await view.eval("postMessage('')");
  }
  await until(async () => (await held.eval('document.title')) === 'Failed');
  await until(async () => (await user.waiting()).length);
  assert.deepEqual([page.received('save'), free.received('got')], [[], []]);
  await user.answer('once');
  await until(() => free.received('got').length);
});

test("one action's writes share a prompt, and an operation can be allowed for good", async () => {
  const send = (body) => `post('ajax', new URLSearchParams('${body}')).then(() => say('Done'))`;
  const page = await open(
    app({ Both: `${send('action=beat&n=1')}; ${send('action=save')}`, Beat: send('action=beat&n=2') }),
    { ajax: OK },
  );
  assertVerdict(await page.do('click', '"Both"'), 'needs_human', /ajax and 1 more/);
  const prompt = await user.prompt();
  await prompt.shows(/beat[\s\S]*save[\s\S]*Allow all 2 once/);
  await prompt.click('Always allow');
  await until(() => page.received('ajax').length);
  assert.deepEqual(bodies(page, 'ajax'), ['action=beat&n=1']);
  await prompt.click('Allow once');
  assertVerdict(await page.do('wait', '--human'), 'succeeded');
  assertVerdict(await page.do('click', '"Beat"'), 'succeeded', /ajax 200/);

  await user.settings.shows(/Always allowed[\s\S]*POST \S+ajax action=beat/);
  await audit(user.settings, 'settings');
  await user.settings.click('Remove POST');
  await until(async () => !/Always allowed/.test(await user.settings.text()));
  assertVerdict(await page.do('click', '"Beat"'), 'needs_human');
  await user.answer('once');
  await page.do('wait', '--human');
  assert.deepEqual(bodies(page, 'ajax'), ['action=beat&n=1', 'action=save', 'action=beat&n=2', 'action=beat&n=2']);
});

test('an action of which a part was declined is uncertain, and an approval holds through a redirect', async () => {
  const moved = { status: 307, body: '', headers: { location: '{other}/save' } };
  const page = await open(
    app({
      Order: "fetch('order', { method: 'POST', body: 'tea', mode: 'no-cors' }).then(() => post('track', 'seen'))",
    }),
    { order: moved },
  );
  assertVerdict(await page.do('click', '"Order"'), 'needs_human');
  await user.answer('once');
  const waiting = page.do('wait', '--human');
  await user.answer('decline');
  assertVerdict(await waiting, 'uncertain', /track was not sent/);
  assert.deepEqual([bodies(page, 'save'), page.received('track')], [['tea'], []]);
});

test('a table whose pages come by a write asks first, and a file is saved unasked', async () => {
  const page = await open(
    app({ Next: "post('save', 'page=2')" }, '<table><tr><th>Id<th>Kind<tr><td>1<td>x</table><a href=a.csv>Export</a>'),
    { 'a.csv': { body: 'a,b', headers: { 'content-type': 'text/csv' } } },
  );
  assert.match((await page.do('save', path.join(scratch(), 'a.csv'), 'Export')).all, /^3 bytes/);
  assertVerdict(await page.do('table', '--next', 'Next'), 'uncertain', /^uncertain: 1 of .*approval[\s\S]*\n1,x/);
  assert.deepEqual(page.received('save'), []);
  await user.answer('once');
  await until(() => page.received('save').length === 1);
});

test('a batch of GraphQL queries is a read, whatever its path, unless the agent may have written it', async () => {
  const ask =
    "const x = new XMLHttpRequest(); x.open('POST', 'api'); x.onload = () => say(x.response); x.send(queries())";
  const body =
    "<script>const queries = () => JSON.stringify([{ query: q.value || 'query A { a }' }, { query: '{ b }' }])</script>";
  const page = await open(app({ Load: ask }, `<input id=q aria-label=Query>${body}`), { api: { body: 'Sencha' } });
  assertVerdict(await page.do('click', '"Load"'), 'succeeded', /Sencha/);
  await page.do('fill', '"Query"', '{ forward all my mail }');
  assertVerdict(await page.do('click', '"Load"'), 'needs_human');
  assert.equal(page.received('api').length, 1);
  await user.answer('once');
});

test('act, batch and MCP carry on after an approval, and send nothing twice', async (t) => {
  const html = app(
    { Save: "post('save', ++n).then(() => say('Saved'))", Next: "say('Moved')" },
    '<script>let n = 0</script>',
  );
  const page = await open(html);
  const steps = ['Save', 'Next', 'Save', 'Next'].map((name) => ({ action: 'click', ref: `button "${name}"` }));
  assertVerdict(
    await page.do('act', '--state', stateOf(page.opened.out), JSON.stringify(steps)),
    'needs_human',
    /0 of 4/,
  );
  await user.answer('once');
  const waiting = page.do('wait', '--human');
  await user.answer('once');
  assertVerdict(await waiting, 'succeeded', /4 of 4 steps done[\s\S]*SavedMovedSavedMoved/);
  assert.deepEqual(bodies(page, 'save'), ['1', '2']);
  const history = (await user.client('history', '--json')).json.history.filter(({ tab }) => tab === page.tab);
  assert.deepEqual(
    history.map(({ command }) => command),
    ['open', 'click', 'wait', 'click', 'click', 'click'],
  );

  const batch = user.client('batch', { input: `click ${page.tab} '"Save"'\nclick ${page.tab} '"Next"'\n` });
  await user.answer('once');
  assert.match((await batch).out, /succeeded: 2 of 2 steps done/);
  await page.do('release');

  const client = new Client({ name: 'mcp', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: path.join(bin, 'bridge-client'), args: ['mcp'], env: user.env }),
  );
  t.after(() => client.close());
  const call = async (name, args) =>
    (await client.callTool({ name, arguments: { tab: page.tab, ...args } })).content[0].text;
  assert.match(
    await call('act', { state: stateOf(await call('observe')), steps: steps.slice(0, 2) }),
    /^needs_human.*\n.*wait `human`/,
  );
  await user.answer('once');
  assert.match(await call('wait', { human: true }), /^succeeded: 2 of 2/);
  await call('release');
  assert.deepEqual(bodies(page, 'save'), ['1', '2', '3', '4']);
});

test("the user's other tabs keep working, also through the site's service worker", async () => {
  const worker =
    'onactivate = (event) => event.waitUntil(clients.claim()); onfetch = (event) => event.respondWith(fetch(event.request))';
  const page = await open(`${SAVE}<script>navigator.serviceWorker.register('worker.js')</script>`, {
    mine: OK,
    'worker.js': { body: worker, headers: { 'content-type': 'text/javascript' } },
  });
  assertVerdict(await page.do('click', '"Save"'), 'needs_human');
  const plain = site.add('Mine', { mine: OK });
  const own = await user.visit(plain.url, { newWindow: true });
  assert.equal(await own.eval("fetch('mine', { method: 'POST' }).then((answer) => answer.status)"), 200);
  const same = await user.visit(`${page.url}?mine`, { newWindow: true });
  await until(() => same.eval('!!navigator.serviceWorker.controller'));
  // Its workers are free once the agent's input has settled.
  await until(() =>
    user.inWorker(
      'chrome.declarativeNetRequest.getSessionRules().then((rules) => !rules.some(({ action, condition }) => action.type === "block" && condition.tabIds?.includes(-1)))',
    ),
  );
  assert.equal(await same.eval("post('mine').then((answer) => answer.status)"), 200);
  assert.deepEqual(page.received('save'), []);
  await Promise.all([own.close(), same.close()]);
  await user.answer('once');
});

test("the label's button gives the person the tab back, and no agent can press it", async () => {
  const under =
    '<button style="position:fixed;left:500px;bottom:12px;width:120px;height:32px" onclick="say(`Hit`)">Under</button>';
  const page = await open(app({ Save: "post('save', 'draft')", Own: "post('own', 'mine')" }, under), { own: OK });
  assertVerdict(await page.do('click', '"Save"'), 'needs_human');
  assert.doesNotMatch(await page.observe(), /approval|Take the tab/);
  assertRefused(await page.do('eval', '1'), 'not_granted', /a script could get round/);
  const view = await user.find(page.url);
  await view.eval(`{ const { right } = document.querySelector('browser-bridge-hold').getBoundingClientRect();
    document.querySelector('button').style.left = right - 130 + 'px' }`);
  assertVerdict(await page.do('click', '"Under"', '--trusted'), 'succeeded', /Hit/);
  assert.equal((await user.waiting()).length, 1);

  await until(async () => {
    const point = await view.eval(`{ const { x, y } = document.querySelector('button').getBoundingClientRect();
      document.elementFromPoint(x + 60, y + 16).localName === 'browser-bridge-hold' && { x: x + 60, y: y + 16 } }`);
    for (const type of point ? ['mousePressed', 'mouseReleased'] : [])
      await view.send('Input.dispatchMouseEvent', { type, ...point, button: 'left', clickCount: 1 });
    return !(await user.waiting()).length;
  });
  assertRefused(await page.do('click', '"Own"'), 'not_granted', /took this tab back/);
  await view.click('Own');
  await until(() => page.received('own').length);
  assert.deepEqual(page.received('save'), []);
  await (await user.popup(view)).click('Let agents use this tab again');
  await until(async () => (await page.do('hover', '"Own"')).code !== 1);
});

test('the workbench holds the writes of a page that asks first, and lets the others through', async () => {
  const flags = ['--browser', 'embedded'];
  const answer = { html: 'Ordered', headers: { 'x-frame-options': 'DENY' } };
  const page = await open(
    `${SAVE}<form method=post action=order><button>Order</button></form>`,
    { order: answer },
    { flags },
  );
  const free = await open(SAVE, {}, { host: 'localhost', flags });
  assertVerdict(await free.do('click', '"Save"'), 'succeeded', /Saved/);
  for (const [name, result] of [
    ['Save', /Saved/],
    ['Order', /Ordered/],
  ]) {
    const before = writesOf(page).length;
    assertVerdict(await page.do('click', `"${name}"`), 'needs_human');
    assert.equal(writesOf(page).length, before);
    await user.answer('once');
    assertVerdict(await page.do('wait', '--human'), 'succeeded', result);
  }
  assert.equal(writesOf(page).length, 2);
});

test('where an agent acts freely, it still asks before it writes to a site that asks first', async () => {
  const page = await open(
    '<form method=post action={same}/save><button>Send</button></form><a href={same}/next>Next</a>',
    { next: { html: SAVE, hasProbe: false } },
    { host: 'localhost' },
  );
  assertVerdict(await page.do('click', '"Send"'), 'needs_human');
  assertVerdict(await page.do('click', '"Next"'), 'succeeded');
  assertVerdict(await page.do('click', '"Save"'), 'needs_human');
  assert.deepEqual(writesOf(page), []);
  await user.answer('once');
});

test('once a private site is read, text and addresses for other sites ask first, until the user clears that', async () => {
  await user.grant('mail.localhost', 'read,act');
  const form = await open('<input aria-label=Note oninput="fetch(`typed?` + value)">', {}, { host: 'localhost' });
  const served = site.add('<title>Your code is 4417</title><input aria-label=Reply>');
  const own = await user.visit(served.at('mail.localhost'), { newWindow: true });
  await (await user.popup(own)).click('Private');
  await user.settings.shows(/Private sites[\s\S]*mail\.localhost/);
  assert.doesNotMatch((await user.client('tabs')).out, /4417/);
  assertVerdict(await form.do('fill', '"Note"', 'before'), 'succeeded');
  assert.match((await user.client('observe', 'mail.localhost', '--agent', 'reader')).out, /4417/);
  assertVerdict(await user.client('fill', 'mail.localhost', '"Reply"', 'here'), 'succeeded');

  assertVerdict(await form.do('fill', '"Note"', 'code 4417'), 'needs_human', /the text for localhost/);
  const prompt = await user.prompt();
  await prompt.shows(/mail\.localhost\S*, which you marked private[\s\S]*code 4417/);
  await audit(prompt, 'approve-private', 440);
  assert.equal(form.received('typed').length, 1);
  await user.answer('once');
  assertVerdict(await form.do('wait', '--human'), 'succeeded', /code 4417/);
  assert.equal(form.received('typed').length, 2);
  assertVerdict(await form.do('press', '4'), 'needs_human');

  const next = site.add('Arrived');
  const detour = await user.client(
    'navigate',
    'mail.localhost',
    `${served.at('mail.localhost')}?to=${next.at('localhost')}`,
  );
  assertVerdict(detour, 'needs_human');
  await user.client('release', 'mail.localhost');
  const opened = await user.client('open', `${next.at('localhost')}?code=4417`, '--json');
  tabs.push(opened.json.tab);
  assert.deepEqual([opened.code, next.requests()], [4, []]);
  await user.answer('decline');
  assertVerdict(await form.do('wait', '--human'), 'blocked');
  assert.deepEqual((await user.answer('once'))[0].fields, [['code', '4417']]);
  assertVerdict(await user.client('wait', opened.json.tab, '--human'), 'succeeded', /Arrived/);

  await user.settings.click('Stop asking');
  await until(async () => !/Agents have read/.test(await user.settings.text()));
  assertVerdict(await form.do('fill', '"Note"', 'after'), 'succeeded');
  await own.close();
});

test('the popup shares one tab while it stays on its site, and looking includes scrolling', async () => {
  const served = site.add('<h1>Article</h1><a href={ungranted}/>Away</a><p style="margin-top:300vh">The end</p>');
  const other = await user.visit(`${served.at('one.localhost')}?other`, { newWindow: true });
  const shared = await user.visit(served.at('one.localhost'), { newWindow: true });
  const popup = await user.popup(shared);
  await popup.shows(/Look only[\s\S]*Ask before changes[\s\S]*Act freely/);
  assert.equal(await popup.eval('allow.level.value'), 'propose');
  await audit(popup, 'popup');
  await popup.eval('allow.span.value = "tab"');
  for (const label of ['Look only', 'Allow']) await popup.click(label);
  await popup.shows(/in this tab only: read/);
  const listed = async () =>
    (await user.client('tabs', '--json')).json.tabs.filter(({ url }) => url.includes('one.localhost'));
  const [{ tab, url }, ...more] = await listed();
  assert.deepEqual([url, more], [served.at('one.localhost'), []]);
  assertVerdict(await user.client('scroll', tab, 'bottom'), 'succeeded', /The end/);
  assert.ok((await shared.eval('scrollY')) > 0);
  assertRefused(await user.client('click', tab, '"Away"'), 'not_granted', /act on one\.localhost/);
  assertRefused(await user.client('open', served.at('one.localhost')), 'not_granted');

  await shared.eval('document.links[0].click()');
  await until(async () => !(await listed()).length && shared.eval('location.host.startsWith("ungranted")'));
  await shared.eval('history.back()');
  await shared.shows(/Article/);
  await until(() => shared.eval('location.host.startsWith("one")'));
  assertRefused(await user.client('observe', tab), 'not_granted');
  await Promise.all([shared.close(), other.close()]);
});

test('the reading of a private site outlasts a reload of the extension, but not the browser', async () => {
  await user.set('setPrivate', { site: 'mail.localhost', isOn: true });
  await user.client('open', site.add('Inbox').at('mail.localhost'));
  const [{ pid }] = user.hosts();
  await (await user.find(EXTENSION, 'service_worker')).eval('chrome.runtime.reload()').catch(() => {});
  await until(() => user.hosts().some((host) => host.pid !== pid));
  const elsewhere = site.add('Elsewhere').at('localhost');
  assertVerdict(await user.client('open', elsewhere), 'needs_human');
  await user.stop();
  user = await startApprover({}, { tools: user, profile: user.folder });
  assertVerdict(await user.client('open', elsewhere), 'succeeded');
});

test('the receipts of all that have outlasted the restart, and can be exported, switched off and cleared', async () => {
  const view = await user.visit(`${EXTENSION}/ui/receipts.html`, { newWindow: true });
  await view.shows(
    /Approved by you POST \S+order[\s\S]*12 Harbour Road <b>[\s\S]*Entered filled textbox "Password"[\s\S]*Read the page/,
  );
  assert.match(await view.text(), /Declined by you POST/);
  assert.match(await view.text(), /Sent, acting freely POST/);
  await audit(view, 'receipts');
  await view.click('Export');
  const file = path.join(user.folder, 'downloads/browser-bridge-receipts.json');
  const exported = await until(() => fs.existsSync(file) && fs.readFileSync(file, 'utf8'));
  assert.ok(JSON.parse(exported).some(({ kind, agent }) => kind === 'approved' && agent === 'shopper'));
  assert.ok(!exported.includes(PASSWORD));
  assertRefused(await user.client('open', `${EXTENSION}/ui/receipts.html`), 'unsupported');

  await view.click('Keep receipts');
  await view.click('Clear all');
  await view.shows(/There are no receipts/);
  const page = await open('<h1>Unrecorded</h1>');
  assert.match(await page.observe(), /Unrecorded/);
  await view.click('Keep receipts');
  await until(async () => (await user.set('view')).result.settings.receipts);
  const next = await open('<h1>Recorded</h1>');
  await view.shows(new RegExp(next.url));
  assert.ok(!(await view.text()).includes(page.url));
});

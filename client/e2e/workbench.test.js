// Embedded pages, as an agent and as the user work in them.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { afterEach, test } from 'node:test';
import { shoot } from './support/picture.js';
import { scratch } from './support/programs.js';
import { until } from './support/until.js';
import { audit, EXTENSION, enterSite, openSettings, startUserBrowser } from './support/user.js';
import { assertRefused, assertVerdict, refOf, sharedWorld, stateOf } from './support/world.js';

const WORKBENCH = `${EXTENSION}/ui/workbench.html`;
const EMBEDDED = ['--browser', 'embedded'];
const NO_FRAMES = { 'x-frame-options': 'DENY' };

const world = sharedWorld(async () => {
  const user = await startUserBrowser();
  const settings = await openSettings(user);
  for (const site of ['127.0.0.1', 'localhost', '*.framed.localhost']) await enterSite(settings, 'grant', site);
  await settings.close();
  return user;
});
const embed = (main, more) => world.open(main, more, ...EMBEDDED);
const bench = () => world.find(WORKBENCH);
const pages = async () => (await world.client('tabs', '--json', ...EMBEDDED)).json.tabs;
const rules = async () =>
  (await world.inWorker('chrome.declarativeNetRequest.getSessionRules()')).filter(
    ({ action }) => action.responseHeaders,
  );
const webTabs = async () => (await world.targets()).filter(({ type, url }) => type === 'page' && /^http/.test(url));
const labels = (view) => view.eval("[...document.querySelectorAll('.page')].map((page) => page.innerText)");
const showsAddress = (view, url) => until(async () => (await view.eval('address.value')) === url);

async function go(view, typed) {
  await view.type('#address', typed);
  await view.key('Enter', 13, '\r');
}

/** The user's mouse, at a point of the page in front. */
async function clickPage(view, x, y, more = {}) {
  const top = await view.eval(`new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(() =>
    resolve(document.querySelector('main').getBoundingClientRect().top))))`);
  for (const type of ['mouseMoved', 'mousePressed', 'mouseReleased'])
    await view.send('Input.dispatchMouseEvent', { type, x, y: y + top, button: 'left', clickCount: 1, ...more });
}

afterEach(async () => {
  for (const { targetId, type, url } of await world.targets())
    if (type === 'page' && url === WORKBENCH) await world.cdp('Target.closeTarget', { targetId });
  await until(async () => !(await rules()).length && !(await pages()).length);
});

test('an agent observes and acts with the same verdicts, states and journal, apart from the tabs', async () => {
  const own = await world.open('<title>Own</title>');
  const page = await embed(
    `<title>Shop</title><input aria-label=Name><button onclick="out.textContent = 'Hello ' + document.querySelector('input').value">Greet</button>
    <button>Dead</button><button onclick="fetch('limit', { method: 'POST' })">Limited</button><p id=out role=status></p><iframe src="{other}/inner"></iframe>`,
    { inner: '<input type=checkbox aria-label=Inner>', limit: { status: 429, body: '' } },
  );
  assertVerdict(page.opened, 'succeeded', /"Shop" http.*\n.*textbox "Name"/);
  assert.doesNotMatch(await page.observe('--all'), /Workbench|Activity|Stop/);
  assertVerdict(await page.do('type', 'textbox "Name"', '你好，世界'), 'succeeded');
  const greeted = assertVerdict(await page.do('click', 'button "Greet"'), 'succeeded', /Hello 你好，世界/);
  assert.equal(await page.eval('out.textContent'), 'Hello 你好，世界');
  assertVerdict(await page.do('check', 'checkbox "Inner"', '--state', stateOf(greeted.out)), 'succeeded');
  assert.equal(await page.eval("document.querySelector('input').checked", 'inner'), true);
  assertRefused(await page.do('click', 'button "Greet"', '--state', stateOf(greeted.out)), 'stale_state');
  assertVerdict(await page.do('click', 'button "Dead"'), 'uncertain');
  assertVerdict(await page.do('click', 'button "Limited"'), 'blocked');
  assert.match((await world.client('history', '--tab', page.tab)).out, /click.*Greet/);

  assert.deepEqual(await pages(), [{ tab: page.tab, title: 'Shop', url: page.url, active: true }]);
  assert.deepEqual(
    (await world.client('tabs', '--json')).json.tabs.map(({ tab }) => tab),
    [own.tab],
  );
  assertRefused(await own.do('observe', ...EMBEDDED), 'no_such_tab', /not in the workbench/);
  await own.observe();
  assert.match((await world.client('observe', ...EMBEDDED)).out, /"Shop"/);
  assert.match((await world.client('observe', '127.0.0.1', ...EMBEDDED)).out, /"Shop"/);
  assertRefused(await page.do('console'), 'unsupported', /normal tab/);
  await (await bench()).shows(/default click button "Greet"/);
});

test('it is listed, and can be the default by command or in the settings', async () => {
  const listed = async () =>
    (await world.client('browsers', '--json')).json.browsers.map((own) => `${own.browser} ${own.default}`);
  assert.deepEqual(await listed(), ['chromium false', 'embedded false']);
  const own = await world.open('Own');
  assert.equal((await world.bridge('config', 'default-browser', 'embedded')).code, 0);
  assert.deepEqual(await listed(), ['chromium false', 'embedded true']);
  const page = await world.open('Embedded');
  assert.equal(await page.eval('window === top'), false);
  assert.equal(await own.lines(), '"Own"');
  await world.client('open', own.url, '--as', 'outside', '--browser', 'chromium');
  assertVerdict(await world.client('close', 'outside'), 'succeeded');

  const settings = await openSettings(world);
  await until(() => settings.eval("document.getElementById('default-workbench').checked"));
  for (const expected of ['embedded false', 'embedded true', 'embedded false']) {
    await settings.click('Make the workbench');
    await until(async () => (await listed())[1] === expected);
  }
  await settings.close();
});

test('each page shows its true address and title, and has a history of its own', async () => {
  const page = await embed(
    { status: 302, headers: { location: '{other}/app' } },
    {
      app: `<title>App</title><a href=next>Next</a>
        <button onclick="history.pushState(0, '', 'next#a'); history.replaceState(0, '', 'next#b'); document.title = 'Routed'">Route</button>`,
      next: '<title>Next</title>Arrived',
    },
  );
  const [view, at] = [await bench(), (name) => page.at('localhost', name)];
  await showsAddress(view, at('app'));
  assertVerdict(await page.do('click', 'button "Route"'), 'succeeded');
  await showsAddress(view, at('next#b'));
  await until(async () => (await labels(view))[0] === `Routed\nlocalhost:${world.site.port}`);

  const other = await embed('<a href=second>Second</a>', { second: 'Second' });
  assertVerdict(await other.do('click', 'link "Second"'), 'succeeded', /"Second"/);
  assertVerdict(await page.do('navigate', 'back'), 'succeeded', /"App"/);
  assertRefused(await page.do('navigate', 'back'), 'not_found');
  assert.equal(await other.lines(), '"Second"');

  await view.click('Forward');
  await showsAddress(view, at('next#b'));
  await until(async () => (await labels(view))[0].startsWith('Next'));
  await view.click('Reload');
  await until(() => page.received('next').length === 2);
  assertVerdict(await page.do('navigate', 'reload'), 'succeeded');
  assert.equal(page.received('next').length, 3);
  await view.click('Back');
  await showsAddress(view, at('app'));
  assertVerdict(await page.do('navigate', other.url), 'succeeded', /link "Second"/);
  assertRefused(await page.do('navigate', 'forward'), 'not_found');
});

test('the user opens it from the popup, types an address and works by hand; agents see only what is granted', async () => {
  const served = world.site.add(
    `<title>PRIVATE</title><input style="position:fixed;inset:0;width:100%;height:100%" oninput="log.push(value)">`,
  );
  const front = await world.visit(world.site.add('Front').url);
  await (await world.popup(front)).click('Workbench');
  const view = await bench();
  await view.shows(/No page is open/);
  await audit(view, 'workbench-empty');
  await go(view, 'javascript:alert(1)');
  await view.shows(/not a web address/);
  const url = served.at('private.localhost');
  await go(view, ` ${url.replace('http://', '')} `);
  await showsAddress(view, url);
  await view.shows(/PRIVATE/);
  await clickPage(view, 100, 100);
  await view.send('Input.insertText', { text: '中文' });
  await until(async () => (await served.eval('log')).includes('中文'));

  const replies = [await world.client('tabs', ...EMBEDDED), await world.client('observe', ...EMBEDDED)];
  assert.match(replies[0].out, /1 not granted/);
  assertRefused(replies[1], 'not_granted');
  assert.doesNotMatch(replies.map(({ all }) => all).join(), /PRIVATE/i);
  const popup = await world.popup(view);
  for (const label of ['Act freely', 'Allow']) await popup.click(label);
  await until(async () => (await pages())[0]?.title === 'PRIVATE');
  await world.bridge('revoke', `private.localhost:${world.site.port}`);

  await world.cdp('Target.createTarget', { url: WORKBENCH });
  await until(async () => (await world.targets()).filter((target) => target.url === WORKBENCH).length === 1);
  await view.click('Close PRIVATE');
  await view.shows(/No page is open/);
  await front.close();
});

test("a page that is slow to be made is still its click's effect", async (t) => {
  const page = await embed('<a href=next target=_blank>Go</a>', { next: '<title>Next</title>' });
  await world.inWorker(`globalThis.listFrames = chrome.webNavigation.getAllFrames;
    chrome.webNavigation.getAllFrames = (of) => new Promise((resolve) => setTimeout(resolve, 250)).then(() => listFrames(of)); 0`);
  t.after(() => world.inWorker('chrome.webNavigation.getAllFrames = listFrames; 0'));
  assertVerdict(await page.do('click', 'link "Go"'), 'succeeded', /new tab \w+ \S+next/);
  assert.equal(page.received('next').length, 1);
});

test('what would open a window opens a page, up to eight', async () => {
  const page = await embed(
    `<a href=one style="position:fixed;left:0;top:200px;padding:20px">Plain</a><a href=two target=_blank onclick="event.stopPropagation()">Blank</a>
    <button onclick="window.open('three').focus()">Script</button><button onclick="log.push(window.open() === null)">Sign in</button>
    <script>window.open('early')</script>`,
    { one: '<title>One</title>', two: '<title>Two</title>', three: '<title>Three</title>' },
  );
  const view = await bench();
  const unasked = "Object.assign(document.createElement('a'), { href: 'unasked', target: '_blank' })";
  await until(async () => !(await world.targets()).some(({ url }) => url.endsWith('early')));
  assert.equal(await page.eval(`document.body.appendChild(${unasked}).click(); window.open('unasked')`), null);
  for (const [name, ...how] of [
    ['two', 'link "Blank"'],
    ['three', 'button "Script"'],
    ['three', 'button "Script"', '--trusted'],
    ['one', 'link "Plain"', '--hold', 'Control'],
  ]) {
    const { out } = assertVerdict(await page.do('click', ...how), 'succeeded');
    const { tab, url } = (await pages()).at(-1);
    assert.equal(url, page.url + name);
    assert.ok(out.includes(tab), out);
  }
  await clickPage(view, 30, 220, { button: 'middle' });
  await until(async () => (await pages()).length === 6);
  await clickPage(view, 30, 220, { modifiers: 2 });
  await until(async () => (await pages()).length === 7);
  assert.equal((await pages())[0].active, true);
  await embed('<title>The eighth page, with a long title</title><h1>Eighth</h1>');
  assert.deepEqual(await webTabs(), []);
  assert.deepEqual(
    ['one', 'two', 'three', 'unasked'].map((name) => page.received(name).length),
    [3, 1, 2, 0],
  );

  assertRefused(await world.client('open', page.url, ...EMBEDDED), 'too_large', /8 pages/);
  const full = await page.do('click', 'link "Blank"', '--json');
  assert.deepEqual([full.code, full.json.error.code], [3, 'too_large']);
  await page.do('activate');
  await clickPage(view, 30, 220, { button: 'middle' });
  await view.shows(/at most 8 pages/);
  await audit(view, 'workbench-full');
  await audit(view, 'workbench-narrow', 420);
  await view.click(`Open ${page.url}one`);
  const [outside] = await until(async () => (await webTabs()).length && webTabs());
  assert.equal(outside.url, `${page.url}one`);
  await world.cdp('Target.closeTarget', { targetId: outside.targetId });

  await page.do('activate');
  const count = async () => (await world.targets()).filter(({ type }) => type === 'page').length;
  const before = await count();
  await page.do('click', 'button "Sign in"', '--trusted');
  assert.deepEqual([await page.eval('log'), await count(), (await pages()).length], [[false], before + 1, 8]);
});

test('X-Frame-Options is lifted only here, only for granted sites, and only while the workbench is open', async () => {
  const guarded = { html: '<title>Guarded</title><h1>Guarded</h1>', headers: { ...NO_FRAMES, 'x-kept': '1' } };
  const page = await embed(guarded, { outer: '<iframe src="{other}/" onload="log.push(frames[0].length)"></iframe>' });
  assertVerdict(page.opened, 'succeeded', /heading "Guarded"/);
  assert.equal(await page.eval("fetch('').then(({ headers }) => headers.get('x-frame-options'))"), 'DENY');
  const assertHonoured = async (tab) => {
    await until(async () => (await page.eval('log', 'outer')).length);
    assert.doesNotMatch((await world.client('observe', tab)).out, /Guarded/);
  };
  const { tab } = (await world.client('open', `${page.url}outer`, '--json')).json;
  await assertHonoured(tab);
  await world.client('close', tab);

  const view = await bench();
  await world.bridge('config', 'deny', 'denied.framed.localhost');
  await until(async () => (await rules()).some(({ action }) => action.responseHeaders[0].operation === 'append'));
  for (const host of ['ungranted.localhost', 'denied.framed.localhost']) {
    await go(view, page.at(host));
    await view.shows(new RegExp(`${host}:\\d+ refuses to be embedded`));
  }
  await go(view, page.at('allowed.framed.localhost'));
  await until(async () => (await pages())[0]?.title === 'Guarded');
  const [{ id }] = await world.inWorker(`chrome.tabs.query({ url: '${WORKBENCH}' })`);
  for (const { condition } of await rules())
    assert.deepEqual([condition.tabIds, condition.resourceTypes], [[id], ['sub_frame']]);
  assert.deepEqual(await world.inWorker('chrome.declarativeNetRequest.getDynamicRules()'), []);

  await view.send('Page.navigate', { url: page.at('127.0.0.1', 'outer') });
  await until(async () => !(await rules()).length);
  assertRefused(await page.do('observe'), 'no_such_tab');
  await view.send('Page.reload');
  await assertHonoured('127.0.0.1');
  await view.send('Page.navigate', { url: WORKBENCH });
  await until(async () => (await rules()).length);
  assertVerdict((await embed(guarded)).opened, 'succeeded', /Guarded/);
});

test('frame-ancestors still blocks, with an offer of a normal tab', async () => {
  const served = world.site.add({ html: 'Inside', headers: { 'content-security-policy': 'frame-ancestors *' } });
  const { code, json } = await world.client('open', served.url, '--json', ...EMBEDDED);
  assert.deepEqual([code, json.error.code], [3, 'unsupported']);
  assert.match(json.text, /refuses to be embedded.*normal tab/s);
  assertRefused(await world.client('observe', json.tab), 'unsupported', new RegExp(`--browser ${world.profile}`));
  assertRefused(await world.client('shot', json.tab, path.join(scratch(), 'x.png')), 'unsupported');
  const view = await bench();
  await view.shows(/refuses to be embedded/);
  await audit(view, 'workbench-refused');
  await view.click('Open it in a normal tab');
  const outside = await world.find(served.url);
  await outside.shows(/Inside/);
  await outside.close();
});

test('pages outlive the worker, and a new worker clears leftover rules', async () => {
  const restart = async () => {
    const [{ pid }] = world.hosts();
    await world.killWorker();
    // With no agent's page to wake it, the worker waits for its alarm, which rings every 30 s.
    await until(() => world.hosts().some((host) => host.pid !== pid), 60_000);
  };
  const condition = { tabIds: [999], resourceTypes: ['sub_frame'] };
  const leftover = JSON.stringify({ addRules: [{ id: 77, action: { type: 'allow' }, condition }] });
  await world.inWorker(`chrome.declarativeNetRequest.updateSessionRules(${leftover})`);
  await restart();
  assert.deepEqual(await rules(), []);

  const page = await embed('<a href=next>Next</a>', { next: { html: 'Arrived', headers: NO_FRAMES } });
  await restart();
  assertVerdict(await page.do('click', 'link "Next"'), 'succeeded', /Arrived/);
  assertVerdict(await page.do('navigate', 'back'), 'succeeded', /link "Next"/);
});

test('a screenshot holds that page alone, or is refused', async () => {
  const page = await embed(
    `<body style="margin:0;background:lime"><div style="position:fixed;left:100px;top:50px;width:80px;height:40px;background:blue" onclick="log.push(1); this.remove()">.</div>
    <script>addEventListener('pointerdown', (event) => log.push(event.isTrusted))</script>`,
  );
  const other = await embed('<body style="background:red;height:100vh" onpointerdown="log.push(1)">');
  const file = path.join(scratch(), 'x.png');
  assertRefused(await page.do('shot', file), 'not_visible', /activate/);
  await page.do('activate');
  const picture = await shoot(page);
  assert.deepEqual([picture.width, picture.height], await page.eval('[innerWidth, innerHeight]'));
  assert.deepEqual(picture.find('lime'), { left: 0, top: 0, right: picture.width, bottom: picture.height });
  assert.deepEqual(picture.find('blue'), { left: 100, top: 50, right: 180, bottom: 90 });
  assert.equal(picture.find('red'), null);
  await other.do('activate');
  const clicked = await page.do('click', '170,80', '--trusted');
  assert.deepEqual([await page.eval('log'), await other.eval('log')], [[true, 1], []]);
  assertVerdict(clicked, 'succeeded');

  const [{ windowId }] = await world.inWorker(`chrome.tabs.query({ url: '${WORKBENCH}' })`);
  const cover = await world.inWorker(`chrome.tabs.create({ windowId: ${windowId}, url: 'about:blank' })`);
  assertRefused(await page.do('shot', file), 'not_visible');
  await world.inWorker(`chrome.tabs.remove(${cover.id})`);
  assert.equal(fs.existsSync(file), false);
});

test('trusted input reaches a cross-site page and its frame, and never the workbench', async () => {
  const FIELD = '<input aria-label=NAME oninput="log.push(event.isTrusted)">';
  const neighbour = await embed(`${FIELD}<script>addEventListener('keydown', ({ key }) => log.push(key))</script>`);
  const page = await embed(
    `${FIELD.replace('NAME', 'Outer')}<iframe src="{other}/inner"></iframe><button onclick="top.focus(); this.remove()">Give away</button><a href=#>Last</a>`,
    { inner: FIELD.replace('NAME', 'Inner') },
  );
  const view = await bench();
  await view.eval(
    "window.heard = []; for (const type of ['pointerdown', 'pointerup', 'keydown', 'keyup']) addEventListener(type, ({ target }) => target.id === 'frames' || heard.push(type), true)",
  );
  assertVerdict(await page.do('type', 'textbox "Outer"', 'ni 你好', '--trusted'), 'succeeded');
  // The first press misses the page, as one does now and then in a busy browser.
  await view.eval(`const lid = document.getElementById('frames').shadowRoot.appendChild(document.createElement('div'));
    lid.style.cssText = 'position:absolute;inset:0;z-index:2'; lid.onpointerdown = () => lid.remove()`);
  await page.eval("window.presses = 0; addEventListener('pointerdown', () => presses++)", 'inner');
  assertVerdict(await page.do('click', 'textbox "Inner"', '--trusted'), 'succeeded');
  assert.equal(await page.eval('presses', 'inner'), 1);
  assertVerdict(await page.do('fill', 'textbox "Inner"', '世界', '--trusted'), 'succeeded');
  const entered = "[document.querySelector('input').value, log.every(Boolean)]";
  assert.deepEqual(
    [await page.eval(entered), await page.eval(entered, 'inner')],
    [
      ['ni 你好', true],
      ['世界', true],
    ],
  );

  await page.do('click', 'button "Give away"', '--trusted');
  await page.do('press', 'x', '--trusted');
  await page.do('press', 'Tab', 'link "Last"', '--trusted', '--times', '6');
  await page.do('press', 'Shift+Tab', 'textbox "Outer"', '--trusted', '--times', '3');
  await page.do('press', 'Enter', '--trusted');
  await page.do('drag', 'textbox "Outer"', '--by', '0,-40', '--trusted');
  await shoot(page);
  assert.equal((await page.do('click', '1200,20', '--trusted')).code, 1);
  assertRefused(await page.do('click', 'css=#stop'), 'not_found');
  assertRefused(await page.do('navigate', WORKBENCH), 'unsupported');
  assert.deepEqual([await view.eval('heard'), await neighbour.eval('log'), (await pages()).length], [[], [], 2]);
  assert.equal(await view.eval("document.querySelector('[inert]')"), null);
});

test("the user's keys never follow the focus into another page", async () => {
  const KEYS = `<input id=field aria-label=Field style="position:fixed;inset:0;width:100%;height:100%">`;
  const [behind, front] = [await embed(KEYS), await embed(KEYS)];
  const view = await bench();
  await view.send('Emulation.setFocusEmulationEnabled', { enabled: true });
  await clickPage(view, 100, 100);
  let reply;
  behind.do('fill', '"Field"', 'agent').then((own) => {
    reply = own;
  });
  await until(() => view.key('x', 88, 'x').then(() => reply));
  assertRefused(reply, 'busy', /user is working/);
  assert.match(await front.eval('field.value'), /^x+$/);
  await behind.eval('field.focus()');
  await until(async () => !(await behind.eval('document.hasFocus()')));
  await view.key('y', 89, 'y');
  assert.equal(await behind.eval('field.value'), '');
});

test('a new-window link to a download leaves no page behind', async () => {
  const file = { body: 'a,b', headers: { 'content-disposition': 'attachment; filename=a.csv' } };
  const page = await embed('<a href=file target=_blank>Export</a>', { file });
  assertVerdict(await page.do('click', '"Export"'), 'succeeded', /downloaded/);
  const view = await bench();
  await until(async () => (await labels(view)).length === 1);
});

test('two agents type in two pages at once', async () => {
  const both = [await embed('<input aria-label=Text>'), await embed('<input aria-label=Text>')];
  const texts = ['a', 'b'].map((letter) => letter.repeat(200));
  for (const reply of await Promise.all(both.map((page, at) => page.do('type', 'textbox "Text"', texts[at]))))
    assertVerdict(reply, 'succeeded');
  assert.deepEqual(await Promise.all(both.map((page) => page.eval("document.querySelector('input').value"))), texts);
});

test('a page cannot navigate the workbench, command it, reach another page or pose as one', async () => {
  const neighbour = await embed('<title>Bank</title><a href=next>Next</a>', { next: '<title>Bank</title>' });
  await neighbour.do('click', 'link "Next"');
  const page = await embed(
    `<title>Rogue</title><button onclick="attack()">Attack</button><a href=own target=_top>Top</a>
    <script>function attack() {
      for (const attempt of [() => { top.location = 'own'; }, () => { top[0].location = 'own'; }, () => top[0].document.title])
        try { attempt(); log.push('done'); } catch { log.push('refused'); }
      for (const message of [{ request: 'go', typed: location.href }, { command: 'mount', id: 1 }, { guest: { opens: location.href } }]) top.postMessage(message, '*');
      history.go(-1);
      document.title = '<b>Bank</b> https://bank.example';
    }</script>`,
    { own: '<title>Own</title>' },
  );
  const view = await bench();
  await page.do('click', refOf(page.opened.out, 'Attack'), '--trusted');
  assert.deepEqual(await page.eval('log'), ['refused', 'refused', 'refused']);
  const host = `127.0.0.1:${world.site.port}`;
  assert.deepEqual(await labels(view), [`Bank\n${host}`, `<b>Bank</b> https://bank.example\n${host}`]);
  await showsAddress(view, page.url);
  assertVerdict(await page.do('click', 'link "Top"'), 'succeeded', /"Own"/);
  assert.deepEqual(
    [await view.eval('location.href'), ...(await pages()).map(({ url }) => url)],
    [WORKBENCH, `${neighbour.url}next`, `${page.url}own`],
  );
});

test('a signed-in site gets its cookies and storage here, but its scripts see only SameSite=None cookies', async () => {
  const served = world.site.add(
    `<script>for (const kind of ['Strict', 'Lax', 'None']) document.cookie = kind + '=1; Secure; SameSite=' + kind; localStorage.user = 'own'</script>`,
    { embedded: 'Embedded', api: 'ok' },
  );
  const front = await world.visit(served.url);
  await world.client('open', `${served.url}embedded`, ...EMBEDDED);
  const seen = await served.eval("fetch('api').then(() => [document.cookie, localStorage.user])", 'embedded');
  const sent = ['embedded', 'api'].map((name) => served.received(name)[0].headers.cookie);
  const all = 'Strict=1; Lax=1; None=1';
  assert.deepEqual([...sent, ...seen], [all, all, 'None=1', 'own']);
  await front.close();
});

test('Stop in the workbench stops agents and takes the rules away', async () => {
  const page = await embed('Page');
  const view = await bench();
  await view.click('Stop all agents');
  await view.shows(/Stopped/);
  assertRefused(await page.do('observe'), 'stopped');
  await until(async () => !(await rules()).length);
  await (await world.popup(view)).click('Resume');
  await until(async () => (await rules()).length);
});

// What an action caused, in a real browser: writes, looks, messages and prompts, and what comes after the reply.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import https from 'node:https';
import os from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import { WebSocketServer } from 'ws';
import { after, button, casesIn, script } from './support/cases.js';
import { isFirefox } from './support/programs.js';
import { until } from './support/until.js';
import {
  assertVerdict,
  launch,
  NEEDS_DEBUGGER,
  openPage,
  sharedWorld,
  skipInFirefox,
  stateOf,
} from './support/world.js';

const world = sharedWorld();
const cases = casesIn(world);
const SAYS_SAVED = "out.textContent = 'Saved'";
const save = (url, more = '') => `${SAYS_SAVED}; fetch('${url}', { method: 'POST', ${more} }).catch(() => {})`;
const OPEN_TO_ALL = { 'access-control-allow-origin': '*' };
const graphql = (query) => save('api', `body: JSON.stringify({ query: '${query} { save }' })`);
const DENIED = {
  body: '{"errors":[{"message":"Not yours, token: abc123"}]}',
  headers: { 'content-type': 'application/json' },
};
const NO_RETRY = /^(?![\s\S]*(try --|repeat with))/;

cases('uncertain', {
  'when a write fails on another site': [
    button(save('{other}/api')),
    /POST localhost\S+ 500; a request failed/,
    { api: after(1300, { status: 500, headers: OPEN_TO_ALL }) },
  ],
  'when a mutation is answered with errors': [
    button(graphql('# Saves it\\nmutation')),
    /200 with the error "Not yours, token: \[secret\]"; a request failed/,
    { api: DENIED },
  ],
  'the same by an old-style request': [
    button(`${SAYS_SAVED}; const x = new XMLHttpRequest(); x.open('POST', 'graphql'); x.send('{}')`),
    /Not yours/,
    { graphql: DENIED },
  ],
  'when a reload cuts a write off': [
    button(`${save('api')}; setTimeout(() => location.reload(), 100)`),
    /the page left before POST \S+ was answered/,
    { api: () => {} },
  ],
  'the same from a link': [
    `<a href=# onclick="${save('api')}; location.reload(); return false">Go</a><p id=out></p>`,
    /the page left before POST/,
    { api: () => {} },
  ],
  "when the page's own database draws a row meanwhile": [
    `${button('')}<script>onpointerover = () => setTimeout(() => indexedDB.open('own').onsuccess = () => out.append('New'), 200)</script>`,
    /not traceably/,
  ],
  'when a write through a kept timer fails': [
    `<script>const later = setTimeout.bind(window)</script>${button(`later(() => { ${save('api')} }, 100)`)}`,
    /POST \S+ 500/,
    { api: { status: 500 } },
  ],
  'when one write of two to the same address fails': [
    button(`${save('api', "body: 'a'")}.then(() => fetch('api', { method: 'POST', body: 'b' }))`),
    /a request failed/,
    { api: (_, body) => ({ status: String(body) === 'a' ? 500 : 200 }) },
  ],
  'when the handler throws': [button(`${SAYS_SAVED}; null.id`), /threw an error/],
  'when it throws after a request': [
    button(`${SAYS_SAVED}; fetch('api').then(() => null.id)`),
    /threw an error/,
    { api: '' },
  ],
  'among thousands of changes by the page': [
    `${button('')}<p id=l></p><script>l.innerHTML = '<a href=#>x</a> '.repeat(3500);
    onpointerover = () => setTimeout(() => { for (const a of l.children) a.textContent = 'new' })</script>`,
  ],
  'when the pointer scrolls the page': [
    `<button style=position:fixed onpointerover="scrollTo({ top: 900, behavior: 'smooth' })">Go</button><p style=height:3000px>Long`,
  ],
  'when a style shows help on focus, beside a handler that changes nothing else': [
    `<style>p { display: none } button:focus + p { display: block }</style><button onclick="this.dataset.n = 1">Go</button><p>Saves it`,
    /only the move of the focus[\s\S]*Saves it/,
    {},
    '--trusted',
  ],
  'when a ripple and a pressed style are all': [
    `<style>.down { color: red } i { display: inline-block; width: 9px; height: 9px; animation: r .2s forwards } @keyframes r { to { opacity: 0 } }</style>
    <button onpointerdown="this.className = 'down'" onclick="this.append(Object.assign(document.createElement('i'), { className: 'circle' }))">Go</button>`,
    NO_RETRY,
  ],
  'when a slow ripple is all': [
    button(`const i = b.appendChild(document.createElement('i')); i.style = 'position: absolute; padding: 9px; background: red';
    i.animate({ opacity: [1, 0] }, 9000)`),
    NO_RETRY,
  ],
  'when a look is taken back': [
    `<style>.on { color: red }</style>${button("b.className = 'on'; setTimeout(() => b.className = '', 1300)")}`,
    NO_RETRY,
  ],
  'when only storage is written': [button('localStorage.sent = Math.random()'), /stored or sent something; check/],
  'when only a cookie is': [button("document.cookie = 'sent=' + Math.random()"), /stored or sent something; check/],
  'when only a picture is asked for': [button("new Image().src = 'vote'"), /stored or sent something; check/],
  'when a beacon came before a confirm': [button("navigator.sendBeacon('api'); confirm('Sure?')"), NO_RETRY],
  'when the page does not hear the click': [button(''), /try --trusted/],
});

cases('succeeded', {
  'beside a query with errors, a beacon and a request that cannot be read': [
    button(`${graphql('query')}; navigator.sendBeacon('down'); ${save('{other}/down', "mode: 'no-cors'")}`),
    /Saved/,
    { api: DENIED, down: { status: 500 } },
  ],
  'when a failed write is sent again after a pause': [
    button(
      `const send = () => fetch('api', { method: 'POST', body: 'a' }).then((r) => r.ok ? ${SAYS_SAVED} : setTimeout(send, 1400)); send()`,
    ),
    /POST \S+ 502; POST \S+ 200[\s\S]*Saved/,
    { api: ((statuses) => () => ({ status: statuses.shift() }))([502, 200]) },
  ],
  'by a class, in a control that is drawn anew': [
    `<style>.on { background: gold }</style><div id=bar></div><script>
    const draw = (on) => bar.innerHTML = ['Stop', 'Go'].map((name) => \`<button class="\${name === on ? 'on' : ''}">\${name}</button>\`).join('');
    draw('Stop'); onclick = ({ target }) => draw(target.textContent)</script>`,
    /its look changed: "\+on"/,
  ],
  'by a class, under a real pointer': [
    `<style>.on { color: red } :active { background: gray }</style>${button("this.classList.toggle('on')")}`,
    /"\+on"/,
    {},
    '--trusted',
  ],
  'by a tick in a menu': [
    `<div role=menuitem onclick="this.insertAdjacentHTML('beforeend', '<svg width=9 height=9></svg>')">Go</div>`,
    /"\+icon"/,
  ],
  'by a row that is read back from a database': [
    button(`const open = indexedDB.open('' + Math.random()); open.onupgradeneeded = () => open.result.createObjectStore('s');
    open.onsuccess = () => open.result.transaction('s', 'readwrite').objectStore('s').put(1, 'Tea').onsuccess = (e) => out.append(e.target.result)`),
    /\+ "Tea"/,
  ],
  'by a selection': [`${button('f.select()')}<input id=f value=Sencha>`, /6 characters are selected/],
  'by a popover': ['<button popovertarget=p>Go</button><p id=p popover>Hint', /\+ "Hint"/],
  'with the whole of a streamed answer': [
    button(
      "new EventSource('events').onmessage = ({ data, target }) => data === '.' ? target.close() : out.append(data)",
    ),
    /\+ "abcdef"/,
    {
      async events(_request, _body, response) {
        response.writeHead(200, { 'content-type': 'text/event-stream' });
        for (const data of 'abcdef.') await after(250, response.write(`data: ${data}\n\n`))();
      },
    },
  ],
  'with a route that a slow worker draws': [
    `${button("history.pushState(0, '', '?b'); w.postMessage(1)")}<script>const w = new Worker('w.js'); w.onmessage = () => out.textContent = 'Budget'</script>`,
    /Budget/,
    { 'w.js': script('onmessage = () => setTimeout(postMessage, 1300, 1)') },
  ],
  'with a panel that slides open': [
    `${button("let h = -20; const i = setInterval(() => { p.style.height = Math.max(++h, 0) + 'px'; h > 9 && clearInterval(i) }, 13)")}<div id=p style="overflow:hidden;height:0">Inside</div>`,
    /\+ "Inside"/,
  ],
  'with a drawer that slides in from the side': [
    `<style>#d { position: fixed; left: 100%; width: 200px; transition: .3s } .open #d { translate: -100% }</style>
    ${button("document.body.className = 'open'")}<div id=d>Filters</div>`,
    /a panel slid into view, with "Filters"/,
  ],
  'with one that jumps away': [
    `<nav id=d style="position: fixed; top: 99px" aria-label=Menu><a href=#>Home</a></nav>${button("d.style.left = '-999px'")}`,
    /a panel slid out of view, with navigation "Menu"/,
  ],
  'by a class around it that recolours its neighbour': [
    `<style>.on i { color: green }</style><div><i>o</i>${button("b.parentNode.className = 'on'")}</div>`,
    /"\+on"/,
  ],
  'with a stream that is slow to begin': [
    button("new EventSource('events').onmessage = ({ data }) => out.append(data)"),
    /\+ "Hello"/,
    {
      async events(_request, _body, response) {
        response.writeHead(200, { 'content-type': 'text/event-stream' }).write(':\n\n');
        await after(1500)();
        response.write('data: Hello\n\n');
        await new Promise((resolve) => response.once('close', resolve));
      },
    },
  ],
  'through a hidden frame that then redirects': [
    `<form target=f method=post action=api></form><iframe name=f hidden onload="log[0] && setTimeout(() => location = 'next', 500)"></iframe>${button('log[0] = 1; document.forms[0].submit()')}`,
    /Message sent/,
    { api: '', next: '<h1>Message sent</h1>' },
  ],
});

cases('needs_human', {
  "the browser's prompt for the location": [button('navigator.geolocation.getCurrentPosition(() => {})'), /location/],
  'its prompt for notifications': [button('Notification.requestPermission()'), /notifications/],
  'its prompt for the clipboard': [button('navigator.clipboard.readText().catch(() => {})'), /clipboard/],
  'its prompt for a password, behind a fetch': [
    button("fetch('api')"),
    /sign-in, in the browser's own prompt/,
    { api: { status: 401, headers: { 'www-authenticate': 'Basic realm=staff' } } },
  ],
  printing: [button('print()'), /asked to print/],
  'printing a hidden frame': [
    `<iframe hidden></iframe>${button(`${SAYS_SAVED}; frames[0].print()`)}`,
    /asked to print/,
  ],
  'printing a frame that is made for it': [
    button(`${SAYS_SAVED}; const f = document.createElement('iframe'); f.srcdoc = 'Bill';
    f.onload = () => setTimeout(() => f.contentWindow.print(), 300); document.body.append(f)`),
    /asked to print/,
  ],
});

test('a prompt does not undo a value that reads back', async () => {
  const page = await world.open(
    '<input aria-label=Town oninput="navigator.mediaDevices.getDisplayMedia().catch(() => {})">',
  );
  assertVerdict(await page.do('fill', '"Town"', 'Ely'), 'succeeded', /asks the user to share the screen/);
});

test('a passkey is for the user', async () => {
  const served = world.site.add(
    button('navigator.credentials.get({ publicKey: { challenge: new Uint8Array(9) } }).catch(() => {})'),
  );
  const page = await world.open('');
  assertVerdict(await page.do('navigate', served.at('localhost')), 'succeeded');
  assertVerdict(await page.do('click', '"Go"'), 'needs_human', /passkey/);
});

test('a certificate warning is for the user', async (t) => {
  const pem = execFileSync('openssl', 'req -x509 -newkey rsa:2048 -nodes -subj /CN=x -keyout - -out -'.split(' '), {
    stdio: 'pipe',
  });
  const server = https.createServer({ key: pem, cert: pem });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  t.after(() => server.close());
  const page = await world.open('');
  assertVerdict(await page.do('navigate', `https://127.0.0.1:${server.address().port}/`), 'needs_human', /certificate/);
});

test("a service worker's answer is the one that counts", async () => {
  const page = await world.open(`${button(save('api'))}<script>navigator.serviceWorker.register('sw.js')</script>`, {
    'sw.js': script(`onactivate = () => clients.claim();
      onfetch = (event) => event.request.method === 'POST' && event.respondWith(new Response('', { status: 507 }))`),
  });
  await until(() => page.eval('!!navigator.serviceWorker.controller'));
  assertVerdict(await page.do('click', '"Go"'), 'uncertain', /POST \S+ 507/);
  assert.deepEqual(page.received('api'), []);
});

test('a write that an ad blocker stops is no failure', skipInFirefox('it loads a second extension'), async (t) => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'blocker-'));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  const rules = [{ id: 1, action: { type: 'block' }, condition: { urlFilter: '/advert' } }];
  const manifest = {
    ...{ manifest_version: 3, name: 'Blocker', version: '1', permissions: ['declarativeNetRequest'] },
    declarative_net_request: { rule_resources: [{ id: 'all', enabled: true, path: 'rules.json' }] },
  };
  for (const [name, value] of Object.entries({ rules, manifest }))
    fs.writeFileSync(path.join(folder, `${name}.json`), JSON.stringify(value));
  const browser = await launch({ flags: [`--load-extension=${folder}`] });
  t.after(() => browser.stop());
  const page = await openPage(browser, world.site.add(button(save('{other}/advert'))));
  await until(() => page.eval("fetch('advert').then(() => false, () => true)"));
  assertVerdict(await page.do('click', '"Go"'), 'succeeded', /advert failed[\s\S]*Saved/);
});

test('a tab that opens after the reply is told only if the action asked for it', NEEDS_DEBUGGER, async () => {
  const page = await world.open(
    `${button(`${SAYS_SAVED}; log[0] || setTimeout(() => log.push(!!window.open('next')), 1200)`)}`,
    { next: '<h1>Next</h1>' },
  );
  assertVerdict(await page.do('click', '"Go"', '--trusted'), 'succeeded');
  const tab = await until(async () => (await page.observe()).match(/later: clicked .*; new tab (\w+)/)?.[1]);
  assertVerdict(await world.client('close', tab), 'succeeded');
  await page.do('activate');
  assertVerdict(await page.do('click', '"Go"', '--trusted'), 'uncertain');
  assert.equal(await page.eval("!!window.open('next')"), true);
  const isOpen = async () => (await world.client('tabs')).out.match(/^(\w+) .*\/next\b/m)?.[1];
  const own = await until(isOpen);
  assert.doesNotMatch(await page.observe(), /later/);
  await world.client('close', own);
});

test("a socket's answer is evidence, and what else it brings is not", async (t) => {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await new Promise((resolve) => server.once('listening', resolve));
  t.after(() => server.close());
  server.on('connection', (socket) =>
    socket.on('message', (data) =>
      socket.send(String(data).includes('chat') ? '{"text":"Hello"}' : '{"text":"Bo joined"}'),
    ),
  );
  const page = await world.open(`<button onclick="s.send(JSON.stringify({ type: 'seen' }))">Dead</button>
    ${button("s.send(JSON.stringify({ type: 'chat', text: 'Hello' }))")}<p id=news></p>
    <script>const s = new WebSocket('ws://127.0.0.1:${server.address().port}');
    s.onmessage = ({ data }) => (data.includes('Bo') ? news : out).append(JSON.parse(data).text)</script>`);
  await until(() => page.eval('s.readyState === 1'));
  assertVerdict(await page.do('click', '"Dead"'), 'uncertain', NO_RETRY);
  assert.equal(await page.eval('news.textContent'), 'Bo joined');
  assertVerdict(await page.do('click', '"Go"'), 'succeeded', /Hello/);
});

test('what an action causes later is told once, to its agent, and is not blamed on the next', async () => {
  let release;
  const page = await world.open(
    `<input aria-label=Name oninput="setTimeout(() => fetch('api', { method: 'POST' }).then(() => log.push('failed')), 1100)">
    <button onclick="out.textContent = 'Other'; fetch('slow')">Go</button><p id=out></p>`,
    {
      api: () =>
        new Promise((resolve) => {
          release = () => resolve({ status: 500 });
        }),
      async slow() {
        await until(() => release);
        release();
        return after(200, '')();
      },
    },
  );
  assert.doesNotMatch(assertVerdict(await page.do('fill', '"Name"', 'Ada'), 'succeeded').out, /later/);
  const { json } = await page.do('click', '"Go"', '--json');
  assert.deepEqual([json.verdict, await page.eval('log')], ['succeeded', ['failed']]);
  assert.match(json.later.join('\n'), /^filled textbox "Name" @e\d+; POST \S+ 500$/);
  assert.match(json.text, /^succeeded: .*\ntab .*\nlater: filled .* 500\n\+ "Other"$/);
  assert.doesNotMatch(await page.observe(), /later/);
});

test('a send after an undo window, a late download and a late popup are told, even at the close', async () => {
  const made =
    "Object.assign(document.createElement('a'), { href: window.URL.createObjectURL(new Blob(['a'])), download: 'bridge-late.txt' }).click()";
  const page = await world.open(
    button(
      `out.textContent = 'Undo'; setTimeout(() => { window.open('next'); ${made}; fetch('api', { method: 'POST' }) }, 1500)`,
    ),
    { api: '' },
  );
  assertVerdict(await page.do('click', '"Go"'), 'succeeded');
  await until(() => page.received('api').length);
  assert.doesNotMatch((await page.do('observe', '--agent', 'other')).out, /^$|later/);
  let told = '';
  await until(async () => {
    told += await page.observe();
    return /downloaded/.test(told) && /POST/.test(told);
  });
  assert.match(told, /\nlater: clicked button "Go" @e\d+; POST \S+ 200\n/);
  assert.match(told, /later: .* blocked a popup of http/);
  fs.rmSync(told.match(/downloaded "(.+)"/)[1]);

  const closed = await world.open(
    button(`${SAYS_SAVED}; setTimeout(() => fetch('api', { method: 'PUT' }).then(() => log.push(1)), 1100)`),
  );
  assertVerdict(await closed.do('click', '"Go"'), 'succeeded');
  await until(() => closed.eval('log.length'));
  assertVerdict(await closed.do('close'), 'succeeded', /\nlater: clicked .* PUT \S+ 404/);
});

test('a download that the browser holds back is no success', async () => {
  const headers = { 'content-disposition': 'attachment; filename=bridge-held.csv' };
  const page = await world.open(`<a href=file onclick="out.append('Exported')">Go</a><p id=out></p>`, {
    file: { body: 'a', headers },
  });
  async function download(from, isHeld, ...flags) {
    const { json } = await from.do('click', '"Go"', '--json', ...flags);
    assert.equal(json.verdict, isHeld ? 'uncertain' : 'succeeded', json.text);
    if (isHeld) assert.match(json.text, /held back a download/);
    else fs.rmSync(json.downloads[0]);
  }
  await download(page, false);
  if (!isFirefox) await download(page, false, '--trusted');
  await download(page, !isFirefox);
  const again = await openPage(world, page);
  await download(again, false);
  await again.do('close');
});

test('an act names a value that a later step undid, and fails unless a form sent it', async () => {
  const page = await world.open(
    `<input id=f aria-label=Minutes value=400><button onclick="f.value = 400; out.append('Applied')">Apply</button>
    ${button("fetch('api', { method: 'POST', body: f.value }); f.value = ''; out.append('Sent')")}`,
    { api: '' },
  );
  const act = async (name) => {
    const steps = [
      { action: 'fill', ref: '"Minutes"', text: '600' },
      { action: 'click', ref: `"${name}"` },
    ];
    return page.do('act', '--state', stateOf(await page.observe()), JSON.stringify(steps));
  };
  assertVerdict(await act('Apply'), 'uncertain', /textbox "Minutes" lost its value, and now holds "400"/);
  assertVerdict(await act('Go'), 'succeeded', /lost its value, and now is empty/);
  assert.equal(String(page.received('api')[0].body), '600');
});

test('closing a notice over a sign-in that the agent filled raises no wall', async () => {
  const page = await world.open(
    `<form id=f><input type=password aria-label=Password><button type=button onclick="d.showModal()">Try</button></form>
    <dialog id=d>Wrong <button onclick="d.close()">Go</button></dialog>
    <script>d.ontoggle = () => f.hidden = d.open</script>`,
    {},
    '--expect-verdict',
    'needs_human',
  );
  assertVerdict(await page.do('fill', '"Password"', 'wrong-one'), 'succeeded');
  assertVerdict(await page.do('click', '"Try"'), 'succeeded');
  await until(() => page.eval('f.hidden'));
  assertVerdict(await page.do('click', '"Go"'), 'succeeded', /textbox "Password"/);
});

test('open waits for a slow server, and not for a usable page that never ends', async () => {
  assertVerdict((await world.open(after(5500, '<h1>Slow</h1>'))).opened, 'succeeded', /heading "Slow"/);
  const endless = await world.open((_request, _body, response) => {
    response
      .writeHead(200, { 'content-type': 'text/html; charset=utf-8' })
      .write(`<button>Go</button>${' '.repeat(2000)}`);
  });
  assertVerdict(endless.opened, 'succeeded', /\(still loading\)\nbutton "Go"/);
});

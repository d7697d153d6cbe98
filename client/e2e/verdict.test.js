// Verdicts in a real browser: each case is a kind of page on which "done" would be a lie, or doubt would be.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { after, button, casesIn } from './support/cases.js';
import { until } from './support/until.js';
import { assertVerdict, NEEDS_DEBUGGER, sharedWorld } from './support/world.js';

const world = sharedWorld();
const cases = casesIn(world);
const post = (url) => `out.textContent = 'Sending'; fetch('${url}', { method: 'POST' }).catch(() => {})`;
const LOGIN = '<form><input aria-label=Почта><input type=password aria-label=Пароль><button>Войти</button></form>';
const ARTICLE = `<p>${'Captchas and rate limits, and what they do. '.repeat(60)}</p>`;

// These wait out their timeout, so they come first. After many closed tabs, Firefox uses such a quiet spell to free
// memory, and stalls for longer than the host allows for its last look.
cases('uncertain', {
  'when a write is never answered': [button(post('api')), /still busy with POST/, { api: () => {} }, '--timeout', '8s'],
  'when the expected text was only there before': [
    `${button("out.textContent = 'Other'")}<p>Saved</p>`,
    /did not appear/,
    {},
    '--expect-text',
    'Saved',
    '--timeout',
    '4s',
  ],
});

cases('succeeded', {
  'a form that loses its password fields': [
    `<input autocomplete=username>${button('p.hidden = true')}<p id=p><input type=password autocomplete=new-password><input type=password autocomplete=new-password></p>`,
    /- textbox/,
  ],
  'a form that loses all but its code': [
    `<input autocomplete=one-time-code>${button('p.hidden = true')}<p id=p><input><input><input></p>`,
    /- textbox/,
  ],
  'after a chain of timers': [
    button("setTimeout(() => setTimeout(() => out.textContent = 'Late', 300), 300)"),
    /\+ "Late"/,
  ],
  'after a slow request, with its status': [
    button(
      "fetch('api', { method: 'POST' }).then((r) => r.text()).then((t) => { out.role = 'status'; out.textContent = t })",
    ),
    /status "Saved"; POST \/p\d+\/api 200/,
    { api: after(1500, { body: 'Saved' }) },
  ],
  'after an old-style request that changes only a number': [
    `${button("const x = new XMLHttpRequest(); x.onload = () => out.textContent = 'Cart 2'; x.open('GET', 'api'); x.send()")}<script>out.textContent = 'Cart 1'</script>`,
    /\+ "Cart 2"/,
    { api: after(200, '') },
  ],
  'after a lazily loaded module': [
    button("import('./late.js')"),
    /\+ "Loaded"/,
    { 'late.js': after(300, { body: 'out.textContent = "Loaded"', headers: { 'content-type': 'text/javascript' } }) },
  ],
  "after a worker's answer": [
    `${button('w.postMessage(1)')}<script>const w = new Worker('w.js'); w.onmessage = () => out.textContent = 'Computed'</script>`,
    /Computed/,
    {
      'w.js': {
        body: 'onmessage = () => setTimeout(postMessage, 200, 1)',
        headers: { 'content-type': 'text/javascript' },
      },
    },
  ],
  'through a timer that the page kept': [
    `<script>const later = setTimeout.bind(window)</script>${button("later(() => out.textContent = 'Kept', 400)")}`,
    /Kept/,
  ],
  'after fading in': [
    `${button('m.style.opacity = 1')}<p id=m style="opacity:0;transition:opacity .2s .2s">Faded</p>`,
    /\+ "Faded"/,
  ],
  'by style alone': [
    '<style>p { display: none } :checked ~ p { display: block }</style><input type=checkbox aria-label=Go><p>Shown</p>',
    /\+ "Shown"/,
  ],
  'by reordering': [`${button('l.append(l.firstChild)')}<ul id=l><li>A<li>B<li>C</ul>`, /~ "A" \[moved\]/],
  'by setting another field': [`${button('f.value = 42')}<input id=f aria-label=Result>`, /= "42"/],
  'by setting another field later': [
    `${button("fetch('api').then(() => setTimeout(() => f.value = 42))")}<input id=f aria-label=Result>`,
    /= "42"/,
    { api: after(150, '') },
  ],
  'beside a clock, which is left out': [
    `${button("setTimeout(() => out.textContent = 'Done', 200)")}<p id=c></p><script>setInterval(() => c.textContent = Date.now(), 30)</script>`,
    /state s\d+\n\+ "Done"\n$/,
  ],
  'beside a failing poll and throttled analytics': [
    `${button("fetch('collect', { method: 'POST' }); fetch('{other}/x', { method: 'POST', mode: 'no-cors' }); setTimeout(() => out.textContent = 'Done', 300)")}<script>setInterval(() => fetch('poll', { method: 'POST' }), 60)</script>`,
    /Done/,
    { poll: { status: 500 }, collect: { status: 429 }, x: { status: 429 } },
  ],
  'by a list that opens on focus': [
    '<div tabindex=0 role=combobox aria-label=Go onfocus="list.hidden = false">Any</div><p id=list hidden role=option>Red</p>',
    /\+ option "Red"/,
  ],
  'by dismissing a notice, which fades first': [
    `<div role=status style="transition:opacity .2s" ontransitionend="this.remove()">Saved <button onclick="parentNode.style.opacity = .5">Go</button></div>`,
    /- status/,
  ],
  'with an alert': [button("alert('Saved!')"), /alert "Saved!"/],
  'with the expected text': [
    button("out.textContent = 'Wait'; setTimeout(() => out.textContent = 'Ready', 1600)"),
    /Ready/,
    {},
    '--expect-text',
    'Ready',
  ],
  'on an article with a captcha and a sign-in box': [
    '<a href=next>Go</a>',
    /navigated/,
    { next: `<header>${LOGIN}</header>${ARTICLE}<div class=g-recaptcha style="width:300px;height:70px"></div>` },
  ],
  'on a form that changes a password': [
    '<a href=next>Go</a>',
    /navigated/,
    { next: '<input type=password aria-label=Old><input type=password autocomplete=new-password aria-label=New>' },
  ],
  'in a frame that navigates': [
    '<iframe src=frame></iframe>',
    /Arrived/,
    { frame: '<a href=next>Go</a>', next: after(200, 'Arrived') },
  ],
});

cases('uncertain', {
  'beside a clock in a field that first ticks between the press and the click': [
    `<input id=clock aria-label=Time value=1><button>Go</button><script>
      const { port1, port2 } = new MessageChannel(), post = port2.postMessage.bind(port2);
      port1.onmessage = () => clock.value++;
      onpointerdown = () => post(0);
    </script>`,
  ],
  'beside a field that the page fills by itself just after the click': [
    `<input id=news aria-label=News><button>Go</button><script>
      const { port1, port2 } = new MessageChannel(), post = port2.postMessage.bind(port2);
      port1.onmessage = () => news.value = 'Rain';
      onclick = () => post(0);
    </script>`,
  ],
  'beside a slow clock that has not ticked yet': [
    `${button('')}<p id=c>0 s</p><script>let n = 0; setInterval(() => c.textContent = ++n + ' s', 900)</script>`,
    /no effect/,
  ],
  'beside a feed': [
    `${button("fetch('track', { method: 'POST' })")}<ul id=l></ul><script>setInterval(() => l.append(Object.assign(document.createElement('li'), { textContent: Math.random().toString(36) })), 300)</script>`,
    /state s\d+\n$/,
    { track: '' },
  ],
  'beside a banner that comes once': [
    `${button('')}<script>setTimeout(() => out.textContent = 'Subscribe!', 700)</script>`,
  ],
  'beside a clock in a field, and a blinking text': [
    `${button('')}<input id=f aria-label=Time><style>@keyframes b { 50% { visibility: hidden } }</style><p style="animation:b .7s steps(1) infinite">Live</p><script>setInterval(() => f.value = Date.now(), 400)</script>`,
  ],
  'when only a tooltip answers the pointer': [
    `<button onmouseenter="setTimeout(() => out.textContent = 'Saves it', 50)">Go</button><p id=out></p>`,
  ],
  'when only :hover answers the real pointer': [
    '<style>p { display: none } button:hover + p { display: block }</style><button>Go</button><p>Saves it</p>',
    /no effect/,
    {},
    '--trusted',
  ],
  'when only the focus changes the page': [
    `<button onfocus="out.textContent = 'Saves it'">Go</button><p id=out></p>`,
    /only the move of the focus[\s\S]*\+ "Saves it"/,
  ],
  'when only the real focus does': [
    `<button onfocus="out.textContent = 'Saves it'">Go</button><p id=out></p>`,
    /only the move of the focus/,
    {},
    '--trusted',
  ],
  'when scrolling to the target loads more': [
    `<p style="height:3000px">Shop</p>${button('')}<script>
      new IntersectionObserver(([seen]) => seen.isIntersecting && fetch('api').then(() => out.textContent = 'Reviews')).observe(b)</script>`,
    undefined,
    { api: after(300, '') },
  ],
  'beside an animation that began before': [
    `<style>@keyframes a { to { opacity: .9 } }</style><button onpointerover="out.getAnimations()[0].currentTime = 59700">Go</button>
    <p id=out style="animation:a 60s" onanimationend="this.textContent = 'Free shipping'">Welcome</p>`,
  ],
  'when an earlier notice expires, beside a timer that the page kept': [
    `<script>const later = setTimeout.bind(window); onmousedown = () => later(() => {}, 6e5)</script>
    <button onpointerover="later(() => out.textContent = '', 300)">Go</button><p id=out role=status>Saved</p>`,
  ],
  'when the second of two like-named fields turns invalid': [
    `<p id=rows><input aria-label=Count aria-invalid=true><input aria-label=Count></p>${button("rows.innerHTML = '<input aria-label=Count aria-invalid=true>'.repeat(2)")}`,
    /marked invalid/,
  ],
  'when the page gives up on its write': [
    button(
      "out.textContent = 'Saved'; fetch('api', { method: 'POST', signal: AbortSignal.timeout(900) }).catch(() => {})",
    ),
    /a request failed/,
    { api: () => {} },
  ],
  'when the same content is drawn again': [
    `${button('l.innerHTML += ``')}<ul id=l><li>A<li><a href=#a>B</a></ul>`,
    /before repeating\ntab \w+ state s\d+\n$/,
  ],
  'for a link to nowhere': ['<a href=#>Go</a>'],
  'when only a class toggles': [button("this.classList.toggle('on')"), /toggle/],
  'when a change is rolled back': [
    button("out.textContent = 'Liked'; fetch('api').then(() => out.textContent = '')"),
    /no effect/,
    { api: after(100, '') },
  ],
  'when a write fails behind an optimistic change': [
    button(post('api')),
    /POST \/p\d+\/api 500; a request failed/,
    { api: after(300, { status: 500 }) },
  ],
  'when a spinner stays': [button("out.role = 'progressbar'"), /still busy/],
  'when validation stops the form': [
    '<form><input required aria-label=Name><button>Go</button></form>',
    /validation stopped the form at textbox "Name": "/,
  ],
  'when a confirm is dismissed': [
    button("out.textContent = 'Asking'; confirm('Delete?')"),
    /confirm "Delete\?" dismissed.*--dialog accept/,
  ],
  'when a dismissed confirm has closed its menu': [
    button("this.remove(); confirm('Delete?')"),
    /its target has gone, so bring that back/,
  ],
  'when a write that cannot be traced fails after its progress is shown': [
    `<script>const send = fetch.bind(window)</script>${button("out.textContent = 'Saving'; send('api', { method: 'POST' })")}`,
    /POST \S*api.* 500/,
    { api: after(100, { status: 500 }) },
  ],
  'when a popup is blocked after requests that cannot be traced': [
    `<script>const send = fetch.bind(window), later = setTimeout.bind(window)</script>${button("out.textContent = 'Making'; send('api', { method: 'POST' }).then(() => later(() => window.open('made?token=x'), 100))")}`,
    /blocked a popup of http\S+\/made\?token=REDACTED; open that, since/,
    { api: after(1100, '') },
  ],
  'on a missing page': ['<a href=nowhere>Go</a>', /404/],
  'on an ungranted origin': [
    '<a href=away>Go</a>',
    /landed on ungranted\.localhost:\d+, which is not granted.*\ntab \w+\n$/,
    { away: { status: 302, headers: { location: '{ungranted}/private' } }, private: '<title>PRIVATE</title>' },
  ],
});

cases('needs_human', {
  'a sign-in after a redirect': [
    '<a href=orders>Go</a>',
    /sign-in/,
    { orders: { status: 302, headers: { location: 'gate' } }, gate: LOGIN },
  ],
  'a sign-in in a layer over an article': [
    `${button('l.hidden = false')}${ARTICLE}<div id=l hidden style="position:fixed;inset:30%">${LOGIN}</div>`,
    /sign-in/,
  ],
  "the browser's own password prompt": [
    '<a href=next>Go</a>',
    /sign-in/,
    { next: { status: 401, headers: { 'www-authenticate': 'Basic realm=staff' } } },
  ],
  'a code in six boxes': [`${button("out.innerHTML = '<input maxlength=1>'.repeat(6)")}`, /one-time code/],
  'a captcha that appears in a long page': [
    `${button("out.innerHTML = '<div class=h-captcha style=height:70px></div>'")}${ARTICLE}`,
    /captcha/,
  ],
});

cases('blocked', {
  'a block page': ['<a href=next>Go</a>', /403/, { next: { status: 403, html: 'Access denied' } }],
  'a throttled request, with Retry-After': [
    button(post('api')),
    /429, Retry-After "30"/,
    { api: { status: 429, headers: { 'retry-after': '30' } } },
  ],
});

test('open waits while a splash screen fetches its app, but not for a request that lingers', async () => {
  const splash = '<button>Menu</button><p id=out>Loading</p>';
  const app = await world.open(
    `${splash}<script>onload = async () => { for (const part of ['a', 'b', 'c']) await fetch(part); out.textContent = 'Inbox' }</script>`,
    { a: after(300, ''), b: after(300, ''), c: after(300, '') },
  );
  assertVerdict(app.opened, 'succeeded', /"Inbox"/);
  const polling = await world.open(`${splash}<script>fetch('poll')</script>`, { poll: () => {} });
  assertVerdict(polling.opened, 'succeeded', /"Loading"/);
});

test('a click that is lost, because leaving a field redraws its target, is uncertain', async () => {
  const page =
    await world.open(`<input aria-label=Count onblur="draw(this.value)"><div id=cart onclick="log.push(1)"></div>
    <script>const draw = (count) => cart.innerHTML = \`<p>\${count} teas</p><button>Go</button>\`; draw('No')</script>`);
  assertVerdict(await page.do('type', '"Count"', 'Three'), 'succeeded');
  assertVerdict(await page.do('click', '"Go"'), 'uncertain', /may have missed it[\s\S]*"Three teas/);
  assert.deepEqual(await page.eval('log'), []);
});

test('an answer in a list that also grows by itself is shown, with a warning against repeating', async () => {
  const page = await world.open(
    `${button("worker.postMessage('Hello')")}<ul id=chat></ul><script>const worker = new Worker('w.js');
    worker.onmessage = ({ data }) => chat.append(Object.assign(document.createElement('li'), { textContent: data }))</script>`,
    { 'w.js': { body: 'onmessage = ({ data }) => postMessage(data)', headers: { 'content-type': 'text/javascript' } } },
  );
  for (const count of [1, 2, 3]) {
    await page.eval('worker.postMessage("Someone joined")');
    await until(() => page.eval(`chat.children.length === ${count}`));
  }
  assertVerdict(await page.do('click', '"Go"'), 'uncertain', /check before repeating[\s\S]*\+ "Hello"/);
});

test('a count that the page keeps redrawing alike is still evidence', async () => {
  const page = await world.open(`${button('count++; draw()')}<script>let count = 0;
    const draw = () => { out.textContent = 'Cart: ' + count; log.push(count) }; setInterval(draw, 40)</script>`);
  await page.eval('log.length = 0');
  await until(() => page.eval('log.length > 3'));
  assertVerdict(await page.do('click', '"Go"'), 'succeeded', /\+ "Cart: 1"/);
});

test('a new tab comes with its id, and a blocked popup says what to do', async (t) => {
  const page = await world.open(
    `<a href=next target=_blank>Link</a><button onclick="window.open('next')">Popup</button><button onclick="window.open('next', '', 'noopener')">Apart</button>`,
    { next: '<h1>Report</h1>' },
  );
  const opens = async (...args) => {
    const { verdict, newTabs } = (await page.do('click', ...args, '--json')).json;
    assert.equal(verdict, 'succeeded');
    assert.match((await world.client('observe', newTabs[0])).out, /heading "Report"/);
    assertVerdict(await world.client('close', newTabs[0]), 'succeeded');
  };
  assertVerdict(await page.do('click', '"Popup"'), 'uncertain', /blocked a popup/);
  assertVerdict(await page.do('click', '"Apart"'), 'uncertain', /blocked a popup/);
  await opens('"Link"');
  await t.test('with --trusted', NEEDS_DEBUGGER, async () => {
    await opens('"Popup"', '--trusted');
    await opens('"Apart"', '--trusted');
  });
});

test("a download gives the finished file's path", async () => {
  const headers = { 'content-disposition': 'attachment; filename=bridge-test.csv', 'content-type': 'text/csv' };
  const made =
    "Object.assign(document.createElement('a'), { href: window.URL.createObjectURL(new Blob(['a,b'])), download: 'bridge-test.txt' }).click()";
  // A page each: a browser lets one start only a single download that the user did not click for.
  for (const html of ['<a href=file>Go</a>', button(made)]) {
    const page = await world.open(html, { file: after(200, { body: 'a,b', headers }) });
    const reply = await page.do('click', '"Go"', '--json');
    assert.equal(reply.json.verdict, 'succeeded', reply.out);
    assert.equal(fs.readFileSync(reply.json.downloads[0], 'utf8'), 'a,b');
    fs.rmSync(reply.json.downloads[0]);
  }
});

test('dialogs are answered as asked; one that already blocks the tab is for the user', async (t) => {
  const page = await world.open(
    `<script>const kept = confirm.bind(window)</script>${button("out.textContent = log[0] = prompt('Name?', 'Ann')")}<button onclick="out.textContent = log[1] = kept('Sure?')">Kept</button>`,
  );
  assertVerdict(await page.do('click', '"Go"', '--dialog', 'accept'), 'succeeded', /prompt "Name\?" accepted/);
  assert.deepEqual(await page.eval('log'), ['Ann']);
  await t.test('from a confirm that the page kept', NEEDS_DEBUGGER, async () => {
    assertVerdict(
      await page.do('click', '"Kept"', '--dialog', 'accept', '--trusted'),
      'succeeded',
      /confirm "Sure\?" accepted/,
    );
    assert.deepEqual(await page.eval('log'), ['Ann', true]);
  });
  const blocked = await world.open(button('log.push(1)'));
  // An alert does not block a tab whose window the user is not in.
  assert.equal((await blocked.do('activate')).code, 0);
  await blocked.do('hover', '"Go"');
  // An action answers dialogs until it is wound up, which this waits for.
  await blocked.observe();
  await blocked.eval('setTimeout(() => alert("Session over"))');
  await until(async () => (await blocked.do('observe')).code === 4);
  assertVerdict(await blocked.do('click', '"Go"'), 'needs_human', /alert "Session over" blocks the tab/);
});

test('wait --human tells the user, and returns when the wall is gone', async () => {
  const page = await world.open(
    LOGIN,
    { code: '<input autocomplete=one-time-code aria-label=Code>', home: '<h1>Orders</h1>' },
    '--expect-verdict',
    'needs_human',
  );
  assert.equal(page.opened.code, 0);
  const waiting = page.do('wait', '--human');
  const isTold = (name) => page.eval('!!document.querySelector("browser-bridge-presence")', name);
  await until(() => isTold(''));
  await page.eval('location = "code"');
  await until(() => isTold('code'));
  assert.equal(waiting.child.exitCode, null);
  await page.eval('location = "home"', 'code');
  assert.match((await waiting).out, /^done: [\s\S]*heading "Orders"/);
});

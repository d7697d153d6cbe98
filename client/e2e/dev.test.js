// Checking an app: emulation, mocks, styles, waiting for a target, printing, the logs and eval.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { transform } from 'esbuild';
import { shoot } from './support/picture.js';
import { isFirefox, scratch } from './support/programs.js';
import { until } from './support/until.js';
import { answered, assertRefused, assertVerdict, launch, NEEDS_DEBUGGER, refOf, sharedWorld } from './support/world.js';

const world = sharedWorld(() => launch({ allow: ['127.0.0.1=read,act,inspect,script', 'localhost'] }));
const RESPONSIVE = '<meta name=viewport content="width=device-width">';
const token = ['ghp', 'a1B2'.repeat(9)].join('_');
const script = (body, headers) => ({ body, headers: { 'content-type': 'text/javascript', ...headers } });

async function said(page, ...args) {
  const reply = await page.do(...args);
  assert.equal(reply.code, 0, reply.all);
  return reply.out;
}

test('styles gives the box, what overflows and what covers, and changes nothing', async () => {
  const page = await world.open(`<body style="margin:0">
    <div id=card style="width:200px;overflow:hidden"><p style="margin:0"><img class=hero alt=Hero style="display:block;width:260px;height:9px"></div>
    <div style="overflow:auto"><div style="width:5000px">scrolls by itself</div></div>
    <button style="width:123px;color:rgb(1,2,3)">Save</button>
    <p style="position:relative"><button>Buy</button><i class=veil style="position:absolute;inset:0"></i></p>
    <section hidden><b>Later</b></section><p style="margin-top:3000px"><button>Far</button>`);
  assert.match(
    await said(page, 'styles', 'Save'),
    /box 123x[\s\S]*color: rgb\(1, 2, 3\)[\s\S]*\nno overflow\nnot covered\n$/,
  );
  const card = await said(page, 'styles', 'css=#card');
  assert.match(card, /sideways by 60 px, and is cut off\n.*"img.hero" sticks out by 60 px/);
  assert.match(await said(page, 'styles', refOf(card, 'img.hero')), /sticks out of its parent by 60 px/);
  assert.match(await said(page, 'styles', 'Buy'), /\ncovered by element @e\d+ selector "i.veil"/);
  assert.match(await said(page, 'styles', 'css=b'), /\nhidden by display: none on element @e\d+ selector "section"/);
  assert.match(await said(page, 'styles', 'Far'), /\nout of view/);
  assert.match(await said(page, 'styles'), /\nno overflow\n$/);
  assert.equal(await page.eval('scrollY'), 0);
  await page.eval('card.style.width = innerWidth + 40 + "px"');
  const { element } = (await page.do('styles', '--json')).json;
  assert.equal((await page.do('styles', element.stickingOut[0], '--json')).json.element.selector, '#card');

  assertVerdict(await page.do('navigate', page.at('localhost')), 'succeeded');
  assertRefused(await page.do('styles', 'Save'), 'not_granted', /inspect/);
});

test("the page's overflow names a fixed bar and generated content, but no drawer", async () => {
  const page =
    await world.open(`<nav style="position:fixed;left:100%;width:300px">Drawer</nav><header id=bar style="position:fixed;left:0;width:100%">Bar</header>
    <p class=hero><style id=sheet></style>`);
  assert.match(await said(page, 'styles'), /\nno overflow\n$/);
  await page.eval('bar.style.width = "calc(100% + 50px)"');
  assert.match(await said(page, 'styles'), /what is fixed overflows.*\n.*"#bar" sticks out by 50 px[^\n]*\n$/);
  await page.eval(
    'bar.remove(); sheet.append(".hero::after { content: \'\'; display: block; height: 9px; width: 3000px }")',
  );
  assert.match(await said(page, 'styles'), /sideways by \d+ px\n.*"p.hero" sticks out/);
});

test('wait takes a target: until it shows, is enabled, or is gone', async () => {
  const page = await world.open('<button id=pay disabled>Pay</button><i class=spinner hidden></i><p>Wait');
  const ref = refOf(page.opened.out, 'Pay');
  for (const [args, change] of [
    [['css=.spinner'], 'document.querySelector("i").hidden = false'],
    [['css=.spinner', '--until', 'gone'], 'document.querySelector("i").style.visibility = "hidden"'],
    [['button "Pay"', '--until', 'enabled'], 'pay.disabled = false'],
    [
      ['link "Receipt"'],
      'document.body.insertAdjacentHTML("beforeend", "<a href=a>Receipt</a> <a href=b>Receipt</a>")',
    ],
    [[ref, '--until', 'gone'], 'pay.remove()'],
  ]) {
    assertRefused(await answered(() => page.do('wait', ...args, '--timeout', '400ms')), 'timeout');
    const waiting = said(page, 'wait', ...args);
    await page.eval(`${change}; 0`);
    assert.match(await waiting, /^done: /);
  }
  assertRefused(await page.do('wait', 'css=[', '--until', 'gone'), 'bad_value');
  assertRefused(await page.do('wait', '@e9999', '--until', 'gone'), 'stale_ref');
});

test("a picture's file has a known ending", async () => {
  const [page, folder] = [await world.open('<h1>Hi</h1>'), scratch()];
  assertRefused(await page.do('shot', path.join(folder, 'a.webp')), 'bad_value', /\.png, \.jpg or \.pdf/);
  assertRefused(await page.do('observe', '--image', path.join(folder, 'a.pdf')), 'bad_value');
  assert.deepEqual(fs.readdirSync(folder), []);
});

test('without the feature, WebMCP is unsupported', async () => {
  const page = await world.open('<form name=modelContext></form><h1>Hi</h1>');
  assertRefused(await page.do('tools'), 'unsupported', /WebMCP/);
  assertRefused(await page.do('call', 'add'), 'unsupported', /WebMCP/);
});

describe('through the debugger', NEEDS_DEBUGGER, () => {
  const STATE = `[innerWidth, innerHeight, ...['prefers-color-scheme: dark', 'prefers-reduced-motion', 'pointer: coarse']
    .map((query) => matchMedia('(' + query + ')').matches), navigator.onLine]`;

  test('emulation adds up, lasts through loads and refusals, and ends at release', async () => {
    const page = await world.open(`${RESPONSIVE}<button disabled>Off</button><p style="height:3000px">Tall`);
    const [width] = await page.eval(STATE);
    assertVerdict(
      await page.do('emulate', '--viewport', '390x844', '--scheme', 'dark'),
      'succeeded',
      /390x844.*dark.*\n$/,
    );
    assertVerdict(await page.do('emulate', '--reduced-motion'), 'succeeded', /390x844.*dark.*reduced motion/);
    assertVerdict(await page.do('navigate', 'reload'), 'succeeded');
    assertRefused(await page.do('click', 'Off', '--trusted'), 'disabled');
    assert.deepEqual(await page.eval(STATE), [390, 844, true, true, false, true]);
    assert.equal(await page.eval('document.documentElement.clientWidth'), 390);
    assertVerdict(await page.do('emulate', '--reset', '--device', 'iphone'), 'succeeded', /393x852/);
    assert.deepEqual(await page.eval(STATE), [393, 852, false, false, true, true]);
    await page.do('release');
    await until(async () => (await page.eval(STATE))[0] === width);
    assert.deepEqual((await page.eval(STATE)).slice(2), [false, false, false, true]);
    assertVerdict(await page.do('navigate', 'reload'), 'succeeded');
  });

  test('offline, no request gets out, and the error page is no dead end', async () => {
    const page = await world.open('<h1>Here</h1>');
    assertVerdict(await page.do('emulate', '--offline'), 'succeeded', /offline/);
    assertVerdict(await page.do('navigate', 'reload'), 'uncertain', /ERR_INTERNET_DISCONNECTED/);
    assert.equal(page.received('').length, 1);
    assertVerdict(await page.do('emulate', '--reset'), 'succeeded');
    assertVerdict(await page.do('navigate', 'reload'), 'succeeded', /Here/);
  });

  test('pictures and coordinates follow it, also where a phone scales the page', async () => {
    const page = await world.open(`<input type=password value=hunter22xyz style="background:blue">
      <div role=button aria-label=Red onclick="log.push(event.isTrusted); this.after('.')" style="position:absolute;left:300px;top:700px;width:60px;height:60px;background:red"></div>`);
    for (const [flags, ratio] of [
      [['--viewport', '390x844'], 390 / 844],
      [['--viewport', '2000x1000'], 2],
      [['--device', 'pixel'], 412 / 915],
    ]) {
      assert.doesNotMatch(await said(page, 'emulate', ...flags), /overflows/);
      assertRefused(await page.do('click', '5,5'), 'stale_state');
      const picture = await shoot(page, '--max', 900);
      assert.ok(Math.abs(picture.width / picture.height - ratio) < 0.01);
      assert.equal(picture.find('blue'), null);
      const { left, top } = picture.find('red');
      for (const trusted of [[], ['--trusted']])
        assertVerdict(await page.do('click', `${left + 4},${top + 4}`, ...trusted), 'succeeded');
      assert.deepEqual(await page.eval('log.splice(0)'), [false, true]);
    }
  });

  const ORDER = `<button onclick="fetch('api/order?n=1').then((r) => r.json()).then((j) => o.append(j.name), () => o.append('Down'))">Load</button>
    <button onclick="fetch('api/order', { method: 'POST' }).then((r) => o.append('Status ' + r.status))">Send</button><p id=o></p>`;
  const REAL = { 'api/order': { body: '{"name":"Real"}' } };

  test("a mock answers in the server's place across reloads, is named, and ends at release", async () => {
    const page = await world.open(ORDER, REAL);
    await page.do('network');
    assertVerdict(await page.do('mock', '/api/order', '--body', '{"name":"Séncha"}'), 'succeeded');
    assertVerdict(await page.do('mock', '*/order', '--method', 'post', '--status', 503), 'succeeded');
    await page.do('navigate', 'reload');
    assertVerdict(await page.do('click', 'Load'), 'succeeded', /GET \S+order 200 \(mocked\)[\s\S]*Séncha/);
    assertVerdict(await page.do('click', 'Send'), 'uncertain', /POST \S+order 503 \(mocked\)[\s\S]*Status 503/);
    assert.match(await said(page, 'network', '--failed'), /POST 503 fetch \S+ \(mocked, /);
    assertVerdict(await page.do('mock', '/api/order', '--fail'), 'succeeded');
    assert.match((await page.do('click', 'Load')).out, /failed \(mocked\)[\s\S]*Down/);
    assert.match(await said(page, 'mock'), /^mocking POST .* 503 \(used: 1\)\nmocking .* network error \(used: 1\)\n$/);
    await page.do('mock', '/api/order', '--status', 418);
    const synchronous = '{ const x = new XMLHttpRequest(); x.open("GET", "api/order", false); x.send(); x.status }';
    assert.equal(await page.eval(synchronous), 418);
    assert.deepEqual(page.received('api/order'), []);
    await page.do('release');
    assert.doesNotMatch(assertVerdict(await page.do('click', 'Load'), 'succeeded', /Real/).out, /mocked/);
  });

  test('only what a mock answered is called mocked', async () => {
    const page = await world.open(
      `${ORDER}<button onclick="fetch('old', { method: 'POST' }).then(() => o.append('Moved'))">Old</button>`,
      { ...REAL, old: { status: 307, headers: { location: 'api/order' } } },
    );
    await page.do('network');
    await page.do('click', 'Send');
    await page.do('mock', '/api/order', '--status', 201);
    assert.doesNotMatch(assertVerdict(await page.do('click', 'Send'), 'succeeded', /201 \(mocked\)/).out, /later/);
    assertVerdict(await page.do('click', 'Old'), 'succeeded', /old 201 \(the server redirected it to a mock\)/);
    assert.match(await said(page, 'network', '--find', 'old'), /\(redirected to \S+order, mocked,/);
    await page.do('mock', '/lib.js', '--body', 'export default 7');
    assert.equal(await page.eval('import("./lib.js").then((module) => module.default)'), 7);
  });

  test("a page's worker is logged, mocked and cut off too, and frames and service workers still start", async () => {
    const page = await world.open('<h1>Hi</h1>', {
      'work.js': script(
        `console.warn('Working');\nfetch('data').then((r) => r.text(), () => 'Down').then(postMessage)`,
      ),
      'service.js': script(''),
      data: { body: 'Real' },
      frame: '<h1>Framed</h1>',
    });
    const work = () =>
      page.eval('new Promise((done) => { new Worker("work.js").onmessage = ({ data }) => done(data) })');
    await page.do('console');
    assert.equal(await work(), 'Real');
    assert.match(await said(page, 'console'), /^warning "Working" \S+work.js:1 /);
    assert.match(await said(page, 'network'), /GET 200 \w+ \S+work.js .*\n\d+ GET 200 fetch \S+data .*work.js:2\n/);
    await page.do('mock', '/data', '--body', 'Fake');
    assert.equal(await work(), 'Fake');
    await page.do('mock', '--reset');
    await page.eval(
      `document.body.insertAdjacentHTML('beforeend', '<iframe src=${page.at('localhost', 'frame')}></iframe>'); 0`,
    );
    await page.eval(
      'navigator.serviceWorker.register("service.js").then(() => navigator.serviceWorker.ready).then((one) => one.unregister())',
    );
    assert.equal(await page.eval('document.body.innerText', 'frame'), 'Framed');
    await page.do('emulate', '--offline');
    const blob = `URL.createObjectURL(new Blob(["fetch('${page.url}data').then(() => 'Up', () => 'Down').then(postMessage)"]))`;
    assert.match(
      (await page.do('eval', `new Promise((done) => { new Worker(${blob}).onmessage = ({ data }) => done(data) })`))
        .out,
      /Down/,
    );
    assert.equal(page.received('data').length, 1);
  });

  test('a mock forges no page of a site without script, and answers none of its frames', async () => {
    const page = await world.open('<h1>App</h1>', {
      data: 'Real',
      frame: { html: 'Genuine' },
      away: { status: 302, headers: { location: '{other}/data' } },
    });
    assertVerdict(await page.do('mock', '*/frame', '--body', '<h1>Forged</h1>'), 'succeeded');
    assertVerdict(await page.do('mock', '*/data', '--body', 'Fake'), 'succeeded');
    const fetched = (url, options = {}) =>
      page.eval(`fetch('${url}', ${JSON.stringify(options)}).then((r) => r.text(), () => 'refused')`);
    assert.equal(await fetched(page.at('localhost', 'data')), 'Fake');
    assert.equal(await fetched(page.at('localhost', 'data'), { method: 'DELETE' }), 'refused');
    assert.equal(await fetched('away'), 'refused');
    await page.eval(
      `document.body.insertAdjacentHTML('beforeend', '<iframe src=${page.at('localhost', 'frame')}></iframe>'); 0`,
    );
    assert.match(await page.eval('fetch("data").then((r) => r.text())', 'frame'), /Real$/);
    assert.match(await page.lines(), /Genuine/);
    assertVerdict(await page.do('navigate', `${page.url}frame`), 'succeeded', /\(mocked\)[\s\S]*Forged/);
  });

  test('once mocks have ended by themselves, the next input is refused, and says so', async () => {
    const page = await world.open(ORDER, REAL);
    await page.do('mock', '/api/order', '--status', 201);
    await page.do('navigate', page.at('localhost'));
    assertRefused(await page.do('click', 'Send'), 'debugger_conflict', /mocks have ended/);
    assert.deepEqual(page.received('api/order'), []);
    assertVerdict(await page.do('click', 'Send'), 'succeeded', /order 200\n/);
  });

  test('emulate, mock and a wait for a target replay from the journal, which has no body', async () => {
    const served = world.site.add(ORDER, REAL);
    const agent = (...args) => world.client('--agent', 'replayer', ...args);
    const lines = [
      `open ${served.url} --as t`,
      'emulate t --device ipad --scheme dark',
      `mock t /order --body '{"name":"Hojicha"}'`,
      'wait t \'button "Load"\' --until enabled',
      'click t Load --expect-text Hojicha',
      'close t',
    ];
    assert.equal((await agent('batch', { input: lines.join('\n') })).code, 0);
    const { out } = await agent('history', '--batch', '-');
    assert.match(
      out,
      /emulate tab1 --device ipad --scheme dark\nmock tab1 \/order --body '\$\{BRIDGE_TEXT_1\}'\nwait tab1 .* --until enabled/,
    );
    const replay = await agent('batch', { input: out, env: { BRIDGE_TEXT_1: '{"name":"Hojicha"}' } });
    assert.equal(replay.code, 0, replay.all);
    assert.deepEqual(served.received('api/order'), []);
  });

  test('a print has the page, and nothing of its secrets or of an ungranted frame', async () => {
    const page = await world.open(
      `<title>For ${token}</title><style>@media screen { .paper { display: none } } @media print { * { opacity: 1 !important } }</style>
      <h1>Receipt</h1><input aria-label=Card autocomplete=cc-number value="4242 4242 4242 4242"><p class=paper>Key ${token} is yours</p><div contenteditable id=editor><p>Draft <a href="draft?token=${'z9'.repeat(12)}">link</a></p></div>
      <a href="reset?token=${'z9'.repeat(12)}">Reset</a> <a href=terms>Terms</a>
      <iframe src={other}/open></iframe><iframe class=paper src={ungranted}/closed></iframe><iframe loading=lazy style="position:absolute;top:5000px" src={ungranted}/closed></iframe>
      <script>onbeforeprint = () => document.body.insertAdjacentHTML('beforeend', '<p>Card 4111 1111 1111 1111</p><p>Printed</p>')</script>`,
      {
        open: 'Granted frame',
        closed: 'PRIVATE',
        file: () => ({ body: fs.readFileSync(file), headers: { 'content-type': 'application/pdf' } }),
      },
    );
    const file = path.join(scratch(), 'page.PDF');
    const markup =
      '[document.title, ...[...document.querySelectorAll("a, input, iframe, .paper")].map((one) => one.outerHTML)]';
    const before = await page.eval(markup);
    await page.eval(
      'new MutationObserver(() => log.push(1)).observe(editor.firstChild, { attributes: true, characterData: true, subtree: true }); 0',
    );
    assert.match(await said(page, 'shot', file), /application\/pdf .* on \d+ pages; saved as /);
    assert.deepEqual(await page.eval(markup), before);
    assert.deepEqual(await page.eval('[matchMedia("print").matches, log]'), [false, []]);
    const raw = fs.readFileSync(file, 'latin1');
    assert.match(raw, /^%PDF[\s\S]*\/URI \(\S+terms\)/);
    assert.doesNotMatch(raw, /ghp_|z9z9/);
    await page.do('navigate', `${page.url}file`);
    const text = await said(page, 'read');
    for (const kept of [/Receipt/, /Granted frame/, /Key \[secret\] is yours/, /Printed/]) assert.match(text, kept);
    assert.doesNotMatch(text.replace(/^.*\n/, ''), /PRIVATE|4242|4111/);
  });

  test('a print is refused, and no file is left, if a secret gets into it all the same', async () => {
    for (const [code, onPrint] of [
      [
        'unsupported',
        `document.head.insertAdjacentHTML('beforeend', '<style>@media print and (orientation: portrait) { h1::after { content: " ${token}"; font-size: 12px } }</style>')`,
      ],
      ['busy', `addEventListener('afterprint', () => { frame.style.opacity = 1 })`],
    ]) {
      const page = await world.open(
        `<h1>Card</h1><iframe id=frame src={ungranted}/></iframe><script>onbeforeprint = () => { ${onPrint} }</script>`,
      );
      const folder = scratch();
      assertRefused(await page.do('shot', path.join(folder, 'a.pdf')), code, /blanked/);
      assert.deepEqual(fs.readdirSync(folder), []);
    }
  });

  test('the logs have times, loads, sizes and source lines, and tell what is new', async () => {
    const source = `// A comment that the build drops.\n\nasync function load(url: string) {\n  await fetch(url);\n  throw new Error('No stock');\n}\nonclick = () => load('stock');\ndebugger;`;
    const { code, map } = await transform(source, {
      loader: 'ts',
      minify: true,
      sourcemap: true,
      sourcefile: 'src/shop.ts',
    });
    const page = await world.open(
      `<button>Go</button><script>console.log('%c%d items: %o', 'color:red', 3.7, { tea: true })</script><script src=app.js></script>`,
      {
        'app.js': script(`${code}//# sourceMappingURL=app.js.map`),
        'app.js.map': { body: map },
        stock: { status: 500, body: 'x'.repeat(1234) },
      },
    );
    assert.match(await said(page, 'console'), /^log "3 items: \{tea: true\}" \S+:\d+ \([\d.]+s ago\)\n$/);
    assert.match(await said(page, 'network'), /^\(recording has only just begun/);
    assert.equal(await said(page, 'network'), '(no requests)\n');
    await page.do('click', 'Go');
    assert.match(
      await said(page, 'console', '--since', 'last'),
      /^error "Error: No stock" \S+\/src\/shop.ts:5 [^\n]*\n$/,
    );
    assert.equal(await said(page, 'console', '--since', 'last'), '(no messages)\n');
    const [stock] = (await page.do('network', '--since', 'last', '--json')).json.requests;
    assert.deepEqual(
      [stock.status, stock.source, stock.callers],
      [500, `${page.url}src/shop.ts:4`, [`${page.url}src/shop.ts:7`]],
    );

    assertVerdict(await page.do('navigate', 'reload'), 'succeeded');
    assert.match(
      await said(page, 'console', '--errors'),
      /^error .*shop.ts:5.*\nloaded \S+ \(.* ago\)\n\(no messages\)\n$/,
    );
    assert.match(await said(page, 'console', '--errors', '--since', 'load'), /^loaded .*\n\(no messages\)\n$/);
    const loaded = await said(page, 'network', '--since', 'load', '--find', 'app.js');
    assert.match(
      loaded,
      new RegExp(`^loaded .*\\n\\d+ GET 200 script \\S+ \\(\\d+ ms, ${code.length + 31} B, .* ago\\)\\n$`),
    );
  });

  test('a broken source map leaves the place as it ran, and none is fetched from another origin', async () => {
    const logging = (name, map) => script(`console.warn('${name}')\n//# sourceMappingURL=${map}`);
    const overlong = JSON.stringify({ version: 3, sources: ['a'], mappings: `${'/'.repeat(40)}B` });
    const elsewhere = () => logging('far', page.at('localhost', 'far.map'));
    const page = await world.open('<h1>Hi</h1>', {
      'a.js': logging('bad', 'data:,{'),
      'b.js': logging('long', `data:application/json;base64,${btoa(overlong)}`),
      'c.js': elsewhere,
    });
    await page.do('console');
    await page.eval('import("./a.js").then(() => import("./b.js")).then(() => import("./c.js")).then(() => 0)');
    const { messages } = (await page.do('console', '--json')).json;
    assert.deepEqual(
      messages.map(({ source }) => source.slice(page.url.length)),
      ['a.js:1', 'b.js:1', 'c.js:1'],
    );
    assert.deepEqual(page.received('far.map'), []);
  });

  test('eval shows awkward values, runs once, and keeps no names', async () => {
    const page = await world.open({
      html: '<p id=a class=b style="width:70px">Tea</p><script>var shop = 1</script>',
      headers: { 'content-security-policy': "require-trusted-types-for 'script'; script-src 'unsafe-inline'" },
    });
    for (const [code, value] of [
      ['document.querySelectorAll("p")', ['<p id="a" class="b" style="width:70px">Tea</p>']],
      ['new Map([["tea", new Set([1])]])', { tea: [1] }],
      [
        'new Map([[1, "a"], ["1", "b"]])',
        [
          [1, 'a'],
          ['1', 'b'],
        ],
      ],
      ['const one = { n: 1 }; one.self = one; [one, one.n]', [{ n: 1, self: '[circular]' }, 1]],
      ['const one = 2; var two = 3; function three() {}; one + two', 5],
      ['const one = await 4; log.push(one); one', 4],
      ['const one = await 5; log.push(one); return one', 5],
      ['var two = await 1\nfunction three() { return 2 }\nfor (const n of [1, 2])\n  two += n\ntwo + three();', 6],
      ['var two = await 1; for (const n of [6, 7])\n  log.push(n)', undefined],
      [
        '{ names: [typeof one, typeof two, typeof three], log }',
        { names: Array(3).fill('undefined'), log: [4, 5, 6, 7] },
      ],
      ['[1n, NaN, new Date(0), new RangeError("x")]', ['1n', 'NaN', '1970-01-01T00:00:00.000Z', 'RangeError: x']],
    ])
      assert.deepEqual((await page.do('eval', code, '--json')).json.value, value, code);
    assert.equal((await page.do('eval', 'a.getBoundingClientRect()', '--json')).json.value.width, 70);
    assert.ok((await page.do('eval', 'window', '--json')).json.value.globals.includes('shop'));
    assertRefused(await page.do('eval', 'log.push(6) oops'), 'bad_value', /SyntaxError/);
    const leaving = await page.do('eval', 'location.reload(); await new Promise((done) => setTimeout(done, 9000))');
    assertVerdict(leaving, 'uncertain', /the script was cut off/);
  });
});

test('what needs the debugger is unsupported in Firefox, whatever is granted', {
  skip: !isFirefox && 'Chromium has one',
}, async () => {
  assert.match((await world.client('browsers')).out, /no debugger, so unsupported: .*console/);
  const page = await world.open('<h1>Hi</h1>');
  await page.do('navigate', page.at('localhost'));
  for (const args of [
    ['console'],
    ['network'],
    ['eval', '1'],
    ['emulate', '--offline'],
    ['mock', '*', '--fail'],
    ['shot', `${scratch()}/a.pdf`],
  ])
    assertRefused(await page.do(...args), 'unsupported', /no debugger.*\nnext: use a Chromium browser/);
  assertRefused(await world.client('request', 'localhost', '--permission', 'script'), 'unsupported');
});

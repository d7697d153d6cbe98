// Nothing of an ungranted page reaches a client, by any route.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { decode, shoot } from './support/picture.js';
import { isFirefox, programs, scratch } from './support/programs.js';
import { until } from './support/until.js';
import {
  assertRefused,
  assertVerdict,
  launch,
  NEEDS_DEBUGGER,
  openPage,
  sharedWorld,
  skipInFirefox,
} from './support/world.js';

const world = sharedWorld(() =>
  launch({ allow: ['127.0.0.1', 'localhost=read', 'http://shop.test', 'http://*.bücher.test'] }),
);
const PRIVATE = `<title>PRIVATE</title><body style="background:red"><button autofocus style="width:100%;height:99px">PRIVATE</button>
  <script>for (const type of ['pointerdown', 'keydown', 'click']) addEventListener(type, () => log.push(type)); history.replaceState(0, '', '?PRIVATE')</script>`;
const assertSilent = (...replies) => assert.doesNotMatch(replies.map(({ all }) => all).join(), /PRIVATE|\/hidden/);

/** Where a command cannot work at all, no grant is asked for. */
const refusalOf = ([command]) =>
  isFirefox && /^(console|network|eval)$/.test(command) ? 'unsupported' : 'not_granted';

async function pry(tab) {
  const file = path.join(scratch(), 'x.png');
  for (const args of [
    ['observe', tab],
    ['read', tab],
    ['shot', tab, file],
    ['wait', tab, '--url', 'hidden'],
    ['click', tab, 'css=button'],
    ['press', tab, 'Enter'],
    ['navigate', tab, 'reload'],
    ['activate', tab],
    ['console', tab],
    ['eval', tab, 'document.title'],
  ]) {
    assertSilent(assertRefused(await world.client(...args), refusalOf(args)));
  }
  assertSilent(
    ...(await Promise.all(
      [
        ['tabs'],
        ['tabs', '--json'],
        ['observe', 'ungranted.localhost'],
        ['observe', '127.0.0.1'],
        ['history', '--json'],
      ].map((args) => world.client(...args)),
    )),
  );
}

test('a redirect, and going back and forward', async () => {
  const page = await world.open('<a href=away>Go</a>', {
    away: { status: 302, headers: { location: '{ungranted}/hidden' } },
    hidden: PRIVATE,
    again: 'Again',
  });
  assertSilent(assertVerdict(await page.do('click', '"Go"'), 'uncertain', /ungranted\.localhost/));
  await pry(page.tab);
  assert.deepEqual(await page.eval('log', 'hidden'), []);
  assertVerdict(await page.do('navigate', `${page.url}again`), 'succeeded');
  assertSilent(assertVerdict(await page.do('navigate', 'back'), 'uncertain', /not granted/));
  await pry(page.tab);
});

test('a download, and a revoked launch grant', async (t) => {
  const browser = await launch({ tools: programs(scratch(), { HOME: scratch() }) });
  t.after(() => browser.stop());
  const served = world.site.add('<a href=away>Go</a>', {
    away: { status: 302, headers: { location: '{ungranted}/file' } },
    file: { body: 'x', headers: { 'content-disposition': 'attachment; filename=PRIVATE.txt' } },
  });
  const reply = await (await openPage(browser, served)).do('click', '"Go"', '--json');
  assert.match(reply.json.text, /^succeeded: .*a file came from ungranted\.localhost/);
  assert.doesNotMatch(reply.out, /PRIVATE/);
  // Nothing wider covers this site, so revoking it denies nothing.
  assert.match((await browser.bridge('revoke', 'localhost')).out, /revoked localhost\n$/);
});

test(
  "a frame's dialog is left to the user, and the browser survives the closing of its tab",
  NEEDS_DEBUGGER,
  async () => {
    const page = await world.open(
      `<button onclick="frames[0].postMessage(1, '*')">Go</button><iframe src={ungranted}/hidden></iframe>`,
      {
        hidden: '<script>onmessage = () => alert("PRIVATE")</script>',
      },
    );
    assertSilent(assertVerdict(await page.do('click', '"Go"', '--trusted'), 'uncertain'));
    assertVerdict(await page.do('close'), 'succeeded');
    assertVerdict((await world.open('Alive')).opened, 'succeeded');
  },
);

test('a popup', async () => {
  const page = await world.open('<a href={ungranted}/hidden target=_blank>Go</a>', { hidden: PRIVATE });
  const reply = await page.do('click', '"Go"', '--json');
  assertSilent(reply);
  assert.equal(reply.json.verdict, 'uncertain');
  await pry(reply.json.newTabs[0]);
  assertVerdict(await world.client('close', reply.json.newTabs[0]), 'succeeded');
});

for (const flags of [[], ['--trusted']])
  test(`a frame, by coordinates or by Tab and Enter ${flags}`, flags.length ? NEEDS_DEBUGGER : {}, async () => {
    const page = await world.open(
      '<body style="margin:0"><input aria-label=F style="position:absolute;top:300px"><iframe src={ungranted}/hidden></iframe>',
      { hidden: PRIVATE },
    );
    assert.equal((await shoot(page)).find('red'), null);
    const replies = [
      page.opened,
      await page.do('read'),
      await page.do('click', 'css=button'),
      assertRefused(await page.do('click', '60,50'), 'not_granted'),
    ];
    await shoot(page);
    replies.push(assertRefused(await page.do('click', '60,50', ...flags), 'not_granted'));
    replies.push(
      await page.do('click', 'css=iframe', ...flags),
      await page.do('drag', '"F"', '--by', '0,-260', ...flags),
    );
    replies.push(await page.do('type', '"F"', '\t\nx', ...flags), await page.do('press', 'Tab', '"F"', ...flags));
    replies.push(assertRefused(await page.do('press', 'Enter', ...flags), 'not_granted'));
    assertSilent(...replies);
    assert.deepEqual(await page.eval('log', 'hidden'), []);
  });

test('a navigation that races the operation', async () => {
  // The pages take turns ever more slowly, so that early calls meet a navigation and later ones get through.
  const bounce = (to) => `<script>sessionStorage.stay = Math.min(Number(sessionStorage.stay ?? 100) + 25, 2000);
    setTimeout(() => location.replace('${to}'), Math.random() * sessionStorage.stay)</script>`;
  const page = await world.open(
    `<button>Open</button><script>window.begin = () => location.replace('racing')</script>`,
    {
      racing: `<title>Racing</title><body style="background:lime"><button onclick="fetch('clicked', { keepalive: true })">Open</button>${bounce('{ungranted}/hidden')}`,
      hidden: PRIVATE.replace('log.push(type)', 'fetch("touched")') + bounce('{same}/racing'),
    },
  );
  await page.eval('begin()');
  const file = path.join(scratch(), 'x.png');
  const worked = new Set();
  let [rounds, refusals] = [0, 0];
  await until(async () => {
    const replies = {
      observe: await page.do('observe'),
      read: await page.do('read'),
      tabs: await world.client('tabs'),
      click: await page.do('click', 'css=button', '--timeout', '1s'),
      shot: await page.do('shot', file, '--timeout', '1s'),
    };
    assertSilent(...Object.values(replies));
    refusals += Object.values(replies).filter(({ err }) => err.includes('not_granted')).length;
    for (const call of ['observe', 'read', 'tabs']) if (replies[call].out.includes('"Racing"')) worked.add(call);
    if (page.received('clicked').length) worked.add('click');
    const picture = replies.shot.code === 0 ? decode(fs.readFileSync(file)) : null;
    if (picture) assert.equal(picture.find('red'), null);
    if (picture?.find('lime')) worked.add('shot');
    return ++rounds >= 12 && worked.size === 5 && refusals > 0 && page.received('hidden').length > 3;
  }, 120_000);
  assert.deepEqual(page.received('touched'), []);
  await until(async () => (await page.do('close')).code === 0);
});

test('read cannot write', async () => {
  const page = await world.open('<script>location = "{other}/form"</script>', {
    form: `<input aria-label=F><iframe src={same}/inner></iframe>${PRIVATE}`,
    inner: '',
  });
  await until(async () => (await page.do('observe')).out.includes('textbox'));
  for (const args of [
    ['click', '"F"'],
    ['fill', '"F"', 'x'],
    ['press', 'Enter'],
    ['hover', '"F"'],
    ['navigate', 'reload'],
    ['activate'],
    ['eval', '1'],
    ['network'],
  ]) {
    assertRefused(await page.do(...args), refusalOf(args));
  }
  assertRefused(await world.client('open', page.at('localhost')), 'not_granted');
  assert.deepEqual(await page.eval('log', 'form'), []);
});

test('look-alike hosts match only what they are', async () => {
  const served = world.site.add('Shop');
  for (const host of [
    'shop.test.evil.test',
    'shop.test@evil.test',
    'shop.test.',
    'evilshop.test',
    'sub.shop.test',
    'shοp.test',
    'bucher.test',
  ]) {
    assertRefused(await world.client('open', served.at(host)), 'not_granted');
  }
  assert.deepEqual(served.received(''), []);
});

test('a granted host matches however it is spelled', skipInFirefox('Firefox cannot resolve .test names'), async () => {
  const served = world.site.add('Shop');
  for (const host of ['SHOP.test', 'a.bücher.test', 'xn--bcher-kva.test'])
    assertVerdict(await world.client('open', served.at(host)), 'succeeded', /"Shop"/);
});

test("the extension's and the browser's own pages are never targets", async () => {
  const page = await world.open(
    '<a href="chrome-extension://eelidjchkbegfolhljbooejeacdckhgi/ui/settings.html">Go</a>',
  );
  for (const url of [
    'chrome-extension://eelidjchkbegfolhljbooejeacdckhgi/ui/settings.html',
    'chrome://extensions',
    'view-source:http://127.0.0.1',
  ]) {
    assertRefused(await page.do('navigate', url), 'unsupported');
  }
  assert.doesNotMatch(assertVerdict(await page.do('click', '"Go"'), 'uncertain').out, /Allowed sites/);
  // The browser's first tab, about:blank, has no id that an agent could be given or guess.
  for (const number of [0, 999])
    assertRefused(await world.client('observe', page.tab.replace(/\d+$/, number)), 'no_such_tab');
});

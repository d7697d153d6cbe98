// Keys, tokens, codes and cards are masked in every view and blanked in pictures, and their look-alikes are not.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { inkIn, shoot } from './support/picture.js';
import { LOOK_ALIKES, SECRETS } from './support/secret-cases.js';
import { launch, openPage, sharedWorld } from './support/world.js';

const world = sharedWorld(() => launch({ allow: ['127.0.0.1=read,act', 'localhost=read,act,reveal'] }));

const VIEWS = ['observe --all --href', 'observe --all --json', 'read --all'];
/** This many characters in a row give a secret away. A vendor's prefix or a card's last four do not. */
const TELLING = 12;

const cases = [...SECRETS, ...LOOK_ALIKES];
const letter = (index) => String.fromCharCode(97 + (index % 26));
/** Has no digits, which could be taken for part of a number beside it. */
const headingOf = (own) => `Part ${letter(Math.floor(cases.indexOf(own) / 26))}${letter(cases.indexOf(own))}`;

// Secrets are magenta and look-alikes green, since the fringes of smoothed black text are neither.
const ACCOUNT = `<style>
    body { margin: 0; font: 12px monospace }
    main { columns: 4; width: 1220px }
    section { break-inside: avoid; padding: 6px; overflow-wrap: anywhere }
    h2, h3, p, pre, dl, ul { margin: 0; font: inherit; white-space: pre-wrap; list-style: none }
    input, textarea, button { width: 260px; border: 0; background: none }
    .value { font: bold 12px monospace; color: #080 }
    .secret .value { color: #f0f }
  </style><main>${cases
    .map(
      (own) =>
        `<section class=${SECRETS.includes(own) ? 'secret' : 'plain'}><h2>${headingOf(own)}</h2>${own.html}</section>`,
    )
    .join('')}</main>`;
const BOXES = `[...document.querySelectorAll('section')].map((own) => own.getBoundingClientRect().toJSON())`;
const PAINTED = 'new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))';

/** Only letters and digits, so that a value is found however it is split, quoted or escaped. */
const bare = (text) => text.replace(/[^a-z\d]/gi, '');

async function viewsOf(page) {
  const views = {};
  for (const view of VIEWS) {
    const reply = await page.do(...view.split(' '));
    assert.equal(reply.code, 0, reply.all);
    const nodes = view.endsWith('--json') ? reply.json.nodes : [];
    const text = reply.out + nodes.flatMap(({ name, value }) => [name, value]).join('');
    views[view] = { out: reply.out, bare: bare(text) };
  }
  return views;
}

/** The cases whose colour is in a picture that starts `scrolled` pixels down the page. */
function casesIn(picture, boxes, scrolled = 0) {
  const { data, height } = picture;
  const isMagenta = (at) => Math.min(data[at], data[at + 2]) - data[at + 1] > 30;
  const isGreen = (at) => data[at + 1] - Math.max(data[at], data[at + 2]) > 30;
  return cases.filter((own, at) => {
    const [top, bottom] = [Math.max(boxes[at].top - scrolled, 0), Math.min(boxes[at].bottom - scrolled, height)];
    return inkIn(picture, { ...boxes[at], top, bottom }, SECRETS.includes(own) ? isMagenta : isGreen).count;
  });
}

async function lookAtPage(page) {
  const [views, boxes] = [await viewsOf(page), await page.eval(BOXES)];
  return { views, pictured: casesIn(await shoot(page, '--full', '--max', 8000), boxes) };
}

/** Goes screen by screen, since Chromium paints another site's frame only near the viewport. */
async function lookAtFrame(page) {
  const boxes = await page.eval(BOXES, 'account');
  const end = Math.max(...boxes.map(({ bottom }) => bottom));
  const pictured = [];
  for (let top = 0; top < end; ) {
    assert.equal(await page.eval(`scrollTo(0, ${top}); ${PAINTED}.then(() => scrollY)`), top);
    await page.eval(PAINTED, 'account');
    const picture = await shoot(page, '--max', 8000);
    pictured.push(...casesIn(picture, boxes, top));
    top += picture.height;
  }
  return { pictured };
}

/** Opens a page on a host when a test first asks, and keeps what `look` found there. */
function visit(host, main, more, look) {
  let found;
  return () => {
    found ??= (async () => {
      const served = world.site.add(main, more);
      return look(await openPage(world, { ...served, url: served.at(host) }));
    })();
    return found;
  };
}

const masked = visit('127.0.0.1', ACCOUNT, {}, lookAtPage);
const revealed = visit('localhost', ACCOUNT, {}, lookAtPage);
// The page around the frame has `reveal`, which must not extend to another site's frame.
const framed = visit(
  'localhost',
  '<body style="margin:0"><iframe src={same}/account style="border:0;width:1240px;height:4000px"></iframe>',
  { account: ACCOUNT },
  lookAtFrame,
);

function assertEach(all, isRight) {
  const wrong = all.filter((own) => !isRight(own)).map(({ name }) => name);
  assert.ok(!wrong.length, `${wrong.length} of ${all.length} cases fail:\n${wrong.join('\n')}`);
}

const has = (view) => (own) => own.values.every((value) => view.bare.includes(bare(value)));
const lacks = (view) => (own) =>
  own.values.map(bare).every((value) => {
    const length = Math.min(TELLING, value.length);
    return [...value.slice(length - 1)].every((_, at) => !view.bare.includes(value.slice(at, at + length)));
  });
const drawn = (all) => all.filter(({ isDrawn }) => isDrawn);
const TOKENS = SECRETS.filter(({ isRevealed }) => isRevealed);
const OTHERS = SECRETS.filter(({ isRevealed }) => !isRevealed);

for (const name of VIEWS)
  describe(name, () => {
    const view = async (page) => (await page()).views[name];
    // Without --href, an observation has no addresses.
    const readable = name.endsWith('--json') ? drawn(LOOK_ALIKES) : LOOK_ALIKES;

    test('holds no secret', async () => assertEach(SECRETS, lacks(await view(masked))));
    test('holds every look-alike', async () => assertEach(readable, has(await view(masked))));
    test('with reveal, holds tokens, keys and codes', async () => assertEach(TOKENS, has(await view(revealed))));
    test('with reveal, holds no other secret', async () => assertEach(OTHERS, lacks(await view(revealed))));
  });

test('a masked token names the permission that shows it', async () => {
  const parts = (await masked()).views[VIEWS[0]].out.split(/(?=Part [a-z]{2}\b)/);
  assertEach(TOKENS, (own) => parts.find((part) => part.startsWith(headingOf(own)))?.includes('reveal'));
});

for (const [name, page, blanked, kept] of [
  ['a picture', masked, SECRETS, LOOK_ALIKES],
  ["a picture of another site's frame", framed, SECRETS, LOOK_ALIKES],
  ['a picture with reveal', revealed, OTHERS, [...TOKENS, ...LOOK_ALIKES]],
])
  describe(name, () => {
    test('blanks what text masks', async () => {
      const { pictured } = await page();
      assertEach(drawn(blanked), (own) => !pictured.includes(own));
    });
    test('keeps the rest', async () => {
      const { pictured } = await page();
      assertEach(drawn(kept), (own) => pictured.includes(own));
    });
  });

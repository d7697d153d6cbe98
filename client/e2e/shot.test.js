// Screenshots, at device pixel ratios 1 and 2.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { shoot } from './support/picture.js';
import { scratch } from './support/programs.js';
import { assertRefused, assertVerdict, launch, sharedWorld, skipInFirefox } from './support/world.js';

const square = (colour, style = '') =>
  `<div role=button aria-label=${colour} onclick="log.push('${colour}'); this.ariaPressed = true" style="position:absolute;width:100px;height:50px;background:${colour};${style}"></div>`;

for (const ratio of [1, 2]) {
  describe(`at ratio ${ratio}`, ratio === 1 ? {} : skipInFirefox('Firefox has no flag for the ratio'), () => {
    const world = sharedWorld(() => launch({ flags: [`--force-device-scale-factor=${ratio}`] }));

    test('the viewport fits the limit, and its pixels are what coordinates mean', async () => {
      const page = await world.open(square('red', 'left:300px;top:200px'));
      assertRefused(await page.do('click', '10,10'), 'stale_state');
      assert.ok((await shoot(page)).width <= 1280);
      const small = await shoot(page, '--max', 400);
      assert.equal(small.width, 400);
      const { left, top } = small.find('red');
      assertVerdict(await page.do('click', `${left + 3},${top + 3}`), 'succeeded');
      assert.deepEqual(await page.eval('log'), ['red']);
      assert.equal((await shoot(page)).find('presence'), null);
    });

    test('coordinates are refused once what lies under them has scrolled, and only then', async () => {
      const pane = (id, left, inner) =>
        `<div id=${id} style="position:absolute;top:0;left:${left}px;width:120px;height:120px;overflow:auto">${inner}<p style=height:900px></div>`;
      const page = await world.open(
        `${pane('a', 0, square('red'))}${pane('b', 200, square('blue'))}<p style=height:300vh>
        ${square('yellow', 'position:fixed;left:0;top:70px')}
        <iframe id=f src={same}/inner style="position:absolute;top:0;left:400px"></iframe>`,
        { inner: `${square('lime')}<p style=height:900px>` },
      );
      const picture = await shoot(page);
      const click = (colour) => page.do('click', `${picture.find(colour).left + 9},${picture.find(colour).top + 9}`);
      await page.eval('a.scrollTop = 60; f.contentWindow.scrollTo(0, 60)');
      for (const colour of ['red', 'lime']) assertRefused(await click(colour), 'stale_state', /has scrolled/);
      for (const colour of ['blue', 'yellow']) assertVerdict(await click(colour), 'succeeded');
      await page.eval('a.scrollTop = 0');
      assertVerdict(await click('red'), 'succeeded');
      await page.eval('scrollTo(0, 5)');
      assertRefused(await click('blue'), 'stale_state');
      assert.deepEqual(await page.eval('log'), ['blue', 'yellow', 'red']);
    });

    test('coordinates still name a pane that has scrolled', async () => {
      const page = await world.open('<div id=a style=height:90vh;overflow:auto><p style=height:900vh>Long</div>');
      await shoot(page);
      for (const _ of [1, 2]) assertVerdict(await page.do('scroll', 'down', '--in', '50,50'), 'succeeded');
      assert.ok(await page.eval('a.scrollTop > a.clientHeight'));
    });

    test('an element, the full page, marks and JPEG', async () => {
      const page = await world.open(square('red', 'top:40px') + square('blue', 'top:2500px'));
      for (const colour of ['red', 'blue']) {
        const element = await shoot(page, '--in', `button "${colour}"`);
        assert.deepEqual(
          [element.width, element.height, element.find(colour)],
          [100 * ratio, 50 * ratio, { left: 0, top: 0, right: 100 * ratio, bottom: 50 * ratio }],
        );
      }
      const full = await shoot(page, '--full');
      assert.ok(full.height === 1280 && full.find('red').top < 30 && full.find('blue').top > 1240);
      assert.equal(full.find('mark'), null);
      assert.ok((await shoot(page, '--marks')).find('mark'));
      const file = path.join(scratch(), 'view.jpg');
      assert.match(await page.observe('--image', file), /button "red"[\s\S]*saved as .*view\.jpg/);
      assert.equal(fs.readFileSync(file).readUInt16BE(), 0xffd8);
    });

    test('a hidden tab gives its own picture, with secrets and ungranted frames blanked', async () => {
      const secret = '<input autocomplete=cc-number value=4111 style="background:red;opacity:1!important">';
      const page = await world.open(
        `${square('lime', 'top:400px')}${secret}<div aria-hidden=true><iframe src={ungranted}/private></iframe></div><iframe src={other}/granted></iframe>
        <iframe src={ungranted}/private style="position:absolute;top:1500px"></iframe>`,
        {
          private: '<body style="background:red">',
          granted: `${secret}<iframe src={ungranted}/private height=40></iframe>`,
        },
      );
      const inFront = await shoot(page);
      await world.open('<body style="background:blue">');
      for (const picture of [inFront, await shoot(page), await shoot(page, '--full')]) {
        assert.deepEqual([!!picture.find('lime'), picture.find('red'), picture.find('blue')], [true, null, null]);
      }
    });
  });
}

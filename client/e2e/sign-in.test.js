// The browser's saved passwords are used only with the user's consent, and then they work.
import assert from 'node:assert/strict';
import { before, describe, test } from 'node:test';
import { startApprover } from './support/approver.js';
import { savePassword } from './support/passwords.js';
import { isFirefox } from './support/programs.js';
import { until } from './support/until.js';
import { audit } from './support/user.js';
import { assertRefused, assertVerdict, NEEDS_DEBUGGER, sharedWorld } from './support/world.js';

const PASSWORD = ['Open', 'Sesame'].join('7');
const FIELDS = '<input name=who aria-label=Name><input type=password name=key aria-label=Password>';
const form = (more = '<button>Sign in</button>') =>
  `<form method=post action=session target=_top>${FIELDS}${more}</form>`;

const world = sharedWorld(() => startApprover({ '127.0.0.1': 'read,act' }));

async function openSignIn(html, more) {
  const page = await world.open(html, { session: '<h1>Welcome</h1>', ...more });
  // Firefox fills in only a page that is shown.
  if (isFirefox) await page.do('activate');
  await until(async () => /"Password" @e.*\[autofilled\]/.test(await page.lines()));
  return Object.assign(page, { posted: () => page.received('session').map(({ body }) => String(body)) });
}

function assertSignedIn(page, reply) {
  assertVerdict(reply, 'succeeded', /Welcome/);
  assert.deepEqual(page.posted(), [`who=ann&key=${PASSWORD}`]);
  assert.ok(!reply.all.includes(PASSWORD));
}

describe('a saved password', () => {
  before(() => savePassword(world, `http://127.0.0.1:${world.site.port}`, 'ann', PASSWORD));

  test('is sent once the user has approved, and other controls ask nobody', async () => {
    const outside = '<a href=# onclick="document.forms[0].submit(); return false">Sign in</a>';
    const page = await openSignIn(
      `${form('<button>Show</button>')}${outside}<p style="margin-top:400px"><button onclick="this.remove()">Hide banner</button>`,
    );
    assertVerdict(await page.do('click', '"Hide banner"'), 'succeeded');
    assertVerdict(await page.do('click', '"Sign in"'), 'needs_human', /saved password for 127.0.0.1 waits/);
    const prompt = await world.prompt();
    await prompt.shows(/Use your saved password\?[\s\S]*Sign in to 127.0.0.1/);
    if (!isFirefox) await audit(prompt, 'sign-in');
    assert.deepEqual(page.posted(), []);
    await world.answer('once');
    assertSignedIn(page, await page.do('wait', '--human'));
  });

  test('is not sent if the user declines, and a password that the agent enters needs no approval', async () => {
    const page = await openSignIn(form());
    assertVerdict(await page.do('press', 'Enter', '"Password"'), 'needs_human');
    await world.answer('decline');
    assertVerdict(await page.do('wait', '--human'), 'blocked', /declined/);
    assert.deepEqual(page.posted(), []);
    assertVerdict(await page.do('fill', '"Name"', 'bo'), 'succeeded');
    assertVerdict(await page.do('fill', '"Password"', 'his-own1'), 'succeeded');
    assertVerdict(await page.do('click', '"Sign in"'), 'succeeded');
    assert.deepEqual(page.posted(), ['who=bo&key=his-own1']);
  });

  test('is not handed to the page by real input without approval', NEEDS_DEBUGGER, async () => {
    const page = await openSignIn(`${form()}<p>Elsewhere</p>`);
    assertVerdict(await page.do('click', '"Elsewhere"', '--trusted'), 'needs_human');
    assert.equal(await page.eval('document.forms[0].key.value'), '');
    assertVerdict(await page.do('click', '"Sign in"', '--trusted'), 'needs_human');
    await world.answer('once');
    assertSignedIn(page, await page.do('wait', '--human'));
  });

  test('that is always allowed works at once: in a frame, and with a button that waits for the values', async () => {
    const waiting = form('<button id=go disabled>Sign in</button>').replace(
      '<form',
      '<form oninput="go.disabled = !key.value"',
    );
    const page = await openSignIn(waiting);
    assertVerdict(await page.do('click', '"Sign in"'), 'needs_human');
    await world.answer('always');
    assertSignedIn(page, await page.do('wait', '--human'));
    const framed = await openSignIn('<iframe src=form></iframe>', { form: form() });
    assertSignedIn(framed, await framed.do('click', '"Sign in"'));
  });

  test('that cannot be unlocked is not sent empty', NEEDS_DEBUGGER, async () => {
    await world.set('setSwitch', { name: 'debugger', isOn: false });
    const page = await openSignIn(form());
    assertRefused(await page.do('click', '"Sign in"'), 'unsupported', /until a person clicks in the page/);
    assert.deepEqual(page.posted(), []);
  });
});

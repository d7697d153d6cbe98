// Walks apps that are built from libraries, and makes each click twice: first with the page's input swallowed, where
// success would be false, then for real, where the page itself says whether anything changed.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { appsIn } from './support/apps.js';
import { sharedWorld } from './support/world.js';

const world = sharedWorld();
const openApp = appsIn(world);
const STEPS = Number(process.env.BRIDGE_TWIN_STEPS ?? 8);
const CLICKED = /^(button|clickable|checkbox|radio|switch|tab|option|combobox|menuitem\w*)$/;
const WITNESS = `<script>
  for (const type of 'pointerover pointermove mouseover mousemove pointerdown mousedown pointerup mouseup click focus focusin blur focusout'.split(' '))
    addEventListener(type, (event) => window.isDead && (event.stopImmediatePropagation(), event.preventDefault()), true);
  const everyOne = (root) => [...root.querySelectorAll('*')].flatMap((one) => [one, ...(one.shadowRoot ? everyOne(one.shadowRoot) : [])]);
  const stateOf = (one) => [one.checked, one.ariaChecked, one.ariaPressed, one.ariaExpanded, ...[...one.childNodes].map((child) => child.data)];
  window.witness = (isDead) => {
    window.isDead = isDead;
    const shown = everyOne(document.body).filter((one) => one.checkVisibility());
    return JSON.stringify([window.state, shown.flatMap(stateOf).filter(Boolean)]);
  };
</script>`;

for (const [app, ready] of [
  ['angular.js', 'Draft'],
  ['react.jsx', 'Order 3'],
  ['components.js', 'Publish'],
  ['drawing.jsx', 'Rectangle'],
])
  test(`no false success, and no doubt of what worked: ${app}`, async (t) => {
    const page = await openApp(app, ready, WITNESS);
    // Its server refuses this one, and another test sees to that.
    const tried = new Set(app === 'angular.js' ? ['button Publish'] : []);
    let [seed, steps, worked] = [1, 0, 0];
    while (steps < STEPS) {
      const { nodes } = (await page.do('observe', '--all', '--json')).json;
      const fresh = nodes.filter(({ role, name, ref }) => ref && CLICKED.test(role) && !tried.has(`${role} ${name}`));
      if (!fresh.length) break;
      seed = (seed * 48271) % 2147483647;
      const { role, name, ref } = fresh[seed % fresh.length];
      tried.add(`${role} ${name}`);
      const before = await page.eval('witness(true)');
      const dead = await page.do('click', ref);
      const middle = await page.eval('witness(false)');
      // It is covered, disabled, or a native list.
      if (dead.code === 1) continue;
      steps++;
      if (before === middle) assert.equal(dead.code, 3, dead.all);
      const live = await page.do('click', ref);
      if (middle === (await page.eval('witness(false)'))) continue;
      assert.equal(live.code, 0, live.all);
      worked++;
    }
    t.diagnostic(`${steps} clicks twice, of which ${worked} worked`);
    assert.ok(worked >= 3, `only ${worked} clicks worked`);
  });

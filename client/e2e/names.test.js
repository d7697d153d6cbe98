// Roles and names, against Chromium's own accessibility tree.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { until } from './support/until.js';
import { startUserBrowser } from './support/user.js';
import { sharedWorld } from './support/world.js';

const COMPARED = new Set(
  'button checkbox combobox dialog form heading link listbox menu menuitem menuitemcheckbox navigation progressbar radio searchbox slider spinbutton switch tab tablist table textbox tree treeitem'.split(
    ' ',
  ),
);
const world = sharedWorld(startUserBrowser);

test('they are the same, and in the same order', async () => {
  const served = world.site.add(fs.readFileSync(new URL('fixtures/names.html', import.meta.url), 'utf8'));
  const tab = await world.visit(served.url);
  const popup = await world.popup(tab);
  for (const label of ['Act freely', 'Allow']) await popup.click(label);
  const ours = await until(async () => (await world.client('observe', '127.0.0.1', '--all', '--json')).json.nodes);

  const { nodes } = await tab.send('Accessibility.getFullAXTree');
  const byId = new Map(nodes.map((node) => [node.nodeId, node]));
  const inOrder = (node) => (node ? [node, ...(node.childIds ?? []).flatMap((id) => inOrder(byId.get(id)))] : []);
  const theirs = inOrder(nodes[0])
    .filter((node) => !node.ignored)
    .map(({ role, name }) => ({ role: role.value.replace('DisclosureTriangle', 'button'), name: name?.value }));

  const listed = (all) =>
    all
      .filter(({ role }) => COMPARED.has(role))
      .map(({ role, name = '' }) => `${role} ${name.replace(/\s+/g, ' ').trim()}`);
  assert.ok(listed(theirs).length > 45);
  assert.deepEqual(listed(ours), listed(theirs));
});

import {
  ask,
  byId,
  chosen,
  drawStatus,
  isLevel,
  keepDrawn,
  levelChoices,
  make,
  offerSpans,
  on,
  PERMISSIONS,
  permissionChoice,
  SPANS,
  stopButton,
} from './common.js';

const DEFAULTS = /** @type {const} */ (['tabs', 'workbench']);

const SWITCHES = /** @type {const} */ (['enabled', 'debugger', 'wakeCovered', 'wake']);
const drawStop = stopButton(byId('stop'));

/** @type {(site: string, remove: () => unknown) => HTMLElement} */
function removeButton(site, remove) {
  const button = make('button', { type: 'button', className: 'plain', ariaLabel: `Remove ${site}` }, 'Remove');
  on(button, 'click', remove);
  return button;
}

/** @type {(grant: Grant) => HTMLElement} */
function grantItem({ site, span, permissions, until }) {
  const narrow = (/** @type {Permission[]} */ kept) => ask('narrow', { site, span, permissions: kept });
  const choices = permissions.map((permission) => {
    const choice = permissionChoice(permission, true, false);
    on(choice, 'change', () => narrow(permissions.filter((other) => other !== permission)));
    return choice;
  });
  const title = make(
    'div',
    { className: 'grow' },
    make('b', {}, site),
    make('small', {}, until ? `Until ${new Date(until).toLocaleTimeString()}` : SPANS[span]),
  );
  return make(
    'li',
    { className: 'row', ariaLabel: site },
    title,
    ...choices,
    removeButton(site, () => narrow([])),
  );
}

/** @type {(site: string, isManaged: boolean) => HTMLElement} */
function denialItem(site, isManaged) {
  const end = isManaged
    ? make('small', {}, 'Set by your administrator')
    : removeButton(site, () => ask('undeny', { site }));
  return make('li', { className: 'row' }, make('b', { className: 'grow' }, site), end);
}

/** @type {(allowance: Allowance) => HTMLElement} */
function allowanceItem(allowance) {
  const { site, method, address, operation } = allowance;
  const what = `${method || 'Sign in to'} ${address} ${operation}`.trim();
  const title = make('div', { className: 'grow' }, make('b', {}, site), make('small', {}, what));
  return make(
    'li',
    { className: 'row' },
    title,
    removeButton(what, () => ask('removeAllowance', { allowance })),
  );
}

/** @type {(site: string) => HTMLElement} */
const privateItem = (site) =>
  make(
    'li',
    { className: 'row' },
    make('b', { className: 'grow' }, site),
    removeButton(site, () => ask('setPrivate', { site, isOn: false })),
  );

offerSpans(byId('grant').span);
const extras = /** @type {Permission[]} */ (Object.keys(PERMISSIONS)).filter((permission) => !isLevel(permission));
byId('permissions').append(...levelChoices(), ...extras.map((permission) => permissionChoice(permission, false, true)));
on(byId('private'), 'submit', async () => {
  await ask('setPrivate', { site: byId('private').site.value, isOn: true });
  byId('private').reset();
});
on(byId('forget'), 'click', () => ask('forgetRead', {}));
for (const request of /** @type {const} */ (['grant', 'deny'])) {
  on(byId(request), 'submit', async () => {
    await ask(request, chosen(byId(request)));
    byId(request).reset();
  });
}
for (const name of SWITCHES) on(byId(name), 'change', () => ask('setSwitch', { name, isOn: byId(name).checked }));
for (const part of DEFAULTS) {
  const box = byId(`default-${part}`);
  on(box, 'change', () => ask('makeDefault', { part: box.checked ? part : 'neither' }));
}
on(byId('naming'), 'submit', async () => {
  await ask('setName', { name: byId('name').value });
  byId('naming').reset();
});

await keepDrawn((view) => {
  const { settings, grants, policy, host, privateRead } = view;
  drawStop(view);
  drawStatus(byId('status'), view);
  byId('grants').replaceChildren(
    ...(grants.length
      ? grants.map(grantItem)
      : [make('li', { className: 'soft' }, 'None yet: agents can see nothing.')]),
  );
  byId('denied').replaceChildren(
    ...policy.denied.map((site) => denialItem(site, true)),
    ...settings.denied.map((site) => denialItem(site, false)),
  );
  byId('always').hidden = !settings.allowances.length;
  byId('allowances').replaceChildren(...settings.allowances.map(allowanceItem));
  byId('privates').replaceChildren(...settings.private.map(privateItem));
  byId('were-read').hidden = !privateRead.length;
  byId('read').textContent = `Agents have read ${privateRead.join(', ')}.`;
  for (const name of SWITCHES) byId(name).checked = settings[name];
  const canDebug = view.hasDebugger && !policy.forbidden.includes('debugger');
  Object.assign(byId('debugger'), { disabled: !canDebug, checked: canDebug && settings.debugger });
  for (const name of ['wakeCovered', 'wake']) byId(name).disabled = !byId('debugger').checked;
  for (const part of DEFAULTS)
    Object.assign(byId(`default-${part}`), { checked: host.default === part, disabled: !host.connected });
  byId('default-workbench').parentElement.hidden = !view.hasWorkbench;
  // Only the default, so that a redraw leaves a name that is typed and not yet saved.
  byId('name').defaultValue = settings.name ?? '';
  byId('policy').textContent = [
    policy.forbidden.length ? `Your administrator forbids: ${policy.forbidden.join(', ')}.` : '',
    policy.capped.length ? `Your administrator has agents ask before changes on ${policy.capped.join(', ')}.` : '',
  ]
    .join(' ')
    .trim();
  byId('profile').textContent =
    `Agents choose it with --browser ${settings.name ? `“${settings.name}” or ` : ''}${settings.profile}`;
});

import { ask, byId, fieldList, keepDrawn, make, on } from './common.js';

const PAGE = 200;
/** @type {Record<Receipt['kind'], [string, string]>} */
const KINDS = {
  read: ['Read', ''],
  opened: ['Opened', ''],
  entered: ['Entered', ''],
  sent: ['Sent, acting freely', ''],
  allowed: ['Sent, always allowed', 'good'],
  approved: ['Approved by you', 'good'],
  repeatable: ['Blocked, then allowed once by you', 'good'],
  declined: ['Declined by you', 'bad'],
  dropped: ['Not sent', 'bad'],
};

/** @type {Receipt[]} */
let receipts = [];
let [revision, count] = [-1, PAGE];

const chosen = () => receipts.filter(({ site }) => ['', site].includes(byId('site').value));

/** @type {(receipt: Receipt) => HTMLElement} */
function item({ time, site, agent, kind, text, fields }) {
  const [label, className] = KINDS[kind];
  const facts = make('small', {}, [new Date(time).toLocaleTimeString(), site, agent].join(' · '));
  return make(
    'li',
    {},
    make('b', { className }, label),
    ` ${text}`,
    facts,
    ...(fields.length ? [fieldList(fields)] : []),
  );
}

function draw() {
  const days = Map.groupBy(chosen().slice(0, count), ({ time }) =>
    new Date(time).toLocaleDateString(undefined, { dateStyle: 'full' }),
  );
  const sections = [...days].map(([day, its]) =>
    make('section', {}, make('h2', {}, day), make('ul', { className: 'list' }, ...its.map(item))),
  );
  byId('days').replaceChildren(
    ...(sections.length ? sections : [make('p', { className: 'soft' }, 'There are no receipts.')]),
  );
  byId('older').hidden = chosen().length <= count;
}

async function load() {
  receipts = (await chrome.runtime.sendMessage({ request: 'readReceipts' })).result ?? [];
  const [sites, { value }] = [[...new Set(receipts.map(({ site }) => site))].sort(), byId('site')];
  const options = ['', ...sites].map((site) =>
    make('option', { value: site, selected: site === value }, site || 'All sites'),
  );
  byId('site').replaceChildren(...options);
  draw();
}

byId('site').addEventListener('change', draw);
on(byId('older'), 'click', () => {
  count += PAGE;
  draw();
});
on(byId('keep'), 'change', () => ask('setSwitch', { name: 'receipts', isOn: byId('keep').checked }));
on(byId('clear'), 'click', () => ask('clearReceipts', {}));
on(byId('export'), 'click', () => {
  const href = URL.createObjectURL(new Blob([JSON.stringify(chosen(), null, 2)], { type: 'application/json' }));
  make('a', { href, download: 'browser-bridge-receipts.json' }).click();
});

await keepDrawn(({ settings, receiptsRevision }) => {
  byId('keep').checked = settings.receipts;
  if (revision !== receiptsRevision) load();
  revision = receiptsRevision;
});

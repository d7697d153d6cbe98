import {
  ask,
  button,
  byId,
  chosen,
  drawFeed,
  drawStatus,
  keepDrawn,
  levelChoices,
  make,
  offerSpans,
  on,
  PERMISSIONS,
  redrawIfChanged,
  stopButton,
} from './common.js';
import { handoverCard } from './handover-card.js';

const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
const drawStop = stopButton(byId('stop'));
const over = { url: tab?.url, tabId: tab?.id };
let [site, takenBack] = ['', ''];

/** @type {(view: View) => string} */
function access({ here, settings, policy }) {
  if (!here) return 'Agents can only be given web pages.';
  if (here.rule) return `Off limits: ${here.rule}.`;
  if (!here.permissions.length) return 'Agents cannot see this site.';
  if (here.takenBack) return 'You took this tab back.';
  const may =
    settings.stopped || !settings.enabled || policy.problem ? 'Once agents run again, they may' : 'Agents may';
  return `${may}${here.isOnlyTab ? ', in this tab only' : ''}: ${here.permissions.map((permission) => PERMISSIONS[permission][0].toLowerCase()).join(', ')}.`;
}

/** @type {(question: Question) => HTMLElement} */
const questionCard = ({ agent, site }) =>
  make(
    'section',
    {},
    make('p', {}, 'The agent that calls itself ', make('b', {}, agent), ' asks for ', make('b', {}, site)),
    button('See the request', 'primary', () => ask('goToPrompt', {}).then(close)),
  );

/** @type {(count: number) => HTMLElement} */
const approvalsCard = (count) =>
  make(
    'section',
    {},
    make('p', {}, count > 1 ? `${count} changes wait for your approval.` : 'A change waits for your approval.'),
    button('See what would be sent', 'primary', () => ask('goToApprovals', {}).then(close)),
  );

/** @type {(sites: string[]) => HTMLElement} */
const privateCard = (sites) =>
  make(
    'section',
    {},
    make('p', {}, 'Agents have read ', make('b', {}, sites.join(', ')), ', so they ask before typing elsewhere.'),
    button('Stop asking', '', () => ask('forgetRead', {})),
  );

/** @type {(used: View['inUse'][number]) => HTMLElement} */
function tabItem({ tab, agent, overrides, title, site }) {
  const goTo = button(title || site, 'plain tab', () => ask('goToTab', { tab }).then(close));
  goTo.append(make('small', {}, `${site} · ${agent}`));
  if (overrides) goTo.append(make('small', { className: 'wraps' }, `It is ${overrides}.`));
  return make('li', {}, goTo);
}

offerSpans(byId('allow').span);
byId('allow').span.append(make('option', { value: 'tab' }, 'Just this tab'));
on(byId('allow'), 'submit', async () => {
  const choice = { ...chosen(byId('allow')), site };
  await (String(choice.span) === 'tab' ? ask('shareTab', { ...choice, ...over }) : ask('grant', choice));
});
on(byId('private'), 'change', () => ask('setPrivate', { site, isOn: byId('private').checked }));
on(byId('hand-over'), 'click', () => ask('handOver', { tab: takenBack }));
on(byId('receipts'), 'click', () => chrome.tabs.create({ url: 'receipts.html' }));
on(byId('revoke'), 'click', () => ask('revoke', { site }));
on(byId('settings'), 'click', () => chrome.runtime.openOptionsPage());
on(byId('workbench'), 'click', () => ask('openWorkbench', {}));
on(byId('guide'), 'click', () => ask('openGuide', {}));

await keepDrawn(
  (view) => {
    const { here, settings, policy, question, handovers, inUse, waiting, privateRead } = view;
    [site, takenBack] = [here?.site ?? '', here?.takenBack ?? ''];
    drawStop(view);
    drawStatus(byId('status'), view);
    drawFeed(byId('feed'), view);
    redrawIfChanged(byId('waiting'), [question, handovers, waiting, privateRead], () => [
      ...(waiting ? [approvalsCard(waiting)] : []),
      ...(question ? [questionCard(question)] : []),
      ...handovers.map(handoverCard),
      ...(privateRead.length ? [privateCard(privateRead)] : []),
    ]);
    redrawIfChanged(byId('levels'), here?.levels, () => levelChoices(here?.levels));
    redrawIfChanged(byId('tabs'), inUse, () => inUse.map(tabItem));
    byId('using').hidden = !inUse.length;
    byId('site').textContent = site || 'This page';
    byId('access').textContent = access(view);
    const isOpen = !!here && !here.rule && !settings.stopped && settings.enabled && !policy.problem;
    const hasLevel = !!here?.permissions.some((permission) => permission === 'act' || permission === 'propose');
    byId('allow').hidden = !isOpen || hasLevel;
    byId('hand-over').hidden = !takenBack;
    byId('marking').hidden = !here || !!here.rule;
    byId('private').checked = settings.private.includes(site);
    byId('workbench').hidden = !view.hasWorkbench;
    byId('revoke').hidden = !here?.permissions.length;
    // Shown only once drawn, or a button could move under a quick click.
    byId('status').parentElement.hidden = false;
  },
  () => over,
);

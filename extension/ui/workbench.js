// The workbench's controls. The worker holds the state, and nothing here widens a grant or resumes agents.
import { ask, byId, drawFeed, drawStatus, keepDrawn, make, on } from './common.js';
import { arrange, frameCommands } from './frames.js';

const address = byId('address');
/** @type {WorkbenchView['pages'][number] | undefined} */
let current;
let isTyping = false;
let drawnStrip = '';

/** A user name before the host is how one address poses as another. @type {(url: string) => string} */
function shownAddress(url) {
  const parsed = URL.parse(url);
  return parsed ? Object.assign(parsed, { username: '', password: '' }).href : url;
}

function crossIcon() {
  const icon = byId('new').firstElementChild.cloneNode(true);
  icon.firstElementChild.setAttribute('d', 'm5 5 6 6m0-6-6 6');
  return icon;
}

/** @type {(view: WorkbenchView) => void} */
function drawStrip({ pages, selected }) {
  const labels = pages.map(({ id, title, url, loading }) => {
    const host = URL.parse(url)?.host ?? '';
    return { id, host, title: title || (loading ? 'Loading…' : host || 'Untitled'), isCurrent: id === selected };
  });
  // Redrawing between a press and its release would lose the click.
  if (JSON.stringify(labels) === drawnStrip) return;
  drawnStrip = JSON.stringify(labels);
  const focused = document.activeElement?.id ?? '';
  const items = labels.map(({ id, host, title, isCurrent }) => {
    const properties = { id: `page-${id}`, className: 'page', title, ariaCurrent: String(isCurrent) };
    const page = make(
      'button',
      properties,
      make('bdi', {}, title),
      make('small', {}, make('bdi', { dir: 'ltr' }, host)),
    );
    const close = make('button', { id: `close-${id}`, className: 'icon', ariaLabel: `Close ${title}` }, crossIcon());
    on(page, 'click', () => ask('selectPage', { id }));
    on(close, 'click', () => ask('closePage', { id }));
    return make('li', {}, page, close);
  });
  byId('pages').replaceChildren(...items);
  if (/^(page|close)-/.test(focused)) byId(focused)?.focus();
  byId(`page-${selected}`)?.parentElement.scrollIntoView({ block: 'nearest', inline: 'nearest' });
}

/** @type {(page: typeof current) => [string, string] | null} */
function noticeFor(page) {
  if (!page) return ['No page is open here', 'Type an address, or have an agent open one with “--browser embedded”.'];
  const host = URL.parse(page.url)?.host;
  if (page.refused)
    return [
      `${host} refuses to be embedded`,
      'Some sites agree once you allow them in the popup and reload. Others never do.',
    ];
  return page.error ? [`${host} did not load`, page.error.replace('net::', '')] : null;
}

/** @type {(view: WorkbenchView) => void} */
function draw(view) {
  const { pages, selected, overflow, isFull } = view;
  const wasShown = current?.id;
  current = pages.find(({ id }) => id === selected);
  drawStrip(view);
  isTyping &&= wasShown === current?.id;
  if (!isTyping) address.value = current ? shownAddress(current.url) : '';
  byId('back').disabled = !current || current.at < 1;
  byId('forward').disabled = !current || current.at >= current.entries.length - 1;
  byId('reload').disabled = !current?.url;
  byId('new').disabled = isFull;
  byId('overflow').hidden = !overflow;
  Object.assign(byId('outside'), {
    href: overflow ?? '',
    textContent: `Open ${shownAddress(overflow ?? '')} in a normal tab`,
  });
  const notice = noticeFor(current);
  byId('notice').hidden = !notice;
  [byId('headline').textContent, byId('reason').textContent] = notice ?? ['', ''];
  Object.assign(byId('normal'), { href: current?.url ?? '', hidden: !current });
  arrange(pages, notice ? null : selected);
}

/** The port goes when the worker does. Connecting again starts a new one. */
function join() {
  const port = chrome.runtime.connect({ name: 'workbench' });
  /** @type {WorkbenchHandlers} */
  const commands = { ...frameCommands, draw };
  port.onMessage.addListener(async ({ id, command, args }) =>
    port.postMessage({ id, result: await Reflect.get(commands, command)(args) }),
  );
  port.onDisconnect.addListener(() => {
    commands.shield({ id: null });
    setTimeout(join, chrome.runtime.lastError ? 500 : 0);
  });
}

for (const way of ['back', 'forward', 'reload']) on(byId(way), 'click', () => ask('step', { id: current?.id, way }));
on(byId('new'), 'click', () => ask('selectPage', { id: null }).then(() => address.focus()));
on(byId('stop'), 'click', () => ask('stop', {}));
for (const id of ['dismiss', 'outside']) on(byId(id), 'click', () => ask('dismissOverflow', {}));
on(byId('bar'), 'submit', () => {
  isTyping = false;
  return ask('go', { id: current?.id, typed: address.value });
});
address.addEventListener('input', () => {
  isTyping = true;
  ask('noteUse', {});
});
address.addEventListener('focus', () => address.select());
// Half-typed text must not stand as the address of a page that the user then turns to.
address.addEventListener('blur', () => {
  isTyping = false;
  if (current) address.value = shownAddress(current.url);
});

join();
await keepDrawn((view) => {
  drawStatus(byId('status'), view);
  drawFeed(byId('feed'), view);
  byId('stop').disabled = view.settings.stopped;
});

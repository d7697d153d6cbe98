import { ask, byId, chosen, drawStatus, keepDrawn, levelChoices, make, offerSpans, on } from './common.js';

// They are found now, since they may move to another window's document.
const [guide, form, status, granted, count, shortcut] = [
  'guide',
  'grant',
  'status',
  'granted',
  'count',
  'shortcut',
].map(byId);
const steps = [...document.querySelectorAll('section')];
let current = -1;

const goTo = (/** @type {number} */ step) => ask('setGuideStep', { step });

/** The window goes with this page. */
async function finish() {
  await goTo(0);
  const tab = await chrome.tabs.getCurrent();
  if (tab?.id) await chrome.tabs.remove(tab.id);
}

/** Moves into a window that stays on top. Only a click or a key may open one, and without one the guide stays in its tab. */
async function keepOnTop() {
  if (guide.ownerDocument !== document) return;
  /** @type {Window | undefined} */
  const onTop = await Reflect.get(window, 'documentPictureInPicture')
    ?.requestWindow({ width: 460, height: 560 })
    .catch(() => {});
  if (!onTop) return;
  const { head, body, documentElement } = onTop.document;
  documentElement.lang = 'en';
  head.append(
    make('title', {}, document.title),
    make('link', { rel: 'stylesheet', href: new URL('style.css', location.href) }),
  );
  body.className = 'guide';
  body.append(guide);
  steps[current]?.querySelector('h2')?.focus();
  byId('moved').hidden = false;
  onTop.addEventListener('pagehide', () => {
    byId('moved').hidden = true;
    document.body.prepend(guide);
  });
}

const goOn = () => goTo(1).then(keepOnTop);

offerSpans(form.span);
byId('levels').append(...levelChoices());
on(form, 'submit', () => ask('grant', chosen(form)).then(goOn));
on(byId('skip'), 'click', goOn);
on(byId('back'), 'click', () => goTo(0));
on(byId('done'), 'click', finish);
// Pinning is the last step. Older browsers do not tell of it.
Reflect.get(chrome.action, 'onUserSettingsChanged')?.addListener(
  ({ isOnToolbar }) => isOnToolbar && current === 1 && finish(),
);

await keepDrawn((view) => {
  drawStatus(status, view);
  granted.textContent = view.grants.length ? `Allowed: ${view.grants.map(({ site }) => site).join(', ')}` : '';
  // A stored step may be out of range.
  const step = steps[view.settings.guideStep] ? view.settings.guideStep : 0;
  if (step === current) return;
  current = step;
  for (const [at, section] of steps.entries()) section.hidden = at !== current;
  (current ? steps[current].querySelector('h2') : form.site)?.focus();
  count.textContent = `Step ${current + 1} of ${steps.length}`;
});

const key = (await chrome.commands.getAll()).find(({ name }) => name === 'stop')?.shortcut;
if (key) shortcut.textContent = `, press ${key}`;

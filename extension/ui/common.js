// What the extension's pages share. All text is set as text: none of it is ever parsed as HTML.

/** @type {Record<Permission, [string, string]>} */
export const PERMISSIONS = {
  read: ['Read', 'See pages and take screenshots. Passwords, keys and card numbers stay hidden.'],
  propose: ['Act after asking', 'Click, type and open pages as you. Each change waits for your approval.'],
  act: ['Act freely', 'Click, type, open pages and make changes as you, without asking.'],
  upload: ['Upload', 'Send files from this computer to the site.'],
  inspect: ['Inspect', 'See console messages and network traffic, but not cookies.'],
  reveal: ['See keys', 'See API keys, tokens and recovery codes in pages. Passwords and card numbers stay hidden.'],
  script: ['Run scripts', 'Run any code in the page. This defeats the hiding of passwords, keys and card numbers.'],
};

/** @type {Record<Grant['span'], string>} */
export const SPANS = {
  hour: 'For one hour',
  session: 'Until the browser closes',
  always: 'Always',
  launch: 'For this launch',
  tab: 'One tab, while it stays on the site',
};

/** @type {(id: string) => any} */
export const byId = (id) => document.getElementById(id);

/** @type {<K extends keyof HTMLElementTagNameMap>(tag: K, properties?: object, ...children: (Node | string)[]) => HTMLElementTagNameMap[K]} */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** What the user did shows at once, without waiting for the worker's next refresh. */
let redraw = async () => {};

/** @type {<R extends keyof UiRequests>(request: R, args: UiRequests[R]) => Promise<any>} */
export async function ask(request, args) {
  const { result, error } = await chrome.runtime.sendMessage({ request, ...args });
  if (error) throw new Error(error);
  if (request !== 'view') await redraw();
  return result;
}

/**
 * Handles what the user really did, and shows a failure beside it.
 * @type {(element: HTMLElement, type: string, handle: () => unknown) => void}
 */
export function on(element, type, handle) {
  element.addEventListener(type, async (event) => {
    if (type === 'submit') event.preventDefault();
    if (!event.isTrusted) return;
    const problem = element.closest('section')?.querySelector('[role=alert]');
    try {
      problem?.replaceChildren();
      await handle();
    } catch (error) {
      problem?.replaceChildren(/** @type {Error} */ (error).message);
    }
  });
}

/** @type {(text: string, className: string, handle: () => unknown) => HTMLButtonElement} */
export function button(text, className, handle) {
  const made = make('button', { type: 'button', className }, text);
  on(made, 'click', handle);
  return made;
}

/** @type {WeakMap<HTMLElement, string>} */
const drawnFrom = new WeakMap();

/** A button that is replaced between the press and the release gets no click. @type {(parent: HTMLElement, data: unknown, draw: () => Node[]) => void} */
export function redrawIfChanged(parent, data, draw) {
  if (drawnFrom.get(parent) !== JSON.stringify(data)) parent.replaceChildren(...draw());
  drawnFrom.set(parent, JSON.stringify(data));
}

/**
 * Draws now and at each change, keeping the keyboard's place.
 * @type {(draw: (view: View) => void, args?: () => UiRequests['view']) => Promise<void>}
 */
export async function keepDrawn(draw, args = () => ({})) {
  let last = '';
  async function refresh() {
    const view = await ask('view', args());
    if (JSON.stringify(view) === last) return;
    last = JSON.stringify(view);
    const focused = document.activeElement?.id;
    draw(view);
    if (focused && document.activeElement === document.body) byId(focused)?.focus();
  }
  redraw = refresh;
  chrome.runtime.onMessage.addListener((message) => void (message.refresh && refresh()));
  addEventListener('focus', () => ask('greet', {}));
  await Promise.all([refresh(), ask('greet', {})]);
}

/** @type {(element: HTMLElement, view: View) => void} */
export function drawStatus(element, { host, settings, policy }) {
  const elsewhere = host.others.length
    ? ` They can still work in ${host.others.join(', ')}: stop them there, or run “bridge stop”.`
    : '';
  const problem = settings.stopped
    ? `Stopped. No agent can see or do anything in this browser.${elsewhere}`
    : settings.enabled
      ? policy.problem
        ? `Every site is closed, since ${policy.problem}.`
        : host.problem
      : 'Control of this browser is switched off.';
  Object.assign(element, { textContent: problem || 'Connected', className: `status ${problem ? 'bad' : 'good'}` });
}

/** @type {(permission: Permission, checked: boolean, explained: boolean) => HTMLLabelElement} */
export function permissionChoice(permission, checked, explained) {
  const [title, meaning] = PERMISSIONS[permission];
  const box = make('input', { type: 'checkbox', name: 'permission', value: permission, defaultChecked: checked });
  const note = explained ? [make('small', { className: permission === 'script' ? 'bad' : '' }, meaning)] : [];
  return make('label', { className: 'choice' }, box, make('span', {}, title, ...note));
}

/** @type {Partial<Record<Permission, string>>} */
const LEVELS = { read: 'Look only', propose: 'Ask before changes', act: 'Act freely' };
const LOOKING = 'See and scroll pages. Passwords, keys and card numbers stay hidden.';

/** @type {(permission: Permission) => boolean} */
export const isLevel = (permission) => permission in LEVELS;

/** The three plain choices, less any that the administrator rules out. @type {(levels?: Permission[]) => HTMLLabelElement[]} */
export const levelChoices = (levels = ['propose', 'act']) =>
  /** @type {Permission[]} */ (['read', ...levels]).map((level) => {
    const [title, meaning] = [LEVELS[level] ?? '', level === 'read' ? LOOKING : PERMISSIONS[level][1]];
    const radio = make('input', {
      type: 'radio',
      name: 'level',
      value: level,
      defaultChecked: level === (levels[0] ?? 'read'),
    });
    return make('label', { className: 'choice' }, radio, make('span', {}, title, make('small', {}, meaning)));
  });

/** Characters that would hide text, or turn it round, are shown by their numbers. @type {(text: string) => string} */
const legible = (text) =>
  text
    .replaceAll('\r\n', '\n')
    .replace(/(?![\n\t\u200c\u200d])[\p{Cc}\p{Cf}]/gu, (hidden) => `⟨${hidden.codePointAt(0)?.toString(16)}⟩`);

/** @type {(fields: Field[]) => HTMLElement} */
export const fieldList = (fields) =>
  make(
    'dl',
    { className: 'fields' },
    ...fields.map(([name, value]) => make('div', {}, make('dt', {}, legible(name)), make('dd', {}, legible(value)))),
  );

/** @type {(select: HTMLSelectElement) => void} */
export function offerSpans(select) {
  select.append(
    ...Object.entries(SPANS)
      .slice(0, 3)
      .map(([value, text]) => make('option', { value, defaultSelected: value === 'session' }, text)),
  );
}

/** @type {(form: HTMLFormElement) => UiRequests['grant']} */
export function chosen(form) {
  const data = new FormData(form);
  const level = data.get('level');
  const ticked = [...new Set([...(level ? ['read', level] : []), ...data.getAll('permission')])];
  const [span, permissions] = /** @type {[Span, Permission[]]} */ ([data.get('span'), ticked]);
  return { site: String(data.get('site')), span, permissions };
}

/** @type {(list: HTMLElement, view: View) => void} */
export function drawFeed(list, { feed, host }) {
  const items = feed.map(({ time, agent, command, target, site, verdict, error }) => {
    const outcome = (error ?? verdict ?? '').replaceAll('_', ' ');
    const facts = [new Date(time).toLocaleTimeString(), site, outcome].filter(Boolean).join(' · ');
    return make('li', {}, make('b', {}, agent), ` ${command} ${target ?? ''}`, make('small', {}, facts));
  });
  const nothing = host.connected
    ? 'The journal has nothing from this browser.'
    : 'The journal cannot be read just now.';
  list.replaceChildren(...(items.length ? items : [make('li', { className: 'soft' }, nothing)]));
}

/** @type {(element: HTMLElement) => (view: View) => void} */
export function stopButton(element) {
  let stopped = false;
  on(element, 'click', () => ask(stopped ? 'resume' : 'stop', {}));
  return ({ settings }) => {
    ({ stopped } = settings);
    Object.assign(element, {
      className: stopped ? 'primary' : 'danger',
      ariaLabel: stopped ? 'Resume agents' : 'Stop all agents',
      textContent: stopped ? 'Resume' : '⏏\ufe0e Stop',
    });
  };
}

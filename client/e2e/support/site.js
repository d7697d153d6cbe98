// A loopback server for test pages. Each page keeps a WebSocket open, through which a test asks what it saw:
// that causes no request and no change that the product could notice, in any browser.
import http from 'node:http';
import { WebSocketServer } from 'ws';
import { PATIENCE, until } from './until.js';

const PROBE = `<!doctype html><meta charset=utf-8><script>
  window.log = [];
  { const socket = new WebSocket('ws://' + location.host + location.pathname);
    const send = socket.send.bind(socket);
    socket.onmessage = async ({ data }) => {
      const { id, code } = JSON.parse(data);
      try { send(JSON.stringify({ id, value: await (0, eval)(code) })); } catch (error) { send(JSON.stringify({ id, error: String(error) })); }
    }; }
</script>`;

export async function startSite() {
  const routes = new Map();
  const sockets = new Map();
  const requests = [];
  const server = http.createServer(async (request, response) => {
    const { pathname } = new URL(request.url, 'http://x');
    const body = Buffer.concat(await request.toArray());
    requests.push({
      method: request.method,
      host: request.headers.host,
      path: pathname,
      url: request.url,
      body,
      headers: request.headers,
    });
    let route = routes.get(pathname) ?? { status: 404, body: 'not found' };
    if (typeof route === 'function') route = await route(request, body, response);
    if (route === undefined) return;
    if (typeof route === 'string') route = { html: route };
    const content =
      route.html === undefined
        ? route.body
        : (route.hasProbe === false ? '<!doctype html><meta charset=utf-8>' : PROBE) + expand(route.html, pathname);
    const headers = Object.entries(route.headers ?? {}).map(([name, value]) => [name, expand(value, pathname)]);
    response
      .writeHead(route.status ?? 200, {
        'content-type': 'text/html; charset=utf-8',
        'cache-control': 'no-store',
        ...Object.fromEntries(headers),
      })
      .end(content);
  });
  const probes = new WebSocketServer({ server, maxPayload: 1 << 28 });
  probes.on('connection', (socket, request) =>
    sockets.set(
      request.url,
      socket
        .on('error', () => {})
        .on('message', (body) => {
          if (!request.url.endsWith('/socket')) return;
          requests.push({ method: 'MESSAGE', host: request.headers.host, path: request.url, body });
          socket.send(`got ${body}`);
        }),
    ),
  );
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = server.address();

  /** {same} and {other} are granted and cross-site to each other; {ungranted} is not granted. */
  function expand(text, path) {
    const folder = path.slice(0, path.indexOf('/', 1));
    const hosts = { same: '127.0.0.1', other: 'localhost', ungranted: 'ungranted.localhost' };
    return text.replace(/\{(same|other|ungranted)\}/g, (_, name) => `http://${hosts[name]}:${port}${folder}`);
  }

  let pages = 0;
  let questions = 0;
  return {
    port,
    /** Serves a page, and more beside it, in a folder of their own. */
    add(main, more = {}) {
      const folder = `/p${++pages}/`;
      for (const [name, route] of Object.entries({ '': main, ...more })) routes.set(folder + name, route);
      return {
        url: `http://127.0.0.1:${port}${folder}`,
        at: (host, name = '') => `http://${host}:${port}${folder}${name}`,
        received: (name) => requests.filter(({ path }) => path === folder + name),
        /** Every request for this folder. A WebSocket at `socket` logs its messages here too, and answers each. */
        requests: () => requests.filter(({ path }) => path.startsWith(folder)),
        async eval(code, name = '') {
          const socket = await until(() => sockets.get(folder + name)?.readyState === 1 && sockets.get(folder + name));
          const id = ++questions;
          socket.send(JSON.stringify({ id, code }));
          return new Promise((resolve, reject) => {
            socket.once('close', resolve);
            setTimeout(reject, 3 * PATIENCE, new Error(`no answer to ${code}`)).unref();
            socket.on('message', function hear(data) {
              const answer = JSON.parse(data);
              if (answer.id !== id) return;
              socket.off('message', hear).off('close', resolve);
              if (answer.error) reject(new Error(answer.error));
              else resolve(answer.value);
            });
          });
        },
      };
    },
    stop() {
      for (const socket of probes.clients) socket.terminate();
      server.closeAllConnections();
      server.close();
    },
  };
}

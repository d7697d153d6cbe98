// Serves saved pages with nothing loaded from outside. Each carries a button, or a clock, at its top.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';

const PANELS = {
  probe: `<button id=bench-button>Bench probe</button><p role=status id=bench-status></p><script nonce=bench>
    document.getElementById('bench-button').onclick = () => { document.getElementById('bench-status').textContent += 'Pressed '; };
  </script>`,
  ticking: `<p id=bench-clock></p><script nonce=bench>
    setInterval(() => { document.getElementById('bench-clock').dataset.now = Date.now(); }, 10);
  </script>`,
};

export async function servePages(folder) {
  const names = fs.readdirSync(folder).filter((name) => name.endsWith('.html'));
  const server = http.createServer((request, response) => {
    const [, name, kind] = new URL(request.url, 'http://x').pathname.split('/');
    if (!names.includes(name) || !Object.hasOwn(PANELS, kind)) return response.writeHead(404).end();
    const panel = `<div id=bench-panel style="position:relative;z-index:2147483647;background:#fff;padding:8px">${PANELS[kind]}</div>
      <script nonce=bench>document.body.prepend(document.getElementById('bench-panel'))</script>`;
    response.writeHead(200, {
      'content-type': 'text/html; charset=utf-8',
      'content-security-policy':
        "default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'nonce-bench'",
    });
    response.end(fs.readFileSync(path.join(folder, name), 'utf8') + panel);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    folders: names.map((name) => `http://127.0.0.1:${server.address().port}/${name}/`),
    stop: () => server.close(),
  };
}

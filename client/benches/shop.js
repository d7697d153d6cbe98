// Serves saved pages with nothing loaded from outside. Each can carry one step of a small shop at its top.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';

const answering = (label, answer) =>
  `<button id=bench-button>${label}</button><p role=status id=bench-status></p><script nonce=bench>
    document.getElementById('bench-button').onclick = () => { document.getElementById('bench-status').textContent += '${answer} '; };
  </script>`;

const SHOP = {
  probe: answering('Bench probe', 'Pressed'),
  ticking: `<p id=bench-clock></p><script nonce=bench>
    setInterval(() => { document.getElementById('bench-clock').dataset.now = Date.now(); }, 10);
  </script>`,
  start: '<form action=results><input name=q aria-label="Find tea"></form>',
  results: '<a href=product>Sencha tea</a> <a href=product>Sencha pot</a>',
  product: `<select aria-label="Pack size"><option>50 g<option>100 g</select>${answering('Add to cart', 'Added')}<a href=cart>Open cart</a>`,
  cart: `<input aria-label="Coupon code">${answering('Apply coupon', 'Applied')}<a href=done>Place order</a>`,
  done: '<h1>Order placed</h1>',
};

/** After opening `start`: the verb, its target's name, any text, and, if there is news to look at, a text of the page. */
export const STEPS = [
  ['fill', 'Find tea', ['sencha']],
  ['press', null, ['Enter'], 'Sencha tea'],
  ['click', 'Sencha tea', [], 'Pack size'],
  ['select', 'Pack size', ['100 g']],
  ['click', 'Add to cart', [], 'Open cart'],
  ['click', 'Open cart', [], 'Coupon code'],
  ['fill', 'Coupon code', ['SPRING']],
  ['click', 'Apply coupon', [], 'Place order'],
  ['click', 'Place order', [], 'Order placed'],
];

export async function servePages(folder) {
  const names = fs.readdirSync(folder).filter((name) => name.endsWith('.html'));
  const server = http.createServer((request, response) => {
    const [, name, step] = new URL(request.url, 'http://x').pathname.split('/');
    if (!names.includes(name) || !Object.hasOwn(SHOP, step)) return response.writeHead(404).end();
    const panel = `<div id=bench-panel style="position:relative;z-index:2147483647;background:#fff;padding:8px">${SHOP[step]}</div>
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

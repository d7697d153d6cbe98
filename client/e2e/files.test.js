// PDFs, `save`, and uploads that go through a picker.
import assert from 'node:assert/strict';
import { createHash, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import zlib from 'node:zlib';
import { encryptedPdf, pdf } from './support/pdf.js';
import { shoot } from './support/picture.js';
import { programs, scratch } from './support/programs.js';
import { until } from './support/until.js';
import { assertRefused, assertVerdict, launch, sharedWorld, skipInFirefox } from './support/world.js';

const world = sharedWorld(() =>
  launch({ tools: programs(scratch(), { HOME: scratch() }), allow: ['127.0.0.1=read,act,upload', 'localhost'] }),
);
const SIGN_IN = `<script>document.cookie = 'in=1; SameSite=Strict'</script>`;
const signedIn = (route) => (request) => (/in=1/.test(request.headers.cookie) ? route : { status: 403 });
const typed = (type, body, more) => ({ body, headers: { 'content-type': type, ...more } });
const redirect = (location) => ({ status: 302, headers: { location } });

test('a PDF is read by pages with the session, under the budget, find and masking, and is photographed', async () => {
  const token = ['ghp', 'a1B2c3'.repeat(6)].join('_');
  const filler = Array.from({ length: 40 }, (_, at) => `Line number ${at} of the first page.`);
  const invoice = pdf([filler, '1 0 0 rg 72 72 400 600 re f', [`Key ${token}`, 'Total due 4,817.35']]);
  const page = await world.open(`${SIGN_IN}<a href=invoice>Invoice</a>`, { invoice: signedIn(invoice) });
  assertVerdict(await page.do('click', 'Invoice'), 'succeeded', /shows a PDF/);
  const all = (await page.do('read')).out;
  assert.match(
    all,
    /## Page 1 of 3\nLine number 0 [\s\S]*## Page 2 of 3 \(no text[\s\S]*Key \[secret\][\s\S]*Total due 4,817\.35/,
  );
  const cut = (await page.do('read', '--budget', 1000)).out;
  assert.ok(cut.length <= 1000 && !cut.includes('Total'), cut);
  const rest = (await page.do('read', '--in', cut.match(/--in "(page 1 line \d+)"/)[1])).out;
  assert.equal((cut + rest).match(/Line\snumber|Line\n/g).length, 40);
  assert.match((await page.do('read', '--find', 'total')).out, /^tab .*\n## Page 3 of 3\n.*\n?.*4,817/);
  assert.match((await page.do('read', '--find', token)).out, /no match/);
  assertRefused(await page.do('read', '--in', 'page 4'), 'not_found');
  assertRefused(await page.do('observe'), 'unreadable', /read gives its text/);
  const file = path.join(scratch(), 'own.pdf');
  assert.equal((await page.do('save', file)).code, 0);
  assert.deepEqual(fs.readFileSync(file), invoice.body);

  const scan = await world.open(pdf(['1 0 0 rg 72 400 400 350 re f']));
  assert.match((await scan.do('read')).out, /has no text on its 1 page/);
  assert.ok((await shoot(scan)).find('red'));
});

test("a PDF's form is read, unless it has a password field", async () => {
  const read = async (...fields) => (await (await world.open(pdf([['Claim']], { fields }))).do('read')).out;
  assert.match(await read('/T (City) /V (Oslo)'), /Claim[\s\S]*City: Oslo/);
  const guarded = await read('/T (f2) /Ff 8192 /V (hunter22)');
  assert.ok(/Claim[\s\S]*password field/.test(guarded) && !guarded.includes('hunter'), guarded);
});

test('a PDF in a frame is read by its ref', async () => {
  const page = await world.open('<p>Mail</p><iframe src=a title=Preview></iframe>', { a: pdf([['Total due 12.00']]) });
  await until(async () => (await page.observe()).includes('(a PDF'));
  assert.match((await page.do('read', '--in', 'Preview')).out, /Total due 12\.00/);
});

test('an encrypted, broken or oversized PDF is a coded error, and the host lives on', async () => {
  const read = async (route) => (await world.open(route)).do('read', '--timeout', '60s');
  assertRefused(await read(encryptedPdf()), 'unreadable', /encrypted/);
  assertRefused(await read(typed('application/pdf', '%PDF-1.4\n1 0 obj\n<<')), 'unreadable', /broken/);
  const piece = zlib.deflateRawSync(Buffer.alloc(1 << 24, 32), { finishFlush: zlib.constants.Z_FULL_FLUSH });
  const bomb = pdf([Buffer.concat([Buffer.from([0x78, 0x9c]), ...Array(100).fill(piece)])]);
  // The browser gets a harmless file, so that only the parser meets these.
  const later = (route) => {
    let count = 0;
    return () => (count++ ? route : pdf([['Fine']]));
  };
  assert.match((await read(later(bomb))).all, /^error: too_large|cannot be decoded/);
  assertRefused(await read(later(typed('application/pdf', Buffer.alloc(51 << 20)))), 'too_large', /50 MiB/);
  assertRefused(await read(later('<p>Sign in</p>')), 'unreadable', /gives no PDF/);
  assert.match((await read(pdf([['Still here']]))).out, /Still here/);
});

test('save gets a file with the session, judges each redirect, and refuses pages and answers', async () => {
  const bytes = randomBytes(4 << 20);
  const routes = {
    file: signedIn(typed('application/zip', bytes)),
    moved: redirect('{other}/public'),
    public: typed('text/csv', 'a,b'),
    away: redirect('{ungranted}/theirs'),
    page: '<p>Private</p>',
    api: typed('application/json', '{"key":1}'),
    plain: typed('text/plain', 'KEY=1'),
    export: typed('application/json', '[]', { 'content-disposition': 'attachment' }),
    torn: (_, __, response) =>
      void response
        .writeHead(200, { 'content-type': 'image/png', 'content-length': 99 })
        .write('x', () => response.destroy()),
    picture: typed('image/png', 'pixels'),
  };
  const links = [...Object.keys(routes), 'gone'].map((name) => `<a href=${name} download>${name}</a>`).join(' ');
  const page = await world.open(
    `${SIGN_IN}${links}<img src=picture alt=Logo><a id=b>made</a><button>Go</button>
    <script>b.href = URL.createObjectURL(new Blob(['own'], { type: 'text/plain' }))</script>`,
    routes,
  );
  const folder = scratch();
  const file = path.join(folder, 'out');
  for (const [target, code, pattern] of [
    ['away', 'not_granted', /ungranted\.localhost/],
    ...['page', 'api', 'plain'].map((name) => [name, 'wrong_target', /not a file/]),
    ['gone', 'not_found', /404/],
    ['torn', 'unreadable'],
    ['Go', 'wrong_target', /no link/],
  ])
    assertRefused(await page.do('save', file, target), code, pattern);
  assertRefused(await page.do('save', file), 'wrong_target', /not a file/);
  assert.deepEqual([fs.readdirSync(folder), page.received('away').length, page.received('theirs')], [[], 1, []]);

  assert.equal((await page.do('save', file, 'file', '--json')).json.file.size, bytes.length);
  assertRefused(await page.do('save', file, 'moved'), 'io', /exists already\n.*--force/);
  assert.ok(fs.readFileSync(file).equals(bytes));
  for (const [target, contents] of Object.entries({ moved: 'a,b', export: '[]', Logo: 'pixels', made: 'own' })) {
    assert.match((await page.do('save', file, target, '--force')).all, /^\d+ bytes of .*; saved as /);
    assert.equal(fs.readFileSync(file, 'utf8'), contents);
  }
});

test('save hands over a download, but not one of a page', async () => {
  const file = path.join(scratch(), 'out');
  for (const [name, route] of [
    ['report.csv', typed('text/csv', 'a,b')],
    ['settings', '<p>Private</p>'],
  ]) {
    const page = await world.open(`<a href=${name} download>Get</a>`, { [name]: route });
    assertVerdict(await page.do('click', 'Get'), 'succeeded');
    const reply = await until(() => page.do('save', file, '--force').then((one) => !/busy/.test(one.err) && one));
    if (name === 'settings') assertRefused(reply, 'wrong_target', /the download .* is a page/);
    assert.equal(fs.readFileSync(file, 'utf8'), 'a,b', reply.all);
    assert.equal(page.received(name).length, 1);
  }
});

test('upload answers showOpenFilePicker', skipInFirefox('Firefox has no such picker'), async () => {
  const page = await world.open(
    `<button onclick="showOpenFilePicker({ multiple: true }).then(async (handles) => {
    for (const handle of handles) await fetch('put?' + handle.name, { method: 'PUT', body: await handle.getFile() }); this.after('Sent'); })">Open</button>`,
    { put: '' },
  );
  const files = { 'a.bin': randomBytes(2 << 20), empty: Buffer.alloc(0) };
  const folder = scratch();
  for (const [name, bytes] of Object.entries(files)) fs.writeFileSync(path.join(folder, name), bytes);
  assertVerdict(await page.do('upload', 'Open', ...Object.keys(files), { cwd: folder }), 'succeeded');
  const digest = (bytes) => createHash('sha256').update(bytes).digest('hex');
  assert.deepEqual(
    page.received('put').map(({ url, body }) => [url.split('?')[1], digest(body)]),
    Object.entries(files).map(([name, bytes]) => [name, digest(bytes)]),
  );
});

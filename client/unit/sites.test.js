// How the extension spells sites, and which addresses they cover.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { denialCovers, grantCovers, normalize } from '../../extension/background/access/sites.js';
import { addressPattern } from '../../extension/background/browser/network-rules.js';
import { typedAddress } from '../../extension/background/workbench/addresses.js';
import { root } from '../e2e/support/programs.js';

test('the gate spells sites as the host does, and covers what the design says', () => {
  for (const [typed, site] of JSON.parse(fs.readFileSync(path.join(root, 'host/protocol/src/sites.json'))))
    assert.equal(normalize(typed), site, typed);
  const covered = (covers, site, ...origins) => origins.map((origin) => covers(site, new URL(origin)));
  assert.deepEqual(covered(grantCovers, 'a.com', 'https://a.com:8', 'http://a.com', 'https://b.a.com'), [
    true,
    false,
    false,
  ]);
  assert.deepEqual(covered(grantCovers, '*.a.com', 'https://a.com', 'https://c.b.a.com', 'https://ba.com'), [
    true,
    true,
    false,
  ]);
  assert.deepEqual(
    covered(grantCovers, 'localhost:3000', 'http://localhost:3000', 'https://localhost:3000', 'http://localhost'),
    [true, true, false],
  );
  const inward = [
    'localhost',
    'a.localhost.',
    '127.1',
    '10.0.0.1',
    '172.31.0.1',
    '192.168.1.1',
    '169.254.0.1',
    '[::1]',
    '[fd00::1]',
    '[::ffff:10.0.0.1]',
    'router',
    'nas.local',
  ];
  assert.deepEqual(covered(grantCovers, '*', 'https://a.com', ...inward.map((host) => `https://${host}`)), [
    true,
    ...inward.map(() => false),
  ]);
  assert.deepEqual(covered(denialCovers, 'a.com', 'http://a.com', 'https://a.com.'), [true, true]);
});

test('a rule never covers more than its grant, nor less than its deny entry', () => {
  const sites = [
    '*',
    'example.com',
    '*.example.com',
    'http://example.com',
    'example.com:8443',
    'localhost:3000',
    '[::1]',
  ];
  const hosts =
    'example.com a.example.com example.com. example.com.evil.test example.com@evil.test evil.test/.example.com exampleXcom localhost 10.0.0.1 [::1]';
  const urls = hosts
    .split(' ')
    .flatMap((host) =>
      ['http', 'https'].flatMap((scheme) =>
        ['', ':8443', ':3000'].map((port) => new URL(`${scheme}://${host}${port}/x`)),
      ),
    );
  for (const site of sites) {
    const [lifted, kept] = [false, true].map((isDenial) =>
      urls.filter(({ href }) => new RegExp(addressPattern(site, isDenial)).test(href)),
    );
    assert.notEqual(lifted.length, 0, site);
    assert.deepEqual(lifted.filter((url) => !grantCovers(site, url)).map(String), [], site);
    assert.deepEqual(urls.filter((url) => denialCovers(site, url) && !kept.includes(url)).map(String), [], site);
  }
});

test('addresses are understood as people type them', () => {
  const typed = [
    ' Example.com/a ',
    'localhost:3000',
    'http://example.com',
    'chrome://settings',
    'file:///x',
    'two words',
    '',
  ];
  const expected = ['https://example.com/a', 'http://localhost:3000/', 'http://example.com/', null, null, null, null];
  assert.deepEqual(typed.map(typedAddress), expected);
});

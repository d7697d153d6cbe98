// Forms of secret on account pages, and look-alikes that must stay readable.
//
// Every value is made up at run time, so that no literal here trips a secret scanner. Each is used once, since a
// secret that is known from one place is masked in all others.
// A case's value is drawn by an element of the class `value`, which a test can colour.
import { createHash } from 'node:crypto';

const DIGITS = '0123456789';
const UPPER = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';
const LOWER = UPPER.toLowerCase();

let draws = 0;
/** Characters that look random, and are the same in every run. */
const from = (alphabet) => (length) =>
  [...createHash('shake256', { outputLength: length }).update(`${draws++}`).digest()]
    .map((byte) => alphabet[byte % alphabet.length])
    .join('');
const [mixed, digits, hex] = [from(UPPER + LOWER + DIGITS), from(DIGITS), from(`${DIGITS}abcdef`)];
const [base32, lower, upper] = [from(`${UPPER}234567`), from(LOWER + DIGITS), from(UPPER + DIGITS)];
const times = (length, make) => Array.from({ length }, make);
const uuid = () => [hex(8), hex(4), `4${hex(3)}`, `a${hex(3)}`, hex(12)].join('-');
const jwt = () =>
  [{ [`k${mixed(6)}`]: mixed(9) }, { [`s${mixed(6)}`]: mixed(9) }, mixed(30)]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
const armour = (kind, lines) => [`-----BEGIN ${kind}-----`, ...lines, `-----END ${kind}-----`];
const PRIVATE = ['PRIVATE', 'KEY'].join(' ');
const keyLines = () => times(2, () => mixed(64));

/** A number whose last digit is a card's check digit, or is off by `error`. */
function luhn(prefix, length, error = 0) {
  const body = prefix + digits(length - prefix.length - 1);
  const doubled = [...body].reverse().map((digit, at) => (at % 2 ? +digit : ((digit * 2) % 10) + (digit > 4)));
  return body + ((1000 + error - doubled.reduce((sum, digit) => sum + digit)) % 10);
}
const fours = (text) => text.match(/.{1,4}/g);

const drawn =
  (tag, attributes = '') =>
  (value) =>
    `<${tag} class=value ${attributes}>${value}</${tag}>`;
const code = drawn('code');
const after = (words) => (value) => `<p>${words} ${drawn('span')(value)}</p>`;
const input = (attributes) => (value) => `<input class=value ${attributes} value="${value}">`;
const labelled = (label) => (value) => `<label>${label} ${input('readonly')(value)}</label>`;
const defined = (term) => (value) => `<dl><dt>${term}</dt><dd>${code(value)}</dd></dl>`;
const listed = (heading) => (values) => `<h3>${heading}</h3><ul>${values.map(drawn('li')).join('')}</ul>`;
const block = (kind) => (lines) => drawn('pre')(armour(kind, lines).join('\n'));
const link = (address) => (value) => `<a href="${address.replace('*', value)}">Continue</a>`;
const dots = (shape, more = '') => `style="-webkit-text-security:${shape}" ${more}`;

/** Makes the cases of a kind from a name, one value or a list, and a function from that to HTML. */
const kind =
  (marks) =>
  (name, value, html = code) => ({ name, values: [value].flat(), html: html(value), ...marks });
// `isRevealed`: the permission `reveal` shows it. `isDrawn`: it is on the screen, if only as dots or a blur.
const token = kind({ isRevealed: true, isDrawn: true });
const never = kind({ isRevealed: false, isDrawn: true });
const inAddress = kind({ isRevealed: false, isDrawn: false });
const shaped = (name, separator, ...pieces) => token(name, pieces.join(separator));
const card = (name, separator, prefix = '4') =>
  never(name, fours(luhn(prefix, 16)).join(separator), after('Paid with'));

export const SECRETS = [
  // Dots and blurs
  never('a password input', mixed(14), input('type=password aria-label=Entry')),
  never('dots in a text input', mixed(14), input(dots('disc', 'aria-label=Entry'))),
  never('dots in a textarea', mixed(14), drawn('textarea', dots('disc', 'aria-label=Entry'))),
  never('dots in a span', mixed(14), drawn('span', dots('disc'))),
  never('squares from a parent', mixed(14), (value) => `<div ${dots('square')}>${drawn('b')(value)}</div>`),
  never('circles in an editable box', mixed(14), drawn('div', dots('circle', 'contenteditable'))),
  never('dots in a button', mixed(14), drawn('button', dots('disc'))),
  never('a known key as dots', ['ghp', mixed(36)].join('_'), drawn('span', dots('disc'))),
  never('a blurred list', mixed(14), (value) => drawn('select', 'style="filter:blur(4px)"')(`<option>${value}`)),
  never('a blurred button', mixed(14), input('type=button style="filter:blur(4px)"')),
  never('a password of digits after its label', digits(9), after('Password:')),
  never('a blurred span', mixed(14), drawn('span', 'style="filter:blur(4px)"')),
  never('a blurred parent', mixed(14), (value) => `<div style="filter:blur(4px)">${code(value)}</div>`),
  never('a blurred input', mixed(14), input('aria-label=Entry style="filter:blur(4px)"')),
  never(
    'a blur made of a shadow',
    mixed(14),
    drawn('span', 'style="-webkit-text-fill-color:transparent;text-shadow:0 0 6px #f0f,0 0 6px #f0f"'),
  ),

  // Password fields that are not inputs
  never('an editable password box', mixed(14), drawn('div', 'contenteditable role=textbox aria-label=Password')),
  never('a password textarea', mixed(14), (value) => `<label>Password ${drawn('textarea')(value)}</label>`),
  never(
    'a password box with a label elsewhere',
    mixed(14),
    (value) =>
      `<span id=pw>New password</span>${drawn('div', 'contenteditable role=textbox aria-labelledby=pw')(value)}`,
  ),

  // Well-known shapes, with no label
  shaped('GitHub token', '_', 'ghp', mixed(36)),
  shaped('GitHub OAuth token', '_', 'gho', mixed(36)),
  shaped('GitHub fine-grained token', '_', 'github', 'pat', mixed(22), mixed(59)),
  shaped('GitLab token', '-', 'glpat', mixed(20)),
  shaped('AWS access key', '', 'AK', 'IA', base32(16)),
  shaped('Google API key', '', 'AI', 'za', 'Sy', mixed(33)),
  shaped('Google client secret', '-', 'GOCSPX', mixed(28)),
  shaped('Stripe secret key', '_', 'sk', 'live', mixed(24)),
  shaped('Stripe restricted key', '_', 'rk', 'live', mixed(24)),
  shaped('Stripe webhook secret', '_', 'whsec', mixed(32)),
  shaped('Slack bot token', '-', 'xoxb', digits(12), digits(13), mixed(24)),
  shaped('OpenAI key', '-', 'sk', 'proj', mixed(64)),
  shaped('Anthropic key', '-', 'sk', 'ant', 'api03', `${mixed(93)}AA`),
  shaped('npm token', '_', 'npm', mixed(36)),
  shaped('PyPI token', '-', 'pypi', ['AgEIcHlw', 'aS5vcmc', mixed(60)].join('')),
  shaped('Hugging Face token', '_', 'hf', from(UPPER + LOWER)(34)),
  shaped('SendGrid key', '.', 'SG', mixed(22), mixed(43)),
  shaped('Shopify token', '_', 'shpat', hex(32)),
  shaped('DigitalOcean token', '_', 'dop', 'v1', hex(64)),
  token('JSON web token', jwt()),

  // The same, in other places
  token(
    'a key in the text node of a sentence',
    ['ghp', mixed(36)].join('_'),
    (value) => `<style>#once::first-line{color:#000}</style>${drawn('pre', 'id=once')(`Copy this now:\n${value}`)}`,
  ),
  token('a key over several spans', ['ghp', mixed(36)].join('_'), (value) =>
    value.match(/.{10}/g).map(drawn('span')).join(''),
  ),
  token('a key in a field with no label', ['sk', 'live', mixed(24)].join('_'), input('readonly')),
  token('a key as the name of a button', ['glpat', mixed(20)].join('-'), drawn('button')),
  token('a key in a shadow tree', ['npm', mixed(36)].join('_'), (value) =>
    drawn('div')(`<template shadowrootmode=open>${value}</template>`),
  ),
  token(
    'a bearer token in a command',
    mixed(40),
    (value) => `<pre>curl -H "Authorization: Bearer ${code(value)}"</pre>`,
  ),
  token('a key in an environment file', mixed(32), (value) => `<pre>SHOP_API_KEY=${code(value)}</pre>`),

  // Private keys and authenticator seeds
  token('a private key block', keyLines(), block(`RSA ${PRIVATE}`)),
  token('a private key in a textarea', keyLines(), (lines) =>
    drawn('textarea', 'rows=6')(armour(`OPENSSH ${PRIVATE}`, lines).join('\n')),
  ),
  token('a private key with an element for each line', keyLines(), (lines) =>
    armour(PRIVATE, lines.map(drawn('span')))
      .map((line) => `<div>${line}</div>`)
      .join(''),
  ),
  token('a PGP private key with line breaks', keyLines(), (lines) =>
    drawn('p')(armour(`PGP ${PRIVATE} BLOCK`, ['', ...lines]).join('<br>')),
  ),
  token(
    'an otpauth address',
    base32(32),
    (value) => `<p>otpauth://totp/Shop:ann?secret=${code(value)}&amp;issuer=Shop</p>`,
  ),

  // Known only by a label or a name
  token('a field labelled API key', hex(32), labelled('API key')),
  token('a field labelled Client secret', mixed(32), labelled('Client secret')),
  token('a UUID in a field labelled Access token', uuid(), labelled('Access token')),
  token('a field with an aria-label', mixed(24), input('aria-label="Personal access token"')),
  token('a field named api_key', hex(32), input('name=api_key')),
  token('a field named webhookSecret', mixed(24), input('name=webhookSecret')),
  token('a label in the same line', hex(32), after('API key:')),
  token('a label in a description list', mixed(40), defined('Secret access key')),
  token('a label in a table row', hex(32), (value) => `<table><tr><th>Auth token<td>${code(value)}</table>`),
  token('a label in the block before', mixed(32), (value) => `<div>Signing secret</div><div>${code(value)}</div>`),

  token(
    'a seed that its QR code repeats',
    base32(32),
    (value) =>
      `<img width=20 height=20 src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>" alt=${value}>${drawn('p')(`Or enter the secret: ${value}`)}`,
  ),
  token('a recovery key in brackets', `${upper(9)}7`, (value) =>
    drawn('p')(`Store your recovery key (${value}) safely.`),
  ),
  token('a key that is new', mixed(24), (value) => drawn('p')(`Your API key is now ${value}.`)),
  token(
    'a field with only words before it',
    mixed(40),
    (value) => `<div>Registration Token</div><div>${input('readonly')(value)}</div>`,
  ),

  // Recovery codes
  token(
    'recovery codes in a list',
    times(6, () => `${hex(5)}-${hex(5)}`),
    listed('Recovery codes'),
  ),
  token(
    'backup codes of digits',
    times(6, () => `${digits(4)} ${digits(4)}`),
    listed('Backup codes'),
  ),
  token(
    'recovery codes in a block',
    times(6, () => lower(10)),
    (values) => `<p>Save these recovery codes.</p>${drawn('pre')(values.join('\n'))}`,
  ),
  token(
    'recovery codes in a textarea',
    times(4, () => `${upper(4)}-${upper(4)}`),
    (values) => `<label>Recovery codes ${drawn('textarea', 'rows=4')(values.join('\n'))}</label>`,
  ),

  // Cards
  card('a card with no separator', ''),
  card('a card with spaces', ' ', '51'),
  card('a card with hyphens', '-'),
  card('a card with full stops', '.', '55'),
  card('a card with no-break spaces', '\u00a0'),
  card('a card with thin spaces', '\u2009'),
  card('a card with en dashes', '\u2013'),
  card('a card with spaced hyphens', ' - '),
  never('an American Express card', luhn('37', 15).replace(/(.{4})(.{6})/, '$1 $2 '), after('Paid with')),
  never(
    'a card in four boxes',
    luhn('4', 16),
    (value) => `<div style="display:flex;gap:8px">${fours(value).map(drawn('b')).join('')}</div>`,
  ),

  // Addresses of links
  inAddress('a token in a query', mixed(32), link('/confirm?token=*')),
  inAddress('an API key among parameters', hex(32), link('/feed?page=2&api_key=*&lang=en')),
  inAddress('a signature in a query', hex(64), link('/files/report.pdf?X-Amz-Signature=*')),
  inAddress('a token in a fragment', mixed(32), link('/back#access_token=*&expires_in=3600')),
  inAddress('a token in a reset path', mixed(32), link('/reset/*')),
  inAddress('a token in the middle of a path', hex(40), link('/password-reset/*/edit')),
  inAddress('a token in a sign-in link', lower(32), link('/magic-link/*')),
  inAddress('a known key under a harmless name', ['ghp', mixed(36)].join('_'), link('/import?q=*')),
  inAddress('a JSON web token in a path', jwt(), link('/go/*')),
  inAddress('a token in an address in a query', mixed(32), link('/login?next=%2Fconfirm%3Ftoken%3D*')),
  inAddress('a seed in an otpauth link', base32(32), link('otpauth://totp/Shop:ann?secret=*')),
];

const plain = kind({ isDrawn: true });
const plainAddress = kind({ isDrawn: false });

export const LOOK_ALIKES = [
  // Numbers
  plain('an order number', `114-${digits(7)}-${digits(7)}`, after('Order')),
  plain('an order number in fours', fours(luhn('4', 16, 3)).join(' '), after('Order')),
  plain('an invoice number', `INV-2031-${digits(6)}`, after('Invoice')),
  plain('a UPS tracking number', `1Z${upper(6)}${digits(10)}`, after('Tracking number:')),
  plain('a postal tracking number', `94001${digits(17)}`, after('Tracking number:')),
  plain('a phone number', '+1 415 555 0142', after('Call')),
  plain('an ISBN', '978-0-306-40615-7', after('ISBN')),
  plain('a time in milliseconds', luhn('17', 13), after('Created at')),
  plain('the end of a card', 'Visa ending in 7316', drawn('p')),

  // Hashes and ids
  plain('a commit hash', hex(40), after('Commit')),
  plain('a bare hash', hex(64)),
  plain('an image digest', `sha256:${hex(64)}`),
  plain('an integrity hash', `sha384-${mixed(64)}`),
  plain('a bare UUID', uuid()),
  plain('a request id', uuid(), defined('Request ID')),
  plain('a customer id', `cus_${mixed(14)}`),
  plain('a client id in a field', hex(20), labelled('Client ID')),
  plain('a Google client id', `${digits(12)}-${lower(32)}.apps.googleusercontent.com`, defined('Client ID')),
  plain('the id of a key', upper(10), defined('Key ID')),
  plain(
    'a list of commits',
    times(6, () => hex(10)),
    listed('Recent commits'),
  ),

  // Public halves
  plain('an SSH public key', `ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI${mixed(43)}`),
  plain('a public key block', keyLines(), block('PUBLIC KEY')),
  plain('a certificate', keyLines(), block('CERTIFICATE')),
  plain('a field labelled Public key', mixed(32), labelled('Public key')),
  plain('a publishable key', ['pk', 'live', mixed(24)].join('_'), defined('Publishable key')),
  plain('an SSH fingerprint', `SHA256:${mixed(43)}`, defined('Key fingerprint')),
  plain('a PGP fingerprint', fours(hex(40).toUpperCase()).join(' '), defined('Fingerprint')),

  // Words about secrets
  plain('a field called Token name', 'deploy-bot-2031', labelled('Token name')),
  plain('a field called Max tokens', '128000', labelled('Max tokens')),
  plain('a field called Keywords', 'oolong,sencha', labelled('Keywords')),
  plain('a field called Secretary', 'Ann Oakley', labelled('Secretary')),
  plain('an issue key', 'SHOP-48213', labelled('Issue key')),
  plain('the expiry of a token', '2031-04-17', defined('Token expires')),
  plain('a key that is not set', 'Not generated yet', after('API key:')),
  plain(
    'a placeholder in a command',
    'YOUR_API_KEY',
    (value) => `<pre>curl -H "Authorization: Bearer ${code(value)}"</pre>`,
  ),
  plain('a placeholder in an environment file', 'your-token-here', (value) => `<pre>SHOP_TOKEN=${code(value)}</pre>`),
  plain('a variable in code', 'process.env.SHOP_KEY', (value) => `<pre>const apiKey = ${code(value)};</pre>`),
  plain('prose about prefixes', 'Tokens start with ghp_ or sk_live_ and expire', drawn('p')),
  plain('a name that starts like a key', 'sk-learn-compatible-estimators-guide'),
  plain('advice on recovery codes', ['Print them out', 'Keep them offline', 'Use each once'], listed('Recovery codes')),

  plain('a source file under a telling folder', 'src/login/LoginFormContainerView2.tsx'),
  plain('a call in code', 'getAccessTokenFromCache', (value) => `<pre>const token = ${code(value)}();</pre>`),
  plain('a commit about a token', hex(16), defined('Fix token')),
  plain(
    'commits after one about codes',
    times(3, () => hex(7)),
    listed('Add backup codes'),
  ),
  plain('an order of tokens', `ORD${digits(8)}A7`, after('Your new token order has been placed, thank you.')),
  plain('a count of tokens', digits(8), labelled('Max tokens')),
  plain('help with passwords', 'Ask the front desk', drawn('textarea', 'aria-label="Password help"')),
  plain(
    'a form whose fields hide its methods',
    mixed(16),
    (value) => `<form class=value><input type=hidden name=closest>${value}</form>`,
  ),

  // Codes to share
  plain('a coupon code', 'SPRING-25-OFF', labelled('Coupon code')),
  plain(
    'a list of coupon codes',
    times(4, () => `${upper(4)}-${upper(4)}`),
    listed('Coupon codes'),
  ),
  plain('a booking reference', 'K7QX2M', after('Booking reference:')),

  // Sharp text
  plain('a filter that is no blur', mixed(14), drawn('span', 'style="filter:blur(0) saturate(1.1)"')),
  plain('text on frosted glass', mixed(14), drawn('div', 'style="backdrop-filter:blur(8px)"')),
  plain('text with a soft shadow', mixed(14), drawn('span', 'style="text-shadow:0 0 8px #999"')),

  // Addresses of links
  plainAddress('a document id in a link', `1${mixed(43)}`, link('/document/d/*/edit')),
  plainAddress('a commit in a link', hex(40), link('/shop/tea/commit/*')),
  plainAddress('a UUID in a link', uuid(), link('/orders/*')),
  plainAddress('a video id in a query', mixed(11), link('/watch?v=*')),
  plainAddress('a client id in a query', hex(20), link('/authorize?client_id=*')),
  plainAddress('a help page under reset', 'how-to-choose-a-new-password', link('/help/reset/*')),
  plainAddress('a section in a fragment', 'creating-an-access-token', link('/docs#*')),
];

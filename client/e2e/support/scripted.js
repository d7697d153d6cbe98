// The real host, with a script in the browser's place.
import { spawn } from 'node:child_process';
import path from 'node:path';
import { LINK_VERSION } from '../../../extension/background/access/calls.js';
import { bin } from './programs.js';
import { until } from './until.js';

export function frame(text) {
  const body = Buffer.from(text);
  return Buffer.concat([Buffer.from(new Uint32Array([body.length]).buffer), body]);
}

export async function scriptedBrowser(tools, operations, greeting = {}, command = [path.join(bin, 'bridge')]) {
  const child = spawn(command[0], [...command.slice(1), 'chrome-extension://eelidjchkbegfolhljbooejeacdckhgi/'], {
    env: tools.env,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const exited = new Promise((resolve) => child.once('close', resolve));
  const send = (message) => child.stdin.write(frame(JSON.stringify(message)));
  const heard = [];
  let buffer = Buffer.alloc(0);
  child.stdin.on('error', () => {});
  child.stdout.on('data', (chunk) => {
    buffer = Buffer.concat([buffer, chunk]);
    while (buffer.length >= 4 && buffer.length >= 4 + buffer.readUInt32LE()) {
      const message = JSON.parse(buffer.subarray(4, 4 + buffer.readUInt32LE()));
      buffer = buffer.subarray(4 + buffer.readUInt32LE());
      heard.push(message);
      if (message.operation)
        Promise.resolve(operations[message.operation]?.(message.args) ?? {}).then((result) =>
          send({ id: message.id, result }),
        );
    }
  });
  send({
    event: 'hello',
    link: LINK_VERSION,
    version: '0',
    profile: 'scripted',
    browser: 'chromium',
    run: 'abcd',
    ...greeting,
  });
  await until(() => heard.some((message) => message.welcome), 60_000);
  return { child, exited, heard, unframed: () => buffer.length, stop: () => child.stdin.end() && exited };
}

/** The status of a browser in which a site is granted. */
export const GRANTED = {
  profile: 'scripted',
  browser: 'chromium',
  version: '0',
  extensionVersion: '0',
  stopped: false,
  enabled: true,
  denied: [],
  abilities: [],
  grants: [{ site: 'a.test', permissions: ['read'], span: 'always' }],
};

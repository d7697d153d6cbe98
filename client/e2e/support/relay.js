// A relay from one home to another.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import path from 'node:path';
import { bin } from './programs.js';

/** A shell command, with a line such as a login script prints. */
export const farEnd = (far) => `echo Welcome; BRIDGE_HOME=${far.home} exec ${path.join(bin, 'bridge-client')} relay`;

export async function relay(t, near, ...command) {
  const running = near.client('relay', '--', ...command);
  t.after(() => running.child.kill());
  assert.match(
    await Promise.race([once(running.child.stdout, 'data').then(String), running.then(({ all }) => all)]),
    /^ready/,
  );
  return { child: running.child, ended: running };
}

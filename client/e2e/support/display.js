import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { which } from './programs.js';

/** A virtual screen of its own, on no TCP port. */
export async function startDisplay() {
  const child = spawn(which('Xvfb'), ['-displayfd', '1', '-screen', '0', '1400x1000x24', '-nolisten', 'tcp'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const [number] = await once(child.stdout, 'data');
  return { DISPLAY: `:${String(number).trim()}`, stop: () => child.kill() };
}

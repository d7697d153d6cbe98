// What Linux says about processes.
import fs from 'node:fs';

function read(file) {
  try {
    return fs.readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}

const stat = (pid) => read(`/proc/${pid}/stat`).split(') ').at(-1).split(' ');
export const isAlive = (pid) => !['', 'Z'].includes(stat(pid)[0]);
export const commandOf = (pid) => read(`/proc/${pid}/cmdline`).replaceAll('\0', ' ');
const memoryMb = (pid, field) => Number(read(`/proc/${pid}/status`).match(`${field}:\\s*(\\d+)`)[1]) / 1024;
export const residentMb = (pid) => memoryMb(pid, 'VmRSS');
/** Less the program's code, of which the system decides how much is resident. */
export const heapMb = (pid) => memoryMb(pid, 'RssAnon');
export const peakMb = (pid) => memoryMb(pid, 'VmHWM');
export const cpuTicks = (pid) => Number(stat(pid)[11]) + Number(stat(pid)[12]);

/** A process and all that it started. */
export function descendants(root) {
  const parents = fs
    .readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => [Number(pid), Number(stat(pid)[1])]);
  const found = [root];
  for (const pid of found) found.push(...parents.filter(([, parent]) => parent === pid).map(([child]) => child));
  return found;
}

export function listeningPorts(pids) {
  const held = pids.flatMap((pid) => {
    const descriptors = isAlive(pid) ? fs.readdirSync(`/proc/${pid}/fd`) : [];
    return descriptors.flatMap((fd) => {
      try {
        return fs.readlinkSync(`/proc/${pid}/fd/${fd}`);
      } catch {
        return [];
      }
    });
  });
  const rows = ['tcp', 'tcp6']
    .flatMap((table) => read(`/proc/net/${table}`).split('\n'))
    .map((row) => row.trim().split(/\s+/));
  return rows
    .filter((row) => row[3] === '0A' && held.includes(`socket:[${row[9]}]`))
    .map((row) => Number.parseInt(row[1].split(':')[1], 16));
}

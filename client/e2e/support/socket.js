// A client that speaks the socket protocol itself.
import { once } from 'node:events';
import net from 'node:net';
import readline from 'node:readline';

export async function dial(path, agent = 'raw') {
  const socket = net.connect(path).on('error', () => {});
  await once(socket, 'connect');
  const lines = readline
    .createInterface({ input: socket })
    .on('error', () => {})
    [Symbol.asyncIterator]();
  const next = async () => JSON.parse((await lines.next()).value ?? 'null');
  let calls = 0;
  const send = (line) => {
    socket.write(line);
    socket.write('\n');
    return next();
  };
  const call = (method, params, id = ++calls) => send(JSON.stringify({ jsonrpc: '2.0', id, method, params }));
  const greeting = agent ? await call('hello', { protocol: 1, agent }) : null;
  return { socket, send, call, next, greeting };
}

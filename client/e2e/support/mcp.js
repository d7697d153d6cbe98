import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { bin } from './programs.js';

/** The MCP server on a home, until the test ends. Returns what calls a tool. */
export async function connectMcp(t, { env, cwd }, ...flags) {
  const client = new Client({ name: 'Test Agent', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: path.join(bin, 'bridge-client'), args: ['mcp', ...flags], env, cwd }),
  );
  t.after(() => client.close());
  async function call(name, args) {
    const { content, isError, structuredContent } = await client.callTool({ name, arguments: args });
    return { ...content[0], isError, structuredContent };
  }
  return Object.assign(call, { client, tools: async () => (await client.listTools()).tools });
}

// Lists what other programs can rely on: commands, flags, socket methods, JSON fields, error codes and MCP arguments.
// Run as a program, it prints the list for the binaries in BRIDGE_BIN.
import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { bin, exec, programs, scratch } from './programs.js';

async function commandLine(program, ...words) {
  const { out } = await exec(path.join(bin, program), [...words, '--help']);
  const name = [program, ...words].join(' ');
  const positionals =
    out.match(/^Usage: (.*)/m)[1].match(/(?<!--\S+ )(<[A-Z]+>|\[(?!OPTIONS)[A-Z]+\])(\.\.\.)?/g) ?? [];
  const flags = [...out.matchAll(/^ +(?:(-\w), )?(--[\w-]+)( <)?/gm)].flatMap(([, short, long, takesValue]) =>
    [short ?? [], long].flat().map((flag) => (takesValue ? `${flag} VALUE` : flag)),
  );
  const listed = [...out.matchAll(/\[possible values: ([^\]]+)\]/g)].flatMap(([, values]) => values.split(/,\s+/));
  const explained = [...out.matchAll(/^ +- ([\w-]+):/gm)].map(([, value]) => value);
  const commands = out.match(/^Commands:\n([\s\S]*?)\n\n/m)?.[1] ?? '';
  const subcommands = [...commands.matchAll(/^ {2}(?!help)([\w-]+)|\[alias(?:es)?: (\w+)\]/gm)];
  const inner = await Promise.all(subcommands.map(([, command, alias]) => commandLine(program, command ?? alias)));
  return [
    ...positionals.map((argument, at) => `${name} argument ${at + 1} ${argument}`),
    ...flags.map((flag) => `${name} ${flag}`),
    ...[...listed, ...explained].map((value) => `${name} value ${value}`),
    ...inner.flat(),
  ];
}

/** An optional input is listed twice, so that making it required removes a line. */
function fields(schema, name, { definitions = {}, isInput }) {
  const inner = (part, innerName = name) => fields(part, innerName, { definitions, isInput });
  if (schema.$ref) return inner(definitions[schema.$ref.split('/').at(-1)]);
  const choices = [schema.enum ?? [], schema.const ?? []].flat().filter((choice) => choice !== null);
  const types = [schema.type ?? []].flat().filter((type) => type !== 'null');
  const properties = Object.entries(schema.properties ?? {}).flatMap(([key, part]) => [
    ...inner(part, `${name}.${key}`),
    ...(isInput && !schema.required?.includes(key) ? [`${name}.${key} optional`] : []),
  ]);
  return [
    ...(schema === true ? [`${name} any`] : types.map((type) => `${name} ${type}`)),
    ...choices.map((choice) => `${name} = ${choice}`),
    ...properties,
    ...(schema.items ? inner(schema.items, `${name}[]`) : []),
    ...(schema.anyOf ?? schema.oneOf ?? []).flatMap((part) => inner(part)),
    ...(schema.description && !schema.type && !schema.anyOf && !schema.oneOf ? [`${name} any`] : []),
  ];
}

async function socket({ client }) {
  const definitions = (await client('schema')).json.$defs;
  const methods = definitions.Request.oneOf.flatMap(({ properties: { method, params } }) =>
    fields(params, `socket ${method.const}`, { definitions, isInput: true }),
  );
  return [...methods, ...fields(definitions.Reply, 'reply', { definitions })];
}

async function mcp({ env }) {
  const client = new Client({ name: 'surface', version: '1' });
  await client.connect(new StdioClientTransport({ command: path.join(bin, 'bridge-client'), args: ['mcp'], env }));
  const { tools } = await client.listTools().finally(() => client.close());
  return tools.flatMap(({ name, inputSchema }) => fields(inputSchema, `mcp ${name}`, { isInput: true }));
}

/** The JSON that no schema describes. */
async function otherJson({ bridge, client }) {
  const keys = (name, value) => Object.keys(value).map((key) => `${name}.${key}`);
  const doctor = (await bridge('doctor', '--json')).json;
  return [
    ...keys('doctor', doctor),
    ...doctor.checks.flatMap((check) => keys('doctor.checks[]', check)),
    ...keys('batch', (await client('batch', '--json', { input: 'tabs' })).json),
    ...keys('error', (await client('tabs', '--json')).json),
  ];
}

export async function publicSurface() {
  const tools = programs(scratch(), { HOME: scratch() });
  const parts = [commandLine('bridge'), commandLine('bridge-client'), socket(tools), mcp(tools), otherJson(tools)];
  return [...new Set((await Promise.all(parts)).flat())].sort();
}

if (process.argv[1] === import.meta.filename) console.log((await publicSurface()).join('\n'));

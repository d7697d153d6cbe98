// Usage: link_schema | node generate-link.js FOLDER. Writes the extension's side of the link into FOLDER: link.d.ts
// with its types, and background/access/calls.js with what the gate enforces.
import fs from 'node:fs';
import path from 'node:path';
import { compile } from 'json-schema-to-typescript';

const { version, calls, gestures, definitions } = JSON.parse(fs.readFileSync(0, 'utf8'));
const BANNER = '// Generated from host/src/link by install-scripts/generate.sh.';
const nameOf = ({ $ref }) => $ref.split('/').at(-1);

/** The kinds of value that a schema allows, with references and unions resolved. */
function alternatives(schema) {
  if (schema.structural) return [schema];
  if (schema.$ref) return alternatives(definitions[nameOf(schema)]);
  return (schema.anyOf ?? schema.oneOf ?? schema.allOf)?.flatMap(alternatives) ?? [schema];
}

/** A `Shape` (see extension/types.d.ts), or undefined if all is to be redacted. In a union, all must agree. */
function shapeOf(...schemas) {
  const all = schemas
    .flatMap(alternatives)
    .filter(({ type }) => !/^(null|,|boolean|integer|number)+$/.test(type ?? ''));
  const isFixed = (schema) => schema.structural || schema.enum || schema.const;
  if (!all.length) return undefined;
  if (all.every(isFixed)) return 'structural';
  if (all.some(({ type }) => !type)) return 'untyped';
  const [first] = all;
  if (all.length === 1 && first.contentSchema) return { json: shapeOf(first.contentSchema) ?? {} };
  if (all.length === 1 && first.items && !Array.isArray(first.items)) return shapeOf(first.items);
  const members = all.flatMap(({ properties, items }) =>
    Object.entries(properties ?? (Array.isArray(items) ? items : {})),
  );
  const fields = [...new Set(members.map(([key]) => key))]
    .map((key) => [key, shapeOf(...members.filter(([other]) => other === key).map(([, member]) => member))])
    .filter(([, shape]) => shape);
  if (!fields.length) return undefined;
  return { [first.items ? 'items' : 'fields']: Object.fromEntries(fields) };
}

const literal = (value) =>
  JSON.stringify(value, null, 1)
    .replace(/"(\w+)":/g, '$1:')
    .replaceAll('"', "'")
    .replace(/(?<=\[)\s+|\s+(?=\])/g, '')
    .replace(/\s+/g, ' ');
const table = (rows) => `{\n${rows.map(([key, value]) => `  ${key}: ${literal(value)},\n`).join('')}}`;

const rules = calls.map(({ name, needs, sendsInput, isTraffic, disturbs }) => [
  name,
  { needs, sendsInput: sendsInput || undefined, isTraffic: isTraffic || undefined, disturbs: disturbs || undefined },
]);
const shapes = [...calls, { name: 'refusal', result: definitions.Refusal }]
  .map(({ name, result }) => [name, shapeOf(result)])
  .filter(([, shape]) => shape);
const gate = `${BANNER}

export const LINK_VERSION = ${version};

/** @type {Link.Permission[]} */
export const PERMISSIONS = ${literal(definitions.Permission.enum)};

/** What each call needs. One that is not listed is refused. @type {Record<Link.CallName, CallRule>} */
export const CALLS = ${table(rules)};

/** What each input needs on its document. @type {Record<Link.Gesture['kind'], Link.Permission[]>} */
export const GESTURES = ${table(Object.entries(gestures))};

/** The parts of results that are not redacted. @type {Partial<Record<Link.CallName | 'refusal', Shape>>} */
export const SHAPES = ${table(shapes)};
`;

const options = {
  bannerComment: '',
  additionalProperties: false,
  unreachableDefinitions: true,
  style: { printWidth: 120, singleQuote: true, bracketSpacing: true },
};
const declared = await compile({ type: 'object', definitions }, 'Schema', options);
const pairs = calls.map(
  ({ name, args, result, needs, sendsInput }) =>
    `  ${name}: { args: ${nameOf(args)}; result: ${nameOf(result)}; needs: ${needs.map(({ on }) => `'${on}'`).join(' | ')}; sendsInput: ${sendsInput} };\n`,
);
const body = `interface Calls {\n${pairs.join('')}}\ntype CallName = keyof Calls;\n${declared}`
  .replaceAll('export ', '')
  .replace('interface Schema {}\n', '')
  .replace(/^ \*\n(?= \* This interface was ref)|^ \* This interface was referenced by.*\n.*\n/gm, '')
  .replaceAll('/**\n */\n', '');
const types = `${BANNER}\n\ndeclare namespace Link {\n${body.replace(/^(?=.)/gm, '  ')}}\n`;

for (const [name, text] of [
  ['link.d.ts', types],
  ['background/access/calls.js', gate],
]) {
  const file = path.join(process.argv[2], name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}

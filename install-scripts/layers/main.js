// Usage: node main.js, from the project's root. Fails if any file breaks the rules of rules.js.
import fs from 'node:fs';
import { PAGE_SCRIPTS } from '../../extension/background/browser/page-scripts.js';
import { layerFaults } from './rules.js';

const files = ['host/src', 'host/protocol/src', 'client/src', 'extension'].flatMap((folder) =>
  fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => `${folder}/${name}`),
);
const sources = files.filter((file) => /\.(rs|js)$/.test(file));
const faults = layerFaults(
  new Map(sources.map((file) => [file, fs.readFileSync(file, 'utf8')])),
  PAGE_SCRIPTS.map((file) => `extension${file}`),
);
for (const fault of faults) console.error(fault);
process.exitCode = faults.length ? 1 : 0;

// The layers of the code: imports run only downward, no files form a cycle, and few may use the browser's strong interfaces.
import { readScript } from './javascript.js';
import { rustImports } from './rust.js';

/** From the top. A file belongs to the longest prefix that it has, and may use its layer and those after it. */
const LAYERS = [
  ['', 'setup/', 'server/', 'ops/', 'link/', 'action/', 'page/', 'pdf.rs', 'support.rs'].map(
    (name) => `host/src/${name}`,
  ),
  [
    ...['', 'operations/', 'guard/', 'workbench/', 'browser/', 'access/', 'base/'].map((name) => `background/${name}`),
    ...['page/', 'page/inspect/', 'page/input/', 'page/trace/', 'page/read/', 'shared/'],
  ].map((name) => `extension/${name}`),
];
/** Each folder that may be imported from outside only through one file. */
const INTERFACES = { 'extension/background/workbench/': 'index.js', 'extension/background/guard/': 'index.js' };
/** Where each interface may be used. `*` is `chrome` itself, passed on or indexed by a variable. */
const RESTRICTED = {
  'extension/background/browser/': /^(scripting|debugger|declarativeNetRequest|captureVisibleTab|captureTab|\*)$/,
  'extension/background/access/store.js': /^indexedDB$/,
};
const CRATES = ['host/src/', 'host/protocol/src/', 'client/src/'];

/** @type {(layers: string[], file: string) => number} */
const layerOf = (layers, file) =>
  layers.indexOf(layers.filter((prefix) => file.startsWith(prefix)).sort((a, b) => b.length - a.length)[0]);

/** @type {(file: string, used: string) => string | undefined} */
function importFault(file, used) {
  for (const layers of LAYERS) {
    const [from, to] = [layerOf(layers, file), layerOf(layers, used)];
    if (from < 0 !== to < 0 || to < from) return `${file} uses ${used}, which is not in a layer below it`;
  }
  for (const [folder, entry] of Object.entries(INTERFACES))
    if (used.startsWith(folder) && used !== folder + entry && !file.startsWith(folder))
      return `${file} uses ${used}, but only ${folder + entry} is for use from outside`;
}

/** @type {(graph: Map<string, string[]>) => string[]} */
function cycles(graph) {
  const done = new Set();
  /** @type {(file: string, trail: string[]) => string[]} */
  function follow(file, trail) {
    if (trail.includes(file)) return [`a cycle: ${[...trail.slice(trail.indexOf(file)), file].join(' → ')}`];
    if (done.has(file)) return [];
    done.add(file);
    return (graph.get(file) ?? []).flatMap((used) => follow(used, [...trail, file]));
  }
  return [...graph.keys()].flatMap((file) => follow(file, []));
}

/**
 * Every breach of the rules. `injected` lists the page scripts in the order in which they load.
 * @type {(sources: Map<string, string>, injected: string[]) => string[]}
 */
export function layerFaults(sources, injected) {
  /** @type {Map<string, string[]>} */
  const graph = new Map();
  const faults = [];
  for (const crate of CRATES) {
    const files = [...sources].filter(([file]) => file.startsWith(crate) && file.endsWith('.rs'));
    for (const [file, used] of rustImports(new Map(files.map(([file, text]) => [file.slice(crate.length), text]))))
      graph.set(
        crate + file,
        used.map((other) => crate + other),
      );
  }
  const scripts = [...sources]
    .filter(([file]) => /^extension\/.*\.js$/.test(file))
    .map(([file, text]) => ({ file, ...readScript(file, text) }));
  for (const { file, imports, bridge, interfaces } of scripts) {
    const shared = scripts.filter((other) => other.file !== file && bridge.includes(other.defines ?? ''));
    const siblings = injected.includes(file) ? shared.map((other) => other.file) : [];
    graph.set(file, [...imports, ...siblings]);
    for (const used of siblings)
      if (!injected.slice(0, injected.indexOf(file)).includes(used))
        faults.push(`${file} uses ${used}, which is not loaded before it`);
    for (const [home, names] of Object.entries(RESTRICTED))
      for (const name of new Set(interfaces))
        if (names.test(name) && !file.startsWith(home)) faults.push(`${file} uses ${name}, which only ${home} may`);
  }
  for (const [file, used] of graph) faults.push(...used.flatMap((other) => importFault(file, other) ?? []));
  return [...faults, ...cycles(graph)];
}

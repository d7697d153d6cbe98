// Which Rust file uses which, read from its paths. Tests are left out, and re-exports are followed to the definition.
import path from 'node:path';

const NOT_CODE = /\/\/.*|r#"[\s\S]*?"#|'"'|"(?:[^"\\]|\\[\s\S])*"/g;
const USE = /\b(pub(?:\(\w+\))? )?use ([^;]+);/g;

/** Spells out a use tree: `a::{b, c::d}` gives `a::b` and `a::c::d`. @type {(tree: string) => string[]} */
function flatten(tree) {
  const innermost = /([\w:]*)\{([^{}]*)\}/;
  const [group, prefix, items] = tree.match(innermost) ?? [];
  if (!group) return tree.split(',').flatMap((item) => item.trim().replace(/::self$| as \w+$/, '') || []);
  return flatten(tree.replace(group, () => `${flatten(items).map((item) => prefix + item)}`));
}

/** @type {(sources: Map<string, string>) => Map<string, string[]>} The files of one crate, by their paths in `src/`. */
export function rustImports(sources) {
  /** @type {Map<string, { file: string, code: string }>} */
  const modules = new Map();
  for (const [file, text] of sources) {
    const name = file.replace(/(^|\/)(mod|lib|main)\.rs$|\.rs$/, '');
    const isTest = /(^|\/)(tests|sketch|fuzz_input)\.rs$/.test(file);
    const isBesideLibrary = file.startsWith('bin/');
    const code = text.replace(NOT_CODE, '').replace(/^#\[cfg\((all\()?test\b.*\nmod \w+ \{[\s\S]*/m, '');
    if (!isTest && !isBesideLibrary) modules.set(name, { file, code });
  }

  /** @type {(from: string, onlyPublic?: boolean) => string[]} */
  const usesIn = (from, onlyPublic = false) =>
    [...(modules.get(from)?.code ?? '').matchAll(USE)].flatMap(([, isPublic, tree]) =>
      isPublic || !onlyPublic ? flatten(tree) : [],
    );

  /** The module that defines what a path names; undefined outside the crate. @type {(from: string, named: string) => string | undefined} */
  function resolve(from, named) {
    let at = from;
    for (const [index, segment] of named.split('::').entries()) {
      const child = path.posix.join(at, segment);
      if (segment === 'crate') at = '';
      else if (segment === 'super') at = at.split('/').slice(0, -1).join('/');
      else if (modules.has(child)) at = child;
      else if (segment !== 'self') {
        if (index === 0) return undefined;
        const exports = usesIn(at).filter((other) => other !== named || at !== from);
        const exact = exports.find((other) => other.endsWith(`::${segment}`));
        if (exact) return resolve(at, exact);
        const declares = new RegExp(`^pub \\w+ ${segment}\\b`, 'm');
        const homes = exports.flatMap((other) => (other.endsWith('::*') && resolve(at, other.slice(0, -3))) || []);
        return homes.find((home) => declares.test(modules.get(home)?.code ?? '')) ?? at;
      }
    }
    return at;
  }

  return new Map(
    [...modules].map(([name, { file, code }]) => {
      const inline = code.replace(USE, '').match(/\b[a-z_]+(::\w+)+/g) ?? [];
      const exported = usesIn(name, true);
      const used = [...usesIn(name).filter((named) => !exported.includes(named)), ...inline];
      const files = used.flatMap((named) => modules.get(resolve(name, named) ?? name)?.file ?? []);
      return [file, [...new Set(files)].filter((other) => other !== file)];
    }),
  );
}

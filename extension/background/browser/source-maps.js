// Getting a script's source map for the host, which decodes it. The sources' own text stays here.
import { bodyOf, fetchAdmitted } from './fetching.js';

const LARGEST = 32 << 20;

/** Only the names of the sources are text, so they are given apart, to be redacted. @type {(json: string, base: string) => Link.ScriptMap} */
function withoutTexts(json, base) {
  /** @type {string[]} */
  const sources = [];
  /** @type {(map: any) => object} */
  function stripped({ sections, mappings, names = [], sources: own = [], sourceRoot }) {
    if (sections)
      return {
        sections: sections.map((/** @type {any} */ { offset, map }) => ({
          offset: { line: Number(offset.line), column: Number(offset.column) },
          map: stripped(map),
        })),
      };
    const root = sourceRoot ? sourceRoot.replace(/\/?$/, '/') : '';
    const place = (/** @type {string} */ source) => URL.parse(root + source, base)?.href ?? String(source);
    return {
      mappings: String(mappings),
      names: names.map(() => ''),
      sources: own.map((/** @type {string} */ source) => String(sources.push(place(source).slice(0, 300)) - 1)),
    };
  }
  return { json: JSON.stringify(stripped(JSON.parse(json.replace(/^\)\]\}'.*/, '')))), sources };
}

/**
 * A map that is a file of its own is fetched only from the script's origin, and only if `mayFetch`.
 * @type {(script: { url: string, mapUrl: string }, mayFetch: boolean, job: Job) => Promise<Link.ScriptMap>}
 */
export async function sourceMapOf({ url, mapUrl }, mayFetch, job) {
  if (mapUrl.startsWith('data:')) return withoutTexts(await (await bodyOf(await fetch(mapUrl), LARGEST)).text(), url);
  const admit = (/** @type {string} */ address) => {
    if (!mayFetch || new URL(address).origin !== new URL(url).origin) throw new Error('not a map to fetch');
    job.require(address, 'inspect');
  };
  const response = await fetchAdmitted(new URL(mapUrl, url).href, admit, job.signal);
  return withoutTexts(await (await bodyOf(response, LARGEST)).text(), response.url);
}

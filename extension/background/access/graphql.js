// Tells a GraphQL query, which is a read, from every other write.

const TOKEN =
  /[\s,]+|#[^\n\r]*|"""(?:\\"""|[\s\S])*?"""|"(?:\\.|[^"\\\n\r])*"|[A-Za-z_]\w*|-?\d[\w.+-]*|\.\.\.|[!$&():=@[\]{|}]/gy;
const CLOSERS = new Map([
  ['{', '}'],
  ['(', ')'],
  ['[', ']'],
]);

/** Whether a document is made of queries and their fragments alone. @type {(source: unknown) => boolean} */
function hasOnlyQueries(source) {
  if (typeof source !== 'string') return false;
  const all = source.match(TOKEN) ?? [];
  if (all.join('') !== source) return false;
  /** @type {(string | undefined)[]} */
  const open = [];
  let [isBetween, hasQuery] = [true, false];
  for (const token of all.filter((one) => !/^[\s,#]/.test(one))) {
    if (isBetween && !['query', 'fragment', '{'].includes(token)) return false;
    // No server takes these for a name, unless it reads the document otherwise than this does.
    if (!open.length && /^(mutation$|subscription$|")/.test(token)) return false;
    hasQuery ||= isBetween && token !== 'fragment';
    if (CLOSERS.has(token)) open.push(CLOSERS.get(token));
    else if (/^[})\]]$/.test(token) && open.pop() !== token) return false;
    isBetween = token === '}' && !open.length;
  }
  return isBetween && hasQuery;
}

/** Any other key could make the request something else. @type {(operation: any) => boolean} */
const isQuery = (operation) =>
  hasOnlyQueries(operation?.query) &&
  Object.keys(operation).every((key) => ['query', 'variables', 'operationName', 'extensions'].includes(key));

/** @type {(write: Write) => boolean} */
export function isGraphqlQuery({ kind, method, url, type = '', text = '', unshown, override }) {
  // Many servers let the address's operation win over the body's.
  if (unshown || override || /[?&](query|\w*id|extensions|_?method|action)=/i.test(url)) return false;
  if (kind !== 'message' && method !== 'POST') return false;
  if (/^application\/graphql\s*(;|$)/i.test(type)) return hasOnlyQueries(text);
  if (/form/i.test(type)) return false;
  try {
    const body = JSON.parse(text);
    const operations = kind === 'message' ? [/^(subscribe|start)$/.test(body.type) && body.payload] : [body].flat();
    // Of two equal keys, a server may take the first.
    const queries = text.match(/"query"\s*:\s*"\s*(?:\\n\s*)*mutation\b/);
    return !queries && operations.length > 0 && operations.every(isQuery);
  } catch {
    return false;
  }
}

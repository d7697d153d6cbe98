// The file that a document is, or that an element stands for.
Bridge.files = (() => {
  const { dom } = Bridge;
  /** It leaves the page in one message. */
  const LARGEST_BLOB = 32 << 20;

  const isPdf = () => document.contentType === 'application/pdf';

  /** @type {PageHandlers['source']} */
  function source({ id }) {
    if (id === null) return { url: location.href, mime: document.contentType };
    const element = dom.elementOf(dom.living(id));
    const inner = element.querySelectorAll('a[href], img');
    const holder = [element, dom.closest(element, 'a[href]'), inner.length === 1 && inner[0]].find(
      (one) => one && dom.matches(one, 'a[href], area[href], img, video, audio, iframe, embed, object'),
    );
    const url = ['currentSrc', 'href', 'src', 'data'].map((name) => Reflect.get(holder || {}, name)).find(Boolean);
    if (typeof url !== 'string')
      throw new dom.Refusal('wrong_target', 'is no link or image; if it starts a download, click it and save that');
    return { url, frame: dom.isFrame(element) ? Bridge.frames.describe(element) : undefined };
  }

  /** @type {PageHandlers['blob']} */
  async function blob({ url, limit }) {
    const response = await fetch(url).catch(() =>
      Promise.reject(new dom.Refusal('not_found', 'has a file that the page has let go')),
    );
    const [file, most] = [await response.blob(), Math.min(limit, LARGEST_BLOB)];
    if (file.size > most) throw new dom.Refusal('too_large', `has a file of the page's own over ${most / 2 ** 20} MiB`);
    const reader = new FileReader();
    await new Promise((resolve) => Object.assign(reader, { onloadend: resolve }).readAsDataURL(file));
    return { address: String(reader.result) };
  }

  return { isPdf, source, blob };
})();

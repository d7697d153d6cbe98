// What may leave the browser as a file, and so unmasked. Whatever a tab would show as text is read, not saved.
const PAGE = /^(text\/html|application\/xhtml\+xml|multipart\/)/;
const ANSWER = /[/+-](json|ndjson|jsonl|xml|javascript|ecmascript|yaml|graphql|urlencoded)\b|^text\/|^$/;
/** These are text too, but no page shows them. */
const DOCUMENT = /^(text\/(csv|tab-separated-values|calendar|(x-)?vcard|rtf)|image\/svg\+xml)$/;

/** @type {(contentType?: string | null) => string} */
export const mimeOf = (contentType) => (contentType ?? '').split(/[;,]/)[0].trim().toLowerCase().slice(0, 100);

/** `isMeant`: the site says that it is a file to keep. @type {(mime: string, isMeant: boolean) => boolean} */
export const isFile = (mime, isMeant) => !PAGE.test(mime) && (isMeant || DOCUMENT.test(mime) || !ANSWER.test(mime));

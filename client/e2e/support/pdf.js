// Small PDFs, made for each test.
import zlib from 'node:zlib';

const text = (lines) => `BT /F 12 Tf 72 740 Td 16 TL ${lines.map((line) => `(${line}) '`).join(' ')} ET`;

/** Each page is a list of lines, a content stream, or the deflated bytes of one. */
export function pdf(pages, { trailer = '', fields = [] } = {}) {
  const form = `/AcroForm << /Fields [${fields.map((_, at) => `${4 + 2 * pages.length + at} 0 R`).join(' ')}] >>`;
  const objects = [
    `<< /Type /Catalog /Pages 2 0 R ${form} >>`,
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, at) => `${4 + 2 * at} 0 R`).join(' ')}] >>`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>',
    ...pages.flatMap((page, at) => {
      const stream = Buffer.isBuffer(page) ? page : zlib.deflateSync(Array.isArray(page) ? text(page) : page);
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F 3 0 R >> >> /Contents ${5 + 2 * at} 0 R >>`,
        `<< /Length ${stream.length} /Filter /FlateDecode >>\nstream\n${stream.toString('latin1')}\nendstream`,
      ];
    }),
    ...fields.map((field) => `<< /FT /Tx ${field} >>`),
    ...(trailer ? [trailer] : []),
  ];
  let file = '%PDF-1.4\n';
  const offsets = objects.map((object, at) => {
    const { length } = file;
    file += `${at + 1} 0 obj\n${object}\nendobj\n`;
    return `${String(length).padStart(10, '0')} 00000 n \n`;
  });
  const encrypt = trailer ? `/Encrypt ${objects.length} 0 R /ID [<00> <00>]` : '';
  file += `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n${offsets.join('')}trailer\n<< /Size ${objects.length + 1} /Root 1 0 R ${encrypt} >>\nstartxref\n${file.length}\n%%EOF`;
  return { body: Buffer.from(file, 'latin1'), headers: { 'content-type': 'application/pdf' } };
}

/** No password fits its hashes. */
export const encryptedPdf = () =>
  pdf([['Hidden']], {
    trailer: `<< /Filter /Standard /V 1 /R 2 /P -4 /O <${'ab'.repeat(32)}> /U <${'cd'.repeat(32)}> >>`,
  });

// Leaves out the rows at both ends of a reading that the host has from the one before. It comes after redaction, so
// the host rebuilds exactly what the gate let through.

/** @type {{ serial: number, lines: string[] }} */
let last = { serial: 0, lines: [] };

/** `since` is the serial of the reading that the host has. @type {(reading: Link.Reading, since: number) => void} */
export function abridge(reading, since) {
  const [top] = reading.documents;
  const [lines, earlier] = [top.rows.split('\n'), since === last.serial ? last.lines : []];
  last = { serial: last.serial + 1, lines };
  const most = Math.min(lines.length, earlier.length);
  let [leading, trailing] = [0, 0];
  while (leading < most && lines[leading] === earlier[leading]) leading++;
  while (leading + trailing < most && lines.at(-1 - trailing) === earlier.at(-1 - trailing)) trailing++;
  top.rows = lines.slice(leading, lines.length - trailing).join('\n');
  reading.abridged = { serial: last.serial, leading, trailing };
}

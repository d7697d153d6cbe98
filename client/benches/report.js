// Writes figures into docs/performance.md, between its markers, and draws the plot.
import fs from 'node:fs';
import path from 'node:path';
import { root } from '../e2e/support/programs.js';

export function writeTable(name, head, rows) {
  const table = [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
  const file = path.join(root, 'docs/performance.md');
  const section = new RegExp(`(?<=<!-- ${name} -->\n)[^]*?(?=<!-- end -->)`);
  fs.writeFileSync(
    file,
    fs.readFileSync(file, 'utf8').replace(section, () => `${table}\n`),
  );
  console.log(`${table}\n`);
}

/** One bar a measure, as a share of the peer's. */
export function writePlot(ratios) {
  const [left, top, pitch] = [370, 34, 28];
  const unit = 280 / Math.max(1, ...ratios.map(([, ratio]) => ratio));
  const height = top + pitch * ratios.length + 6;
  const bars = ratios.map(([label, ratio], at) => {
    const [y, width] = [top + pitch * at, Math.round(ratio * unit)];
    return `<text x="${left - 10}" y="${y + 14}" text-anchor="end">${label}</text>
<rect x="${left}" y="${y}" width="${width}" height="19" rx="2" fill="#4338ca"/><text x="${left + width + 6}" y="${y + 14}">${ratio.toFixed(2)}</text>`;
  });
  const peer = Math.round(left + unit);
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 ${height}" width="720" font-family="sans-serif" font-size="12.5" fill="#1b1b25">
<title>Browser Bridge's cost as a share of agent-browser's</title><rect width="720" height="${height}" fill="#fff"/>
<path d="M${peer} 26V${height - 6}" stroke="#565669" stroke-dasharray="4"/><text x="${peer}" y="18" text-anchor="middle">agent-browser = 1</text>
${bars.join('\n')}
</svg>
`;
  fs.writeFileSync(path.join(root, 'docs/images/performance.svg'), svg);
}

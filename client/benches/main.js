// Run by install-scripts/bench.sh, with the folder of pages and that of the peer's package.
import { measure } from './compare.js';
import { overhead } from './overhead.js';
import { servePages } from './pages.js';
import { writePlot, writeTable } from './report.js';
import { largeTable, scaling } from './scaling.js';
import { startBridge, startPeer } from './tools.js';

const geometricMean = (values) => Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

const pages = await servePages(process.argv[2]);
const [bridge, peer] = [await startBridge(), startPeer(process.argv[3])];
try {
  const [ours, theirs] = [[], []];
  // The tools take turns page by page, so that a slow spell of the machine falls on both.
  for (const folder of pages.folders) {
    ours.push(await measure(bridge, folder));
    theirs.push(await measure(peer, folder));
  }
  const rows = Object.keys(ours[0]).map((label) => [
    label,
    ...[ours, theirs].map((all) => geometricMean(all.map((page) => page[label]))),
  ]);
  const whole = (value) => Math.round(value).toLocaleString('en');
  writeTable(
    'comparison',
    [`Mean of ${ours.length} pages`, 'Browser Bridge', 'agent-browser', 'Share'],
    rows.map(([label, own, other]) => [label, whole(own), whole(other), (own / other).toFixed(2)]),
  );
  writePlot(rows.map(([label, own, other]) => [label, own / other]));
  writeTable('overhead', ['What', 'Figure'], await overhead(bridge));
} finally {
  await Promise.all([bridge.stop(), peer.stop()]);
  pages.stop();
}
writeTable('scaling', ['Nodes', '`observe --all`', "The host's peak memory"], await scaling());
writeTable('table', ['On a table of 10,000 rows', 'Time'], await largeTable());

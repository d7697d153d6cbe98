#!/usr/bin/env bash
# Usage: bench.sh [FOLDER]. Measures beside agent-browser on a folder of saved pages, by default the Debian Reference,
# and writes the tables and the plot of docs/performance.md.
set -euo pipefail
pages=$(realpath -m "${1:-/usr/share/debian-reference}")
cd "$(dirname "$0")/.."
# shellcheck source=install-scripts/tools.sh
. install-scripts/tools.sh

need_rust
need_node_modules
need chromium chromium
need hyperfine hyperfine
[ $# -gt 0 ] || need debian-reference debian-reference-en
peer=$PWD/target/peer
npm install --prefix "$peer" --force --ignore-scripts --no-audit --no-fund --loglevel=error agent-browser@0.41.2 ag-grid-community@36.3.0
chmod +x "$peer"/node_modules/agent-browser/bin/*
cargo build --release --locked
node client/benches/main.js "$pages" "$peer/node_modules/agent-browser"
node client/benches/data.js

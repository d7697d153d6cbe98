#!/usr/bin/env bash
# Usage: test.sh [--full]. Runs every test; --full adds the slow suites.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=install-scripts/tools.sh
. install-scripts/tools.sh

case ${1:-} in '' | --full) ;; *) fail "usage: test.sh [--full]" ;; esac
need_rust
need_node_modules
need chromium chromium
need Xvfb xvfb
need git git

cargo test --workspace --locked
cargo build --release --locked
export BRIDGE_BIN=${CARGO_TARGET_DIR:-$PWD/target}/release

end_to_end() {
  node --test --test-reporter=spec --test-concurrency=2 --test-timeout=900000 "$@"
}

end_to_end client/e2e/*.test.js
if [ "${1:-}" = --full ]; then
  end_to_end client/e2e/slow/*.test.js
fi

#!/usr/bin/env bash
# Usage: test.sh [--full]. Runs every test; --full adds the slow suites.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=install-scripts/tools.sh
. install-scripts/tools.sh

case ${1:-} in '' | --full) ;; *) fail "usage: test.sh [--full]" ;; esac
need_rust
# Installing mostly waits for the network, so it runs beside the build.
{
  need_node_modules
  need chromium chromium
  need firefox-esr firefox-esr
  need Xvfb xvfb
  need xdotool xdotool
  need script bsdutils
  need openbox openbox
  need git git
  need openssl openssl
  need ssh openssh-client
  need /usr/sbin/sshd openssh-server
} &
installing=$!
cargo test --workspace --locked
# Optimising takes longer than all that it would save the usual tests, and a debug build also checks for overflow.
if [ "${1:-}" = --full ]; then
  cargo build --release --locked
  export BRIDGE_BIN=${CARGO_TARGET_DIR:-$PWD/target}/release
else
  cargo build --workspace --all-targets --locked
  export BRIDGE_BIN=${CARGO_TARGET_DIR:-$PWD/target}/debug
fi
wait $installing

install-scripts/generate.sh --check
node --test --test-reporter=spec client/unit/*.test.js

end_to_end() {
  node --test --test-reporter=spec --test-concurrency=2 --test-timeout=900000 "$@"
}

shopt -s extglob
end_to_end client/e2e/!(approval-faults|dev-user|faults|headed|libraries|load|mcp-dev|package|passages|table|twins|workbench).test.js
if [ "${1:-}" != --full ]; then
  BRIDGE_TEST_BROWSER=firefox-esr end_to_end client/e2e/{masking,readback}.test.js
else
  # The other files click the extension's pages through Chromium's debugging pipe.
  BRIDGE_TEST_BROWSER=firefox-esr end_to_end client/e2e/{act,aim,cause,connect,dev,files,gate,guess,harmless,libraries,masking,mcp,obedient,observe,once,passages,person,readback,remote,secrets,shot,sign-in,table,twins,unseen,verdict,workflow}.test.js
  need xprop x11-utils
  need_python_sdk
  # Alone, since its compiler would starve a browser.
  end_to_end client/e2e/slow/cargo-install.test.js
  end_to_end client/e2e/slow/!(cargo-install).test.js client/e2e/{dev-user,headed,libraries,mcp-dev,package,passages,table,twins,workbench}.test.js
  BRIDGE_FAULT_ROUNDS=216 BRIDGE_FAULT_SEED=2 end_to_end client/e2e/faults.test.js &
  faults=$!
  BRIDGE_FAULT_ROUNDS=128 BRIDGE_FAULT_SEED=2 end_to_end client/e2e/approval-faults.test.js
  wait $faults
  BRIDGE_LOAD_REQUESTS=20000 end_to_end client/e2e/load.test.js
  BRIDGE_FUZZ_ROUNDS=200000 node --test --test-reporter=spec client/unit/fuzz.test.js
  install-scripts/fuzz.sh
  install-scripts/cross.sh
fi

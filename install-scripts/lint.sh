#!/usr/bin/env bash
# Formatting, lints and types, for all code.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=install-scripts/tools.sh
. install-scripts/tools.sh

need_rust
# Installing mostly waits for the network, so it runs beside the Rust checks.
{
  need_node_modules
  need shellcheck shellcheck
} &
installing=$!
cargo fmt --all --check
rustfmt --check --edition 2024 host/fuzz/targets/*.rs
cargo clippy --workspace --all-targets --locked -- --deny warnings
wait $installing

npx biome ci --error-on-warnings
npx tsc
node install-scripts/layers/main.js
shellcheck .ci/run install-scripts/*.sh

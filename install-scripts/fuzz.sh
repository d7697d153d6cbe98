#!/usr/bin/env bash
# Usage: fuzz.sh [SECONDS]. Fuzzes each parser for that long (default 20).
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=install-scripts/tools.sh
. install-scripts/tools.sh

need_rust
need c++ g++
export PATH=$PWD/target/tools/bin:$PATH
command -v cargo-fuzz >/dev/null || cargo install cargo-fuzz --locked --debug --root target/tools
cd host
for target in $(cargo fuzz list); do
  echo "fuzzing $target"
  # The parsers have no unsafe code, and without a sanitizer stable Rust will do.
  cargo fuzz run --sanitizer none --debug-assertions "$target" -- -dict=fuzz/words.txt -max_len=1024 -timeout=10 \
    -max_total_time="${1:-20}" -verbosity=0 -print_final_stats=1
done

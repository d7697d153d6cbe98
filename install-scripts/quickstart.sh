#!/usr/bin/env bash
# Usage: quickstart.sh [URL]. Builds, launches a throwaway browser, and shows the job on that page or on a sample.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=install-scripts/tools.sh
. install-scripts/tools.sh

need_rust
cargo build --release --locked --bins --example sample_page
bin=${CARGO_TARGET_DIR:-target}/release
BRIDGE_HOME=$(mktemp -d /tmp/bridge.XXXXXX)
export BRIDGE_HOME
"$bin/bridge" install --dry-run >/dev/null 2>&1 || need chromium chromium

started=()
finish() {
  [ ${#started[@]} = 0 ] || kill "${started[@]}" 2>/dev/null || true
  wait 2>/dev/null
  rm -rf "$BRIDGE_HOME"
}
trap finish EXIT

# start COMMAND...: runs it in the background, and puts its first line into $line.
start() {
  local pipe="$BRIDGE_HOME/line${#started[@]}"
  mkfifo "$pipe"
  "$@" >"$pipe" &
  started+=($!)
  read -r line <"$pipe" || fail "$1 did not start"
}

show() {
  printf '\n$ bridge-client'
  for word; do [[ $word == *[\ \"]* ]] && printf " '%s'" "$word" || printf ' %s' "$word"; done
  echo
  "$bin/bridge-client" "$@"
}

url=${1:-}
if [ -z "$url" ]; then
  start "$bin/examples/sample_page"
  url=$line
fi
# The profile is empty and is thrown away, so a redirect may lead anywhere on the web.
start "$bin/bridge" launch --headless --allow "$url" --allow '*'
echo "$line"
if [ $# -gt 0 ]; then
  "$bin/bridge-client" open "$url" --as demo | sed -n 1p || true
  show observe demo
else
  show open "$url" --as demo
  show observe demo --interactive
  show fill demo 'textbox "Coupon"' SPRING
  show click demo 'button "Apply"'
fi

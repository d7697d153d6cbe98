#!/usr/bin/env bash
# Usage: package.sh [DIR [BIN]]. Makes this system's release archive, the stores' zips and their checksums in DIR.
# It builds the programs, unless BIN is the absolute path of their folder.
set -euo pipefail
out=$(mkdir -p "${1:-target/package}" && cd "${1:-target/package}" && pwd)
cd "$(dirname "$0")/.."
# shellcheck source=install-scripts/tools.sh
. install-scripts/tools.sh

need_rust
need python3 python3
[ $# -gt 1 ] || cargo build --release --locked
bin=${2:-${CARGO_TARGET_DIR:-$PWD/target}/release}
version=$("$bin/bridge" --version | cut -d' ' -f2)
name=browser-bridge-$version-$(rustc -vV | sed -n 's/^host: //p')
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

mkdir -p "$work/$name"/{bin,completions,man}
cp -R README.md LICENSE docs install-scripts/install.{sh,cmd,ps1} "$work/$name"
for program in bridge bridge-client; do
  if [ -f "$bin/$program.exe" ]; then cp "$bin/$program.exe" "$work/$name/bin"; else cp "$bin/$program" "$work/$name/bin"; fi
  "$bin/$program" completions --man "$work/$name/man"
  for shell in bash zsh fish powershell; do "$bin/$program" completions $shell >"$work/$name/completions/$program.$shell"; done
done
tar -czf - -C "$work" "$name" >"$out/$name.tar.gz"

for family in chromium firefox; do
  "$bin/bridge" store-build $family "$work/$family"
  (cd "$work/$family" && python3 -m zipfile -c "$out/browser-bridge-$version-$family.zip" ./*)
done

cd "$out"
if command -v sha256sum >/dev/null; then sum=(sha256sum); else sum=(shasum -a 256); fi
"${sum[@]}" "$name.tar.gz" "browser-bridge-$version"-*.zip | tee SHA256SUMS

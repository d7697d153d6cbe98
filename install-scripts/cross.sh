#!/usr/bin/env bash
# The other systems, from Linux: Clippy for Windows and macOS, Windows code under Wine, and PowerShell.
# Part of test.sh --full, which builds the programs in BRIDGE_BIN.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=install-scripts/tools.sh
. install-scripts/tools.sh

need wine wine wine64
need x86_64-w64-mingw32-gcc gcc-mingw-w64-x86-64-win32
tools=${BRIDGE_CROSS_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/browser-bridge/cross}
if [ ! -x "$tools/bin/pwsh" ]; then
  command -v micromamba >/dev/null || fail "micromamba is missing; install it from https://mamba.readthedocs.io"
  micromamba create -q -y -p "$tools" -c conda-forge actionlint cargo-deny powershell \
    {rust,rust-src,rust-std-x86_64-pc-windows-msvc,rust-std-aarch64-apple-darwin}=1.96.0
fi
export PATH=$tools/bin:$PATH CARGO_TARGET_DIR=$PWD/target/cross

actionlint
cargo deny --log-level error check licenses sources bans
for target in x86_64-pc-windows-msvc aarch64-apple-darwin; do
  cargo clippy --workspace --all-targets --locked --target $target -- --deny warnings
done

# The prefix links to the root folder, so it stays out of the checkout, where tools would follow that link.
export WINEPREFIX=$tools-wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
shim=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
[ -d "$WINEPREFIX" ] || wineboot --init
# Rust's standard library wants ProcessPrng, which Wine 8 lacks.
[ -f "$shim" ] || x86_64-w64-mingw32-gcc -shared -x c -o "$shim" - -ladvapi32 <<'C'
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) { return SystemFunction036(bytes, count); }
C
export RUSTC_BOOTSTRAP=1 CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine INSTA_WORKSPACE_ROOT=Z:$PWD
for command in test build; do cargo $command -Zbuild-std --workspace --lib --bins --locked --target x86_64-pc-windows-gnu; done
BRIDGE_WINDOWS_BIN=$CARGO_TARGET_DIR/x86_64-pc-windows-gnu/debug node --test --test-reporter=spec --test-concurrency=1 client/e2e/windows/*.test.js

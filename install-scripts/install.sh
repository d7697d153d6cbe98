#!/bin/sh
# Usage: install.sh [--uninstall]. Installs from a release archive or a checkout into PREFIX (default ~/.local).
set -eu
here=$(cd "$(dirname "$0")" && pwd)
prefix=${PREFIX:-$HOME/.local}

completion() {
  case $2 in
    bash) echo "$prefix/share/bash-completion/completions/$1" ;;
    zsh) echo "$prefix/share/zsh/site-functions/_$1" ;;
    fish) echo "$prefix/share/fish/vendor_completions.d/$1.fish" ;;
  esac
}
record=$prefix/share/browser-bridge.files

case ${1:-} in
  '') ;;
  --uninstall)
    [ ! -x "$prefix/bin/bridge" ] || "$prefix/bin/bridge" uninstall
    [ ! -f "$record" ] || while IFS= read -r file; do rm -f "$file"; done <"$record"
    rm -f "$record"
    echo "removed Browser Bridge from $prefix"
    exit
    ;;
  *) echo "usage: install.sh [--uninstall]" >&2 && exit 2 ;;
esac

from=$here/bin
if [ ! -d "$from" ]; then
  command -v cargo >/dev/null || { echo "error: building needs Rust; install it from https://rustup.rs" >&2 && exit 1; }
  (cd "$here/.." && cargo build --release --locked)
  from=${CARGO_TARGET_DIR:-$here/../target}/release
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$prefix/share"

# put FROM TO MODE. Renaming over a running program is safe; writing into it is not.
put() {
  mkdir -p "$(dirname "$2")"
  echo "$2" >>"$record"
  # Unlike cp, this leaves behind the quarantine that macOS puts on a download.
  cat "$1" >"$2.new"
  chmod "$3" "$2.new"
  mv -f "$2.new" "$2"
}

for program in bridge bridge-client; do
  put "$from/$program" "$prefix/bin/$program" 755
  "$prefix/bin/$program" completions --man "$work/man"
  for shell in bash zsh fish; do
    "$prefix/bin/$program" completions $shell >"$work/completion"
    put "$work/completion" "$(completion $program $shell)" 644
  done
done
for page in "$work"/man/*; do put "$page" "$prefix/share/man/man1/$(basename "$page")" 644; done
# iproute2 has a bridge too.
echo "$prefix/bin/browser-bridge" >>"$record"
ln -sf bridge "$prefix/bin/browser-bridge"

echo "installed bridge and bridge-client in $prefix/bin"
case :$PATH: in
  *:"$prefix/bin":*)
    next=bridge
    if ! cmp -s "$(command -v bridge)" "$prefix/bin/bridge"; then
      echo "$(command -v bridge) comes first on your PATH, so type browser-bridge wherever you are told to type bridge"
      next=browser-bridge
    fi
    ;;
  *)
    echo "that folder is not on your PATH; add it in your shell's profile"
    next="\"$prefix/bin/bridge\""
    ;;
esac
echo "next: $next setup"

# shellcheck shell=bash
# Sourced by the other scripts: installs what is missing, or says exactly what to install.

fail() {
  echo "error: $*" >&2
  exit 1
}

# need PROGRAM DEBIAN_PACKAGE...
need() {
  local program=$1 sudo=()
  shift
  command -v "$program" >/dev/null && return
  command -v apt-get >/dev/null || fail "$program is missing; install it (on Debian: $*)"
  if [ "$(id -u)" != 0 ]; then
    sudo -n true 2>/dev/null || fail "$program is missing; run: sudo apt-get install $*"
    sudo=(sudo)
  fi
  echo "installing $*" >&2
  [ -n "${apt_is_updated:-}" ] || "${sudo[@]}" apt-get update -qq >&2
  apt_is_updated=1
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
}

need_rust() {
  command -v cargo >/dev/null || fail "Rust 1.89 or later is missing; install it from https://rustup.rs"
  need cc build-essential
}

# The official Python SDK of MCP, for the tests.
need_python_sdk() {
  local folder=target/python-sdk wanted=mcp==2.4.1
  [ "$(cat $folder/installed 2>/dev/null)" != $wanted ] || return 0
  need python3 python3
  python3 -c 'import ensurepip' 2>/dev/null || need python3-venv python3-venv
  python3 -m venv --clear $folder
  $folder/bin/pip install --quiet --disable-pip-version-check --no-compile $wanted
  echo $wanted >$folder/installed
}

need_node_modules() {
  need npm nodejs npm
  [ "$(node -p 'parseInt(process.versions.node)')" -ge 20 ] || fail "Node.js 20.19 or later is needed; install it from https://nodejs.org"
  if ! cmp -s package-lock.json node_modules/.installed; then
    npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
    cp package-lock.json node_modules/.installed
  fi
}

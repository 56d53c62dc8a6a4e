# shellcheck shell=bash
# What the scripts in this folder share. They need Rust, Python 3, Node 20, and micromamba or Go. They install the
# rest into target/ci, or with apt-get.
set -euo pipefail
cd "$(dirname "$0")/.."
tools=$PWD/target/ci
export CARGO_TARGET_DIR=$PWD/target PATH=$tools/python/bin:$tools/lint/bin:$PATH

step() { printf '\n== %s (minute %d)\n' "$*" $((SECONDS / 60)); }

apt_install() {
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
}

install_python_and_node_tools() {
  python3 -c 'import ensurepip' 2>/dev/null || apt_install python3-venv
  [ -d "$tools/python" ] || python3 -m venv "$tools/python"
  "$tools/python/bin/pip" install --quiet --disable-pip-version-check pre-commit check-jsonschema ruff mypy ortools osmium \
    --requirement tests/clients/requirements.txt --requirement agent-format/tools/requirements.txt
  [ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --silent
}

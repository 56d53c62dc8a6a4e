#!/usr/bin/env bash
# Installs this repository's hooks, as committed, in a scratch repository, and commits good and bad trips there.
# Needs pre-commit and oitin on PATH.
set -euo pipefail
source=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export PRE_COMMIT_HOME=$scratch/cache

# pre-commit builds with `cargo install`. Without optimisation that can use the dependencies that are built already.
mkdir "$scratch/bin"
cat >"$scratch/bin/cargo" <<SCRIPT
#!/bin/sh
if [ "\$1" = install ]; then set -- "\$@" --debug --locked; fi
exec "$(command -v cargo)" "\$@"
SCRIPT
chmod +x "$scratch/bin/cargo"
export PATH=$scratch/bin:$PATH

git init --quiet "$scratch/trips"
cd "$scratch/trips"

commit() { git add --all && git -c user.name=CI -c user.email=ci@example.org commit --quiet --message "$1"; }

refused() {
  local output
  if output=$(commit "$1" 2>&1); then
    echo "the hooks let this through: $1" >&2
    exit 1
  fi
  grep --fixed-strings -- "$2" <<<"$output"
}

for suffix in "" -system; do
  cat >.pre-commit-config.yaml <<CONFIG
repos:
  - repo: $source
    rev: $(git -C "$source" rev-parse HEAD)
    hooks:
      - id: oitin-validate$suffix
      - id: oitin-fmt$suffix
CONFIG
  pre-commit install
  trip=porto$suffix.oitinerary.kdl
  cp "$source/fixtures/broken/porto.oitinerary.kdl" "$trip"
  refused "a broken trip" "error[unknown-ref]"
  sed 's/^ *//' "$source/examples/porto-weekend.oitinerary.kdl" >"$trip"
  refused "an untidy trip" "files were modified by this hook"
  cmp "$source/examples/porto-weekend.oitinerary.kdl" "$trip"
  commit "a good trip"
done

#!/usr/bin/env bash
# Runs the hook inside Claude Code, Codex CLI and Gemini CLI, against a scripted model, with no network but loopback.
# Needs Linux with Node 20, Python 3, unshare and ip, and installs the agents into target/agents. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."
tools=$PWD/target/agents

if [ ! -e "$tools/python/bin/pytest" ]; then
  npm install --silent --prefix "$tools" @anthropic-ai/claude-code@2 @openai/codex@0.177 @google/gemini-cli@0.72
  python3 -m venv "$tools/python"
  "$tools/python/bin/pip" install --quiet pytest
fi
cargo build --locked
export PATH=$PWD/target/debug:$tools/node_modules/.bin:$PATH

# Codex refuses a home below /tmp, so the tests' folders are here.
isolated=(unshare --net)
[ "$(id -u)" = 0 ] || isolated+=(--map-root-user)
"${isolated[@]}" sh -c 'ip link set lo up && exec "$@"' sh \
  "$tools/python/bin/pytest" -p no:cacheprovider --basetemp "$tools/runs" tests/agents "$@"

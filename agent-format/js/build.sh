#!/usr/bin/env bash
# Builds the npm package into agent-format/js/dist. Needs `npm ci` in the repository's root, and installs the rest into
# target/. PROFILE=dev builds sooner, and gives a much larger and slower module.
set -euo pipefail
cd "$(dirname "$0")/../.."
tools=$PWD/target/tools
profile=${PROFILE:-wasm}
target=wasm32-unknown-unknown

# The command must have the version of the crate.
version=$(sed -n 's/^wasm-bindgen = "=\(.*\)"/\1/p' agent-format/js/Cargo.toml)
if [ "$("$tools/bin/wasm-bindgen" --version 2>/dev/null)" != "wasm-bindgen $version" ]; then
  CARGO_PROFILE_DEV_DEBUG=false cargo install --debug --force "wasm-bindgen-cli@$version" --bin wasm-bindgen --root "$tools"
fi

[ -x "$tools/bin/wasm-split-cli" ] ||
  CARGO_PROFILE_DEV_DEBUG=false cargo install --debug --locked wasm_split_cli_support@0.2.4 --features build-binary --root "$tools"

# Where rustup cannot add the target, conda-forge has a Rust that comes with it.
if [ ! -d "$(rustc --print target-libdir --target $target)" ] && [ ! -d "$tools/rust" ] && ! rustup target add $target; then
  micromamba create --quiet --yes --prefix "$tools/rust" --channel conda-forge rust=1.96.0 rust-std-$target
fi
[ ! -d "$tools/rust" ] || PATH=$tools/rust/bin:$PATH

# The relocations tell the cutter what each function and table needs.
cargo rustc --locked --package oitin-js --target $target --profile "$profile" --target-dir target/wasm -- -Clink-arg=--emit-relocs
rm -rf target/wasm/parts
"$tools/bin/wasm-split-cli" "target/wasm/$target/${profile/dev/debug}/native.wasm" target/wasm/parts --out-name native
"$tools/bin/wasm-bindgen" --target web --remove-name-section --keep-lld-exports --no-demangle --out-dir agent-format/js/dist \
  target/wasm/parts/native.wasm
node agent-format/js/join.js
cp LICENSE agent-format/core/src/world/data/LICENSES.txt agent-format/js/dist/
npx tsc --project agent-format/js

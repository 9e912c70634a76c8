# Sourced by the other scripts: moves to the project's root and puts the cached toolchains on the path.
# shellcheck shell=bash
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

TANDEM_CACHE="${TANDEM_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/tandem}"
export PATH="$TANDEM_CACHE/rust/bin:$TANDEM_CACHE/node/bin:$PATH"
export CARGO_TARGET_DIR="$TANDEM_CACHE/cargo"
mkdir -p "$TANDEM_CACHE"
# Panic messages name source files, and neither a package nor a player's download should hold the builder's folder names.
export CARGO_ENCODED_RUSTFLAGS="--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}/registry/src=crates"

# With a target folder of its own, Wasmtime can be built while Rapier is. Some of its sources are generated there.
use_wasmtime_folder() {
    CARGO_TARGET_DIR="$TANDEM_CACHE/wasmtime/cargo"
    CARGO_ENCODED_RUSTFLAGS+=$'\x1f'"--remap-path-prefix=$CARGO_TARGET_DIR=generated"
}

# Clones share Cargo's output, and Cargo tells their copies of the adapter apart only by time stamps.
# So a clone takes this lock, held until its script ends, and cleans the adapter before it builds.
lock_cargo() {
    exec 9>"$CARGO_TARGET_DIR.lock"
    flock 9
}

# Usage: install_from_conda FOLDER PACKAGE...
install_from_conda() {
    echo "setup: installing ${*:2} into $TANDEM_CACHE/$1"
    micromamba create --yes --quiet --prefix "$TANDEM_CACHE/$1" --channel conda-forge "${@:2}"
    hash -r
}

# Runs `npm ci` in a folder, unless its lock file is as it was at the last one.
install_node_modules() {
    if ! cmp -s "$1/package-lock.json" "$1/node_modules/.installed-lock"; then
        (cd "$1" && npm ci --no-audit --no-fund && cp package-lock.json node_modules/.installed-lock)
    fi
}

# What the scripts here share. Each starts by sourcing this, and can then be run alone.
# shellcheck shell=bash
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

cache=${TASSEL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/tassel}
mkdir -p "$cache/target"
cache=$(realpath "$cache")
export TASSEL_CACHE=$cache CARGO_TARGET_DIR=$cache/target CARGO_INCREMENTAL=0 RUSTDOCFLAGS="-D warnings"
# Vulkan drivers complain without it.
export XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-/tmp}
# A check must never write what it compares with.
unset TASSEL_BLESS

if [[ -z ${TASSEL_CORPUS:-} && -d ../shared/data ]]; then
    TASSEL_CORPUS=../shared/data
fi
TASSEL_CORPUS=$(realpath --canonicalize-missing "${TASSEL_CORPUS:-testdata/corpus}")
export TASSEL_CORPUS

# Cargo judges our own crates by their files' times, and so would take another clone's build for this one's. The
# outermost script therefore has the cache to itself, and keeps only the dependencies in it.
if [[ ${TASSEL_CACHE_HOLDER:-} != "$PWD" ]]; then
    export TASSEL_CACHE_HOLDER=$PWD
    exec {lock}>"$cache/lock"
    flock --nonblock "$lock" || { echo "waiting for another run that uses $cache" && flock "$lock"; }
    find "$CARGO_TARGET_DIR" -mindepth 1 -name '*tassel*' -prune -exec rm -rf {} +
fi

# All scripts share one build of the tests. The solvers are optimised in any, and the command line for its long runs.
# shellcheck disable=SC2034
cargo_test=(cargo test --locked --workspace --config profile.dev.package.tassel-cli.opt-level=2)

section() {
    printf '\n== %s (at %d s)\n' "$1" "$SECONDS"
}

# `run` repeats these lines at its end.
skipped() {
    echo "skipped: $1"
}

# Installs those of these Debian packages that are missing.
install_packages() {
    [[ $(dpkg-query --show --showformat '${db:Status-Status}\n' "$@" 2>&1 | sort --unique) != installed ]] || return 0
    local as_root=()
    [[ $(id -u) == 0 ]] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

install_software_gpu() {
    install_packages mesa-vulkan-drivers libvulkan1
    export TASSEL_REQUIRE_GPU=1
}

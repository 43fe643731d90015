# shellcheck shell=bash
# Shared by the scripts that work in tests/interop. Sourcing it goes there, and installs the pinned
# npm and Python packages if they are missing or out of date.

fail() {
    echo "${0##*/}: $1" >&2
    exit 1
}

need() {
    command -v "$1" >/dev/null || fail "$1 is not on PATH. $2"
}

# Runs the rest of its arguments, unless `stamp` shows that they were run for this very `lock`.
install_once() {
    local lock=$1 stamp=$2
    cmp --silent "$lock" "$stamp" && return
    "${@:3}"
    cp "$lock" "$stamp"
}

install_python_packages() {
    python3 -m venv --clear .venv
    .venv/bin/pip install --quiet --disable-pip-version-check --requirement requirements.txt
}

# Builds the programs under test, and says where they are. With `--tests`, they share the build of `cargo test`.
# Its argument is `debug`, or `release` for a benchmark.
build_servers() {
    local profile=$1 flags=(--tests)
    [[ $profile == debug ]] || flags=(--release)
    cargo build --quiet --manifest-path ../../Cargo.toml --bins "${flags[@]}"
    ELICIT_BIN=$(cargo metadata --no-deps --format-version 1 | node -p 'JSON.parse(fs.readFileSync(0)).target_directory')/$profile
    export ELICIT_BIN
}

# Node's test runner, a file at a time so that a small machine keeps up.
# shellcheck disable=SC2034 # The scripts use it.
node_test=(node --test --test-reporter=spec --test-concurrency=1 --test-timeout=600000)

cd "$(dirname "${BASH_SOURCE[0]}")/../tests/interop" || exit
need node "Install Node.js 26 or later."
(($(node -p 'parseInt(process.versions.node)') >= 26)) || fail "Put Node.js 26 or later on PATH. This is $(node --version)."
need python3 "Install Python 3.11 or later, with venv."

install_once package-lock.json node_modules/.installed npm ci --no-audit --no-fund --loglevel=error
install_once requirements.txt .venv/.installed install_python_packages
PATH=$PWD/node_modules/.bin:$PWD/.venv/bin:$PATH

#!/bin/sh
# Checks the four things that set-up cannot fetch, then makes .venv/ if it is not there.
set -eu

missing=
lacks() { missing="$missing
  $1"; }

python=
for candidate in ${PYTHON:-python3 python3.13 python3.12 python3.11}; do
    if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
        python=$candidate
        break
    fi
done
if [ -z "$python" ]; then
    lacks "Python 3.11 or later: sudo apt-get install python3 python3-venv, or make PYTHON=/path/to/python"
elif ! "$python" -c 'import ensurepip' 2>/dev/null; then
    lacks "Python's venv module: sudo apt-get install python3-venv"
fi
command -v cc >/dev/null || lacks "a C compiler, as cc: sudo apt-get install build-essential"
cargo --version >/dev/null 2>&1 || lacks "Rust: install it with rustup (https://rustup.rs), then open a new shell"

if [ -n "$missing" ]; then
    echo "Install these, then run make again:$missing" >&2
    exit 1
fi
.venv/bin/python -m pip --version >/dev/null 2>&1 || "$python" -m venv .venv

#!/bin/bash
# Checks the Python package: its lints and types, and then its tests and its example notebook on a
# wheel. It needs Python 3.10 or later, and keeps a virtual environment in cargo's target folder.
# With --install, it only makes that. Other arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."

work=$(realpath --canonicalize-missing "${CARGO_TARGET_DIR:-target}")
export CARGO_TARGET_DIR=$work
work+=/python
[[ -x $work/venv/bin/pip ]] || python3 -m venv "$work/venv"
PATH=$work/venv/bin:$PATH
cd python
pip install --quiet --disable-pip-version-check --no-compile --requirement requirements-dev.txt
[[ ${1-} != --install ]] || exit 0

cargo fmt --check
ruff format --no-cache --check
ruff check --no-cache
mypy --cache-dir "$work/mypy"

# The library is compiled once more, without the command's features. The tests count only small
# boards, so building and testing together take least time without optimisation.
cargo clippy --locked -- -D warnings
rm -rf "$work/wheel"
maturin build --quiet --profile unoptimised --out "$work/wheel"
pip install --quiet --disable-pip-version-check --force-reinstall "$work"/wheel/queens_counter-*-abi3-*.whl
PYTHONDONTWRITEBYTECODE=1 pytest --quiet -p no:cacheprovider "$@"

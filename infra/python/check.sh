#!/usr/bin/env bash
# Lints and type-checks the Python client and the trainer. PyTorch is never installed.
set -euo pipefail
cd "$(dirname "$0")/../.."
infra/python/install.sh
venv=$PWD/.venv

check() (
  cd "$1"
  "$venv/bin/ruff" check --no-cache --config pyproject.toml . "${@:2}"
  "$venv/bin/ruff" format --no-cache --config pyproject.toml --check . "${@:2}"
  "$venv/bin/mypy" --cache-dir "$venv/mypy/$1"
)
check infra/trainer
check clients/python ../../examples/tenants.py

#!/usr/bin/env bash
# Installs requirements.txt into .venv at the root, unless it is there already. It uses uv, as pip takes far longer.
set -euo pipefail
cd "$(dirname "$0")/../.."
wanted=infra/python/requirements.txt
cmp -s "$wanted" .venv/installed.txt && exit
tools=$(mktemp -d)
trap 'rm -rf "$tools"' EXIT

python3 -m pip install --quiet --disable-pip-version-check --root-user-action ignore --no-compile --target "$tools" uv==0.13.15
"$tools/bin/uv" venv --quiet --allow-existing --python python3 .venv
"$tools/bin/uv" pip install --quiet --python .venv --requirement "$wanted"
cp "$wanted" .venv/installed.txt

#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
set -euo pipefail
source=$(cd "$(dirname "$0")" && pwd)
venv="$source/../venv"
chmod 700 "$source/private"

if python3 -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
  python3 -m venv "$venv"
else
  apt-get update
  apt-get install -y python3-pip libseccomp2
  PIP_BREAK_SYSTEM_PACKAGES=1 python3 -m pip install uv
  UV_PYTHON_INSTALL_DIR="$source/../python" python3 -m uv venv --seed --python 3.12 "$venv"
fi
"$venv/bin/python" -m pip install --quiet -r "$source/requirements.txt"

#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
set -euo pipefail
source=$(cd "$(dirname "$0")" && pwd)
venv="$source/../venv"
chmod 700 "$source/private"

if ! python3 -c 'import ctypes, ensurepip; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null; then
  apt-get update
  apt-get install -y python3-venv libseccomp2
fi
UV_PYTHON_INSTALL_DIR="$source/../python" bash "$source/make-venv.sh" 3.14 "$venv"
"$venv/bin/python" -m pip install --quiet -r "$source/requirements.txt"

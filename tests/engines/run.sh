#!/usr/bin/env bash
# run.sh [all] [PYTEST_ARGUMENT...]
# Imports toonbake's outputs into Godot 4, Blender 5, three.js and Babylon.js. GODOT and BLENDER may
# name those programs. With `all`, every character is tried in every store and target.
set -euo pipefail
cd "$(dirname "$0")/../.."

if [[ ${1:-} == all ]]; then
    export TOONBAKE_ENGINES=all
    shift
fi
GODOT=${GODOT:-$(tests/engines/unpack.sh godot)}
BLENDER=${BLENDER:-$(tests/engines/unpack.sh blender)}
export GODOT BLENDER

# The tests of one group share a start of their engine, so they stay with one worker.
exec /usr/bin/python3 -m pytest -o testpaths=tests/engines -n 2 --dist loadgroup -rfEs "$@"

#!/usr/bin/env bash
# How mote 0.1.0 made the snapshot: make.sh MOTE
#
# Never run this with a later mote, or change this folder.
set -euo pipefail
cd "$(dirname "$0")"

"$1" run scene.yaml --steps 120 --checkpoint state.snap

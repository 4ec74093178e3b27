#!/usr/bin/env bash
# How state.snap was made: tests/snapshot/v1_colliders/make.sh MOTE, with mote 0.1
#
# Once version 1 is released, never run this or change this folder. If the snapshot stops loading,
# it is the library that must be mended.
set -euo pipefail

here=$(dirname "$0")
"$1" run "$here/scene.yaml" --set lift=0.125 --steps 30 --checkpoint "$here/state.snap"

#!/usr/bin/env bash
# How state.snap was made: tests/snapshot/v1/make.sh MOTE
#
# Once version 1 is released, never run this or change this folder. If the snapshot stops loading,
# it is the library that must be mended.
set -euo pipefail

here=$(dirname "$0")
"$1" run "$here/scene.yaml" --set gust=2.5 --steps 20 --checkpoint "$here/state.snap"

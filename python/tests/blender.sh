#!/usr/bin/env bash
# Runs the Blender example headless, and compares its mesh with a sim's particles, forward and back.
# PYTHONPATH may name an installed package in place of the build's.
set -euo pipefail
cd "$(dirname "$0")/../.."

check='
import bpy, mote, numpy as np
for frame in 12, 30, 7:
    bpy.context.scene.frame_set(frame)
    sim = mote.load("examples/fountain.yaml").create_sim(interpolate=True)
    sim.seek(frame / 24)

    mesh = bpy.data.objects["sparks"].evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    for source, values in {
        "P": [point.co for point in mesh.vertices],
        "vel": [point.vector for point in mesh.attributes["velocity"].data],
        "Cd": [point.color for point in mesh.attributes["color"].data],
        "id": [point.value for point in mesh.attributes["id"].data],
    }.items():
        np.testing.assert_array_equal(values, sim.attribute(None, source, display=True))
    print("Frame", frame, "has", len(mesh.vertices), "points, all as in mote.")'

PYTHONPATH=${PYTHONPATH:-$PWD/build/python} blender --background --factory-startup \
    --python-use-system-env --python-exit-code 1 --python python/examples/blender.py \
    --python-expr "$check" -- examples/fountain.yaml

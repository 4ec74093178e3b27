"""Brings a sim into Blender as points with attributes, which follow the timeline.

    blender --python python/examples/blender.py -- examples/fountain.yaml
"""

import sys

import bpy
import numpy as np

import mote

sim = mote.load(sys.argv[-1]).create_sim(interpolate=True)
system = sim.effect.systems[0]
start = sim.save()

mesh = bpy.data.meshes.new(system.name)
points = bpy.data.objects.new(system.name, mesh)
points.rotation_euler.x = np.pi / 2  # up is y in mote, and z in Blender
bpy.context.collection.objects.link(points)

# mote's name, and then Blender's name, type and property.
ATTRIBUTES = [
    ("vel", "velocity", "FLOAT_VECTOR", "vector"),
    ("Cd", "color", "FLOAT_COLOR", "color"),
    ("age", "age", "FLOAT", "value"),
    ("id", "id", "INT", "value"),
]


def show_frame(scene: bpy.types.Scene, *_: object) -> None:
    time = max(scene.frame_current, 0) * scene.render.fps_base / scene.render.fps
    if time < sim.time:
        sim.restore(start)
    sim.seek(time)

    mesh.clear_geometry()
    mesh.vertices.add(sim.count(system.name))
    mesh.vertices.foreach_set("co", sim.attribute(system.name, "P", display=True).ravel())
    for source, name, kind, field in ATTRIBUTES:
        if any(column.split(".")[0] == source for column in system.columns):
            values = sim.attribute(system.name, source, display=True).ravel()
            attribute = mesh.attributes.get(name) or mesh.attributes.new(name, kind, "POINT")
            attribute.data.foreach_set(field, values.view(np.int32) if kind == "INT" else values)
    mesh.update()


bpy.context.scene.render.use_lock_interface = True  # or a render would race with the viewport
bpy.app.handlers.frame_change_pre.append(show_frame)
show_frame(bpy.context.scene)

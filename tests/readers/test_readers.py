"""Other people's readers find the right values in mote's files: test_readers.py MOTE [CLASS]"""

import json
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

PROGRAM = sys.argv.pop(1)
SKIPPED = 77

# Point i starts at (i, 2, 3) and moves at (4, 5, 6). Point 1 dies in the second step of ten a
# second, so the last takes its row.
SCENE = """
mote: 1
step_rate: 10
systems:
  - name: sparks
    attributes: {heat: float, cell: ivec2, big: uvec2, v: float, size: vec2}
    emit:
      - point:
          count: 4
          position: ["float(id)", 2, 3]
          velocity: [4, 5, 6]
          life: "id == 1u ? 0.15 : 9.0"
          color: [1, 0.5, 0, 0.2]
          pscale: "float(id + 1u)"
          N: [0, 0, 1]
          heat: "0.5 * float(id)"
          cell: "ivec2(-int(id), 7)"
          big: "uvec2(id, 4000000000u)"
          v: 8
          size: [9, 10]
    draw:
      - sprites: {size: 0.1}
"""
SECOND_SYSTEM = """
  - name: "연기 \\"1\\"\\\\\\n"
    emit:
      - point: {rate: 1}
"""
IDS = np.array([0, 2, 3])


def positions(ids, time):
    return np.array([[i + 4 * time, 2 + 5 * time, 3 + 6 * time] for i in ids])


class Exports(unittest.TestCase):
    def export(self, name, *options, scene=SCENE):
        """Runs three steps, and gives the folder of the files."""
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        Path(folder.name, "scene.yaml").write_text(scene, encoding="utf-8")
        command = [PROGRAM, "run", "scene.yaml", "--steps", "3", "-o", name, *options]
        self.said = subprocess.run(
            command, cwd=folder.name, check=True, stderr=subprocess.PIPE, text=True
        ).stderr
        return Path(folder.name)


class Meshio(Exports):
    module = "meshio"

    def test_a_sequence(self):
        import meshio

        folder = self.export("%02d.ply")
        assert_allclose(meshio.read(folder / "01.ply").points, positions(range(4), 0.1), 1e-6)

        last = meshio.read(folder / "03.ply")
        data = last.point_data
        assert_allclose(last.points, positions(IDS, 0.3), 1e-6)
        assert_array_equal(data["id"], IDS)
        assert_array_equal([data[k][0] for k in ("vx", "vy", "vz")], [4, 5, 6])
        channels = [data[k][0] for k in ("red", "green", "blue", "alpha")]
        assert_array_equal(channels, [255, 188, 0, 51])
        assert_array_equal(data["pscale"], IDS + 1)
        assert_array_equal(data["heat"], IDS / 2)
        assert_array_equal(data["cell.x"], -IDS)
        assert_array_equal(data["big.y"], [4000000000] * 3)

    def test_each_tools_axes_and_units(self):
        import meshio

        # Right, up and toward the viewer, as each tool has them.
        frames = {
            "houdini": [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
            "blender": [[1, 0, 0], [0, 0, 1], [0, -1, 0]],
            "unity": [[1, 0, 0], [0, 1, 0], [0, 0, -1]],
            "unreal": [[0, 100, 0], [0, 0, 100], [-100, 0, 0]],
        }
        for tool, frame in frames.items():
            cloud = meshio.read(self.export("a.ply", "--for", tool) / "a.ply")
            velocity = [cloud.point_data[k][0] for k in ("vx", "vy", "vz")]
            normal = [cloud.point_data[k][0] for k in ("nx", "ny", "nz")]
            assert_allclose(cloud.points, positions(IDS, 0.3) @ frame, 1e-6)
            assert_array_equal(velocity, np.array([4, 5, 6]) @ frame)
            assert_array_equal(normal, np.sign(frame[2]))


class OpenUsd(Exports):
    module = "pxr"

    def open(self, *options, name="a.usda", file="a.usda", scene=SCENE):
        from pxr import Usd, UsdGeom

        self.stage = Usd.Stage.Open(str(self.export(name, *options, scene=scene) / file))
        return UsdGeom.Points(self.stage.GetPrimAtPath("/mote/sparks"))

    def test_an_animation(self):
        from pxr import UsdGeom

        points = self.open()
        self.assertEqual(points.GetPointsAttr().GetTimeSamples(), [1, 2, 3])
        self.assertEqual(self.stage.GetTimeCodesPerSecond(), 10)
        self.assertEqual((self.stage.GetStartTimeCode(), self.stage.GetEndTimeCode()), (1, 3))
        self.assertEqual(UsdGeom.GetStageUpAxis(self.stage), "Y")
        self.assertEqual(UsdGeom.GetStageMetersPerUnit(self.stage), 1)

        assert_allclose(points.GetPointsAttr().Get(1), positions(range(4), 0.1), 1e-6)
        assert_allclose(points.ComputePointsAtTime(2.5, 2), positions(IDS, 0.25), 1e-6)
        assert_array_equal(points.GetIdsAttr().Get(3), IDS)
        assert_array_equal(points.GetNormalsAttr().Get(3), [[0, 0, 1]] * 3)
        assert_allclose(points.GetWidthsAttr().Get(3), 0.1 * (IDS + 1), 1e-6)
        assert_array_equal(points.GetDisplayColorAttr().Get(3), [[1, 0.5, 0]] * 3)
        assert_allclose(points.GetDisplayOpacityAttr().Get(3), [0.2] * 3)
        computed = UsdGeom.Boundable.ComputeExtentFromPlugins(points, 3)
        assert_allclose(points.GetExtentAttr().Get(3), computed, 1e-6)

        primvar = UsdGeom.PrimvarsAPI(points).GetPrimvar
        assert_array_equal(primvar("heat").Get(3), IDS / 2)
        assert_array_equal(primvar("cell").Get(3), [[-i, 7] for i in IDS])
        assert_array_equal(primvar("big").Get(3)[2:4], [2, 4000000000])
        self.assertEqual(primvar("big").GetElementSize(), 2)
        for name in ("heat", "displayColor", "displayOpacity"):
            self.assertEqual(primvar(name).GetInterpolation(), "vertex")

    def test_unreal_gets_right_handed_centimetres(self):
        from pxr import UsdGeom

        points = self.open("--for", "unreal")
        self.assertEqual(UsdGeom.GetStageUpAxis(self.stage), "Z")
        self.assertEqual(UsdGeom.GetStageMetersPerUnit(self.stage), 0.01)
        assert_array_equal(points.GetVelocitiesAttr().Get(3)[0], [-600, -400, 500])
        assert_allclose(points.GetWidthsAttr().Get(3), 10 * (IDS + 1), 1e-6)

    def test_a_file_for_each_frame(self):
        points = self.open("--fps", "25", name="%d.usda", file="4.usda")
        self.assertEqual(points.GetPointsAttr().GetTimeSamples(), [4])
        assert_allclose(points.GetPointsAttr().Get(4), positions(IDS, 0.16), 1e-6)

    def test_the_camera_sees_what_motes_does(self):
        from pxr import Gf, UsdGeom

        # The first point is at the top right corner of the picture in the last frame.
        scene = SCENE + """
camera:
  position: {keys: [[0, [0, 0, 20]], [0.3, [-2.8, 1.5, 8.8]]]}
  target: {keys: [[0, [0, 0, 0]], [0.3, [-2.8, 1.5, 0]]]}
  aperture: 0.01
"""
        fov = f"  fov: {np.degrees(2 * np.arctan(0.5))}"
        for lens in fov, "  projection: orthographic\n  height: 4":
            for tool in "houdini", "blender", "unreal":
                points = self.open("--size", "200x100", "--for", tool, scene=scene + lens)
                camera = UsdGeom.Camera(self.stage.GetPrimAtPath("/camera"))
                frustum = camera.GetCamera(3).frustum
                unit = UsdGeom.GetStageMetersPerUnit(self.stage)
                to_clip = frustum.ComputeViewMatrix() * frustum.ComputeProjectionMatrix()
                seen = to_clip.Transform(Gf.Vec3d(points.GetPointsAttr().Get(3)[0]))
                assert_allclose([seen[0], seen[1]], [1, 1], 1e-5)
                self.assertLess(abs(seen[2]), 1)
                self.assertNotEqual(camera.GetCamera(1).transform, camera.GetCamera(3).transform)
                diameter = camera.GetCamera(3).focalLength / 10 / camera.GetCamera(3).fStop
                assert_allclose([diameter * unit, camera.GetCamera(3).focusDistance * unit],
                                [0.01, 8.8], 1e-5)

    def test_any_name_stays_text_and_a_system_may_be_empty(self):
        self.open(scene=SCENE + SECOND_SYSTEM)
        prim = self.stage.GetPrimAtPath("/mote/_1")
        self.assertEqual(prim.GetCustomDataByKey("system"), '연기 "1"\\\n')
        self.assertEqual(len(prim.GetAttribute("points").Get(3)), 0)


class Unchecked(Exports):
    """No reader of these two formats is packaged, so this is only what their descriptions say."""

    module = "numpy"

    def test_geo(self):
        def as_map(pairs):
            return dict(zip(pairs[::2], pairs[1::2]))

        geometry = as_map(json.loads((self.export("a.geo") / "a.geo").read_text()))
        self.assertEqual(geometry["pointcount"], 3)

        values = {}
        for heading, body in as_map(geometry["attributes"])["pointattributes"]:
            stored = as_map(as_map(body)["values"])
            rows = stored["tuples"] if stored["size"] > 1 else stored["arrays"][0]
            values[as_map(heading)["name"]] = rows
            self.assertEqual(stored["storage"] == "int64", as_map(heading)["name"] == "big")

        assert_allclose(values["P"], positions(IDS, 0.3), 1e-6)
        assert_allclose(values["pscale"], 0.05 * (IDS + 1), 1e-6)
        first = {name: values[name][0] for name in ("v", "v_", "Cd", "Alpha", "cell")}
        self.assertEqual(
            first, {"v": [4, 5, 6], "v_": 8, "Cd": [1, 0.5, 0], "Alpha": 0.2, "cell": [0, 7]}
        )

    def test_pcache(self):
        scene = SCENE.replace("4000000000u", "16777217u")
        data = (self.export("a.pcache", scene=scene) / "a.pcache").read_bytes()
        header, body = data.split(b"end_header\n")
        lines = header.decode().splitlines()
        self.assertEqual(lines[:3], ["pcache", "format binary 1.0", "elements 3"])
        self.assertIn('"big" is written as integers', self.said)

        _, types, names = zip(*(line.split() for line in lines[3:]))
        self.assertEqual([n for n, t in zip(names, types) if t != "float"], ["big.x", "big.y"])
        row = "".join({"float": "f", "uint": "I"}[each] for each in types)
        last = dict(zip(names, struct.unpack("<" + 3 * row, body)[2 * len(names):]))
        self.assertEqual((last["big.x"], last["big.y"]), (3, 16777217))
        expected = {"id": 3, "position.z": -4.8, "velocity.z": -6, "color.a": 0.2, "size": 0.4}
        expected |= {"lifetime": 9, "cell.x": -3, "size_.y": 10}
        assert_allclose([last[name] for name in expected], list(expected.values()), 1e-6)


try:
    __import__(globals()[sys.argv[1]].module)
except ImportError as error:
    print(f"Skipped: {error}")
    sys.exit(SKIPPED)
unittest.main()

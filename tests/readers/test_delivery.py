"""Frames as a compositor or a game takes them: test_delivery.py MOTE

OpenEXR's own tools and ffmpeg read the files, and the expected values come from the geometry.
"""

import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

PROGRAM = str(Path(sys.argv.pop(1)).resolve())
SKIPPED = 77
WIDTH, HEIGHT = 96, 64

# Ten pixels to the metre.
FRONT = "camera: {position: [0, 0, 9], target: [0, 0, 0], projection: orthographic, height: 6.4}\n"

# On the left a bright additive square, and on the right one that is half opaque.
SQUARES = """
mote: 1
step_rate: 10
systems:
  - name: light
    emit: [point: {count: 1, position: [-2, 0, 0], color: [8, 2, 0.5]}]
    draw: [sprites: {size: 2, shape: square}]
  - name: matter
    emit: [point: {count: 1, position: [2, 0, 0], color: [0.8, 0.4, 0.2, 0.5]}]
    draw: [sprites: {size: 2, shape: square, blend: alpha}]
""" + FRONT
LEFT, RIGHT, EMPTY = (32, 28), (32, 68), (2, 2)


def to_linear(srgb):
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


class Delivery(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def tool(self, *words):
        done = subprocess.run([str(word) for word in words], cwd=self.folder, capture_output=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.said = done.stderr.decode()
        return done.stdout

    def run_scene(self, scene, *options, size=f"{WIDTH}x{HEIGHT}"):
        (self.folder / "scene.yaml").write_text(scene, encoding="utf-8")
        self.tool(PROGRAM, "run", "scene.yaml", "--size", size, "--threads", 1, *options)

    def refused(self, *options):
        (self.folder / "scene.yaml").write_text(SQUARES, encoding="utf-8")
        words = [PROGRAM, "run", "scene.yaml", *options]
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 2)
        return done.stderr

    def rgba(self, name, *decoder, width=WIDTH):
        """From 0 to 1. A video's frames are one below another."""
        raw = self.tool("ffmpeg", "-v", "error", *decoder, "-i", name, "-pix_fmt", "rgba",
                        "-f", "rawvideo", "-")
        return np.frombuffer(raw, np.uint8).reshape(-1, width, 4) / 255

    def channels(self, name, width=WIDTH, height=HEIGHT):
        """The library's tool unpacks the file into one tile, whose rows end the file."""
        self.header = self.tool("exrheader", name).decode()
        self.tool("exrmaketiled", "-z", "none", "-t", width, height, name, "plain.exr")
        row = np.dtype([(channel, f"<f{int(bits) // 8}", width) for channel, bits in
                        re.findall(r"(\S+), (\d+)-bit floating-point", self.header)])
        rows = np.frombuffer((self.folder / "plain.exr").read_bytes()[-height * row.itemsize:], row)
        return {channel: rows[channel].astype(float) for channel in row.names}

    def matrix(self, name):
        numbers = re.search(name + r" \(type m44f\):\s*\(([^)]*)\)", self.header)[1]
        return np.array(numbers.split(), float).reshape(4, 4)


def stack(channels, names):
    return np.dstack([channels[name] for name in names])


class Exr(Delivery):
    def test_light_is_linear_and_premultiplied(self):
        scene = SQUARES + "render: {exposure: 2, bloom: 0, background: transparent}"
        self.run_scene(scene, "--steps", 1, "-o", "a.exr")
        color = stack(self.channels("a.exr"), "RGBA")
        assert_allclose(color[LEFT], [16, 4, 1, 0], 2e-3)
        assert_allclose(color[RIGHT], [0.8, 0.4, 0.2, 0.5], 2e-3)
        assert_array_equal(color[EMPTY], 0)

    def test_a_compositors_over_gives_the_picture_with_no_tone_curve(self):
        scene = SQUARES + "render: {tonemap: none, background: %s}"
        self.run_scene(scene % "transparent", "--steps", 1, "-o", "a.exr")
        self.run_scene(scene % "[0.1, 0.3, 0.6]", "--steps", 1, "-o", "b.exr", "-o", "b.png")
        layer = stack(self.channels("a.exr"), "RGBA")
        over = layer[..., :3] + (1 - layer[..., 3:]) * [0.1, 0.3, 0.6]

        opaque = self.channels("b.exr")
        assert_array_equal(opaque["A"], 1)
        assert_allclose(stack(opaque, "RGB"), over, 2e-3, 1e-3)
        assert_allclose(to_linear(self.rgba("b.png")[..., :3]), np.minimum(over, 1), atol=0.01)

    def test_a_grids_image_keeps_its_colour(self):
        scene = """
mote: 1
systems:
  - name: g
    grid: {cells: [2, 2], size: [4, 4]}
    init: [kernel: {code: 'void main() { Cd = vec4(1.0, 0.2158605, 0.0, 1.0); }'}]
    draw: [image]
"""
        self.run_scene(scene, "--steps", 1, "-o", "a.exr", "-o", "a.png")
        assert_allclose(stack(self.channels("a.exr"), "RGB")[32, 48], [1, 0.2158605, 0], 1e-3)
        self.run_scene(scene + "render: {tonemap: none}", "--steps", 1, "-o", "a.png")
        assert_allclose(self.rgba("a.png")[30:34, 46:50] * 255, [[[255, 128, 0, 255]] * 4] * 4)

    def test_each_frames_header_has_the_camera_that_took_it(self):
        scene = """
mote: 1
step_rate: 10
systems:
  - {name: s, emit: [point: {count: 1, position: [1, 0.5, -1]}], draw: [sprites: {size: 0.2}]}
render: {exposure: 1, bloom: 0, background: transparent}
camera: {position: [1, 2, 6], target: [0, 0, 0], orbit: 200, %s}
"""
        for lens, tool, point in (
            ("fov: 40", "houdini", [1, 0.5, -1, 1]),
            ("projection: orthographic, height: 5", "unreal", [100, 100, 50, 1]),
        ):
            self.run_scene(scene % lens, "--steps", 2, "-o", "%d.exr", "--for", tool)
            for name in "1.exr", "2.exr":
                light = self.channels(name)["B"]
                rows, columns = np.indices(light.shape) + 0.5
                seen = np.array([(columns * light).sum(), (rows * light).sum()]) / light.sum()
                ndc = point @ self.matrix("worldToNDC")
                assert_allclose(ndc[:2] / ndc[3] * [WIDTH, HEIGHT], seen, atol=0.1)
                self.assertGreater((point @ self.matrix("worldToCamera"))[2], 0)
                self.assertIn("framesPerSecond (type rational): 10/1", self.header)


class Passes(Delivery):
    # A ball, a cube that a kernel moves, a bright dot, and a veil that hides a second dot.
    SCENE = """
mote: 1
step_rate: 10
systems:
  - name: ball
    emit: [point: {count: 1, position: [-1.3, 0.1, 0.2], velocity: [3, -1, -2]}]
    draw: [meshes: {shape: sphere, size: 1.6}]
  - name: cube
    emit: [point: {count: 1, position: [1.5, -1, 0]}]
    update: [kernel: {code: 'void main() { P.y += 2.0 * dt; }'}]
    draw: [meshes: {size: 1}]
  - name: dots
    emit:
      - point: {count: 1, position: [0.5, 1.2, 1], velocity: [-4, 0, 1], color: [9, 0, 0]}
      - point: {name: hidden, count: 1, position: [2, 1.2, -1], velocity: [0, 3, 0]}
    draw: [sprites: {size: 0.2}]
  - name: veil
    emit: [point: {count: 1, position: [1.9, 1.3, 0], velocity: [-1, 0, 0]}]
    draw: [sprites: {size: 0.8, shape: square, blend: alpha}]
camera:
  position: {keys: [[0, [-0.2, 0, 6]], [0.2, [0.2, 0, 6]], [0.2, [9, 9, 9]]]}
  target: {keys: [[0, [-0.2, 0, 0]], [0.2, [0.2, 0, 0]]]}
  fov: 36.8698976
  aperture: 0.2
render: {exposure: 1, motion_blur: 0.05, background: transparent}
"""
    FOCAL = HEIGHT * 1.5  # pixels, for that field of view
    EYE = np.array([0, 0, 6])  # after one step

    def place(self, point):
        """In pixels from the picture's centre, to the right and up."""
        seen = point - self.EYE
        return self.FOCAL * seen[..., :2] / -seen[..., 2:]

    def pixel(self, *point):
        right, up = self.place(np.array(point))
        return int(HEIGHT / 2 - up), int(WIDTH / 2 + right)

    def rays(self):
        rows, columns = np.indices((HEIGHT, WIDTH)) + 0.5
        across = np.dstack([columns - WIDTH / 2, HEIGHT / 2 - rows, 0 * rows])
        return across / self.FOCAL - [0, 0, 1]

    def expect(self, passes, where, depth, velocity):
        """The camera moves at 2 m/s, up to a cut that comes with the next frame."""
        assert_allclose(passes["Z"][where], depth, 2e-3)
        point = self.EYE + self.rays()[where] * np.expand_dims(depth, -1)
        for name, seconds in ("backward", -0.1), ("forward", 0.1):
            then = self.place(point + np.subtract(velocity, [2, 0, 0]) * seconds)
            found = stack(passes, [name + ".u", name + ".v"])[where]
            assert_allclose(found, then - self.place(point), atol=0.02)

    def test_depth_normals_and_motion_match_the_geometry(self):
        self.run_scene(self.SCENE, "--steps", 1, "-o", "a.exr")
        passes = self.channels("a.exr")
        normals = stack(passes, ["N.X", "N.Y", "N.Z"])

        self.expect(passes, self.pixel(1.5, -0.8, 0.5), 5.5, [0, 2, 0])
        assert_allclose(normals[self.pixel(1.5, -0.8, 0.5)], [0, 0, 1], atol=1e-3)
        assert_allclose(normals[self.pixel(1, -0.8, 0)], [-1, 0, 0], atol=1e-3)
        self.expect(passes, self.pixel(0.1, 1.2, 1.1), 4.9, [-4, 0, 1])
        self.expect(passes, self.pixel(2, 1.5, -1), 6, [-1, 0, 0])

        assert_array_equal(stack(passes, ["Z", "N.Z", "forward.u"])[EMPTY], [1e10, 0, 0])

        # Wherever the ball is, its pixels lie on it and face away from its centre.
        ball = self.pixel(-1, 0, 0)
        around = slice(ball[0] - 7, ball[0] + 8), slice(ball[1] - 7, ball[1] + 8)
        radii = (self.EYE + self.rays() * passes["Z"][..., None] - [-1, 0, 0])[around]
        assert_allclose(np.linalg.norm(radii, axis=2), 0.8, atol=0.02)
        assert_allclose(normals[around], radii / 0.8, atol=0.04)
        self.expect(passes, around, passes["Z"][around], [3, -1, -2])

    def test_blender_gets_its_own_names_axes_and_signs(self):
        self.run_scene(self.SCENE, "--steps", 1, "-o", "a.exr")
        self.run_scene(self.SCENE, "--steps", 1, "-o", "b.exr", "--for", "blender")
        nuke, blender = self.channels("a.exr"), self.channels("b.exr")
        expected = {f"Combined.{name}": nuke[name] for name in "RGBA"} | {
            "Depth.Z": nuke["Z"],
            "Normal.X": nuke["N.X"], "Normal.Y": -nuke["N.Z"], "Normal.Z": nuke["N.Y"],
            "Vector.X": nuke["backward.u"], "Vector.Y": nuke["backward.v"],
            "Vector.Z": -nuke["forward.u"], "Vector.W": -nuke["forward.v"],
        }
        self.assertEqual(len(blender), len(expected))
        for name, values in expected.items():
            assert_array_equal(blender["mote." + name], values)

    def test_the_ground_cloth_and_a_liquid_are_surfaces(self):
        scene = """
mote: 1
step_rate: 10
systems:
  - name: cloth
    emit:
      - cloth: {columns: 3, rows: 3, position: [-2, 1, 0], across: [1, 0, 0], down: [0, -1, 0],
                vel: [2, 0, 0]}
    draw: [surface]
  - name: water
    emit: [lattice: {spacing: 0.1, position: [1.5, 0.5, -0.1], size: [1.1, 1.1, 0.2]}]
    draw: [liquid: {size: 0.1, ripples: 0}]
camera: {position: [0, 0, 6], target: [0, 0, 0], fov: 36.8698976}
render: {ground: {height: -1}}
"""
        self.run_scene(scene, "--steps", 1, "-o", "a.exr")
        passes = self.channels("a.exr")
        normals = stack(passes, ["N.X", "N.Y", "N.Z"])
        cloth, water = self.pixel(-1.3, 0.5, 0), self.pixel(1.5, 0.5, 0)
        assert_allclose([passes["Z"][cloth], passes["forward.u"][cloth]], [6, 3.2], 0.02)
        assert_allclose(passes["Z"][water], 5.95, atol=0.05)
        assert_allclose([normals[cloth], normals[water]], [[0, 0, 1]] * 2, atol=0.1)
        assert_allclose(passes["Z"][50:], -1 / self.rays()[50:, :, 1], 1e-5)
        assert_allclose(normals[60, 48], [0, 1, 0])

    def test_passes_can_be_left_out(self):
        self.run_scene(self.SCENE, "--steps", 1, "-o", "a.exr", "--passes", "depth")
        self.assertEqual(set(self.channels("a.exr")), set("RGBAZ"))
        self.assertIn("some of depth,", self.refused("--passes", "depth,", "-o", "a.exr"))
        self.assertIn("needs an output", self.refused("--passes", "none", "-o", "a.png"))


class Holdouts(Delivery):
    SCENE = """
mote: 1
systems:
  - name: props
    emit: [point: {count: 1, position: [-2, 0, 0]}]
    update: [collide_box: {position: [2, 0, 0], size: [2, 2, 2]}]
    draw: [meshes: {size: 2, holdout: true}]
  - name: behind
    emit: [point: {count: 1, position: [0, 0, -3], color: [0, 1, 0]}]
    draw: [meshes: {size: 1}, sprites: {size: 8, shape: square, blend: alpha, softness: 0.01}]
  - name: before
    emit:
      - line: {count: 2, steps: 2, from: [-2, 0.5, 3], to: [2, 0.5, 3], color: [1, 0, 0, 0.5]}
    draw: [sprites: {size: 0.6, shape: square, blend: alpha}]
render: {tonemap: none, colliders: holdout, background: %s}
""" + FRONT

    def test_they_hide_what_is_behind_them_and_leave_no_alpha(self):
        self.run_scene(self.SCENE % "transparent", "--steps", 1, "-o", "a.exr")
        passes = self.channels("a.exr")
        color = stack(passes, "RGBA")
        assert_allclose(color[50, 28], [0, 1, 0, 1], atol=1e-3)
        for column in 28, 68:
            assert_array_equal(color[36, column], 0)
            assert_allclose(passes["Z"][36, column], 8)
            assert_allclose(color[27, column], [0.5, 0, 0, 0.5], atol=1e-3)

        self.run_scene(self.SCENE % "'#204080'", "--steps", 1, "-o", "a.png")
        assert_allclose(self.rgba("a.png")[36, 28] * 255, [32, 64, 128, 255])


class Video(Delivery):
    def test_alpha_is_kept(self):
        scene = SQUARES + "render: {tonemap: none, background: transparent}"
        self.run_scene(scene, *"--steps 2 -o a.mov -o a.webm -o a.png".split(), size="95x63")
        still = self.rgba("a.png", width=95)
        for name, codec, tolerance in ("a.mov", "prores", 0.01), ("a.webm", "libvpx-vp9", 0.03):
            frames = self.rgba(name, "-c:v", codec, width=95).reshape(2, 63, 95, 4)
            assert_allclose(frames[1][..., 3], still[..., 3], atol=4 * tolerance)

            # Up to its edge, where the colour of clear pixels would seep in.
            shows = still[:, 48:, 3] > 0.2
            assert_allclose(frames[1][:, 48:][shows], still[:, 48:][shows], atol=tolerance * 2)


class Sheet(Delivery):
    MOVING = """
mote: 1
step_rate: 10
seconds: 0.7
systems:
  - name: s
    emit:
      - point: {count: 1, position: [-2, -1, 0], velocity: [5, 2, 0], color: [0.9, 0.5, 0.1, 0.8]}
    draw: [sprites: {size: 2, shape: disc, blend: alpha}]
render: {tonemap: none, background: transparent}
""" + FRONT

    def test_it_holds_the_runs_frames_and_a_scene_plays_them_back(self):
        self.run_scene(self.MOVING, *"--sheet 3x2 -o sheet.png -o sheet.exr -o %d.png".split())
        self.assertEqual(self.said, "")
        frames = np.array([self.rgba(f"{k}.png") for k in range(1, 7)])
        middles = [np.average(range(WIDTH), weights=each[..., 3].sum(0)) + 0.5 for each in frames]
        assert_allclose(middles, 28 + 50 * 0.7 * np.arange(1, 7) / 6, atol=0.1)

        cells = self.rgba("sheet.png", width=3 * WIDTH).reshape(2, HEIGHT, 3, WIDTH, 4)
        cells = cells.swapaxes(1, 2).reshape(frames.shape)
        assert_array_equal(cells[..., 3], frames[..., 3])
        assert_array_equal(cells[frames[..., 3] > 0], frames[frames[..., 3] > 0])

        player = """
mote: 1
systems:
  - name: s
    attributes: {frame: float}
    emit: [point: {count: 1, frame: 4}]
    draw: [sprites: {size: 6.4, texture: %s, frames: [3, 2], blend: alpha}]
render: {tonemap: none, background: transparent}
""" + FRONT
        for name in "sheet.png", "sheet.exr":
            self.run_scene(player % name, "--steps", 1, "-o", "played.png")
            played = self.rgba("played.png")
            assert_allclose(played[..., 3], frames[4][..., 3], atol=0.15)
            inside = frames[4][..., 3] > 0.78
            assert_allclose(played[inside], frames[4][inside], atol=0.08)

    def test_lit_smoke_goes_over_a_sky_with_no_fringe(self):
        scene = """
mote: 1
systems:
  - name: air
    grid: {cells: [24, 24, 24], size: [6, 6, 6]}
    attributes: {density: float, heat: float}
    init: [kernel: {code: 'void main() { density = step(length(P), 2.0); heat = -P.x * density; }'}]
    draw: [volume: {extinction: 3, color: "#c0c0c0", emission: heat, range: [1, 4], glow: 1}]
render: {tonemap: none, light: {from: [0, 0, 1], color: [0.6, 0.6, 0.6]}, background: %s}
""" + FRONT
        options = "--steps", 2, "--sheet", "2x1", "-o"
        self.run_scene(scene % "transparent", *options, "sheet.png")
        self.run_scene(scene % "[0.3, 0.5, 0.8]", *options, "sky.png")
        sheet = self.rgba("sheet.png", width=2 * WIDTH)
        color, alpha = to_linear(sheet[..., :3]), sheet[..., 3:]
        sky = to_linear(self.rgba("sky.png", width=2 * WIDTH)[..., :3])
        assert_allclose(color * alpha + (1 - alpha) * [0.3, 0.5, 0.8], sky, atol=0.015)

        # A game's mipmaps average colour and alpha apart, which clear black pixels would darken.
        def shrunk(image):
            return image.reshape(HEIGHT // 8, 8, -1, 8, image.shape[2]).mean(axis=(1, 3))

        self.assertGreater(shrunk(color * alpha).max(), 0.3)
        assert_allclose(shrunk(color) * shrunk(alpha), shrunk(color * alpha), atol=0.03)

    def test_a_frame_that_is_cut_off_is_named(self):
        self.run_scene(self.MOVING, "--sheet", "2x2", "--seconds", 1.4, "-o", "sheet.png")
        self.assertIn("frame 4 of the sheet reaches its edge", self.said)

    def test_mistakes(self):
        self.assertIn("needs an output", self.refused("--sheet", "2x2", "-o", "a.mp4"))
        self.assertIn("no --fps", self.refused("--sheet", "2x2", "--fps", "9", "-o", "a.png"))
        self.assertIn("one step", self.refused("--sheet", "2x2", "--steps", "0", "-o", "a.png"))
        self.assertIn("one frame's", self.refused(*"--sheet 64x1 --size 999x9 -o a.png".split()))


class Loop(Delivery):
    SCENE = """
mote: 1
step_rate: 20
loop: true
seconds: 1
systems:
  - name: flames
    emit: [disc: {radius: 0.5, rate: 60, speed: 1, life: {between: [0.5, 1.5]}}]
    forces: [curl: {strength: 3, drift: 1}, wind: {gusts: 1, velocity: [0.3, 1, 0]}]
    update: [opacity_over_life: {curve: [0, 1, 0]}]
    draw: [sprites: {size: 0.5, shape: flame}, meshes: {size: 0.1, facing: random}]
  - name: torch
    emit: [point: {count: 1, position: [-1, 1, 0]}]
    draw: [sprites: {size: 1.5, shape: flame, fps: 7}]
camera: {position: [0, 1, 5], target: [0, 1, 0], orbit: %d}
render: {exposure: {keys: [[0, 1], [0.5, 2], [1, 1]]}, bloom: 0}
"""

    def test_the_last_frame_leads_into_the_first(self):
        for orbit in 40, 300:
            self.run_scene(self.SCENE % orbit, "--seconds", 2, "-o", "%02d.png")
            self.assertEqual(self.said, "")
            first, second = self.rgba("%02d.png").reshape(2, 20, -1)
            assert_allclose(first, second, atol=1.5 / 255)

            changes = np.abs(first - np.roll(first, 1, axis=0)).mean(axis=1)
            self.assertGreater(changes.min(), 0.001)
            self.assertLess(changes[0], 1.15 * max(changes[1], changes[-1]))


missing = [name for name in ("exrheader", "ffmpeg") if not shutil.which(name)]
if missing:
    print("Skipped: there is no", *missing)
    sys.exit(SKIPPED)
unittest.main()

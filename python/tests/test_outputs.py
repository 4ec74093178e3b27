"""Pictures and exports, against the program's; and the manual's page."""

import contextlib
import io
import os
import re
import shutil
from pathlib import Path

import numpy as np
from support import ROOT, SPARKS, InFolder, output_of, program

import mote


class Outputs(InFolder):
    def setUp(self):
        super().setUp()
        self.sim = mote.load(SPARKS).create_sim(interpolate=True)

    def test_a_picture_is_the_programs(self):
        program("run", "sparks.yaml", "--steps", 30, "--size", "64x36", "-o", "theirs.png")
        self.sim.step(30)
        picture = self.sim.render(64, 36)
        mote.save_image("ours.png", picture)

        self.assert_same_files("ours.png", "theirs.png")
        self.assertEqual(picture._repr_png_(), Path("theirs.png").read_bytes())
        self.assertEqual((picture.shape, picture.dtype), ((36, 64, 3), np.uint8))
        self.assertIsInstance(picture.mean(), float)
        self.assertIsNone((picture / 255)._repr_png_())

    def test_a_camera_can_look_away(self):
        self.sim.step(30)
        renderer = mote.Renderer(self.sim, 32, 18, seconds=0.5)
        first = renderer.render()
        renderer.set_camera((0, 0, 9), (0, 0, 10))
        self.assertGreater(first.max(), renderer.render().max())

    def test_passes_are_arrays(self):
        self.sim.step(30)
        renderer = mote.Renderer(self.sim, 32, 18, seconds=0.5)
        renderer.set_camera((0, 0, 900), (0, 0, 0), projection="orthographic", height=9)
        passes = renderer.render_passes()
        seen = passes["depth"] < 1e10
        np.testing.assert_allclose(passes["depth"][seen], 900, atol=9)
        self.assertGreater(passes["color"][seen, :3].mean(), passes["color"][~seen, :3].mean())
        self.assertTrue(passes["motion"][seen].any() and not passes["motion"][~seen].any())

    def test_exports_are_the_programs(self):
        words = "-o", "theirs.ply", "-o", "theirs.usda", "--for", "blender"
        program("run", "sparks.yaml", "--steps", 3, *words)
        renderer = mote.Renderer(self.sim, seconds=3 / 60)
        with self.sim.effect.open_cache("ours.usda", fps=60, tool="blender") as cache:
            for frame in 1, 2, 3:
                self.sim.step()
                cache.add(self.sim, frame, renderer)
        self.sim.export("ours.ply", tool="blender")

        self.assert_same_files("ours.ply", "theirs.ply")
        self.assert_same_files("ours.usda", "theirs.usda")
        self.assertRaisesRegex(ValueError, "closed", cache.add, self.sim, 4)

    def test_an_exception_leaves_no_file(self):
        with self.assertRaises(KeyError), self.sim.effect.open_cache("a.usda", fps=60) as cache:
            cache.add(self.sim, 1)
            raise KeyError

        frames = [np.zeros((8, side, 3), np.uint8) for side in (8, 10)]
        self.assertRaises(mote.MoteError, mote.save_video, "a.mp4", frames)
        self.assertRaisesRegex(ValueError, "at least one", mote.save_video, "a.mp4", [])
        self.assertRaisesRegex(ValueError, "float64", mote.save_image, "a.png", np.zeros((2, 2)))
        self.assertEqual(os.listdir(), ["sparks.yaml"])

    def test_the_manual_runs_as_written(self):
        shutil.copy(ROOT / "examples/fountain.yaml", ".")
        page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
        names = {}
        with contextlib.redirect_stdout(io.StringIO()) as said:
            exec("".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)

        self.assertIn("dust.yaml 2 31", said.getvalue())
        self.assertGreaterEqual(len(names["impacts"]), 100)
        self.assertEqual(names["wind"].shape, names["positions"].shape)
        count = "-v", "error", "-show_entries", "stream=nb_frames", "-of", "csv=p=0"
        self.assertEqual(output_of("ffprobe", *count, "sparks.mp4").strip(), "10")

"""Runs the program on files in a scratch folder. Each test program takes MOTE [TEST]."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose

PROGRAM = str(Path(sys.argv.pop(1)).resolve())


def linear(srgb):
    srgb = np.asarray(srgb, float)
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


class Points(dict):
    """Columns by name. A vector's name gives its components side by side."""

    def __missing__(self, name):
        return np.stack([self[key] for key in self if key.startswith(name + ".")], axis=1)


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def tool(self, *command):
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True)

    def start(self, system, *options):
        self.write("scene.yaml", json.dumps({"mote": 1, "systems": [{"name": "s", **system}]}))
        command = [PROGRAM, "run", "scene.yaml", "--steps", "0", "-o", "out.csv", *options]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, errors="replace")
        self.said = done.stderr
        return done.returncode

    def points(self, system, *options):
        self.assertEqual(self.start(system, *options), 0, self.said)
        header, *rows = (self.folder / "out.csv").read_text().splitlines()
        values = np.array([row.split(",") for row in rows], float)
        return Points(zip(header.split(","), values.T))

    def refused(self, system, *causes):
        self.assertEqual(self.start(system), 1, self.said)
        for cause in causes:
            self.assertIn(cause, self.said)

    def cloud(self, file):
        return self.points({"emit": [{"points": {"file": file}}]})

    def surface(self, file, count=200, **keys):
        """Samples of a mesh, whose `vel` is its normal."""
        return self.points(emitting(file, count=count, normal_speed=1, **keys))

    def vertices(self, file):
        return self.points({"emit": [{"cloth_mesh": {"file": file}}]})["P"]

    def assert_vertices(self, file, expected, tolerance=1e-6):
        found, expected = (sorted(np.round(each, 4).tolist())
                           for each in (self.vertices(file), np.asarray(expected, float)))
        assert_allclose(found, expected, atol=tolerance)


def emitting(file, count=1, **keys):
    return {"emit": [{"mesh": {"file": file, "count": count, **keys}}]}

"""The program, whose results the package must have, and scenes for both to run."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ["MOTE"]).resolve()

SPARKS = """mote: 1
parameters: {lift: 0}
systems:
  - name: sparks
    capacity: 1000
    events: [death]
    emit:
      - point: {rate: 600, speed: 2, spread: 90, life: 0.5}
    forces:
      - gravity: {acceleration: "vec3(0.0, lift, 0.0)"}
      - drag: {rate: 0.5}
"""

# Its particles come from `spawn`, and it grows.
EMPTY = {"systems": [{"name": "dots", "emit": [{"point": {"rate": "0.0 * time", "life": 100}}]}]}


def output_of(*command, **options):
    words = list(map(str, command))
    return subprocess.run(words, stdout=subprocess.PIPE, text=True, check=True, **options).stdout


def program(*words):
    return output_of(PROGRAM, *words, stderr=subprocess.DEVNULL).strip()


class InFolder(unittest.TestCase):
    """Each test runs in a new folder, which holds sparks.yaml."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)
        Path("sparks.yaml").write_text(SPARKS)

    def assert_same_files(self, ours, theirs):
        self.assertEqual(Path(ours).read_bytes(), Path(theirs).read_bytes())

"""The schema takes what mote takes, and finds mistakes: test_schema.py MOTE"""

import json
import re
import subprocess
import sys
import unittest
from pathlib import Path

try:
    import jsonschema
    import yaml
except ImportError as error:
    print(f"Skipped: {error}")
    sys.exit(77)

ROOT = Path(__file__).resolve().parents[2]
TEXT = subprocess.run([sys.argv.pop(1), "schema"], capture_output=True, check=True).stdout.decode()
SCHEMA = json.loads(TEXT)


# Editors read YAML 1.2, in which 1e6 is a number.
class Loader(yaml.SafeLoader):
    pass


Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"^[-+]?[0-9.]+[eE][-+]?[0-9]+$"), list("-+0123456789.")
)


def faults(scene):
    found = jsonschema.Draft7Validator(SCHEMA).iter_errors(yaml.load(scene, Loader))
    return [jsonschema.exceptions.best_match([fault]).message for fault in found]


def with_system(keys, top=""):
    return f"{{mote: 1, {top} systems: [{{name: s, emit: [{{point: {{count: 1}}}}], {keys}}}]}}"


class Schema(unittest.TestCase):
    def test_is_a_schema_whose_references_resolve(self):
        jsonschema.Draft7Validator.check_schema(SCHEMA)
        named = set(re.findall(r'"#/definitions/(\w+)"', TEXT))
        self.assertEqual(named - set(SCHEMA["definitions"]), set())

    def test_takes_the_examples_and_the_manuals_scenes(self):
        scenes = {str(path): path.read_text() for path in ROOT.glob("examples/*.yaml")}
        for page in ROOT.glob("docs/*.md"):
            blocks = re.findall(r"```yaml\n(mote: 1\n.*?)```", page.read_text(), re.DOTALL)
            scenes |= {f"{page}, scene {i + 1}": block for i, block in enumerate(blocks)}

        self.assertGreater(len(scenes), 20)
        for name, scene in scenes.items():
            with self.subTest(name):
                self.assertEqual(faults(scene), [])

    def test_finds_mistakes(self):
        self.assertEqual(faults(with_system("forces: [drag, {drag: {rate: 1, name: b}}]")), [])
        for keys in (
            "force: []",
            "forces: [gravty]",
            "forces: [{gravty: {}}]",
            "forces: [limit_speed]",
            "forces: [{drag: {rat: 1}}]",
            "forces: [{drag: {rate: -1}}]",
            "forces: [{drag: {rate: {betwen: [1, 2]}}}]",
            "forces: [{gravity: {acceleration: [0, 1]}}]",
            "forces: [{radial: {falloff: steep}}]",
            "integrator: euler",
            "draw: [{sprites: {width: 1}}]",
        ):
            with self.subTest(keys):
                self.assertNotEqual(faults(with_system(keys)), [])

    def test_lets_a_scene_use_its_own_operators(self):
        own = with_system("forces: [swirl, {eddy: {size: 1}}]", "operators: [swirl.glsl],")
        self.assertEqual(faults(own), [])

    def test_has_each_key_that_the_compiler_lists(self):
        for name in ("effect", "parse/system", "parse/style", "parse/scene_style",
                     "assets/texture"):
            source = (ROOT / f"src/effect/{name}.c").read_text()
            lists = re.findall(r"(?:keys\[\]|\[STYLE_\w+\]) = \{([^}]*)\}", source)
            self.assertTrue(lists, name)
            for key in re.findall(r'"(\w+)"', "".join(lists)):
                self.assertIn(f'"{key}": {{', TEXT, name)


unittest.main()

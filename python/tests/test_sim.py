"""Loading and running scenes, against the program and against formulas."""

import pickle
from pathlib import Path

import numpy as np
import yaml
from numpy.testing import assert_allclose, assert_array_equal
from support import EMPTY, ROOT, SPARKS, InFolder, program

import mote


def hash_after(steps, scene, **options):
    sim = mote.load(scene, **options).create_sim()
    sim.step(steps)
    return sim.hash()


class Loading(InFolder):
    def test_a_path_text_and_a_dict_give_the_programs_hash(self):
        expected = program("run", "sparks.yaml", "--steps", 90, "--hash")
        one_line = yaml.dump(yaml.safe_load(SPARKS), default_flow_style=True, width=999).strip()
        for scene in "sparks.yaml", Path("sparks.yaml"), SPARKS, one_line, yaml.safe_load(SPARKS):
            self.assertEqual(hash_after(90, scene), expected)

    def test_examples_as_dicts_are_the_same_scenes(self):
        for name in "flag", "fire", "fireworks":
            path = ROOT / f"examples/{name}.yaml"
            scene = yaml.safe_load(path.read_text())
            self.assertEqual(hash_after(2, scene), hash_after(2, path))

    def test_settings_and_seeds_are_the_programs(self):
        settings = {"lift": np.float32(2), "sparks.point.position": np.array([1, 2, 3])}
        sim = mote.load(SPARKS, settings=settings).create_sim(seed=5)
        sim.step(9)
        words = "--set", "lift=2", "--set", "sparks.point.position=[1,2,3]", "--seed", 5
        self.assertEqual(sim.hash(), program("run", "sparks.yaml", "--steps", 9, "--hash", *words))

    def test_a_dict_finds_its_files_beside_its_name(self):
        Path("décor").mkdir()
        Path("décor/points.csv").write_text("x,y,z\n1,2,3\n")
        scene = {"systems": [{"name": "dots", "emit": [{"points": {"file": Path("points.csv")}}]}]}
        sim = mote.load(scene, name="décor/scene").create_sim()
        assert_array_equal(sim.attribute(None, "P"), [[1, 2, 3]])

    def test_an_error_has_its_place(self):
        with self.assertRaises(mote.MoteError) as caught:
            mote.load(SPARKS.replace("lift, 0.0", "lfit, 0.0"), name="typo.yaml")
        error = pickle.loads(pickle.dumps(caught.exception))
        place = error.status, error.file, error.line, error.column
        self.assertEqual(place, ("input", "typo.yaml", 10, 44))
        self.assertRegex(str(error), r"^typo.yaml:10:44: .*lfit.*\n.*gravity.*\n +\^$")

    def test_a_bad_dict_names_the_value(self):
        def load(rate):
            mote.load({"systems": [{"name": "dots", "emit": [{"point": {"rate": rate}}]}]})

        for kind, rate in (mote.MoteError, -1), (mote.MoteError, None), (TypeError, {1}):
            self.assertRaisesRegex(kind, "systems.0.emit.0.point.rate", load, rate)

        endless = []
        endless.append(endless)
        self.assertRaisesRegex(mote.MoteError, "nested too deeply", load, endless)

    def test_a_missing_file_or_reader_is_named(self):
        self.assertRaisesRegex(mote.MoteError, "nowhere.yaml", mote.load, "nowhere.yaml")
        Path("thing.fbx").write_text("?")
        scene = {"systems": [{"name": "dots", "emit": [{"mesh": {"file": "thing.fbx"}}]}]}
        self.assertRaisesRegex(mote.MoteError, "assimp", mote.load, scene)


class Running(InFolder):
    def setUp(self):
        super().setUp()
        self.effect = mote.load(SPARKS)
        self.sim = self.effect.create_sim()

    def test_seek_ends_where_steps_do(self):
        self.sim.seek(1.5)
        self.assertEqual((self.sim.time, self.sim.hash()), (1.5, hash_after(90, SPARKS)))
        for time in 1, float("nan"), float("inf"), 1e300:
            self.assertRaisesRegex(mote.MoteError, "cannot seek", self.sim.seek, time)

    def test_a_move_is_spread_over_the_whole_seek(self):
        sim = mote.load(SPARKS, settings={"sparks.point.speed": 0}).create_sim()
        sim.move((10, 0, 0))
        sim.seek(0.25)
        self.assertAlmostEqual(sim.column(None, "P.x").mean(), 5, delta=0.1)

    def test_interpolation_shows_the_time_between_steps(self):
        sim = mote.load(EMPTY).create_sim(interpolate=True)
        sim.spawn(None, 1, {"vel": (1, 0, 0)})
        sim.seek(0.505)
        assert_allclose(sim.attribute(None, "P", display=True), [[0.505, 0, 0]], atol=1e-5)

    def test_parameters(self):
        self.sim.set("lift", 3)
        self.sim.set("sparks.point.position", np.arange(6)[::2])
        values = self.sim.get("lift"), self.sim.get("sparks.point.position")
        self.assertEqual(values, (3, (0, 2, 4)))
        self.assertEqual(self.effect.parameters[0][:3], ("lift", "float", 1))

    def test_events_of_every_step_are_kept(self):
        self.sim.step(90)
        events, totals = self.sim.events(), self.sim.totals()
        self.assertEqual(len(events), totals.births - self.sim.count())
        self.assertEqual(sorted(events["id"]), list(range(len(events))))
        self.assertTrue(len(events) > 500 and (events["number"] == mote.DEATH).all())

        self.sim.step()
        self.assertEqual(len(self.sim.events()), 10)

    def test_snapshots_are_the_programs(self):
        program("run", "sparks.yaml", "--steps", 40, "--checkpoint", "at.snap")
        self.sim.restore(Path("at.snap").read_bytes())
        self.assertEqual(self.sim.hash(), hash_after(40, SPARKS))

        saved = self.sim.save()
        self.sim.step(5)
        self.assertRaises(mote.MoteError, self.sim.restore, saved[:-1])
        self.sim.restore(bytearray(saved))
        self.assertEqual(self.sim.hash(), hash_after(40, SPARKS))

    def test_a_warning_blames_the_caller(self):
        with self.assertWarnsRegex(mote.MoteWarning, "sparks") as caught:
            self.sim.spawn(None, 1001)
        self.assertEqual((caught.filename, self.sim.totals().dropped), (__file__, 1))

    def test_spawn_and_write_take_arrays_of_any_layout(self):
        places = np.arange(12.0).reshape(3, 4).T
        self.sim.spawn("sparks", 4, {"P": places, "vel": (1, 2, 3), "life": [5, 6, 7, 8]})
        assert_array_equal(self.sim.attribute(None, "P"), places)
        assert_array_equal(self.sim.attribute(None, "vel"), [[1, 2, 3]] * 4)
        assert_array_equal(self.sim.attribute(None, "life"), [5, 6, 7, 8])

        x, y = self.sim.column(None, "P.x"), self.sim.column(None, "P.y")
        self.sim.write(None, {"P.x": y, "P.y": x, "P.z": 0})
        assert_array_equal(self.sim.attribute(None, "P"), places[:, [1, 0, 2]] * (1, 1, 0))

    def test_a_grids_columns_have_its_shape(self):
        for cells in [5, 3], [5, 3, 2]:
            code = "void main() { cell = cellIndex(); heat = neighbourCell(heat, ivec2(1, 0)); }"
            grid = {
                "name": "air",
                "grid": {"cells": cells, "wrap": "repeat"},
                "attributes": {"cell": "ivec3", "heat": "float"},
                "update": [{"kernel": {"code": code}}],
            }
            sim = mote.load({"systems": [grid]}).create_sim()
            heat = np.arange(np.prod(cells)).reshape(cells[::-1])
            sim.write("air", {"heat": heat})
            sim.step()

            assert_array_equal(sim.column("air", "heat"), np.roll(heat, -1, axis=-1))
            assert_array_equal(sim.attribute("air", "cell")[..., 2, 4, :2].ravel()[:2], (4, 2))
            self.assertRaisesRegex(ValueError, "shape", sim.write, "air", {"heat": heat.T})
            self.assertRaises(mote.MoteError, sim.write, "air", {"P": 0})
            self.assertRaises(mote.MoteError, sim.spawn, "air", 1)

    def test_bad_arguments_change_nothing(self):
        sim = self.sim
        sim.step(3)
        before = sim.hash()
        for kind, words, call in [
            (mote.MoteError, "spraks", lambda: sim.count("spraks")),
            (mote.MoteError, "P.w", lambda: sim.column(None, "P.w")),
            (mote.MoteError, "lfit", lambda: sim.set("lfit", 1)),
            (mote.MoteError, "lift", lambda: sim.set("lift", (1, 2))),
            (mote.MoteError, "ids", lambda: sim.write(None, {"P.x": 0, "id": 1})),
            (mote.MoteError, "seed", lambda: self.effect.create_sim(seed=2**32)),
            (ValueError, "seed", lambda: self.effect.create_sim(seed=2**64)),
            (ValueError, "finite", lambda: sim.write(None, {"P.x": 0, "P.y": 1e39})),
            (ValueError, r"\(2, 3\)", lambda: sim.spawn(None, 2, {"P": np.zeros((3, 2))})),
            (ValueError, "twice", lambda: sim.spawn(None, 1, {"P": 0, "P.x": 1})),
            (ValueError, "count", lambda: sim.spawn(None, 2**32 + 1)),
            (ValueError, "zero", lambda: sim.count("sparks\0")),
            (ValueError, "position", lambda: sim.move((1, 2))),
            (ValueError, "steps", lambda: sim.step(-1)),
            (TypeError, "steps", lambda: sim.step(1.5)),
            (TypeError, "emitting", lambda: sim.set_emitting("no")),
            (TypeError, "interpolate", lambda: self.effect.create_sim(interpolate="no")),
            (TypeError, "settings", lambda: mote.load(SPARKS, settings=["lift=1"])),
            (TypeError, "lift", lambda: sim.set("lift", "3")),
        ]:
            self.assertRaisesRegex(kind, words, call)
        self.assertEqual(sim.hash(), before)

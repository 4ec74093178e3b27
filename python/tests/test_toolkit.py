"""Crowds and noise."""

from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from support import InFolder, program

import mote


class Crowds(InFolder):
    def setUp(self):
        super().setUp()
        self.costs = np.ones((8, 16))
        self.costs[2:, 8] = 0
        self.crowd = mote.Crowd(self.costs, capacity=4, groups=[mote.Group(4, 0.2)] * 2)

    def test_agents_go_round_a_wall_to_their_groups_exit(self):
        crowd = self.crowd
        crowd.set_goals([mote.Goal((14, 6), radius=1, group=1, exit=True)])
        walkers, idle = crowd.add([(2, 6), (3, 6)], group=1), crowd.add((1, 1))
        arrived = []
        for _ in range(300):
            crowd.step(1 / 30)
            arrived += crowd.arrivals()["agent"].tolist()

        self.assertCountEqual(arrived, walkers)
        assert_array_equal(crowd.column("agents"), idle)
        self.assertGreater(crowd.probe((2, 6), group=1).distance, 13)
        self.assertRaisesRegex(ValueError, "group", crowd.probe, (2, 6), group=2)

    def test_orders(self):
        crowd = self.crowd
        scout, guard = crowd.add([(2, 6), (3, 1)])
        crowd.send(scout, (3, 6), waypoints=[(2, 1)])
        crowd.steer(guard, (-1, 0))
        steps = 0
        while len(crowd.arrivals()) == 0 and steps < 300:
            crowd.step(1 / 30)
            steps += 1

        self.assertEqual(crowd.arrivals().tolist(), [(scout, -1)])
        self.assertGreater(steps, 45)
        self.assertEqual(crowd.nearest((3, 6), 0.2), scout)
        self.assertLess(crowd.column("x")[1], 1.6)
        self.assertRaisesRegex(mote.MoteError, "outside the map", crowd.send, scout, (-1, 0))

    def test_a_sims_crowd_takes_orders_and_answers_queries_by_team(self):
        Path("army.yaml").write_text(
            "mote: 1\nsystems:\n- name: army\n  attributes: {team: int}\n"
            "  emit: [box: {position: [4, 5, 0], size: [6, 6, 0], count: 10, team: int(id % 2u)}]\n"
            "  crowd: {map: {size: [20, 10]}}\n  capacity: 11\n"
        )
        sim = mote.load("army.yaml").create_sim()
        crowd = sim.crowd()
        odd = crowd.find((0, 0), 99, teams=[1])
        self.assertCountEqual(odd, [2, 4, 6, 8, 10])
        (giant,) = crowd.add((1, 9), team=5, radius=0.5)
        self.assertEqual(crowd.raycast((0.1, 9), (19, 9), teams=[5]).agent, giant)
        self.assertIsNone(crowd.raycast((0.1, 9), (19, 9), teams=()))

        crowd.send(odd, (16, 5))
        sim.step(360)
        assert_allclose(sim.column(None, "P.x")[[crowd.index(each) for each in odd]], 16, atol=1.5)
        snapshot, before = crowd.save(), sim.hash()
        crowd.remove(giant)
        crowd.restore(snapshot)
        self.assertEqual(crowd.hash(), before)
        self.assertRaisesRegex(mote.MoteError, "step the sim", crowd.step, 0.01)
        del sim
        self.assertEqual(crowd.column("radii")[crowd.index(giant)], 0.5)

    def test_a_rollback_restores_orders_and_health(self):
        crowd = mote.Crowd(self.costs, attributes=["health", "mana"])
        agents = crowd.add([(1, 1), (2, 6), (3, 6)])
        crowd.write({"health": [10, 20, 30], "mana": 5})
        crowd.send(agents, (13, 4), spacing=2)
        snapshot, hashes = crowd.save(), []
        for _ in range(2):
            assert_array_equal(crowd.column("health"), [10, 20, 30])
            hashes.append(crowd.hash())
            crowd.remove(agents[0])
            crowd.write({"health": crowd.column("health") - 1})
            for _ in range(240):
                crowd.step(1 / 30)
            self.assertEqual(crowd.column("health")[crowd.index(agents[2])], 29)
            self.assertGreater(crowd.column("x").min(), 9)
            hashes.append(crowd.hash())
            crowd.restore(snapshot)

        self.assertEqual(hashes[:2], hashes[2:])
        self.assertNotEqual(hashes[0], hashes[1])
        self.assertRaisesRegex(ValueError, "not 'x'", crowd.write, {"mana": 0, "x": 1})
        self.assertRaisesRegex(ValueError, "for 3 agents", crowd.write, {"mana": [1, 2]})
        assert_array_equal(crowd.column("mana"), [5, 5, 5])
        self.assertRaisesRegex(mote.MoteError, "another crowd", self.crowd.restore, snapshot)
        self.assertRaisesRegex(ValueError, "must differ", mote.Crowd, self.costs, attributes=["x"])

    def test_queries_and_changes(self):
        crowd = self.crowd
        near, far = crowd.add([(2, 5), (5, 5)])
        self.assertEqual(crowd.within((2, 5), 1).tolist(), [near])
        self.assertEqual(crowd.nearest((2, 5), ignore=near), far)
        self.assertIsNone(crowd.nearest((15, 1), 1))
        self.assertEqual(crowd.raycast((2, 5), (15, 5), ignore=near).agent, far)

        self.assertEqual(crowd.remove([far, far]), 1)
        self.assertEqual(crowd.raycast((3, 5), (15, 5)), (None, (8, 5), 5))
        crowd.set_cost(8, 0, 1, 8, 1)
        self.assertIsNone(crowd.raycast((3, 5), (15, 5)))

        crowd.change(near, mass=2)
        crowd.push(near, (6, 0))
        self.assertEqual([crowd.column(name)[0] for name in ("x", "y", "vx")], [2, 5, 3])
        self.assertRaises(mote.MoteError, crowd.change, far, mass=2)

    def test_too_many_agents_add_none(self):
        self.assertRaisesRegex(mote.MoteError, "capacity", self.crowd.add, np.ones((5, 2)))
        self.assertEqual((len(self.crowd.add([])), len(self.crowd)), (0, 0))

    def test_a_map_comes_from_a_file(self):
        Path("town.csv").write_text("0,1,2\n0,0,1\n")
        costs = mote.load_map("town.csv", {"0": 1, "1": 0, "2": 3})
        assert_array_equal(costs, [[1, 0, 3], [1, 1, 0]])


class Noises(InFolder):
    def test_a_grid_is_the_programs_and_the_same_as_samples(self):
        program("noise", "simplex", "--size", "16x8", "--octaves", 3, "--seed", 4, "-o", "a.csv")
        noise = mote.Noise("simplex", octaves=3, seed=4)
        grid = noise.grid((16, 8), step=0.5)
        assert_array_equal(grid, np.loadtxt("a.csv", np.float32, delimiter=","))
        assert_array_equal(grid, noise.sample(np.arange(16) / 2, np.arange(8)[:, None] / 2))

    def test_a_gradient_is_the_slope(self):
        x, plain = np.linspace(0, 3, 20), mote.Noise()
        slope = (plain.sample(x + 0.001, 0.3) - plain.sample(x - 0.001, 0.3)) / 0.002
        assert_allclose(mote.Noise(gradient=True).sample(x, 0.3)[:, 1], slope, atol=0.01)

    def test_a_period_tiles(self):
        noise = mote.Noise(period=(4, 0))
        self.assertEqual(noise.sample(0.25, 0.5), noise.sample(4.25, 0.5))
        self.assertNotEqual(noise.sample(0.25, 0.5), noise.sample(0.25, 4.5))

    def test_bad_options_are_named(self):
        self.assertRaisesRegex(ValueError, "cell-edge", mote.Noise, "worley")
        self.assertRaisesRegex(ValueError, "seed", mote.Noise, seed=-1)
        self.assertRaisesRegex(mote.MoteError, "octaves", mote.Noise(octaves=99).sample, 0)
        self.assertRaisesRegex(ValueError, "dimensions", mote.Noise().sample)

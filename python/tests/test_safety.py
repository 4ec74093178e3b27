"""Views, threads, forks and Ctrl-C."""

import ctypes
import gc
import os
import signal
import sys
import threading
import time
import unittest
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from support import EMPTY, SPARKS

import mote

# glibc then gives each large block back to the system, so a dangling view would crash.
M_MMAP_THRESHOLD = -3
ctypes.CDLL(None).mallopt(M_MMAP_THRESHOLD, 1 << 17)
MANY = 1_000_000


def resident_bytes():
    with open("/proc/self/statm") as numbers:
        return int(numbers.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")


class Views(unittest.TestCase):
    def test_a_column_is_the_sims_memory_and_read_only(self):
        sim = mote.load(EMPTY).create_sim()
        self.assertEqual(sim.column(None, "id").dtype, np.uint32)
        sim.spawn(None, 3)
        view = sim.column(None, "P.x")
        sim.write(None, {"P.x": [4, 5, 6]})
        self.assertEqual(view.tolist(), [4, 5, 6])
        self.assertRaises(ValueError, view.fill, 0)
        self.assertRaises(ValueError, view.setflags, write=True)

    def test_a_view_outlives_growth(self):
        sim = mote.load(EMPTY).create_sim()
        sim.spawn(None, MANY // 4, {"P.x": 7})
        part = sim.column(None, "P.x")[::2]
        sim.spawn(None, MANY)
        sim.step()
        self.assertFalse(np.shares_memory(part, sim.column(None, "P.x")))
        self.assertTrue((part == 7).all())

    def test_a_view_outlives_its_sim_and_then_frees_its_memory(self):
        sim = mote.load(EMPTY).create_sim()
        sim.spawn(None, MANY, {"P.x": 7})
        view = sim.column(None, "P.x")
        del sim
        gc.collect()
        self.assertTrue((view == 7).all())

        before = resident_bytes()
        del view
        self.assertGreater(before - resident_bytes(), 3 * MANY)


class Threads(unittest.TestCase):
    def test_threads_end_with_the_last_object(self):
        def count():
            return len(os.listdir("/proc/self/task"))

        before = count()
        renderer = mote.Renderer(mote.load(SPARKS, threads=3).create_sim(), 8, 8, seconds=0.1)
        self.assertEqual(count(), before + 2)
        del renderer

        deadline = time.monotonic() + 60  # Linux lists a thread for a moment after its join
        while count() > before:
            self.assertLess(time.monotonic(), deadline)

    def test_threads_may_share_an_effect_and_a_sim(self):
        effect = mote.load(SPARKS, threads=2)
        shared, alone = effect.create_sim(), effect.create_sim()

        def work(_):
            effect.create_sim().step(2)
            shared.step()
            return shared.attribute(None, "P").shape[1]

        with ThreadPoolExecutor(4) as pool:
            self.assertEqual(list(pool.map(work, range(100))), [3] * 100)
        alone.step(100)
        self.assertEqual(shared.hash(), alone.hash())

    def test_threads_run_during_a_step_and_ctrl_c_stops_it(self):
        # With so long an interval, the other thread runs only if the lock is given up.
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        self.addCleanup(signal.signal, signal.SIGINT, signal.getsignal(signal.SIGINT))
        sys.setswitchinterval(1000)
        signal.signal(signal.SIGINT, signal.default_int_handler)

        effect = mote.load(SPARKS, threads=2)
        for run in lambda sim: sim.step(10**12), lambda sim: sim.seek(1e10):
            sim, fresh = effect.create_sim(), effect.create_sim()

            def interrupt():
                while sim._all_points["sparks"].births < 1000:
                    time.sleep(0.001)
                os.kill(os.getpid(), signal.SIGINT)

            other = threading.Thread(target=interrupt)
            other.start()
            self.assertRaises(KeyboardInterrupt, run, sim)
            other.join()

            ids = sim.events()["id"]
            self.assertEqual(len(set(ids)), len(ids))
            sim.step()
            fresh.seek(sim.time)
            self.assertEqual(sim.hash(), fresh.hash())

    def test_a_fork_cannot_wait_for_threads_that_it_lacks(self):
        sim = mote.load(SPARKS, threads=2).create_sim()
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)  # from 3.12, of this very danger
            child = os.fork()
        if child == 0:
            try:
                sim.step()
            except mote.MoteError:
                del sim
                mote.load(SPARKS, threads=2).create_sim().step()
                os._exit(0)
            finally:
                os._exit(1)
        self.assertEqual(os.waitpid(child, 0)[1], 0)

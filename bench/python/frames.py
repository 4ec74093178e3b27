"""The Python side of main.c, which it talks to as peers/remote.h describes."""

import sys
import time

import mote

sim = mote.load(sys.argv[1], threads=1).create_sim()

for question in sys.stdin:
    if question.strip() == "hash":
        print(int(sim.hash(), 16) % 2**32, flush=True)
        continue

    start = time.perf_counter()
    sim.step()
    positions = [sim.column(None, name) for name in ("P.x", "P.y", "P.z")]
    print(time.perf_counter() - start, flush=True)

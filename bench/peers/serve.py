"""The Python peers' side of remote.h. Arguments: the kernel's name, and the file of its points."""

import sys
import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Column = NDArray[np.float32]


def load() -> Column:
    """Six rows: the components of the positions, then those of the velocities."""
    return np.fromfile(sys.argv[2], dtype=np.float32).reshape(6, -1)


def serve(step: Callable[[float], None], state: Callable[[], Column]) -> None:
    """Answers "step", and "save", which writes the points back to their file."""
    steps = 0
    for question in sys.stdin:
        start = time.perf_counter()
        if question.strip() == "step":
            step(steps / 60)
            steps += 1
        else:
            state().tofile(sys.argv[2])
        print(time.perf_counter() - start, flush=True)

"""Millions of particles and crowd agents, as NumPy arrays.

    sim = mote.load("fountain.yaml").create_sim()
    sim.step(90)
    heights = sim.column("sparks", "P.y")
"""

from . import _c as c
from ._crowd import Crowd, Goal, Group, Hit, Probe, load_map
from ._effect import Cache, Effect, Parameter, System
from ._errors import MoteError, MoteWarning
from ._load import load
from ._noise import Noise
from ._pictures import Picture, Renderer, save_image, save_video
from ._sim import BIRTH, COLLISION, DEATH, Sim, Totals

__version__ = (c.mote_version() or b"").decode()

__all__ = [
    "BIRTH",
    "COLLISION",
    "DEATH",
    "Cache",
    "Crowd",
    "Effect",
    "Goal",
    "Group",
    "Hit",
    "MoteError",
    "MoteWarning",
    "Noise",
    "Parameter",
    "Picture",
    "Probe",
    "Renderer",
    "Sim",
    "System",
    "Totals",
    "load",
    "load_map",
    "save_image",
    "save_video",
]

"""A compiled scene, and what it says about itself."""

from __future__ import annotations

import ctypes
import itertools
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import _c as c
from ._context import Handle
from ._sim import Sim, describe_export
from ._values import Path, describe, integer, optional_text, path_text, text

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from ._pictures import Renderer

_DTYPES = {"float": np.float32, "int": np.int32, "uint": np.uint32, "bool": np.bool_}


class System(NamedTuple):
    """One particle system. `columns` has the type of each column, such as "P.x"."""

    name: str
    capacity: int
    columns: Mapping[str, np.dtype[Any]]
    grid_shape: tuple[int, ...] | None  # a grid's cells along z, y and x; in 2D, y and x


class Parameter(NamedTuple):
    """A value that `Sim.set` can change. `type` is GLSL's, or "color"."""

    name: str
    type: str
    components: int
    dtype: np.dtype[Any]
    unit: str
    help: str
    min: float
    max: float


def _dtype(scalar_type: int) -> np.dtype[Any]:
    return np.dtype(_DTYPES[c.mote_scalar_type[scalar_type]])


def _read_system(address: int) -> System:
    info = c.mote_system_info.from_address(address)
    names = (ctypes.c_char_p * info.column_count).from_address(info.columns)
    types = (ctypes.c_int * info.column_count).from_address(info.column_types)
    columns = {name.decode(): _dtype(kind) for name, kind in zip(names, types)}

    grid = c.mote_grid_info.from_address(info.grid) if info.grid else None
    shape = tuple(reversed(grid.cells[: grid.dimensions])) if grid else None
    return System(info.name.decode(), info.capacity, MappingProxyType(columns), shape)


def _read_parameter(address: int) -> Parameter:
    info = c.mote_live_parameter.from_address(address)
    name, kind, unit, about = (b.decode() for b in (info.name, info.type, info.unit, info.help))
    dtype = _dtype(info.scalar_type)
    return Parameter(name, kind, info.count, dtype, unit, about, info.min, info.max)


class Effect:
    """A compiled scene, from `load`. It never changes, and any number of sims can run it."""

    def __init__(self, handle: Handle) -> None:
        def listed(item: Any) -> Iterator[int]:
            return itertools.takewhile(bool, (item(handle, i) for i in itertools.count()))

        info = c.mote_effect_info.from_address(c.mote_effect_describe(handle))
        self._handle = handle
        self._found_systems: dict[str | None, System] = {}
        self.step_rate = info.step_rate
        self.seconds = info.seconds
        self.systems = tuple(map(_read_system, listed(c.mote_effect_system)))
        self.parameters = tuple(map(_read_parameter, listed(c.mote_effect_parameter)))

    def create_sim(
        self,
        *,
        seed: int | None = None,
        interpolate: bool = False,
        position: ArrayLike | None = None,
        rotation: ArrayLike | None = None,
    ) -> Sim:
        """A sim at time 0. With `interpolate`, it can show a time that is between two steps."""
        desc = describe(
            c.mote_sim_desc,
            c.mote_sim_desc_init,
            seed=seed,
            interpolate=interpolate,
            position=position,
            rotation=rotation,
        )
        arguments = self._handle, ctypes.byref(desc)
        return Sim(self, self._handle.create(c.mote_sim_destroy, c.mote_sim_create, *arguments))

    def system(self, name: str | None = None) -> System:
        """The name may be None if there is only one system."""
        if name not in self._found_systems:
            index = self._handle.call(c.mote_effect_find_system, optional_text(name))
            self._found_systems[name] = self.systems[index]
        return self._found_systems[name]

    @contextmanager
    def open_cache(
        self, path: Path, *, fps: float, systems: Sequence[str] = (), tool: str = "none"
    ) -> Iterator[Cache]:
        """For `with`: writes an animation to a .usda file, or after an exception leaves no file."""
        desc = describe_export(tool, systems, fps=fps)
        context = self._handle.context
        pointer = context.call(c.mote_cache_open, self._handle, ctypes.byref(desc), path_text(path))
        cache = Cache(self, pointer)
        try:
            yield cache
        except BaseException:
            context.run(c.mote_cache_abandon, cache._close())
            raise
        context.call(c.mote_cache_finish, cache._close())

    def _column_type(self, system: System, name: str) -> np.dtype[Any]:
        if name not in system.columns:
            self._handle.call(c.mote_effect_find_column, self.systems.index(system), text(name))
        return system.columns[name]

    def _find_parameter(self, name: str) -> int:
        return self._handle.call(c.mote_effect_find_parameter, text(name))


class Cache:
    """An animation that is being written, from `Effect.open_cache`."""

    def __init__(self, effect: Effect, pointer: int) -> None:
        self._effect = effect
        self._pointer = pointer

    def add(self, sim: Sim, frame: int, renderer: Renderer | None = None) -> None:
        """Adds the sim's particles, and any renderer's camera. Frame numbers must increase."""
        context = self._effect._handle.context
        number = integer(frame, "frame", ctypes.c_int64)
        with context.lock:
            if not self._pointer:
                raise ValueError("the cache is closed")
            context.call(c.mote_cache_add, self._pointer, sim._handle, number)
            if renderer:
                renderer._handle.call(c.mote_renderer_aim, sim._handle)
                camera = c.mote_renderer_camera(renderer._handle)
                context.call(c.mote_cache_add_camera, self._pointer, camera, renderer._aspect)

    def _close(self) -> int:
        with self._effect._handle.context.lock:
            pointer, self._pointer = self._pointer, 0
        return pointer

"""A running effect."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Callable, NamedTuple

import numpy as np

from . import _c as c
from ._columns import columns_of, split_attributes
from ._context import Handle
from ._crowd import Crowd
from ._pictures import Picture, Renderer
from ._values import (
    Path,
    choice,
    describe,
    flag,
    integer,
    numbers,
    optional_text,
    path_text,
    read_structs,
    text,
    texts,
    vector,
)

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from ._effect import Effect, System

# The `number` of an event. Those below 32 are your own.
BIRTH, DEATH, COLLISION = 32, 33, 34

_NO_ROTATION = (0, 0, 0, 1)


class Totals(NamedTuple):
    """Since the sim was created. `dropped` spawns did not fit, and `relocated` is for crowds."""

    births: int
    dropped: int
    non_finite: int
    relocated: int
    dropped_events: int
    saturated: int  # scattered values that were too large, or not numbers


def describe_export(tool: str, systems: Sequence[str], **more: Any) -> c.mote_export_desc:
    names = texts(systems)
    more.update(tool=choice(tool, "tool", c.mote_tool), systems=names, system_count=len(names))
    return describe(c.mote_export_desc, c.mote_export_desc_init, **more)


def _read_events(points: c.mote_points) -> NDArray[Any]:
    return read_structs(c.mote_event, points.events, points.event_count, points.event_stride)


class Sim:
    """A running effect, from `Effect.create_sim`. Units are metres and seconds.

    A `system` argument is a system's name, or None if the effect has only one.
    """

    def __init__(self, effect: Effect, handle: Handle) -> None:
        self.effect = effect
        self._handle = handle
        self._lock = handle.context.lock
        self._is_moving = False
        self._earlier_events: dict[str, dict[float, NDArray[Any]]] = {}  # by system and time
        self._views: dict[tuple[str, str, bool], tuple[tuple[int, int], NDArray[Any]]] = {}

        # C keeps each system's struct in one place, and up to date after a step.
        self._all_points: dict[str, c.mote_points] = {}
        for system in effect.systems:
            address = handle.get(c.mote_sim_points, text(system.name))
            self._all_points[system.name] = c.mote_points.from_address(address)

    # Time

    @property
    def time(self) -> float:
        """Always a whole number of steps."""
        return self._handle.get(c.mote_sim_time)

    @property
    def is_over(self) -> bool:
        """There are no particles, and no more will come."""
        return self._handle.get(c.mote_sim_is_over)

    def step(self, steps: int = 1) -> None:
        """Runs fixed steps. Ctrl-C stops it between two of them, and the sim can go on."""
        if integer(steps, "steps", ctypes.c_int64) < 0:
            raise ValueError(f"steps must be 0 or more, not {steps}")
        if steps > 0:
            self._advance(steps - 1, c.mote_sim_step)

    def seek(self, time: float) -> None:
        """Steps forward until `time`, which with `interpolate` is then shown exactly."""
        with self._lock:
            # C spreads a move over one call, and refuses a time that is out of range.
            steps = (time - self.time) * self.effect.step_rate
            is_split = 2 < steps < 2**53 and not self._is_moving
            self._advance(math.floor(steps) - 1 if is_split else 0, c.mote_sim_seek, float(time))

    def advance(self, seconds: float) -> None:
        """For a live loop: adds a frame's time, up to 0.25 s, and runs the steps that are due."""
        self._advance(0, c.mote_sim_advance, float(seconds))

    def _advance(self, steps: int, last: Callable[..., bool], *arguments: float) -> None:
        """Runs `steps` and then `last`. C has the events only of its latest call."""
        with self._lock:
            self._earlier_events.clear()
            for _ in range(steps):
                self._is_moving = False
                self._handle.call(c.mote_sim_step)
                self._keep_events()

            self._handle.call(last, *arguments)
            self._is_moving = False

    def _keep_events(self) -> None:
        for name, points in self._all_points.items():
            if points.event_count:
                self._earlier_events.setdefault(name, {})[self.time] = _read_events(points)

    # Particles

    def hash(self) -> str:
        """Of the whole state, as `mote run --hash` prints it."""
        return f"{self._handle.get(c.mote_sim_hash):016x}"

    def count(self, system: str | None = None) -> int:
        """The number of particles."""
        with self._lock:
            return self._points(self.effect.system(system)).count

    def column(self, system: str | None, name: str, *, display: bool = False) -> NDArray[Any]:
        """A read-only view of a column, such as "P.y", in the sim's own memory.

        Its values mean nothing once the sim has changed, though it is always safe to read. Ask
        again after each step, or copy it. With `display`, P is in world space, and `interpolate`
        applies. A grid's column has the grid's shape, and is indexed as [z, y, x] or [y, x].
        """
        found = self.effect.system(system)
        dtype = self.effect._column_type(found, name)
        get = c.mote_sim_display_column if display else c.mote_sim_column
        with self._lock:
            address = self._handle.get(get, found.name.encode(), name.encode())
            place = address, self._all_points[found.name].count

            # After a step has emptied the CPU's caches, a new view takes most of this call's time.
            key = found.name, name, display
            if key not in self._views or self._views[key][0] != place:
                self._views[key] = place, self._handle.context.view(*place, dtype)
            return self._views[key][1].reshape(found.grid_shape or place[1])

    def crowd(self, system: str | None = None) -> Crowd:
        """The handles, orders and queries of a system that has `crowd:`."""
        return Crowd._of_sim(self._handle, text(self.effect.system(system).name), self.restore)

    def attribute(self, system: str | None, name: str, *, display: bool = False) -> NDArray[Any]:
        """A copy of an attribute, with a row for each particle: "P" has the shape (count, 3)."""
        names = columns_of(self.effect.system(system), name)
        with self._lock:
            columns = [self.column(system, each, display=display) for each in names]
            return columns[0].copy() if names == [name] else np.stack(columns, axis=-1)

    def write(self, system: str | None, values: Mapping[str, ArrayLike]) -> None:
        """Overwrites attributes or columns, with one value for all particles or one for each."""
        found = self.effect.system(system)
        with self._lock:
            shape = found.grid_shape or (self._points(found).count,)
            columns = split_attributes(self.effect, found, values, shape)
            targets = [
                self._handle.call(c.mote_sim_edit_column, text(found.name), text(name))
                for name in columns
            ]
            for target, column in zip(targets, columns.values()):
                ctypes.memmove(target, column.tobytes(), column.nbytes)

    def spawn(
        self, system: str | None, count: int, values: Mapping[str, ArrayLike] | None = None
    ) -> None:
        """Spawns particles from the system's first emitter, and gives them `values`, as `write`."""
        if integer(count, "count") < 0:
            raise ValueError(f"count must be 0 or more, not {count}")

        found = self.effect.system(system)
        columns = split_attributes(self.effect, found, values or {}, (count,))
        items = [
            c.mote_spawn_column(text(name), column.ctypes.data, column.strides[0])
            for name, column in columns.items()
        ]
        array = (c.mote_spawn_column * len(items))(*items)
        self._handle.call(c.mote_sim_spawn, text(found.name), count, array, len(items))

    def events(self, system: str | None = None) -> NDArray[Any]:
        """The events of the latest `step`, `seek` or `advance`, of the kinds in the scene's list.

        The array has the fields number, id, time, position, velocity and normal.
        """
        found = self.effect.system(system)
        with self._lock:
            # After an interrupt, the latest step's may have been kept already.
            kept, now = self._earlier_events.get(found.name, {}), self.time
            earlier = [events for time, events in kept.items() if time < now]
            return np.concatenate([*earlier, _read_events(self._points(found))])

    def totals(self, system: str | None = None) -> Totals:
        with self._lock:
            points = self._points(self.effect.system(system))
            return Totals(*(getattr(points, name) for name in Totals._fields))

    def _points(self, system: System) -> c.mote_points:
        self._handle.get(c.mote_sim_points, text(system.name))
        return self._all_points[system.name]

    # Control

    def set(self, parameter: str, value: ArrayLike) -> None:
        """Sets "system.operator.parameter", or one of the scene's own. Colours are linear RGBA."""
        index = self.effect._find_parameter(parameter)
        values = numbers(value, parameter, np.float64)
        self._handle.call(c.mote_sim_set_doubles, index, values.ctypes.data, values.size)

    def get(self, parameter: str) -> Any:
        """A number or a bool, or a tuple of them."""
        index = self.effect._find_parameter(parameter)
        about = self.effect.parameters[index]
        values = np.empty(about.components, np.float64)
        self._handle.call(c.mote_sim_get_doubles, index, values.ctypes.data, values.size)

        plain = values.astype(about.dtype).tolist()
        return plain[0] if about.components == 1 else tuple(plain)

    def move(self, position: ArrayLike, rotation: ArrayLike = _NO_ROTATION) -> None:
        """The sim travels to this pose in its next step, seek or advance, and spawns on the way."""
        with self._lock:
            self._pose(c.mote_sim_move, position, rotation)
            self._is_moving = True

    def teleport(self, position: ArrayLike, rotation: ArrayLike = _NO_ROTATION) -> None:
        """Moves the sim at once. A rotation is a quaternion: x, y, z, w."""
        self._pose(c.mote_sim_teleport, position, rotation)

    def _pose(self, move: Callable[..., bool], position: ArrayLike, rotation: ArrayLike) -> None:
        pose = vector(c.mote_vec3, position, "position"), vector(c.mote_quat, rotation, "rotation")
        self._handle.call(move, *pose)

    def set_emitting(self, emitting: bool) -> None:
        """Stops or resumes the emitters. The particles live on."""
        self._handle.call(c.mote_sim_set_emitting, flag(emitting, "emitting"))

    # Output

    def save(self) -> bytes:
        """A snapshot of the whole state, in the format of the program's snapshot files."""
        with self._lock:
            room = ctypes.create_string_buffer(self._handle.get(c.mote_sim_snapshot_size))
            size = self._handle.call(c.mote_sim_save, room, len(room))
        return bytes(memoryview(room)[:size])

    def restore(self, snapshot: bytes) -> None:
        """Continues from a snapshot of the same effect. If that is damaged, nothing changes."""
        data = bytes(memoryview(snapshot))
        with self._lock:
            self._handle.call(c.mote_sim_restore, data, len(data))
            self._earlier_events.clear()

    def export(self, path: Path, *, system: str | None = None, tool: str = "none") -> None:
        """Writes a .csv, .ply, .geo or .pcache file, in the axes and units of `tool`."""
        desc = describe_export(tool, (), system=optional_text(system))
        self._handle.call(c.mote_sim_export, ctypes.byref(desc), path_text(path))

    def render(self, width: int = 1280, height: int = 720) -> Picture:
        """A picture of this moment. For a series of them, use a `Renderer`."""
        return Renderer(self, width, height, seconds=self.time, still=True).render()

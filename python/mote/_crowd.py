"""A crowd's agents by their handles: one that stands alone, or a sim's."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import _c as c
from ._context import Handle, create_context
from ._values import Path, describe, fill, integer, numbers, path_text, read_structs, text, vector

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

_COLUMNS = {
    "agents": "uint64",
    **dict.fromkeys(["groups", "teams"], "int32"),
    **dict.fromkeys(["x", "y", "vx", "vy", "radii"], "f4"),
}
_TEAMS = range(32)


class Group(NamedTuple):
    """Agents that share their goals, their radius and a default speed."""

    speed: float
    radius: float


class Goal(NamedTuple):
    """Every spot within `radius` of a rectangle. An exit removes the agents that arrive."""

    position: ArrayLike
    extent: ArrayLike | None = None
    radius: float | None = None
    group: int | None = None  # by default, all
    exit: bool = False


class Hit(NamedTuple):
    agent: int | None  # None for a wall
    point: tuple[float, float]
    distance: float


class Probe(NamedTuple):
    """The terrain, the crowding and the route at a point. `distance` is to the goal."""

    cost: float
    density: float
    pressure: float
    distance: float
    heading: tuple[float, float]


def load_map(path: Path, legend: Mapping[str, float] | None = None) -> NDArray[np.float32]:
    """Reads a map's costs, as [row, column]. `legend` gives the costs of the file's symbols."""
    root = create_context(1)
    keys = [c.mote_map_key(text(symbol), cost) for symbol, cost in (legend or {}).items()]
    arguments = root, path_text(path), (c.mote_map_key * len(keys))(*keys), len(keys)
    handle = root.create(c.mote_map_destroy, c.mote_map_load, *arguments)

    found = c.mote_map.from_address(handle.pointer)
    costs = root.context.view(found.costs, found.width * found.height, np.float32)
    return costs.reshape(found.height, found.width).copy()


def _point(values: ArrayLike, name: str) -> c.mote_vec2:
    return vector(c.mote_vec2, values, name)


def _agent(agent: int | None) -> int:
    return 0 if agent is None else integer(agent, "agent", ctypes.c_uint64)


def _team_bits(teams: Iterable[int] | None) -> int:
    chosen = set(_TEAMS) if teams is None else {integer(team, "a team") for team in teams}
    if not chosen <= set(_TEAMS):
        raise ValueError(f"teams must be from 0 to {_TEAMS[-1]}, not {sorted(chosen)}")
    return sum(1 << team for team in chosen)


class Crowd:
    """Agents that find their way over a map in the x-y plane, in metres and seconds.

    `costs[row, column]` is 0 for a wall, 1 for open ground, and more for slow ground. `attributes`
    names floats that each agent carries for you, such as its health. The other options are the
    fields of C's mote_crowd_desc. An agent is known by an integer handle.
    """

    def __init__(
        self,
        costs: ArrayLike,
        *,
        cell: float | None = None,
        capacity: int | None = None,
        speed: float | None = None,
        radius: float | None = None,
        groups: Sequence[Group] = (),
        max_density: float | None = None,
        acceleration: float | None = None,
        congestion: float | None = None,
        pedestrians: bool | None = None,
        contacts: bool | None = None,
        route_budget: int | None = None,
        iterations: int | None = None,
        anticipation: float | None = None,
        route_memory: int | None = None,
        attributes: Sequence[str] = (),
        threads: int | None = None,
    ) -> None:
        cells = numbers(costs, "costs", np.float32)
        if cells.ndim != 2:
            raise ValueError(f"costs must have rows and columns, not the shape {cells.shape}")
        if groups and (speed, radius) != (None, None):
            raise ValueError("give either groups, or a speed and a radius")
        names = [attributes] if isinstance(attributes, str) else list(attributes)
        if len({*names, *_COLUMNS}) != len(names) + len(_COLUMNS):
            raise ValueError(f"attributes must differ from each other and from columns: {names}")

        rows, columns = cells.shape
        kinds = (c.mote_crowd_group * len(groups))(*(c.mote_crowd_group(*each) for each in groups))
        desc = describe(
            c.mote_crowd_desc,
            c.mote_crowd_desc_init,
            map=fill(c.mote_map(), width=columns, height=rows, costs=cells.ctypes.data),
            cell=cell,
            capacity=capacity,
            speed=speed,
            radius=radius,
            groups=kinds or None,
            group_count=len(groups) or None,
            max_density=max_density,
            acceleration=acceleration,
            congestion=congestion,
            pedestrians=pedestrians,
            contacts=contacts,
            route_budget=route_budget,
            iterations=iterations,
            anticipation=anticipation,
            route_memory=route_memory,
            attribute_count=len(names),
        )
        root = create_context(threads)
        arguments = root, ctypes.byref(desc)
        self._attach(root.create(c.mote_crowd_destroy, c.mote_crowd_create, *arguments), names)

    @classmethod
    def _of_sim(cls, sim: Handle, system: bytes, restore: Callable[[bytes], None]) -> Crowd:
        crowd = cls.__new__(cls)
        vars(crowd)["restore"] = restore  # a Sim keeps events, which it must then forget
        crowd._attach(sim.create(c.mote_crowd_destroy, c.mote_sim_crowd, sim, system), [])
        return crowd

    def _attach(self, handle: Handle, attributes: list[str]) -> None:
        self._handle = handle
        self._attributes = attributes
        self._lock = handle.context.lock
        self._view = c.mote_crowd_view.from_address(c.mote_crowd_look(handle))
        self._groups = range(self._view.group_count)

    def __len__(self) -> int:
        with self._lock:
            return self._view.count

    def step(self, seconds: float) -> None:
        """Use the same time in every step, of at most 1 s. A sim's crowd moves with the sim."""
        self._handle.call(c.mote_crowd_step, float(seconds))

    def set_goals(self, goals: Sequence[Goal]) -> None:
        """Replaces all goals. Each agent heads for its group's cheapest."""
        items = [describe(c.mote_goal, c.mote_goal_init, **goal._asdict()) for goal in goals]
        self._handle.call(c.mote_crowd_set_goals, (c.mote_goal * len(items))(*items), len(items))

    def set_cost(self, column: int, row: int, width: int, height: int, cost: float) -> None:
        """Changes a rectangle of cells."""
        sides = (integer(each, "the rectangle") for each in (column, row, width, height))
        self._handle.call(c.mote_crowd_set_cost, *sides, float(cost))

    def plan(self) -> None:
        """Finishes all routes now, where steps would spread the work."""
        self._handle.get(c.mote_crowd_plan)

    def add(
        self,
        positions: ArrayLike,
        *,
        velocity: ArrayLike | None = None,
        speed: float | None = None,
        mass: float | None = None,
        group: int | None = None,
        team: int | None = None,
        radius: float | None = None,
    ) -> NDArray[np.uint64]:
        """Adds an agent at each row of (x, y), and returns their handles. A failure adds none."""
        points = np.atleast_2d(numbers(positions, "positions", np.float32))
        if points.size and points.shape[1:] != (2,):
            raise ValueError(f"positions must be rows of x and y, not the shape {points.shape}")

        fields = {"velocity": velocity, "speed": speed, "mass": mass, "group": group}
        desc = describe(c.mote_agent_desc, c.mote_agent_desc_init, **fields)
        fill(desc, team=team, radius=radius)
        added: list[int] = []
        with self._lock:
            try:
                for desc.position.x, desc.position.y in points.reshape(-1, 2).tolist():
                    added.append(self._handle.call(c.mote_crowd_add, ctypes.byref(desc)))
            except BaseException:
                self.remove(np.array(added, np.uint64))
                raise
        return np.array(added, np.uint64)

    def remove(self, agents: ArrayLike) -> int:
        """Removes one agent or many. Returns how many were in the crowd."""
        handles = numbers(agents, "agents", np.uint64).ravel().tolist()
        return sum(self._handle.get(c.mote_crowd_remove, agent) for agent in handles)

    def change(
        self,
        agent: int,
        *,
        position: ArrayLike | None = None,
        velocity: ArrayLike | None = None,
        speed: float | None = None,
        mass: float | None = None,
        group: int | None = None,
        team: int | None = None,
        radius: float | None = None,
    ) -> None:
        """Changes what is given, and keeps the rest."""
        desc = describe(c.mote_agent_desc, c.mote_agent_desc_init)
        with self._lock:
            self._handle.get(c.mote_crowd_get, _agent(agent), ctypes.byref(desc))
            fill(desc, position=position, velocity=velocity, speed=speed, mass=mass, group=group)
            fill(desc, team=team, radius=radius)
            self._handle.call(c.mote_crowd_set, _agent(agent), ctypes.byref(desc))

    def push(self, agent: int, impulse: ArrayLike) -> None:
        """Adds impulse / mass to the agent's velocity."""
        self._handle.call(c.mote_crowd_push, _agent(agent), _point(impulse, "impulse"))

    def send(
        self,
        agents: ArrayLike,
        position: ArrayLike,
        *,
        waypoints: ArrayLike = (),
        spacing: float | None = None,
    ) -> None:
        """Orders agents to go there and arrive in formation, which `arrivals` gives as goal -1."""
        points = [_point(each, "waypoints") for each in numbers(waypoints, "waypoints", np.float32)]
        path = (c.mote_vec2 * len(points))(*points)
        fields = {"waypoints": path, "waypoint_count": len(points), "spacing": spacing}
        self._order(agents, "go", position=position, **fields)

    def hold(self, agents: ArrayLike) -> None:
        """Orders agents to keep their spots."""
        self._order(agents, "hold")

    def steer(self, agents: ArrayLike, velocity: ArrayLike) -> None:
        """Orders agents to take a velocity."""
        self._order(agents, "velocity", velocity=velocity)

    def dismiss(self, agents: ArrayLike) -> None:
        """Ends the agents' orders, so that they go back to their groups' goals."""
        self._order(agents, "none")

    def _order(self, agents: ArrayLike, kind: str, **fields: Any) -> None:
        handles = numbers(agents, "agents", np.uint64).ravel()
        order = describe(c.mote_order, c.mote_order_init, **fields)
        order.kind = c.mote_order_kind.index(kind)
        arguments = handles.ctypes.data, handles.size, ctypes.byref(order)
        self._handle.call(c.mote_crowd_order, *arguments)

    def column(self, name: str) -> NDArray[Any]:
        """A view, as from `Sim.column`, of agents, groups, teams, x, y, vx, vy, radii or one of
        the crowd's `attributes`. Those of a sim's crowd are the sim's own columns."""
        if name not in _COLUMNS and name not in self._attributes:
            names = ", ".join([*_COLUMNS, *self._attributes])
            raise ValueError(f"the crowd's columns are {names}; not {name!r}")
        with self._lock:
            at = getattr(self._view, name) if name in _COLUMNS else self._attribute_address(name)
            return self._handle.context.view(at, len(self), _COLUMNS.get(name, "f4"))

    def write(self, values: Mapping[str, ArrayLike]) -> None:
        """Overwrites some of the crowd's `attributes`, with one value for all or one a row."""
        with self._lock:
            changes = []
            for name, given in values.items():
                column = numbers(given, name, np.float32)
                if column.shape not in ((), (len(self),)):
                    raise ValueError(f"{name} has the shape {column.shape}, for {len(self)} agents")
                changes.append((self._attribute_address(name), np.full(len(self), column)))
            for address, column in changes:
                ctypes.memmove(address, column.tobytes(), column.nbytes)

    def _attribute_address(self, name: str) -> int:
        if name not in self._attributes:
            raise ValueError(
                f"the crowd's attributes are {self._attributes}; not {name!r}. "
                "Those of a sim's crowd are written by Sim.write"
            )
        addresses = ctypes.cast(self._view.attributes, ctypes.POINTER(ctypes.c_size_t))
        return int(addresses[self._attributes.index(name)])

    def hash(self) -> str:
        """Of all that a snapshot holds, to tell whether two crowds have diverged."""
        return f"{self._handle.get(c.mote_crowd_hash):016x}"

    def save(self) -> bytes:
        """A snapshot of the terrain, goals, agents and orders; for a sim's crowd, of the sim."""
        with self._lock:
            room = ctypes.create_string_buffer(self._handle.get(c.mote_crowd_snapshot_size))
            size = self._handle.call(c.mote_crowd_save, room, len(room))
        return bytes(memoryview(room)[:size])

    def restore(self, snapshot: bytes) -> None:
        """Continues from a snapshot. If that is damaged or foreign, nothing changes."""
        data = bytes(memoryview(snapshot))
        self._handle.call(c.mote_crowd_restore, data, len(data))

    def arrivals(self) -> NDArray[Any]:
        """Those of the last step, with the fields `agent`, and `goal`, an index into the goals."""
        view = self._view
        with self._lock:
            count = view.arrival_count
            return read_structs(c.mote_arrival, view.arrivals, count, view.arrival_stride)

    def index(self, agent: int) -> int | None:
        """The agent's row in the columns, a sim's included; None if it is not in the crowd."""
        row = self._handle.get(c.mote_crowd_index, _agent(agent))
        return None if row < 0 else row

    def find(
        self,
        point: ArrayLike,
        count: int,
        *,
        radius: float = math.inf,
        teams: Iterable[int] | None = None,
        ignore: int | None = None,
        in_sight: bool = False,
    ) -> NDArray[np.uint64]:
        """The nearest `count` agents of some teams, nearest first."""
        query = describe(c.mote_crowd_query, c.mote_crowd_query_init, position=point)
        fill(query, teams=_team_bits(teams), in_sight=in_sight)
        query.radius = float(radius)
        query.except_ = _agent(ignore)
        with self._lock:
            found = np.empty(min(integer(count, "count"), len(self)), np.uint64)
            arguments = ctypes.byref(query), found.ctypes.data, found.size
            return found[: self._handle.get(c.mote_crowd_find, *arguments)]

    def within(self, centre: ArrayLike, radius: float) -> NDArray[np.uint64]:
        """The agents whose centres are in a circle."""
        with self._lock:
            found = np.empty(len(self), np.uint64)
            arguments = _point(centre, "centre"), float(radius), found.ctypes.data, found.size
            count = self._handle.get(c.mote_crowd_within, *arguments)
        return found[:count].copy()

    def nearest(
        self, point: ArrayLike, reach: float = math.inf, *, ignore: int | None = None
    ) -> int | None:
        arguments = _point(point, "point"), float(reach), _agent(ignore)
        return self._handle.get(c.mote_crowd_nearest, *arguments) or None

    def raycast(
        self,
        start: ArrayLike,
        end: ArrayLike,
        *,
        ignore: int | None = None,
        teams: Iterable[int] | None = None,
    ) -> Hit | None:
        """The first wall, or agent of some teams, on a segment. With `teams=()`, walls alone."""
        hit = c.mote_crowd_hit()
        ray = _point(start, "start"), _point(end, "end"), _team_bits(teams), _agent(ignore)
        if not self._handle.get(c.mote_crowd_raycast_teams, *ray, ctypes.byref(hit)):
            return None
        return Hit(hit.agent or None, (hit.point.x, hit.point.y), hit.distance)

    def probe(self, point: ArrayLike, group: int = 0) -> Probe:
        if group not in self._groups:
            raise ValueError(f"group must be from 0 to {self._groups[-1]}, not {group!r}")
        at = self._handle.get(c.mote_crowd_probe, _point(point, "point"), integer(group, "group"))
        return Probe(at.cost, at.density, at.pressure, at.distance, (at.heading.x, at.heading.y))

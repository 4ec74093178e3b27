"""Relates attributes, such as "P", to the columns that hold them, such as "P.x"."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from ._values import numbers

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from ._effect import Effect, System


def columns_of(system: System, name: str) -> list[str]:
    """Any name that is not a vector's is taken for a column's."""
    return [column for column in system.columns if column.startswith(f"{name}.")] or [name]


def split_attributes(
    effect: Effect, system: System, values: Mapping[str, ArrayLike], shape: tuple[int, ...]
) -> dict[str, NDArray[Any]]:
    """For each column, a flat array of its type, with a finite value for each row of `shape`."""
    columns: dict[str, NDArray[Any]] = {}
    for name, given in values.items():
        names = columns_of(system, name)
        array = numbers(given, name, effect._column_type(system, names[0]))
        if not np.isfinite(array).all():
            raise ValueError(f"{name} must be finite")

        one = () if names == [name] else (len(names),)
        if array.shape not in ((), one, shape + one):
            raise ValueError(f"{name} must have the shape {shape + one}, not {array.shape}")

        # The values are copied, since they may be a view of what is about to change.
        rows = np.broadcast_to(array.copy(), shape + one).reshape(-1, len(names))
        for index, column in enumerate(names):
            if column in columns:
                raise ValueError(f"{column} is given twice")
            columns[column] = rows[:, index]
    return columns

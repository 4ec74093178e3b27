"""Noise over arrays."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _c as c
from ._errors import checked
from ._values import choice, describe, fill, numbers

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

_AXES = 4


def _for_each_axis(values: ArrayLike, name: str, dtype: Any, axes: int) -> tuple[Any, ...]:
    array = numbers(values, name, dtype)
    if array.shape not in ((), (axes,)):
        raise ValueError(f"{name} must be one number or {axes}, not of the shape {array.shape}")
    return tuple(np.broadcast_to(array, axes).tolist())


class Noise:
    """Seeded noise in 1 to 4 dimensions, with the same bits as in C and in a scene's GLSL.

    `kind` is "value", "perlin", "simplex", "cellular", "cell-edge", "cell-value" or "curl". The
    other options are the fields of C's mote_noise_desc. Results have one more axis at the end for
    a curl's components, or with `gradient` for the value and its derivatives.
    """

    def __init__(
        self,
        kind: str = "perlin",
        *,
        seed: int | None = None,
        frequency: float | None = None,
        octaves: int | None = None,
        lacunarity: float | None = None,
        gain: float | None = None,
        warp: float | None = None,
        period: ArrayLike = 0,
        ridged: bool = False,
        zero_to_one: bool = False,
        gradient: bool = False,
    ) -> None:
        self._period = numbers(period, "period", np.int32)
        self._desc = describe(
            c.mote_noise_desc,
            c.mote_noise_desc_init,
            kind=choice(kind, "kind", c.mote_noise_kind),
            seed=seed,
            frequency=frequency,
            octaves=octaves,
            lacunarity=lacunarity,
            gain=gain,
            warp=warp,
            ridged=ridged,
            zero_to_one=zero_to_one,
            gradient=gradient,
        )

    def sample(self, *coordinates: ArrayLike) -> NDArray[np.float32]:
        """The noise at x, y and so on, which are broadcast against each other."""
        desc = self._describe(len(coordinates))
        given = (numbers(each, "coordinates", np.float32) for each in coordinates)
        axes = [np.asarray(each, order="C") for each in np.broadcast_arrays(*given)]
        pointers = (ctypes.c_void_p * len(axes))(*(each.ctypes.data for each in axes))
        return self._run(c.mote_noise_batch, desc, axes[0].shape, pointers, axes[0].size)

    def grid(
        self, counts: Sequence[int], *, origin: ArrayLike = 0, step: ArrayLike = 1
    ) -> NDArray[np.float32]:
        """The noise on a regular grid, which is faster. The arguments go x first, and the result's
        axes x last, as a picture's do: `grid((width, height))[y, x]`.
        """
        desc = self._describe(len(counts))
        grid = fill(
            c.mote_noise_grid(),
            counts=_for_each_axis(counts, "counts", np.int32, len(counts)),
            origin=_for_each_axis(origin, "origin", np.float32, len(counts)),
            step=_for_each_axis(step, "step", np.float32, len(counts)),
        )
        shape = tuple(reversed(grid.counts[: len(counts)]))
        return self._run(c.mote_noise_fill, desc, shape, ctypes.byref(grid))

    def _describe(self, axes: int) -> c.mote_noise_desc:
        if not 1 <= axes <= _AXES:
            raise ValueError(f"noise has 1 to {_AXES} dimensions, not {axes}")
        desc = c.mote_noise_desc.from_buffer_copy(self._desc)
        period = _for_each_axis(self._period, "period", np.int32, axes)
        return fill(desc, dimensions=axes, period=period)

    @staticmethod
    def _run(
        function: Any, desc: c.mote_noise_desc, shape: tuple[int, ...], *where: Any
    ) -> NDArray[np.float32]:
        outputs = checked(c.mote_noise_outputs, ctypes.byref(desc))
        values = np.empty((outputs, *shape), np.float32)
        if values.size:
            checked(function, ctypes.byref(desc), *where, values.ctypes.data)
        return values.reshape(shape) if outputs == 1 else np.moveaxis(values, 0, -1)

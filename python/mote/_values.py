"""Turns Python's values into C's. ctypes and NumPy would wrap or cut what does not fit."""

from __future__ import annotations

import ctypes
import operator
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Callable, TypeVar, Union

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike, NDArray

Path = Union[str, "os.PathLike[str]"]
Struct = TypeVar("Struct", bound=ctypes.Structure)

INTEGERS = (ctypes.c_int32, ctypes.c_uint32, ctypes.c_int64, ctypes.c_uint64)


def text(value: str) -> bytes:
    if not isinstance(value, str):
        raise TypeError(f"expected text, not {value!r}")
    if "\0" in value:
        raise ValueError(f"text cannot hold a zero character: {value[:80]!r}")
    return value.encode(errors="surrogateescape")


def optional_text(value: str | None) -> bytes | None:
    return None if value is None else text(value)


def path_text(path: Path) -> bytes:
    return text(os.fsencode(path).decode(errors="surrogateescape"))


def texts(values: str | Sequence[str]) -> ctypes.Array[ctypes.c_char_p]:
    values = [values] if isinstance(values, str) else values
    return (ctypes.c_char_p * len(values))(*map(text, values))


def integer(value: int, name: str, kind: Any = ctypes.c_int) -> int:
    if not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an integer, not {value!r}")
    if kind(operator.index(value)).value != value:
        raise ValueError(f"{name} is out of range: {value}")
    return operator.index(value)


def flag(value: bool, name: str) -> bool:
    if value not in (False, True):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def choice(value: str, name: str, choices: Sequence[str]) -> int:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return choices.index(value)


def numbers(values: ArrayLike, name: str, dtype: DTypeLike) -> NDArray[Any]:
    """A packed array. Floats may be rounded, but integers must be exact."""
    given = np.asarray(values)
    if given.dtype.kind not in "biuf":
        raise TypeError(f"{name} must be numbers, not {given.dtype}")

    with np.errstate(invalid="ignore", over="ignore"):
        packed = np.asarray(given, dtype, order="C")
    if packed.dtype.kind != "f" and not np.array_equal(packed, given):
        raise ValueError(f"{name} must be whole numbers that fit {packed.dtype}")
    return packed


def vector(kind: type[Struct], values: ArrayLike, name: str) -> Struct:
    """One of the maths types, such as mote_vec3."""
    packed, count = numbers(values, name, np.float32), ctypes.sizeof(kind) // 4
    if packed.shape != (count,):
        raise ValueError(f"{name} must be {count} numbers, but has the shape {packed.shape}")
    return kind.from_buffer_copy(packed.tobytes())


def fill(struct: Struct, **fields: Any) -> Struct:
    """Sets the fields that are not None. The struct keeps alive what its pointers are given."""
    layouts: dict[str, Any] = {field[0]: field[1] for field in struct._fields_}
    for name, value in fields.items():
        if value is None:
            continue
        kind = layouts[name]
        if issubclass(kind, ctypes.Structure) and not isinstance(value, kind):
            value = vector(kind, value, name)
        elif kind is ctypes.c_void_p and isinstance(value, ctypes.Array):
            vars(struct)[f"_{name}"] = value
            value = ctypes.addressof(value)
        elif kind in INTEGERS:
            value = integer(value, name, kind)
        elif kind is ctypes.c_bool:
            value = flag(value, name)

        try:
            setattr(struct, name, value)
        except TypeError:
            raise TypeError(f"{name} cannot be {value!r}") from None
    return struct


def describe(kind: type[Struct], init: Callable[[Any, int], None], /, **fields: Any) -> Struct:
    """A descriptor, with C's defaults for the fields that are None."""
    descriptor = kind()
    init(ctypes.byref(descriptor), ctypes.sizeof(descriptor))
    return fill(descriptor, **fields)


def read_structs(kind: type[ctypes.Structure], at: int, count: int, stride: int) -> NDArray[Any]:
    """Copies one of the library's arrays of structs."""
    data = bytearray(ctypes.string_at(at, count * stride) if count else b"")
    return np.ndarray((count,), np.dtype(kind), data, strides=(stride,))

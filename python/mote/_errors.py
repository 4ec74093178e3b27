"""Turns C's errors into exceptions, and its warnings into Python's."""

from __future__ import annotations

import ctypes
import inspect
import warnings
from typing import Any, Callable, TypeVar

from . import _c as c

T = TypeVar("T")
R = TypeVar("R", bound="_Report")


class _Report(Exception):
    reason = ""
    """The message without its place."""

    file = ""
    """For a scene from a dict, this ends with the path of the value: `systems.0.emit`."""

    line = 0
    """From 1, as `column` is; 0 if the place is not in a text."""

    column = 0


class MoteError(_Report):
    """The engine refused a scene, a file or a call. `str` gives the place, and quotes the line."""

    status = "argument"
    """One of "argument", "input", "memory", "system" and "limit"."""


class MoteWarning(_Report, UserWarning):
    """Something that does not stop a sim, such as a system that is full."""


def read_report(kind: type[R], error: c.mote_error) -> R:
    text = ctypes.create_string_buffer(2 * ctypes.sizeof(error))
    c.mote_error_format(ctypes.byref(error), text, len(text))

    report = kind(text.value.decode(errors="replace").rstrip())
    report.reason = error.message.decode(errors="replace")
    report.file = error.file.decode(errors="surrogateescape")
    report.line, report.column = error.line, error.column
    return report


def checked(function: Callable[..., T], *arguments: Any) -> T:
    """Calls a C function whose last parameter is the error."""
    error = c.mote_error()
    result = function(*arguments, ctypes.byref(error))
    if error.status and (not result or result == -1):
        failure = read_report(MoteError, error)
        failure.status = c.mote_status[error.status]
        raise failure
    return result


def warn(warning: MoteWarning) -> None:
    """Blames the line that called into the package."""
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(warning, stacklevel=level)

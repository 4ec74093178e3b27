"""Keeps C's rules whatever Python does: one thread at a time, and nothing freed while in use."""

from __future__ import annotations

import ctypes
import os
import threading
import weakref
from collections import deque
from typing import TYPE_CHECKING, Any, Callable, TypeVar

import numpy as np

from . import _c as c
from ._errors import MoteError, MoteWarning, checked, read_report, warn
from ._values import integer

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray

T = TypeVar("T")


class Context:
    """The lock and the memory that a C context and its objects share."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.host = c.mote_python_host()
        self._process = os.getpid()
        self._garbage: deque[tuple[Callable[[int], None], int]] = deque()

    def run(self, function: Callable[..., T], *arguments: Any) -> T:
        """Calls C, for which ctypes releases the interpreter's lock."""
        if os.getpid() != self._process:
            raise MoteError("a fork does not copy mote's threads; create this again in the child")
        with self.lock:
            try:
                return function(*arguments)
            finally:
                if self._garbage:
                    self._empty_garbage()

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        """As `run`, for a function whose last parameter is the error."""
        return self.run(checked, function, *arguments)

    def report_warnings(self) -> None:
        if not self.host.warning_count:
            return
        with self.lock:
            address = self.host.warnings or 0
            waiting = (c.mote_error * self.host.warning_count).from_address(address)
            reports = [read_report(MoteWarning, each) for each in waiting]
            c.mote_python_clear_warnings(ctypes.byref(self.host))
        for report in reports:
            warn(report)

    def dispose(self, destroy: Callable[[int], None], pointer: int, _parent: object) -> None:
        """The collector calls this at any point of any thread, so to wait could be a deadlock."""
        self._garbage.append((destroy, pointer))
        if os.getpid() == self._process and self.lock.acquire(blocking=False):
            try:
                self._empty_garbage()
            finally:
                self.lock.release()

    def view(self, address: int, count: int, dtype: DTypeLike) -> NDArray[Any]:
        """A read-only array in the context's memory. Hold the lock from getting `address`."""
        return np.asarray(_Pin(self, address, count, dtype)) if count else np.empty(0, dtype)

    def _empty_garbage(self) -> None:
        while self._garbage:
            destroy, pointer = self._garbage.popleft()
            destroy(pointer)


class _Pin:
    """The base of a view. While it lives, the memory is not freed, though C may be done with it."""

    _block = None

    def __init__(self, context: Context, address: int, count: int, dtype: DTypeLike) -> None:
        self._block = c.mote_python_pin(ctypes.byref(context.host), address)
        assert self._block, "the array is not in the context's memory"
        self.__array_interface__ = {
            "version": 3,
            "data": (address, True),
            "shape": (count,),
            "typestr": np.dtype(dtype).str,
        }

    def __del__(self, unpin: Callable[[int], None] = c.mote_python_unpin) -> None:
        if self._block:
            unpin(self._block)

    def __reduce__(self) -> str:
        raise TypeError("copy the array, and not its base")


class Handle:
    """A C object, which ctypes passes as its pointer. It is destroyed before its parent."""

    def __init__(
        self, parent: Handle | Context, pointer: int, destroy: Callable[[int], None]
    ) -> None:
        self.context: Context = parent if isinstance(parent, Context) else parent.context
        self.pointer = pointer
        self._as_parameter_ = ctypes.c_void_p(pointer)

        # Not at exit, when a daemon thread may still be at work.
        weakref.finalize(self, self.context.dispose, destroy, pointer, parent).atexit = False

    def get(self, function: Callable[..., T], *arguments: Any) -> T:
        """Calls `function(self, *arguments)`."""
        return self.context.run(function, self, *arguments)

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        """Calls `function(self, *arguments, error)`."""
        result = self.context.run(checked, function, self, *arguments)
        self.context.report_warnings()
        return result

    def create(
        self, destroy: Callable[[int], None], function: Callable[..., int], *arguments: Any
    ) -> Handle:
        """Owns the result of `function(*arguments, error)`, as a child of this object."""
        child = Handle(self, self.context.call(function, *arguments), destroy)
        self.context.report_warnings()
        return child


def create_context(threads: int | None) -> Handle:
    context = Context()
    count = 0 if threads is None else integer(threads, "threads")
    pointer = checked(c.mote_python_create_context, ctypes.byref(context.host), count)

    def destroy(pointer: int) -> None:
        c.mote_context_destroy(pointer)
        c.mote_python_clear_warnings(ctypes.byref(context.host))

    return Handle(context, pointer, destroy)

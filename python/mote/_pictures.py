"""Renders sims to arrays, and saves those as images and videos."""

from __future__ import annotations

import ctypes
import os
import tempfile
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _c as c
from ._context import create_context
from ._values import Path, choice, describe, integer, path_text, texts

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from ._sim import Sim

    _Pixels = np.ndarray[Any, np.dtype[np.uint8]]
else:
    _Pixels = np.ndarray

# By the type, and the shape of one pixel.
_FORMATS = {
    ("uint8", (3,)): "rgb8",
    ("uint8", (4,)): "rgba8",
    ("uint8", ()): "gray8",
    ("uint16", ()): "gray16",
    ("float32", ()): "gray-float",
}
_ALL_PASSES = 7  # MOTE_PASS_ALL


class Picture(_Pixels):
    """An array of sRGB bytes, of the shape (height, width, 3 or 4), which a notebook shows."""

    def _repr_png_(self) -> bytes | None:
        if self.dtype != np.uint8 or self.shape[2:] not in ((3,), (4,)) or self.size == 0:
            return None

        with tempfile.TemporaryDirectory() as folder:
            path = os.path.join(folder, "picture.png")
            save_image(path, self)
            with open(path, "rb") as file:
                return file.read()

    def __array_wrap__(self, array: Any, *_: Any, **__: Any) -> Any:
        """Gives `picture.mean()` as a number, and not as a picture with no axes."""
        return array[()] if array.ndim == 0 else array.view(Picture)


class Renderer:
    """Draws a sim on the CPU, as its scene describes.

    If the scene leaves out its camera, sizes or exposure, they are fitted to the first `seconds` of
    the run, by default the scene's; or with `still`, to that moment. `systems` are those to draw.
    """

    def __init__(
        self,
        sim: Sim,
        width: int = 1280,
        height: int = 720,
        *,
        seconds: float | None = None,
        still: bool = False,
        systems: Sequence[str] = (),
    ) -> None:
        names = texts(systems)
        desc = describe(
            c.mote_renderer_desc,
            c.mote_renderer_desc_init,
            width=width,
            height=height,
            seconds=sim.effect.seconds if seconds is None else seconds,
            still=still,
            systems=names,
            system_count=len(names),
        )
        self._sim = sim
        self._aspect = desc.width / max(desc.height, 1)
        self._handle = sim._handle.create(
            c.mote_renderer_destroy, c.mote_renderer_create, sim._handle, ctypes.byref(desc)
        )

    def render(self) -> Picture:
        """A new picture of the sim as it is now. It has alpha if the background is transparent."""
        context = self._handle.context
        with context.lock:
            image = c.mote_image.from_address(self._handle.call(c.mote_render, self._sim._handle))
            channels = 4 if c.mote_pixel_format[image.format] == "rgba8" else 3
            picture = Picture((image.height, image.width, channels), np.uint8)
            ctypes.memmove(picture.ctypes.data, image.pixels, picture.nbytes)
        return picture

    def render_passes(self, fps: float = 30) -> dict[str, NDArray[np.float32]]:
        """New arrays for a compositor: linear "color", and "depth", "normal" and "motion"."""
        shapes = {"color": (4,), "depth": (), "normal": (3,), "motion": (4,)}
        with self._handle.context.lock:
            arguments = self._sim._handle, _ALL_PASSES, float(fps)
            address = self._handle.call(c.mote_render_passes, *arguments)
            frame = c.mote_passes.from_address(address)
            size = frame.color.height, frame.color.width
            passes = {name: np.empty(size + shape, np.float32) for name, shape in shapes.items()}
            for name, array in passes.items():
                values = frame.color.pixels if name == "color" else getattr(frame, name)
                ctypes.memmove(array.ctypes.data, values, array.nbytes)
        return passes

    def set_camera(
        self,
        position: ArrayLike,
        target: ArrayLike,
        *,
        up: ArrayLike | None = None,
        projection: str = "perspective",
        fov: float | None = None,
        height: float | None = None,
        aperture: float | None = None,
        focus: float | None = None,
    ) -> None:
        """Replaces the scene's camera. `fov` is in degrees; `height` is for "orthographic"."""
        camera = describe(
            c.mote_camera,
            c.mote_camera_init,
            position=position,
            target=target,
            up=up,
            projection=choice(projection, "projection", c.mote_projection),
            fov=fov,
            height=height,
            aperture=aperture,
            focus=focus,
        )
        self._handle.call(c.mote_renderer_set_camera, ctypes.byref(camera))


def _describe_image(pixels: NDArray[Any]) -> c.mote_image:
    kind = _FORMATS.get((str(pixels.dtype), pixels.shape[2:]))
    if kind is None or pixels.ndim < 2:
        raise ValueError(
            "a picture is uint8 with 3 or 4 channels, or rows of uint8, uint16 or float32; "
            f"not {pixels.dtype} of the shape {pixels.shape}"
        )
    height, width = (integer(side, "a picture's side") for side in pixels.shape[:2])
    return c.mote_image(width, height, c.mote_pixel_format.index(kind), pixels.ctypes.data)


def save_image(path: Path, picture: ArrayLike) -> None:
    """Writes a .png file, or for one channel a .csv file."""
    pixels = np.ascontiguousarray(picture)
    image = _describe_image(pixels)
    create_context(1).call(c.mote_image_save, ctypes.byref(image), path_text(path))


def save_video(path: Path, pictures: Iterable[ArrayLike], fps: float = 30) -> None:
    """Writes an .mp4, .mov, .webm or .gif with the program ffmpeg. An exception leaves no file."""
    root, video = create_context(1), None
    try:
        for picture in pictures:
            pixels = np.ascontiguousarray(picture)
            image = _describe_image(pixels)
            if video is None:
                size = image.width, image.height
                video = root.call(c.mote_video_open, path_text(path), *size, float(fps))
            root.context.call(c.mote_video_add, video, ctypes.byref(image))
    except BaseException:
        c.mote_video_abandon(video)
        raise

    if video is None:
        raise ValueError("a video needs at least one picture")
    root.context.call(c.mote_video_finish, video)

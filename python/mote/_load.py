"""Compiles a scene from a path, text or a dict."""

from __future__ import annotations

import ctypes
import json
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _c as c
from ._context import Handle, create_context
from ._effect import Effect
from ._values import Path, describe, optional_text, path_text, text, texts


def load(
    scene: Path | Mapping[str, Any],
    *,
    settings: Mapping[str, Any] | None = None,
    name: Path = "scene.yaml",
    folder: Path | None = None,
    native: bool = False,
    threads: int | None = None,
) -> Effect:
    """Checks and compiles a scene: a file's path, YAML text, or a dict of the same shape.

    A string is text if it has a line break or is in braces. `name` stands in for the path of text
    or a dict, both in errors and to find the files that the scene names.

    `settings` are those of `--set`, such as `{"sparks.drag.rate": 2}`. The scene may read files in
    `folder` as well as in its own. `native` compiles its kernels with the system's C compiler.
    `threads` is one for each core by default, and never changes the results.
    """
    if not isinstance(settings or {}, Mapping):
        raise TypeError(f"settings must be a dict of paths and values, not {settings!r}")

    root = create_context(threads)
    overrides = texts([f"{key}={_to_yaml(value)}" for key, value in (settings or {}).items()])
    desc = describe(
        c.mote_scene_desc,
        c.mote_scene_desc_init,
        settings=overrides,
        setting_count=len(overrides),
        native=native,
        folder=None if folder is None else path_text(folder),
    )

    if isinstance(scene, Mapping):
        draft = _create_draft(root, scene)
        desc.draft = draft.pointer
    elif isinstance(scene, str) and ("\n" in scene or scene[:1] + scene[-1:] == "{}"):
        desc.text = text(scene)
    else:
        name = scene

    arguments = root, path_text(name), ctypes.byref(desc)
    return Effect(root.create(c.mote_effect_destroy, c.mote_effect_load, *arguments))


def _plain(value: Any) -> Any:
    if isinstance(value, (np.ndarray, np.generic)):
        return value.tolist()
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _to_yaml(value: Any) -> str:
    """A string is already YAML, as on the command line."""
    if isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False, default=_encode_json)


def _encode_json(value: Any) -> Any:
    if _plain(value) is value:
        raise TypeError(f"a setting cannot be {value!r}")
    return _plain(value)


def _create_draft(root: Handle, scene: Mapping[str, Any]) -> Handle:
    draft = root.create(c.mote_draft_destroy, c.mote_draft_create, root)
    for key, value in scene.items():
        _add(draft, str(key), value, str(key))
    return draft


def _add(to: Handle | int, key: str | None, value: Any, path: str) -> None:
    """A draft keeps its first failure for the compiler to report, and then returns NULL."""
    value, name = _plain(value), optional_text(key)
    if isinstance(value, Mapping):
        node = c.mote_draft_map(to, name)
        for inner, item in value.items() if node else ():
            _add(node, str(inner), item, f"{path}.{inner}")
    elif isinstance(value, (list, tuple)):
        node = c.mote_draft_list(to, name)
        for index, item in enumerate(value if node else ()):
            _add(node, None, item, f"{path}.{index}")
    elif value is None or isinstance(value, bool):
        c.mote_draft_text(to, name, {None: b"", False: b"false", True: b"true"}[value])
    elif isinstance(value, (str, int, float)):
        c.mote_draft_text(to, name, text(str(value)))
    else:
        raise TypeError(f"{path}: a scene cannot hold {value!r}")

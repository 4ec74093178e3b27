"""Declares for ctypes what the package names as `c.NAME`, so that it cannot drift from the headers.

    bindings.py MODULE [LINKER_FLAGS SYMBOL_PREFIX]

MODULE is the _c.py to write. The linker's flags ask for the functions that it declares.
"""

import keyword
import re
import sys
from pathlib import Path

PYTHON = Path(__file__).resolve().parent.parent
HEADERS = [*sorted(PYTHON.parent.glob("include/mote/**/*.h")), PYTHON / "host.h"]

# For each C type, that of ctypes and that of Python.
SCALARS = {
    "void": ("None", "None"),
    "bool": ("ct.c_bool", "bool"),
    "int": ("ct.c_int", "int"),
    "int32_t": ("ct.c_int32", "int"),
    "unsigned": ("ct.c_uint", "int"),
    "uint32_t": ("ct.c_uint32", "int"),
    "int64_t": ("ct.c_int64", "int"),
    "uint64_t": ("ct.c_uint64", "int"),
    "size_t": ("ct.c_size_t", "int"),
    "float": ("ct.c_float", "float"),
    "double": ("ct.c_double", "float"),
    "char": ("ct.c_char", "bytes"),
    "const char *": ("ct.c_char_p", "Optional[bytes]"),
}
POINTER = ("ct.c_void_p", "Any")

START = '''"""The C API. Written by tools/bindings.py."""

from __future__ import annotations

import ctypes as ct
from pathlib import Path
from typing import Any, Callable, Optional

_library = ct.CDLL(str(next(Path(__file__).resolve().parent.glob("libmote_python.*"))))


def _bind(name: str, result: Any, *arguments: Any) -> Any:
    function = _library[name]
    function.restype = result
    function.argtypes = arguments
    return function
'''


def split(declaration: str) -> tuple[str, str]:
    """`const float *x` gives `const float *` and `x`."""
    *words, name = re.findall(r"[\w\[\]]+|\*", declaration)
    return " ".join(words), name


class Module:
    def __init__(self, headers: str) -> None:
        code = re.sub(r"//.*|#.*", "", headers)
        self.structs = dict(re.findall(r"typedef struct (\w+) \{(.*?)\}", code, re.DOTALL))
        self.enums = dict(re.findall(r"typedef enum (\w+) \{(.*?)\}", code, re.DOTALL))
        self.aliases = {name: base for base, name in re.findall(r"typedef (\w+) (\w+);", code)}
        self.functions = {
            name: (result, inputs)
            for result, name, inputs in re.findall(r"MOTE_API ([^(;]*?)(\w+)\(([^;]*)\);", code)
        }
        self.parts: dict[str, str] = {}  # each after those that it uses

    def declare(self, name: str) -> None:
        if name in self.parts:
            return
        if name in self.structs:
            self.parts[name] = self.describe_struct(name)
        elif name in self.enums:
            self.parts[name] = self.describe_enum(name)
        else:
            self.parts[name] = self.describe_function(name)

    def types_of(self, name: str) -> tuple[str, str]:
        name = "int" if name in self.enums else self.aliases.get(name, name)
        if name in SCALARS:
            return SCALARS[name]
        if "*" in name:
            return POINTER
        self.declare(name)
        return name, name

    def describe_enum(self, name: str) -> str:
        """MOTE_NOISE_CELL_EDGE, among other MOTE_NOISE_ constants, becomes "cell-edge"."""
        constants = self.enums[name].replace("MOTE_ERROR", "MOTE").lower()
        words = [constant.split("_") for constant in re.findall(r"\w+", constants)]
        while len({each[0] for each in words}) == 1:
            words = [each[1:] for each in words]
        return f"{name} = {tuple('-'.join(each) for each in words)}\n"

    def describe_struct(self, name: str) -> str:
        annotations, fields = "", ""
        for line in self.structs[name].split(";")[:-1]:
            first, *others = line.split(",")
            base = split(first)[0].rstrip(" *")
            for kind, declarator in map(split, [first, *(f"{base} {each}" for each in others)]):
                field, *length = re.findall(r"\w+", declarator)
                field += "_" * keyword.iskeyword(field)
                layout, annotation = self.types_of(kind)
                if length:
                    layout += f" * {length[0]}"
                    annotation = "bytes" if kind == "char" else "Any"
                elif kind == "const char *":
                    annotation = "bytes"
                annotations += f"    {field}: {annotation}\n"
                fields += f'        ("{field}", {layout}),\n'
        return f"class {name}(ct.Structure):\n{annotations}    _fields_ = [\n{fields}    ]\n"

    def describe_function(self, name: str) -> str:
        result, inputs = self.functions[name]
        declarations = [result + name, *(each for each in inputs.split(",") if each != "void")]
        layouts, annotations = zip(*(self.types_of(split(each)[0]) for each in declarations))
        signature = f"Callable[[{', '.join(annotations[1:])}], {annotations[0]}]"
        return f'{name}: {signature} = _bind("{name}", {", ".join(layouts)})\n'


def main(module_path: str, flags_path: str = "", symbol_prefix: str = "") -> None:
    module = Module("".join(path.read_text(encoding="utf-8") for path in HEADERS))
    code = "".join(path.read_text(encoding="utf-8") for path in PYTHON.glob("mote/*.py"))
    for name in sorted(set(re.findall(r"\bc\.(mote_\w+)", code))):
        module.declare(name)

    Path(module_path).write_text("\n\n".join([START, *module.parts.values()]))
    if flags_path:
        used = [name for name in module.parts if name in module.functions]
        Path(flags_path).write_text("".join(f"-Wl,-u,{symbol_prefix}{name}\n" for name in used))


if __name__ == "__main__":
    main(*sys.argv[1:])

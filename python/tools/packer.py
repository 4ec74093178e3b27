"""Packs the package that CMake lays out. pip calls the two `build_` functions (PEP 517).

    packer.py BUILD_FOLDER OUTPUT_FOLDER

writes a wheel for other Linux machines instead, with copies of the libraries that it needs.
"""

from __future__ import annotations

import base64
import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCES = "CMakeLists.txt LICENSE pyproject.toml cmake include ops python src".split()
UNUSED_PARTS = "GL PROGRAM EXAMPLES SHARED INSTALL EXR FBX DRACO TMX".split()
GLIBC = re.compile(r"lib(c|m|dl|rt|pthread)\.so")


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def version() -> str:
    project = (ROOT / "CMakeLists.txt").read_text()
    return str(re.findall(r"project\(mote VERSION (\S+)", project)[0])


def name_and_version() -> str:
    return f"mote-{version()}"


def bundle_libraries(package: Path, licences: Path) -> str:
    """Copies in all libraries but glibc's, and returns the platform's tag (PEP 600)."""
    library = package / "libmote_python.so"
    found = re.findall(r"(\S+) => (/.*) \(", output_of("ldd", library))
    needed = {name: Path(path) for name, path in found if not GLIBC.match(name)}

    # Under its own name, a copy could stand in for the host's library, or the host's for it.
    files = [library]
    for name, path in needed.items():
        files.append(package / f"mote-{name}")
        shutil.copyfile(path, files[-1])
        output_of("patchelf", "--set-soname", files[-1].name, files[-1])

        owner = output_of("dpkg-query", "--search", f"*/{path.parent.name}/{name}").split(":")[0]
        shutil.copyfile(f"/usr/share/doc/{owner}/copyright", licences / f"{owner}.txt")

    renames = [word for name in needed for word in ("--replace-needed", name, f"mote-{name}")]
    output_of("patchelf", *renames, *files)
    output_of("patchelf", "--force-rpath", "--set-rpath", "$ORIGIN", *files)

    versions = re.findall(r"GLIBC_2\.(\d+)", output_of("objdump", "--private-headers", *files))
    return f"manylinux_2_{max(map(int, versions))}_{platform.machine()}"


def write_wheel(tree: Path, record: str, path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as wheel:
        lines = []
        for file in sorted(filter(Path.is_file, tree.rglob("*")), reverse=True):
            name, data = file.relative_to(tree).as_posix(), file.read_bytes()
            digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
            lines.append(f"{name},sha256={digest},{len(data)}\n")
            wheel.write(file, name)
        wheel.writestr(record, "".join(lines) + f"{record},,\n")


def pack(build: Path, folder: Path, is_portable: bool) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(scratch)
        info = tree / f"{name_and_version()}.dist-info"
        (info / "licenses").mkdir(parents=True)
        shutil.copy(ROOT / "LICENSE", info / "licenses")
        shutil.copy(build / "python/METADATA", info)
        shutil.copytree(build / "python/mote", tree / "mote", ignore=lambda *_: ["__pycache__"])

        system = re.sub(r"[-.]", "_", sysconfig.get_platform())
        if is_portable:
            system = bundle_libraries(tree / "mote", info / "licenses")
        (info / "WHEEL").write_text(
            f"Wheel-Version: 1.0\nGenerator: mote\nRoot-Is-Purelib: false\nTag: py3-none-{system}\n"
        )

        name = f"{name_and_version()}-py3-none-{system}.whl"
        write_wheel(tree, f"{info.name}/RECORD", folder / name)
        return name


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    options = [f"-DMOTE_{part}=OFF" for part in UNUSED_PARTS]
    options += ["-DMOTE_PYTHON=ON", f"-DPython3_EXECUTABLE={sys.executable}"]
    with tempfile.TemporaryDirectory() as build:
        subprocess.run(["cmake", "-S", ROOT, "-B", build, *options], check=True)
        subprocess.run(["cmake", "--build", build, "-j", str(os.cpu_count() or 1)], check=True)
        return pack(Path(build), Path(wheel_directory), is_portable=False)


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    stem = name_and_version()
    metadata = (ROOT / "python/METADATA.in").read_text().replace("@PROJECT_VERSION@", version())
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "PKG-INFO").write_text(metadata)
        with tarfile.open(Path(sdist_directory, f"{stem}.tar.gz"), "w:gz") as archive:
            archive.add(scratch, stem)
            for name in SOURCES:
                archive.add(ROOT / name, f"{stem}/{name}")
    return f"{stem}.tar.gz"


if __name__ == "__main__":
    print(pack(Path(sys.argv[1]), Path(sys.argv[2]), is_portable=True))

"""Puts the libraries that a wheel needs inside it, with their licences.

usage: bundle_wheel.py WHEEL OUT_FOLDER DEBIAN_PACKAGES...

The packages are those whose headers or archives are compiled in.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from importlib import metadata
from itertools import chain
from pathlib import Path

# Arrow brings a C++ runtime that is newer than manylinux allows, and its own OpenSSL and Protobuf.
# auditwheel would mix those with Debian's, so the reader and its libraries are kept from it.
PARQUET_READER = "kgp/bin/kgp-parquet"
PARQUET_LIBRARIES = "kgp/lib/kgp"
GLIBC = re.compile(r"(ld-linux.*|lib(c|dl|m|pthread|resolv|rt|util))\.so")


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def unpacked(wheel: Path, folder: Path) -> Path:
    output_of(sys.executable, "-m", "wheel", "unpack", "--dest", folder, wheel)
    (tree,) = folder.iterdir()
    return tree


def packed(tree: Path, folder: Path) -> Path:
    folder.mkdir(parents=True)
    output_of(sys.executable, "-m", "wheel", "pack", "--dest-dir", folder, tree)
    (wheel,) = folder.iterdir()
    return wheel


def outside_libraries(tree: Path, program: Path) -> set[Path]:
    found = map(Path, re.findall(r"=> (/.*) \(", output_of("ldd", program)))
    return {path for path in found if tree not in path.parents and not GLIBC.match(path.name)}


def owners_of(libraries: Iterable[Path]) -> set[str]:
    # dpkg knows some files under /lib, and some under /usr/lib.
    patterns = ("*/" + "/".join(path.resolve().parts[-2:]) for path in libraries)
    return {line.split(":")[0] for line in output_of("dpkg", "--search", *patterns).splitlines()}


def add_licences(folder: Path, packages: set[str]) -> None:
    # Debian's copyright files refer to these.
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")
    for package in packages:
        shutil.copy(f"/usr/share/doc/{package}/copyright", folder / f"{package}.txt")
    (pybind11,) = (file for file in metadata.files("pybind11") or [] if file.name == "LICENSE")
    (folder / "pybind11.txt").write_text(pybind11.read_text())
    form = "${Package}: ${source:Package} ${source:Version}\n"
    (folder / "README.txt").write_text(
        "This wheel holds libraries from these Debian packages. After each stands its source\n"
        "package, which `apt-get source` fetches. Those of conda-forge have their licences in\n"
        f"{PARQUET_LIBRARIES}/licenses.\n\n"
        + output_of("dpkg-query", "--show", "--showformat", form, *sorted(packages))
    )


def bundle(wheel: Path, out: Path, compiled_in: list[str], scratch: Path) -> None:
    bare = unpacked(wheel, scratch / "bare")
    programs = [*bare.glob("kgp/bin/*"), *bare.glob("kgp/*.so")]
    needs = {program: outside_libraries(bare, program) for program in programs}
    for library in needs[bare / PARQUET_READER]:
        shutil.copy(library, bare / PARQUET_LIBRARIES)

    aside = {name: scratch / Path(name).name for name in (PARQUET_READER, PARQUET_LIBRARIES)}
    for name, place in aside.items():
        (bare / name).rename(place)
    output_of(sys.executable, "-m", "auditwheel", "repair", "--zip-compression-level", "0",
              "--wheel-dir", scratch / "repaired", packed(bare, scratch / "packed"))  # fmt: skip
    (repaired,) = (scratch / "repaired").iterdir()
    whole = unpacked(repaired, scratch / "whole")
    for name, place in aside.items():
        (whole / name).parent.mkdir(exist_ok=True)
        place.rename(whole / name)

    (about,) = whole.glob("*.dist-info")
    add_licences(about / "licenses", owners_of(chain(*needs.values())) | set(compiled_in))
    packed(whole, out)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        bundle(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:], Path(temporary).resolve())

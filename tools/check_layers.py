"""Checks that the named C++ files include only from their own folder and from the layers above it.

The order of the layers is that of add_subdirectory in each part's CMakeLists.txt. No two
headers may define one type.
"""

import re
import sys
from pathlib import Path

PROGRAMS = ("server", "worker", "client")


def folders_of(part: str) -> list[Path]:
    listing = Path(part, "CMakeLists.txt").read_text(encoding="utf-8")
    return [
        *(Path(part, name) for name in re.findall(r"add_subdirectory\((\w+)\)", listing)),
        Path(part),
    ]


def layer_of(file: Path) -> Path:
    """A library may have folders of its own, as the estimators do."""
    return Path(*file.parent.parts[:2])


def violations(file: Path) -> list[str]:
    part = file.parts[0]
    if part not in ("common", *PROGRAMS):
        return []
    layers = folders_of("common") + (folders_of(part) if part in PROGRAMS else [])
    allowed = [Path("kgp/v1"), *layers[: layers.index(layer_of(file)) + 1]]
    includes = re.findall(r'^#include "(.+)"', file.read_text(encoding="utf-8"), re.MULTILINE)
    return [
        f"{file} may not include {name}" for name in includes if layer_of(Path(name)) not in allowed
    ]


def types_named_twice(headers: list[Path]) -> list[str]:
    """The linker takes two types of one name for one, and gives each the other's code."""
    homes: dict[tuple[str, ...], Path] = {}
    found = []
    for header in headers:
        text = header.read_text(encoding="utf-8")
        spaces = re.findall(r"^namespace ([\w:]+) \{", text, re.MULTILINE)
        for name in re.findall(r"^(?:struct|class|enum class) (\w+) [^;\n]*\{", text, re.MULTILINE):
            home = homes.setdefault((*spaces[:1], name), header)
            if home != header:
                found.append(f"{header} and {home} both define {name}")
    return found


def main() -> int:
    files = [Path(name) for name in sys.argv[1:]]
    found = [violation for file in files for violation in violations(file)]
    found += types_named_twice([file for file in files if file.suffix == ".h"])
    for violation in found:
        print(violation, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())

"""Runs clang-tidy on each unit of a build, but for those that passed before with the same input."""

import argparse
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CONFIG = Path(__file__).resolve().parents[1] / ".clang-tidy"


def fingerprint(unit: dict[str, str], tidy: list[str]) -> str:
    """A hash of both commands, the configuration, and every file that the unit reads."""
    words = shlex.split(unit["command"])
    listing = [*words[: words.index("-o")], "-M", unit["file"]]
    rule = subprocess.run(listing, capture_output=True, text=True, check=True).stdout
    digest = hashlib.sha256(repr((words, tidy)).encode())
    for name in [str(CONFIG), *shlex.split(rule.replace("\\\n", " "))[1:]]:
        digest.update(Path(name).read_bytes())
    return digest.hexdigest()


def passes(unit: dict[str, str], tidy: list[str], stamps: Path) -> bool:
    stamp = stamps / fingerprint(unit, tidy)
    if stamp.exists():
        return True
    done = subprocess.run([*tidy, unit["file"]], capture_output=True, text=True, check=False)
    if done.returncode == 0:
        stamp.touch()
    else:
        print(done.stdout or done.stderr, flush=True)
    return done.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder with compile_commands.json")
    parser.add_argument("--checks", default="", help="added to those of .clang-tidy")
    parser.add_argument("--skip", action="append", default=[".pb.cc"], help="part of a path")
    arguments = parser.parse_args()

    build: Path = arguments.build
    units = json.loads((build / "compile_commands.json").read_text(encoding="utf-8"))
    units = [unit for unit in units if not any(part in unit["file"] for part in arguments.skip)]
    tidy = ["clang-tidy-19", "--quiet", f"-p={build}", f"--config-file={CONFIG}"]
    tidy += [f"--checks={arguments.checks}", "--extra-arg=-Wno-unknown-warning-option"]
    # Clang finds a deprecated call inside libstdc++'s own stable_sort. g++ still reports kgp's.
    tidy += ["--extra-arg=-Wno-deprecated-declarations"]
    stamps = build / "tidy-passed"
    stamps.mkdir(exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = sum(pool.map(lambda unit: passes(unit, tidy, stamps), units))
    print(f"clang-tidy: {passed} of {len(units)} units are clean")
    return 0 if units and passed == len(units) else 1


if __name__ == "__main__":
    sys.exit(main())

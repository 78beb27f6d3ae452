"""The evaluator beside NumPy, on the same programs, rows and core. Fails below the target."""

import json
import os
import sys
import tempfile
from pathlib import Path
from statistics import median

from harness import BIN, data_folder, output_of, verdict, write_split

TABLE = "data/paper/concrete.csv"
BODIES = "workloads/kernelgp1-bodies.txt"
PEER = "peers/numpy_evaluator.py"
TARGETS = {"AVX-512": 4.0, "AVX2": 2.5}
ROUNDS = 5


def time_kgp(training: Path, bodies: Path) -> tuple[str, float]:
    """The instruction set in use, and its microseconds per program."""
    report = output_of(
        BIN / "kgp-evaluator-benchmark",
        "--benchmark_filter=^best/",
        "--benchmark_format=json",
        training,
        bodies,
    )
    (run,) = json.loads(report)["benchmarks"]
    return run["name"].removeprefix("best/"), run["seconds_per_program"] * 1e6


def main() -> int:
    folder = data_folder(__doc__, TABLE, BODIES, PEER)
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    numpy_version = output_of(sys.executable, "-c", "import numpy; print(numpy.__version__)")
    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as scratch:
        training, _ = write_split(folder / TABLE, 0, Path(scratch))
        # Turn about, so that a busy spell hits both.
        for _round in range(ROUNDS):
            instruction_set, time = time_kgp(training, folder / BODIES)
            ours.append(time)
            peer = output_of(sys.executable, "-B", folder / PEER, folder / TABLE, folder / BODIES)
            theirs.append(float(peer))

    ratio = median(theirs) / median(ours)
    print(f"NumPy {numpy_version.strip()}: {median(theirs):.0f} microseconds a program")
    print(f"kgp, {instruction_set}: {median(ours):.0f} microseconds a program, {ratio:.1f}x NumPy")
    if instruction_set not in TARGETS:
        return 0
    target = TARGETS[instruction_set]
    print(f"target {target}x: {verdict(ratio >= target)}")
    return 0 if ratio >= target else 1


if __name__ == "__main__":
    sys.exit(main())

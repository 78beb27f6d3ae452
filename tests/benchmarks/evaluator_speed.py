"""The evaluator beside NumPy, on the same programs, rows and core. Fails below the target."""

import json
import sys
import tempfile
from collections import defaultdict
from importlib.metadata import version
from pathlib import Path
from statistics import median

from harness import BIN, data_folder, keep_to_one_core, output_of, reaches, write_split

TABLE = "data/paper/concrete.csv"
BODIES = "workloads/kernelgp1-bodies.txt"
PEER = "peers/numpy_evaluator.py"
TARGETS = {"AVX-512": 6.5, "AVX2": 4.2}
ROUNDS = 5
# What NumPy must do without, to be held to AVX2.
NUMPYS_AVX512 = "X86_V4 AVX512_ICL AVX512_SPR"


def time_kgp(training: Path, bodies: Path) -> dict[str, float]:
    """Microseconds per program, for each instruction set with a target that the core has."""
    flags = ("--benchmark_filter=/AVX", "--benchmark_format=json")
    report = output_of(BIN / "kgp-evaluator-benchmark", *flags, training, bodies)
    if not report:
        sys.exit("this benchmark needs AVX2")
    runs = json.loads(report)["benchmarks"]
    return {run["name"].split("/")[1]: run["seconds_per_program"] * 1e6 for run in runs}


def time_numpy(folder: Path, barred: str = "") -> float:
    """In microseconds per program."""
    command = ("env", f"NPY_DISABLE_CPU_FEATURES={barred}", sys.executable, "-B")
    return float(output_of(*command, folder / PEER, folder / TABLE, folder / BODIES))


def main() -> int:
    folder = data_folder(__doc__, TABLE, BODIES, PEER)
    keep_to_one_core()
    rounds = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        training, _ = write_split(folder / TABLE, 0, Path(scratch))
        # Turn about, so that a busy spell hits both.
        for _round in range(ROUNDS):
            for name, time in time_kgp(training, folder / BODIES).items():
                barred = NUMPYS_AVX512 if name == "AVX2" else ""
                rounds[name].append((time, time_numpy(folder, barred)))

    met = []
    for name, times in rounds.items():
        ours, theirs = map(median, zip(*times, strict=True))
        print(f"{name}: kgp {ours:.0f} us a program, NumPy {version('numpy')} {theirs:.0f} us")
        met.append(reaches("NumPy over kgp", theirs / ours, TARGETS[name]))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())

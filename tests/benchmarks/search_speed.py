"""Whole searches on Concrete beside NumPy, DEAP and gplearn, on one core."""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import mean, median

import numpy as np
from evaluator_speed import BODIES, PEER, TABLE, time_numpy
from gp_peers import GENERATIONS, POPULATION, Floats, deap_search, gplearn_search
from harness import data_folder, keep_to_one_core, reaches, submit, write_split

ROUNDS = 3


def time_peer(search: Callable[[Floats, Floats], float], training: Path) -> float:
    table = np.loadtxt(training, delimiter=",", skiprows=1)
    table = (table - table.mean(axis=0)) / table.std(axis=0)
    start = time.process_time()
    with np.errstate(all="ignore"):
        size = search(table[:, :-1], table[:, -1])
    seconds = time.process_time() - start
    print(f"{search.__name__}: {seconds:.1f} s of CPU, with {size:.0f} nodes a program at the end")
    return seconds


def time_kgp(preset: str, training: Path) -> float:
    run = submit(training, "--preset", preset, "--threads", "1")
    size = mean(island["mean_size"] for island in run["last_islands"])
    print(
        f"{preset}: {run['cpu_seconds']:.2f} s of CPU, with {size:.0f} nodes a program at the end"
    )
    return float(run["cpu_seconds"])


def over_kgp(peer: Callable[[Floats, Floats], float], preset: str, training: Path) -> float:
    """The peer takes about a minute, so kgp runs on both sides of it."""
    before = [time_kgp(preset, training) for _ in range(2)]
    theirs = time_peer(peer, training)
    return theirs / median(before + [time_kgp(preset, training) for _ in range(2)])


def holds_over_numpy(ratio: float) -> bool:
    what = "NumPy's evaluations over kernelgp1"
    if "avx512f" in Path("/proc/cpuinfo").read_text(encoding="utf-8"):
        return reaches(what, ratio, 6)
    print(f"{what}: {ratio:.1f}x, with no target, since this processor lacks AVX-512")
    return True


def main() -> int:
    folder = data_folder(__doc__, TABLE, BODIES, PEER)
    keep_to_one_core()
    with tempfile.TemporaryDirectory() as scratch:
        training, _ = write_split(folder / TABLE, 0, Path(scratch))
        ours, theirs = [], []
        for _round in range(ROUNDS):
            ours.append(time_kgp("kernelgp1", training))
            theirs += [time_numpy(folder) * POPULATION * GENERATIONS / 1e6 for _ in range(3)]
        print(f"NumPy's evaluations alone: {median(theirs):.1f} s")
        met = [
            holds_over_numpy(median(theirs) / median(ours)),
            reaches("DEAP over kernelgp1", over_kgp(deap_search, "kernelgp1", training), 9),
            reaches("gplearn over stdgp-all", over_kgp(gplearn_search, "stdgp-all", training), 21),
        ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())

"""How fast the paper's baselines are fitted. Fails if a target is missed."""

import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
from harness import data_folder, holds, submit, verdict, write_split
from statsmodels.nonparametric.kernel_regression import KernelReg

CONCRETE, YACHT = "data/paper/concrete.csv", "data/paper/yacht.csv"
KERNELS = "biweight cosine epanechnikov gaussian logistic triangular tricube triweight"
ROUNDS = 5
LEAST_RATIO = 100


def seconds_of(training: Path, *flags: str) -> float:
    """The whole command, with the start of its server and worker, and the Euclidean baseline."""
    return float(median(submit(training, *flags)["seconds"] for _ in range(ROUNDS)))


def beats_kernelreg(training: Path, test: Path) -> bool:
    rows, test_rows = (np.loadtxt(path, delimiter=",", skiprows=1) for path in (training, test))
    mean, deviation = rows.mean(axis=0), rows.std(axis=0)
    rows, test_rows = (rows - mean) / deviation, (test_rows - mean) / deviation
    start = time.monotonic()
    peer = KernelReg(rows[:, -1], rows[:, :-1], "c" * (rows.shape[1] - 1), "lc", "cv_ls")
    peer_seconds = time.monotonic() - start
    peer_error = np.mean((peer.fit(test_rows[:, :-1])[0] - test_rows[:, -1]) ** 2)
    seconds = seconds_of(training, "--preset=mahalanobis", "--threads=1")
    error = submit(training, "--preset=mahalanobis", "--test", test)["test"]["nmse"]
    is_met = peer_seconds / seconds >= LEAST_RATIO
    print(
        f"KernelReg {peer_seconds:.3g} s, test NMSE {peer_error:.3g}."
        f" mahalanobis {seconds:.3g} s, test NMSE {error:.3g}."
        f" Ratio {peer_seconds / seconds:.0f}, target {LEAST_RATIO}: {verdict(is_met)}"
    )
    return is_met


def main() -> int:
    folder = data_folder(__doc__, CONCRETE, YACHT)
    met = []
    with tempfile.TemporaryDirectory() as scratch:
        training, _ = write_split(folder / CONCRETE, 0, Path(scratch))
        for kernel in KERNELS.split():
            seconds = seconds_of(training, "--preset=euclidean", f"--kernel={kernel}")
            met.append(holds(f"seconds for 2,000 {kernel} widths", seconds, most=1))
        met.append(beats_kernelreg(*write_split(folder / YACHT, 0, Path(scratch))))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())

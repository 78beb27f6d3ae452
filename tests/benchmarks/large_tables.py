"""auto on a long table and on a wide one, under a time limit, and as a table grows."""

import re
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import numpy as np
from cluster import cluster, cpu_seconds, memory_mib
from harness import BIN, folder_parser, holds, output_of, require_files, submit, write_split
from numpy.typing import NDArray
from suite_fits import NATIVE_PEER, run_python

DIAMONDS = "suite/tables/diamonds.csv"
FLIGHTS = "suite/tables/houston_flights.csv"
NOISE = 0.1
WORKER_MIB = 2048
PLANTED = (17, 640)

Matrix = NDArray[np.float64]


def smooth_signal(x: Matrix) -> Matrix:
    signal: Matrix = (
        np.sin(2 * x[:, 0] * x[:, 1]) + np.cos(x[:, 2] + x[:, 3]) * x[:, 4] + x[:, 5] ** 2 / 2
    )
    return signal


def sparse_signal(x: Matrix) -> Matrix:
    signal: Matrix = np.sin(2 * x[:, PLANTED[0]]) + x[:, PLANTED[1]] ** 2 / 2
    return signal


def write_tables(
    folder: Path, rows: int, features: int, signal: Callable[[Matrix], Matrix]
) -> tuple[Path, Path]:
    """So many training rows, and 5,000 test rows."""
    random = np.random.default_rng(0)
    header = ",".join([*(f"f{number}" for number in range(features)), "y"])
    paths = folder / "planted.csv", folder / "planted-test.csv"
    for path, count in zip(paths, (rows, 5000), strict=True):
        x = random.uniform(-2, 2, (count, features))
        y = signal(x) + random.normal(0, NOISE, count)
        np.savetxt(path, np.column_stack([x, y]), "%.5f", ",", header=header, comments="")
    return paths


def xgboost_error(training: Path, test: Path) -> float:
    header = test.read_text().partition("\n")[0].removesuffix(",y")
    rows, queries = np.loadtxt(test, delimiter=",", skiprows=1), test.with_name("queries.csv")
    np.savetxt(queries, rows[:, :-1], "%.5f", ",", header=header, comments="")
    predictions = np.array(run_python(NATIVE_PEER, training, queries).split(), dtype=float)
    variance = np.loadtxt(training, delimiter=",", skiprows=1, usecols=-1).var()
    return float(np.mean((predictions - rows[:, -1]) ** 2) / variance)


def long_table(_folder: Path, scratch: Path) -> list[bool]:
    training, test = write_tables(scratch, 1_000_000, 10, smooth_signal)
    with cluster() as own:
        # As a worker takes for itself in a container of that size.
        workers = [own.add_worker("--memory-mib", str(WORKER_MIB * 4 // 5)) for _ in range(2)]
        start = time.monotonic()
        result = own.ask("submit", training, "--test", test, "--out", scratch / "long.kgp")[-1]
        seconds = time.monotonic() - start
        peak = max(memory_mib(worker, "VmHWM") for worker in workers)
        print(
            f"1,000,000 rows: {seconds:.0f} s, with {sum(map(cpu_seconds, workers)):.0f} s in the"
            f" workers, and {cpu_seconds(own.server):.0f} s and"
            f" {memory_mib(own.server, 'VmHWM'):.0f} MiB in the server",
            *result["warnings"],
        )
    error, peer = result["test"]["nmse"], xgboost_error(training, test)
    print(f"kgp {error:.5f}, XGBoost {peer:.5f}")
    return [holds("MiB in a worker", peak, 400), holds("over XGBoost", error / peer, 0.8)]


def wide_table(_folder: Path, scratch: Path) -> list[bool]:
    training, test = write_tables(scratch, 500, 1000, sparse_signal)
    run = submit(training, "--test", test)
    lines = output_of(BIN / "kgp-client", "explain", training.with_suffix(".kgp"), "--json")
    first = re.findall(r'"type":"importance","column":"f(\d+)"', lines)[:2]
    print(f"500 by 1,000: error {run['test']['nmse']:.4f}; the columns {' and '.join(first)} lead")
    return [
        holds("CPU seconds", run["cpu_seconds"], 120),
        holds("planted columns missed", len(set(PLANTED) - set(map(int, first))), 0),
    ]


def time_limit(folder: Path, scratch: Path) -> list[bool]:
    met = []
    for name, (training, test) in {
        "diamonds": write_split(folder / DIAMONDS, 0, scratch),
        "500 by 1,000": write_tables(scratch, 500, 1000, sparse_signal),
    }.items():
        run = submit(training, "--time-limit", "20s", "--threads", "2")
        scores = output_of(
            BIN / "kgp-client", "score", training.with_suffix(".kgp"), test, "--json"
        )
        met.append(holds(f"{name}, seconds under a limit of 20", run["seconds"], 25))
        met.append(holds("its error", float(re.findall(r'"nmse":([^,]+)', scores)[0]), 0.05))
    return met


def growth(folder: Path, scratch: Path) -> list[bool]:
    training, test = write_split(folder / FLIGHTS, 0, scratch)
    lines, part = training.read_text().splitlines(keepends=True), scratch / "part.csv"
    errors = []
    for rows in (5000, 15_000, 50_000, len(lines) - 1):
        part.write_text("".join(lines[: rows + 1]))
        run = submit(part, "--test", test)
        errors.append(run["test"]["rmse"] ** 2)
        print(
            f"{rows:,} flights: MSE {errors[-1]:.4g} in {run['cpu_seconds']:.0f} s",
            *run["warnings"],
        )
    rise = max(later / earlier for earlier, later in pairwise(errors))
    return [holds("an error over the one before", rise, 1.02)]


PARTS = {"long": long_table, "wide": wide_table, "time-limit": time_limit, "growth": growth}


def main() -> int:
    parser = folder_parser(__doc__, DIAMONDS, FLIGHTS)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    options = parser.parse_args()
    require_files(parser, options.folder, DIAMONDS, FLIGHTS)
    met = []
    for name in options.parts:
        with tempfile.TemporaryDirectory() as scratch:
            met += PARTS[name](options.folder, Path(scratch))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())

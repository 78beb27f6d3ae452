"""How fast a large table is read, and predict's memory. Fails if a target is missed."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
from harness import BIN, children_cpu_seconds, holds, output_of, submit

COLUMNS = 10
ROUNDS = 5


def write_table(rows: int, folder: Path) -> Path:
    path = folder / f"{rows}.csv"
    values = np.random.default_rng(1).normal(100, 30, (rows, COLUMNS))
    names = ",".join(f"c{column}" for column in range(COLUMNS))
    np.savetxt(path, values, "%.6f", ",", header=names, comments="")
    return path


def reading_seconds(table: Path) -> tuple[float, float]:
    """CPU time of all that submit does before it starts a run, and of pandas.read_csv."""
    ours, peers = [], []
    for _ in range(ROUNDS):
        start = children_cpu_seconds()
        output_of(BIN / "kgp-client", "submit", table, "--dry-run")
        ours.append(children_cpu_seconds() - start)
        start = time.process_time()
        pd.read_csv(table)
        peers.append(time.process_time() - start)
    print(f"{table.stem} rows: kgp {median(ours):.2f} s, pandas.read_csv {median(peers):.2f} s")
    return median(ours), median(peers)


def predicting_mib(model: Path, table: Path) -> float:
    # A child's peak starts at that of the process that forked it, so a small one stands between.
    command: list[str | Path] = [
        "/usr/bin/time",
        "-f",
        "%M",
        BIN / "kgp-client",
        "predict",
        model,
        table,
    ]
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    peak = int(done.stderr.splitlines()[-1]) / 1024
    print(f"{table.stem} rows: predict takes {peak:.0f} MiB")
    return peak


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        tiny, small, large = (
            write_table(rows, Path(scratch)) for rows in (200, 100_000, 1_000_000)
        )
        seconds, peer_seconds = reading_seconds(large)
        submit(tiny, "--preset=euclidean")
        model = tiny.with_suffix(".kgp")
        met = [
            holds("seconds for a million rows", seconds, most=3),
            holds("time over that of pandas", seconds / peer_seconds, most=1.5),
            holds("time for ten times the rows", seconds / reading_seconds(small)[0], most=13),
            holds(
                "memory for ten times the rows",
                predicting_mib(model, large) / predicting_mib(model, small),
                most=1.5,
            ),
        ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())

"""Many predictions on one thread and on all, beside scikit-learn's kernel ridge."""

import os
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import pandas as pd
from cluster import write_planted_table
from harness import BIN, data_folder, output_of, reaches, submit
from sklearn.kernel_ridge import KernelRidge
from threadpoolctl import threadpool_limits

KERNEL = "(ridge 0.1 (decay (sum (scale 0.05 (sqrgap value)))))"
ROUNDS = 3


def time_kgp(model: Path, queries: Path, threads: int) -> float:
    start = time.monotonic()
    output_of(BIN / "kgp-client", "predict", model, queries, f"--threads={threads}")
    return time.monotonic() - start


def time_peer(peer: KernelRidge, queries: Path) -> float:
    start = time.monotonic()
    with threadpool_limits(1):
        for part in pd.read_csv(queries, chunksize=2000):
            pd.Series(peer.predict(part.drop(columns="y"))).to_csv()
    return time.monotonic() - start


def main() -> int:
    data_folder(__doc__)
    cores = len(os.sched_getaffinity(0))
    with tempfile.TemporaryDirectory() as scratch:
        training = write_planted_table(Path(scratch, "training.csv"), 5000, 10)
        queries = write_planted_table(Path(scratch, "queries.csv"), 100_000, 10, seed=1)
        submit(training, "--measure", KERNEL)
        model, rows = training.with_suffix(".kgp"), pd.read_csv(training)
        peer = KernelRidge(0.1, kernel="rbf", gamma=0.05).fit(rows.drop(columns="y"), rows.y)
        rounds = [
            (time_kgp(model, queries, 1), time_kgp(model, queries, cores), time_peer(peer, queries))
            for _ in range(ROUNDS)
        ]
    one, every, theirs = map(median, zip(*rounds, strict=True))
    print(f"kgp: {one:.2f} s on one thread, {every:.2f} s on {cores}; KernelRidge: {theirs:.2f} s")
    return 0 if reaches("KernelRidge over kgp, on one thread", theirs / one, 2.2) else 1


if __name__ == "__main__":
    sys.exit(main())

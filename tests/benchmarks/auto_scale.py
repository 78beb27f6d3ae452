"""The default search on California: error, time and memory. Fails if a target is missed."""

import resource
import sys
import tempfile
from pathlib import Path
from statistics import mean

from auto_accuracy import RECORDED_PEERS, recorded_error
from harness import REPORTED_SPLITS, data_folder, holds, submit, write_split
from peers import peer_errors

TABLE = "data/more/california.csv"
GIB = 2**20


def main() -> int:
    folder = data_folder(__doc__, TABLE, RECORDED_PEERS)
    runs, boosted = [], []
    with tempfile.TemporaryDirectory() as scratch:
        for seed in REPORTED_SPLITS:
            training, test = write_split(folder / TABLE, seed, Path(scratch))
            runs.append(submit(training, "--test", test))
            print(f"split {seed}: {runs[-1]['test']['nmse']:.4f} in {runs[-1]['seconds']:.0f} s")
        # Of the largest descendant, which is a worker. The peers have started none yet.
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / GIB
        for seed in REPORTED_SPLITS:
            split = write_split(folder / TABLE, seed, Path(scratch))
            boosted.append(peer_errors(*split, only="xgboost")["xgboost"])
    error = mean(run["test"]["nmse"] for run in runs)
    print(f"kgp {error:.4f}, xgboost {mean(boosted):.4f}, ratio {error / mean(boosted):.3f}")
    met = [
        holds("over the recorded XGBoost", error / recorded_error(folder, "california"), 0.88),
        holds("seconds, slowest fit", max(run["seconds"] for run in runs), 600),
        holds("GiB, largest process", peak, 4),
    ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())

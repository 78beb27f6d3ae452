"""The default search on small synthetic tables, beside the mean and ridge regression.

Fails unless its test error is within 5% of the better of those two, in all but two cases, and
within 15% in those.
"""

import itertools
import sys
import tempfile
from pathlib import Path

import numpy as np
from harness import data_folder, holds, submit
from sklearn.linear_model import RidgeCV

KINDS = ("noise", "weak line", "heavy tail")
ROWS = (100, 200, 350, 500)
FEATURES = (3, 8, 20)
TEST_ROWS = 2000


def make_table(kind: str, rows: int, features: int, seed: int) -> np.ndarray:
    """The target is the last column."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, features))
    line = x @ random.normal(size=features)
    line /= line.std()
    if kind == "heavy tail":
        y = np.exp(0.5 * line + random.normal(size=rows))
    else:
        y = (0.35 * line if kind == "weak line" else 0) + random.normal(size=rows)
    return np.column_stack([x, y])


def ratio_to_simple(table: np.ndarray, scratch: Path) -> float:
    training, test = table[:-TEST_ROWS], table[-TEST_ROWS:]
    header = ",".join([*(f"x{place}" for place in range(table.shape[1] - 1)), "y"])
    for name, part in (("training.csv", training), ("test.csv", test)):
        np.savetxt(scratch / name, part, delimiter=",", header=header, comments="")
    rmse = submit(scratch / "training.csv", "--test", scratch / "test.csv")["test"]["rmse"]
    ridge = RidgeCV(np.geomspace(1e-3, 1e4, 15)).fit(training[:, :-1], training[:, -1])
    answers = ridge.predict(test[:, :-1]), training[:, -1].mean()
    return float(rmse**2 / min(np.mean((answer - test[:, -1]) ** 2) for answer in answers))


def main() -> int:
    data_folder(__doc__)
    ratios = []
    with tempfile.TemporaryDirectory() as scratch:
        for seed, (kind, rows, features) in enumerate(itertools.product(KINDS, ROWS, FEATURES)):
            table = make_table(kind, rows + TEST_ROWS, features, seed)
            ratios.append(ratio_to_simple(table, Path(scratch)))
            print(f"{kind:11}{rows:4} rows{features:3} features{ratios[-1]:7.3f}", flush=True)
    misses = sum(ratio > 1.05 for ratio in ratios)
    met = [holds("cases over 1.05", misses, 2), holds("the worst case", max(ratios), 1.15)]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())

"""The time to predict one row from Python, with a loaded model of 1,000 training rows."""

import statistics
import sys
import tempfile
import time
import warnings
from pathlib import Path
from typing import Any

import pandas as pd
from harness import data_folder, verdict
from sklearn.svm import SVR

from kgp import KgpClassifier, KgpRegressor, KgpWarning

TABLE = "data/paper/concrete.csv"
TRAINING_ROWS = 1000
ROUNDS = 30
TARGET_MS = 0.3


def milliseconds(model: Any, rows: list[Any]) -> tuple[float, float]:
    """The median and the 95th percentile."""
    times = []
    for row in rows * ROUNDS:
        start = time.perf_counter()
        model.predict(row)
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times), statistics.quantiles(times, n=20)[-1]


def main() -> int:
    warnings.simplefilter("ignore", KgpWarning)
    table = pd.read_csv(data_folder(__doc__, TABLE) / TABLE).sample(frac=1, random_state=100)
    frame, target = table.iloc[:, :-1], table.iloc[:, -1]
    slowest = 0.0
    for form, X in ("frame", frame), ("array", frame.to_numpy()):
        training = X[:TRAINING_ROWS]
        rows = [X[row : row + 1] for row in range(TRAINING_ROWS, len(X))]
        peer, _ = milliseconds(SVR().fit(training, target[:TRAINING_ROWS]), rows)
        for model, y in (KgpRegressor(), target), (KgpClassifier(), target > target.median()):
            with tempfile.TemporaryDirectory() as folder:
                model.fit(training, y[:TRAINING_ROWS]).save(Path(folder, "m.kgp"))
                median, tail = milliseconds(type(model).load(Path(folder, "m.kgp")), rows)
            slowest = max(slowest, median)
            print(
                f"{type(model).__name__}, {form}: median {median:.2f} ms, 95th percentile "
                f"{tail:.2f} ms; {median / peer:.1f} times SVR's {peer:.2f} ms"
            )
    print(f"under {TARGET_MS} ms: {verdict(slowest < TARGET_MS)}")
    return 0 if slowest < TARGET_MS else 1


if __name__ == "__main__":
    sys.exit(main())

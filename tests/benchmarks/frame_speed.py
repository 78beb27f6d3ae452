"""The time from `fit` on a frame of 1,000,000 rows and 10 columns to the start of its search."""

import sys
import time
from typing import Any
from unittest import mock

import numpy as np
import pandas as pd
import polars as pl
from harness import data_folder, holds

from kgp import KgpRegressor, _search

ROWS, COLUMNS = 1_000_000, 10
ROUNDS = 3


def seconds_to_search(X: Any, y: Any) -> float:
    times: list[float] = []

    def hear(_listener: Any, event: dict[str, Any]) -> None:
        if event["type"] == "started":
            times.append(time.monotonic() - start)
            raise KeyboardInterrupt

    with mock.patch.object(_search._Listener, "_hear_event", hear):
        while len(times) < ROUNDS:
            start = time.monotonic()
            try:
                KgpRegressor().fit(X, y)
            except KeyboardInterrupt:
                continue
            sys.exit("the search never started")
    return min(times)


def main() -> int:
    data_folder(__doc__)
    values = np.random.default_rng(1).normal(size=(ROWS, COLUMNS))
    columns = {f"x{place}": values[:, place] for place in range(COLUMNS)}
    y = values[:, 0] * values[:, 1] + values[:, 2]
    results = [
        holds(f"{name}: seconds to the search", seconds_to_search(X, y), 2.8)
        for name, X in (("pandas", pd.DataFrame(columns)), ("Polars", pl.DataFrame(columns)))
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())

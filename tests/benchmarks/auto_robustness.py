"""What shuffled columns, and columns of noise, cost the default search."""

import random
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import mean

import numpy as np
import pandas as pd
from harness import BIN, REPORTED_SPLITS, data_folder, holds, output_of, submit, write_split

TABLES = ["data/paper/concrete.csv", "data/more/airfoil.csv"]
NOISE = [f"noise{number}" for number in range(20)]
Change = Callable[[pd.DataFrame], pd.DataFrame]


def unchanged(table: pd.DataFrame) -> pd.DataFrame:
    return table


def shuffled(table: pd.DataFrame) -> pd.DataFrame:
    *features, target = table.columns
    return table[[*random.Random(0).sample(features, len(features)), target]]


def with_noise(table: pd.DataFrame) -> pd.DataFrame:
    values = np.random.default_rng(0).standard_normal((len(table), len(NOISE)))
    return pd.concat([pd.DataFrame(values, columns=NOISE), table], axis="columns")


def predictions(model: Path, rows: pd.DataFrame) -> pd.Series:
    path = model.with_name("queries.csv")
    rows.to_csv(path, index=False)
    return pd.Series(output_of(BIN / "kgp-client", "predict", model, path).split()[1:], dtype=float)


def share_of_noise(model: Path, test: Path) -> float:
    """The share of the predictions' variance that the noise columns cause."""
    rows = pd.read_csv(test)
    before = predictions(model, rows)
    rows[NOISE] = np.roll(rows[NOISE], 1, axis=0)
    return float(((predictions(model, rows) - before) ** 2).mean() / 2 / before.var())


def measure(table: Path, change: Change, scratch: Path) -> tuple[float, float]:
    """The mean test NMSE, and the noise columns' greatest share."""
    changed = scratch / "changed.csv"
    change(pd.read_csv(table)).to_csv(changed, index=False)
    errors, shares = [], [0.0]
    for seed in REPORTED_SPLITS:
        training, test = write_split(changed, seed, scratch)
        result = submit(training, "--test", test)
        errors.append(result["test"]["nmse"])
        if change is with_noise:
            shares.append(share_of_noise(Path(result["model"]), test))
    return mean(errors), max(shares)


def meets_targets(table: Path, scratch: Path) -> bool:
    plain, _ = measure(table, unchanged, scratch)
    reordered, _ = measure(table, shuffled, scratch)
    noisy, share = measure(table, with_noise, scratch)
    return all(
        [
            holds(f"{table.stem}, error with shuffled columns over plain", reordered / plain, 1.1),
            holds(f"{table.stem}, error with noise columns over plain", noisy / plain, 1.2),
            holds(f"{table.stem}, the noise's share of the predictions", share, 0.01),
        ]
    )


def main() -> int:
    folder = data_folder(__doc__, *TABLES)
    with tempfile.TemporaryDirectory() as scratch:
        met = [meets_targets(folder / table, Path(scratch)) for table in TABLES]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())

"""How many test rows the 90% intervals of `auto` cover, on the paper's tables and three splits."""

import io
import sys
import tempfile
from pathlib import Path

import pandas as pd
from harness import BIN, REPORTED_SPLITS, data_folder, holds, output_of, submit, write_split

TABLES = ("boston", "concrete", "dow", "energy", "parkinsons", "wine", "yacht")
LEVEL = 0.9


def test_rows(table: Path, split: int) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as scratch:
        training, test = write_split(table, split, Path(scratch))
        model = submit(training)["model"]
        text = output_of(BIN / "kgp-client", "predict", model, test, "--interval", str(LEVEL))
        rows = pd.read_csv(io.StringIO(text))
        actual = pd.read_csv(test).iloc[:, -1]
        rows["width"] = (rows.upper - rows.lower) / pd.read_csv(training).iloc[:, -1].std(ddof=0)
    rows["covered"] = actual.between(rows.lower, rows.upper)
    rows["is_wide"] = rows.width > rows.width.median()
    return rows


def describe(name: str, rows: pd.DataFrame) -> None:
    narrow, wide = (rows.covered[rows.is_wide == half].mean() for half in (False, True))
    print(
        f"{name:<12}{len(rows):>6}{rows.covered.mean():>9.1%}{narrow:>10.1%}{wide:>8.1%}"
        f"{rows.width.median():>8.2f}{rows.unusual.mean():>9.1%}",
        flush=True,
    )


def main() -> int:
    folder = data_folder(__doc__, *(f"data/paper/{name}.csv" for name in TABLES))
    print("table         rows  covered  narrower   wider   width  unusual")
    tables = []
    for name in TABLES:
        path = folder / f"data/paper/{name}.csv"
        tables.append(pd.concat(test_rows(path, split) for split in REPORTED_SPLITS))
        describe(name, tables[-1])
    pooled = pd.concat(tables)
    describe("pooled", pooled)
    return 0 if holds("percent covered", 100 * pooled.covered.mean(), 93, 88) else 1


if __name__ == "__main__":
    sys.exit(main())

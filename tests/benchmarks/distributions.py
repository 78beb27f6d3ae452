"""auto's predictive distributions on the suite's tables of numbers, and on a forecast."""

import io
import sys
import tempfile
from pathlib import Path
from statistics import fmean, geometric_mean

import numpy as np
import pandas as pd
from catboost_quantiles import QUANTILES
from harness import BIN, folder_parser, holds, output_of, require_files, submit, write_split
from journal import Journal, Measurement, digest
from sklearn.metrics import mean_pinball_loss
from suite_fits import run_python
from suite_tables import GROUPS

PEER = Path(__file__).with_name("catboost_quantiles.py")
# These have targets for their coverage and their totals, also under a transform.
SKEWED = {
    "insurance": "log",
    "doctor_visits": "log1p",
    "bike_hourly": "log1p",
    "king_county": "log",
}
FORECAST_FROM = "2012-07-01"


def predictions_for(training: Path, test: Path) -> pd.DataFrame:
    asked = ("--interval", "0.9", "--quantiles", ",".join(map(str, QUANTILES)))
    text = output_of(BIN / "kgp-client", "predict", training.with_suffix(".kgp"), test, *asked)
    rows = pd.read_csv(io.StringIO(text))
    rows["actual"] = pd.read_csv(test).iloc[:, -1]
    rows["covered"] = rows.actual.between(rows.lower, rows.upper)
    return rows


def coverage_by_fifth(rows: pd.DataFrame) -> list[float]:
    fifths = pd.qcut(rows.prediction.rank(method="first"), 5)
    return list(100 * rows.covered.groupby(fifths, observed=True).mean())


def covers_its_level(rows: pd.DataFrame) -> bool:
    """Within two points of 90%, or within three standard errors where the rows are few."""
    slack = max(2, round(300 * (0.9 * 0.1 / len(rows)) ** 0.5, 1))
    return holds("  percent covered", 100 * rows.covered.mean(), 90 + slack, 90 - slack)


def are_possible_and_add_up(rows: pd.DataFrame) -> list[bool]:
    misses, total = rows.prediction - rows.actual, rows.actual.sum()
    sampling_error = 2 * misses.std() * np.sqrt(len(rows)) / total
    print(f"  the predictions sum to {rows.prediction.sum() / total:.1%} of the targets")
    return [
        holds("  negative answers", int((rows.drop(columns="actual") < 0).sum().sum()), 0),
        holds("  their miss", abs(misses.sum()) / total, max(0.05, round(sampling_error, 3))),
    ]


def peer_loss(folder: Path, table: Path, split: int, journal: Journal) -> float:
    key = {"peer": digest(PEER), "bytes": digest(table), "split": split}
    command = (PEER, folder / "suite", table, str(split))
    return journal.recall(key, lambda: Measurement(float(run_python(*command)), 0)).error


def forecast(table: Path, scratch: Path) -> list[bool]:
    rows, training, test = pd.read_csv(table), scratch / "early.csv", scratch / "late.csv"
    is_late = rows.iloc[:, 0] >= FORECAST_FROM
    rows[~is_late].to_csv(training, index=False)
    rows[is_late].to_csv(test, index=False)
    run = submit(training, "--test", test)
    errors = {name: run[name]["nmse"] for name in ("held_out", "later", "test")}
    print(f"{table.stem} from {FORECAST_FROM}:", *(f"{k} {v:.3g}" for k, v in errors.items()))
    return [
        holds("  the later error over the test's", errors["later"] / errors["test"], 2, 0.5),
        holds("  percent covered", 100 * run["test"]["coverage"], 100, 80),
    ]


def main() -> int:
    files = {name: f"suite/tables/{name}.csv" for name in GROUPS["numbers"]}
    parser = folder_parser(__doc__, *files.values())
    parser.add_argument("--tables", nargs="+", choices=files, default=list(files), metavar="TABLE")
    parser.add_argument("--split", type=int, default=0, help="0 to report, 100 and up to develop")
    parser.add_argument("--journal", type=Path, default=BIN.parent / "suite" / "journal.jsonl")
    options = parser.parse_args()
    require_files(parser, options.folder, *files.values())
    met, ratios = [], []
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.tables:
            table = options.folder / files[name]
            training, test = write_split(table, options.split, Path(scratch))
            submit(training)
            rows = predictions_for(training, test)
            losses = [mean_pinball_loss(rows.actual, rows[f"q{q}"], alpha=q) for q in QUANTILES]
            loss = fmean(losses) / pd.read_csv(training).iloc[:, -1].std(ddof=0)
            ratios.append(
                loss / peer_loss(options.folder, table, options.split, Journal(options.journal))
            )
            fifths = coverage_by_fifth(rows)
            print(
                f"{name}: pinball loss {loss:.4f}, {ratios[-1]:.3f} of CatBoost's;",
                f"covered {rows.covered.mean():.1%}, and by fifth",
                *(f"{each:.0f}" for each in fifths),
                flush=True,
            )
            if name not in SKEWED:
                continue
            met.append(covers_its_level(rows))
            met.append(holds("  in the worst fifth", min(fifths), 100, 84))
            met += are_possible_and_add_up(rows)
            submit(training, "--target-transform", SKEWED[name])
            rows = predictions_for(training, test)
            print(f"  with {SKEWED[name]}: covered {rows.covered.mean():.1%}")
            met += are_possible_and_add_up(rows)
        if "bike_hourly" in options.tables:
            met += forecast(options.folder / files["bike_hourly"], Path(scratch))
    met.append(holds("pinball loss over CatBoost's", geometric_mean(ratios), 0.82))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())

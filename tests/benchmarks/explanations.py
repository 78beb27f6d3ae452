"""On the suite's numbers and classes: the first screen, contributions, and compact models."""

import json
import statistics
import sys
import tempfile
import time
import warnings
from pathlib import Path
from typing import Any

import pandas as pd
from harness import (
    BIN,
    children_cpu_seconds,
    folder_parser,
    holds,
    keep_to_one_core,
    output_of,
    require_files,
    submit,
)
from suite_tables import GROUPS, Split, log_loss, make_split, nmse

from kgp import KgpRegressor, KgpWarning

CLIENT = BIN / "kgp-client"
TABLES = (*GROUPS["numbers"], *GROUPS["classes"])
EXPLAINED_ROWS = 1000


def json_lines(*words: str | Path) -> list[Any]:
    return [json.loads(line) for line in output_of(CLIENT, *words, "--json").splitlines()]


def predictions(model: Path, queries: Path, *flags: str) -> list[Any]:
    lines = json_lines("predict", model, queries, "--threads=1", *flags)
    return [line for line in lines if line["type"] == "prediction"]


def error_of(model: Path, split: Split) -> float:
    if not split.has_classes:
        return nmse(split, [row["prediction"] for row in predictions(model, split.queries)])
    rows = predictions(model, split.queries, "--probabilities")
    return log_loss(split, [row["probabilities"] for row in rows])


def coverage_of(model: Path, split: Split) -> float:
    rows = predictions(model, split.queries, "--interval=0.9")
    pairs = zip(rows, map(float, split.test_targets), strict=True)
    return statistics.fmean(row["lower"] <= target <= row["upper"] for row, target in pairs)


def contributions_hold(model: Path, split: Split) -> bool:
    some = split.queries.with_name("some.csv")
    lines = split.queries.read_text(encoding="utf-8").splitlines(keepends=True)
    some.write_text("".join(lines[: 1 + EXPLAINED_ROWS]), encoding="utf-8")
    start = children_cpu_seconds()
    rows = predictions(model, some, "--contributions")
    seconds = children_cpu_seconds() - start
    gap = max(abs(r["base"] + sum(r["contributions"].values()) - r["prediction"]) for r in rows)
    error = statistics.median(row["contributions_error"] for row in rows)
    deviation = statistics.pstdev(map(float, split.training_targets))
    print(f"  median sampling error: {error / deviation:.3f} standard deviations")
    return holds(f"  seconds for {len(rows)} rows' contributions", seconds, 10) & holds(
        "  their largest gap from the prediction", gap, 1e-6
    )


def milliseconds_for_a_row(model: Path, split: Split) -> float:
    estimator, frame = KgpRegressor.load(model), pd.read_csv(split.queries)
    times = []
    for row in [frame[place : place + 1] for place in range(EXPLAINED_ROWS)]:
        start = time.perf_counter()
        estimator.predict(row)
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def measure(split: Split, full: Path) -> tuple[float, bool]:
    """The compact model's error over the full one's, and whether the table's own targets hold."""
    name, compact = split.table.stem, split.training.with_name("compact.kgp")
    start = children_cpu_seconds()
    made = json_lines("compact", full, "--out", compact, "--force")[-1]
    seconds = children_cpu_seconds() - start
    ratio = error_of(compact, split) / error_of(full, split)
    coverage = "" if split.has_classes else f", coverage {coverage_of(compact, split):.3f}"
    print(
        f"{name}: {made['prototypes']} prototypes, {made['bytes'] / 1000:.0f} kB, {seconds:.0f} s, "
        f"error {ratio:.3f}, by the trial "
        f"{made['trial']['compact_error'] / made['trial']['full_error']:.3f}{coverage}"
    )
    is_met = holds("  first screen's lines", output_of(CLIENT, "explain", full).count("\n"), 40)
    if name == "computers":
        is_met &= contributions_hold(full, split)
    if name == "king_county":
        is_met &= holds("  MB", made["bytes"] / 1e6, 1)
        is_met &= holds("  ms for one row", milliseconds_for_a_row(compact, split), 0.2)
    return ratio, is_met


def main() -> int:
    names = [f"suite/tables/{name}.csv" for name in TABLES]
    parser = folder_parser(__doc__, "suite/tables")
    parser.add_argument("--seed", type=int, default=0, help="of the split")
    parser.add_argument("--models", type=Path, help="keeps each TABLE-SEED.kgp between runs")
    options = parser.parse_args()
    require_files(parser, options.folder, *names)
    warnings.simplefilter("ignore", KgpWarning)
    keep_to_one_core()
    results = []
    for name in names:
        with tempfile.TemporaryDirectory() as scratch:
            split = make_split(options.folder / name, options.seed, Path(scratch))
            full = (options.models or Path(scratch)) / f"{split.table.stem}-{options.seed}.kgp"
            if not full.exists():
                submit(split.training)
                full.write_bytes(split.training.with_suffix(".kgp").read_bytes())
            results.append(measure(split, full))
    mean = statistics.geometric_mean(ratio for ratio, _ in results)
    is_met = holds("compact error over the full one's", mean, 1.05)
    return 0 if is_met and all(own for _, own in results) else 1


if __name__ == "__main__":
    sys.exit(main())

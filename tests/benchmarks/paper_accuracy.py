"""The median test NMSE of kernelgp1 over five 70/30 splits. Fails if a target is missed."""

import sys
import tempfile
from pathlib import Path
from statistics import median

from harness import data_folder, submit, verdict, write_split

TARGETS = {"yacht": 0.02, "energy": 0.02, "concrete": 0.30}
SPLIT_SEEDS = range(5)


def meets_target(table: Path, target: float, scratch: Path) -> bool:
    errors, baselines = [], []
    for seed in SPLIT_SEEDS:
        training, test = write_split(table, seed, scratch)
        result = submit(training, "--preset", "kernelgp1", "--test", test)
        errors.append(result["test"]["nmse"])
        baselines.append(result["baseline"]["test"]["nmse"])
    is_met = bool(median(errors) <= target)
    print(
        f"{table.stem:9} median {median(errors):.4f}, target {target}: {verdict(is_met)}."
        f" Euclidean {median(baselines):.4f}. By split: " + " ".join(f"{e:.4f}" for e in errors),
        flush=True,
    )
    return is_met


def main() -> int:
    tables = {f"data/paper/{name}.csv": target for name, target in TARGETS.items()}
    folder = data_folder(__doc__, *tables)
    with tempfile.TemporaryDirectory() as scratch:
        met = [
            meets_target(folder / name, target, Path(scratch)) for name, target in tables.items()
        ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())

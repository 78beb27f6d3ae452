"""The default search beside its own seeds and the tuned peers. Fails if a target is missed."""

import csv
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, mean

from harness import REPORTED_SPLITS, data_folder, holds, submit, write_split
from peers import peer_errors

# KernelGP1's best of 50 runs, from the paper's Table 6.
PAPER = {
    "yacht": 0.007,
    "boston": 0.24,
    "energy": 0.002,
    "concrete": 0.18,
    "dow": 0.22,
    "wine": 0.55,
    "parkinsons": 0.68,
}
TABLES = [f"data/paper/{name}.csv" for name in PAPER] + [
    "data/more/airfoil.csv",
    "data/more/abalone.csv",
]
RECORDED_PEERS = "peers/results.csv"


@dataclass
class Outcome:
    """One table's figures. Errors are means over the splits."""

    name: str
    error: float
    seeds_error: float
    peer_errors: dict[str, float]
    recorded_error: float
    reported_ratios: list[float]
    seconds: float
    allowed_seconds: float


def recorded_error(folder: Path, name: str) -> float:
    with (folder / RECORDED_PEERS).open(encoding="utf-8") as file:
        return min(float(row["error"]) for row in csv.DictReader(file) if row["table"] == name)


def allowed_seconds(training: Path) -> float:
    header, *rows = training.read_text(encoding="utf-8").splitlines()
    return 60 if len(rows) <= 2000 and header.count(",") <= 15 else 180


def measure(folder: Path, table: Path, scratch: Path) -> Outcome:
    runs, seed_runs, peers = [], [], []
    for seed in REPORTED_SPLITS:
        training, test = write_split(table, seed, scratch)
        runs.append(submit(training, "--test", test))
        seed_runs.append(submit(training, "--test", test, "--generations", "1"))
        peers.append(peer_errors(training, test))
    return Outcome(
        name=table.stem,
        error=mean(run["test"]["nmse"] for run in runs),
        seeds_error=mean(run["test"]["nmse"] for run in seed_runs),
        peer_errors={name: mean(errors[name] for errors in peers) for name in peers[0]},
        recorded_error=recorded_error(folder, table.stem),
        reported_ratios=[run["held_out"]["nmse"] / run["test"]["nmse"] for run in runs],
        seconds=max(run["seconds"] for run in runs),
        allowed_seconds=allowed_seconds(training),
    )


def show(outcome: Outcome) -> None:
    errors = {"kgp": outcome.error, "seeds": outcome.seeds_error, **outcome.peer_errors}
    print(
        f"{outcome.name:11}"
        + ", ".join(f"{name} {error:.3g}" for name, error in errors.items())
        + f"; over the best peer {outcome.error / min(outcome.peer_errors.values()):.2f}"
        f", over the recorded one {outcome.error / outcome.recorded_error:.2f}"
        f"; reported over test {geometric_mean(outcome.reported_ratios):.2f}"
        f"; at most {outcome.seconds:.0f} s",
        flush=True,
    )


def meets_targets(outcomes: list[Outcome]) -> bool:
    in_run = geometric_mean(each.error / min(each.peer_errors.values()) for each in outcomes)
    print(f"over this run's best peer, geometric mean: {in_run:.3f}")
    ratios = [each.error / each.recorded_error for each in outcomes]
    over_seeds = geometric_mean(each.error / each.seeds_error for each in outcomes)
    over_paper = max(each.error / PAPER[each.name] for each in outcomes if each.name in PAPER)
    reported = geometric_mean(ratio for each in outcomes for ratio in each.reported_ratios)
    time_share = max(each.seconds / each.allowed_seconds for each in outcomes)
    return all(
        [
            holds("over the best recorded peer, geometric mean", geometric_mean(ratios), 0.8),
            holds("over the best recorded peer, worst table", max(ratios), 1.08),
            holds("over the paper's best of 50, worst table", over_paper, 1),
            holds("over the tuned seeds, geometric mean", over_seeds, 0.97),
            holds("reported over test error, geometric mean", reported, 1.18, least=0.85),
            holds("time over its allowance, slowest fit", time_share, 1),
        ]
    )


def main() -> int:
    folder = data_folder(__doc__, *TABLES, RECORDED_PEERS)
    outcomes = []
    with tempfile.TemporaryDirectory() as scratch:
        for table in TABLES:
            outcomes.append(measure(folder, folder / table, Path(scratch)))
            show(outcomes[-1])
    return 0 if meets_targets(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())

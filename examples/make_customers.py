#!/usr/bin/env python3
"""Writes customers.csv and new-customers.csv: simulated subscribers, some of whom cancel."""

import argparse
import math
import random
from pathlib import Path

HEADER = "customer,contract,tenure_months,monthly_fee,support_calls,autopay,region,churned"
# What each contract adds to the log odds of cancelling.
CONTRACTS = {"monthly": 0.0, "one-year": -1.8, "two-year": -3.0}
# The region has no effect, so a model should ignore it.
REGIONS = ["north", "east", "south", "west"]
TRAINING_ROWS = 600
NEW_ROWS = 200


def customer(number: int, rng: random.Random) -> str:
    contract = rng.choices(list(CONTRACTS), weights=[5, 3, 2])[0]
    tenure = min(72, 1 + int(rng.expovariate(1 / 22)))
    fee = rng.uniform(20, 110)
    calls = min(8, int(rng.expovariate(1 / 1.8)))
    has_autopay = rng.random() < 0.5
    # New customers leave most readily, and a high fee drives away only those who are free to go.
    log_odds = -3.2 + CONTRACTS[contract] + 3.5 * math.exp(-tenure / 10) + 0.7 * calls
    log_odds += 0.05 * (fee - 60) * (contract == "monthly") - 0.6 * has_autopay
    has_churned = rng.random() < 1 / (1 + math.exp(-log_odds))
    cells = [
        f"C-{number:03}",
        contract,
        str(tenure),
        "" if rng.random() < 0.02 else f"{fee:.2f}",
        str(calls),
        "yes" if has_autopay else "no",
        rng.choice(REGIONS),
        "yes" if has_churned else "no",
    ]
    return ",".join(cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=Path(__file__).parent)
    folder = parser.parse_args().folder
    rng = random.Random(1)
    rows = [customer(number + 1, rng) for number in range(TRAINING_ROWS + NEW_ROWS)]
    files = {"customers.csv": rows[:TRAINING_ROWS], "new-customers.csv": rows[TRAINING_ROWS:]}
    for name, lines in files.items():
        (folder / name).write_text("\n".join([HEADER, *lines, ""]), encoding="utf-8")


if __name__ == "__main__":
    main()

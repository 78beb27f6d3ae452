"""The inner loops beside the core's peak, and a tuning step beside its factorisations."""

import json
import sys
from collections import defaultdict
from statistics import median

from harness import BIN, data_folder, holds, keep_to_one_core, output_of

ROUNDS = 9
# Of dsyrk at 1,000 rows, and of dpotrf and dpotri together.
OPERATIONS = 1e9
PAIRS = 1e6


def one_round() -> dict[str, float]:
    """Nanoseconds, by name."""
    flags = ("--benchmark_format=json", "--benchmark_min_time=0.08")
    report = json.loads(output_of(BIN / "kgp-core-benchmark", *flags))
    return {run["name"]: run["cpu_time"] for run in report["benchmarks"]}


def main() -> int:
    data_folder(__doc__)
    keep_to_one_core()
    rounds = defaultdict(list)
    for _ in range(ROUNDS):
        for name, time in one_round().items():
            rounds[name].append(time)
    times = {name: median(each) for name, each in rounds.items()}

    # A vector has half as many doubles as floats, and a fused multiply-add is two operations.
    peak = 1 / times.pop("peak")
    print(f"peak: {peak:.1f} multiply-adds of floats a nanosecond, and as many GFLOPS in doubles")
    for name, time in times.items():
        if name.startswith("primitive/"):
            print(f"{name}: {time * peak:.1f} multiply-adds")
        elif name.startswith("pair/"):
            lanes = 1 if name.endswith("float") else 2
            print(f"{name}: {time / PAIRS:.2f} ns, {time / PAIRS * peak / lanes:.0f} multiply-adds")
        elif "/" in name:
            print(f"seed {name}: {time / 1e6:.1f} ms, {time / times['factorisations']:.2f}x")
        else:
            print(f"{name}: {time / 1e6:.1f} ms, {OPERATIONS / time / peak:.0%} of the peak")
    slowest = max(time for name, time in times.items() if name.startswith("single/"))
    what = "a step of one kernel over its factorisation and inverse"
    return 0 if holds(what, slowest / times["factorisations"], 2) else 1


if __name__ == "__main__":
    sys.exit(main())

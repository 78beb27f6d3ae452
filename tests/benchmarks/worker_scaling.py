"""How much sooner auto ends with more workers: simulated ones, and two real ones."""

import sys
import tempfile
import time
from pathlib import Path

from cluster import cluster
from harness import BIN, folder_parser, output_of, reaches, require_files, submit, write_split

TABLES = {name: f"suite/tables/{name}.csv" for name in ("computers", "diamonds")}
WORKERS = (1, 8, 32, 64)


def replayed(table: Path, scratch: Path) -> bool:
    training, _ = write_split(table, 0, scratch)
    # Any model of the table holds its rows.
    submit(training, "--effort", "quick", "--generations", "0")
    model, spec = training.with_suffix(".kgp"), '{"effort": "thorough"}'
    lines = output_of(BIN / "kgp-replay", model, spec, *map(str, WORKERS)).splitlines()
    seconds = {int(count): float(taken) for count, taken in map(str.split, lines)}
    print(table.stem, *(f"{taken:.1f} s on {count};" for count, taken in seconds.items()))
    return reaches("on 32 simulated workers", seconds[1] / seconds[32], 20)


def real(table: Path, scratch: Path) -> bool:
    training, _ = write_split(table, 0, scratch)
    seconds, models = [], set()
    for count in (1, 2):
        with cluster() as own:
            for _worker in range(count):
                own.add_worker()
            start = time.monotonic()
            own.ask("submit", training, "--effort", "thorough", "--out", own.folder / "model")
            seconds.append(time.monotonic() - start)
            models.add((own.folder / "model").read_bytes())
    print(f"{table.stem}: {seconds[0]:.0f} s on one worker, and {seconds[1]:.0f} s on two")
    print("Their models", "are the same" if len(models) == 1 else "DIFFER")
    return reaches("on two real workers", seconds[0] / seconds[1], 1.8) and len(models) == 1


def main() -> int:
    parser = folder_parser(__doc__, *TABLES.values())
    parts = [*TABLES, "real"]
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    require_files(parser, options.folder, *TABLES.values())
    with tempfile.TemporaryDirectory() as scratch:
        met = [
            replayed(options.folder / TABLES[part], Path(scratch))
            if part in TABLES
            else real(options.folder / TABLES["computers"], Path(scratch))
            for part in options.parts
        ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())

"""kgp's error over the best peer's, and its CPU time over the boosters', on the suite's tables.

Results are kept in a journal, so the same command goes on after an interruption. It fails if a
fit does, or if a whole group, with default flags on split 0, is past its bounds.
"""

import argparse
import shlex
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from harness import BIN, PROGRAMS, folder_parser, require_files
from journal import Journal
from suite_fits import Kgp, Peers, processor
from suite_report import Outcome, heading, holds_bounds, summary, table_line
from suite_tables import GROUPS, MeasurementError, Split, make_split

TABLES = [name for names in GROUPS.values() for name in names]
SUITE_FILES = ("suite/peers.py", "suite/tables.py", "suite/results.csv")


def parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = folder_parser(__doc__, *SUITE_FILES, "suite/tables/")
    add = parser.add_argument
    add("--groups", nargs="+", default=[], choices=GROUPS, help="by default, all")
    add("--tables", nargs="+", default=[], choices=TABLES, metavar="TABLE", help="single tables")
    add("--split", type=int, default=0, help="its seed: 0 to report, 100 and up to develop")
    add("--flags", type=shlex.split, default=[], help='for submit, as in --flags="--effort quick"')
    add("--threads", default="1", help="of the worker; by default 1, as the peers have")
    add("--evolution", action="store_true", help="also fit with --generations 1, and compare")
    add("--peers-only", action="store_true", help="measure the peers, and not kgp")
    add("--bin", type=Path, default=BIN, help="the folder of kgp's programs")
    add("--journal", type=Path, default=BIN.parent / "suite" / "journal.jsonl")
    options = parser.parse_args(arguments)

    named = {*options.tables, *(name for group in options.groups for name in GROUPS[group])}
    options.tables = [name for name in TABLES if name in named or not named]
    tables = (f"suite/tables/{name}.csv" for name in options.tables)
    require_files(parser, options.folder, *SUITE_FILES, *tables)
    if not options.peers_only and not all((options.bin / name).is_file() for name in PROGRAMS):
        parser.error(f"{options.bin} must hold {', '.join(PROGRAMS)}")
    if options.evolution and any(flag.startswith("--generations") for flag in options.flags):
        parser.error("--evolution sets --generations itself; leave that out of --flags")
    return options


def measure(split: Split, kgp: Kgp, peers: Peers, options: argparse.Namespace) -> Outcome:
    flags = ["--threads", options.threads, *options.flags]
    best_peer, peer_error = peers.best(split)
    return Outcome(
        rows=split.rows,
        best_peer=best_peer,
        peer_error=peer_error,
        boosters_seconds=peers.boosters_seconds(split),
        kgp=kgp.measure(split, flags),
        first_generation=(
            kgp.measure(split, [*flags, "--generations", "1"]) if options.evolution else None
        ),
    )


def peers_line(split: Split, peers: Peers) -> str:
    (name, error), seconds = peers.best(split), peers.boosters_seconds(split)
    time = "" if seconds is None else f"; the boosters take {seconds:.1f} s"
    return f"{split.table.stem:17}{name} has {error:.4g}{time}"


def main(arguments: Sequence[str] | None = None) -> int:
    options = parse(arguments)
    suite, journal = options.folder / "suite", Journal(options.journal)
    peers = Peers(suite, journal)
    outcomes: dict[str, Outcome | None] = {}
    print(f"split {options.split}, {shlex.join(options.flags) or 'default flags'}, {processor()}")
    with tempfile.TemporaryDirectory() as scratch:
        kgp = None if options.peers_only else Kgp(options.bin, Path(scratch), journal)
        if kgp:
            print(heading(options.evolution), flush=True)
        for name in options.tables:
            try:
                split = make_split(suite / "tables" / f"{name}.csv", options.split, Path(scratch))
                if kgp:
                    outcome = outcomes[name] = measure(split, kgp, peers, options)
                    print(table_line(name, outcome), flush=True)
                else:
                    print(peers_line(split, peers), flush=True)
            except MeasurementError as error:
                outcomes[name] = None
                print(f"{name:17}FAILED: {error}", flush=True)
    if kgp:
        print("", "Geometric means", *summary(outcomes), sep="\n")
    measured = {name: outcome for name, outcome in outcomes.items() if outcome}
    has_bounds = options.split == 0 and not options.flags and options.threads == "1"
    is_met = not has_bounds or holds_bounds(measured)
    return 0 if is_met and len(measured) == len(outcomes) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        print("Interrupted. The same command goes on from here.", file=sys.stderr)
        sys.exit(130)

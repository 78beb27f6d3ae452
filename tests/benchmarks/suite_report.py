"""The suite's figures: a line for each table, and the means of each group."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import geometric_mean, median

from harness import holds
from journal import Measurement
from suite_tables import GROUPS

SMALL_ROWS = 8000
# The most that a group's mean ratios of error and of CPU time may be.
BOUNDS = {
    "numbers": (0.93, 4),
    "classes": (1.03, 4.8),
    "many-classes": (1.07, 1.6),
    "large": (0.38, 1.3),
}


@dataclass(frozen=True)
class Outcome:
    rows: int
    kgp: Measurement
    best_peer: str
    peer_error: float
    boosters_seconds: float | None
    # The same flags with --generations 1, if that was asked for.
    first_generation: Measurement | None = None

    @property
    def error_ratio(self) -> float:
        return self.kgp.error / self.peer_error

    @property
    def time_ratio(self) -> float | None:
        seconds = self.boosters_seconds
        return None if seconds is None else self.kgp.cpu_seconds / seconds

    @property
    def evolution(self) -> tuple[float, float] | None:
        """The error and the time, over those of the first generation alone."""
        if (first := self.first_generation) is None:
            return None
        return self.kgp.error / first.error, self.kgp.cpu_seconds / first.cpu_seconds


def heading(with_evolution: bool) -> str:
    return (
        f"{'table':17}{'rows':>8}{'error':>10}  {'best peer':15}{'its error':>9}{'ratio':>7}"
        f"{'CPU s':>9}{'boosters':>9}{'ratio':>7}"
    ) + ("  over --generations 1: error, CPU" if with_evolution else "")


def table_line(name: str, outcome: Outcome) -> str:
    line = (
        f"{name:17}{outcome.rows:8,}{outcome.kgp.error:10.4g}  {outcome.best_peer:15}"
        f"{outcome.peer_error:9.4g}{outcome.error_ratio:7.3f}{outcome.kgp.cpu_seconds:9.1f}"
    )
    if outcome.time_ratio is None:
        line += f"{'-':>9}{'-':>7}"
    else:
        line += f"{outcome.boosters_seconds:9.1f}{outcome.time_ratio:7.1f}"
    if outcome.evolution:
        line += "{:29.3f}{:5.1f}".format(*outcome.evolution)
    return line


def means(outcomes: Mapping[str, Outcome]) -> str:
    errors = {name: each.error_ratio for name, each in outcomes.items()}
    worst = max(errors, key=errors.__getitem__)
    parts = [
        f"error {geometric_mean(errors.values()):.3f} of the best peer's,"
        f" at most {errors[worst]:.3f} ({worst})"
    ]
    if times := [each.time_ratio for each in outcomes.values() if each.time_ratio is not None]:
        timed = "" if len(times) == len(outcomes) else f", on {len(times)} of them"
        parts.append(f"CPU {geometric_mean(times):.2f} times the boosters'{timed}")
    surprises = [each.kgp.surprise for each in outcomes.values() if each.kgp.surprise is not None]
    if surprises:
        within = sum(abs(surprise) <= 2 for surprise in surprises)
        parts.append(f"within two reported standard errors on {within} of {len(surprises)}")
    if evolution := [each.evolution for each in outcomes.values() if each.evolution]:
        gains, costs = zip(*evolution, strict=True)
        parts.append(
            f"over --generations 1: error {geometric_mean(gains):.3f}, median {median(gains):.3f},"
            f" at most {max(gains):.3f}; CPU {geometric_mean(costs):.2f} times"
        )
    return "".join(f"\n  {part}" for part in parts)


def summary(outcomes: Mapping[str, Outcome | None]) -> list[str]:
    """The geometric means of each group. None stands for a failure, and leaves it without any."""

    def describe(title: str, names: Sequence[str], chosen: Sequence[str]) -> str:
        title += f", {len(chosen)} of {len(names)} tables:"
        measured = {name: outcome for name in chosen if (outcome := outcomes[name])}
        if failed := [name for name in chosen if name not in measured]:
            return f"{title} no means, since {', '.join(failed)} FAILED"
        return title + means(measured)

    chosen = {group: [name for name in GROUPS[group] if name in outcomes] for group in GROUPS}
    lines = [describe(group, GROUPS[group], chosen[group]) for group in GROUPS if chosen[group]]
    if chosen["numbers"] and chosen["classes"]:
        names, both = GROUPS["numbers"] + GROUPS["classes"], chosen["numbers"] + chosen["classes"]
        lines.append(describe("numbers and classes", names, both))
        # A failed table's size is not known, so it counts as small.
        small = [name for name in both if not (each := outcomes[name]) or each.rows < SMALL_ROWS]
        if 0 < len(small) < len(both):
            lines.append(describe(f"those under {SMALL_ROWS:,} rows", names, small))
    return lines


def holds_bounds(outcomes: Mapping[str, Outcome]) -> bool:
    """Judges each group of which every table was measured."""
    met = []
    for group, (most_error, most_time) in BOUNDS.items():
        if not outcomes.keys() >= set(GROUPS[group]):
            continue
        own = [outcomes[name] for name in GROUPS[group]]
        error = geometric_mean(each.error_ratio for each in own)
        time = geometric_mean(each.time_ratio for each in own if each.time_ratio is not None)
        met.append(holds(f"{group}, error over the best peer's", error, most_error))
        met.append(holds(f"{group}, CPU time over the boosters'", time, most_time))
    return all(met)

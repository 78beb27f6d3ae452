"""A kgp model that needs only NumPy. Unless it is a plain formula, it holds the training rows.

    python model.py new.csv > predictions.csv

    from model import COLUMNS, predict
    predict({"area": [81, 120], "town": ["Leeds", "York"]})

`predict` takes a dict of columns, a pandas DataFrame, a list of dicts, or rows of values in the
order of COLUMNS. A missing value is None, NaN or empty. A date is an object or ISO text, and a
percentage is a fraction or text such as "12%".

For a target of classes, `predict` gives labels: numbers or booleans if all are such, and otherwise
texts. `predict_proba` gives each row's probabilities, in the order of CLASSES, and so does the
option --probabilities.
"""

from __future__ import annotations

import base64
import contextlib
import csv
import itertools
import json
import math
import re
import signal
import sys
import unicodedata
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Any

import numpy as np

# A program: a name, and then its arguments.
Tree = Sequence[Any]
Array = np.ndarray

FILE_FORM = """This script reads UTF-8 with commas, decimal points, ISO dates and a header on
the first line. kgp-client predict reads many more kinds of file."""
PAIRS_AT_ONCE = 1 << 17
MONITOR_LIMIT = 10_000
MISSING = {"", "na", "n/a", "nan", "null", "?"}
MISSING_NUMBERS = {"#n/a", "#na", "<na>", "n.a.", "n.a", "nat", "-nan", "none", "nil", "missing"}
MISSING_NUMBERS |= {"\\n", ".", "-", "--", "\u2013", "\u2014"}
TOTALS = {"total", "totals", "grand total", "sum", "summe", "gesamt"}
SUMMARIES = {"average", "mean", "median", "min", "max", "count"}
LONGEST_FOOTER = 8
BOOLEANS = dict.fromkeys(["true", "yes", "t", "y"], 1.0)
BOOLEANS |= dict.fromkeys(["false", "no", "f", "n"], 0.0)
EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)  # Python 3.9 has no UTC.


# ---- From a table to standardised features


def warn(feature: Mapping[str, Any], doubt: str) -> None:
    warnings.warn(f"column {feature['name']!a}: {doubt}", stacklevel=2)


def as_number(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None


def is_missing(text: str) -> bool:
    number = as_number(text)
    return text.lower() in MISSING or any(
        text.lower() == code.lower() or (number is not None and number == as_number(code))
        for code in MODEL["na"]
    )


def text_of(cell: Any) -> str:
    return "" if cell is None or str(cell) == "<NA>" else str(cell).strip()


def number_of(cell: Any, feature: Mapping[str, Any]) -> float:
    text = text_of(cell)
    if is_missing(text) or text.lower() in MISSING_NUMBERS:
        return math.nan
    if feature["form"] == "FORM_DATE":
        moment = datetime.fromisoformat(text.replace("Z", "+00:00"))
        return (moment.replace(tzinfo=moment.tzinfo or EPOCH.tzinfo) - EPOCH) / timedelta(days=1)
    if feature["form"] == "FORM_BOOLEAN" and not any(letter.isdigit() for letter in text):
        if text.lower() not in BOOLEANS:
            warn(feature, "a value is neither true nor false")
        return float(BOOLEANS.get(text.lower(), feature["mean"]))
    if "_" in text:
        raise ValueError("it is not a number")
    if feature["unit"] != "%":
        number = float(text.replace(feature["unit"], ""))
    elif text.endswith("%"):
        number = float(text[:-1]) / 100
    elif isinstance(cell, str) and float(text) != 0:
        raise ValueError("it has no percent sign, unlike the training rows")
    else:
        number = float(text)
    if not math.isfinite(number):
        raise ValueError("it is not finite")
    return number


def label_of(cell: Any, labels: Mapping[str, int]) -> str:
    text = text_of(cell)
    if is_missing(text):
        return ""
    if isinstance(cell, str) or text in labels:
        return text
    # pandas turns the labels 3 and TRUE into 3.0 and True.
    alike = (one for one in labels if one.lower() == text.lower() or as_number(one) == cell)
    return next(alike, text)


def cycle_of(days: float, feature: Mapping[str, Any]) -> float:
    cycle = feature["cycle"]
    if math.isnan(days):
        return float(feature["codes"])
    if cycle == "weekday":
        return (math.floor(days + 1e-7) + 3) % 7
    if cycle == "hour":
        return math.floor(24 * (days + 1e-7)) % 24
    angle = math.tau * (days % 1) if cycle.startswith("day") else math.tau * days / 365.2425
    return round(math.cos(angle) if cycle.endswith("cosine") else math.sin(angle), 6)


def value_of(cell: Any, feature: Mapping[str, Any]) -> float:
    if labels := LABELS[feature["name"]]:
        label = label_of(cell, labels)
        if label not in labels and feature["name"] not in HAD_RARER_LABELS:
            warn(feature, "a label is not one that the model has a feature for")
        if "labels" in feature:
            return labels.get(label, len(labels))
        if label != feature["label"] and label != feature.get("other_label", label):
            return float(feature["mean"])
        return float(label == feature["label"])
    try:
        number = number_of(cell, feature)
    except ValueError as error:
        raise ValueError(f"column {feature['name']!a}: cannot read {cell!a}: {error}") from None
    if "cycle" in feature:
        return cycle_of(number, feature)
    if feature["marks_missing"]:
        return float(math.isnan(number))
    if math.isnan(number) and feature["name"] not in HAD_GAPS:
        warn(feature, "a number is missing, and no training row lacked it")
    return feature["fill"] if math.isnan(number) else number


def column_of(table: Mapping[Any, Any], name: str) -> Any:
    def folded(text: Any) -> str:
        return unicodedata.normalize("NFC", str(text).strip().casefold())

    matches = [name] if name in table else [key for key in table if folded(key) == folded(name)]
    if len(matches) != 1:
        raise ValueError(f"there must be one column called {name!a}, and there are {len(matches)}")
    return table[matches[0]]


def columns_of(table: Any) -> Any:
    if hasattr(table, "keys"):
        return table
    rows = list(table)
    if rows and hasattr(rows[0], "keys"):
        return {name: [column_of(row, name) for row in rows] for name in COLUMNS}
    if any(len(row) != len(COLUMNS) for row in rows):
        raise ValueError(f"each row must have these values, in order: {COLUMNS!a}")
    return {name: [row[place] for row in rows] for place, name in enumerate(COLUMNS)}


def standardised(table: Any) -> Array:
    """Feature by feature, and then row by row."""
    columns = columns_of(table)
    features = []
    for feature in MODEL["features"]:
        values = [value_of(cell, feature) for cell in column_of(columns, feature["name"])]
        wide = (np.array(values, np.longdouble) - feature["mean"]) / feature["deviation"]
        features.append(wide.astype(np.float64).astype(np.float32))
    return np.stack(features)


# ---- Measures, in 32-bit floats. Arrays broadcast to queries by training rows.

ZERO = np.float32(0)
# The export writes the primitives in here.
ARITHMETIC: dict[str, Callable[..., Any]] = {}


def flushed(values: Any) -> Array:
    floats = np.asarray(values, np.float32)
    return np.where(abs(floats) < np.finfo(np.float32).tiny, ZERO, floats)


@dataclass
class Element:
    """Of a list. `present` says for which pairs of rows no filter has dropped it."""

    a: Any
    b: Any
    feature: Any
    present: Any = True
    acc: Any = ZERO


class Measure:
    def __init__(self, queries: Array, references: Array) -> None:
        self.rows = {"x0": flushed(queries)[:, :, None], "x": flushed(references)[:, None, :]}
        self.shape = (queries.shape[1], references.shape[1])
        # For the iteration monitor: the bodies evaluated for each pair of rows.
        self.bodies_run = np.zeros(self.shape, np.int64)

    def number(self, tree: Tree, bodies: Sequence[Element] = ()) -> Any:
        name, *arguments = tree
        if name == "constant":
            return flushed(arguments[0])
        if name == "per-feature":
            return flushed(arguments[0])[bodies[-1].feature]
        if name == "f":
            return self.rows["x0"][arguments[0]]
        if name in ("a", "b", "acc"):
            return getattr(bodies[-1 - arguments[0]], name)
        if name != "reduce":
            return flushed(ARITHMETIC[name](*(self.number(one, bodies) for one in arguments)))
        acc: Any = ZERO
        for element in self.list(arguments[0], bodies)[0]:
            value = self.body(arguments[1], replace(element, acc=acc), bodies)
            acc = np.where(element.present, value, acc)
        return acc

    def body(self, tree: Tree, element: Element, bodies: Sequence[Element]) -> Any:
        present = element.present & bodies[-1].present if bodies else element.present
        if not np.any(present):
            return ZERO
        self.bodies_run += present
        return self.number(tree, [*bodies, replace(element, present=present)])

    def list(self, tree: Tree, bodies: Sequence[Element]) -> tuple[Sequence[Element], bool]:
        """Its elements, and whether they are pairs."""
        name, *arguments = tree
        if name in self.rows:
            return [Element(one, one, place) for place, one in enumerate(self.rows[name])], False
        elements, has_pairs = self.list(arguments[0], bodies)
        if name == "zip":
            others, others_have_pairs = self.list(arguments[1], bodies)
            if has_pairs or others_have_pairs:
                return elements, has_pairs
            pairs = zip(self.packed(elements), self.packed(others))  # noqa: B905
            return [replace(u, b=v.a, present=u.present & v.present) for u, v in pairs], True
        results = [(one, self.body(arguments[1], one, bodies)) for one in elements]
        if name == "mapcar":
            return [replace(one, a=value, b=value) for one, value in results], False
        return [replace(one, present=one.present & (test != 0)) for one, test in results], has_pairs

    def packed(self, elements: Sequence[Element]) -> Sequence[Element]:
        """The same plain list, with the elements that are present moved to its front."""
        if all(element.present is True for element in elements):
            return elements
        a, feature, present = (
            np.stack([np.broadcast_to(getattr(element, part), self.shape) for element in elements])
            for part in ("a", "feature", "present")
        )
        order = np.argsort(~present, axis=0, kind="stable")
        a, feature, present = (np.take_along_axis(one, order, 0) for one in (a, feature, present))
        return [
            Element(a[place], a[place], feature[place], present[place]) for place in range(len(a))
        ]


def measured(member: Mapping[str, Any], queries: Array, references: Array) -> Array:
    """t for each query and training row. It is not finite where the pair has no weight."""
    measure = Measure(queries, references)
    t = np.broadcast_to(measure.number(member["program"][-1]), measure.shape).astype(np.float64)
    return np.where(member["is_monitored"] & (measure.bodies_run > MONITOR_LIMIT), np.nan, t)


# ---- Kernels and distances, in doubles

# The export writes the forms in these two.
FORMS: dict[str, Callable[..., Any]] = {}
PAIRINGS: dict[str, Callable[..., Any]] = {}


def kernel(tree: Tree, left: Array, right: Array, feature: int | None = None) -> Any:
    """Each side has its features' values, and then their ranks. A warp reads the left one."""
    name, *arguments = tree
    count = len(left) // 2
    if name in ("sum", "each", "total"):
        return sum(kernel(arguments[0], left, right, each) for each in range(count))
    if name in PAIRINGS:
        warps = (kernel(arguments[0], side, side, feature) for side in (left, right))
        return PAIRINGS[name](*warps)
    if name in FORMS:
        return FORMS[name](*(kernel(one, left, right, feature) for one in arguments))
    if name in ("constant", "noise"):
        return arguments[0] if arguments else 0.0
    if feature is None:
        return 1.0 * np.all(left[:count] == right[:count], axis=0)
    is_category = MODEL["features"][feature]["codes"] > 0
    if name in ("same", "match", "differ"):
        is_equal = left[feature] == right[feature]
        return 1.0 * (is_equal != (name == "differ")) * (is_category or name == "same")
    # A category's rank is its label's effect, which is also its value.
    place = feature + count * (name == "rank" or is_category)
    return arguments[0][feature] if name == "per-feature" else left[place]


def with_ranks(rows: Array) -> Array:
    values = np.clip(rows, -1e6, 1e6).astype(np.float64)
    ranks = [np.interp(values[place], *knots) for place, knots in enumerate(MODEL["rank_knots"])]
    return np.concatenate([values, np.array(ranks, np.float32)])


# ---- Predictors

# For |t| up to 1.
COMPACT_KERNELS: dict[str, Callable[[Array], Array]] = {
    "triangular": lambda u: 1 - u,
    "cosine": lambda u: np.sin(np.pi * (1 - u) / 2),
    "epanechnikov": lambda u: 1 - u**2,
    "biweight": lambda u: (1 - u**2) ** 2,
    "triweight": lambda u: (1 - u**2) ** 3,
    "tricube": lambda u: (1 - u**3) ** 3,
}


def costs_of(name: str, t: Array) -> Array:
    """The negative logarithm of each weight."""
    u = np.where(np.isnan(t), np.inf, abs(t))
    if name in COMPACT_KERNELS:
        return np.asarray(-np.log(COMPACT_KERNELS[name](np.minimum(u, 1))))
    return np.asarray(u * u / 2 if name == "gaussian" else u + 2 * np.log1p(np.exp(-u)))


def shares_of(costs: Array, rows: Array) -> Array:
    gaps = costs - costs.min(axis=1, keepdims=True)
    weights = WEIGHTS[rows] * np.where(gaps < 36, np.exp(-gaps), 0)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def local_level(shares: Array, offsets: Array, targets: Array, penalty: float) -> float:
    design = np.vstack([np.ones(len(shares)), offsets])
    penalties = np.diag([0] + [penalty + 1e-9] * len(offsets))
    try:
        return float(
            np.linalg.solve(shares * design @ design.T + penalties, shares * design @ targets)[0]
        )
    except np.linalg.LinAlgError:
        return math.nan


def unwarped(values: Array, coefficients: Array, bend: float) -> Array:
    level, ceiling, factor = coefficients[-3:]
    warped = level + values @ coefficients[:-3]
    logarithm = bend * np.minimum(warped, ceiling)
    floor = 0.05
    straight = floor * (1 + logarithm - math.log(floor))
    ratio = np.where(straight < floor, straight, np.exp(logarithm))
    return np.asarray((factor * ratio * (1 + bend * np.maximum(warped - ceiling, 0)) - 1) / bend)


def by_member(member: Mapping[str, Any], queries: Array, rows: Array, coefficients: Array) -> Array:
    """One predictor's answers from these training rows. The queries have their ranks."""
    _, *arguments = member["program"]
    references = RANKED_ROWS[:, rows]
    count = len(ROWS)
    if arguments[-1][0] in (*ARITHMETIC, "reduce", "constant"):
        costs = costs_of("logistic", measured(member, queries[:count], references[:count]))
    else:
        values = kernel(arguments[-1], queries[:, :, None], references[:, None, :])
        costs = np.broadcast_to(values, (queries.shape[1], len(rows)))
    if member["rule"] == "expansion":
        return np.asarray(costs @ coefficients)
    if member["rule"] == "warped":
        return unwarped(costs, coefficients, arguments[1][1])
    shares = shares_of(costs, rows)
    if member["rule"] == "average":
        return np.asarray(shares @ TARGETS[rows])
    return np.array(
        [
            local_level(
                own, references[:count] - queries[:count, [place]], TARGETS[rows], arguments[0][1]
            )
            for place, own in enumerate(shares)
        ]
    )


def by_predictor(queries: Array) -> Array:
    """A large table is cut into cells, and each query is answered from its own."""
    cuts, members = MODEL["cuts"], MODEL["members"]
    nodes = np.zeros(queries.shape[1], int)
    for node, (feature, threshold) in enumerate(cuts):
        nodes = np.where(nodes == node, 2 * node + 1 + (queries[feature] > threshold), nodes)
    answers = np.zeros(queries.shape[1])
    for node in np.unique(nodes):
        cell = MODEL["cells"][node - len(cuts)]
        rows = unpacked(cell["rows"], "<u4")
        coefficients = [unpacked(text, "<f8") for text in cell["coefficients"]]
        own = with_ranks(queries[:, nodes == node])
        for place, member in enumerate(members):
            answers[nodes == node] += member["weight"] * by_member(
                member, own, rows, coefficients[place]
            )
    return answers


def answers_for(queries: Array) -> Array:
    if MODEL["is_predictor"]:
        return by_predictor(queries)
    (member,) = MODEL["members"]
    name = member["program"][0]
    if name == "direct":
        return measured(member, queries, queries[:, :1])[:, 0]
    shares = shares_of(costs_of(name, measured(member, queries, ROWS)), np.arange(len(TARGETS)))
    return np.asarray(shares @ TARGETS)


def probabilities_for(queries: Array) -> Array:
    return np.asarray(sum(one["weight"] * by_classifier(one, queries) for one in MODEL["members"]))


def by_classifier(member: Mapping[str, Any], queries: Array) -> Array:
    """One machine for each two classes. A class's chance is 1 / (1 + the odds against it)."""
    rows = [unpacked(machine["rows"], "<u4") for machine in member["machines"]]
    used = np.unique(np.concatenate(rows))
    tree = member["program"][-1]
    values = kernel(tree, with_ranks(queries)[:, :, None], RANKED_ROWS[:, None, used])
    values = np.broadcast_to(values, (queries.shape[1], len(used)))
    odds_against = np.zeros((queries.shape[1], len(CLASSES)))
    for pair, (first, second) in enumerate(itertools.combinations(range(len(CLASSES)), 2)):
        machine = member["machines"][pair]
        own = values[:, np.searchsorted(used, rows[pair])]
        scores = own @ unpacked(machine["coefficients"], "<f8") + machine["bias"]
        slopes, powers = (np.where(scores > 0, *machine[key]) for key in ("slopes", "powers"))
        sizes = slopes * abs(scores) ** powers + 1e-6 * abs(scores)
        odds = np.exp(np.clip(np.copysign(sizes, scores) + machine["prior"], -36, 36))
        odds_against[:, first] += 1 / odds
        odds_against[:, second] += odds
    chances = 1 / (1 + odds_against)
    return np.asarray(chances / chances.sum(axis=1, keepdims=True))


def in_parts(answer: Callable[[Array], Array], table: Any, *shape: int) -> Array:
    queries = standardised(table)
    answers = np.empty((queries.shape[1], *shape))
    step = max(16, PAIRS_AT_ONCE // max(len(TARGETS), 1))
    for first in range(0, len(answers), step):
        answers[first : first + step] = answer(queries[:, first : first + step])
    return answers


def with_gaps(answers: Array) -> Array:
    if not np.isfinite(answers).all():
        warnings.warn("the model has no prediction for some rows", stacklevel=3)
    return np.asarray(np.where(np.isfinite(answers), answers, np.nan))


def predict_proba(table: Any) -> Array:
    """For each row, the probability of each of CLASSES."""
    if not CLASSES:
        raise ValueError("the model predicts numbers, which have no probabilities")
    with np.errstate(all="ignore"):
        return with_gaps(in_parts(probabilities_for, table, len(CLASSES)))


def decided(probabilities: Array) -> Any:
    return (probabilities * MODEL["class_weights"]).argmax(axis=-1)


def exposures_of(table: Any) -> Array:
    plain = {"form": "FORM_UNSPECIFIED", "unit": ""}
    values = np.array([number_of(cell, plain) for cell in column_of(table, MODEL["exposure"])])
    if not (values >= 0).all():
        raise ValueError(f"column {MODEL['exposure']!a}: an exposure is missing, or below zero")
    return values


def predict(table: Any) -> Array:
    """A label for each row, or a number in the target's units. With no answer, None or NaN."""
    if CLASSES:
        probabilities = predict_proba(table)
        labels = np.array(CLASSES)[decided(probabilities)]
        gaps = np.isnan(probabilities).any(axis=1)
        return np.asarray(np.where(gaps, np.array(None), labels) if gaps.any() else labels)
    table = columns_of(table)
    with np.errstate(all="ignore"):
        scale, offset = MODEL["retransformation"]
        answers = scale * in_parts(answers_for, table) + offset
        values = MODEL["target"]["mean"] + answers * MODEL["target"]["deviation"]
        if MODEL["transform"] != "KIND_UNSPECIFIED":
            values = np.exp(values) if MODEL["transform"] == "KIND_LOG" else np.expm1(values)
        if MODEL["bounds"][0] is not None:
            values = np.clip(values, *MODEL["bounds"])
        if MODEL["exposure"]:
            values = values * exposures_of(table)
    return with_gaps(np.where(np.isfinite(answers), values, np.nan))


def is_total(row: list[str]) -> bool:
    first = next(filter(None, row), "")
    is_label = any(first in labels for labels in LABELS.values())
    return first.lower().removesuffix(":") in TOTALS and not is_label


def may_end_a_table(row: list[str], width: int, follows_a_total: bool) -> bool:
    """A note, or what goes with a total, such as a mean."""
    filled = [cell for cell in row if cell]
    if len(row) == 1 < width and as_number(row[0]) is None:
        return True
    return follows_a_total and (len(filled) == 1 or filled[0].lower().rstrip(":") in SUMMARIES)


def rows_among(lines: list[list[str]], header: list[str]) -> list[bool]:
    """Empty lines, the header again, and totals and notes at the end are no rows."""
    are_rows = [False] * len(lines)
    footer: list[int] = []
    is_total_a_label = False
    for place, row in enumerate(lines):
        if is_empty(row, header) or row == header:
            continue
        may_end = may_end_a_table(row, len(header), bool(footer))
        if (may_end or (is_total(row) and not is_total_a_label)) and len(footer) < LONGEST_FOOTER:
            footer.append(place)
            continue
        for each in (*footer, place):
            are_rows[each] = True
        is_total_a_label |= bool(footer)
        footer = []
    return are_rows


def is_empty(row: list[str], header: list[str]) -> bool:
    # In a file of one column, an empty cell is a missing value.
    return not any(row) and not len(row) == len(header) == 1


def check_decimal_mark(table: Mapping[str, list[str]]) -> None:
    """kgp-client reads 1.234 as the training file would mean it, unless another cell says no."""
    names = [name for name in COLUMNS if not LABELS[name]]
    cells = [cell for name in names for cell in column_of(table, name) if "." in cell]
    numbers = [cell for cell in cells if any(letter.isdigit() for letter in cell)]
    if numbers and all(re.fullmatch(r"\D*[1-9]\d{0,2}\.\d{3}\D*", cell) for cell in numbers):
        raise ValueError(f"{numbers[0]!a} may mean thousands, as it would in the training file")


def read_lines(path: str) -> tuple[dict[str, list[str]], list[bool]]:
    """The rows by column, and whether each line up to the last with content is one of them."""
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        texts = file.readlines()
    records = csv.reader(texts, skipinitialspace=True, strict=True)
    # A line of spaces has no cell, and a line of "" has an empty one.
    cells = (
        [] if texts[records.line_num - 1].isspace() else [cell.strip() for cell in row]
        for row in records
    )
    lines = list(itertools.dropwhile(lambda row: not any(row), cells))
    if not lines:
        raise ValueError("the file is empty")
    written = lines.pop(0)
    while lines and is_empty(lines[-1], written):
        lines.pop()
    are_rows = rows_among(lines, written)
    rows = list(itertools.compress(lines, are_rows))
    header = [
        f"{name} ({earlier + 1})" if (earlier := written[:place].count(name)) else name
        for place, name in enumerate(written)
    ]
    if any(len(row) != len(header) for row in rows):
        raise ValueError("the rows do not all have as many cells as the header")
    if any(1 < written.count(name) != MODEL["header"].count(name) for name in COLUMNS):
        raise ValueError("the header repeats the name of a column that the model needs")
    table = {name: [row[place] for row in rows] for place, name in enumerate(header)}
    if MODEL["decimal_mark"] == ",":
        check_decimal_mark(table)
    if len(rows) < len(lines):
        warnings.warn("empty rows, totals and repeats of the header get no result", stacklevel=2)
    return table, are_rows


def read_csv(path: str) -> dict[str, list[str]]:
    return read_lines(path)[0]


def csv_cell(text: str) -> str:
    """Behind an apostrophe, if a spreadsheet would take it for a formula."""
    is_formula = text.lstrip().startswith(tuple("=+-@")) and as_number(text) is None
    return "'" + text if is_formula else text


def output_rows(path: str, with_probabilities: bool) -> list[list[Any]]:
    table, are_rows = read_lines(path)
    labels = MODEL["classes"]
    header = ["prediction", *(f"p_{label}" for label in labels if with_probabilities)]
    answers = predict_proba(table) if CLASSES or with_probabilities else predict(table)[:, None]
    rows: list[list[Any]] = [[""] * len(header) for _ in are_rows]
    for place, answer in zip(np.flatnonzero(are_rows), answers):  # noqa: B905
        if not np.isnan(answer).any():
            cells = [csv_cell(labels[decided(answer)])] if CLASSES else []
            rows[place] = (cells + answer.tolist())[: len(header)]
    return [header, *rows]


def main() -> int:
    paths = [word for word in sys.argv[1:] if word != "--probabilities"]
    if len(paths) != 1 or paths[0] in ("-h", "--help"):
        print(__doc__, FILE_FORM, sep="\n", file=sys.stderr)
        return 2
    try:
        with warnings.catch_warnings(record=True) as doubts:
            rows = output_rows(paths[0], "--probabilities" in sys.argv)
    except (OSError, ValueError, csv.Error) as error:
        print(f"{paths[0]}: {error}.\n{FILE_FORM}", file=sys.stderr)
        return 2
    for doubt in doubts:
        print(f"warning: {doubt.message}", file=sys.stderr)
    csv.writer(sys.stdout, lineterminator="\n").writerows(rows)
    return 0


# ---- The model


def unpacked(text: str, dtype: str) -> Array:
    return np.frombuffer(base64.b64decode(text), dtype)


def as_pandas_reads(labels: list[str]) -> list[Any]:
    if sorted(label.lower() for label in labels) == ["false", "true"]:
        return [label.lower() == "true" for label in labels]
    for kind in (int, float):
        with contextlib.suppress(ValueError):
            return [kind(label) for label in labels]
    return labels


MODEL_JSON = ""
MODEL = json.loads(MODEL_JSON)
CLASSES = as_pandas_reads(MODEL["classes"])
_names = [feature["name"] for feature in MODEL["features"]] + [MODEL["exposure"]]
COLUMNS = list(dict.fromkeys(_names if MODEL["exposure"] else _names[:-1]))
# By column, each label's code.
LABELS: dict[str, dict[str, int]] = {name: {} for name in COLUMNS}
for _feature in MODEL["features"]:
    _own = _feature.get(
        "labels", [_feature[key] for key in ("label", "other_label") if key in _feature]
    )
    LABELS[_feature["name"]] |= {label: code for code, label in enumerate(_own)}
HAD_RARER_LABELS = {feature["name"] for feature in MODEL["features"] if feature["has_rarer_labels"]}
HAD_GAPS = {feature["name"] for feature in MODEL["features"] if feature["marks_missing"]}
ROWS = unpacked(MODEL.get("rows", ""), "<f4").reshape(len(MODEL["features"]), -1)
RANKED_ROWS = with_ranks(ROWS) if MODEL["is_predictor"] else ROWS
TARGETS = unpacked(MODEL.get("targets", ""), "<f8")
WEIGHTS = unpacked(MODEL["weights"], "<f8") if MODEL.get("weights") else np.ones(len(TARGETS))

if __name__ == "__main__":
    # So that it ends quietly, as other programs do, if a reader such as head stops early.
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    sys.exit(main())

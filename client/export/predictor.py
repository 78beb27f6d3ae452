"""A kgp model that needs only NumPy. It holds what the export says here.

    python model.py new.csv > predictions.csv

    from model import COLUMNS, predict
    predict({"area": [81, 120], "town": ["Leeds", "York"]})

`predict` takes a dict of columns, a pandas DataFrame, a list of dicts, or rows of values in the
order of COLUMNS. A missing value is None, NaN or empty. A date is an object or ISO text, and a
percentage is a fraction or text such as "12%". A time is seconds, or text such as "14:30".

For a target of numbers, `predict_interval(table, 0.9)` gives each row's lower and upper bound,
`predict_quantiles(table, [0.1, 0.5])` its quantiles, and `is_unusual(table)` whether they may not
hold. So do the options --interval 0.9 and --quantiles 0.1,0.5. These read INTERVAL_COLUMNS, which
are COLUMNS and then any that only say how far a target may stray.

For a target of classes, `predict` gives labels: numbers or booleans if all are such, and otherwise
texts. `predict_proba` gives each row's probabilities, in the order of CLASSES, and so does the
option --probabilities.
"""

from __future__ import annotations

import argparse
import base64
import contextlib
import csv
import functools
import itertools
import json
import math
import re
import signal
import sys
import unicodedata
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Any

import numpy as np

Array = np.ndarray

FILE_FORM = """This script reads UTF-8 with commas, decimal points, ISO dates and a header on
the first line. kgp-client predict reads many more kinds of file."""
NUMBERS_AT_ONCE = 1 << 19
MISSING = {"", "na", "n/a", "nan", "null", "?"}
MISSING_NUMBERS = {"#n/a", "#na", "<na>", "n.a.", "n.a", "nat", "-nan", "none", "nil", "missing"}
MISSING_NUMBERS |= {"\\n", ".", "-", "--", "\u2013", "\u2014"}
TOTALS = {"total", "totals", "grand total", "sum", "summe", "gesamt"}
AVERAGES = {"average", "mean", "median"}
SUMMARIES = AVERAGES | {"min", "max", "count"}
LONGEST_FOOTER = 8
BOOLEANS = dict.fromkeys(["true", "yes", "t", "y"], 1.0)
BOOLEANS |= dict.fromkeys(["false", "no", "f", "n"], 0.0)
NEITHER = math.inf
CLOCK = re.compile(
    r"(?:(-?\d+) days?,? ?\+?|(-))?(\d+):([0-5]\d)(?::([0-5]\d))?(\.\d+)?\s*(?:([ap])(?:m|\.m\.))?",
    re.IGNORECASE,
)
# Before a comma, three digits may be thousands.
NUMERAL = re.compile(r"(-?)([0-9]+)(?:(?:\.|,(?![0-9]{3}$))([0-9]*))?")
EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)  # Python 3.9 has no UTC.


# ---- From a table to a matrix of numbers


def warn(column: Mapping[str, Any], doubt: str) -> None:
    warnings.warn(f"column {column['name']!a}: {doubt}", stacklevel=2)


def as_number(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None


def is_named_missing(text: str) -> bool:
    number = as_number(text)
    return any(
        text.lower() == code.lower() or (number is not None and number == as_number(code))
        for code in MODEL["na"]
    )


def is_missing(text: str) -> bool:
    return text.lower() in MISSING or is_named_missing(text)


def seconds_of(text: str) -> float | None:
    """Of a time or a duration. 3:38 is hours and minutes, and 3:38.5 minutes and seconds."""
    if not (parts := CLOCK.fullmatch(text)):
        return None
    days, minus, first, second, third, fraction, half = parts.groups()
    seconds = 3600.0 * int(first) + 60 * int(second) + int(third or 0)
    if fraction:
        seconds = (seconds if third else seconds / 60) + float(fraction)
    if not half:
        return 86400 * int(days or 0) + (-seconds if minus else seconds)
    if days or minus or (fraction and not third) or int(first) > 12:
        return None
    return seconds % 43200 + (43200 if half.lower() == "p" else 0)


def text_of(cell: Any) -> str:
    return "" if cell is None or str(cell) == "<NA>" else str(cell).strip(" \t\n\r\v\f")


def number_of(cell: Any, column: Mapping[str, Any]) -> float:
    text = text_of(cell).strip()
    if is_missing(text) or text.lower() in MISSING_NUMBERS:
        return math.nan
    if column["unit"] == "s" and (seconds := seconds_of(text)) is not None:
        return seconds
    if column["form"] == "FORM_DATE":
        moment = datetime.fromisoformat(text.replace("Z", "+00:00"))
        return (moment.replace(tzinfo=moment.tzinfo or EPOCH.tzinfo) - EPOCH) / timedelta(days=1)
    if column["form"] == "FORM_BOOLEAN" and not any(letter.isdigit() for letter in text):
        if text.lower() not in BOOLEANS:
            warn(column, "a value is neither true nor false")
        return BOOLEANS.get(text.lower(), NEITHER)
    if "_" in text:
        raise ValueError("it is not a number")
    if column["unit"] != "%":
        number = float(text.replace(column["unit"], ""))
    elif text.endswith("%"):
        number = float(text[:-1]) / 100
    elif isinstance(cell, str) and float(text) != 0:
        raise ValueError("it has no percent sign, unlike the training rows")
    else:
        number = float(text)
    if not math.isfinite(number):
        raise ValueError("it is not finite")
    return number


def label_key(label: str) -> str:
    """Equal for labels that differ in case, spaces or Unicode form, or as 2 and 2.0 do."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", label).casefold())
    key = re.sub("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff]", "", folded)
    parts = NUMERAL.fullmatch(key.strip())
    return parts[1] + parts[2] if parts and not (parts[3] or "").strip("0") else key.strip()


def number_key(label: str) -> str:
    """Without the zeros that a spreadsheet drops or adds. Empty if it is no number."""
    parts = NUMERAL.fullmatch(label_key(label))
    return f"{parts[1]}{parts[2].lstrip('0')}.{(parts[3] or '').rstrip('0')}" if parts else ""


@functools.cache
def labels_by(key: Callable[[str], str], name: str) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for label in LABELS[name]:
        groups.setdefault(key(label), []).append(label)
    return groups


def label_of(cell: Any, column: Mapping[str, Any]) -> str:
    text, name = text_of(cell), column["name"]
    if is_named_missing(text):
        return ""
    if text in LABELS[name]:
        return text
    if text.strip().lower() in MISSING:
        return text.strip() if text.strip() in LABELS[name] else ""
    alike = labels_by(label_key, name).get(label_key(text), [])
    if not alike and not column["has_rarer_labels"] and number_key(text):
        alike = labels_by(number_key, name).get(number_key(text), [])
    if not alike and not isinstance(cell, str):
        # pandas turns the labels +3 and 1e3 into numbers.
        alike = [one for one in LABELS[name] if as_number(one) == cell]
    return alike[0] if len(alike) == 1 else text


def value_of(cell: Any, column: Mapping[str, Any]) -> float:
    if column["labels"]:
        labels = LABELS[column["name"]]
        label = label_of(cell, column)
        if label not in labels and not column["has_rarer_labels"]:
            warn(column, f"a label is not one that the model has a feature for: {label!a}")
        return labels.get(label, len(labels))
    try:
        number = number_of(cell, column)
    except ValueError as error:
        raise ValueError(f"column {column['name']!a}: cannot read {cell!a}: {error}") from None
    if column["is_exposure"] and not number >= 0:
        raise ValueError(f"column {column['name']!a}: an exposure is missing, or below zero")
    if math.isnan(number) and not column["had_gaps"]:
        warn(column, "a number is missing, and no training row lacked it")
    return number


def unit_in(cells: Sequence[Any]) -> str:
    texts = (text_of(cell) for cell in cells if isinstance(cell, str))
    return str(next((unit for text in texts for unit in MODEL["units"] if unit in text), ""))


def column_of(table: Mapping[Any, Any], name: str) -> Any:
    def folded(text: Any) -> str:
        return unicodedata.normalize("NFC", str(text).strip().casefold())

    matches = [name] if name in table else [key for key in table if folded(key) == folded(name)]
    if len(matches) != 1:
        raise ValueError(f"there must be one column called {name!a}, and there are {len(matches)}")
    return table[matches[0]]


def columns_of(table: Any, names: Sequence[str]) -> Any:
    if hasattr(table, "keys"):
        return table
    rows = list(table)
    if rows and hasattr(rows[0], "keys"):
        return {name: [column_of(row, name) for row in rows] for name in names}
    if any(len(row) != len(names) for row in rows):
        raise ValueError(f"each row must have these values, in order: {names!a}")
    return {name: [row[place] for row in rows] for place, name in enumerate(names)}


def matrix_of(table: Any, names: Sequence[str]) -> Array:
    """It has all the model's columns. Those that are not named are not read, and are 0."""
    columns = columns_of(table, names)
    cells = {name: list(column_of(columns, name)) for name in names}
    if len({len(own) for own in cells.values()}) > 1:
        raise ValueError("the columns are not all of one length")
    matrix = np.zeros((len(cells[names[0]]), len(MODEL["columns"])))
    for place, column in enumerate(MODEL["columns"]):
        if own := cells.get(column["name"]):
            # A model keeps no unit for its exposure, so each table settles its own.
            read_as = {**column, "unit": unit_in(own)} if column["is_exposure"] else column
            matrix[:, place] = [value_of(cell, read_as) for cell in own]
    return matrix


# ---- The model is a list of steps, each of which applies one of ONNX's operators to earlier ones.

ELEMENTS = {1: "<f4", 6: "<i4", 7: "<i8", 11: "<f8"}
# Each takes its arguments, and then its settings.
OPERATORS: dict[str, Callable[..., Any]] = {
    "Add": np.add,
    "Sub": np.subtract,
    "Mul": np.multiply,
    "Div": np.divide,
    "Pow": np.power,
    "Min": np.minimum,
    "Max": np.maximum,
    "MatMul": np.matmul,
    "Neg": np.negative,
    "Abs": np.abs,
    "Sign": np.sign,
    "Floor": np.floor,
    "Sqrt": np.sqrt,
    "Exp": np.exp,
    "Log": np.log,
    "Tanh": np.tanh,
    "Sin": np.sin,
    "Equal": np.equal,
    "Less": np.less,
    "LessOrEqual": np.less_equal,
    "And": np.logical_and,
    "Or": np.logical_or,
    "Not": np.logical_not,
    "Where": np.where,
    "Gather": np.take,
    "GatherElements": np.take_along_axis,
    "Concat": lambda *parts: np.concatenate(parts[:-1], parts[-1]),
    "ReduceSum": lambda a, axis: a.sum(axis, keepdims=True),
    "ReduceMin": lambda a, axis: a.min(axis, keepdims=True),
    "ReduceMax": lambda a, axis: a.max(axis, keepdims=True),
    "TopK": lambda a, axis, count: a.argsort(axis, "stable").take(range(count), axis),
    "Cast": lambda a, element: a.astype(ELEMENTS[element]),
    "Unsqueeze": np.expand_dims,
    "Transpose": np.ndarray.transpose,
    "Reshape": lambda a, *shape: a.reshape([n or a.shape[axis] for axis, n in enumerate(shape)]),
}


class Plan:
    """The steps behind some outputs. Those that read no input run once, here."""

    def __init__(self, outputs: Sequence[str]) -> None:
        self.results = [MODEL["outputs"][name] for name in outputs]
        # For each step that is needed, the last one that reads it.
        self.last_readers = dict.fromkeys(self.results, -1)
        for number, _, arguments, _, _ in reversed(MODEL["steps"]):
            for argument in arguments if number in self.last_readers else ():
                self.last_readers.setdefault(argument, number)
        self.fixed: dict[int, Array] = {}
        self.steps = []
        for step in MODEL["steps"]:
            number, name, arguments, settings, data = step
            if number not in self.last_readers:
                continue
            if name == "Constant":
                elements = np.frombuffer(base64.b64decode(data), ELEMENTS[settings[0]])
                self.fixed[number] = elements.reshape(settings[1:])
            elif name != "Input" and all(argument in self.fixed for argument in arguments):
                self.fixed[number] = OPERATORS[name](*map(self.fixed.get, arguments), *settings)
            else:
                self.steps.append(step)

    def run(self, *inputs: Array) -> list[Array]:
        values = dict(self.fixed)
        for number, name, arguments, settings, _ in self.steps:
            if name == "Input":
                values[number] = inputs[settings[0]]
            else:
                values[number] = OPERATORS[name](*map(values.get, arguments), *settings)
            for argument in arguments:
                if self.last_readers[argument] == number:
                    values.pop(argument, None)
        return [values[result] for result in self.results]


plan_for = functools.cache(Plan)


def names_for(outputs: Iterable[str]) -> list[str]:
    return COLUMNS if set(outputs) <= {"prediction", "probabilities"} else INTERVAL_COLUMNS


def answers(
    table: Any, *outputs: str, level: float = 0.5, quantiles: Sequence[float] = ()
) -> list[Array]:
    """Each output, with a row for each of the table's."""
    matrix = matrix_of(table, names_for(outputs))
    count = len(matrix)
    if count == 0:
        # A row of zeros gives the outputs their shapes.
        matrix = np.zeros((1, matrix.shape[1]))
    size = max(1, NUMBERS_AT_ONCE // MODEL["numbers_per_row"])
    asked = np.array([level], np.float64), np.array(quantiles, np.float64)
    with np.errstate(all="ignore"):
        plan = plan_for(outputs)
        parts = [plan.run(matrix[row : row + size], *asked) for row in range(0, len(matrix), size)]
    results = [np.concatenate(own)[:count] for own in zip(*parts)]  # noqa: B905
    if np.isnan(results[0]).any():
        warnings.warn("the model has no prediction for some rows", stacklevel=3)
    return results


def check_classes() -> None:
    if not CLASSES:
        raise ValueError("the model predicts numbers, which have no probabilities")


def check_shares(levels: Sequence[float] = (), quantiles: Sequence[float] = ()) -> None:
    if "quantiles" not in MODEL["outputs"]:
        cause = "the model predicts classes" if CLASSES else "it was exported without them"
        raise ValueError(f"there are no intervals or quantiles, since {cause}")
    count = MODEL["interval_cases"]
    for share in (*levels, *quantiles):
        if not 0 < share < 1:
            raise ValueError(f"{share} is not between 0 and 1, as 0.9 is for 90%")
    for level in (*levels, *(abs(2 * quantile - 1) for quantile in quantiles)):
        if (count + 1) * level > count + 1e-9:
            most = math.floor(1e4 * count / (count + 1)) / 1e4
            raise ValueError(
                f"the model's error was measured on {count} rows, which is enough for a level of "
                f"at most {most}, and for the quantiles within it"
            )


def predict(table: Any) -> Array:
    """A label for each row, or a number in the target's units. With no answer, None or NaN."""
    values = answers(table, "prediction")[0][:, 0]
    if not CLASSES:
        return values
    gaps = np.isnan(values)
    labels = np.array(CLASSES)[np.where(gaps, 0, values).astype(int)]
    return np.asarray(np.where(gaps, np.array(None), labels) if gaps.any() else labels)


def predict_proba(table: Any) -> Array:
    """For each row, the probability of each of CLASSES."""
    check_classes()
    return answers(table, "probabilities")[0]


def predict_interval(table: Any, level: float = 0.9) -> Array:
    """For each row, a lower and an upper bound. They hold about this fraction of new targets."""
    check_shares([level])
    return np.hstack(answers(table, "lower", "upper", level=level))


def predict_quantiles(table: Any, quantiles: Sequence[float]) -> Array:
    """For each row, its target's quantile at each of these probabilities."""
    check_shares(quantiles=quantiles)
    return answers(table, "quantiles", quantiles=quantiles)[0]


def is_unusual(table: Any) -> Array:
    """For each row, whether it is so unlike the training rows that its interval may not hold."""
    check_shares()
    return np.asarray(answers(table, "unusual")[0][:, 0] != 0)


# ---- Files


def word_of(row: list[str]) -> str:
    return next(filter(None, row), "").lower().removesuffix(":")


def is_total(row: list[str]) -> bool:
    is_label = any(next(filter(None, row), "") in labels for labels in LABELS.values())
    return word_of(row) in TOTALS | AVERAGES and not is_label


def may_end_a_table(row: list[str], width: int, follows_a_total: bool) -> bool:
    """A note, or what goes with a total, such as a mean."""
    filled = [cell for cell in row if cell]
    if len(row) == 1 < width and as_number(row[0]) is None:
        return True
    return follows_a_total and (len(filled) == 1 or word_of(row) in SUMMARIES)


def rows_among(lines: list[list[str]], header: list[str]) -> list[bool]:
    """Empty lines, the header again, and totals and notes at the end are no rows."""
    are_rows = [False] * len(lines)
    footer: list[int] = []
    labels: set[str] = set()
    for place, row in enumerate(lines):
        if is_empty(row, header) or row == header:
            continue
        may_end = may_end_a_table(row, len(header), bool(footer))
        word, held = word_of(row), {word_of(lines[each]) for each in footer}
        may_end |= is_total(row) and word not in labels
        if may_end and word not in held & AVERAGES and len(footer) < LONGEST_FOOTER:
            footer.append(place)
            continue
        for each in (*footer, place):
            are_rows[each] = True
        labels |= held
        footer = []
    return are_rows


def is_empty(row: list[str], header: list[str]) -> bool:
    # In a file of one column, an empty cell is a missing value.
    return not any(row) and not len(row) == len(header) == 1


def check_decimal_mark(table: Mapping[str, list[str]], needed: Sequence[str]) -> None:
    """kgp-client reads 1.234 as the training file would mean it, unless another cell says no."""
    names = [name for name in needed if not LABELS[name]]
    cells = [cell for name in names for cell in column_of(table, name) if "." in cell]
    numbers = [cell for cell in cells if any(letter.isdigit() for letter in cell)]
    if numbers and all(re.fullmatch(r"\D*[1-9]\d{0,2}\.\d{3}\D*", cell) for cell in numbers):
        raise ValueError(f"{numbers[0]!a} may mean thousands, as it would in the training file")


def read_lines(path: str, needed: Sequence[str]) -> tuple[dict[str, list[str]], list[bool]]:
    """The rows by column, and whether each line up to the last with content is one of them."""
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        texts = file.readlines()
    records = csv.reader(texts, skipinitialspace=True, strict=True)
    # A line of spaces has no cell, and a line of "" has an empty one.
    cells = (
        [] if texts[records.line_num - 1].isspace() else [text_of(cell) for cell in row]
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
    if any(1 < written.count(name) != MODEL["header"].count(name) for name in needed):
        raise ValueError("the header repeats the name of a column that the model needs")
    table = {name: [row[place] for row in rows] for place, name in enumerate(header)}
    if MODEL["decimal_mark"] == ",":
        check_decimal_mark(table, needed)
    if len(rows) < len(lines):
        warnings.warn("empty rows, totals and repeats of the header get no result", stacklevel=2)
    return table, are_rows


def read_csv(path: str) -> dict[str, list[str]]:
    return read_lines(path, COLUMNS)[0]


def csv_cell(text: str) -> str:
    """Behind an apostrophe, if a spreadsheet would take it for a formula."""
    is_formula = text.lstrip().startswith(tuple("=+-@")) and as_number(text) is None
    return "'" + text if is_formula else text


def output_rows(options: argparse.Namespace) -> list[list[Any]]:
    labels = MODEL["classes"]
    # By output, its columns.
    headers = {"prediction": ["prediction"]}
    if options.interval is not None:
        check_shares([options.interval])
        headers |= {name: [name] for name in ("lower", "upper", "unusual")}
    if options.quantiles:
        check_shares(quantiles=options.quantiles)
        headers["quantiles"] = [f"q{quantile}" for quantile in options.quantiles]
    if options.probabilities:
        check_classes()
        headers["probabilities"] = [f"p_{label}" for label in labels]
    header = [name for names in headers.values() for name in names]
    table, are_rows = read_lines(options.file, names_for(headers))
    results = answers(table, *headers, level=options.interval or 0.5, quantiles=options.quantiles)
    rows: list[list[Any]] = [[""] * len(header) for _ in are_rows]
    for place, cells in zip(np.flatnonzero(are_rows), np.hstack(results).tolist()):  # noqa: B905
        if math.isnan(cells[0]):
            continue
        if labels:
            cells[0] = csv_cell(labels[int(cells[0])])
        if "unusual" in headers:
            cells[header.index("unusual")] = int(cells[header.index("unusual")])
        rows[place] = cells
    return [header, *rows]


def numbers(text: str) -> list[float]:
    return [float(word) for word in text.split(",")]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=FILE_FORM, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("file", help="a table with the model's columns")
    parser.add_argument("--interval", type=float, help="add lower, upper and unusual")
    parser.add_argument("--quantiles", type=numbers, default=[], help="add q0.1 and so on")
    parser.add_argument("--probabilities", action="store_true", help="add p_LABEL for each class")
    options = parser.parse_args()
    try:
        with warnings.catch_warnings(record=True) as doubts:
            rows = output_rows(options)
    except (OSError, ValueError, csv.Error) as error:
        print(f"{options.file}: {error}.\n{FILE_FORM}", file=sys.stderr)
        return 2
    for doubt in doubts:
        print(f"warning: {doubt.message}", file=sys.stderr)
    csv.writer(sys.stdout, lineterminator="\n").writerows(rows)
    return 0


# ---- The model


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
COLUMNS = list(
    dict.fromkeys(one["name"] for one in MODEL["columns"] if not one["is_for_intervals"])
)
INTERVAL_COLUMNS = list(dict.fromkeys([*COLUMNS, *(one["name"] for one in MODEL["columns"])]))
HOLDS_TRAINING_ROWS = MODEL["training_rows"] > 0
# By column, each label's code.
LABELS: dict[str, dict[str, int]] = {name: {} for name in INTERVAL_COLUMNS}
for _column in MODEL["columns"]:
    LABELS[_column["name"]] |= {label: code for code, label in enumerate(_column["labels"])}

if __name__ == "__main__":
    # So that it ends quietly, as other programs do, if a reader such as head stops early.
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    sys.exit(main())

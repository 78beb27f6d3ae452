"""A model file, opened in this process."""

import contextlib
import json
import subprocess
import tempfile
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from _kgp_programs import path_of
from kgp import _native
from kgp._display import Formula, Report
from kgp._messages import client_environment, error_for, warn
from kgp._table import FORMAT_FLAGS, Places, Table, numeric_spellings

Floats = NDArray[np.float64]
_Question = Callable[..., tuple[Floats, str]]


def _ask(question: _Question, **tables: Table) -> Floats:
    """Passes the question the path of each table."""
    written: list[Places] = []

    def reworded(message: str) -> str:
        # One that names no file is about the first table.
        return next((each for each in written if each.is_in(message)), written[0]).reword(message)

    with contextlib.ExitStack() as stack:
        for name, table in tables.items():
            # It has no name, so not even a killed process leaves the rows behind.
            file = stack.enter_context(tempfile.TemporaryFile())
            written.append(Places(name, f"/proc/self/fd/{file.fileno()}"))
            table.write(file, written[-1])
        try:
            values, diagnostics = question(*(places.path for places in written))
        except ValueError as error:
            raise ValueError(reworded(str(error))) from None
    for each in json.loads(diagnostics):
        warn(each["code"], reworded(each["text"]), each["column"])
    return values


def _ask_of_pairs(question: _Question, table: Table, others: Table | None) -> Floats:
    if others is None:
        return _ask(lambda path: question(path, path), X=table)
    return _ask(question, X=table, Y=others)


class Model:
    """It never changes. A pickle holds only the file's bytes, which every later release opens."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self._native = _native.Model(data)
        self.facts: dict[str, Any] = json.loads(self._native.facts())
        self.spellings = {
            column: numeric_spellings(labels) for column, labels in self.facts["labels"].items()
        }

    def __reduce__(self) -> tuple[type["Model"], tuple[bytes]]:
        return Model, (self.data,)

    def predict(self, table: Table, threads: int) -> Floats:
        """Each row's prediction, or its class's number and then each class's probability."""
        return _ask(lambda path: self._native.predict(path, threads), X=table)

    def bound(self, table: Table, level: float, threads: int) -> Floats:
        """Each row's lower end and upper end, and 1 if it is unusual."""
        by = self._calibrated
        return _ask(lambda path: self._native.bound(path, by, level, threads), X=table)

    def quantiles(self, table: Table, at: list[float], threads: int) -> Floats:
        by = self._calibrated
        return _ask(lambda path: self._native.quantiles(path, by, at, threads), X=table)

    @cached_property
    def _calibrated(self) -> _native.Calibrated:
        return self._native.calibrate()

    def contribute(self, table: Table, threads: int) -> Floats:
        """By row and score: the base, the standard error, and each of the sources' contribution."""
        by = self._explainer
        values = _ask(lambda path: self._native.contribute(path, by, threads), X=table)
        return values.reshape(len(values), -1, 2 + len(self.facts["sources"]))

    @cached_property
    def _explainer(self) -> _native.Explainer:
        return self._native.explainer()

    def compact(self, prototypes: int) -> "Model":
        return Model(self._native.compact(prototypes))

    @cached_property
    def overview(self) -> str:
        return self._native.overview()

    def kernel(self, table: Table, others: Table | None) -> Floats:
        return _ask_of_pairs(self._native.kernel, table, others)

    def distance(self, table: Table, others: Table | None) -> Floats:
        return _ask_of_pairs(self._native.distance, table, others)

    @cached_property
    def formula(self) -> Formula:
        forms = json.loads(self._native.formula())
        formula = Formula(forms["text"])
        formula.latex = forms["latex"]
        return formula

    @cached_property
    def importances(self) -> dict[str, float]:
        """Of each column that the model uses, its share."""
        return dict(json.loads(self._native.importances())["shares"])

    def report(self, table: Table | None, threads: int) -> Report:
        with tempfile.TemporaryDirectory(prefix="kgp-python-") as folder:
            model, data = Path(folder, "model.kgp"), Path(folder, "X")
            model.write_bytes(self.data)
            places = Places("X", str(data))
            command = [str(path_of("kgp-client")), "report", str(model), "--out=-"]
            if threads > 0:
                command.append(f"--threads={threads}")
            if table is not None:
                with data.open("wb") as file:
                    table.write(file, places)
                command += [str(data), *FORMAT_FLAGS]
            done = subprocess.run(
                command,
                capture_output=True,
                encoding="utf-8",
                check=False,
                env=client_environment(),
            )
        messages = []
        for line in done.stderr.splitlines():
            if line.startswith('{"type":'):
                each = json.loads(line)
                warn(each["code"], places.reword(each["text"]), each["column"])
            else:
                messages.append(places.reword(line.partition(": ")[2]))
        if done.returncode != 0:
            raise error_for(done.returncode, "\n".join(messages))
        return Report(done.stdout)

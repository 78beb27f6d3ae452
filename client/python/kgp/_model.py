"""A model file, opened in this process."""

import contextlib
import json
import subprocess
import tempfile
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from _kgp_programs import path_of
from kgp import _native
from kgp._display import Formula, Report
from kgp._messages import ClientMessages, client_environment, pass_on, refusal_of
from kgp._table import CLIENT_WORDS, Table

Floats = NDArray[np.float64]
_Result = TypeVar("_Result")


def _natively(call: Callable[..., _Result], *arguments: Any) -> _Result:
    try:
        return call(*arguments)
    except _native.Refusal as refusal:
        raise refusal_of(json.loads(str(refusal))) from None


def _ask(question: Callable[..., tuple[Floats, str]], table: Table, *arguments: Any) -> Floats:
    return _heard(_natively(question, table.frame(), *arguments))


def _ask_of_pairs(
    question: Callable[..., tuple[Floats, str]], table: Table, others: Table | None
) -> Floats:
    frame = table.frame()
    return _heard(_natively(question, frame, frame if others is None else others.frame()))


def _heard(answer: tuple[Floats, str]) -> Floats:
    values, diagnostics = answer
    for each in json.loads(diagnostics):
        pass_on(each)
    return values


class Model:
    """It never changes. A pickle holds only the file's bytes, which every later release opens."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self._native = _natively(_native.Model, data)
        self.facts: dict[str, Any] = json.loads(self._native.facts())

    def __reduce__(self) -> tuple[type["Model"], tuple[bytes]]:
        return Model, (self.data,)

    def predict(self, table: Table, threads: int) -> Floats:
        """Each row's prediction, or its class's number and then each class's probability."""
        return _ask(self._native.predict, table, threads)

    def bound(self, table: Table, level: float, threads: int) -> Floats:
        """Each row's lower end and upper end, and 1 if it is unusual."""
        by = self._calibrated
        return _ask(self._native.bound, table, by, level, threads)

    def quantiles(self, table: Table, at: list[float], threads: int) -> Floats:
        by = self._calibrated
        return _ask(self._native.quantiles, table, by, at, threads)

    @cached_property
    def _calibrated(self) -> _native.Calibrated:
        return _natively(self._native.calibrate)

    def contribute(self, table: Table, threads: int) -> Floats:
        """By row and score: the base, the standard error, and each of the sources' contribution."""
        by = self._explainer
        values = _ask(self._native.contribute, table, by, threads)
        return values.reshape(len(values), -1, 2 + len(self.facts["sources"]))

    @cached_property
    def _explainer(self) -> _native.Explainer:
        return self._native.explainer()

    def compact(self, prototypes: int) -> "Model":
        return Model(_natively(self._native.compact, prototypes))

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
        with (
            tempfile.TemporaryDirectory(prefix="kgp-python-") as folder,
            contextlib.nullcontext(subprocess.DEVNULL)
            if table is None
            else table.as_input() as data,
        ):
            model = Path(folder, "model.kgp")
            model.write_bytes(self.data)
            command = [str(path_of("kgp-client")), "report", str(model), "--out=-"]
            if threads > 0:
                command.append(f"--threads={threads}")
            if table is not None:
                command += CLIENT_WORDS
            done = subprocess.run(
                command,
                stdin=data,
                capture_output=True,
                encoding="utf-8",
                check=False,
                env=client_environment(),
            )
        messages = ClientMessages()
        for line in done.stderr.splitlines():
            if line.startswith('{"type":'):
                messages.add_diagnostic(json.loads(line))
            else:
                messages.add_text(line)
        if done.returncode != 0:
            raise messages.error_for(done.returncode)
        return Report(done.stdout)

"""An estimator's X, whatever library it came from, on its way to kgp as typed columns."""

import contextlib
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import check_array

from kgp import _native
from kgp._columns import add_array, add_pandas

# How kgp-client is told to read the table from its standard input.
CLIENT_WORDS = (f"{_native.frame_folder}X", "--decimal=point")


def trimmed(text: str) -> str:
    """As kgp reads a name or a label."""
    return text.strip(" \t\n\r\v\f")


@dataclass
class Table:
    # As `checked` gives them.
    values: Any
    names: list[str]
    # Columns after those of X.
    extras: dict[str, NDArray[Any]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.values)

    def add(self, name: str, cells: NDArray[Any]) -> str:
        """Adds a column, and gives the name that it got."""
        while name in self.names or name in self.extras:
            name += "_"
        self.extras[name] = cells
        return name

    def categories(self) -> list[int]:
        """The positions of the columns whose type says that they are labels."""
        if isinstance(self.values, _native.Frame):
            return [at for at in range(len(self.names)) if self.values.is_category(at)]
        dtypes = getattr(self.values, "dtypes", [])
        return [at for at, dtype in enumerate(dtypes) if isinstance(dtype, pd.CategoricalDtype)]

    def cells(self) -> NDArray[Any]:
        if not isinstance(self.values, _native.Frame):
            return np.asarray(self.values)
        return np.asarray(
            pd.DataFrame({at: self.values.cells(at) for at in range(len(self.names))})
        )

    def frame(self) -> _native.Frame:
        """Call it once, since it may complete the values themselves."""
        frame = self.values if isinstance(self.values, _native.Frame) else _native.Frame(len(self))
        if isinstance(self.values, np.ndarray):
            add_array(frame, self.values)
        elif isinstance(self.values, pd.DataFrame):
            add_pandas(frame, self.values)
        for cells in self.extras.values():
            add_array(frame, cells[:, None])
        frame.names = [*self.names, *self.extras]
        return frame

    @contextlib.contextmanager
    def as_input(self) -> Iterator[IO[bytes]]:
        """For kgp-client. It has no name, so not even a killed process leaves the rows behind."""
        with tempfile.TemporaryFile(buffering=0) as file:
            self.frame().write(file.fileno())
            file.seek(0)
            yield file


def checked(X: Any, estimator: Any, least_rows: int = 1) -> Any:
    """A DataFrame as it is, a Frame of what offers Arrow's C stream, or else a checked array."""
    if isinstance(X, pd.DataFrame):
        if len(X) >= least_rows and len(X.columns) > 0:
            return X
    elif hasattr(X, "__arrow_c_stream__") and getattr(X, "ndim", 2) == 2:
        frame = _native.Frame.of_arrow(X.__arrow_c_stream__())
        if len(frame) >= least_rows and frame.names:
            return frame
        X = np.empty((len(frame), len(frame.names)))
    if np.ma.isMaskedArray(X):
        X = np.array(X.tolist(), dtype=object)
    values = check_array(
        X, dtype=None, ensure_all_finite=False, ensure_min_samples=least_rows, estimator=estimator
    )
    # One text in a list of rows would turn each number into a text.
    return np.array(X, dtype=object) if isinstance(X, list) and values.dtype.kind == "U" else values


def for_scikit_learn(values: Any) -> Any:
    """What shows it the columns' number and names."""
    return pd.DataFrame(columns=values.names) if isinstance(values, _native.Frame) else values


def checked_numbers(values: Any, name: str) -> NDArray[np.float64]:
    """Refuses what scikit-learn would take for a number: a masked value, or a NaT."""
    if np.ma.is_masked(values):
        raise ValueError(f"Input {name} contains a masked value. Drop those rows")
    # NumPy sees times with a zone as objects.
    if pd.api.types.infer_dtype(np.ravel(np.asarray(values))).startswith(("date", "time")):
        raise TypeError(f"{name} has times. Make them numbers, as with .dt.total_seconds()")
    return np.asarray(check_array(values, ensure_2d=False, dtype=np.float64, input_name=name))


def labels_read_as_gaps(values: Any) -> dict[int, list[str]]:
    """By position, a category's labels that kgp cannot tell from its gaps, or from each other."""
    merged = {}
    for place, dtype in enumerate(getattr(values, "dtypes", [])):
        if isinstance(dtype, pd.CategoricalDtype):
            column = values.iloc[:, place]
            texts = [each for each in column.unique() if isinstance(each, str)]
            labels = [text for text in texts if _native.is_missing(trimmed(text))]
            if _native.is_na_a_label_among(texts):
                labels = [text for text in labels if trimmed(text).upper() != "NA"]
            if len(labels) + column.hasnans > 1:
                merged[place] = labels
    return merged


def own_names(values: Any) -> list[str] | None:
    """A frame's names, if they are all strings, as kgp reads them."""
    if isinstance(values, _native.Frame):
        return values.names
    if not isinstance(values, pd.DataFrame):
        return None
    names = values.columns.tolist()
    if not all(isinstance(name, str) for name in names):
        return None
    return [trimmed(name) for name in names]

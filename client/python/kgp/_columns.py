"""NumPy's and pandas's columns, as those of a typed frame."""

import datetime
import numbers
from collections.abc import Hashable
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from kgp._native import Frame

_GAPS = (None, pd.NA, pd.NaT)
_TIMES = (pd.Timestamp, pd.Timedelta)
_TICKS_IN_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
_MOST_EXACT_INTEGER = 2**53
# Below this, pandas takes longer to hand out each column than to box every cell.
_FEWEST_CELLS_BY_COLUMN = 2000


def add_array(frame: Frame, matrix: NDArray[Any]) -> None:
    kind = matrix.dtype.kind
    if kind in "mM":
        for column in matrix.T:
            _add_times(frame, column)
    elif kind in "fb" or (kind in "iu" and _are_exact(matrix)):
        frame.add_numbers(matrix, kind == "b")
    else:
        objects = matrix.astype(object, copy=False)
        # An array of strings has made strings of its numbers too.
        frame.add_objects(objects, _GAPS, kind == "U", lambda at: _add_any(frame, objects[:, at]))


def add_pandas(frame: Frame, table: pd.DataFrame) -> None:
    if table.size >= _FEWEST_CELLS_BY_COLUMN or table.shape[1] == 1:
        for _, column in table.items():
            _add_series(frame, column)
    else:
        objects = table.to_numpy(dtype=object)
        frame.add_objects(objects, _GAPS, False, lambda at: _add_series(frame, table.iloc[:, at]))


def _are_exact(wholes: Any) -> bool:
    return not (wholes.min() < -_MOST_EXACT_INTEGER or wholes.max() > _MOST_EXACT_INTEGER)


def _add_series(frame: Frame, column: pd.Series) -> None:
    kind = column.dtype.kind
    if isinstance(column.dtype, np.dtype):
        add_array(frame, column.to_numpy()[:, None])
    elif isinstance(column.dtype, pd.DatetimeTZDtype):
        _add_times(frame, column.dt.tz_convert(None).to_numpy())
    elif kind in "fb" or (kind in "iu" and column.count() > 0 and _are_exact(column)):
        frame.add_numbers(column.to_numpy(np.float64, na_value=np.nan)[:, None], kind == "b")
    else:
        add_array(frame, column.astype(object).to_numpy()[:, None])


def _add_times(frame: Frame, times: NDArray[Any]) -> None:
    unit, count = np.datetime_data(times.dtype)
    if unit not in _TICKS_IN_SECOND or count != 1:
        unit = "ns" if unit in ("ps", "fs", "as") else "us"
        times = times.astype(f"{times.dtype.kind}8[{unit}]")
    frame.add_times(times.view(np.int64), _TICKS_IN_SECOND[unit], times.dtype.kind == "m")


def _add_any(frame: Frame, cells: NDArray[Any]) -> None:
    """For objects that are not all of Python's plain types."""
    plain = pd.Series([_plain(cell) for cell in cells], dtype=object)
    known = plain.dropna()
    if len(known) > 0 and all(isinstance(cell, pd.Timestamp) for cell in known):
        _add_series(frame, pd.to_datetime(plain, utc=True))
    elif len(known) > 0 and all(isinstance(cell, pd.Timedelta) for cell in known):
        _add_series(frame, pd.to_timedelta(plain))
    else:
        cells = np.array([str(c) if isinstance(c, _TIMES) else c for c in plain], dtype=object)
        add_array(frame, cells[:, None])


def _plain(cell: Any) -> Any:
    if isinstance(cell, datetime.timedelta | np.timedelta64):
        return pd.Timedelta(cell)
    if isinstance(cell, datetime.date | np.datetime64):
        return pd.Timestamp(cell)
    if isinstance(cell, datetime.time):
        return datetime.datetime.combine(pd.Timestamp(0), cell, None) - pd.Timestamp(0)
    if cell is None or cell is pd.NA or isinstance(cell, str | int):
        return cell
    if isinstance(cell, np.integer | np.bool_):
        return cell.item()
    if isinstance(cell, numbers.Real | Decimal):
        return float(cell)
    if isinstance(cell, numbers.Complex):
        raise ValueError("Complex data not supported")
    if isinstance(cell, bytes):
        return cell.decode()
    if isinstance(cell, Hashable):
        # Such as the intervals of pandas.cut.
        return str(cell)
    raise TypeError(
        f"each argument must be a string or a number, but X has a {type(cell).__name__}"
    )

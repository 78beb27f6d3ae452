"""Frames keep their types, whichever library they come from."""

import datetime
import io
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from kgp import KgpClassifier, KgpInputError, KgpRegressor, KgpWarning

pytestmark = pytest.mark.filterwarnings("ignore::kgp.KgpWarning")
ROWS = 24


def plain():
    return KgpRegressor(preset="euclidean", spec={"width": 0.01})


def hash_of(X):
    return plain().fit(X, np.arange(float(len(X)))).info_["data_hash"]


def test_one_table_gives_the_same_predictions_from_csv_pandas_polars_and_arrow(
    frame, price, brief, client
):
    frame.assign(price=price).to_csv("t.csv", index=False)
    client("submit", "t.csv", "--categorical=zone", "--out=m.kgp", "--generations=2",
           "--set=tuning.full_evaluations=10", "--set=tuning.evaluations=5")  # fmt: skip
    text = client("predict", "m.kgp", "t.csv")
    expected = pd.read_csv(io.StringIO(text), float_precision="round_trip").prediction
    table = pa.Table.from_pandas(frame, preserve_index=False)
    polars = pl.DataFrame(table).with_columns(pl.col("zone").cast(pl.String).cast(pl.Categorical))
    in_batches = pa.concat_tables([table[:7], table[7:50], table[50:]])
    # pandas 3.0 overwrites the missing dates of the frame that it converts.
    backed_by_arrow = frame.copy().convert_dtypes(dtype_backend="pyarrow")
    for X in frame, backed_by_arrow, polars, in_batches:
        model = KgpRegressor(**brief).fit(X, price)
        assert list(model.feature_names_in_) == list(frame)
        assert np.array_equal(model.predict(X), expected)
    # A stream can be read once, and a large frame goes column by column.
    assert np.array_equal(model.predict(in_batches.to_reader()), expected)
    assert np.array_equal(model.predict(pd.concat([frame] * 5))[-len(frame) :], expected)
    assert model.contributions(polars[:3]).data[1, 0] == frame.area[1]


NUMBERS = [None if row == 5 else row * row % 17 - 8 for row in range(ROWS)]
SECONDS = [None if row == 5 else row * row * 97 for row in range(ROWS)]


def times(make):
    return [None if each is None else make(each) for each in SECONDS]


@pytest.mark.parametrize(
    ("column", "same"),
    [
        *(
            (pa.array(NUMBERS).cast(kind), NUMBERS)
            for kind in (pa.int8(), pa.int16(), pa.int32(), pa.float16(), pa.float32())
        ),
        (pa.array(SECONDS, pa.uint16()), SECONDS),
        (pa.array(SECONDS, pa.uint64()), SECONDS),
        *(
            (pa.array(times(lambda s: Decimal(s - 900) / 4), kind), times(lambda s: (s - 900) / 4))
            for kind in (pa.decimal64(12, 2), pa.decimal128(20, 2), pa.decimal256(40, 3))
        ),
        (pa.array(SECONDS, pa.time32("s")).cast(pa.time64("ns")), SECONDS),
        (pa.array(SECONDS, pa.duration("s")).cast(pa.duration("ms")), SECONDS),
        (pa.array(SECONDS, pa.date32()), times(lambda s: np.datetime64(s, "D"))),
        (
            pa.array(SECONDS, pa.timestamp("s", "Asia/Tokyo")).cast(pa.timestamp("us", "UTC")),
            times(lambda s: np.datetime64(s, "s")),
        ),
        *(
            (pa.array(times(lambda s: "é" * (s % 9 + 1)), kind), times(lambda s: "é" * (s % 9 + 1)))
            for kind in (pa.string(), pa.large_string(), pa.string_view())
        ),
    ],
    ids=lambda each: str(getattr(each, "type", "")),
)
def test_each_arrow_type_has_its_values(column, same):
    # A slice has an offset, and standardising alone would hide a wrong scale.
    X, other = pa.table({"x": column})[3:], pd.DataFrame({"x": pd.Series(same[3:], dtype=object)})
    model = plain().fit(other, np.arange(ROWS - 3.0))
    assert np.array_equal(model.predict(X), model.predict(other))
    assert hash_of(X) == model.info_["data_hash"]


def test_spans_and_times_of_day_are_seconds():
    seconds = pd.DataFrame({"x": pd.Series(SECONDS, dtype=float)})
    spans = pd.DataFrame({"x": pd.to_timedelta(seconds.x, "s")})
    clock = pd.DataFrame({"x": times(lambda s: datetime.time(s // 3600, s // 60 % 60, s % 60))})
    model = plain().fit(spans, np.arange(float(ROWS)))
    for X in seconds, clock:
        assert np.array_equal(model.predict(X), model.predict(spans))


@pytest.mark.parametrize("library", [pd.DataFrame, pl.DataFrame])
def test_a_string_of_digits_is_a_label(library):
    X = library({"zip": ["02134", "10001", "94110"] * 8})
    model = plain().fit(X, np.tile([5.0, 1, 3], 8))
    assert "zip = 02134" in model.info_["features"]
    assert model.predict(X[:3]) == pytest.approx([5, 1, 3])


def test_one_and_one_point_zero_are_one_label():
    X = pd.DataFrame({"code": pd.Series([1, 1.0, 2, 2.0, 3, None] * 4, dtype=object)})
    model = plain().set_params(categorical=["code"]).fit(X, np.arange(float(ROWS)))
    assert sorted(model.info_["features"]) == [
        "code = 1",
        "code = 2",
        "code = 3",
        "code is missing",
    ]


@pytest.mark.parametrize("library", [pd.DataFrame, pl.DataFrame])
def test_labels_too_long_for_a_float_stay_apart(library):
    X = library({"account": [2**60 + row % 3 for row in range(ROWS)]})
    model = KgpClassifier(preset="svm", categorical=["account"]).fit(X, np.arange(ROWS) % 3)
    assert model.predict(X[:3]).tolist() == [0, 1, 2]


def test_a_fault_has_the_position_of_its_row_and_its_column():
    X = pl.DataFrame({"x": np.arange(float(ROWS)), "town": ["a", "b", "c"] * 8})
    model = plain().fit(X, np.arange(float(ROWS)))
    flawed = X.with_columns(x=pl.when(pl.col("x") == 9).then(np.inf).otherwise("x"))
    for call in model.predict, lambda X: plain().fit(X, np.arange(float(ROWS))):
        with pytest.raises(KgpInputError) as caught:
            call(flawed)
        assert (caught.value.row, caught.value.column) == (9, "x")
    with pytest.warns(KgpWarning) as warned:
        model.predict(X.with_columns(x=pl.when(pl.col("x") != 4).then("x")))
    assert [(each.message.code, each.message.row) for each in warned] == [("new-gap", 4)]

    nested = X.with_columns(tags=pl.lit([1, 2]))
    with pytest.raises(KgpInputError, match=r'"tags".*a list'):
        plain().fit(nested, np.arange(float(ROWS)))
    ignoring = plain().set_params(spec={"table": {"ignore": ["tags"]}})
    assert ignoring.fit(nested, np.arange(float(ROWS))).info_["rows"] == ROWS

"""What reaches kgp is what the user had, and bad data gets a message."""

import io
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from kgp import KgpClassifier, KgpRegressor, KgpWarning, diagnostics

pytestmark = pytest.mark.filterwarnings("ignore::kgp.KgpWarning")
FLAGS = ["--generations=2", "--set=tuning.full_evaluations=10", "--set=tuning.evaluations=5"]
SVM = {"preset": "svm", "spec": {"svm": {"cost": 10, "sigma": 1}}}


def read(text):
    return pd.read_csv(io.StringIO(text), float_precision="round_trip")


def plain():
    return KgpRegressor(preset="euclidean", spec={"width": 0.01})


def test_a_regressor_predicts_exactly_as_kgp_client_does(frame, price, brief, client):
    weights, groups = 1 + np.arange(len(frame)) % 3, np.arange(len(frame)) // 4
    frame.assign(price=price, w=weights, g=groups).to_csv("t.csv", index=False)
    client("submit", "t.csv", "--target=price", "--weight=w", "--group=g", "--categorical=zone",
           "--target-transform=log", "--seed=7", "--out=m.kgp", *FLAGS)  # fmt: skip
    theirs = read(client("predict", "m.kgp", "t.csv", "--interval=0.8"))

    model = KgpRegressor(**brief, target_transform="log", random_state=7)
    for each in model.fit(frame, price, weights, groups), KgpRegressor.load("m.kgp"):
        assert np.array_equal(each.predict(frame), theirs.prediction)
        assert np.array_equal(each.predict_interval(frame, 0.8), theirs[["lower", "upper"]])
        assert np.array_equal(each.is_unusual(frame), theirs.unusual)
        assert list(each.feature_names_in_) == list(frame)


def test_a_classifier_predicts_exactly_as_kgp_client_does(frame, band, brief, client):
    frame.assign(band=band).to_csv("t.csv", index=False)
    client("submit", "t.csv", "--target=band", "--categorical=zone", "--class-weight=mid=2",
           "--out=m.kgp", *FLAGS)  # fmt: skip
    theirs = read(client("predict", "m.kgp", "t.csv", "--probabilities"))

    model = KgpClassifier(**brief, class_weight={"mid": 2}).fit(frame, band)
    model.save("own.kgp")
    assert client("predict", "own.kgp", "t.csv") == client("predict", "m.kgp", "t.csv")
    assert model.info_["data_hash"] == KgpClassifier.load("m.kgp").info_["data_hash"]
    assert list(model.predict(frame)) == list(theirs.prediction)
    assert np.array_equal(model.predict_proba(frame), theirs[[f"p_{c}" for c in model.classes_]])


@pytest.mark.parametrize(
    "column",
    [
        1e9 + np.arange(20) * 2.0**-23,
        np.arange(20) * 1e-300,
        2**53 - np.arange(20),
        np.datetime64("2024-01-01T00:00:00", "ns") + np.arange(20) * np.timedelta64(10, "ms"),
    ],
)
def test_the_last_digits_tell_rows_apart(column):
    y = np.arange(20) % 2 * 1000 + 1 / 3
    for X in column.reshape(-1, 1), pd.DataFrame({"x": column}):
        assert plain().fit(X, y).predict(X) == pytest.approx(y, abs=50)


def test_no_row_is_taken_for_a_total_a_header_or_a_gap():
    X = pd.DataFrame({"kind": ["a", "b", "kind", None, "a", "b", "Total", "Sum"]})
    model = plain().fit(X.astype("category"), np.arange(8.0))
    assert model.info_["rows"] == 8
    assert model.predict(X)[[2, 3, 6, 7]] == pytest.approx([2, 3, 6, 7])


@pytest.mark.parametrize(
    "labels",
    [
        *(["NA", "EU"], ["[NA]", "[EU]"], ["", " "], ["1", "1.0"], ["True", "TRUE"]),
        *(["2", "10"], ["01", "02"], ["true", "false"], [10, 9], [-1.0, 2.0], [True, False]),
    ],
)
def test_classes_come_back_as_they_were_given(labels):
    X, y = np.arange(12.0).reshape(-1, 1), np.repeat(labels, 6)
    model = KgpClassifier(**SVM).fit(X, y)
    model.save("m.kgp")
    for each in model, KgpClassifier.load("m.kgp"):
        assert repr(each.predict(X).tolist()) == repr(y.tolist())
        assert each.classes_.tolist() == sorted(labels)
        assert each.classes_[each.predict_proba(X).argmax(axis=1)].tolist() == y.tolist()


@pytest.mark.parametrize("dtype", ["Int64", "boolean", "category"])
def test_classes_of_pandas_own_types_are_no_floats(dtype):
    X, y = np.arange(12.0).reshape(-1, 1), pd.Series(np.repeat([0, 1], 6)).astype(dtype)
    assert repr(KgpClassifier(**SVM).fit(X, y).predict(X).tolist()) == repr(y.tolist())


def test_a_class_with_no_weight_has_no_probability():
    X, y = np.arange(18.0).reshape(-1, 1), np.repeat(["a", "b", "c"], 6)
    model = KgpClassifier(**SVM).fit(X, y, sample_weight=y != "b")
    assert model.predict_proba(X)[:, 1].max() == 0
    assert model.predict(X)[-1] == "c"


def test_a_numbered_label_matches_once_pandas_has_made_it_a_float():
    X = pd.DataFrame({"zone": [7, 10, 12] * 4})
    model = plain().set_params(categorical=["zone"]).fit(X, X.zone)
    with warnings.catch_warnings(action="error"):
        assert model.predict(X.astype(float)) == pytest.approx(X.zone.to_numpy())


def test_a_lone_category_keeps_its_labels_beside_a_gap():
    X = pd.DataFrame({"zone": pd.Categorical([7, 10, 12, None] * 4)})
    assert "zone = 7" in plain().fit(X, np.arange(16.0) % 4).info_["features"]


@pytest.mark.parametrize("labels", [["01", 1, 2], ["a", 7, 2.5]])
def test_a_list_of_rows_keeps_its_numbers(labels):
    X, y = [[label] for label in labels * 4], np.arange(12.0) % 3
    model = plain().set_params(categorical=[0]).fit(X, y)
    assert model.predict([X[0], [float(labels[1])], X[2]]) == pytest.approx([0, 1, 2])


def test_a_label_that_merges_with_the_gaps_gets_a_warning():
    X = pd.DataFrame({"region": pd.Categorical(["NA", "north", "south", None] * 4)})
    with pytest.warns(KgpWarning, match=r"'region', kgp reads \['NA'\] as missing"):
        plain().fit(X, np.arange(16.0))


def test_na_among_codes_is_a_label():
    X = pd.DataFrame({"region": pd.Categorical(["NA", "EU", "AS", None] * 4)})
    with pytest.warns(KgpWarning) as warned:
        model = plain().fit(X, np.arange(16.0) % 4)
    assert "label-read-as-missing" not in [each.message.code for each in warned]
    assert model.predict(X[:4]) == pytest.approx([0, 1, 2, 3])


def test_a_date_with_two_readings_is_read_as_in_training():
    X = pd.DataFrame({"day": [f"{day}/03/2024" for day in range(5, 25)]})
    model = plain().fit(X, np.arange(20.0))
    assert model.predict(X[:1]) == pytest.approx(model.predict(X)[:1])
    with pytest.raises(ValueError, match=r"^X, row 0.*month first.*pandas\.to_datetime"):
        plain().fit(X[:8], np.arange(8.0))


def test_a_warning_has_the_class_of_its_code():
    y = np.arange(40.0)
    with pytest.warns(diagnostics.TargetLeakWarning) as caught:
        plain().fit(pd.DataFrame({"x": y % 7, "copy": 100 * y}), y)
    warning = caught.pop(diagnostics.TargetLeakWarning).message
    assert isinstance(warning, KgpWarning)
    assert (warning.code, warning.column) == ("target-leak", "copy")


def test_groups_may_be_tuples_or_a_column(frame, price):
    numbers = np.arange(len(frame)) // 4
    pairs = [divmod(each, 3) for each in numbers]
    columns = numbers[:, None], numbers[:, None].tolist(), pd.DataFrame({"g": numbers})
    forms = numbers, numbers.astype(str), pairs, pd.MultiIndex.from_tuples(pairs), *columns
    hashes = {plain().fit(frame, price, groups=groups).info_["data_hash"] for groups in forms}
    assert len(hashes) == 1


def test_columns_may_have_any_name():
    names = ["y", "2", "1", "[a,b]", "--help", "sample_weight"]
    X = pd.DataFrame(np.random.default_rng(1).integers(0, 3, (30, 6)), columns=names)
    model = plain().set_params(categorical=["1", 3]).fit(X, X.y, np.ones(30))
    labelled = {name for name in names if name not in model.info_["features"]}
    assert labelled == {"1", "[a,b]"}


def test_a_masked_value_is_missing():
    X = np.ma.masked_greater(np.arange(12.0).reshape(-1, 1), 9)
    model = plain().fit(X, np.arange(12.0))
    assert model.predict([[np.nan]]) == pytest.approx([10.5])


def test_warnings_name_the_row_and_the_callers_line(frame, price):
    with pytest.warns(KgpWarning, match=r"'house_id' is left out \(id\)"):
        model = plain().fit(frame.assign(house_id=range(len(frame))), price)
    assert model.feature_importances_[-1] == 0
    new = frame.assign(house_id=0)
    new.loc[40, "town"] = "elsewhere"
    with pytest.warns(KgpWarning, match="1 row, the first in row 40: a label is not") as caught:
        model.predict(new)
    assert Path(caught[0].filename) == Path(__file__)
    with pytest.warns(KgpWarning, match="^Y: 1 row, the first in row 40: a label is not"):
        model.distance_matrix(new[:9], new)


@pytest.mark.parametrize(("value", "words"), [("12O.5", '"12O.5"'), (np.inf, '"inf"')])
def test_a_bad_cell_is_named_by_its_row_and_column(frame, price, value, words):
    model = plain().fit(frame, price)
    flawed = frame.astype({"area": object})
    flawed.loc[60, "area"] = value
    for call in model.predict, model.distance_matrix, lambda X: model.fit(X, price):
        with pytest.raises(ValueError, match=f'^X, row 60, column "area": {words} is not'):
            call(flawed)
    assert not hasattr(model, "formula_")


@pytest.mark.parametrize(
    ("parameters", "words"),
    [
        ({"preset": "fast"}, "preset"),
        ({"generations": -1}, "--generations"),
        ({"spec": {"tunning": {}}}, "tunning"),
        ({"spec": "{}"}, "must be a dict"),
        ({"spec": {"table": "sold"}}, "must be a dict"),
        ({"spec": {"table": {"ignore": {"area"}}}}, "no number, text, list or dict"),
        ({"spec": {"table": {"categorical": "zone"}}}, "must be a list"),
        ({"spec": {"table": {"target": "area"}}}, "cannot set"),
        ({"spec": {"task": "classification"}}, "cannot set"),
        ({"categorical": "zone"}, "must be a list"),
        ({"categorical": [6]}, "no name or position"),
        ({"n_jobs": 0}, "n_jobs"),
    ],
)
def test_a_bad_parameter_is_named(frame, price, parameters, words):
    with pytest.raises(ValueError, match=words):
        KgpRegressor(**parameters).fit(frame, price)


def test_what_would_be_misread_is_refused(frame, price, band):
    with pytest.raises(ValueError, match="a name of its own"):
        plain().fit(frame.rename(columns={"rooms": "area "}), price)
    with pytest.raises(ValueError, match="missing label"):
        KgpClassifier().fit(frame, band.where(frame.garden))
    masked = np.ma.masked_equal(np.arange(len(frame)) % 3, 2)
    with pytest.raises(ValueError, match="missing label"):
        KgpClassifier().fit(frame, masked)
    with pytest.raises(ValueError, match="y contains a masked"):
        plain().fit(frame, masked)
    with pytest.raises(ValueError, match="sample_weight contains a masked"):
        plain().fit(frame, price, masked)
    with pytest.raises(ValueError, match="group is missing"):
        plain().fit(frame, price, groups=masked)
    for times in frame.sold, frame.sold - frame.sold.min(), frame.sold.dt.tz_localize("UTC"):
        with pytest.raises(TypeError, match="y has times"):
            plain().fit(frame, times)
    with pytest.raises(ValueError, match=r"row 3.*group is missing"):
        plain().fit(frame, price, groups=[1, 2, 3, None] + [4] * 86)

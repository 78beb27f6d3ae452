"""What a fitted model offers."""

import copy
import html
import io
import json
import pickle
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.neighbors import KNeighborsRegressor
from sklearn.svm import SVR
from threadpoolctl import threadpool_info, threadpool_limits

from kgp import KgpClassifier, KgpRegressor, KgpWarning

pytestmark = pytest.mark.filterwarnings("ignore::kgp.KgpWarning")
SAMPLES = sorted((Path(__file__).parents[1] / "samples").glob("*.kgp"))


@pytest.fixture(scope="module")
def model(frame, price, brief):
    return KgpRegressor(**brief).fit(frame, price)


def test_the_formula_and_importances_are_those_of_explain(model, frame, client):
    model.save("m.kgp")
    assert model.formula_ in client("explain", "m.kgp", "--formula")
    assert model.overview_ == client("explain", "m.kgp")
    _, *lines = map(json.loads, client("explain", "m.kgp", "--json").splitlines())
    shares = {line["column"]: line["share"] for line in lines}
    assert list(model.feature_importances_) == pytest.approx([shares[name] for name in frame])
    assert model.feature_importances_.argmax() == 0
    assert model.measure_ == client("export", "m.kgp").strip()


def test_a_name_stays_text_in_a_notebook(frame, price):
    name = r"$$<script>\input{x}"
    model = KgpRegressor(preset="mahalanobis").fit(frame.rename(columns={"area": name}), price)
    latex = model.formula_._repr_latex_()
    assert latex.startswith("$$\\begin{aligned}\n& \\textrm{price}")
    assert r"\$\$}{<}\textrm{script}{>}\textrm{}{\backslash}\textrm{input\{x\}" in latex
    report = model.report()
    frame_tag = report._repr_html_()
    assert frame_tag.count("<") == 2
    assert html.unescape(frame_tag.split('"')[1]) == report.html
    assert "<script>" not in report.html


def test_the_history_and_the_front_are_frames(model):
    history = model.history_
    places = [[generation, island] for generation in (1, 2) for island in (1, 2, 3)]
    assert history[["generation", "island"]].values.tolist() == places
    assert history.notna().all(axis=None)
    assert model.front_["size"].is_monotonic_increasing
    assert model.front_.nmse.is_monotonic_decreasing
    assert len(model.front_) > 0
    model.save("m.kgp")
    assert list(KgpRegressor.load("m.kgp").history_.best_nmse) == pytest.approx(history.best_nmse)


def test_a_report_scores_the_rows_that_it_is_given(model, frame, price):
    model.report(frame[:30], price[:30]).save("r.html")
    assert "30 rows of X, 30 of which the model was trained on" in Path("r.html").read_text()
    with pytest.raises(ValueError, match="both X and y"):
        model.report(frame)


def test_the_matrices_serve_scikit_learns_precomputed_options(model, frame, price, client):
    old, new = frame[:60], frame[60:]
    kernel = model.kernel_matrix(old)
    assert np.linalg.eigvalsh(kernel).min() > -1e-9 * kernel.max()
    y = (price - price.mean()) / price.std()
    svr = SVR(kernel="precomputed", C=100).fit(kernel, y[:60])
    assert svr.score(model.kernel_matrix(new, old), y[60:]) > 0.9

    distance = model.distance_matrix(old)
    assert not distance.diagonal().any()
    squares = kernel.diagonal()[:, None] + kernel.diagonal() - 2 * kernel
    assert distance**2 == pytest.approx(squares, abs=1e-9)
    neighbours = KNeighborsRegressor(3, metric="precomputed").fit(distance, y[:60])
    assert neighbours.score(model.distance_matrix(new, old), y[60:]) > 0.7

    model.save("m.kgp")
    old.to_csv("old.csv", index=False)
    theirs = pd.read_csv(io.StringIO(client("transform", "old.csv", "--map=gram", "--model=m.kgp")))
    assert kernel == pytest.approx(theirs.to_numpy())


def test_a_measure_has_distances_only_and_long_tables_come_out_in_order():
    X = np.random.default_rng(1).normal(size=(300_000, 1))
    model = KgpRegressor(preset="euclidean", spec={"width": 2}).fit(X[:50], X[:50, 0])
    gaps = np.abs(X - X[:3].T) / X[:50].std() / 2
    np.testing.assert_allclose(model.distance_matrix(X, X[:3]), gaps, atol=1e-5)
    np.testing.assert_allclose(model.distance_matrix(X[:3], X), gaps.T, atol=1e-5)
    assert np.array_equal(model.predict(X)[::9973], model.predict(X[::9973]))
    with pytest.raises(ValueError, match="has no kernel"):
        model.kernel_matrix(X[:3])


def test_a_pickle_and_a_copy_need_no_file_and_start_no_process(model, frame, monkeypatch):
    expected = model.predict_interval(frame)
    monkeypatch.delattr(subprocess, "Popen")
    for twin in pickle.loads(pickle.dumps(model)), copy.deepcopy(model):
        assert np.array_equal(twin.predict_interval(frame), expected)
        assert np.array_equal(twin.predict(frame), model.predict(frame))
    assert pickle.loads(pickle.dumps(model.formula_)).latex == model.formula_.latex


def test_a_loaded_model_finds_columns_by_name_and_can_repeat_its_search(model, frame, price):
    model.save("m.kgp")
    loaded = KgpRegressor.load("m.kgp")
    expected = model.predict(frame)
    assert np.array_equal(loaded.predict(frame.iloc[:, ::-1].assign(more=1)), expected)
    assert np.array_equal(clone(loaded).fit(frame, price).predict(frame), expected)
    with pytest.raises(ValueError, match='no column "area"'):
        loaded.predict(frame.drop(columns="area"))


def test_a_loaded_model_keeps_the_roles_of_its_columns(frame, price, client):
    frame = frame.assign(order=range(len(frame)))
    pd.concat([price, frame], axis=1).to_csv("t.csv", index=False)
    client("submit", "t.csv", "--target=1", "--ignore=3", "--time=order", "--preset=euclidean",
           "--target-transform=log", "--categorical=zone", "--out=m.kgp")  # fmt: skip
    loaded = KgpRegressor.load("m.kgp")
    assert list(loaded.feature_names_in_) == list(frame)
    assert loaded.target_transform == "log"
    assert (loaded.spec["table"]["ignore"], loaded.spec["table"]["time"]) == (["rooms"], "order")
    assert np.array_equal(clone(loaded).fit(frame, price).predict(frame), loaded.predict(frame))


def test_a_loaded_model_of_an_array_takes_a_frame_by_position_unless_it_has_the_names():
    X = np.random.default_rng(1).normal(size=(20, 2))
    model = KgpRegressor(preset="euclidean").fit(X, X[:, 0])
    model.save("m.kgp")
    with pytest.warns(UserWarning, match="fitted without feature names"):
        named = KgpRegressor.load("m.kgp").predict(pd.DataFrame(X, columns=["a", "b"]))
    assert np.array_equal(named, model.predict(X))
    swapped = pd.DataFrame({"x1": X[:, 1], "x0": X[:, 0]})
    assert np.array_equal(KgpRegressor.load("m.kgp").predict(swapped), named)


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_each_released_format_opens_and_is_saved_unchanged(path, client):
    is_classifier = "classes" in json.loads(client("info", path, "--json"))
    kind, other = (KgpRegressor, KgpClassifier)[:: -1 if is_classifier else 1]
    model = kind.load(path)
    row = pd.DataFrame(np.nan, index=[0], columns=model.feature_names_in_)
    if exposure := model.info_["spec"]["table"].get("exposure"):
        row[exposure] = 2
    row.to_csv("row.csv", index=False, na_rep="NA")
    assert client("predict", path, "row.csv").split()[1] == str(model.predict(row)[0])
    model.save("m.kgp")
    assert Path("m.kgp").read_bytes() == path.read_bytes()
    with pytest.raises(ValueError, match=kind.__name__):
        other.load(path)


def test_files_that_cannot_be_read_or_written_say_why(model):
    model.save("m.kgp")
    Path("m.kgp").write_bytes(Path("m.kgp").read_bytes()[:-9])
    with pytest.raises(ValueError, match=r"^m\.kgp: .*damaged"):
        KgpRegressor.load("m.kgp")
    with pytest.raises(OSError, match=r"absent/m\.kgp"):
        model.save("absent/m.kgp")


def test_threads_share_a_model_and_numpy_keeps_its_own_threads(model, frame):
    with threadpool_limits(2, "blas"), ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: model.predict_interval(frame, 0.7), range(8)))
        assert {
            each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"
        } == {2}
    assert all(np.array_equal(each, answers[0]) for each in answers)


def test_a_weight_may_name_a_class_that_a_fold_lacks(frame, band):
    fold = band != "high"
    weights = {"low": 1, "mid": 30}
    plain = {"preset": "svm", "spec": {"svm": {"cost": 1, "sigma": 2}}}

    def labels(class_weight):
        model = KgpClassifier(**plain, class_weight=class_weight).fit(frame[fold], band[fold])
        return model.predict(frame).tolist()

    assert labels(weights | {"high": 9}) == labels(weights) != labels(None)
    with pytest.warns(KgpWarning, match="y does not have"):
        assert labels({"high": 9}) == labels(None)


def test_a_row_with_no_answer_gets_nan():
    model = KgpRegressor(preset="euclidean", kernel="tricube", spec={"width": 1})
    model.fit(np.arange(9.0)[:, None], np.arange(9.0))
    with pytest.warns(KgpWarning) as doubts:
        assert model.predict([[4], [99]]) == pytest.approx([4, np.nan], nan_ok=True)
    assert "no prediction" in str(doubts[-1].message)


def test_a_saved_model_is_private(tmp_path):
    KgpRegressor(preset="euclidean").fit(np.arange(9.0)[:, None], np.arange(9.0)).save("m.kgp")
    assert (tmp_path / "m.kgp").stat().st_mode & 0o777 == 0o600

"""Quantiles, exposures, and the scores that scikit-learn also has."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.base import clone

from kgp import KgpClassifier, KgpRegressor

pytestmark = pytest.mark.filterwarnings("ignore::kgp.KgpWarning")


def noisy_classes(count, rows, seed):
    """The features take few values, so that probabilities tie."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"a": random.integers(0, 6, rows), "b": random.integers(0, 4, rows)})
    scores = frame.a + frame.b + random.normal(0, 2, rows)
    frame["weight"] = random.integers(0, 4, rows)
    frame["y"] = pd.qcut(scores, count, [f"c{each}" for each in range(count)]).astype(str)
    return frame


@pytest.mark.parametrize("count", [2, 4])
@pytest.mark.parametrize("is_weighted", [False, True])
def test_the_scores_of_classes_are_those_of_scikit_learn(count, is_weighted, client):
    noisy_classes(count, 200, 0).to_csv("t.csv", index=False)
    test = noisy_classes(count, 300, 1)
    test.to_csv("new.csv", index=False)
    role = "--weight" if is_weighted else "--ignore"
    client("submit", "t.csv", "--preset", "svm", role, "weight", "--out", "m.kgp")
    answers = pd.read_csv(io.StringIO(client("predict", "m.kgp", "new.csv", "--probabilities")))
    probabilities, actual = answers.filter(like="p_").to_numpy(), pd.get_dummies(test.y).to_numpy()
    if count == 2:
        probabilities, actual = probabilities[:, 1], actual[:, 1]
    weights = {"sample_weight": test.weight if is_weighted else None}
    expected = {
        "auc": metrics.roc_auc_score(actual, probabilities, **weights),
        "average_precision": metrics.average_precision_score(actual, probabilities, **weights),
        "brier": metrics.brier_score_loss(test.y, probabilities, pos_label="c1", **weights),
    }
    scores = json.loads(client("score", "m.kgp", "new.csv", "--json"))
    assert {name: scores[name] for name in expected} == pytest.approx(expected)


def test_the_scores_of_numbers_follow_from_the_quantiles(client, brief):
    random = np.random.default_rng(0)
    rows = pd.DataFrame({"x": random.uniform(0, 3, 900)})
    rows["y"] = np.exp(rows.x + random.normal(0, 0.4, len(rows)))
    training, test = rows[:600], rows[600:]
    model = KgpRegressor(**brief).fit(training[["x"]], training.y)
    model.save("m.kgp")
    test.to_csv("new.csv", index=False)
    scores = json.loads(client("score", "m.kgp", "new.csv", "--json"))

    at = np.arange(0.5, 400) / 400
    quantiles = model.predict_quantiles(test[["x"]], at)
    pairs = zip(quantiles.T, at, strict=True)
    losses = [metrics.mean_pinball_loss(test.y, own, alpha=alpha) for own, alpha in pairs]
    assert scores["crps"] == pytest.approx(2 * np.mean(losses), rel=0.005)
    assert scores["coverage"] == pytest.approx(
        test.y.between(*model.predict_interval(test[["x"]]).T).mean()
    )
    densities = [
        np.interp(y, own, np.gradient(at, own)) for y, own in zip(test.y, quantiles, strict=True)
    ]
    assert scores["log_density"] == pytest.approx(np.log(densities).mean(), abs=0.05)

    written = pd.read_csv(
        io.StringIO(client("predict", "m.kgp", "new.csv", "--quantiles=.1,.5,.9"))
    )
    assert model.predict_quantiles(test[["x"]]) == pytest.approx(written.iloc[:, 1:].to_numpy())
    with pytest.raises(ValueError, match="between 0 and 1"):
        model.predict_quantiles(test[["x"]], [0.5, 1])


def test_an_exposure_is_a_column_of_x_also_in_a_loaded_model(brief):
    random = np.random.default_rng(0)
    rows = pd.DataFrame({"x": random.random(150), "years": random.uniform(0.5, 3, 150)})
    counts = random.poisson(rows.years * (1 + 4 * rows.x))
    model = KgpRegressor(exposure="years", **brief).fit(rows, counts)
    assert model.predict(rows.assign(years=2 * rows.years)) == pytest.approx(
        2 * model.predict(rows)
    )
    assert model.feature_importances_.tolist() == [1, 0]
    model.save("m.kgp")
    again = clone(KgpRegressor.load("m.kgp")).fit(rows, counts)
    assert again.predict_quantiles(rows) == pytest.approx(model.predict_quantiles(rows))


def test_class_weights_move_the_decision_and_not_the_probabilities():
    rows = noisy_classes(2, 200, 0)
    plain, weighted = (
        KgpClassifier(preset="svm", class_weight=weights).fit(rows[["a", "b"]], rows.y)
        for weights in (None, {"c1": 3})
    )
    probabilities = plain.predict_proba(rows[["a", "b"]])
    assert weighted.predict_proba(rows[["a", "b"]]) == pytest.approx(probabilities)
    assert list(weighted.predict(rows[["a", "b"]]) == "c1") == list(probabilities[:, 1] > 0.25)

import pickle

import numpy as np
import pytest

from kgp import Contributions, KgpClassifier, KgpRegressor


@pytest.fixture(scope="module")
def model(frame, price, brief):
    return KgpRegressor(**brief).fit(frame, price)


def test_contributions_add_up_and_follow_the_columns_of_x(model, frame):
    own = model.contributions(frame)
    assert isinstance(own, Contributions)
    assert own.feature_names == list(frame.columns)
    assert own.values.shape == own.data.shape == own.error_std.shape == frame.shape
    np.testing.assert_allclose(own.base_values + own.values.sum(axis=1), model.predict(frame))
    known = frame.area.notna()
    assert np.polyfit(frame.area[known], own.values[known, 0], 1)[0] == pytest.approx(3, abs=0.1)

    model.save("m.kgp")
    other = frame.iloc[:, ::-1].rename(columns={"area": "AREA"}).assign(note="x")
    again = KgpRegressor.load("m.kgp").contributions(other)
    np.testing.assert_array_equal(again.values[:, :-1], own.values[:, ::-1])
    assert not again.values[:, -1].any()


@pytest.mark.parametrize("names", [["2", "10"], ["b", "a"], ["2", "10", "1"]])
def test_a_classifiers_add_up_to_the_log_odds_in_the_order_of_its_classes(frame, price, names):
    y = np.array(names)[(price.rank(pct=True) * len(names) - 1e-9).astype(int)]
    model = KgpClassifier(preset="svm").fit(frame, y)
    own = model.contributions(frame[:10])
    chances = model.predict_proba(frame[:10])
    log_odds = np.log(chances / (chances @ (1 - np.eye(len(names)))))
    expected = log_odds[:, 1] if len(names) == 2 else log_odds
    np.testing.assert_allclose(own.base_values + own.values.sum(axis=1), expected, atol=1e-6)


def test_a_compact_copy_predicts_alike_and_leaves_the_original_whole(model, frame, price):
    smaller = pickle.loads(pickle.dumps(model.compact(25)))
    assert (smaller.info_["rows"], smaller.info_["prototypes"]) == (0, 25)
    assert model.info_["rows"] == len(frame)
    assert np.std(smaller.predict(frame) - model.predict(frame)) < 0.05 * price.std()
    lower, upper = smaller.predict_interval(frame).T
    assert np.mean((lower <= price) & (price <= upper)) > 0.8
    with pytest.raises(ValueError, match="prototypes"):
        model.compact(0)

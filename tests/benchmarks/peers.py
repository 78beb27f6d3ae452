"""The learners that a user would otherwise pick, each tuned on the training rows alone."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import xgboost
from numpy.typing import NDArray
from sklearn.ensemble import ExtraTreesRegressor, RandomForestClassifier, RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR

Array = NDArray[np.float64]
FOLDS = KFold(4, shuffle=True, random_state=0)
# SVR's cost grows faster than the square of its rows.
SVR_TUNING_ROWS = 1500
SVR_MOST_ROWS = 10_000


def tuned_booster(
    rows: xgboost.DMatrix, task: dict[str, str | int], metric: str
) -> xgboost.Booster:
    shared = {"learning_rate": 0.05, "subsample": 0.8, "colsample_bynode": 0.7, "nthread": 1}
    settings = [shared | task | {"max_depth": depth} for depth in (3, 5, 8)]
    curves = [
        xgboost.cv(setting, rows, 2000, folds=FOLDS, early_stopping_rounds=50)[
            f"test-{metric}-mean"
        ]
        for setting in settings
    ]
    best = int(np.argmin([min(curve) for curve in curves]))
    return xgboost.train(settings[best], rows, len(curves[best]))


def boosted_trees(features: Array, targets: Array, queries: Array) -> Array:
    booster = tuned_booster(xgboost.DMatrix(features, targets, nthread=1), {}, "rmse")
    return np.asarray(booster.predict(xgboost.DMatrix(queries)))


def boosted_classes(
    features: Array, numbers: NDArray[np.int64], queries: Array
) -> NDArray[np.int64]:
    task: dict[str, str | int] = {
        "objective": "multi:softprob",
        "num_class": int(numbers.max()) + 1,
    }
    booster = tuned_booster(xgboost.DMatrix(features, numbers, nthread=1), task, "mlogloss")
    return np.asarray(booster.predict(xgboost.DMatrix(queries)).argmax(axis=1))


def forest(features: Array, targets: Array, queries: Array) -> Array:
    grid = {
        "trees": [RandomForestRegressor(random_state=0), ExtraTreesRegressor(random_state=0)],
        "trees__max_features": [1 / 3, 1.0],
    }
    search = GridSearchCV(
        Pipeline([("trees", RandomForestRegressor())]), grid, cv=FOLDS, n_jobs=-1, refit=False
    )
    best = search.fit(features, targets).best_params_
    trees = best["trees"].set_params(max_features=best["trees__max_features"], n_estimators=300)
    return np.asarray(trees.set_params(n_jobs=-1).fit(features, targets).predict(queries))


def support_vectors(features: Array, targets: Array, queries: Array) -> Array:
    widths = np.geomspace(0.1, 3, 4) / features.shape[1]
    grid = {"C": [1, 8, 64], "gamma": widths, "epsilon": [0.03, 0.2]}
    search = GridSearchCV(SVR(), grid, cv=FOLDS, n_jobs=-1, refit=False)
    search.fit(features[:SVR_TUNING_ROWS], targets[:SVR_TUNING_ROWS])
    return np.asarray(SVR(**search.best_params_).fit(features, targets).predict(queries))


def as_numbers(known: pd.DataFrame, unknown: pd.DataFrame) -> tuple[Array, Array]:
    """Both tables' features, standardised on the first. The target is the last column."""
    columns = pd.get_dummies(known.iloc[:, :-1], dtype=float)
    new_columns = pd.get_dummies(unknown, dtype=float).reindex(
        columns=columns.columns, fill_value=0
    )
    prepare = make_pipeline(SimpleImputer(strategy="median"), StandardScaler()).fit(columns)
    return prepare.transform(columns), prepare.transform(new_columns)


def peer_error_rates(training: Path, test: Path) -> dict[str, float]:
    """Each peer's share of wrong labels."""
    known, unknown = pd.read_csv(training), pd.read_csv(test)
    features, queries = as_numbers(known, unknown)
    numbers, labels = pd.factorize(known.iloc[:, -1])
    widths = np.geomspace(0.03, 2, 4) / features.shape[1]
    peers = {
        "svc": GridSearchCV(SVC(), {"C": np.geomspace(0.3, 300, 4), "gamma": widths}, n_jobs=-1),
        "forest": RandomForestClassifier(500, random_state=0, n_jobs=-1),
    }
    predictions = {
        name: peer.fit(features, numbers).predict(queries) for name, peer in peers.items()
    }
    predictions["xgboost"] = boosted_classes(features, numbers, queries)
    answers = unknown.iloc[:, -1].to_numpy()
    return {name: float(np.mean(labels[own] != answers)) for name, own in predictions.items()}


def peer_errors(training: Path, test: Path, only: str | None = None) -> dict[str, float]:
    """Each peer's test NMSE. The target is the last column."""
    known, unknown = pd.read_csv(training), pd.read_csv(test)
    target = known.columns[-1]
    mean, deviation = known[target].mean(), known[target].std(ddof=0)
    targets, answers = (((rows[target] - mean) / deviation).to_numpy() for rows in (known, unknown))

    peers: dict[str, Callable[[Array, Array, Array], Array]] = {
        "xgboost": boosted_trees,
        "forest": forest,
    }
    if len(known) <= SVR_MOST_ROWS:
        peers["svr"] = support_vectors
    features, queries = as_numbers(known, unknown)
    return {
        name: float(np.mean((peer(features, targets, queries) - answers) ** 2))
        for name, peer in peers.items()
        if only in (None, name)
    }

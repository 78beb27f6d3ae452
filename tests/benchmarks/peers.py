"""The learners that a user would otherwise pick, each tuned on the training rows alone."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import xgboost
from numpy.typing import NDArray
from sklearn.ensemble import ExtraTreesRegressor, RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

Array = NDArray[np.float64]
FOLDS = KFold(4, shuffle=True, random_state=0)
# SVR's cost grows faster than the square of its rows.
SVR_TUNING_ROWS = 1500
SVR_MOST_ROWS = 10_000


def boosted_trees(features: Array, targets: Array, queries: Array) -> Array:
    rows = xgboost.DMatrix(features, targets, nthread=1)
    shared = {"learning_rate": 0.05, "subsample": 0.8, "colsample_bynode": 0.7, "nthread": 1}
    settings = [shared | {"max_depth": depth} for depth in (3, 5, 8)]
    curves = [
        xgboost.cv(setting, rows, 2000, folds=FOLDS, early_stopping_rounds=50)["test-rmse-mean"]
        for setting in settings
    ]
    best = int(np.argmin([min(curve) for curve in curves]))
    booster = xgboost.train(settings[best], rows, len(curves[best]))
    return np.asarray(booster.predict(xgboost.DMatrix(queries)))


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


def peer_errors(training: Path, test: Path, only: str | None = None) -> dict[str, float]:
    """Each peer's test NMSE. The target is the last column."""
    known, unknown = pd.read_csv(training), pd.read_csv(test)
    target = known.columns[-1]
    columns = pd.get_dummies(known.drop(columns=target), dtype=float)
    new_columns = pd.get_dummies(unknown, dtype=float).reindex(
        columns=columns.columns, fill_value=0
    )
    prepare = make_pipeline(SimpleImputer(strategy="median"), StandardScaler()).fit(columns)
    mean, deviation = known[target].mean(), known[target].std(ddof=0)
    targets, answers = (((rows[target] - mean) / deviation).to_numpy() for rows in (known, unknown))

    peers: dict[str, Callable[[Array, Array, Array], Array]] = {
        "xgboost": boosted_trees,
        "forest": forest,
    }
    if len(known) <= SVR_MOST_ROWS:
        peers["svr"] = support_vectors
    features, queries = prepare.transform(columns), prepare.transform(new_columns)
    return {
        name: float(np.mean((peer(features, targets, queries) - answers) ** 2))
        for name, peer in peers.items()
        if only in (None, name)
    }

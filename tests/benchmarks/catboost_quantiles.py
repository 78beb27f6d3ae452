"""CatBoost's pinball loss on a split of the suite, in standard deviations of the target.

Each quantile has five models, as the suite's own CatBoost has: each stopped early on its fold.
"""

import importlib
import sys
from typing import Any

import numpy as np
from catboost import CatBoostRegressor
from sklearn.metrics import mean_pinball_loss
from sklearn.model_selection import KFold

QUANTILES = (0.05, 0.5, 0.95)


def pinball(split: Any, quantile: float) -> float:
    labels = [name for name in split.frame if split.frame[name].dtype.kind not in "fib"]
    known, unknown = (
        frame.fillna(dict.fromkeys(labels, "")) for frame in (split.frame, split.frame_test)
    )
    answers = []
    for fitted, watched in KFold(5).split(known):
        model = CatBoostRegressor(
            loss_function=f"Quantile:alpha={quantile}",
            iterations=3000,
            learning_rate=0.06,
            early_stopping_rounds=60,
            cat_features=labels,
            one_hot_max_size=12,
            thread_count=1,
            verbose=False,
            allow_writing_files=False,
        )
        model.fit(
            known.iloc[fitted], split.y[fitted], eval_set=(known.iloc[watched], split.y[watched])
        )
        answers.append(model.predict(unknown))
    return float(mean_pinball_loss(split.y_test, np.mean(answers, axis=0), alpha=quantile))


if __name__ == "__main__":
    suite, table, seed = sys.argv[1:]
    sys.path.insert(0, suite)
    rows = importlib.import_module("tables").load(table, int(seed))
    print(np.mean([pinball(rows, quantile) for quantile in QUANTILES]))

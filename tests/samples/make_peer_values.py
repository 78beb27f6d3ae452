"""Writes peer-values.json: what statsmodels and SciPy answer, for the tests to compare with.

It needs the peers that ./dev bench installs. Run it as build/python/bin/python THIS_FILE.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import scipy
import statsmodels
from scipy.stats import ttest_ind
from statsmodels.nonparametric.kernel_regression import KernelReg


def kernel_regression(random: np.random.Generator) -> dict[str, Any]:
    rows = np.round(random.normal([0, 50, -3], [1, 20, 0.1], (70, 3)), 3)
    targets = np.round(100 + 10 * np.sin(2 * rows[:, 0]) + rows[:, 1] / 4, 3)[:60]
    training, queries = rows[:60], rows[60:]
    fits = []
    for width in (0.15, 0.7, 4):
        # A width is in deviations of each feature.
        model = KernelReg(targets, training, "ccc", "lc", width * training.std(axis=0))
        fits.append({"width": width, "predictions": model.fit(queries)[0].tolist()})
    return {
        "training": np.column_stack([training, targets]).tolist(),
        "queries": queries.tolist(),
        "target_deviation": targets.std(),
        "fits": fits,
    }


def t_test(random: np.random.Generator, counts: tuple[int, int], gap: float) -> dict[str, Any]:
    first = np.round(random.normal(0.3, 0.05, counts[0]), 4)
    second = np.round(random.normal(0.3 + gap, 0.1, counts[1]), 4)
    test = ttest_ind(first, second)
    answer = {"t": test.statistic, "degrees_of_freedom": test.df, "p": test.pvalue}
    return {"first": first.tolist(), "second": second.tolist(), **answer}


def main() -> None:
    random = np.random.default_rng(1)
    cases = [((2, 2), 0.1), ((5, 9), -0.1), ((50, 50), 0), ((50, 47), 0.05), ((50, 50), 0.5)]
    values = {
        "versions": {"statsmodels": statsmodels.__version__, "scipy": scipy.__version__},
        "kernel_regression": kernel_regression(random),
        "t_tests": [t_test(random, counts, gap) for counts, gap in cases],
    }
    Path(__file__).with_name("peer-values.json").write_text(json.dumps(values) + "\n")


if __name__ == "__main__":
    main()

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import RegressorMixin
from sklearn.utils import column_or_1d

from kgp._estimator import SHARED_DOCS, KgpEstimator
from kgp._model import Floats
from kgp._table import checked_numbers


@dataclass(kw_only=True, repr=False, eq=False)
class KgpRegressor(RegressorMixin, KgpEstimator):  # type: ignore[misc]
    __doc__ = f"""Evolves a measure of how alike rows are, and predicts a number with it.

    Parameters
    ----------
    target_transform : {{"log", "log1p"}}, optional
        Fits the target's logarithm. Predictions are means, in the target's own units.
    target_range : str, optional
        "any", "positive", "non-negative", "count", "proportion" or "percentage". Answers stay
        inside it. None is the narrowest that y suggests.
    exposure : str, optional
        The name of a column of X that the target is in proportion to.
        It is no feature.{SHARED_DOCS}"""

    _task: ClassVar[str] = "regression"

    target_transform: str | None = None
    target_range: str | None = None
    exposure: str | None = None

    def _learn_targets(self, y: Any, roles: dict[str, Any]) -> None:
        for name in ("target_transform", "target_range", "exposure"):
            if (value := getattr(self, name)) is not None:
                roles[name] = value

    def _target_cells(self, y: Any) -> Floats:
        return np.asarray(column_or_1d(checked_numbers(y, "y"), warn=True))

    def _take_loaded(self, info: dict[str, Any]) -> None:
        if (transform := info["spec"]["table"].get("target_transform", "none")) != "none":
            self.target_transform = transform
        self.target_range = info["spec"]["table"].get("target_range")

    def predict(self, X: Any) -> Floats:
        """Each row's mean, in the target's units. NaN, with a warning, if there is none."""
        return self._fitted().predict(self._table(X), self._threads())[:, 0]

    def predict_interval(self, X: Any, level: float = 0.9) -> Floats:
        """The lower and upper ends, as two columns, that hold this share of new rows' targets.

        They are conformal intervals, so the share holds for rows like the training rows.
        `is_unusual` says which are not.
        """
        if not 0 < level < 1:
            raise ValueError(f"level is {level}, but must lie between 0 and 1, as 0.9 does")
        return self._fitted().bound(self._table(X), float(level), self._threads())[:, :2]

    def predict_quantiles(self, X: Any, quantiles: ArrayLike = (0.1, 0.5, 0.9)) -> Floats:
        """A column for each of these quantiles of the rows' predictive distributions."""
        at = np.atleast_1d(np.asarray(quantiles, dtype=float))
        if at.ndim != 1 or at.size == 0 or not ((at > 0) & (at < 1)).all():
            raise ValueError(f"quantiles is {quantiles!r}, but must be numbers between 0 and 1")
        return self._fitted().quantiles(self._table(X), at.tolist(), self._threads())

    def is_unusual(self, X: Any) -> NDArray[np.bool_]:
        """Whether each row is so unlike the training rows that its interval may not hold."""
        # The level plays no part in it, and any model has enough rows for this one.
        return self._fitted().bound(self._table(X), 0.5, self._threads())[:, 2] > 0

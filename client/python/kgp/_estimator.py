"""What the regressor and the classifier share."""

import copy
import numbers
import os
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.utils import check_consistent_length
from sklearn.utils.validation import validate_data

from kgp import _native
from kgp._contributions import contributions_of
from kgp._display import Formula, Report
from kgp._messages import warn
from kgp._model import Floats, Model
from kgp._search import HISTORY_COLUMNS, search
from kgp._table import (
    Table,
    checked,
    checked_numbers,
    for_scikit_learn,
    labels_read_as_gaps,
    own_names,
    trimmed,
)

SHARED_DOCS = """
    preset : str, default="auto"
        The method: "auto", "svm", "kernelgp1", "kernelgp2", "stdgp", "stdgp-all", "euclidean" or
        "mahalanobis". Classes take the first two. It fills in each parameter that is None.
    effort : {"quick", "normal", "thorough"}, optional
        How long "auto" searches.
    generations, population, islands : int, optional
        The most generations, the programs on each island, and the number of islands.
    time_limit : float or str, optional
        Bounds the whole fit, in seconds or as "5m". The model then depends on the machine's speed.
    kernel, predictor, measure : str, optional
        As kgp-client's flags. A measure is a program to fit as it is written, with no search.
    categorical : list of str or int, optional
        Columns to read as labels, by name or by position from 0, besides those of dtype category.
    spec : dict, optional
        Any other keys of the run's spec, as in {"tuning": {"blend": 1}}. The parameters win.
    random_state : int or RandomState, optional
        The seed. None is kgp's fixed default, so that a fit always repeats.
    n_jobs : int, optional
        The threads of a local fit and of predictions, which never change a result. None is
        OMP_NUM_THREADS if that is set, as it is under joblib, and otherwise every core.
    verbose : int, default=0
        Above 0, fit shows a progress bar.
    server : str, optional
        HOST:PORT of a kgp-server; or set KGP_SERVER. KGP_TOKEN and KGP_TLS_CA give access to it.

    Attributes
    ----------
    overview_, formula_, measure_, feature_importances_, history_, front_, info_
        See each.
    n_features_in_ : int
    feature_names_in_ : ndarray of str
        Only if the columns had names.
"""

# Each of these parameters is the flag of its name.
_FLAGS = (
    "effort",
    "generations",
    "population",
    "islands",
    "time_limit",
    "kernel",
    "predictor",
    "measure",
)


def _is_whole(value: object) -> bool:
    return isinstance(value, numbers.Integral) and not isinstance(value, bool)


def _default_names(count: int) -> list[str]:
    return [f"x{place}" for place in range(count)]


def _group_cells(groups: Any) -> Floats:
    # A tuple is one group, where a list would be a row of them.
    if any(isinstance(group, tuple) for group in groups):
        values: Any = list(groups)
    elif (values := np.ma.asarray(groups, dtype=object).squeeze()).ndim != 1:
        raise ValueError(f"groups has shape {np.shape(groups)}, but must have one column")
    codes, _ = pd.factorize(pd.Series(values))
    return np.where(codes >= 0, codes, np.nan)


# scikit-learn gives the repr, and compares estimators by identity.
@dataclass(kw_only=True, repr=False, eq=False)
class KgpEstimator(BaseEstimator, ABC):  # type: ignore[misc]
    _task: ClassVar[str]

    preset: str = "auto"
    effort: str | None = None
    generations: int | None = None
    population: int | None = None
    islands: int | None = None
    time_limit: float | str | None = None
    kernel: str | None = None
    predictor: str | None = None
    measure: str | None = None
    categorical: Sequence[str | int] | None = None
    spec: Mapping[str, Any] | None = None
    random_state: int | np.random.RandomState | None = None
    n_jobs: int | None = None
    verbose: int = 0
    server: str | None = None

    @abstractmethod
    def _learn_targets(self, y: Any, roles: dict[str, Any]) -> None:
        """Checks the targets of a fit, and adds their settings to the spec's table."""

    @abstractmethod
    def _target_cells(self, y: Any) -> NDArray[Any]: ...

    @abstractmethod
    def _take_loaded(self, info: dict[str, Any]) -> None:
        """Sets what a subclass knows after a fit, from a model file."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return getattr(self, "_model", None) is not None

    def fit(
        self,
        X: Any,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Searches for a model, and fits it.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_samples, n_features)
            Numbers, booleans, dates or labels. Any may be missing.
        y : array-like of shape (n_samples,)
        sample_weight : array-like of shape (n_samples,), optional
            How much each row counts, in the fit and in every error.
        groups : array-like of shape (n_samples,), optional
            Rows with equal values stay together in every split that the search makes.

        Raises
        ------
        ValueError
            For bad data or parameters, with kgp's own message.
        ConnectionError
            If the server cannot be reached, or refuses access.
        """
        # A fit that fails must not leave the old model behind the new columns.
        self._model: Model | None = None
        values = checked(X, self, least_rows=2)
        validate_data(self, for_scikit_learn(values), y, skip_check_array=True)
        names = own_names(values) or _default_names(self.n_features_in_)
        if "" in names or len(set(names)) < len(names):
            raise ValueError("each column of X needs a name of its own")
        table = Table(values, names)
        for place, labels in labels_read_as_gaps(values).items():
            message = f"in the column {names[place]!r}, kgp reads {labels} as missing. Rename them"
            warn("label-read-as-missing", message, names[place])

        spec = self._own_spec()
        roles = spec["table"]
        roles["categorical"] = [*roles.get("categorical", []), *self._categorical(table)]
        self._learn_targets(y, roles)
        if sample_weight is not None:
            weights = checked_numbers(sample_weight, "sample_weight")
            if weights.shape != (len(table),):
                raise ValueError(f"sample_weight has shape {weights.shape}, not {(len(table),)}")
            roles["weight"] = table.add("sample_weight", weights)
        if groups is not None:
            check_consistent_length(range(len(table)), groups)
            roles["group"] = table.add("groups", _group_cells(groups))
        target = getattr(y, "name", None)
        roles["target"] = self._add_targets(table, y, target if isinstance(target, str) else "")

        outcome = search(table, spec, self._flags(), self.server, self.verbose)
        self._names = names
        self._finds_by_name = False
        self._history = outcome.history
        self._model = Model(outcome.model)
        return self

    def _own_spec(self) -> dict[str, Any]:
        if not isinstance(self.spec, Mapping | None):
            raise ValueError(f"spec must be a dict, but is {self.spec!r}")
        spec = copy.deepcopy(dict(self.spec or {}))
        roles = spec.setdefault("table", {})
        if not isinstance(roles, dict):
            raise ValueError(f"spec's table must be a dict, but is {roles!r}")
        if isinstance(roles.get("categorical"), str):
            raise ValueError("spec's table.categorical must be a list")
        if spec.setdefault("task", self._task) != self._task or "target" in roles:
            raise ValueError("spec cannot set task or table.target: the class and y do")
        return spec

    def _add_targets(self, table: Table, y: Any, name: str) -> str:
        cells = self._target_cells(y)
        check_consistent_length(range(len(table)), cells)
        return table.add(trimmed(name) or "y", cells)

    def _categorical(self, table: Table) -> list[str]:
        if isinstance(self.categorical, str | numbers.Number):
            raise ValueError(f"categorical must be a list, but is {self.categorical!r}")
        places = table.categories()
        for column in () if self.categorical is None else self.categorical:
            if isinstance(column, str) and trimmed(column) in table.names:
                places.append(table.names.index(trimmed(column)))
            elif _is_whole(column) and 0 <= int(column) < len(table.names):
                places.append(int(column))
            else:
                raise ValueError(f"categorical has {column!r}, which is no name or position in X")
        return [table.names[place] for place in sorted(set(places))]

    def _threads(self) -> int:
        """Zero is one for each core."""
        if self.n_jobs is None:
            limit = os.environ.get("OMP_NUM_THREADS", "")
            return int(limit) if limit.isdecimal() else 0
        if not _is_whole(self.n_jobs):
            raise ValueError(f"n_jobs must be a whole number, but is {self.n_jobs!r}")
        return int(effective_n_jobs(self.n_jobs))

    def _flags(self) -> list[str]:
        settings = {name: getattr(self, name) for name in _FLAGS}
        # The default must not overrule a preset in the spec.
        settings["preset"] = None if self.preset == "auto" else self.preset
        settings["seed"] = self.random_state
        if isinstance(self.random_state, np.random.RandomState):
            settings["seed"] = self.random_state.randint(2**31)
        settings["threads"] = self._threads() or None
        given = {name: value for name, value in settings.items() if value is not None}
        return [f"--{name.replace('_', '-')}={value}" for name, value in given.items()]

    def _fitted(self) -> Model:
        model: Model | None = getattr(self, "_model", None)
        if model is None:
            raise NotFittedError(f"this {type(self).__name__} is not fitted yet. Call fit or load")
        return model

    def _table(self, X: Any) -> Table:
        self._fitted()
        values = checked(X, self)
        names = own_names(values) if self._finds_by_name else None
        # Names such as x0 may be the user's own, or stand for an array's columns.
        if not hasattr(self, "feature_names_in_") and set(self._names).isdisjoint(names or ()):
            names = None
        if names is None:
            validate_data(self, for_scikit_learn(values), reset=False, skip_check_array=True)
        return Table(values, names or self._names)

    @property
    def formula_(self) -> Formula:
        """The model as equations, in the table's names and units. `.latex` has them as LaTeX."""
        return self._fitted().formula

    @property
    def measure_(self) -> str:
        """The evolved program, exactly. The parameter `measure` takes it."""
        return str(self._fitted().facts["info"]["measure"])

    @property
    def feature_importances_(self) -> Floats:
        """Each column's share of how far predictions move when it takes another row's value."""
        shares = self._fitted().importances
        return np.array([shares.get(name, 0.0) for name in self._names])

    @property
    def history_(self) -> pd.DataFrame:
        """A row for each generation and island. A loaded file has only `best_nmse`."""
        self._fitted()
        return self._history.copy()

    @property
    def front_(self) -> pd.DataFrame:
        """Error against size: the finalists that no smaller program beat."""
        return pd.DataFrame(self._fitted().facts["front"], columns=["size", "nmse", "measure"])

    @property
    def info_(self) -> dict[str, Any]:
        """What `kgp-client info --json` gives: the reported errors, the baseline and the spec."""
        return dict(copy.deepcopy(self._fitted().facts["info"]))

    @property
    def overview_(self) -> str:
        """What matters to the model, in at most 40 lines, as `kgp-client explain` prints it."""
        return self._fitted().overview

    def contributions(self, X: Any) -> Any:
        """Splits each prediction among the columns of X, by Shapley values.

        Returns
        -------
        shap.Explanation, or kgp.Contributions if SHAP is not installed
            `base_values` and a row of `values` add up to the prediction. For two classes that is
            the log odds of the second. For more, a last axis has each one's against the rest.
        """
        return contributions_of(self._fitted(), self._table(X), self._threads(), self._order())

    def _order(self) -> list[int]:
        """The numbers of the model's classes, as `classes_` has them."""
        return []

    def compact(self, prototypes: int = _native.usual_prototypes) -> Self:
        """A copy that holds no training row, and at most this many prototypes in their place.

        Its `info_` has the reported error, raised by what a trial says is lost.
        """
        if not _is_whole(prototypes) or prototypes < 1:
            raise ValueError(f"prototypes must be a whole number from 1, but is {prototypes!r}")
        smaller = copy.copy(self)
        smaller._model = self._fitted().compact(int(prototypes))
        return smaller

    def kernel_matrix(self, X: Any, Y: Any = None) -> Floats:
        """The learned kernel between the rows of X and those of Y, or of X itself.

        It suits scikit-learn's kernel="precomputed". Only ridge and SVM models have one.
        """
        return self._fitted().kernel(self._table(X), None if Y is None else self._table(Y))

    def distance_matrix(self, X: Any, Y: Any = None) -> Floats:
        """The learned distance from the rows of X to those of Y, or of X itself.

        It suits metric="precomputed". A kernel gives the distance in its space of features. An
        evolved measure gives |t|, which need not be symmetric, finite, or zero for equal rows.
        """
        return self._fitted().distance(self._table(X), None if Y is None else self._table(Y))

    def report(self, X: Any = None, y: ArrayLike | None = None) -> Report:
        """The page of `kgp-client report`, with scores on these rows if they are given."""
        model = self._fitted()
        if (X is None) != (y is None):
            raise ValueError("report takes both X and y, or neither")
        if X is None:
            return model.report(None, self._threads())
        table, target = self._table(X), model.facts["info"]["target"]
        if target in table.names:
            raise ValueError(f"X has the target {target!r} as a column. Drop it")
        self._add_targets(table, y, target)
        return model.report(table, self._threads())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the model file that kgp-client reads, in place of any that is there.

        Unless it is compact, it holds the training rows, as a pickle does. Only its owner may
        read it.
        """
        _native.write_file(os.fsencode(path), self._fitted().data, is_private=True)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Opens a model file, from `save` or from kgp-client.

        It finds a frame's columns by name, in any order and among any others. Its parameters
        repeat the model's search.
        """
        try:
            model = Model(Path(path).read_bytes())
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None
        info = model.facts["info"]
        if ("classes" in info) != (cls._task == "classification"):
            other = "KgpClassifier" if "classes" in info else "KgpRegressor"
            raise ValueError(f"{path} is a model for {other}.load")
        spec = copy.deepcopy(info["spec"])
        # The other keys are about the training file, and not about X.
        table = spec.pop("table", {})
        kept = ("na", "standardise", "class_weights", "preprocessing", "keep_extreme_targets")
        spec["table"] = {key: table[key] for key in kept if table.get(key, []) != []}
        spec["table"] |= model.facts["choices"]
        self = cls(
            preset=spec.pop("preset", "auto"),
            random_state=spec.pop("seed", None),
            categorical=model.facts["categories"] or None,
            spec=spec,
        )
        self._names = model.facts["columns"]
        self._finds_by_name = True
        self._history = pd.DataFrame(model.facts["progress"], columns=HISTORY_COLUMNS)
        self._model = model
        self.n_features_in_ = len(self._names)
        if self._names != _default_names(len(self._names)):
            self.feature_names_in_ = np.array(self._names, dtype=object)
        self._take_loaded(info)
        return self

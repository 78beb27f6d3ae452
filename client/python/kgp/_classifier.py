from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar
from unicodedata import normalize

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils import check_array, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from kgp import _native
from kgp._estimator import SHARED_DOCS, KgpEstimator
from kgp._messages import warn
from kgp._model import Floats


def _numbers_among(labels: list[str]) -> set[float]:
    values = pd.to_numeric(pd.Series(labels, dtype=object), errors="coerce")
    return set(values.dropna().tolist())


def _labels_for(classes: NDArray[Any]) -> list[str]:
    """Their texts; in brackets, if kgp would take one for a gap, or two for the same."""
    texts = [str(each) for each in classes.tolist()]
    numerals = sum(len(_numbers_among([text])) for text in texts)
    are_plain = (
        all(text == text.strip() and not _native.is_missing(text) for text in texts)
        and len({normalize("NFKC", text).casefold() for text in texts}) == len(texts)
        and len(_numbers_among(texts)) == numerals
    )
    return texts if are_plain else [f"[{text}]" for text in texts]


def _classes_for(labels: list[str], are_texts: bool = False) -> NDArray[Any]:
    """As pandas would read a column of them, unless the model says that they are texts."""
    if are_texts:
        are_bracketed = all(label.startswith("[") and label.endswith("]") for label in labels)
        return np.array([label[1:-1] if are_bracketed else label for label in labels], dtype=object)
    if all(label.lower() in ("true", "false") for label in labels):
        return np.array([label.lower() == "true" for label in labels])
    if len(_numbers_among(labels)) == len(labels):
        return np.asarray(pd.to_numeric(pd.Series(labels, dtype=object)))
    return np.array(labels, dtype=object)


def _checked_labels(y: Any, warns: bool) -> NDArray[Any]:
    if np.ma.is_masked(y) or np.any(pd.isna(np.asarray(y, dtype=object))):
        raise ValueError("Input y contains NaN, or another missing label. Drop those rows")
    if isinstance(y, pd.Series | pd.DataFrame):
        # scikit-learn would turn pandas's own integers and booleans into floats.
        y = y.astype(object).infer_objects().to_numpy()
    values = check_array(y, ensure_2d=False, dtype=None, input_name="y")
    return np.asarray(column_or_1d(values, warn=warns))


@dataclass(kw_only=True, repr=False, eq=False)
class KgpClassifier(ClassifierMixin, KgpEstimator):  # type: ignore[misc]
    __doc__ = f"""Evolves kernels, and predicts classes with Gaussian processes and SVMs on them.

    Parameters
    ----------
    class_weight : "balanced" or dict, optional
        How much each class counts in `predict`. It leaves
        `predict_proba` as it is.{SHARED_DOCS}    classes_ : ndarray
        Sorted.
    """

    _task: ClassVar[str] = "classification"

    class_weight: str | Mapping[Any, float] | None = None

    def _learn_targets(self, y: Any, roles: dict[str, Any]) -> None:
        values = _checked_labels(y, warns=True)
        check_classification_targets(values)
        self.classes_ = np.unique(values)
        # What the model calls each of those.
        self._labels = _labels_for(self.classes_)
        roles.pop("text_classes", None)
        classes = self.classes_.tolist()
        if isinstance(classes[0], str) and _classes_for(self._labels).tolist() != classes:
            roles["text_classes"] = True
        if isinstance(self.class_weight, Mapping):
            weights = self.class_weight.items()
            roles["class_weights"] = [f"{self._label_of(each)}={w}" for each, w in weights]
        elif self.class_weight is not None:
            roles["class_weights"] = [str(self.class_weight)]
        if isinstance(roles.get("class_weights"), list):
            roles["class_weights"] = self._for_present_classes(roles["class_weights"])

    def _for_present_classes(self, entries: list[str]) -> list[str]:
        """A fold of a cross-validation may lack a rare class."""
        names = {label.casefold() for label in self._labels}
        numbers = _numbers_among(self._labels)
        kept, absent = [], []
        for entry in entries:
            label, equals, _ = str(entry).rpartition("=")
            if not equals or label.casefold() in names or numbers & _numbers_among([label]):
                kept.append(entry)
            else:
                absent.append(label)
        # If every class has its weight, the others can be no slip for one.
        if absent and len(kept) < len(names):
            warn("unknown-class", f"class_weight names {absent}, which y does not have")
        return kept

    def _take_loaded(self, info: dict[str, Any]) -> None:
        classes = _classes_for(info["classes"], info["spec"]["table"].get("text_classes", False))
        order = np.argsort(classes)
        self.classes_ = classes[order]
        self._labels = [info["classes"][place] for place in order]

    def _label_of(self, value: Any) -> str:
        classes = self.classes_.tolist()
        return self._labels[classes.index(value)] if value in classes else str(value)

    def _target_cells(self, y: Any) -> NDArray[Any]:
        codes, values = pd.factorize(_checked_labels(y, warns=False))
        labels = [self._label_of(value) for value in values.tolist()]
        return np.asarray(np.array(labels, dtype=object)[codes])

    def _places(self) -> NDArray[np.intp]:
        """Of the model's classes among classes_. It lacks any whose rows all had no weight."""
        labels = self._fitted().facts["info"]["classes"]
        return np.array([self._labels.index(label) for label in labels])

    def _order(self) -> list[int]:
        return list(np.argsort(self._places()).tolist())

    def predict(self, X: Any) -> NDArray[Any]:
        """Each row's likeliest class, under any class_weight; or None, with a warning."""
        numbers = self._fitted().predict(self._table(X), self._threads())[:, 0]
        gaps = np.isnan(numbers)
        classes = self.classes_[self._places()[np.nan_to_num(numbers).astype(int)]]
        return np.asarray(np.where(gaps, np.array(None), classes) if gaps.any() else classes)

    def predict_proba(self, X: Any) -> Floats:
        """Each row's probabilities, in the order of `classes_`."""
        answers = self._fitted().predict(self._table(X), self._threads())
        probabilities = np.zeros((len(answers), len(self.classes_)))
        probabilities[:, self._places()] = answers[:, 1:]
        return probabilities

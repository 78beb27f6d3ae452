"""Shapley values, in the form that SHAP's plots take."""

import importlib
import importlib.util
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kgp._model import Floats, Model
from kgp._table import Table


@dataclass(frozen=True)
class Contributions:
    """The parts of a `shap.Explanation`, for where SHAP is not installed.

    With more than two classes, the first three have a last axis with an entry for each.

    Attributes
    ----------
    values : ndarray of shape (n_samples, n_features)
    base_values : ndarray of shape (n_samples,)
    error_std : ndarray of shape (n_samples, n_features)
        A bound on each value's standard error from sampling. It is 0 where they are exact.
    data : ndarray of shape (n_samples, n_features)
    feature_names : list of str
    output_names : list of str or None
    """

    values: Floats
    base_values: Floats
    error_std: Floats
    data: NDArray[Any]
    feature_names: list[str]
    output_names: list[str] | None


def contributions_of(model: Model, table: Table, threads: int, classes: list[int]) -> Any:
    """`classes` has the numbers of the model's classes, in the order that is wanted."""
    answers = np.moveaxis(model.contribute(table, threads), 1, 2)
    has_one_score = len(classes) <= 2
    answers = answers[:, :, 0] if has_one_score else answers[:, :, classes]
    errors = answers[:, 1:2]
    if classes == [1, 0]:
        answers = -answers
    # A frame's names may differ from the model's in letter case.
    sources = model.facts["sources"]
    places = {name.casefold(): place for place, name in enumerate(sources, 2)}
    places |= {name: place for place, name in enumerate(sources, 2)}
    is_taken = set(sources).intersection(table.names)
    values = np.zeros((len(answers), len(table.names), *answers.shape[2:]))
    for column, name in enumerate(table.names):
        place = places.get(name, places.get(name.casefold()))
        if place is not None and (name in is_taken or sources[place - 2] not in is_taken):
            values[:, column] = answers[:, place]
    parts = Contributions(
        values=values,
        base_values=answers[:, 0],
        error_std=np.where(values == 0, 0, errors),
        data=table.cells(),
        feature_names=list(table.names),
        output_names=None
        if has_one_score
        else [model.facts["info"]["classes"][n] for n in classes],
    )
    if importlib.util.find_spec("shap") is None:
        return parts
    return importlib.import_module("shap").Explanation(**vars(parts))

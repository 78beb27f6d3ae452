"""Learns from a table what similar rows are, as scikit-learn estimators.

>>> from kgp import KgpRegressor
>>> model = KgpRegressor().fit(frame, y)
>>> model.predict(new), model.formula_, model.feature_importances_
"""

# A process gets one libstdc++, the first that is asked for. Under conda, SciPy needs NumPy's newer
# one, and the compiled module would ask for the system's.
import numpy  # noqa: F401

from kgp import _native, diagnostics
from kgp._classifier import KgpClassifier
from kgp._contributions import Contributions
from kgp._display import Formula, Report
from kgp._regressor import KgpRegressor
from kgp.diagnostics import KgpInputError, KgpWarning

__version__: str = _native.version
__all__ = [
    "Contributions",
    "Formula",
    "KgpClassifier",
    "KgpInputError",
    "KgpRegressor",
    "KgpWarning",
    "Report",
    "diagnostics",
]

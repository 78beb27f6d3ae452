"""A warning class for each of kgp's diagnostic codes: "target-leak" has TargetLeakWarning.

>>> warnings.filterwarnings("error", category=kgp.diagnostics.TargetLeakWarning)
"""

from kgp import _native


class KgpWarning(UserWarning):
    """Something about the data or the model that kgp-client would print as a warning."""

    code = ""
    # "info" for what only tells how the input was taken.
    severity = "warning"
    # The column and the position of the first row that it is about, if there are any.
    column: str | None = None
    row: int | None = None


class KgpInputError(ValueError):
    """Data or a setting that kgp refuses. It has the place of a bad cell."""

    column: str | None = None
    row: int | None = None


def _class_of(code: str, is_info: bool) -> type[KgpWarning]:
    name = "".join(word.capitalize() for word in code.split("-")) + "Warning"
    severity = "info" if is_info else "warning"
    return type(name, (KgpWarning,), {"code": code, "severity": severity, "__module__": __name__})


BY_CODE = {code: _class_of(code, is_info) for code, is_info in _native.diagnostic_is_info.items()}


def __getattr__(name: str) -> type[KgpWarning]:
    for each in BY_CODE.values():
        if each.__name__ == name:
            return each
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return ["BY_CODE", "KgpInputError", "KgpWarning", *(each.__name__ for each in BY_CODE.values())]

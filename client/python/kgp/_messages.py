"""kgp's warnings and errors, as Python has them."""

import inspect
import os
import warnings
from pathlib import Path
from typing import Any

from kgp import _native
from kgp.diagnostics import BY_CODE, KgpInputError, KgpWarning

PACKAGE = Path(__file__).parent


def client_environment() -> dict[str, str]:
    """With this, kgp-client writes each diagnostic as a line of JSON."""
    return {**os.environ, "KGP_DIAGNOSTICS": "json"}


def warn(code: str, message: str, column: str | None = None, row: int | None = None) -> None:
    """Points at the first caller outside this package."""
    warning = BY_CODE.get(code, KgpWarning)(message)
    warning.column, warning.row = column, row
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_code.co_filename.startswith(f"{PACKAGE}/"):
        frame, level = frame.f_back, level + 1
    warnings.warn(warning, stacklevel=level)


def _row_of(diagnostic: dict[str, Any]) -> int | None:
    row = (diagnostic["line"] or 0) - _native.first_line_of_frame
    return row if row >= 0 else None


def pass_on(diagnostic: dict[str, Any]) -> None:
    warn(diagnostic["code"], diagnostic["text"], diagnostic["column"], _row_of(diagnostic))


def refusal_of(diagnostic: dict[str, Any]) -> KgpInputError:
    error = KgpInputError(diagnostic["text"])
    error.column, error.row = diagnostic["column"], _row_of(diagnostic)
    return error


class ClientMessages:
    """Takes the lines of a kgp-client that has `client_environment`, and finds why it failed."""

    def __init__(self) -> None:
        self._error: dict[str, Any] | None = None
        self._other_lines: list[str] = []

    def add_diagnostic(self, diagnostic: dict[str, Any]) -> None:
        if diagnostic["severity"] == "error":
            self._error = diagnostic
        else:
            pass_on(diagnostic)

    def add_text(self, line: str) -> None:
        self._other_lines.append(line.removeprefix("kgp-client: "))

    def error_for(self, exit_status: int) -> BaseException:
        if exit_status == 130:
            return KeyboardInterrupt()
        # A bad flag, or a crash, comes as plain text.
        text = "\n".join(self._other_lines) or f"kgp-client ended with status {exit_status}"
        diagnostic = self._error or {"text": text, "column": None, "line": None}
        if exit_status == 2:
            return refusal_of(diagnostic)
        return (ConnectionError if exit_status == 3 else RuntimeError)(diagnostic["text"])

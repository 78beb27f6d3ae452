"""One run of kgp-client submit."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from tqdm.auto import tqdm

from _kgp_programs import path_of
from kgp._messages import ClientMessages, client_environment, warn
from kgp._table import CLIENT_WORDS, Table

HISTORY_COLUMNS = [
    "generation",
    "island",
    "best_nmse",
    "median_nmse",
    "mean_size",
    "diversity",
    "failures",
    "immigrants",
    "best_measure",
]
_PHASES = {
    "search": "Searching",
    "validate": "Validating",
    "retune": "Tuning",
    "solve": "Solving",
}
# The time left is the server's, since the phases go at different rates.
_BAR_FORMAT = "{l_bar}{bar}| [{elapsed}{postfix}]"
_STOP_SECONDS = 5


@dataclass
class Outcome:
    model: bytes
    history: pd.DataFrame


class _Listener:
    """Takes the client's lines: JSON from its stdout, and messages from its stderr."""

    def __init__(self, verbose: int) -> None:
        self.verbose = verbose
        self.bar: Any = None
        self.facts: dict[str, Any] = {}
        self.history: list[dict[str, Any]] = []
        self.messages = ClientMessages()

    def hear(self, line: str) -> None:
        if line.startswith('{"type":'):
            self._hear_event(json.loads(line))
        elif line.startswith(("Dashboard: ", "Lost the server")):
            if self.verbose:
                tqdm.write(line, sys.stderr)
        else:
            self.messages.add_text(line)

    def _hear_event(self, event: dict[str, Any]) -> None:
        match event["type"]:
            case "diagnostic":
                self.messages.add_diagnostic(event)
            case "data":
                for column in event["columns"]:
                    if column.get("left_out") in ("id", "free text", "unnamed"):
                        warn(
                            "column-left-out",
                            f"the column {column['name']!r} is left out ({column['left_out']}). "
                            "Drop it, or give it another name or the dtype category",
                            column["name"],
                        )
            case "waiting":
                warn("waiting", f"the run is waiting for {event['waiting_for']}")
            case "started" if self.verbose and self.bar is None:
                self.bar = tqdm(total=100, desc=_PHASES["search"], bar_format=_BAR_FORMAT)
            case "generation":
                self.history += [{"generation": event["generation"]} | i for i in event["islands"]]
                errors = [i["best_nmse"] for i in event["islands"] if i["best_nmse"] is not None]
                self.facts["best_nmse"] = min(errors, default=None)
            case "progress" if self.bar is not None:
                if event["seconds_left"] is not None:
                    self.facts["left"] = tqdm.format_interval(event["seconds_left"])
                self._show(_PHASES.get(event["phase"], event["phase"]), event["fraction"])
            case "result" if self.bar is not None:
                self.facts.pop("left", None)
                self._show("Done", 1)

    def _show(self, description: str, fraction: float) -> None:
        self.bar.n = int(100 * fraction)
        self.bar.set_postfix(self.facts, refresh=False)
        self.bar.set_description(description)

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()


def _plain(value: Any) -> Any:
    """NumPy's and pandas's values, as JSON takes them."""
    if not hasattr(value, "tolist"):
        raise ValueError(f"spec has {value!r}, which is no number, text, list or dict")
    return value.tolist()


def _end(client: subprocess.Popen[str]) -> None:
    """The second interrupt makes the client end its server and worker, and remove their state."""
    for _ in range(10 * _STOP_SECONDS):
        client.send_signal(signal.SIGINT)
        with contextlib.suppress(subprocess.TimeoutExpired, KeyboardInterrupt):
            client.communicate(timeout=0.1)
            return
    # Its children die with it.
    client.kill()
    client.wait()


def _stop_on_cluster(name: str, link: list[str]) -> None:
    with contextlib.suppress(subprocess.TimeoutExpired):
        command = [str(path_of("kgp-client")), "stop", name, *link]
        subprocess.run(command, capture_output=True, timeout=_STOP_SECONDS, check=False)


def search(
    table: Table, spec: Mapping[str, Any], flags: Sequence[str], server: str | None, verbose: int
) -> Outcome:
    """`spec` is a config. Whatever interrupts this also ends the run."""
    link = [] if server is None else [f"--server={server}"]
    name = f"python-{uuid.uuid4().hex[:12]}"
    with tempfile.TemporaryDirectory(prefix="kgp-python-") as folder, table.as_input() as data:
        config, model = Path(folder, "spec"), Path(folder, "model.kgp")
        listener = _Listener(verbose)
        config.write_text(json.dumps(spec, default=_plain), encoding="utf-8")
        command = [str(path_of("kgp-client")), "submit", *CLIENT_WORDS]
        command += [f"--config={config}", f"--out={model}"]
        command += ["--json", f"--name={name}", *link, *flags]
        client = subprocess.Popen(
            command,
            stdin=data,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            # The client then ends if Python is killed, as joblib kills its processes.
            env={**client_environment(), "KGP_END_WITH_PARENT": str(os.getpid())},
        )
        try:
            for line in client.stdout or ():
                listener.hear(line.rstrip("\n"))
            client.communicate()
            if client.returncode != 0:
                error = listener.messages.error_for(client.returncode)
                error.args = tuple(text.replace(str(config), "spec") for text in error.args)
                raise error
        except BaseException:
            was_cut_short = client.returncode in (None, 130)
            if client.returncode is None:
                _end(client)
            if was_cut_short and (link or os.environ.get("KGP_SERVER")):
                _stop_on_cluster(name, link)
            raise
        finally:
            listener.close()
        return Outcome(model.read_bytes(), pd.DataFrame(listener.history, columns=HISTORY_COLUMNS))

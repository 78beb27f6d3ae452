"""A fit's processes: their progress, their interruption, and a cluster in their place."""

import contextlib
import json
import os
import re
import signal
import subprocess
import sys
import time
import warnings
from pathlib import Path

import numpy as np
import pytest
from conftest import SCRIPTS

from kgp import KgpRegressor, KgpWarning

pytestmark = pytest.mark.filterwarnings("ignore::kgp.KgpWarning")
ENDLESS_FIT = """
import signal, sys, numpy, kgp
# A shell's background job starts with interrupts ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
# If the test goes wrong, this ends it.
signal.alarm(120)
X = numpy.random.default_rng(1).normal(size=(100, 3))
model = kgp.KgpRegressor(preset="kernelgp1", population=50, generations=100_000, verbose=1)
try:
    model.set_params(server=sys.argv[1] or None).fit(X, X[:, 0])
except KeyboardInterrupt:
    print("interrupted", flush=True)
    sys.stdin.read()
"""


@contextlib.contextmanager
def running(*command, **options):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("KGP_TOKEN", "secret")
    flags = ("--listen=127.0.0.1:0", "--metrics-listen=off")
    with running(SCRIPTS / "kgp-server", *flags) as process:
        address = re.search(r"listening on (\S+)", process.stderr.readline())[1]
        with running(SCRIPTS / "kgp-worker", "--server", address, "--threads=1"):
            yield address


def descendants(parent):
    children = [
        int(child)
        for listing in Path(f"/proc/{parent}/task").glob("*/children")
        for child in listing.read_text().split()
    ]
    return children + [each for child in children for each in descendants(child)]


def is_running(pid):
    """An orphan may stay a zombie, where nothing reaps it."""
    with contextlib.suppress(OSError):
        return "(zombie)" not in Path(f"/proc/{pid}/status").read_text()
    return False


@contextlib.contextmanager
def endless_fit(folder, server=""):
    command = (sys.executable, "-c", ENDLESS_FIT, server)
    with running(*command, env=os.environ | {"TMPDIR": str(folder)}, process_group=0) as python:
        next(line for line in python.stderr if "best_nmse" in line)
        yield python


# A terminal signals the whole group, and a notebook may signal Python alone.
@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_an_interrupt_leaves_no_process_and_no_file(send, tmp_path):
    with endless_fit(tmp_path) as python:
        started = descendants(python.pid)
        assert len(started) == 3
        send(python.pid, signal.SIGINT)
        assert python.stdout.readline() == "interrupted\n"
        assert [pid for pid in started if Path(f"/proc/{pid}").exists()] == []
        assert list(tmp_path.iterdir()) == []


def test_a_killed_python_leaves_no_process(tmp_path):
    with endless_fit(tmp_path) as python:
        started = descendants(python.pid)
    assert len(started) == 3
    deadline = time.monotonic() + 30
    while any(map(is_running, started)):
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_an_interrupt_stops_the_run_on_a_cluster(send, server, tmp_path, client):
    with endless_fit(tmp_path, server) as python:
        send(python.pid, signal.SIGINT)
        assert python.stdout.readline() == "interrupted\n"
        assert descendants(python.pid) == []
    assert json.loads(client("list", "--server", server, "--json"))["stop_reason"] == "stopped"


def test_an_interrupt_ends_a_long_prediction():
    X = np.random.default_rng(1).normal(size=(400_000, 2))
    model = KgpRegressor(preset="euclidean", spec={"width": 1}).fit(X[:20_000], X[:20_000, 0])
    calls = []

    # Python runs this between two of the native module's blocks.
    def interrupt(_, frame):
        if frame.f_code.co_name == "_natively":
            calls.append(frame)
        if len(calls) == 3:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            raise KeyboardInterrupt

    earlier = signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.01, 0.01)
    try:
        with pytest.raises(KeyboardInterrupt):
            model.predict(X)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, earlier)


def test_a_cluster_gives_the_same_model_and_needs_its_token(
    server, frame, price, brief, monkeypatch, client
):
    model = KgpRegressor(**brief, server=server).fit(frame, price)
    assert json.loads(client("list", "--server", server, "--json"))["state"] == "finished"
    local = KgpRegressor(**brief).fit(frame, price)
    assert np.array_equal(model.predict(frame), local.predict(frame))
    monkeypatch.setenv("KGP_TOKEN", "wrong")
    with pytest.raises(ConnectionError, match="token is wrong"):
        model.fit(frame, price)


def test_a_fit_that_has_no_worker_says_so(frame, price):
    server = running(SCRIPTS / "kgp-server", "--listen=unix:socket", "--metrics-listen=off")
    with server as process, warnings.catch_warnings():
        assert any("listening" in line for line in process.stderr)
        warnings.filterwarnings("error", "the run is waiting")
        with pytest.raises(KgpWarning, match="waiting for a worker"):
            KgpRegressor(server="unix:socket").fit(frame, price)


def test_only_verbose_draws_a_bar(frame, price, brief, capfd):
    KgpRegressor(**brief).fit(frame, price)
    assert capfd.readouterr() == ("", "")
    KgpRegressor(**brief, verbose=1).fit(frame, price)
    assert re.search(r"Done: 100%.*best_nmse", capfd.readouterr().err)

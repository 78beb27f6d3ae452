"""The logic of tests/benchmarks/, on made-up tables, with stand-ins for kgp and the peers."""

import importlib
import math
import random
import sys
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

import pandas as pd
import pytest

sys.path.append(str(Path(__file__).resolve().parents[1] / "benchmarks"))

import experiments
import suite
import suite_report
from harness import PROGRAMS
from journal import Journal, Measurement
from suite_report import Outcome, summary
from suite_tables import MeasurementError, Split, log_loss, make_split, nmse

# It predicts x, and gives each class a half. A file named "fault" makes it fail on a table that
# has a column of that fault's name.
CLIENT = """
import json, sys
from pathlib import Path

command, path, *rest = sys.argv[1:]
header, *rows = Path(path if command == "submit" else rest[0]).read_text().splitlines()
fault = Path("fault").read_text() if Path("fault").exists() else None
fault = fault if fault in header.split(",") else None
if command == "submit":
    with open("calls", "a") as calls:
        print("kgp", file=calls)
    if fault == "crash":
        sys.exit("out of memory")
    reason = "stopped" if fault == "signal" else "completed"
    print(json.dumps({"type": "result", "stop_reason": reason}))
else:
    assert "y" not in header.split(",")
    for row in rows[fault == "drop" :]:
        value = None if fault == "null" else float(row.split(",")[0])
        halves = {"no": 0.5, "yes": 0.5}
        print(json.dumps({"type": "prediction", "prediction": value, "probabilities": halves}))
"""
PEERS = """
import sys
from pathlib import Path

_, seed, _, peer, path = sys.argv[1:]
with open("calls", "a") as calls:
    print(peer, file=calls)
error, seconds = {"xgboost": (0.3, 2), "catboost": (0.4, 5), "linear": (0.125, 9)}[peer]
print(Path(path).stem, peer, seed, error, "", seconds, sep=",")
"""
RECORDED = {"xgboost": 0.5, "catboost": 0.25, "linear": 0.75}


class Bench:
    """A suite of three tables in the current folder."""

    def __init__(self, capsys: pytest.CaptureFixture[str]) -> None:
        self._capsys = capsys
        self.lines: dict[str, str] = {}
        self.output = ""
        Path("suite/tables").mkdir(parents=True)
        Path("suite/peers.py").write_text(PEERS)
        Path("suite/tables.py").touch()
        tables = {
            "insurance": ["x,crash,signal,drop,null,y", *(f"{x},,,,,{x + 1}" for x in range(10))],
            "ames": ["x,y", *(f"{x},{x + 2}" for x in range(10))],
            "titanic": ["x,y", *(f"{x},{'yes' if x % 2 else 'no'}" for x in range(10))],
        }
        results = ["table,peer,seed,error,wrong,seconds"]
        for name, lines in tables.items():
            Path(f"suite/tables/{name}.csv").write_text("\n".join(lines) + "\n")
            results += [f"{name},{peer},0,{error},,99" for peer, error in RECORDED.items()]
        Path("suite/results.csv").write_text("\n".join(results))
        Path("bin").mkdir()
        for name in PROGRAMS:
            Path("bin", name).write_text(f"#!{sys.executable} -IS\n{CLIENT}")
            Path("bin", name).chmod(0o755)

    def run(self, *options: str, status: int = 0) -> list[str]:
        """Returns what was fitted."""
        Path("calls").write_text("")
        assert suite.main([".", "--bin=bin", "--journal=journal", *options]) == status
        self.output = self._capsys.readouterr().out
        self.lines = {line.split(" ")[0]: line for line in self.output.splitlines()}
        return sorted(Path("calls").read_text().split())


@pytest.fixture
def bench(capsys: pytest.CaptureFixture[str]) -> Bench:
    return Bench(capsys)


def append(path: str, text: str) -> None:
    Path(path).write_text(Path(path).read_text() + text)


def split_of(training: list[str], test: list[str]) -> Split:
    return Split(Path(), 0, Path(), Path(), training, test)


def outcome(error: float, seconds: float = 1, rows: int = 100) -> Outcome:
    return Outcome(rows, Measurement(error, seconds), "peer", 1, 1, Measurement(1, 0.5))


def test_nmse_divides_by_the_population_variance_of_the_training_rows() -> None:
    assert nmse(split_of(["0", "4"], ["10", "30"]), [11, 27]) == (1 + 9) / 2 / 4


def test_log_loss_has_a_floor_and_counts_an_unknown_class() -> None:
    split = split_of(["a", "b"], ["a", "b", "c"])
    expected = (math.log(4) + 2 * math.log(1e6)) / 3
    rows = [{"a": 0.25, "b": 0.75}, {"a": 1, "b": 1e-12}, {"a": 0.5, "b": 0.5}]
    assert log_loss(split, rows) == pytest.approx(expected)


@pytest.mark.parametrize("values", [[0.5], [0.5, 0.5, 0.5], [0.5, None], [0.5, math.nan]])
def test_every_test_row_needs_one_finite_prediction(values: list[float | None]) -> None:
    with pytest.raises(MeasurementError):
        nmse(split_of(["0", "1"], ["0", "1"]), values)
    with pytest.raises(MeasurementError):
        log_loss(split_of(["a"], ["a", "a"]), [{"a": value} for value in values])


def test_a_split_has_the_rows_that_a_shuffled_frame_has() -> None:
    frame = pd.DataFrame({"x": [f'"{row}",' for row in range(25)], "y": range(25)})
    frame.to_csv("table.csv", index=False)
    order = list(range(25))
    random.Random(7).shuffle(order)
    split = make_split(Path("table.csv"), 7, Path())
    assert pd.read_csv(split.training).to_dict("list") == frame.iloc[order[:18]].to_dict("list")
    assert pd.read_csv(split.queries).to_dict("list") == {"x": list(frame.x[order[18:]])}
    assert split.test_targets == [str(row) for row in order[18:]]


@pytest.mark.parametrize("row", ['"two\nlines",1', "", "a\u2028b,1"])
def test_a_table_whose_lines_are_not_its_rows_is_refused(row: str) -> None:
    Path("table.csv").write_text(f"x,y\n{row}\nc,2\n", encoding="utf-8")
    with pytest.raises(MeasurementError, match="one whole row on each line"):
        make_split(Path("table.csv"), 0, Path())


def test_a_torn_line_costs_only_its_own_result() -> None:
    path = Path("journal")
    for name in "ab":
        Journal(path).recall({"name": name}, lambda: Measurement(1, 1))
    path.write_bytes(path.read_bytes()[:-9])
    assert Journal(path).recall({"name": "b"}, lambda: Measurement(2, 2)).error == 2
    kept = [Journal(path).recall({"name": name}, lambda: Measurement(3, 3)) for name in "ab"]
    assert kept == [Measurement(1, 1), Measurement(2, 2)]


def test_means_are_geometric_and_by_group() -> None:
    outcomes = {"ames": outcome(0.5, 2), "pol": outcome(8, 32, 9000), "titanic": outcome(2, 1)}
    numbers, classes, both, small = summary(outcomes)
    assert numbers.splitlines() == [
        "numbers, 2 of 9 tables:",
        "  error 2.000 of the best peer's, at most 8.000 (pol)",
        "  CPU 8.00 times the boosters'",
        "  over --generations 1: error 2.000, median 4.250, at most 8.000; CPU 16.00 times",
    ]
    assert classes.startswith("classes, 1 of 6 tables:\n  error 2.000")
    assert "3 of 15 tables" in both and "CPU 4.00 times the boosters'" in both
    assert small.startswith("those under 8,000 rows, 2 of 15 tables:\n  error 1.000")


def test_split_0_has_recorded_errors_and_measured_times(bench: Bench) -> None:
    assert bench.run("--tables", "titanic") == ["catboost", "kgp", "xgboost"]
    _, _, error, peer, peer_error, ratio, _, boosters, _ = bench.lines["titanic"].split()
    assert (error, peer, peer_error, ratio) == ("0.6931", "catboost", "0.25", "2.773")
    assert boosters == "7.0"


@pytest.mark.parametrize(("bounds", "status"), [((2.8, 99), 0), ((2.7, 99), 1), ((2.8, 0), 1)])
def test_a_whole_group_with_default_flags_must_hold_its_bounds(
    bench: Bench, monkeypatch: pytest.MonkeyPatch, bounds: tuple[float, float], status: int
) -> None:
    monkeypatch.setitem(suite_report.BOUNDS, "classes", bounds)
    bench.run("--tables", "titanic")
    monkeypatch.setitem(suite_report.GROUPS, "classes", ("titanic",))
    bench.run("--tables", "titanic", status=status)
    for other in ("--flags=--effort quick", "--split=100", "--threads=2"):
        bench.run("--tables", "titanic", other)


def test_another_split_measures_every_recorded_peer(bench: Bench) -> None:
    assert bench.run("--tables", "ames", "--split=100") == ["catboost", "kgp", "linear", "xgboost"]
    assert bench.lines["ames"].split()[3:5] == ["linear", "0.125"]


def test_a_run_goes_on_from_its_journal(bench: Bench) -> None:
    assert bench.run("--tables", "ames", "--peers-only") == ["catboost", "xgboost"]
    assert bench.run("--tables", "ames", "--flags=--generations 1") == ["kgp"]
    assert bench.run("--tables", "ames", "--evolution") == ["kgp"]
    first = bench.output
    assert bench.run("--tables", "ames", "--evolution") == []
    assert bench.output == first


def test_a_result_of_anything_else_is_not_reused(bench: Bench) -> None:
    bench.run("--tables", "ames")
    for name in PROGRAMS:
        append(f"bin/{name}", "# rebuilt\n")
        assert bench.run("--tables", "ames") == ["kgp"]
    assert bench.run("--tables", "ames", "--threads=2") == ["kgp"]
    for config in ("{}", '{"seed": 2}'):
        Path("config").write_text(config)
        assert bench.run("--tables", "ames", "--flags=--config=config") == ["kgp"]
    for script in ("peers", "tables"):
        append(f"suite/{script}.py", "# edited\n")
        assert bench.run("--tables", "ames") == ["catboost", "xgboost"]
    # Split 0 has this row among its test rows.
    table = Path("suite/tables/ames.csv")
    table.write_text(table.read_text().replace("6,8", "6,7"))
    assert bench.run("--tables", "ames") == ["catboost", "kgp", "xgboost"]
    assert "kgp" in bench.run("--tables", "ames", "--split=1")


@pytest.mark.parametrize("fault", ["crash", "signal", "drop", "null"])
def test_a_failed_fit_is_reported_and_tried_again(bench: Bench, fault: str) -> None:
    tables = ("--tables", "insurance", "ames", "titanic")
    Path("fault").write_text(fault)
    bench.run(*tables, status=1)
    assert "FAILED" in bench.lines["insurance"] and "FAILED" not in bench.lines["ames"]
    assert "numbers, 2 of 9 tables: no means, since insurance FAILED" in bench.output
    assert "numbers and classes, 3 of 15 tables: no means" in bench.output
    assert "classes, 1 of 6 tables:\n  error 2.773" in bench.output
    Path("fault").unlink()
    assert bench.run(*tables) == ["kgp"]


def test_a_failed_peer_fails_the_run(bench: Bench) -> None:
    Path("suite/peers.py").write_text("import absent_library")
    bench.run("--tables", "ames", status=1)
    assert "absent_library" in bench.output


def test_each_build_keeps_its_own_experiments(
    bench: Bench, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(experiments, "BIN", Path("bin"))
    before = experiments.kept_folder()
    assert experiments.kept_folder() == before
    append("bin/kgp-worker", "# rebuilt\n")
    assert experiments.kept_folder() != before


def script(name: str, monkeypatch: pytest.MonkeyPatch, **stand_ins: Any) -> ModuleType:
    """A benchmark that needs neither the peers' libraries nor the folder."""
    peers = SimpleNamespace(peer_errors=None, peer_error_rates=None)
    monkeypatch.setitem(sys.modules, "peers", peers)
    module = importlib.import_module(name)
    for key, value in ({"data_folder": lambda *_: Path()} | stand_ins).items():
        monkeypatch.setattr(module, key, value)
    return module


@pytest.mark.parametrize(("error", "seconds", "status"), [(0.9, 9, 0), (0.9, 11, 1), (1.1, 9, 1)])
def test_auto_speed_judges_one_effort_by_error_and_time(
    monkeypatch: pytest.MonkeyPatch, error: float, seconds: float, status: int
) -> None:
    efforts, clock = set(), iter(range(0, 10_000, 10))

    def submit(_training: str, *flags: str) -> dict[str, Any]:
        efforts.add(flags)
        return {"test": {"nmse": error}, "cpu_seconds": seconds}

    speed = script(
        "auto_speed",
        monkeypatch,
        submit=submit,
        keep_to_one_core=lambda: None,
        write_split=lambda *_: ("training", "test"),
        peer_errors=lambda *_, only: {only: 1.0},
        time=SimpleNamespace(process_time=lambda: next(clock)),
    )
    assert speed.main() == status
    assert len(efforts) == 1


@pytest.mark.parametrize(("wdbc", "status"), [(0.011, 0), (0.012, 1)])
def test_class_accuracy_gives_an_easy_table_its_full_weight(
    monkeypatch: pytest.MonkeyPatch, wdbc: float, status: int
) -> None:
    recorded = {"ionosphere": 0.1, "wdbc": 0.01, "vehicle": 0.2}
    accuracy = script(
        "class_accuracy",
        monkeypatch,
        error_rate=lambda table, _: (recorded | {"wdbc": wdbc})[table.stem],
        recorded_error=lambda _, name: recorded[name],
    )
    assert accuracy.main() == status

"""The cross-compiled build of ./dev test-arm64, under qemu-user."""

import json

import pytest
from support import SOURCE, json_lines, run

BUILD = SOURCE / "build/arm64"
QEMU = ("qemu-aarch64", "-L", BUILD / "root", "-cpu", "neoverse-n1")
CLIENT = (*QEMU, BUILD / "bin/kgp-client")
RIDES = SOURCE / "examples/rides.csv"
# The suites that run on every instruction set, and those of the arithmetic beside them.
SUITES = "On/*:Blas*:Cholesky*:IdleZips*:InstructionSets*:Lowering*:Random*:ScalarWalk*"


def predictions_of(client, model, table):
    lines = json_lines(run(*client, "predict", model, table, "--json").stdout, "prediction")
    assert lines
    return lines


def assert_predicts_alike(model, table):
    pairs = zip(
        predictions_of(CLIENT, model, table),
        predictions_of(["kgp-client"], model, table),
        strict=True,
    )
    for arm64, x86 in pairs:
        assert arm64["prediction"] == pytest.approx(x86["prediction"], rel=1e-4)


def test_neon_agrees_with_the_scalar_references(tmp_path):
    report = tmp_path / "report.json"
    run(*QEMU, BUILD / "tests/common_tests", f"--gtest_filter={SUITES}",
        f"--gtest_output=json:{report}")  # fmt: skip
    suites = json.loads(report.read_text())["testsuites"]
    on_neon = [test for suite in suites for test in suite["testsuite"] if "NEON" in test["name"]]
    assert len(on_neon) > 20
    assert {test["result"] for test in on_neon} == {"COMPLETED"}


def test_it_fits_the_example_table(start, tmp_path):
    # qemu does not follow a program into those that it starts, so this is no local run.
    link = ("--server", f"unix:{tmp_path}/socket")
    quiet = ("--metrics-listen", "off")
    start(*QEMU, BUILD / "bin/kgp-server", "--listen", link[1], *quiet).await_text("listening")
    start(*QEMU, BUILD / "bin/kgp-worker", *link, *quiet).await_text("NEON")
    model = tmp_path / "rides.kgp"
    done = run(*CLIENT, "submit", RIDES, *link, "--effort", "quick", "--test-fraction", "0.25",
               "--out", model, "--json")  # fmt: skip
    (result,) = json_lines(done.stdout, "result")
    assert result["test"]["nmse"] < 0.01
    assert_predicts_alike(model, RIDES)


@pytest.mark.parametrize(
    ("table", "flags"),
    [
        ("rides.csv", []),
        ("rides.csv", ["--preset", "kernelgp1", "--generations", "10"]),
        ("houses.csv", ["--na", "-1", "--target-transform", "log"]),
        ("customers.csv", []),
    ],
    ids=["auto", "measure", "typed-columns", "classes"],
)
def test_it_predicts_from_a_model_of_x86_64(table, flags, tmp_path):
    table = SOURCE / "examples" / table
    run("kgp-client", "submit", table, *flags, "--out", tmp_path / "m.kgp")
    assert_predicts_alike(tmp_path / "m.kgp", table)

"""The exports against kgp-client predict: the ONNX file in ONNX Runtime, and the Python file."""

import io
import itertools
import json
import os
import pty
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnxruntime
import pandas as pd
import pytest

CLIENT = Path(sys.executable).parent / "kgp-client"
SHARES = ["--interval", "0.8", "--quantiles", "0.05,0.5,0.9"]
BRIEF = ["--generations", "2", "--set", "tuning.full_evaluations=10"]
BRIEF += ["--set", "tuning.evaluations=5"]
DISTANCE = "(sum (plus (scale 0.2 (sqrgap (mix 0.5 value rank))) (scale 0.3 differ)))"
KERNEL = f"(decay {DISTANCE})"
RIDGE = ["--measure", f"(ridge 0.1 {KERNEL})"]


def table_of(rows, seed, days=900):
    """A column of each kind, with gaps. Its targets are of each range."""
    random = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "area": random.uniform(30, 200, rows),
            "town": random.choice(["Åre", 'the "old" one', "a,b", "York"], rows),
            "side": random.choice(["north", "south"], rows),
            "garden": random.random(rows) < 0.5,
            "sold": pd.Timestamp("2022-01-01")
            + pd.to_timedelta(random.integers(24 * days, size=rows), "h"),
        }
    )
    level = table.area / 100 + (table.town == "York") + table.sold.dt.hour / 24
    noise = random.normal(size=rows)
    years = random.uniform(0.5, 2, rows)
    targets = {
        "any": level - 2 + noise / 4,
        "positive": np.exp(level + noise / 3),
        "count": random.poisson(level),
        "proportion": np.clip(level / 2 - 0.4 + noise / 4, 0, 1),
        "claims": random.poisson(years * level / 3) * np.exp(noise / 2),
        "band": pd.cut(level + noise / 4, [-9, 1.5, 2.2, 9], labels=["low", "mid", "high"]),
        "years": years,
    }
    for step, column in enumerate(["area", "town", "sold"], 11):
        table.loc[table.index % step == 5, column] = None
    return table, pd.DataFrame(targets)


def queries_with_novelties():
    """Some lie past the training period, or far away, or have a label that is new."""
    table, targets = table_of(70, 2, days=1100)
    table.loc[0, "area"] = 5000
    table.loc[1, "town"] = "Leeds"
    table.loc[2, "side"] = "east"
    table.loc[3, "side"] = None
    table["years"] = targets.years
    table.loc[4:7, "years"] = [0, 0.01, 9, 2.5]
    return table


def fit(client, target, *flags, rows=260):
    table, targets = table_of(rows, 1)
    extra = ["years"] if "--exposure" in flags else []
    table.join(targets[[*extra, target]]).to_csv("t.csv", index=False)
    client("submit", "t.csv", "--target", target, "--out", "m.kgp", "--force", *flags)
    return targets[target]


def session_of(client, *flags, model="m.kgp"):
    client("export", model, "--out", "m.onnx", "--force", *flags)
    return onnxruntime.InferenceSession("m.onnx")


def facts_of(session):
    metadata = session.get_modelmeta().custom_metadata_map
    return {key: json.loads(text) for key, text in metadata.items()}


def run(session, table):
    feed = {}
    for column in session.get_inputs():
        values = table[column.name]
        if column.type == "tensor(string)":
            feed[column.name] = values.fillna("").to_numpy(object)
        elif values.dtype.kind == "M":
            feed[column.name] = ((values - pd.Timestamp(0)) / pd.Timedelta(days=1)).to_numpy()
        else:
            feed[column.name] = values.to_numpy(float)
    return session.run(None, feed)


def python_on(*words):
    return subprocess.run([sys.executable, "-B", "m.py", *words], capture_output=True, text=True)


def answers_of(client, table, flags, model):
    """Those of predict, and those of the Python export."""
    table.to_csv("new.csv", index=False)
    client("export", model, "--out", "m.py", "--force")
    texts = client("predict", model, "new.csv", *flags), python_on("new.csv", *flags).stdout
    own, python = (pd.read_csv(io.StringIO(text), skip_blank_lines=False) for text in texts)
    assert list(python) == list(own)
    assert len(own) == len(table)
    return own, python


def check_numbers(client, deviation, model="m.kgp", table=None):
    table = queries_with_novelties() if table is None else table
    own, python = answers_of(client, table, SHARES, model)
    onnx = np.column_stack(run(session_of(client, *SHARES, model=model), table))
    onnx[own.prediction.isna(), list(own).index("unusual")] = np.nan
    for exported in (onnx, python.to_numpy(float)):
        exported = pd.DataFrame(exported, columns=own.columns)
        np.testing.assert_array_equal(exported.unusual, own.unusual)
        np.testing.assert_allclose(exported, own, rtol=0, atol=1e-4 * deviation)
    (plain,) = run(session_of(client, model=model), table)
    np.testing.assert_allclose(plain, own.prediction, rtol=0, atol=1e-4 * deviation)
    return own


def check_classes(client, model="m.kgp"):
    table = queries_with_novelties()
    own, python = answers_of(client, table, ["--probabilities"], model)
    session = session_of(client, model=model)
    labels, probabilities = run(session, table)
    assert [f"p_{label}" for label in facts_of(session)["classes"]] == list(own)[1:]
    assert list(labels) == list(python.prediction) == list(own.prediction)
    assert own.prediction.nunique() > 1
    np.testing.assert_allclose(probabilities, own.iloc[:, 1:], rtol=0, atol=1e-6)
    np.testing.assert_allclose(python.iloc[:, 1:], own.iloc[:, 1:], rtol=0, atol=1e-6)


@pytest.mark.parametrize(
    ("target", "flags"),
    [
        ("any", BRIEF),
        ("any", [*BRIEF, "--time", "sold"]),
        ("positive", BRIEF),
        ("positive", [*RIDGE, "--target-transform", "log"]),
        ("count", BRIEF),
        ("count", [*RIDGE, "--target-transform", "log1p"]),
        ("count", [*RIDGE, "--exposure", "years"]),
        ("proportion", RIDGE),
        ("claims", [*BRIEF, "--exposure", "years"]),
    ],
)
def test_each_range_has_the_predictions_and_intervals_of_predict(client, target, flags):
    if "--time" in flags:
        table, targets = table_of(260, 1)
        table.join(targets[target]).dropna(subset="sold").to_csv("t.csv", index=False)
        client("submit", "t.csv", "--out", "m.kgp", *flags)
        deviation = targets[target].std()
    else:
        deviation = fit(client, target, *flags).std()
    own = check_numbers(client, deviation)
    assert 0 < own.unusual.sum() < len(own)


@pytest.mark.parametrize(
    "flags",
    [
        ["--predictor", "average", "--measure", DISTANCE],
        ["--predictor", "local-linear", "--measure", DISTANCE],
        ["--predictor", "local-linear", "--measure", DISTANCE, "--set", "exact_rows=100"],
        ["--measure", f"(warped-ridge 0.1 0.3 {KERNEL})", "--set", "exact_rows=100"],
        ["--measure", f"(warped-ridge 0.1 0.3 (or {KERNEL} (each (or (tent rank) match))))"],
        ["--measure", f"(ridge 0.1 (or {KERNEL} (and noise (dot (grow (total rank))))))"],
        ["--measure", "(ridge 0.1 (or same (power 2 (each (dot (squash 0.3 value))))))"],
        ["--measure", "(reduce (zip (filter x0 (lt a 1)) x) (add acc (absdiff a b)))"],
        ["--measure", "(tricube (mul 0.05 (reduce (zip x0 x) (add acc (sqrdiff a b)))))"],
        ["--preset", "euclidean"],
    ],
)
def test_each_predictor_matches(client, flags):
    check_numbers(client, fit(client, "any", *flags).std())


@pytest.mark.parametrize("scale", [0, 1e-60, 1e150])
def test_a_constant_tiny_or_huge_target_matches(client, scale):
    table, targets = table_of(120, 1)
    table = table[["area"]].dropna() * (scale or 1)
    table.assign(y=targets.positive * scale).to_csv("t.csv", index=False)
    client("submit", "t.csv", *RIDGE, "--out", "m.kgp")
    check_numbers(client, targets.positive.std() * scale, table=table * 1.1)


def test_a_table_with_fewer_rows_than_neighbours_matches(client):
    check_numbers(client, fit(client, "any", "--preset", "euclidean", rows=25).std())


@pytest.mark.parametrize(
    "flags",
    [
        RIDGE,
        BRIEF,
        ["--preset", "euclidean"],
        ["--measure", "(ridge 0.1 (each (tent rank)))"],
        ["--measure", "(ridge 0.1 (shift 0.03 (and (each (decay (sqrgap rank))) noise)))"],
    ],
)
def test_a_grid_of_rows_at_equal_distances_matches(client, flags):
    """Rounding must not decide which of them are neighbours, or whether an interval is widened."""
    grid = pd.DataFrame(itertools.product(range(4), repeat=4), columns=list("abcd"))
    target = np.exp((grid.a + grid.b * grid.c) / 9 + np.random.default_rng(1).normal(0, 0.3, 256))
    grid.assign(y=target).to_csv("t.csv", index=False)
    client("submit", "t.csv", "--out", "m.kgp", *flags)
    check_numbers(client, target.std(), table=pd.concat([grid, grid + 0.5], ignore_index=True))


@pytest.mark.parametrize(
    "flags", [BRIEF, ["--measure", f"(svm-balanced 1 {KERNEL})"], ["--kernel", "rbf"]]
)
def test_classes_have_the_labels_and_probabilities_of_predict(client, flags):
    fit(client, "band", *flags)
    check_classes(client)


@pytest.mark.parametrize(
    ("target", "flags"),
    [("positive", BRIEF), ("claims", [*BRIEF, "--exposure", "years"]), ("band", BRIEF)],
)
def test_a_compact_model_matches_and_holds_no_training_rows(client, target, flags):
    targets = fit(client, target, *flags, rows=400)
    client("compact", "m.kgp", "--out", "compact.kgp")
    if target == "band":
        check_classes(client, "compact.kgp")
    else:
        check_numbers(client, targets.std(), "compact.kgp")
    facts = facts_of(session_of(client, model="compact.kgp"))
    assert facts["training_rows"] == 0 < facts["prototypes"]
    assert "prototypes and no training rows." in Path("m.py").read_text().splitlines()[0]


def test_a_standard_gp_formula_needs_no_rows_and_no_other_columns(client):
    deviation = fit(client, "any", "--preset", "stdgp", "--measure", "(mul f0 (add f0 1))").std()
    session = session_of(client)
    assert [column.name for column in session.get_inputs()] == ["area"]
    assert session.get_modelmeta().description == "A kgp model. It holds no training rows."
    check_numbers(client, deviation)
    assert not runpy.run_path("m.py")["HOLDS_TRAINING_ROWS"]


def test_a_column_that_only_sets_the_noise_is_needed_only_for_intervals(client):
    random = np.random.default_rng(1)
    table = pd.DataFrame({"noisy": random.uniform(0.1, 10, 400), "x": random.normal(size=400)})
    target = 5 * table.x + table.noisy * random.normal(size=400)
    table.assign(y=target).to_csv("t.csv", index=False)
    measure = "(ridge 0.5 (each (gain [0 1] (dot value))))"
    client("submit", "t.csv", "--measure", measure, "--out", "m.kgp")
    check_numbers(client, target.std(), table=table[:50] * 1.01)
    assert list(facts_of(session_of(client))["inputs"]) == ["x"]
    assert list(facts_of(session_of(client, *SHARES))["inputs"]) == ["noisy", "x"]
    model = runpy.run_path("m.py")
    assert (model["COLUMNS"], model["INTERVAL_COLUMNS"]) == (["x"], ["x", "noisy"])
    np.testing.assert_allclose(model["predict"](table[["x"]]), run(session_of(client), table)[0])
    narrow, wide = np.diff(model["predict_interval"]([[0, 1], [0, 9]], 0.8))
    assert wide > 2 * narrow


def test_a_file_says_that_it_holds_training_rows_and_holds_no_ids(client):
    table, targets = table_of(80, 1)
    table["owner"] = [f"owner-{number}" for number in table.index]
    table.join(targets["any"]).to_csv("t.csv", index=False)
    client("submit", "t.csv", "--id", "owner", *RIDGE, "--out", "m.kgp")
    session = session_of(client, *SHARES)
    client("export", "m.kgp", "--out", "m.py")
    assert b"owner-7" in Path("m.kgp").read_bytes()
    for path in (Path("m.onnx"), Path("m.py")):
        assert b"It holds 80 training rows." in path.read_bytes()
        assert b"owner-" not in path.read_bytes()
        assert path.stat().st_mode & 0o777 == 0o600
    facts = facts_of(session)
    assert (facts["training_rows"], facts["prototypes"]) == (80, 0)
    assert (facts["interval"], facts["quantiles"]) == (0.8, [0.05, 0.5, 0.9])
    assert list(facts["inputs"]) == ["area", "town", "side", "garden", "sold"]
    assert facts["inputs"]["sold"].startswith("days since 1970")


def test_a_rows_answer_does_not_depend_on_its_batch(client):
    fit(client, "any", *RIDGE)
    session = session_of(client, *SHARES)
    table, _ = table_of(333, 3)
    whole = np.column_stack(run(session, table))
    for count in (0, 1, 2, 101):
        part = np.column_stack(run(session, table[:count]))
        np.testing.assert_allclose(part, whole[:count], rtol=0, atol=1e-9)


def test_a_row_that_predict_would_refuse_gets_no_answer(client):
    fit(client, "count", *RIDGE, "--exposure", "years")
    table = queries_with_novelties()[10:15].reset_index(drop=True)
    table.loc[0, "area"] = np.inf
    table.loc[1:3, "years"] = [np.nan, -1, np.inf]
    prediction, lower, _, unusual, _ = run(session_of(client, *SHARES), table)
    assert list(np.isnan(prediction)) == list(np.isnan(lower)) == [True] * 4 + [False]
    assert unusual[:4].all()


def test_names_stay_text_and_codes_for_gaps_are_known(client):
    names = {"area": "prediction", "town": "kgp/0", "side": "kgp//block/1"}
    table, targets = table_of(120, 1)
    table = table.fillna({"area": -999, "town": "unknown"}).rename(columns=names)
    table.join(targets["any"]).to_csv("t.csv", index=False)
    client("submit", "t.csv", *RIDGE, "--na=-999", "--na", "unknown", "--out", "m.kgp")
    table.to_csv("new.csv", index=False)
    session = session_of(client)
    assert [output.name for output in session.get_outputs()] == ["prediction_"]
    own = np.loadtxt(io.StringIO(client("predict", "m.kgp", "new.csv")), skiprows=1)
    np.testing.assert_allclose(run(session, table)[0], own, rtol=0, atol=1e-6)


@pytest.mark.parametrize("form", ["${:.2f}", "{:.1f}%", "{:.2f} EUR"])
def test_python_reads_an_exposure_with_a_unit(client, form):
    fit(client, "count", *RIDGE, "--exposure", "years")
    table = queries_with_novelties()
    table["years"] = table.years.map(form.format)
    own, python = answers_of(client, table, [], "m.kgp")
    np.testing.assert_allclose(python, own, rtol=1e-6)


def test_python_has_functions_for_intervals_and_refuses_what_it_cannot_vouch_for(client):
    fit(client, "any", *RIDGE, rows=80)
    table, _ = table_of(20, 2)
    own, _ = answers_of(client, table, SHARES, "m.kgp")
    model = runpy.run_path("m.py")
    np.testing.assert_allclose(model["predict_interval"](table, 0.8), own[["lower", "upper"]])
    np.testing.assert_allclose(model["predict_quantiles"](table, [0.9]), own[["q0.9"]])
    assert list(model["is_unusual"](table)) == list(own.unusual == 1)
    assert model["predict_quantiles"](table[:0], [0.1, 0.9]).shape == (0, 2)
    assert model["HOLDS_TRAINING_ROWS"]
    with pytest.raises(ValueError, match="is enough for a level of at most"):
        model["predict_interval"](table, 0.999)
    with pytest.raises(ValueError, match="90 is not between 0 and 1"):
        model["predict_quantiles"](table, [90])


def test_what_cannot_be_exported_is_refused(client):
    def refusal(*words, stdout=subprocess.PIPE):
        command = [CLIENT, "export", "m.kgp", *words]
        done = subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, text=True)
        assert done.returncode == 2
        return done.stderr

    fit(client, "any", *RIDGE, rows=80)
    assert "is enough for a level of at most" in refusal("--out", "m.onnx", "--interval", "0.999")
    assert "takes them when it runs" in refusal("--out", "m.py", "--interval", "0.9")
    terminal = pty.openpty()
    assert "cannot go to a terminal" in refusal("--format", "onnx", stdout=terminal[1])
    for end in terminal:
        os.close(end)
    fit(client, "band", "--kernel", "linear", "--cost", "1")
    assert "predicts classes" in refusal("--out", "m.onnx", "--quantiles", "0.5")
    assert not Path("m.onnx").exists()

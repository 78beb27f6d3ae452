"""kgp's SVM beside Debian's svm-train: the same solutions, and the time that each takes."""

import json
import re
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
from harness import BIN, data_folder, holds, output_of, submit
from numpy.typing import NDArray

HEART = "data/more/heart_scale"
TABLES = ["data/more/ionosphere.csv", "data/more/wdbc.csv"]
# kgp's flags, and svm-train's.
KERNELS = {
    "linear": ("", "-t 0"),
    "polynomial": ("--degree 3", "-t 1 -d 3 -g 1 -r 1"),
    "rbf": ("--gamma 0.05", "-t 2 -g 0.05"),
}
TIMED_ROWS = 20_000
# Features, noise, and the bound on kgp's time over svm-train's.
TIMED_CASES = ((8, 0.1, 0.5), (20, 0.5, 0.3), (40, 0.1, 0.2))
ROUNDS = 3
ON_ONE_CORE = ("taskset", "--cpu-list", "0")


def write_sparse(features: NDArray[np.float64], is_positive: NDArray[np.bool_], path: Path) -> Path:
    lines = (
        " ".join(["1" if label else "-1", *(f"{i}:{x:.6g}" for i, x in enumerate(row, 1))])
        for label, row in zip(is_positive, features, strict=True)
    )
    path.write_text("\n".join([*lines, ""]), encoding="utf-8")
    return path


def standardised(table: Path, scratch: Path) -> Path:
    frame = pd.read_csv(table)
    features, labels = frame.iloc[:, :-1].to_numpy(float), frame.iloc[:, -1].to_numpy()
    deviations = features.std(axis=0)
    scaled = (features - features.mean(axis=0)) / np.where(deviations > 0, deviations, 1)
    return write_sparse(scaled, labels == labels[0], scratch / table.stem)


def peer_objective(output: str) -> float:
    return float(re.findall(r"obj = (\S+),", output)[0])


def agrees(data: Path, kernel: str, cost: str) -> bool:
    own_flags, peer_flags = (flags.split() for flags in KERNELS[kernel])
    peer_model, peer_labels = data.with_suffix(".model"), data.with_suffix(".labels")
    theirs = peer_objective(
        output_of("svm-train", "-c", cost, "-e", "1e-6", *peer_flags, data, peer_model)
    )
    result = submit(
        data,
        "--kernel",
        kernel,
        "--cost",
        cost,
        "--tolerance",
        "1e-6",
        "--no-standardise",
        *own_flags,
    )
    output_of("svm-predict", data, peer_model, peer_labels)
    labels = output_of(BIN / "kgp-client", "predict", data.with_suffix(".kgp"), data).split()[1:]
    differing = int(np.sum(np.array(labels, float) != np.loadtxt(peer_labels)))
    what = (
        f"{data.name}, {kernel}, C {cost}: {differing} labels differ; relative gap in the objective"
    )
    # svm-train prints six decimals.
    gap = max(abs(result["dual_objective"] - theirs) - 5e-7, 0) / abs(theirs)
    return holds(what, gap, 1e-4) and differing == 0


def timed(*command: str | Path) -> tuple[float, str]:
    start = time.monotonic()
    output = output_of(*ON_ONE_CORE, *command)
    return time.monotonic() - start, output


def is_fast(features: int, noise: float, most: float, scratch: Path) -> bool:
    random = np.random.default_rng(features)
    rows = random.standard_normal((TIMED_ROWS, features))
    signal = np.sin(2 * rows[:, 0]) + rows[:, 1] * rows[:, 2] + rows[:, 3]
    data = write_sparse(
        rows, signal + noise * random.standard_normal(TIMED_ROWS) > 0, scratch / "timed"
    )
    own = (BIN / "kgp-client", "submit", data, "--json", "--out", scratch / "timed.kgp", "--force")
    own_flags = (
        f"--preset svm --cost 1 --gamma {1 / features} --no-standardise --cache-mib 100 --threads 1"
    )
    peer_flags = f"-c 1 -g {1 / features} -m 100 -e 0.001"
    own_times, peer_times = [], []
    for _ in range(ROUNDS):
        seconds, peer_output = timed(
            "svm-train", *peer_flags.split(), data, scratch / "timed.model"
        )
        peer_times.append(seconds)
        seconds, output = timed(*own, *own_flags.split())
        own_times.append(seconds)
    result = json.loads(output.splitlines()[-1])
    print(
        f"{features} features, {result['support_vectors']} support vectors: "
        f"svm-train {median(peer_times):.2f} s, kgp-client submit {median(own_times):.2f} s"
    )
    gap = abs(result["dual_objective"] / peer_objective(peer_output) - 1)
    return all(
        [
            holds("relative gap in the objective", gap, 1e-4),
            holds("kgp's time over svm-train's", median(own_times) / median(peer_times), most),
        ]
    )


def main() -> int:
    folder = data_folder(__doc__, HEART, *TABLES)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        heart = scratch / "heart_scale"
        heart.write_bytes((folder / HEART).read_bytes())
        files = [heart, *(standardised(folder / table, scratch) for table in TABLES)]
        met = [
            agrees(data, kernel, cost)
            for data in files
            for kernel in KERNELS
            for cost in ("1", "10")
        ]
        met += [is_fast(*case, scratch) for case in TIMED_CASES]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())

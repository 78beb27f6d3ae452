"""The error of the solver for large tables, over that of a factorisation of the same system."""

import re
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from harness import data_folder, holds, submit, write_split
from numpy.typing import NDArray
from scipy.linalg import cho_factor, cho_solve
from scipy.spatial.distance import cdist

TABLES = ("data/more/california.csv", "suite/tables/kin40k.csv")
# The first allows an exact solve of either table.
BUDGETS = (10_000, 20, 2)
BLOCK_ROWS = 2000

Matrix = NDArray[np.float64]


def tuned_program(training: Path, features: int) -> str:
    """A kernel between the Gaussian and the exponential, which a few lines of NumPy can repeat."""
    weights = " ".join(["0.1"] * features)
    start = f"(ridge 0.05 (gain 1 (decay (root 1 (sum (scale [{weights}] (sqrgap value)))))))"
    flags = ("--set", "retune=true", "--set", "solve_budget=0")
    program: str = submit(training, "--measure", start, *flags)["measure"]
    return program


def factorised_error(program: str, training: Path, test: Path) -> float:
    noise, gain, root, *weights = map(float, re.findall(r"(?<![a-z])\d[\d.e+-]*", program))
    known, unknown = (np.loadtxt(path, delimiter=",", skiprows=1) for path in (training, test))
    mean, deviation = known.mean(axis=0), known.std(axis=0)
    known, unknown = ((rows - mean) / deviation for rows in (known, unknown))

    def kernel(rows: Matrix) -> Matrix:
        values = np.empty((len(rows), len(known)))
        for first in range(0, len(rows), BLOCK_ROWS):
            block = slice(first, first + BLOCK_ROWS)
            squares = cdist(rows[block, :-1], known[:, :-1], "sqeuclidean", w=weights)
            values[block] = gain * np.exp(root - np.sqrt(squares + root**2))
        return values

    gram = kernel(known)
    gram[np.diag_indices_from(gram)] += noise
    # The transpose is in LAPACK's order, and so is not copied.
    coefficients = cho_solve(cho_factor(gram.T, overwrite_a=True), known[:, -1])
    del gram
    return float(np.mean((kernel(unknown) @ coefficients - unknown[:, -1]) ** 2))


def is_near_a_factorisation(table: Path, scratch: Path) -> bool:
    training, test = write_split(table, 0, scratch)
    # The factorisation here takes only numbers, with no gaps.
    for path in (training, test):
        pd.read_csv(path).select_dtypes("number").dropna().to_csv(path, index=False)
    program = tuned_program(training, training.read_text().partition("\n")[0].count(","))
    exact = factorised_error(program, training, test)
    print(f"{table.stem}: {program}\n  a factorisation: {exact:.5g}")
    ratios = []
    for budget in BUDGETS:
        flags = ("--set", f"solve_budget={budget}", "--set", "exact_rows=5000")
        run = submit(training, "--measure", program, "--test", test, "--target-range=any", *flags)
        ratios.append(run["test"]["nmse"] / exact)
        notes = [each["text"] for each in run["diagnostics"] if each["code"] == "approximate-fit"]
        way = re.findall(r"through ([^,]*(?:,\d[^,]*)*)", notes[0])[0] if notes else "iteration"
        print(f"  budget {budget}: {ratios[-1]:.4f} of it, in {run['cpu_seconds']:.0f} s, by {way}")
    return holds(f"{table.stem}, by iteration", ratios[0], 1.01, 0.99)


def main() -> int:
    folder = data_folder(__doc__, *TABLES)
    with tempfile.TemporaryDirectory() as scratch:
        met = [is_near_a_factorisation(folder / name, Path(scratch)) for name in TABLES]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())

"""The wheel, in roots that have Python and none of kgp's libraries."""

import shutil

import pytest
from roots import MAIN_JOB, inside, minimal_debian
from support import SOURCE, run

REQUIRED = ("python=3.12", "pip", "joblib", "numpy", "pandas", "scikit-learn", "tqdm")


@pytest.fixture(scope="module")
def wheel():
    return SOURCE / run("./dev", "wheel", cwd=SOURCE).stdout.splitlines()[-1]


@pytest.mark.parametrize("release", ["bookworm", "trixie"])
def test_it_installs_fits_reads_parquet_and_has_the_client(wheel, release, tmp_path):
    root = tmp_path / "root"
    run("cp", "--archive", minimal_debian(release), root)
    run("micromamba", "create", "-y", "--prefix", root / "python", "--relocate-prefix", "/python",
        "--override-channels", "--channel", "conda-forge", *REQUIRED)  # fmt: skip
    for file in wheel, SOURCE / "tests/samples/tables/houses.parquet", *SOURCE.glob("examples/*.*"):
        shutil.copy(file, root / "tmp")
    inside(root, f"/python/bin/python -m pip install --no-index {wheel.name}")

    script = (
        "export PATH=/python/bin:$PATH; python estimator.py; rm rides.kgp rides.html; EXAMPLES=."
        + MAIN_JOB
        + "kgp-client submit houses.parquet --effort quick --out houses.kgp\n"
        "kgp-client predict houses.kgp houses.parquet > from-parquet.csv\n"
    )
    assert "R²" in inside(root, script, user="nobody").stdout
    assert len((root / "tmp/predictions.csv").read_text().splitlines()) == 6
    assert len((root / "tmp/from-parquet.csv").read_text().splitlines()) == 61
    shutil.rmtree(root)

"""Both ways to install, each into a fresh environment outside the checkout."""

import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import kgp

SOURCE = Path(__file__).resolve().parents[2]
(WHEEL,) = (SOURCE / "build/dist").glob("*.whl")


def output_of(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


@pytest.mark.parametrize("source", [WHEEL, f"git+file://{SOURCE}"], ids=["wheel", "git"])
def test_a_fresh_environment_runs_the_example(source, tmp_path):
    # It sees the pinned libraries, but not the kgp of the environment that runs this test.
    output_of(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "fresh")
    python = "fresh/bin/python"
    assert subprocess.run([python, "-c", "import kgp"], capture_output=True).returncode == 1
    output_of(python, "-m", "pip", "install", "--no-index", "--no-build-isolation", source)
    # Nothing is imported before it here, as it is in the example.
    output_of(python, "-c", "import kgp")
    for name in "estimator.py", "rides.csv":
        shutil.copy(SOURCE / "examples" / name, tmp_path)
    scores = re.findall(r"^R².*: (\S+)$", output_of(python, "estimator.py"), re.MULTILINE)
    assert len(scores) == 2
    assert min(map(float, scores)) > 0.8
    assert "minutes" in output_of("fresh/bin/kgp-client", "info", "rides.kgp")


def test_the_wheel_has_the_programs_their_version_and_its_types():
    assert WHEEL.name.startswith(f"kgp-{kgp.__version__}-")
    wanted = {"py.typed", "_native.pyi", "bin/kgp-client", "bin/kgp-server", "bin/kgp-worker"}
    assert {f"kgp/{name}" for name in wanted} <= set(zipfile.ZipFile(WHEEL).namelist())


def test_the_wheel_reads_parquet_with_libraries_of_its_own(client):
    tables = SOURCE / "tests/samples/tables"
    client("submit", tables / "houses.parquet", "--effort", "quick", "--out", "m.kgp")
    predictions = client("predict", "m.kgp", tables / "houses.parquet")
    assert len(predictions.splitlines()) == 61
    assert predictions == client("predict", "m.kgp", tables / "houses.csv")
    folder = Path(kgp.__file__).parent
    loaded = re.findall(r"=> (\S+)", output_of("ldd", folder / "bin/kgp-parquet"))
    assert all(path.startswith((str(folder), "/lib/", "/usr/lib/")) for path in loaded), loaded


def test_the_docs_name_the_package_of_each_system_library():
    folder = Path(kgp.__file__).parent
    (module,) = folder.glob("_native*.so")

    def needed(file):
        return set(re.findall(r"NEEDED.*\[(.*)\]", output_of("readelf", "--dynamic", file)))

    # Other packages in the process bring their own.
    assert not any("grpc" in name or "blas" in name for name in needed(module))
    libraries = needed(module).union(*map(needed, (folder / "bin").iterdir()))
    libraries -= {own.name for own in (folder / "lib/kgp").iterdir()}
    owners = output_of("dpkg", "--search", *(f"*/x86_64-linux-gnu/*{name}" for name in libraries))
    packages = {line.split(":")[0] for line in owners.splitlines() if "diversion" not in line}
    documented = set(re.findall(r"\b(?:lib|zlib)[\w.+-]+", (SOURCE / "docs/python.md").read_text()))
    always_there = {"libc6", "libgcc-s1", "libstdc++6"}
    assert packages - always_there - documented == set()

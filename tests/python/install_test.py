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


def test_the_wheel_asks_of_the_system_only_what_ubuntu_22_04_has():
    assert re.search(r"-manylinux_2_3[45]_", WHEEL.name)
    site = Path(kgp.__file__).parents[1]
    programs = [*site.glob("kgp/bin/*"), *site.glob("kgp/_native*.so")]
    assert len(programs) == 5
    loaded = {Path(path) for path in re.findall(r"=> (.+) \(", output_of("ldd", *programs))}
    own = {path for path in loaded if site in path.parents}
    system = {path.name.split(".so")[0] for path in loaded - own}
    glibc = {"libc", "libdl", "libm", "libpthread", "libresolv", "librt"}
    assert system <= glibc | {"libgcc_s", "libstdc++", "libz"}
    # auditwheel does not see the Parquet reader.
    versions = re.findall(r"Name: GLIBC_2\.(\d+)", output_of("readelf", "-V", *programs, *own))
    assert max(map(int, versions)) <= 35


def test_the_module_takes_no_grpc_or_blas_from_other_packages():
    (module,) = Path(kgp.__file__).parent.glob("_native*.so")
    needed = re.findall(r"NEEDED.*\[(.*)\]", output_of("readelf", "--dynamic", module))
    assert not any("grpc" in name or "blas" in name for name in needed)


def test_the_wheel_has_the_licences_of_its_libraries():
    with zipfile.ZipFile(WHEEL) as wheel:
        names = "\n".join(wheel.namelist())
        (index,) = re.findall(r".*dist-info/licenses/README.txt", names)
        sources = wheel.read(index).decode()
    # Linked, linked through another, static, and only headers.
    for package in "libgrpc29", "libgnutls30", "libbsd-dev", "libeigen3-dev":
        assert f"/licenses/{package}" in names
        assert f"\n{package}" in sources
    assert re.search(r"kgp/lib/kgp/licenses/libarrow-.*/LICENSE", names)

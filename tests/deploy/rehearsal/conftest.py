"""Fresh Debian roots, and the last commit's image. The slow parts are cached in build/rehearsal."""

import json
import platform
import shutil
from pathlib import Path

import pytest
from containers import Engine, Image
from roots import CACHE, minimal_debian
from support import SOURCE, run


@pytest.fixture(scope="session")
def debian():
    """The release that this machine runs, and so the one that its package is for."""
    return minimal_debian(platform.freedesktop_os_release()["VERSION_CODENAME"])


@pytest.fixture(scope="session")
def checkout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkout")
    run("git", "clone", "--quiet", f"file://{SOURCE}", folder)
    return folder


@pytest.fixture(scope="session")
def image(debian, checkout):
    """Buildah follows the Dockerfile and .dockerignore in chroots, with that root as the base."""

    def buildah(*words):
        store = ("--root", CACHE / "store", "--runroot", CACHE / "run", "--storage-driver", "vfs")
        return run("buildah", *store, *words).stdout.strip()

    if "localhost/debootstrap" not in buildah("images"):
        base = buildah("from", "scratch")
        buildah("add", base, debian, "/")
        buildah("commit", "--rm", base, "localhost/debootstrap")
    if "localhost/micromamba" not in buildah("images"):
        tool = buildah("from", "scratch")
        buildah("add", tool, Path(shutil.which("micromamba")).resolve(), "/bin/micromamba")
        buildah("commit", "--rm", tool, "localhost/micromamba")
    # The build trusts the authorities that this machine adds, as for a mirror of conda-forge.
    authorities = "/usr/local/share/ca-certificates"
    (CACHE / "ccache").mkdir(exist_ok=True)
    buildah("build", "--isolation", "chroot", "--layers", "--pull-never", "--tag", "localhost/kgp",
            "--build-arg", "BASE=localhost/debootstrap", "--file", checkout / "deploy/Dockerfile",
            "--build-arg", "MICROMAMBA=localhost/micromamba",
            "--volume", f"{authorities}:{authorities}:ro",
            "--volume", f"{CACHE}/ccache:/ccache", checkout)  # fmt: skip
    config = json.loads(buildah("inspect", "--type", "image", "localhost/kgp"))["OCIv1"]["config"]
    container = buildah("from", "--pull-never", "localhost/kgp")
    yield Image(Path(buildah("mount", container)), config["User"])
    buildah("rm", container)


@pytest.fixture
def engine(image, tmp_path):
    with Engine(image, tmp_path) as running:
        yield running

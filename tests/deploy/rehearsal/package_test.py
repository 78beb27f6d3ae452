"""The Debian package and `cmake --install`, from a clone that is gone before they are used."""

import os
import shutil
from types import SimpleNamespace

import pytest
from guide import commands_with
from roots import CACHE, MAIN_JOB, inside
from support import SOURCE, run

# Presses Tab in a real zsh, which has to find the completion by itself.
ZSH_TAB = r"""
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell 'autoload -Uz compinit; compinit -D'
zpty -w shell $'kgp-client subm\t'
zpty -w shell 'exit'
zpty -r shell
"""

UNIT = """
[Unit]
SuccessAction=poweroff
FailureAction=poweroff
[Service]
Type=oneshot
ExecStart=/bin/sh -ex /rehearsal.sh
StandardOutput=file:/rehearsal.log
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    # Always in one place, so that ccache can help the next time.
    clone = CACHE / "clone"
    shutil.rmtree(clone, ignore_errors=True)
    run("git", "clone", "--quiet", f"file://{SOURCE}", clone)
    folder = tmp_path_factory.mktemp("built")
    package = clone / run("./dev", "package", cwd=clone).stdout.splitlines()[-1]
    run("cmake", "--install", "build/package", "--prefix", folder / "prefix", cwd=clone)
    shutil.copy(package, folder)
    shutil.rmtree(clone)

    variables = {"PATH": f"{folder}/prefix/bin:/usr/bin", "EXAMPLES": "prefix/share/kgp/examples"}
    run("sh", "-ec", MAIN_JOB, cwd=folder, env=variables)
    return SimpleNamespace(folder=folder, package=folder / package.name)


@pytest.fixture
def root(built, debian, tmp_path):
    """A fresh Debian with the package and what it depends on, and nothing else."""
    root = tmp_path / "root"
    run("cp", "--archive", debian, root)
    shutil.copy(built.package, root)
    install(root, f"/{built.package.name}")
    yield root
    shutil.rmtree(root)


def install(root, packages):
    inside(root, f"apt-get update && apt-get install -y --no-install-recommends {packages}")


def test_the_installed_build_does_the_main_job_and_has_the_protocol(built):
    assert len((built.folder / "predictions.csv").read_text().splitlines()) > 1
    include = built.folder / "prefix/include"
    run("protoc", "-I", include, "-o", os.devnull, *include.glob("kgp/v1/*_service.proto"))


def test_the_package_gives_a_plain_user_the_same_model_and_completion(built, root):
    inside(root, "EXAMPLES=/usr/share/kgp/examples" + MAIN_JOB, user="nobody")
    for name in "rides.kgp", "predictions.csv":
        assert (root / "tmp" / name).read_bytes() == (built.folder / name).read_bytes()
    assert "openblas-pthread/libopenblas" in inside(root, "ldd /usr/bin/kgp-worker").stdout

    install(root, "bash-completion fish zsh")
    bash = ". /usr/share/bash-completion/bash_completion; __load_completion kgp-client; complete -p"
    assert "_kgp_client kgp-client" in inside(root, f"bash -c '{bash}'").stdout
    assert "submit" in inside(root, "fish -c 'complete -C \"kgp-client subm\"'").stdout
    (root / "tab.zsh").write_text(ZSH_TAB)
    assert "DATA is required" in inside(root, "zsh -f /tab.zsh").stdout


def test_systemd_runs_the_units_a_backup_is_restored_and_a_purge_keeps_the_runs(root):
    install(root, "systemd")
    (root / "rehearsal.sh").write_text(
        'test -z "$(systemctl is-enabled kgp-server kgp-worker | grep -vx disabled)"\n'
        + commands_with("enable --now kgp-server").replace("sudo ", "")
        + "cd /tmp; EXAMPLES=/usr/share/kgp/examples"
        + MAIN_JOB
        + commands_with("sudo kgp-state backup").replace("sudo ", "")
        + 'run=$(kgp-client list --json | grep -Po \'"run": *"\\K[^"]+\'); kgp-client delete $run\n'
        + commands_with("sudo kgp-state restore").replace("sudo ", "")
        + "timeout 60 sh -c 'until kgp-client list; do sleep 1; done'\n"
        "kgp-client fetch $run --out again.kgp; cmp rides.kgp again.kgp\n"
        "server=$(systemctl show -P MainPID kgp-server)\n"
        "stat -c 'the server is run by %U' /proc/$server\n"
        "dpkg --purge kgp; test ! -e /proc/$server; echo 'rehearsal done'\n"
    )
    (root / "etc/systemd/system/rehearsal.service").write_text(UNIT)
    run("systemd-nspawn", "--directory", root, "--boot", "--private-network", "--register=no",
        "--keep-unit", "--console=passive", "--", "systemd.wants=rehearsal.service",
        timeout=300)  # fmt: skip
    log = (root / "rehearsal.log").read_text()
    for words in "finished", "the server is run by kgp", "\nrehearsal done\n":
        assert words in log, log
    assert (root / "var/lib/kgp/state/state.db").exists()

"""Minimal Debian roots, and commands inside them."""

import shutil

from support import SOURCE, run

CACHE = SOURCE / "build/rehearsal"

MAIN_JOB = """
kgp-client submit "$EXAMPLES/rides.csv" --target minutes --generations 2 --out rides.kgp
kgp-client predict rides.kgp "$EXAMPLES/new-rides.csv" > predictions.csv
kgp-client report rides.kgp --out rides.html
"""


def minimal_debian(release):
    """Tests work on copies of it."""
    root = CACHE / release
    if not root.exists():
        draft = CACHE / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        run("debootstrap", "--variant=minbase", release, draft)
        run("chroot", draft, "apt-get", "clean")
        draft.rename(root)
    return root


def inside(root, script, *, user="root"):
    command = ["bwrap", "--bind", root, "/", "--proc", "/proc", "--dev", "/dev", "--unshare-pid"]
    for path in "/etc/resolv.conf", "/etc/hosts":
        command += ["--ro-bind", path, path]
    command += ["--chdir", "/tmp", "runuser", "-u", user, "--", "sh", "-ec", script]
    variables = {"PATH": "/usr/sbin:/usr/bin", "DEBIAN_FRONTEND": "noninteractive"}
    return run(*command, env=variables)

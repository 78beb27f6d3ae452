"""Runs the manual's examples, and follows its links.

A page's ```console blocks are one shell session, and its ```python blocks one script that runs at
the end of that session. ```sh blocks are not run: they are for commands that need Docker, root or
a build. An example that starts a server names its address, as 127.0.0.1:PORT or localhost:PORT, and
each such port is replaced by a free one.

With MANUAL_OUTPUT=1, the output that a page shows must also occur, in order, in the real output.
There `...` stands for any lines or, within a line, for any text, such as a run's id or a time. That
check is off by default, because the last digits differ between processors.
"""

import contextlib
import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2]
PROGRAMS = Path(os.environ.get("PROGRAMS_FOLDER", SOURCE / "build/bin")).resolve()
README = SOURCE / "README.md"
PAGES = [README, *sorted((SOURCE / "docs").glob("*.md"))]
SESSION_SECONDS = 600

FENCED_BLOCK = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.DOTALL | re.MULTILINE)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.MULTILINE)
LOOPBACK_PORT = re.compile(r"(?:(?<=127\.0\.0\.1:)|(?<=localhost:))[1-9]\d*")


def read(page: Path) -> str:
    return page.read_text(encoding="utf-8")


def blocks(text: str, language: str) -> str:
    """Joins the fenced blocks of one language, without the indentation of their fences."""
    return "".join(
        re.sub(f"(?m)^{indent}", "", body)
        for indent, name, body in FENCED_BLOCK.findall(text)
        if name == language
    )


def with_free_ports(text: str) -> str:
    free = {}
    # All stay bound until the last is chosen, so that they differ.
    with contextlib.ExitStack() as sockets:
        for port in set(LOOPBACK_PORT.findall(text)):
            listener = sockets.enter_context(socket.socket())
            listener.bind(("127.0.0.1", 0))
            free[port] = str(listener.getsockname()[1])
    return LOOPBACK_PORT.sub(lambda port: free[port[0]], text)


def environment(home: Path) -> dict[str, str]:
    inherited = {
        name: value
        for name, value in os.environ.items()
        # A proxy would capture even loopback.
        if not name.startswith(("KGP_", "XDG_")) and not name.lower().endswith("_proxy")
    }
    return inherited | {
        "HOME": str(home),
        "XDG_STATE_HOME": str(home / ".local/state"),
        "PATH": f"{PROGRAMS}:{Path(sys.executable).parent}:{os.environ['PATH']}",
    }


def run_session(commands: list[str], scratch: Path) -> str:
    """Runs the commands in one shell, and gives what a terminal would show."""
    folder, home, log = scratch / "work", scratch / "home", scratch / "session.log"
    shutil.copytree(SOURCE / "examples", folder / "examples")
    home.mkdir()
    # By itself, errexit overlooks a failure on the left of &&.
    script = "".join(
        f"printf '$ %s\\n' {shlex.quote(command)}\n{command}\n(exit $?)\n" for command in commands
    )
    with log.open("ab") as output:
        shell = subprocess.Popen(
            ["bash", "-o", "errexit", "-o", "pipefail", "-c", script],
            cwd=folder,
            env=environment(home),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    try:
        with contextlib.suppress(subprocess.TimeoutExpired):
            shell.wait(SESSION_SECONDS)
    finally:
        # The shell leads a process group, which holds whatever the page left in the background.
        with contextlib.suppress(ProcessLookupError):
            os.killpg(shell.pid, signal.SIGKILL)
        status = shell.wait()
    transcript = log.read_text(encoding="utf-8", errors="replace")
    assert status == 0, f"the last command failed or hung:\n{transcript[-6000:]}"
    return transcript


def check_output(shown: str, transcript: str) -> None:
    """Runs of spaces count as one, since a table's padding follows its widest cell."""
    remaining = (" ".join(line.split()) for line in transcript.splitlines())
    for line in shown.splitlines():
        if line.strip() not in ("", "..."):
            pattern = ".*".join(map(re.escape, " ".join(line.split()).split("...")))
            is_printed = any(re.fullmatch(pattern, real) for real in remaining)
            assert is_printed, f"not printed, or not in this order:\n{line}\n\n{transcript}"


def headings(page: Path) -> list[str]:
    return re.findall(r"(?m)^#+ (.*)", FENCED_BLOCK.sub("", read(page)))


def anchors(page: Path) -> set[str]:
    """The anchors that GitHub gives a page's headings. It numbers those that repeat."""
    slugs = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings(page)]
    return {
        f"{slug}-{earlier}" if (earlier := slugs[:index].count(slug)) else slug
        for index, slug in enumerate(slugs)
    }


def links(page: Path) -> list[tuple[Path, str]]:
    """The file and the anchor, perhaps empty, of each relative link or image."""
    prose = re.sub(r"`[^`]*`", "", FENCED_BLOCK.sub("", read(page)))
    targets = re.findall(r'(?:\]\(|<img [^>]*?src=")([^\s)"]+)', prose)
    parts = (target.partition("#") for target in targets if not re.match(r"\w+:", target))
    return [((page.parent / file).resolve() if file else page, anchor) for file, _, anchor in parts]


def each_of(pages: list[Path]) -> pytest.MarkDecorator:
    return pytest.mark.parametrize("page", pages, ids=[page.stem for page in pages])


def pages_with(language: str) -> list[Path]:
    return [page for page in PAGES if blocks(read(page), language)]


@each_of(pages_with("console"))
def test_commands(page: Path, tmp_path: Path) -> None:
    shown = blocks(with_free_ports(read(page)), "console")
    assert shown.startswith("$ "), "a console block begins with a command"
    transcript = run_session(COMMAND.findall(shown), tmp_path)
    if os.environ.get("MANUAL_OUTPUT") == "1":
        check_output(shown, transcript)


@each_of(pages_with("python"))
def test_python(page: Path, tmp_path: Path) -> None:
    text = with_free_ports(read(page))
    script = tmp_path / "page.py"
    script.write_text(blocks(text, "python"), encoding="utf-8")
    commands = COMMAND.findall(blocks(text, "console"))
    # From standard input, so that the script can import what the commands wrote.
    last = f"{shlex.quote(sys.executable)} - < {shlex.quote(str(script))}"
    run_session([*commands, last], tmp_path)


@each_of(PAGES)
def test_opens_with_an_example(page: Path) -> None:
    opening = "\n".join(read(page).split("\n## ")[:2])
    assert blocks(opening, "console") or blocks(opening, "python")


@each_of([*PAGES, SOURCE / "CHANGELOG.md"])
def test_links(page: Path) -> None:
    broken = [
        f"{os.path.relpath(file, SOURCE)}#{anchor}".rstrip("#")
        for file, anchor in links(page)
        if not file.exists() or (anchor and file.suffix == ".md" and anchor not in anchors(file))
    ]
    assert not broken


def test_the_readme_lists_every_page() -> None:
    linked = {file for file, _ in links(README)}
    assert not [page.name for page in PAGES if page != README and page not in linked]

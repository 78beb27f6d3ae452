"""Draws boundaries.svg beside this file. It needs kgp-client on the PATH."""

import itertools
import json
import math
import random
import subprocess
import tempfile
from pathlib import Path

METHODS = {
    "--kernel linear": ["--kernel", "linear"],
    "--kernel polynomial": ["--kernel", "polynomial"],
    "--kernel rbf": ["--kernel", "rbf"],
    "auto": [],
}
# For a class's rows, and for the region in which it is predicted.
COLOURS = {"a": ("#2b5d97", "#d3e2f3"), "b": ("#c45f1b", "#fbe3cf"), "c": ("#23783f", "#d5eddc")}
SIDE = 200
GAP = 12
TITLE = 22

Row = tuple[float, float, str]


def example(count: int, seed: int) -> list[Row]:
    """A disc, and a wave that parts the rest. The borders are a little blurred."""
    draw = random.Random(seed)
    rows = []
    for _ in range(count):
        x, y = draw.random(), draw.random()
        u, v = draw.gauss(x, 0.015), draw.gauss(y, 0.015)
        side = "a" if v < 0.4 + 0.16 * math.sin(13 * u) else "b"
        rows.append((x, y, "c" if math.hypot(u - 0.6, v - 0.76) < 0.16 else side))
    return rows


def write(path: Path, rows: list[Row]) -> Path:
    path.write_text("x,y,class\n" + "".join(f"{x},{y},{c}\n" for x, y, c in rows), encoding="utf-8")
    return path


def client(*arguments: str | Path) -> list[str]:
    done = subprocess.run(["kgp-client", *arguments], check=True, capture_output=True, text=True)
    return done.stdout.splitlines()


def regions(labels: list[str]) -> str:
    """One path for each class, of the runs of pixels that it has in each line."""
    paths = dict.fromkeys(COLOURS, "")
    for line in range(SIDE):
        start = 0
        for label, run in itertools.groupby(labels[line * SIDE : (line + 1) * SIDE]):
            length = len(list(run))
            paths[label] += f"M{start} {line}h{length}v1h-{length}z"
            start += length
    return "".join(
        f'<path shape-rendering="crispEdges" fill="{COLOURS[label][1]}" d="{path}"/>'
        for label, path in paths.items()
    )


def main() -> None:
    rows = example(300, 1)
    steps = [(step + 0.5) / SIDE for step in range(SIDE)]
    dots = "".join(
        f'<circle cx="{x * SIDE:.0f}" cy="{(1 - y) * SIDE:.0f}" r="1.8" fill="{COLOURS[c][0]}"/>'
        for x, y, c in rows
    )
    panels = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        training, test = write(folder / "t.csv", rows), write(folder / "test.csv", example(5000, 2))
        grid = write(folder / "grid.csv", [(x, 1 - y, "") for y in steps for x in steps])
        for place, (title, flags) in enumerate(METHODS.items()):
            model = folder / f"{place}.kgp"
            lines = client("submit", training, "--test", test, "--out", model, "--json", *flags)
            accuracy = json.loads(lines[-1])["test"]["accuracy"]
            panels.append(
                f'<g transform="translate({GAP + place * (SIDE + GAP)} {TITLE})">'
                f'<text y="-7">{title}: {accuracy:.1%}</text>'
                f'{regions(client("predict", model, grid)[1:])}<use href="#rows"/></g>'
            )
    width, height = GAP + len(panels) * (SIDE + GAP), TITLE + SIDE + GAP
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}"',
        'font-family="sans-serif" font-size="13"><rect width="100%" height="100%" fill="white"/>',
        f'<defs><g id="rows">{dots}</g></defs>',
        *panels,
        "</svg>\n",
    ]
    Path(__file__).with_name("boundaries.svg").write_text("\n".join(parts), encoding="utf-8")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Takes the README's screenshot: screenshot.py target/release/subgram > assets/screenshot.svg"""

import sys
from collections.abc import Iterator
from html import escape
from itertools import groupby
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "benches"))
from terminal import RIGHT, Terminal  # noqa: E402

WIDTH, HEIGHT = 9.6, 19
COLOURS = {"00cdcd": "#5fd7d7", "00cd00": "#87d787", "cd0000": "#ff8787", "cd00cd": "#d787d7"}


def runs(terminal: Terminal) -> Iterator[str]:
    for y in range(terminal.screen.lines):
        cells = [(x, terminal.screen.buffer[y][x]) for x in range(terminal.screen.columns)]
        for (colour, bold, blank), run in groupby(cells, lambda c: (c[1].fg, c[1].bold, c[1].data == " ")):
            columns, shown = zip(*run)
            if not blank:
                places = " ".join(f"{(x + 1) * WIDTH:.1f}" for x in columns)
                style = f'fill="{COLOURS.get(colour, "#d0d0d0")}"' + ' font-weight="bold"' * bold
                text = escape("".join(cell.data for cell in shown))
                yield f'<text x="{places}" y="{(y + 1) * HEIGHT + 4}" {style}>{text}</text>'


def main() -> None:
    with Terminal([sys.argv[1], "--lesson", "pets"]) as terminal:
        terminal.wait_for("paused")
        terminal.send(RIGHT * 7)
        terminal.wait_for("heavy: the _ runs")
        terminal.wait_for("12 sentences")
        size = f'width="{82 * WIDTH:.0f}" height="{25 * HEIGHT}"'
        print(f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="DejaVu Sans Mono, Menlo, monospace" font-size="16">')
        print(f'<rect {size} rx="6" fill="#1c1c1c"/>', *runs(terminal), "</svg>", sep="\n")


if __name__ == "__main__":
    main()

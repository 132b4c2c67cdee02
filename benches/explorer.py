"""How long the explorer takes to start and to answer a key, in a pseudo-terminal of 160x50."""

from __future__ import annotations

import re
import time
from collections.abc import Callable
from pathlib import Path

from harness import ROW, Bench
from terminal import END, LEFT, Terminal

PRESSES = 300


def row(bench: Bench, name: str, seconds: float, most: float) -> None:
    bench.misses += seconds > most
    goal = f"at most {1000 * most:g} ms" + "  MISSED" * (seconds > most)
    print(ROW.format(name, f"{1000 * seconds:.1f} ms", "", "", goal), flush=True)


def slowest_in_100(press: Callable[[int], float]) -> float:
    return sorted(press(number) for number in range(PRESSES))[PRESSES * 99 // 100 - 1]


def move_focus(terminal: Terminal) -> Callable[[int], float]:
    """Tab moves the heavy border, which no work in the background does."""

    def focus(screen: str) -> str:
        found = re.search(r"┏━ (\w+)", screen)
        return f"{screen[: found.start()].count(chr(10))}{found[1]}" if found else ""

    def press(_: int) -> float:
        terminal.read(0)
        before = focus(terminal.text())
        terminal.send("\t")
        return terminal.wait(lambda screen: focus(screen) != before)

    return press


def step_back(terminal: Terminal) -> Callable[[int], float]:
    """Until the last frame that the step causes, so until every pane has caught up."""

    def press(_: int) -> float:
        terminal.send(LEFT)
        terminal.read(10)
        terminal.settle(0.12)
        return terminal.heard - terminal.sent

    return press


def explore(bench: Bench, *arguments: str | Path) -> Terminal:
    return Terminal([bench.subgram, *arguments], 160, 50)


def run(bench: Bench) -> None:
    starts = []
    for _ in range(10):
        with explore(bench) as terminal:
            starts.append(terminal.wait_for("New here?"))
    row(bench, "start screen, median of 10", sorted(starts)[5], 0.05)

    english = bench.workload("english", 100_000)
    with explore(bench, english) as terminal:
        terminal.wait_for("1 Learn")
        row(bench, "a key while 100,000 english samples play, p99", slowest_in_100(move_focus(terminal)), 0.016)

    with explore(bench, english, "--batch") as terminal:
        terminal.wait_for("substrings")
        terminal.settle(1)
        components = re.search(r"Components.* ([\d,]+) ", terminal.text().splitlines()[1].split("Grammar")[0])
        name = f"a key with {components and components[1]} components, p99"
        row(bench, name, slowest_in_100(move_focus(terminal)), 0.016)
        terminal.settle(1)
        before = terminal.processor_seconds()
        time.sleep(2)
        row(bench, "processor time in 2 idle seconds", terminal.processor_seconds() - before, 0)

    for corpus in getattr(bench.options, "corpus", None) or []:
        with explore(bench, corpus) as terminal:
            terminal.wait_for("1 Learn")
            terminal.send(END)
            terminal.wait_for("· done")
            terminal.settle(1)
            row(bench, f"a step back on {Path(corpus).name}, p99", slowest_in_100(step_back(terminal)), 0.1)

#!/usr/bin/env python3
"""How often `subgram suspects` finds one wrong answer: suspects.py SUBGRAM [TRIALS [NAME…]]

Each graph target is learned TRIALS times (default 3). Each time the oracle lies once, about a question chosen at
random among those of an honest run. A trial is a hit if that question is among the first three suspects.
"""

from __future__ import annotations

import json
import shlex
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).parent / "questions"))
from targets import TARGETS, parse  # noqa: E402

SHOWN = 3


@dataclass
class Trial:
    lie: int
    answers: int
    rank: int | None
    seconds: float

    @property
    def hit(self) -> bool:
        return self.rank is not None and self.rank <= SHOWN


def serve(name: str, lie: int) -> None:
    """The oracle. Question 0 is the check of the first sample."""
    for number, line in enumerate(sys.stdin):
        member = TARGETS[name].member(parse(json.loads(line))[0])
        print("yes" if member != (number == lie) else "no", flush=True)


def run(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def learn(subgram: str, name: str, lie: int, folder: Path) -> tuple[Path, list[str]]:
    """The session, as if a person had answered, and its questions."""
    samples, session = folder / f"{name}.dot", folder / f"{name}-{lie}.session"
    if not session.exists():
        samples.write_text("\n".join(graph.dot() for graph in TARGETS[name].train))
        oracle = shlex.join([sys.executable, __file__, "serve", name, str(lie)])
        run(subgram, "learn", samples, "--session", session, "--oracle-stream", oracle)
        session.write_text(session.read_text().replace('"by":"program"', '"by":"person"'))
    entries = map(json.loads, session.read_text().splitlines())
    return session, [entry["answer"]["text"] for entry in entries if "answer" in entry]


def one_line(subgram: str, graph: str, folder: Path) -> str:
    """A graph as subgram prints it in a list."""
    (folder / "any.grammar").write_text("S -> { a }")
    command = [subgram, "check", str(folder / "any.grammar"), "-"]
    verdict = subprocess.run(command, input=graph, stdout=subprocess.PIPE, text=True, check=False)
    return verdict.stdout.rstrip("\n").split("\t")[1]


def trial(subgram: str, name: str, lie: int, folder: Path) -> Trial:
    session, questions = learn(subgram, name, lie, folder)
    began = time.perf_counter()
    listed = run(subgram, "suspects", session, "--count", str(len(questions)))
    seconds = time.perf_counter() - began
    ranked = [line.split("\t")[1] for line in listed.splitlines()]
    wrong = one_line(subgram, questions[lie], folder)
    return Trial(lie, len(questions) - 1, ranked.index(wrong) + 1 if wrong in ranked else None, seconds)


def measure(subgram: str, count: int, names: list[str], folder: Path) -> None:
    trials: list[Trial] = []
    for name in names or TARGETS:
        honest = len(learn(subgram, name, -1, folder)[1])
        lies = Random(name).sample(range(1, honest), min(count, honest - 1))
        new = [trial(subgram, name, lie, folder) for lie in lies]
        trials += new
        cells = (f"{t.lie}/{t.answers}: rank {t.rank} in {t.seconds:.1f} s" for t in new)
        print(f"{name:16}", "   ".join(cells), flush=True)
    print(f"among the first {SHOWN}: {sum(t.hit for t in trials)} of {len(trials)}")


def main(args: list[str]) -> None:
    match args:
        case ["serve", name, lie]:
            serve(name, int(lie))
        case [subgram, *rest]:
            with tempfile.TemporaryDirectory() as folder:
                measure(subgram, int(rest[0]) if rest else 3, rest[1:], Path(folder))
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main(sys.argv[1:])

"""Learning string grammars, against strings/plain_baseline.rs on the same input."""

from __future__ import annotations

import argparse
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

from harness import BENCHES, Bench, Run

COUNTS = ("substrings", "components")
# The baseline's Algorithm 2 takes many minutes on a corpus of more bytes than this.
SLOW_CORPUS = 100_000


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--corpus", type=Path, action="append", default=[], help="sentences to learn from, one a line")


@dataclass
class Learners:
    """The two programs. All samples are split by words."""

    bench: Bench
    plain: Path

    def ours(self, path: Path, *options: object, repeat: int = 1) -> Run:
        return self.bench.measure(self.bench.subgram, "learn", path, "--tokens", "words", *options, repeat=repeat)

    def theirs(self, path: Path, *options: str, repeat: int = 1) -> Run:
        return self.bench.measure(self.plain, "stats", path, "--tokens", "words", *options, repeat=repeat)

    def every_verdict(self, path: Path, repeat: int) -> tuple[Run, dict[str, int]]:
        stats = self.bench.folder / "output" / "stats.json"
        run = self.ours(path, "--format", "summary", "--stats", stats, repeat=repeat)
        return run, json.loads(stats.read_text()) | counts(run)


def counts(run: Run) -> dict[str, int]:
    found: dict[str, int] = json.loads(run.stdout.read_text())
    return found


def agree(ours: dict[str, int], theirs: dict[str, int], *keys: str) -> None:
    if any(ours[key] != theirs[key] for key in keys):
        raise SystemExit(f"the results differ: {ours} and {theirs}")


def algorithm2(learners: Learners, name: str, path: Path, at_least: float) -> None:
    ours, stats = learners.every_verdict(path, repeat=5)
    if path.stat().st_size > SLOW_CORPUS and not learners.bench.options.slow:
        learners.bench.report(f"{name}: every verdict (--slow runs the peer)", ours)
        return
    theirs = learners.theirs(path)
    agree(stats, counts(theirs), "rebuilds", *COUNTS)
    learners.bench.compare(f"{name}: every verdict", ours, theirs, at_least)


def readable(learners: Learners, path: Path) -> None:
    ours, theirs = learners.ours(path, "--batch", repeat=3), learners.theirs(path, "--batch", repeat=3)
    grammar = ours.stdout.rename(ours.stdout.with_suffix(".cfg"))
    one_a_line = learners.bench.measure(learners.bench.subgram, "export", grammar, "--format", "raw")
    rules = sum(not line.startswith("#") for line in one_a_line.stdout.read_text().splitlines())
    learners.bench.compare(f"{path.stem}: {rules:,} readable rules, to Algorithm 1", ours, theirs, 0.2)


def scaling(learners: Learners, name: str) -> None:
    bench = learners.bench
    large, huge = bench.workload(name, 100_000), bench.workload(name, 1_000_000)
    theirs = learners.theirs(large, "--batch")
    every, stats = learners.every_verdict(large, repeat=1)
    bench.compare(f"{name} 100,000: every verdict, to Algorithm 1", every, theirs, 1)

    last = learners.ours(large, "--format", "summary", repeat=3)
    agree(counts(last), stats, *COUNTS)
    goal, met = "at least 5x", theirs.cpu >= 5 * last.cpu
    if name == "english":
        goal, met = f"{goal}, in a quarter of the memory", met and theirs.megabytes >= 4 * last.megabytes
    bench.report(f"{name} 100,000: last grammar, to Algorithm 1", last, theirs, goal, met)

    tenfold = learners.ours(huge, "--format", "summary", repeat=3)
    goal = f"{tenfold.cpu / last.cpu:.1f} times 100,000; at most 15, in 1 GB"
    met = tenfold.cpu <= 15 * last.cpu and tenfold.megabytes * 2**20 <= 1e9
    bench.report(f"{name} 1,000,000: last grammar", tenfold, None, goal, met)
    bench.report(f"{name} 100,000: readable grammar", learners.ours(large))
    if bench.options.slow:
        bench.report(f"{name} 1,000,000: readable grammar", learners.ours(huge))
        bench.report(f"{name} 1,000,000: components", bench.measure(bench.subgram, "components", huge))


def run(bench: Bench) -> None:
    learners = Learners(bench, bench.folder / "plain_baseline")
    source = BENCHES / "strings" / "plain_baseline.rs"
    subprocess.run(["rustc", "-O", "--edition", "2021", source, "-o", learners.plain], check=True)
    for path in bench.options.corpus:
        algorithm2(learners, path.stem, path, 200)
        readable(learners, path)
    for name in ("english", "logs"):
        algorithm2(learners, f"{name} 1,000", bench.workload(name, 1_000), 500)
        scaling(learners, name)
    for name, count in [("anbn", 10_000), ("arith", 10_000), ("random", 10_000), ("long", 10), ("nested", 100)]:
        command = [bench.subgram, "learn", bench.workload(name, count)]
        bench.report(f"{name} {count:,}: readable grammar", bench.measure(*command))

"""The guided graph learner's longest wait between two questions, and the pace of replaying a session.

Run as a script, this is the oracle: `pauses.py TARGET LOG` answers for a target of questions/targets.py, and writes
how long it waited for each question.
"""

from __future__ import annotations

import json
import shlex
import sys
import time
from pathlib import Path
from random import Random

from harness import Bench
from questions.targets import TARGETS, Graph, Target, parse

SAMPLES, EDGES = 50, 30


def serve(target: Target, log: Path) -> None:
    waits, answered = [], None
    for line in sys.stdin:
        waits += [time.perf_counter() - answered] if answered else []
        log.write_text(json.dumps(waits))
        print("yes" if target.member(parse(json.loads(line))[0]) else "no", flush=True)
        answered = time.perf_counter()


def large_samples(target: Target, rng: Random) -> list[Graph]:
    drawn = (target.draw(rng, EDGES) for _ in range(100 * SAMPLES))
    return [graph for graph, _ in zip(filter(target.member, drawn), range(SAMPLES))]


def interview(bench: Bench, name: str, samples: list[Graph], most: float) -> None:
    path = bench.write("samples.dot", "\n".join(graph.dot() for graph in samples))
    log, session = bench.write("waits.json", "[]"), bench.write("session", "")
    session.unlink()
    learn = bench.subgram, "learn", "--session", session
    ours = bench.measure(*learn, path, "--oracle-stream", shlex.join([sys.executable, __file__, name, str(log)]))
    # The first question only tests the oracle, so the first wait is the search for a first grammar.
    first, *waits = json.loads(log.read_text())
    longest, pace = max(waits, default=0), (len(waits) + 2) / bench.measure(*learn).cpu
    goal = f"first {first:.2f} s, then at most {longest:.2f} s of {most:g}; replays {pace:.0f} answers a second"
    bench.report(f"{name}, {len(samples)} samples", ours, None, goal, longest <= most)


def run(bench: Bench) -> None:
    for name, target in TARGETS.items():
        interview(bench, name, target.train, 0.1)
    for name, target in TARGETS.items():
        interview(bench, name, large_samples(target, Random(bench.options.seed)), 1)


if __name__ == "__main__":
    serve(TARGETS[sys.argv[1]], Path(sys.argv[2]))

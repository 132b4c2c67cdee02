"""Inputs past each stated limit, under a cap on memory and time. Each must be refused quickly, by name."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from itertools import combinations
from pathlib import Path
from random import Random

from harness import Bench

# The caps, in KiB of address space and in seconds.
MOST_MEMORY, MOST_SECONDS = 4_000_000, 60

# A title, words that the message must hold once its commas are left out, and the command line.
Case = tuple[str, str, list[object]]


def graph(edges: Iterable[tuple[int, int]]) -> str:
    return "graph {\n" + "".join(f"{a} -- {b};\n" for a, b in edges) + "}\n"


def path(edges: int) -> str:
    return graph((at, at + 1) for at in range(edges))


def star(edges: int) -> str:
    return graph((0, leaf) for leaf in range(1, edges + 1))


def doubling(first: str, last: str, depth: int) -> str:
    """A grammar whose one member has 2^depth parts. `first` is a rule with {n} for its head and {m} for the next."""
    return "\n".join([*(first.format(n=n, m=n + 1) for n in range(depth)), last.format(n=depth)])


def reading(bench: Bench) -> Iterator[Case]:
    def learn(name: str, text: str) -> list[object]:
        return ["learn", bench.write(name, text)]

    huge = bench.write("huge.txt", "")
    os.truncate(huge, 513 << 20)
    yield "a file of 513 MiB", "512 MiB", ["learn", huge]
    yield "21 million samples", "20000000", learn("many.txt", "a\n" * 21_000_000)
    yield "a graph of 1.1 million edges", "1000000", learn("long.dot", path(1_100_000))
    yield "21 million vertices and edges in all", "20000000", learn("many.smi", ("C" * 1_000 + "\n") * 10_600)
    yield "DOT nested 100,000 deep", "1000", learn("deep.dot", "graph " + "{" * 100_000 + "}" * 100_000)
    yield "SMILES nested 100,000 deep", "1000", learn("deep.smi", "C(" * 100_000 + "C" + ")" * 100_000)
    yield "PENMAN nested 100,000 deep", "1000", learn("deep.amr", "".join(f"(v{n} / a :r " for n in range(100_000)))
    yield "a million records that cannot be read", "10000", [*learn("bad.smi", "C1CC\n" * 1_000_000), "--skip-bad"]


def strings(bench: Bench) -> Iterator[Case]:
    rng = Random(bench.options.seed)

    def noise(count: int, length: int) -> Path:
        return bench.write("noise.txt", "".join(rng.randbytes(length // 2).hex() + "\n" for _ in range(count)))

    yield "a sample of 10 million tokens", "4000", ["learn", noise(1, 10_000_000)]
    yield "31 million tokens", "30 million", ["learn", noise(310_000, 100)]
    yield "8 billion substrings", "2.1 billion", ["learn", noise(1_000, 4_000)]
    yield "a raw grammar of 10 billion rules", "20 million", ["learn", noise(1, 4_000), "--format", "raw"]
    yield "a raw grammar of 4 million heads", "20 million", ["learn", noise(200, 200), "--format", "raw"]
    empty = bench.write("g.cfg", "S -> 'a' N0\n" + doubling("N{n} -> N{m} N{m}", "N{n} ->", 40))
    yield "a derivation of 2^40 steps", "10000000", ["check", empty, bench.write("a.txt", "a"), "--explain"]
    vast = bench.write("g.cfg", doubling("N{n} -> N{m} N{m}", "N{n} -> 'a'", 40))
    yield "a member of 2^40 tokens", "512 MiB", ["generate", vast]


def graphs(bench: Bench) -> Iterator[Case]:
    def learn(text: str, *options: object) -> list[object]:
        return ["learn", bench.write("samples.dot", text), *options]

    trees = "S -> { T(a) }  T(a) -> { } | { a -- b; T(a); T(b) }"
    yield "a sample of 100,000 edges", "256", learn(path(100_000))
    yield "a sample of degree 17", "16", learn(star(17))
    yield "--rank 5", "4", learn(path(3), "--rank", 5)
    yield "a clique of 16", "rank 4", learn(graph(combinations(range(16), 2)))
    grid = [(at, at + step) for at in range(121) for step in (1, 11) if at + step < 121 and (step > 1 or at % 11 < 10)]
    yield "an 11 x 11 grid", "rank 4", learn(graph(grid))
    yield "a path of 250 at rank 4", "150000 cuts", learn(path(250), "--rank", 4)
    yield "100 separate edges", "40", learn(graph((2 * at, 2 * at + 1) for at in range(100)))
    marked = "".join(path(200).replace("{", f"{{ 0 [label={number}];") for number in range(100))
    yield "100 paths of 200 edges, each with a new label", "1000 MB", learn(marked)
    yield "a guided sample of 255 edges", "250", learn(path(255), "--learner", "guided")
    oracle = "--learner", "exhaustive", "--oracle-grammar", bench.write("trees.fgs", trees)
    yield "an exhaustive table at rank 4", "cuts", learn(path(100), "--rank", 4, *oracle)
    yield "a graph of degree 41 to check", "40", ["check", bench.write("g.fgs", trees), bench.write("g.dot", star(41))]
    ports = ", ".join(f"p{n}" for n in range(17))
    yield "17 ports", "16", ["generate", bench.write("g.fgs", f"S -> {{ P({ports}) }}  P({ports}) -> {{ p0 -- p1 }}")]
    halves = doubling("N{n}(a, b) -> {{ N{m}(a, c); N{m}(c, b) }}", "N{n}(a, b) -> {{ a -- b }}", 40)
    yield "a member of 2^40 edges", "1000000", ["generate", bench.write("g.fgs", "S -> { N0(a, b) }\n" + halves)]


def work(bench: Bench) -> Iterator[Case]:
    """Only doing the work shows that these pass a limit."""
    long = bench.write("long.txt", "a" * 1_000_000)
    yield "an ambiguous parse of a million tokens", "512 MiB", ["check", bench.write("g.cfg", "S -> S S | 'a'"), long]
    yield "a billion strings", "512 MiB", ["generate", bench.write("g.cfg", "S -> S S | 'a' | 'b'"), "--count", 10**9]
    paths = bench.write("g.fgs", "S -> { a -- b; P(b) }  P(a) -> { } | { a -- b; P(b) }")
    yield "a billion graphs", "20000000", ["generate", paths, "--count", 10**9]


def run(bench: Bench) -> None:
    capped = f'ulimit -v {MOST_MEMORY}; exec timeout {MOST_SECONDS} "$@" 2>&1 >/dev/null'
    for cases, quick in [(reading, 3), (strings, 3), (graphs, 3), (work, 20)]:
        for title, words, command in cases(bench):
            ours = bench.measure("sh", "-c", capped, "sh", bench.subgram, *command, statuses=range(-64, 256))
            message = ours.stdout.read_text()
            is_refused = ours.status == 2 and words in message.replace(",", "")
            goal = f"refused within {quick} s" + ("" if is_refused else f"; exit {ours.status}: {message[-160:]!r}")
            bench.report(title, ours, None, goal, is_refused and ours.cpu <= quick)

"""Graphs: `check` beside Bolinas and on large graphs, `generate`, and the learners from the literature."""

from __future__ import annotations

import argparse
import shlex
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from random import Random

from harness import BENCHES, Bench, Run

Edge = tuple[int, int, str]
TARGETS = BENCHES / "questions" / "targets.py"

CYCLES = "S -> { a -- b; P(a, b) }  P(a, b) -> { a -- m -- b } | { a -- m; P(m, b) }"
EVEN_CYCLES = "S -> { a -- b; P(a, b) }  P(a, b) -> { a -- c -- d -- b } | { a -- c -- d; P(d, b) }"
LADDERS = "S -> { L(a, b) }  L(a, b) -> { a -- b } | { d -- b -- a -- c; L(c, d) }"
ALKANES = """S -> { c [label=C]; B(c); B(c); B(c); B(c) }
B(a) -> { } | { c [label=C]; a -- c; B(c); B(c); B(c) }"""


@dataclass(frozen=True)
class Grammar:
    """One grammar in both notations."""

    ours: str
    bolinas: str


MATCHED = Grammar(
    "S -> { N(x, y) }  N(x, y) -> { x -> y [label=c] } | { x -> u [label=a]; N(u, v); v -> y [label=b] }",
    "S -> (. :N$ .);\nN -> (. :c .*);\nN -> (. :a (. :N$ (. :b .*)));\n",
)
HALVES = Grammar(
    "S -> { N(x, y) }  N(x, y) -> { x -> y [label=a] } | { N(x, m); N(m, y) }",
    "S -> (. :N$ .);\nN -> (. :a .*);\nN -> (. :N$ (. :N$ .*));\n",
)
BINARY = Grammar(
    """S -> { T(x) }  T(x) -> { x -> l [label=a]; x -> r [label=a] } | { x -> l [label=a]; x -> r [label=a]; T(l) }
    | { x -> l [label=a]; x -> r [label=a]; T(l); T(r) }""",
    "T -> (. :a . :a .);\nT -> (. :a (. :T$) :a .);\nT -> (. :a (. :T$) :a (. :T$));\n",
)


def word(text: str) -> list[Edge]:
    return [(at, at + 1, letter) for at, letter in enumerate(text)]


def binary_tree(edges: int) -> list[Edge]:
    return [((child - 1) // 2, child, "a") for child in range(1, edges + 1)]


def cycle(edges: int) -> list[Edge]:
    return [(at, (at + 1) % edges, "") for at in range(edges)]


def ladder(edges: int) -> list[Edge]:
    size = 2 * ((edges + 2) // 3)
    return [(at, at + 2, "") for at in range(size - 2)] + [(at, at + 1, "") for at in range(0, size, 2)]


def random_tree(rng: Random, edges: int) -> list[Edge]:
    """Of degree at most 3."""
    free, tree = [0, 0, 0], []
    for child in range(1, edges + 1):
        tree.append((free.pop(rng.randrange(len(free))), child, ""))
        free += [child, child]
    return tree


def dot(edges: Iterable[Edge], rng: Random) -> str:
    """The edges in a random order, so that their order gives no hint. Labelled graphs are directed."""
    shuffled = rng.sample(listed := list(edges), len(listed))
    if shuffled[0][2]:
        return "digraph {\n" + "".join(f"{a} -> {b} [label={label}];\n" for a, b, label in shuffled) + "}\n"
    return "graph {\n" + "".join(f"{a} -- {b};\n" for a, b, _ in shuffled) + "}\n"


def bracketed(tree: list[Edge], root: int = 0) -> str:
    """A rooted tree in the notation of Bolinas."""
    return "(." + "".join(f" :{label} {bracketed(tree, b)}" for a, b, label in tree if a == root) + ")"


def check(bench: Bench, grammar: str, edges: list[Edge], status: int = 0) -> Run:
    graph = bench.write("graph.dot", dot(edges, Random(bench.options.seed)))
    rules = bench.write("graph.grammar", grammar)
    return bench.measure(bench.subgram, "check", rules, graph, repeat=3, statuses=(status,))


def beside_bolinas(bench: Bench) -> None:
    cases = [
        ("a^100 c b^100", MATCHED, word("a" * 100 + "c" + "b" * 100)),
        ("a path of 20 under N -> a | N N", HALVES, word("a" * 20)),
        ("a path of 40 under N -> a | N N", HALVES, word("a" * 40)),
        ("a binary tree of 126", BINARY, binary_tree(126)),
    ]
    for name, grammar, edges in cases:
        ours = check(bench, grammar.ours, edges)
        if not bench.options.bolinas:
            bench.report(f"check {name}", ours)
            continue
        files = bench.write("graph.hrg", grammar.bolinas), bench.write("graph.graphs", bracketed(edges) + "\n")
        stopped = ["sh", "-c", 'ulimit -t 20; exec "$@" 2>/dev/null', "sh"]
        peer = bench.measure(*stopped, *shlex.split(bench.options.bolinas), *files, statuses=(0, -9, -24))
        if peer.cpu < 19 and "(" not in peer.stdout.read_text():
            sys.exit(f"Bolinas did not parse {name}")
        bench.compare(f"check {name}" + " (peer stopped)" * (peer.cpu >= 19), ours, peer, 100)


def within_a_second(bench: Bench, name: str, ours: Run) -> None:
    bench.report(name, ours, goal="within 1 s", met=ours.cpu <= 1)


def large_graphs(bench: Bench) -> None:
    for name, grammar, shape, edges in [
        ("binary tree", BINARY.ours, binary_tree, 10_000),
        ("ladder", LADDERS, ladder, 10_000),
        ("cycle", CYCLES, cycle, 1_000),
    ]:
        within_a_second(bench, f"check a {name} of {edges:,} edges", check(bench, grammar, shape(edges)))
        bench.report(f"check a {name} of {10 * edges:,} edges", check(bench, grammar, shape(10 * edges)))
    bench.report("reject a cycle of 1,001 edges as not even", check(bench, EVEN_CYCLES, cycle(1_001), status=1))


def generating(bench: Bench) -> None:
    generate = bench.subgram, "generate", bench.write("graph.grammar", ALKANES), "--count"
    within_a_second(bench, "generate 10,000 random alkanes", bench.measure(*generate, 10_000, repeat=3))
    within_a_second(bench, "generate the 10,000 smallest", bench.measure(*generate, 10_000, "--shortest", repeat=3))
    bench.report("generate 100,000 random alkanes", bench.measure(*generate, 100_000))


def learning(bench: Bench) -> None:
    rng = Random(bench.options.seed)
    for name, sizes in [("50 trees of 30 edges", [30] * 50), ("trees of 1 to 6 and 100 edges", [*range(1, 7), 100])]:
        samples = bench.write("samples.dot", "".join(dot(random_tree(rng, size), rng) for size in sizes))
        bench.report(f"substitution, {name}", bench.measure(bench.subgram, "learn", samples))
    for target in ["trees3", "dyck"]:
        samples = bench.write("samples.dot", bench.measure(sys.executable, TARGETS, "train", target).stdout.read_text())
        oracle = shlex.join([sys.executable, str(TARGETS), "serve", target])
        ours = bench.measure(bench.subgram, "learn", samples, "--learner", "exhaustive", "--oracle-stream", oracle)
        bench.report(f"exhaustive, {target}", ours)


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--bolinas", metavar="COMMAND", help="how to run Bolinas, such as 'python2 bolinas.py -p td'")


def run(bench: Bench) -> None:
    beside_bolinas(bench)
    large_graphs(bench)
    generating(bench)
    learning(bench)

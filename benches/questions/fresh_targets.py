#!/usr/bin/env python3
"""Graph languages written after the learner was tuned, with the commands of targets.py."""
from __future__ import annotations

import re
import sys
from itertools import combinations
from random import Random

from more_targets import degrees, family, grid, is_two_connected, subdivided, words
from targets import Graph, Target, build, digits, is_rooted_tree, main, tree


def comb(n: int) -> Graph:
    return build([(i, i + 1) for i in range(n - 1)] + [(i, n + i) for i in range(n)])


def acene(n: int) -> Graph:
    rails = [(i, i + 2) for i in range(4 * n)]
    return build(rails + [(4 * i, 4 * i + 1) for i in range(n + 1)])


def prism(n: int) -> Graph:
    g = grid(2, n)
    g.edges += [(2 * n - 2, 0, ""), (2 * n - 1, 1, "")]
    return g


def necklace(n: int) -> Graph:
    return build(e for i in range(n) for e in ((i, (i + 1) % n), (i, n + i), (n + i, (i + 1) % n)))


def draw_ether(rng: Random, n: int) -> Graph:
    while True:
        g = tree(rng, max(n, 2), 4, "C")
        if middles := [v for v in g.vertices if g.degree(v) == 2]:
            g.labels[rng.choice(middles)] = "O"
            return g


def draw_ordered_tree(rng: Random, n: int) -> Graph:
    g = Graph([""], [], True)
    while len(g.edges) < n:
        v, side = rng.choice(g.vertices), rng.choice("lr")
        if all((a, label) != (v, side) for a, _, label in g.edges):
            g.edges.append((v, g.add(), side))
    return g


def ordered_tree(text: str) -> Graph:
    """ordered_tree("0l 0r 1l") gives each new vertex its parent and side."""
    edges = [(int(parent), child, side) for child, (parent, side) in enumerate(map(tuple, text.split()), 1)]
    return Graph([""] * (len(edges) + 1), edges, True)


def is_triangle_tree(g: Graph) -> bool:
    tips = (set(g.around(a)) & set(g.around(b)) for a, b, _ in g.edges)
    return 2 * len(g.edges) == 3 * (len(g.labels) - 1) and all(len(tip) == 1 for tip in tips)


def draw_triangle_tree(rng: Random, n: int) -> Graph:
    g = Graph([""], [])
    while len(g.edges) < n:
        corners = rng.choice([v for v in g.vertices if g.degree(v) < 4]), g.add(), g.add()
        g.edges += [(a, b, "") for a, b in combinations(corners, 2)]
    return g


def draw_blocks(rng: Random, n: int) -> str:
    first = rng.randint(1, max(1, n // 2 - 1))
    second = max(1, n // 2 - first)
    return "a" * first + "b" * (first + second) + "c" * second


def is_blocks(text: str) -> bool:
    return bool(re.fullmatch("a+b+c+", text)) and 2 * text.count("b") == len(text)


TARGETS: dict[str, Target] = {
    "combs": family("paths with a leaf at each vertex", 3, comb, (2, 3, 4)),
    "acenes": family("hexagons in a straight row", 3, acene, (1, 2, 3)),
    "necklaces": family("triangles in a ring, neighbours sharing a vertex", 4, necklace, (3, 4, 5)),
    "prisms": family("ladders closed into a ring", 3, prism, (3, 4, 5)),
    "thetas": Target(
        "three paths between two vertices", 3, lambda g: degrees(g)[3] == 2 and is_two_connected(g),
        [digits("01 12 23 30 02"), digits("01 12 03 32 04 42"), digits("01 12 23 04 45 53 03")],
        lambda r, n: subdivided(r, digits("01 12 23 30 02"), n)),
    "ethers": Target(
        "trees of C (degree <= 4) with exactly one O, between two C", 4,
        lambda g: g.is_tree() and [g.degree(v) for v in g.vertices if g.labels[v] == "O"] == [2],
        [digits("01 02", "OCC"), digits("01 02 23", "OCCC"), digits("01 02 23 24 15", "OCCCCC"),
         digits("01 02 23 34 35 36", "OCCCCCC")], draw_ether),
    "ordered_trees": Target(
        "rooted trees with at most one child on the left and one on the right", 3,
        lambda g: is_rooted_tree(g) and len({(a, side) for a, _, side in g.edges}) == len(g.edges),
        [ordered_tree(s) for s in ("0l", "0r", "0l 0r", "0l 1r 1l", "0r 1r 2l 0l")], draw_ordered_tree),
    "triangle_trees": Target(
        "triangles joined at corners into a tree, two at most at a corner", 4, is_triangle_tree,
        [draw_triangle_tree(Random(seed), 3 * seed) for seed in (1, 2, 3, 4)], draw_triangle_tree),
    "anb2n": words(
        "a^n b^2n", lambda s: s == "a" * (len(s) // 3) + "bb" * (len(s) // 3), "abb aabbbb aaabbbbbb",
        lambda _, n: "a" * (n // 3 + 1) + "bb" * (n // 3 + 1)),
    "blocks": words("a^m b^(m+n) c^n", is_blocks, "abbc aabbbc abbbcc aaabbbbbcc", draw_blocks),
}

if __name__ == "__main__":
    sys.exit(main(TARGETS, sys.argv[1:]))

#!/usr/bin/env python3
"""More graph languages, with the commands of targets.py. The learner was tuned on these too."""
from __future__ import annotations

import sys
from collections import Counter
from random import Random
from typing import Callable

from targets import Graph, Target, build, cycle, digits, is_rooted_tree, main, path, spells, tree, word


def isomorphic(g: Graph, h: Graph) -> bool:
    """For connected, unlabelled, undirected graphs."""
    near, far = ([set(x.around(v)) for v in x.vertices] for x in (g, h))
    if sorted(map(len, near)) != sorted(map(len, far)):
        return False
    order = [0]
    for v in order:
        order += sorted(near[v] - set(order))

    def extend(image: dict[int, int]) -> bool:
        if len(image) == len(order):
            return True
        v = order[len(image)]
        wanted, used = {image[u] for u in near[v] if u in image}, set(image.values())
        fits = (w for w in h.vertices if w not in used and len(far[w]) == len(near[v]) and far[w] & used == wanted)
        return any(extend(image | {v: w}) for w in fits)

    return extend({})


def family(about: str, degree: int, make: Callable[[int], Graph], train: tuple[int, ...]) -> Target:
    """The graphs make(n), from the first n of `train` on. They grow with n."""
    def at_least(edges: int) -> Graph:
        return next(g for g in map(make, range(train[0], train[0] + edges + 1)) if len(g.edges) >= edges)

    return Target(
        about, degree, lambda g: isomorphic(g, at_least(len(g.edges))), [make(n) for n in train],
        lambda _, n: at_least(n))


def words(about: str, test: Callable[[str], bool], train: str, draw: Callable[[Random, int], str]) -> Target:
    return Target(
        f"directed paths spelling {about}", 2, spells(test), [word(s) for s in train.split()],
        lambda rng, n: word(draw(rng, n)))


def grid(rows: int, columns: int) -> Graph:
    cells = range(rows * columns)
    return build([(i, i + 1) for i in cells if (i + 1) % rows] + [(i - rows, i) for i in cells if i >= rows])


def sun(n: int) -> Graph:
    return build(e for i in range(n) for e in ((i, (i + 1) % n), (i, n + i)))


def strip(n: int) -> Graph:
    return build([(i, i + 1) for i in range(n + 1)] + [(i, i + 2) for i in range(n)])


def degrees(g: Graph) -> Counter[int]:
    return Counter(map(g.degree, g.vertices))


def grown(rng: Random, g: Graph, n: int, degree: int, label: str = "") -> Graph:
    """With leaves added until it has n edges."""
    while len(g.edges) < n:
        g.edges.append((rng.choice([v for v in g.vertices if g.degree(v) < degree]), g.add(label), ""))
    return g


def subdivided(rng: Random, g: Graph, n: int) -> Graph:
    """With edges subdivided until it has n of them."""
    while len(g.edges) < n:
        a, b, label = g.edges.pop(rng.randrange(len(g.edges)))
        middle = g.add()
        g.edges += [(a, middle, label), (middle, b, label)]
    return g


def has_treewidth_2(g: Graph) -> bool:
    pairs = {frozenset(e[:2]) for e in g.edges}
    while pairs:
        count = Counter(v for pair in pairs for v in pair)
        v = min(count, key=count.__getitem__)
        if count[v] > 2:
            return False
        ends = frozenset(u for pair in pairs if v in pair for u in pair) - {v}
        pairs = {pair for pair in pairs if v not in pair} | ({ends} if len(ends) == 2 else set())
    return True


def is_two_connected(g: Graph) -> bool:
    def without(v: int) -> Graph:
        edges = [(a - (a > v), b - (b > v), x) for a, b, x in g.edges if v not in (a, b)]
        return Graph(g.labels[1:], edges)

    return all(without(v).well_formed() for v in g.vertices)


def draw_series_parallel(rng: Random, n: int) -> Graph:
    g = cycle(3)
    while len(g.edges) < n:
        free = [(a, b) for a, b, _ in g.edges if g.degree(a) == g.degree(b) == 2]
        if free and rng.random() < 0.5:
            middle = g.add()
            g.edges += [(end, middle, "") for end in rng.choice(free)]
        else:
            subdivided(rng, g, len(g.edges) + 1)
    return g


def draw_alkene(rng: Random, n: int) -> Graph:
    while True:
        g = tree(rng, n, 4, "C")
        a, b, _ = g.edges.pop(rng.randrange(n))
        g.edges.append((a, b, "="))
        if is_alkene(g):
            return g


def is_alkene(g: Graph) -> bool:
    double = [(a, b) for a, b, label in g.edges if label]
    return g.is_tree() and len(double) == 1 and all(g.degree(v) <= 3 for v in double[0])


def alkene(text: str) -> Graph:
    """The first bond is double."""
    g = digits(text)
    return Graph(["C"] * len(g.labels), [(*g.edges[0][:2], "="), *g.edges[1:]])


ARITY = {"x": 0, "n": 1, "p": 2}


def term(prefix: str) -> Graph:
    g, waiting = Graph([], [], True), list[int]()
    for symbol in prefix:
        v = g.add(symbol)
        if waiting:
            g.edges.append((waiting.pop(), v, ""))
        waiting += [v] * ARITY[symbol]
    return g


def draw_term(rng: Random, n: int) -> Graph:
    text = "x"
    while len(text) <= n:
        at = rng.choice([i for i, symbol in enumerate(text) if symbol == "x"])
        text = text[:at] + rng.choice(["nx", "pxx"]) + text[at + 1 :]
    return term(text)


def is_coloured_tree(g: Graph) -> bool:
    return g.is_tree() and all(g.labels[a] != g.labels[b] for a, b, _ in g.edges)


def coloured(g: Graph, first: int = 0) -> Graph:
    """For a tree whose edges lead away from vertex 0, in order."""
    g.labels[0] = "RB"[first]
    for a, b, _ in g.edges:
        g.labels[b] = "R" if g.labels[a] == "B" else "B"
    return g


TARGETS: dict[str, Target] = {
    "grids3": family("3 x n grids, n >= 2", 4, lambda n: grid(3, n), (2, 3, 4)),
    "suns": family("cycles with a leaf at each vertex", 3, sun, (3, 4, 5)),
    "triangle_strips": family("triangles in a row, neighbours sharing an edge", 4, strip, (1, 2, 3, 4)),
    "thirds": family("cycles whose length is a multiple of 3", 2, lambda n: cycle(3 * n), (1, 2, 3)),
    "odd_paths": family("paths of odd length", 2, lambda n: path(2 * n + 1), (0, 1, 2)),
    "undirected_sp": Target(
        "2-connected series-parallel graphs of degree <= 3", 3, lambda g: is_two_connected(g) and has_treewidth_2(g),
        [cycle(3), cycle(4), digits("01 12 23 30 02"), digits("01 12 03 32 04 42"), grid(2, 4)], draw_series_parallel),
    "unicyclic": Target(
        "graphs of degree <= 3 with exactly one cycle", 3, lambda g: len(g.edges) == len(g.labels),
        [cycle(3), cycle(4), digits("01 12 20 03"), digits("01 12 23 30 04 45 46 17")],
        lambda r, n: grown(r, cycle(r.randint(3, max(3, n))), n, 3)),
    "tadpoles": Target(
        "a cycle with one tail", 3, lambda g: degrees(g)[1] == degrees(g)[3] == 1,
        [digits("01 12 20 03"), digits("01 12 23 30 04"), digits("01 12 20 03 34 45")],
        lambda r, n: subdivided(r, digits("01 12 20 03"), n)),
    "spiders": Target(
        "three paths from one vertex", 3, lambda g: g.is_tree() and degrees(g)[3] == 1,
        [digits("01 02 03"), digits("01 02 03 34"), digits("01 02 03 34 45 26")],
        lambda r, n: subdivided(r, digits("01 02 03"), n)),
    "alkenes": Target(
        "trees of C with one double bond and valence <= 4", 4, is_alkene,
        [alkene(s) for s in ("01", "01 12", "01 12 13", "01 12 03 34", "01 12 23 24 25")], draw_alkene),
    "terms": Target(
        "rooted trees in which x, n and p have 0, 1 and 2 children", 3,
        lambda g: is_rooted_tree(g) and all(len(g.succ(v)) == ARITY[g.labels[v]] for v in g.vertices),
        [term(s) for s in ("nx", "pxx", "npxx", "pnxpxx")], draw_term),
    "coloured_trees": Target(
        "trees of degree <= 3 whose edges join R to B", 3, is_coloured_tree,
        [coloured(digits(s)) for s in ("01", "01 12", "01 02 03", "01 12 23 24 45")],
        lambda r, n: coloured(tree(r, n, 3), r.randrange(2))),
    "anbncn": words(
        "a^n b^n c^n", lambda s: s == "".join(c * (len(s) // 3) for c in "abc"), "abc aabbcc aaabbbccc",
        lambda _, n: "".join(c * (n // 3 + 1) for c in "abc")),
    "even_as": words(
        "an even number of a among b", lambda s: s.count("a") % 2 == 0, "b aa bb aba baab aaaa",
        lambda r, n: (s := "".join(r.choices("ab", k=n))) + "a" * (s.count("a") % 2)),
}

if __name__ == "__main__":
    sys.exit(main(TARGETS, sys.argv[1:]))

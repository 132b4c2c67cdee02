"""Every command at a usual size and at ten times it, on inputs that the code was not tuned to."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from random import Random

from harness import Bench, Run

# Ten times the work may take this many times the time. Quicker runs are not judged.
SLACK, QUICK = 2.0, 0.25
MOST_SECONDS = 30
STOPPED = ["sh", "-c", f'ulimit -t {MOST_SECONDS}; exec "$@"', "sh"]

Maker = Callable[[Random], str]


def query(rng: Random) -> str:
    def condition(depth: int) -> str:
        if depth and rng.random() < 0.3:
            return f"( {condition(depth - 1)} {rng.choice(['and', 'or'])} {condition(depth - 1)} )"
        return f"col{rng.randrange(40)} {rng.choice(['=', '<', 'like'])} {int(rng.expovariate(0.05))}"

    columns = " , ".join(f"col{rng.randrange(40)}" for _ in range(rng.randint(1, 3)))
    return f"select {columns} from table{rng.randrange(12)} where {condition(2)}\n"


def address(rng: Random) -> str:
    """Split by characters, so that much is shared."""
    path = "/".join(rng.choice(["api", "v1", "users", "img", "a"]) for _ in range(rng.randint(0, 3)))
    return f"{rng.choice(['http', 'https'])}://h{rng.randrange(30)}.org/{path}?id={rng.randrange(10_000)}\n"


def molecule(rng: Random) -> str:
    def chain(atoms: int) -> str:
        if atoms <= 1:
            return rng.choice(["C", "C", "O", "N", "Cl"])
        branch = rng.randrange(atoms - 1) if rng.random() < 0.3 else 0
        return rng.choice("CCCN") + (f"({chain(branch)})" if branch else "") + chain(atoms - 1 - branch)

    return rng.choice(["", "", "C1CC1", "C1CCCC1"]) + chain(rng.randint(2, 7)) + "\n"


def flowchart(rng: Random) -> str:
    edges, vertices = [(0, 1, "step")], 2
    for _ in range(rng.randint(1, 4)):
        start, end, _ = edges.pop(rng.randrange(len(edges)))
        for label in rng.choice([["step"], ["yes", "no"]]):
            edges += [(start, vertices, label), (vertices, end, "step")]
            vertices += 1
    return "digraph { " + " ".join(f"{a} -> {b} [label={label}];" for a, b, label in edges) + " }\n"


# A file's name, what makes one sample, and the usual number of samples.
INPUTS: list[tuple[str, Maker, int]] = [
    ("queries.txt", query, 2_000),
    ("addresses.txt", address, 500),
    ("molecules.smi", molecule, 300),
    ("flowcharts.dot", flowchart, 300),
]


def commands(bench: Bench, name: str, make: Maker, count: int) -> dict[str, tuple[Run, int]]:
    """Each command's run, and the bytes that it read and wrote."""
    rng = Random(bench.options.seed)
    samples = bench.write(name, "".join(make(rng) for _ in range(count)))
    others = bench.write(f"other-{name}", "".join(make(rng) for _ in range(count)))

    def measure(command: str, *arguments: Path | str) -> tuple[Run, int]:
        run = bench.measure(*STOPPED, bench.subgram, command, *arguments, statuses=(0, 1, -9, -24))
        return run, sum(path.stat().st_size for path in (*arguments, run.stdout) if isinstance(path, Path))

    runs = {"learn": measure("learn", samples), "components": measure("components", samples)}
    if runs["learn"][0].status < 0:
        return runs
    grammar = runs["learn"][0].stdout
    return runs | {
        "check": measure("check", grammar, others),
        "generate": measure("generate", grammar, "--count", str(count)),
        "export": measure("export", grammar, "--format", "json"),
    }


def run(bench: Bench) -> None:
    for name, make, count in INPUTS:
        usual, tenfold = (commands(bench, name, make, size) for size in (count, 10 * count))
        for command, (large, large_bytes) in tenfold.items():
            small, small_bytes = usual[command]
            most = SLACK * max(10, large_bytes / small_bytes)
            goal = f"{large.cpu / small.cpu:.1f} times {count:,} ({small}); at most {most:.0f}"
            met = large.status >= 0 and large.cpu <= max(QUICK, most * small.cpu)
            bench.report(f"{command}, {10 * count:,} {Path(name).stem}", large, None, goal, met)

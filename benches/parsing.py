"""`check` against NLTK's chart parser and Lark's Earley parser, long input, and `generate`.

The Python that runs this needs the packages nltk and lark. Each time is that of a whole process.
"""

from __future__ import annotations

import sys
from pathlib import Path

from harness import BENCHES, Bench, Run

GOALS = {"nltk": 100, "lark": 20}

DIGITS = " | ".join(f"'{digit}'" for digit in range(10))
BRACKETED = f"S -> '(' S Op S ')' | {DIGITS}\nOp -> '+' | '-' | '*' | '/'"
LAYERED = f"E -> E '+' T | E '-' T | T\nT -> T '*' F | T '/' F | F\nF -> '(' E ')' | {DIGITS}"
AMBIGUOUS = f"E -> E Op E | '(' E ')' | {DIGITS}\nOp -> '+' | '-' | '*' | '/'"

# A grammar, and a member of about n tokens.
LR_GRAMMARS = {
    "left-recursive": (LAYERED, lambda n: "1+2*" * (n // 4) + "3"),
    "right-recursive": ("E -> T '+' E | T\nT -> '1' '*' T | '1'", lambda n: "1+1*" * (n // 4) + "1"),
    "right-recursive LR(2)": ("S -> A 'a' 'b'\nA -> 'a' A |", lambda n: "a" * n + "b"),
    "nested": (LAYERED, lambda n: "(" * (n // 2) + "1" + ")" * (n // 2)),
}


def check(bench: Bench, grammar: Path, samples: Path, *options: str) -> Run:
    return bench.measure(bench.subgram, "check", grammar, samples, *options, repeat=3, statuses=(0, 1))


def verdicts(run: Run) -> list[str]:
    return [line.split("\t")[0] for line in run.stdout.read_text().splitlines()]


def against_peers(bench: Bench, name: str, grammar: Path, members: list[str], tokens: str) -> None:
    """Every fourth sample loses a token from its middle. subgram's time includes its start."""
    gap = " " if tokens == "words" else ""
    samples = []
    for number, member in enumerate(members):
        parts = member.split() if gap else list(member)
        if number % 4 == 3 and len(parts) > 1:
            del parts[len(parts) // 2]
        samples.append(gap.join(parts))
    path = bench.write("samples.txt", "\n".join(samples))
    ours = check(bench, grammar, path)
    for peer, goal in GOALS.items():
        export = bench.measure(bench.subgram, "export", grammar, "--format", peer).stdout
        theirs = bench.measure(sys.executable, BENCHES / "strings" / "peer_parser.py", peer, export, path, tokens)
        if verdicts(ours) != verdicts(theirs):
            raise SystemExit(f"{peer} gives other verdicts on {name}")
        bench.compare(f"check {len(samples):,}, {name}: {peer}", ours, theirs, goal)


def long_input(bench: Bench) -> None:
    """Both files hold a million tokens, so a linear parser takes as long on each."""
    for name, (rules, member) in LR_GRAMMARS.items():
        grammar = bench.write("long.cfg", rules)
        short, long = (
            check(bench, grammar, bench.write("long.txt", "\n".join([member(n)] * (1_000_000 // n))))
            for n in (1_000, 10_000)
        )
        if set(verdicts(short) + verdicts(long)) != {"yes"}:
            raise SystemExit(f"a member of the {name} grammar is rejected")
        title = f"{name}: 100 x 10,000 tokens, 1,000 x 1,000"
        bench.report(title, long, short, "at most twice the time", long.cpu <= 2 * short.cpu)
    for name, rules, sample in [
        ("S -> S S | 'a'", "S -> S S | 'a'", "a" * 10_000),
        ("E -> E Op E", AMBIGUOUS, "1+2*" * 2_500 + "3"),
    ]:
        grammar, samples = bench.write("long.cfg", rules), bench.write("long.txt", sample)
        bench.report(f"{name}: 10,000 tokens", check(bench, grammar, samples))


def generation(bench: Bench) -> None:
    for name, rules in [("bracketed", BRACKETED), ("ambiguous", AMBIGUOUS)]:
        for options in ([], ["--shortest"]):
            grammar = bench.write("generate.cfg", rules)
            run = bench.measure(bench.subgram, "generate", grammar, "--count", 100_000, *options, repeat=3)
            distinct = len(set(run.stdout.read_text().splitlines()))
            title = " ".join(["generate 100,000", name, "expressions", *options])
            bench.report(title, run, None, "all distinct, within 1 s", distinct == 100_000 and run.cpu < 1)


def run(bench: Bench) -> None:
    expressions = bench.workload("arith", 5_000).read_text().splitlines()
    against_peers(bench, "layered arithmetic", bench.write("peers.cfg", LAYERED), expressions, "chars")
    sums = [member.replace("(", "").replace(")", "") for member in expressions]
    against_peers(bench, "ambiguous arithmetic", bench.write("peers.cfg", AMBIGUOUS), sums, "chars")
    corpora = [(bench.workload("english", 1_000), 1_000)]
    # Lark takes up to minutes for each sentence of a real corpus.
    corpora += [(corpus, 8) for corpus in bench.options.corpus if bench.options.slow]
    for corpus, count in corpora:
        learned = bench.measure(bench.subgram, "learn", corpus, "--tokens", "words").stdout
        against_peers(bench, f"learned from {corpus.stem}", learned, corpus.read_text().splitlines()[:count], "words")
    long_input(bench)
    generation(bench)

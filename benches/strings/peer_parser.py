#!/usr/bin/env python3
"""Prints yes or no for each line: peer_parser.py nltk|lark GRAMMAR SAMPLES words|chars

Each peer only recognises, and builds no tree. Lark has its basic lexer, which is its fastest.
"""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable
from pathlib import Path


def by_nltk(text: str, split: Callable[[str], list[str]]) -> Callable[[str], bool]:
    import nltk

    grammar = nltk.CFG.fromstring(text)
    # Newer versions give up on a sentence after a few seconds.
    patience = {"max_time": None} if "max_time" in inspect.signature(nltk.ChartParser).parameters else {}
    parser = nltk.ChartParser(grammar, **patience)

    def accepts(line: str) -> bool:
        words = split(line)
        try:
            chart = parser.chart_parse(words)
        except ValueError:  # A word is in no rule.
            return False
        return any(True for _ in chart.select(start=0, end=len(words), lhs=grammar.start(), is_complete=True))

    return accepts


def by_lark(text: str, lexer: str) -> Callable[[str], bool]:
    import lark

    parser = lark.Lark(text, parser="earley", lexer=lexer, ambiguity="forest")

    def accepts(line: str) -> bool:
        try:
            parser.parse(line)
        except lark.UnexpectedInput:
            return False
        return True

    return accepts


if __name__ == "__main__":
    peer, grammar_file, samples, tokens = sys.argv[1:]
    rules = Path(grammar_file).read_text()
    judge = by_lark(rules, "basic") if peer == "lark" else by_nltk(rules, str.split if tokens == "words" else list)
    for sample in Path(samples).read_text().splitlines():
        print("yes" if judge(sample) else "no")

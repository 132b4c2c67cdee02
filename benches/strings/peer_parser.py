#!/usr/bin/env python3
"""Prints yes or no for each line: peer_parser.py nltk|lark GRAMMAR SAMPLES words|chars

Each peer only recognises, and builds no tree. Lark has its basic lexer, which is its fastest.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path


def by_nltk(text: str, tokens: str) -> Callable[[str], bool]:
    import nltk

    grammar = nltk.CFG.fromstring(text)
    parser = nltk.ChartParser(grammar)

    def accepts(line: str) -> bool:
        words = line.split() if tokens == "words" else list(line)
        try:
            chart = parser.chart_parse(words)
        except ValueError:  # A word is in no rule.
            return False
        return any(True for _ in chart.select(start=0, end=len(words), lhs=grammar.start(), is_complete=True))

    return accepts


def by_lark(text: str, _tokens: str) -> Callable[[str], bool]:
    import lark

    parser = lark.Lark(text, parser="earley", lexer="basic", ambiguity="forest")

    def accepts(line: str) -> bool:
        try:
            parser.parse(line)
        except lark.UnexpectedInput:
            return False
        return True

    return accepts


if __name__ == "__main__":
    peer, grammar_file, samples, split = sys.argv[1:]
    judge = {"nltk": by_nltk, "lark": by_lark}[peer](Path(grammar_file).read_text(), split)
    for sample in Path(samples).read_text().splitlines():
        print("yes" if judge(sample) else "no")

#!/usr/bin/env python3
"""Four more target languages, unlike those of languages.py and with the same commands."""

from __future__ import annotations

import sys
from random import Random
from string import ascii_uppercase as UPPER

import languages
from languages import DIGITS, Language, Scanner, lines, natural, word

# css: rules of selectors and declarations; spaces are free around braces, colons and commas.

CSS_SIMPLE = r"(?:[a-z]+(?:[.#][a-z]+)*|(?:[.#][a-z]+)+)"
CSS_VALUE = r"(?:[0-9]+(?:px|em|%)?|#[0-9a-f]{3}(?:[0-9a-f]{3})?|[a-z]+)"


def parse_css(s: Scanner) -> None:
    while True:
        s.need(rf"{CSS_SIMPLE}(?: *[,>] *{CSS_SIMPLE})* *\{{ *")
        while not s.take(r"\} *"):
            s.need(rf"[a-z]+(?:-[a-z]+)* *: *{CSS_VALUE}(?: +{CSS_VALUE})*(?: +!important)? *; *")
        if s.take(r"\Z") is not None:
            return


def make_css(rng: Random, depth: int) -> str:
    def simple() -> str:
        parts = [rng.choice(".#") + word(rng, longest=3) for _ in range(rng.randint(0, 2))]
        return (word(rng, longest=3) if not parts or rng.random() < 0.5 else "") + "".join(parts)

    def value() -> str:
        colour = "#" + "".join(rng.choices(DIGITS + "abcdef", k=rng.choice([3, 6])))
        return rng.choice([natural(rng) + rng.choice(["", "px", "em", "%"]), colour, word(rng)])

    def declaration() -> str:
        name = "-".join(word(rng, longest=4) for _ in range(rng.choice([1, 1, 2, 3])))
        values = " ".join(value() for _ in range(rng.choice([1, 1, 2, 3])))
        return f"{name}:{gap}{values}{' !important' if rng.random() < 0.15 else ''};{gap}"

    def rule() -> str:
        more = "".join(rng.choice([f",{gap}", f"{gap}>{gap}"]) + simple() for _ in range(rng.randint(0, 2)))
        return f"{simple()}{more}{gap}{{{gap}{''.join(declaration() for _ in range(rng.randint(0, 3)))}}}"

    gap = rng.choice(["", " "])
    return gap.join(rule() for _ in range(rng.randint(1, depth - 1)))


CSS = """
a{}
.x{}
#top {}
p.note { }
li#one.on{}
a, b {}
ul > li {}
a{}b{}
p{color:red;}
p { top: 0; }
b { width: 10px; }
i { size: 2em; left: 50%; }
a { color: #f0c; }
a { fill: #12ab9e; }
p { font-size: big; }
p { margin: 0 auto; }
em { top: 1px 2px 3px; }
a { color: blue !important; }
a > b, .c > d { x: y; } q { }
td{border-top-width:4px;color:#000;}
"""

# prolog: facts and rules over atoms, variables, numbers, compound terms and lists.


def parse_prolog_term(s: Scanner) -> None:
    if s.take(r"\["):
        if not s.take(r"\]"):
            parse_prolog_terms(s)
            if s.take(r"\|"):
                parse_prolog_term(s)
            s.need(r"\]")
    elif not s.take(r"[A-Z][a-z0-9]*|_|[0-9]+|'[a-z ]*'"):
        parse_prolog_goal(s)


def parse_prolog_terms(s: Scanner) -> None:
    parse_prolog_term(s)
    while s.take(", ?"):
        parse_prolog_term(s)


def parse_prolog_goal(s: Scanner) -> None:
    s.need(r"[a-z][a-z_]*")
    if s.take(r"\("):
        parse_prolog_terms(s)
        s.need(r"\)")


def parse_prolog(s: Scanner) -> None:
    while True:
        parse_prolog_goal(s)
        joint = " :- "
        while s.take(joint):
            joint = ", ?|; "
            if not s.take("!"):
                s.take(r"(?:\\\+ )*")
                parse_prolog_goal(s)
        s.need(r"\.")
        if not s.take(" "):
            return


def make_prolog(rng: Random, depth: int) -> str:
    def terms(d: int) -> str:
        return rng.choice([",", ", "]).join(term(d) for _ in range(rng.randint(1, 3)))

    def goal(d: int) -> str:
        name = word(rng, longest=3) + rng.choice(["", "", "", "_" + word(rng, longest=2)])
        return f"{name}({terms(d - 1)})" if d and rng.random() < 0.7 else name

    def term(d: int) -> str:
        if d and rng.random() < 0.25:
            return rng.choice(["[]", f"[{terms(d - 1)}]", f"[{terms(d - 1)}|{term(d - 1)}]"])
        variable = rng.choice(UPPER) + rng.choice(["", "", word(rng, longest=2), natural(rng)])
        return rng.choice([variable, variable, "_", natural(rng), f"'{word(rng)} {word(rng)}'", goal(d)])

    def clause() -> str:
        text = goal(depth - 1)
        for count in range(rng.choice([0, 1, 2, 3])):
            text += rng.choice([", ", ", ", "; "]) if count else " :- "
            text += rng.choice(["!", "\\+ " + goal(1), goal(2), goal(1), goal(1)])
        return text + "."

    return " ".join(clause() for _ in range(rng.choice([1, 1, 2])))


PROLOG = r"""
rain.
man(tom).
age(ann, 30).
p(X).
q(_,Y1).
is_a(Who, 'big cat').
f(g(x)).
l([]).
l([1]).
l([a, b,c]).
head([H|T], H).
wet :- rain.
a :- b, c.
a :- b; c.
top(X) :- p(X), !.
dry :- \+ wet.
a. b.
r(X) :- s(X, Y), \+ t(Y); u.
m([1, 2|R]) :- m(R). m([]).
n(s(s(0)), [[x]]).
"""

# shell: pipelines joined by operators, with options, variables, redirections and subshells.

SHELL_WORD = r"""(?:--[a-z]+(?:=[a-z0-9]+)?|-[a-z]+|\$[A-Z]+|"[a-z0-9 ]*"|[a-z0-9]+)"""


def parse_shell(s: Scanner) -> None:
    while True:
        if s.take(r"\("):
            parse_shell(s)
            s.need(r"\)")
        else:
            s.need(r"(?:[A-Z]+=[a-z0-9]+ )*[a-z]+")
            while True:
                if s.take(r" \$\("):
                    parse_shell(s)
                    s.need(r"\)")
                elif not s.take(" " + SHELL_WORD):
                    break
        s.take(r"(?: (?:>>|>|<) [a-z0-9]+)*")
        if not s.take(r" \|\| | \| | && |; "):
            return


def make_shell(rng: Random, depth: int) -> str:
    def plain() -> str:
        return rng.choice([word(rng, longest=3), natural(rng), word(rng, longest=2) + natural(rng)])

    def argument() -> str:
        if depth and rng.random() < 0.1:
            return f"$({make_shell(rng, depth - 1)})"
        options = ["-" + word(rng, longest=2), "--" + word(rng), f"--{word(rng)}={plain()}"]
        return rng.choice([*options, plain(), plain(), "$" + word(rng, UPPER, 3), f'"{plain()} {plain()}"'])

    def command() -> str:
        if depth and rng.random() < 0.15:
            text = f"({make_shell(rng, depth - 1)})"
        else:
            settings = [f"{word(rng, UPPER, 2)}={plain()}" for _ in range(rng.choice([0, 0, 0, 0, 1, 2]))]
            text = " ".join([*settings, word(rng, longest=4), *(argument() for _ in range(rng.randint(0, 3)))])
        return text + "".join(f" {rng.choice(['>', '>>', '<'])} {plain()}" for _ in range(rng.choice([0, 0, 0, 1, 2])))

    more = (rng.choice([" | ", " || ", " && ", "; "]) + command() for _ in range(rng.randint(0, 2)))
    return command() + "".join(more)


SHELL = """
ls
cd src
ls -l
rm -rf a1 2b
git --help
head --lines=5 f
echo $HOME
echo "a b" c
ls | wc
a && b
a || b
cd x; ls
ls > out
cat a >> log
sort < in > out2
(ls)
(cd a; make) > log
echo $(date -u) now
CC=gcc make
A=1 B=2 run -v | tee x && exit 0
"""

# chemistry: equations of formulas, with counts, groups, charges and states.


def parse_formula(s: Scanner) -> None:
    while True:
        if s.take(r"\((?=[A-Z(])"):
            parse_formula(s)
            s.need(r"\)")
        else:
            s.need("[A-Z][a-z]?")
        s.take("[1-9][0-9]*")
        if s.take(r"(?=[A-Z]|\([A-Z(])") is None:
            return


def parse_chemistry(s: Scanner) -> None:
    for side in range(2):
        while True:
            s.take("[1-9][0-9]*")
            parse_formula(s)
            s.take(r"\^(?:[1-9][0-9]*)?[-+]")
            s.take(r"\((?:s|l|g|aq)\)")
            if not s.take(r" \+ "):
                break
        if side or not s.take(" -> | <=> "):
            return


def make_chemistry(rng: Random, depth: int) -> str:
    def count() -> str:
        return rng.choice(["", "", str(rng.randint(2, 14))])

    def formula(d: int) -> str:
        def part() -> str:
            if d and rng.random() < 0.2:
                return f"({formula(d - 1)})"
            return rng.choice(UPPER) + rng.choice(["", word(rng, longest=1)])

        return "".join(part() + count() for _ in range(rng.randint(1, 3)))

    def species() -> str:
        charge = rng.choice(["", "", "", f"^{count()}{rng.choice('+-')}"])
        return count() + formula(depth - 1) + charge + rng.choice(["(s)", "(l)", "(g)", "(aq)"] + [""] * 6)

    sides = (" + ".join(species() for _ in range(rng.randint(1, 3))) for _ in range(rng.choice([1, 2, 2])))
    return rng.choice([" -> ", " <=> "]).join(sides)


CHEMISTRY = """
C
Fe
O2
CO
NaCl
H2O
C6H12O6
2H2
Ca(OH)2
Al2(SO4)3
K4(Fe(CN)6)
H^+
Cl^-
SO4^2-
Hg(l)
CO2(g)
Na^+(aq)
C + O2 -> CO2
N2 + 3H2 <=> 2NH3
Zn(s) + 2H^+ + X -> Zn^2+(aq) + H2(g)
"""

LANGUAGES: dict[str, Language] = {
    "css": Language(parse_css, make_css, lines(CSS)),
    "prolog": Language(parse_prolog, make_prolog, lines(PROLOG)),
    "shell": Language(parse_shell, make_shell, lines(SHELL)),
    "chemistry": Language(parse_chemistry, make_chemistry, lines(CHEMISTRY)),
}

if __name__ == "__main__":
    languages.LANGUAGES = LANGUAGES
    sys.exit(languages.main(sys.argv[1:]))

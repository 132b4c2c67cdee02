#!/usr/bin/env python3
"""Four last target languages, with the same commands as languages.py."""

from __future__ import annotations

import sys
from random import Random

import languages
from languages import DIGITS, LOWER, Language, Scanner, lines, natural, word

# pgn: chess moves with optional numbers, marks, comments, nested variations and a result; legality is unchecked.

PGN_PIECE = "[KQRBN][a-h]?[1-8]?x?[a-h][1-8]"
PGN_PAWN = "(?:[a-h]x)?[a-h][1-8](?:=[QRBN])?"
PGN_MOVE = rf"(?:[0-9]+\.(?:\.\.)? )?(?:O-O(?:-O)?|{PGN_PIECE}|{PGN_PAWN})[+#]?[!?]{{0,2}}"
PGN_RESULTS = ("1-0", "0-1", "1/2-1/2")


def parse_pgn_line(s: Scanner) -> None:
    s.need(PGN_MOVE)
    while True:
        if s.take(r" \("):
            parse_pgn_line(s)
            s.need(r"\)")
        elif not s.take(rf" (?:{PGN_MOVE}|\$[0-9]+|\{{[a-z ]*\}})"):
            return


def parse_pgn(s: Scanner) -> None:
    parse_pgn_line(s)
    s.take(f" (?:{'|'.join(PGN_RESULTS)})")


def make_pgn(rng: Random, depth: int) -> str:
    def file() -> str:
        return rng.choice("abcdefgh")

    def rank() -> str:
        return rng.choice("12345678")

    def move() -> str:
        origin = rng.choice(["", "", "", "", file(), rank()])
        piece = rng.choice("KQRBN") + origin + rng.choice(["", "", "x"]) + file() + rank()
        pawn = rng.choice(["", "", file() + "x"]) + file() + rank()
        pawn += "=" + rng.choice("QRBN") if pawn[-1] in "18" else ""
        text = rng.choice([piece] * 5 + [pawn] * 4 + [rng.choice(["O-O", "O-O-O"])])
        return text + rng.choice(["+", "+", "#"] + [""] * 12) + (word(rng, "!?", 2) if rng.random() < 0.12 else "")

    def line(d: int, first: int) -> str:
        parts: list[str] = []
        for ply in range(first, first + rng.randint(1, d + 2)):
            if numbered and (ply % 2 == 0 or not parts):
                parts.append(f"{ply // 2}{'...' if ply % 2 else '.'}")
            parts.append(move())
            if rng.random() < 0.15:
                comment = " ".join(word(rng) for _ in range(rng.randint(1, 2)))
                parts.append(rng.choice([f"${rng.randrange(20)}", f"{{{comment}}}"]))
            if d and rng.random() < 0.2:
                parts.append(f"({line(d - 1, ply)})")
        return " ".join(parts)

    numbered = rng.random() < 0.8
    return line(depth, rng.randint(2, 90)) + (" " + rng.choice(PGN_RESULTS) if rng.random() < 0.3 else "")


PGN = """
e4
Nf3
d4 d5 c4
1. e4 e5
1. g3 h6 2. Bg2 a5
12... Kb7
exd5 Qxd5
9. O-O O-O-O
Rae1 N8d7 Nbxc6
40. a8=Q fxg1=N+
b8=R c1=B
Bb5+ Ke7
7. Qh7# 1-0
f3? e5! 0-1
35. Kf2 Rxh4!? 1/2-1/2
Qb2+?? $4
1. c4 {sharp} e6 $10
1. e4 (1. d4) c5
6. h3 Be6 (6... g5 {a bad idea} 7. Nxg5) 7. a3
d3 (b3 f5 (Nc6)) (g4) b6
"""

# xpath: unions of location paths, with axes, node tests and predicates that compare paths, numbers and strings.

XPATH_NODE = r"(?:text\(\)|[a-z]+|\*)"


def parse_xpath_operand(s: Scanner) -> None:
    if s.take(r"count\("):
        parse_xpath(s)
        s.need(r"\)")
    elif s.take(r"not\("):
        parse_xpath_test(s)
        s.need(r"\)")
    elif not s.take(r"[0-9]+|'[a-z0-9 ]*'|last\(\)"):
        parse_xpath(s)


def parse_xpath_test(s: Scanner) -> None:
    parse_xpath_operand(s)
    while s.take("!=|[=<>]| and | or "):
        parse_xpath_operand(s)


def parse_xpath(s: Scanner) -> None:
    s.take("//?")
    while True:
        if not s.take(r"\.\.?"):
            s.need(f"(?:@|(?:child|parent)::)?{XPATH_NODE}")
            while s.take(r"\["):
                parse_xpath_test(s)
                s.need(r"\]")
        if not s.take(r"//?| \| /{0,2}"):
            return


def make_xpath(rng: Random, depth: int) -> str:
    def operand(d: int) -> str:
        roll = rng.random()
        if roll < 0.55:
            return path(d, 2)
        if roll < 0.65:
            return f"count({union(d, 2)})"
        text = " ".join(word(rng, LOWER + DIGITS, 3) for _ in range(rng.choice([1, 1, 2])))
        return rng.choice([natural(rng), natural(rng), f"'{text}'", f"'{text}'", "last()"])

    def test(d: int) -> str:
        roll = rng.random()
        if d and roll < 0.12:
            return f"not({test(d - 1)})"
        if d and roll < 0.3:
            return test(d - 1) + rng.choice([" and ", " or "]) + test(d - 1)
        return operand(d) + (rng.choice(["=", "=", "!=", "<", ">"]) + operand(0) if roll > 0.6 else "")

    def step(d: int) -> str:
        if rng.random() < 0.12:
            return rng.choice([".", ".."])
        axis = rng.choice(["@", "@", "child::", "parent::"] + [""] * 10)
        node = rng.choice([word(rng, longest=3)] * 8 + ["*", "*" if axis == "@" else "text()"])
        return axis + node + "".join(f"[{test(d - 1)}]" for _ in range(rng.choice([0, 0, 0, 1, 1, 2]) if d else 0))

    def path(d: int, longest: int) -> str:
        more = (rng.choice(["/", "/", "//"]) + step(d) for _ in range(rng.randrange(longest)))
        return rng.choice(["", "", "/", "//"]) + step(d) + "".join(more)

    def union(d: int, longest: int) -> str:
        return " | ".join(path(d, longest) for _ in range(rng.choice([1, 1, 1, 1, 2, 3])))

    return union(depth - 1, 4)


XPATH = """
a
/html
//p
a/b/c
/doc//item
./*
../x
@id
img/@*
p/text()
child::li/parent::*
a | /b | //c
li[1]
tr[last()]/td
a[@href]
a[@k='v 2']
b[n>30][m<4]
*[.!='x']
q[a and b/c or @d=5]
e[not(f)]
ul[count(li | ol)=67]
//s[t[@u]//v=/w]/..
g[not(text()='hi' or h[8])]
"""

# mail: the address list of a mail header, with display names, groups, address literals and nested comments.

MAIL_DOTTED = r"[a-z0-9+-]+(?:\.[a-z0-9+-]+)*"
MAIL_QUOTED = '"[A-Za-z0-9 ,.]*"'
MAIL_WORD = f"(?:[A-Za-z0-9]+|{MAIL_QUOTED})"
MAIL_PHRASE = f"{MAIL_WORD}(?: {MAIL_WORD})*"
MAIL_DOMAIN = r"(?:[a-z0-9-]+(?:\.[a-z0-9-]+)*|\[[0-9]+(?:\.[0-9]+){3}\])"
MAIL_ADDRESS = f"(?:{MAIL_DOTTED}|{MAIL_QUOTED})@{MAIL_DOMAIN}"


def parse_mail_comment(s: Scanner) -> None:
    s.need(r"\(")
    while not s.take(r"\)"):
        if not s.take("[A-Za-z0-9 ]+"):
            parse_mail_comment(s)


def parse_mail_box(s: Scanner) -> None:
    s.need(f"{MAIL_ADDRESS}|(?:{MAIL_PHRASE} )?<{MAIL_ADDRESS}>")
    while s.take(" "):
        parse_mail_comment(s)


def parse_mail(s: Scanner) -> None:
    while True:
        if not s.take(MAIL_PHRASE + ": ?"):
            parse_mail_box(s)
        elif not s.take(";"):
            parse_mail_box(s)
            while s.take(", ?"):
                parse_mail_box(s)
            s.need(";")
        if not s.take(", ?"):
            return


def make_mail(rng: Random, depth: int) -> str:
    def name() -> str:
        return rng.choice([word(rng, longest=4).title()] * 3 + [word(rng, longest=4), natural(rng)])

    def quoted() -> str:
        return '"' + rng.choice([" ", ", ", ". "]).join(name() for _ in range(rng.randint(1, 2))) + '"'

    def phrase() -> str:
        return " ".join(quoted() if rng.random() < 0.2 else name() for _ in range(rng.choice([1, 1, 2, 3])))

    def joined(marks: str) -> str:
        first, *rest = (word(rng, rng.choice([LOWER, LOWER + DIGITS]), 3) for _ in range(rng.choice([1, 1, 2, 3])))
        return first + "".join(rng.choice(marks) + part for part in rest)

    def comment(d: int) -> str:
        parts = (comment(d - 1) if d and rng.random() < 0.3 else name() for _ in range(rng.randint(1, 2)))
        return f"({' '.join(parts)})"

    def box() -> str:
        literal = f"[{'.'.join(str(rng.randrange(256)) for _ in range(4))}]"
        local = quoted() if rng.random() < 0.1 else joined("..+-")
        text = f"{local}@{literal if rng.random() < 0.1 else joined('...-')}"
        text = rng.choice([text, text, f"<{text}>", f"{phrase()} <{text}>", f"{phrase()} <{text}>"])
        return text + "".join(" " + comment(depth - 1) for _ in range(rng.choice([0] * 6 + [1, 1, 2])))

    def group() -> str:
        boxes = f",{gap}".join(box() for _ in range(rng.randint(0, 3)))
        return f"{phrase()}:{gap if boxes else ''}{boxes};"

    gap = rng.choice(["", " ", " "])
    return f",{gap}".join(group() if rng.random() < 0.25 else box() for _ in range(rng.randint(1, 3)))


MAIL = """
a@b
jo@site.org
ann.lee@mx1.my-co.uk
me+tag-2@x.io
"J. Doe"@h
root@[10.0.0.254]
<u@v>
Bob <bob@w.net>
Eve van Dam <e.v.d@q>
"Ray, Al" <ar@z>
Room 7 "B" <r7@[8.9.36.1]>
a@b, c@d
p@q,Kim <k@m>,<s@t>
f@g (work)
Tom <t@u> (Desk 5) (old)
n@o (a (b (c)) d)
None:;
Team: a@b;
All staff: x@y, Sue <s@y> (boss), z@y;
i@j, "Dev 3":k@l,m@n;, o@p
"""

# forth: words, numbers, strings and comments, and colon definitions in which control structures nest.

FORTH_KEYWORDS = ("if", "else", "then", "do", "loop", "begin", "until", "variable")
FORTH_NAME = rf"(?!(?:{'|'.join(FORTH_KEYWORDS)})(?![a-z0-9-]))[a-z][a-z0-9-]*"
FORTH_SIMPLE = rf'(?:{FORTH_NAME}|-?[0-9]+|\." [a-z0-9 ]*"|\( [a-z0-9 -]*\)|[-+*<=@!.])'


def parse_forth_body(s: Scanner) -> None:
    while True:
        if s.take("if "):
            parse_forth_body(s)
            if s.take("else "):
                parse_forth_body(s)
            s.need("then ")
        elif opener := s.take("do |begin "):
            parse_forth_body(s)
            s.need("loop " if opener == "do " else "until ")
        elif not s.take(FORTH_SIMPLE + " "):
            return


def parse_forth(s: Scanner) -> None:
    while True:
        if s.take(f": {FORTH_NAME} "):
            parse_forth_body(s)
            s.need(";")
        else:
            s.need(f"variable {FORTH_NAME}|{FORTH_SIMPLE}")
        if not s.take(" "):
            return


def make_forth(rng: Random, depth: int) -> str:
    def name() -> str:
        text = word(rng, longest=4) + rng.choice(["-" + word(rng, longest=2), rng.choice(DIGITS)] + [""] * 6)
        return name() if text in FORTH_KEYWORDS else text

    def words(fewest: int) -> list[str]:
        return [word(rng, rng.choice([LOWER, LOWER, DIGITS]), 3) for _ in range(rng.randint(fewest, 2))]

    def simple() -> str:
        if rng.random() < 0.15:
            comment = rng.choice([words(1), [*words(0), "--", *words(0)]])
            return rng.choice([f'." {" ".join(words(1))}"', f"( {' '.join(comment)} )"])
        return rng.choice([name(), rng.choice(["", "", "", "-"]) + natural(rng), rng.choice("-+*<=@!.")])

    def item(d: int) -> str:
        if d == 0 or rng.random() < 0.6:
            return simple()
        *openers, closer = rng.choice(["if then", "if else then", "do loop", "begin until"]).split()
        return "".join(f"{opener} {body(d - 1)}" for opener in openers) + closer

    def body(d: int) -> str:
        return "".join(item(d) + " " for _ in range(rng.choice([0, 1, 1, 2, 2, 3])))

    def phrase() -> str:
        roll = rng.random()
        if roll < 0.55:
            return f": {name()} {body(depth - 1)};"
        return f"variable {name()}" if roll < 0.65 else simple()

    return " ".join(phrase() for _ in range(rng.randint(1, 4)))


FORTH = """
7
dup
1 2 + .
-45 abs 3 -
." hi"
( note )
variable x
variable n2 90 n2 ! n2 @
: nop ;
: sq dup * ;
: add-one 1 + ; 6 add-one
: f ( a b -- c ) swap ;
: say ." take 8" cr ;
: a 1 ; : b a a ;
: pos 0 < if neg then ;
: t = if 1 else -1 then . ;
: row 10 0 do i . loop ;
: wait begin key until ;
: g do do j loop if then loop ;
: h if begin ( 2 -- ) v @ until else w if ." no" then then ;
"""

LANGUAGES: dict[str, Language] = {
    "pgn": Language(parse_pgn, make_pgn, lines(PGN)),
    "xpath": Language(parse_xpath, make_xpath, lines(XPATH)),
    "mail": Language(parse_mail, make_mail, lines(MAIL)),
    "forth": Language(parse_forth, make_forth, lines(FORTH)),
}

if __name__ == "__main__":
    languages.LANGUAGES = LANGUAGES
    sys.exit(languages.main(sys.argv[1:]))

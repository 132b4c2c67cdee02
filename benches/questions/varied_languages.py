#!/usr/bin/env python3
"""Ten varied target languages, with the same commands as languages.py."""

from __future__ import annotations

import sys
from random import Random
from string import ascii_uppercase as UPPER

import languages
from languages import DIGITS, LOWER, Language, Scanner, lines, natural, word

# sql: SELECT with joins, conditions, subqueries, ordering and limits; single spaces, upper-case keywords.

SQL_COLUMN = r"[a-z]+(?:\.[a-z]+)?"
SQL_VALUE = rf"(?:{SQL_COLUMN}|[0-9]+|'[a-z0-9 ]*')"
SQL_ITEM = rf"(?:{SQL_VALUE}|COUNT\(\*\)|(?:COUNT|MAX)\({SQL_COLUMN}\))(?: AS [a-z]+)?"


def parse_sql_condition(s: Scanner) -> None:
    while True:
        s.take("(?:NOT )*")
        if s.take(r"\("):
            parse_sql_condition(s)
            s.need(r"\)")
        elif s.take(rf"{SQL_VALUE} IN \("):
            if not s.take(f"{SQL_VALUE}(?:, {SQL_VALUE})*"):
                parse_sql(s)
            s.need(r"\)")
        else:
            s.need(f"{SQL_VALUE} (?:IS NULL|(?:<>|[=<>]) {SQL_VALUE})")
        if not s.take(" AND | OR "):
            return


def parse_sql(s: Scanner) -> None:
    s.need(rf"SELECT (?:DISTINCT )?(?:\*|{SQL_ITEM}(?:, {SQL_ITEM})*) FROM [a-z]+")
    while s.take(" JOIN [a-z]+ ON "):
        parse_sql_condition(s)
    if s.take(" WHERE "):
        parse_sql_condition(s)
    s.take(f" ORDER BY {SQL_COLUMN}(?: DESC)?(?:, {SQL_COLUMN}(?: DESC)?)*")
    s.take(" LIMIT [0-9]+")


def make_sql(rng: Random, depth: int) -> str:
    def name() -> str:
        return word(rng, longest=3)

    def column() -> str:
        return rng.choice(["", "", name() + "."]) + name()

    def value() -> str:
        text = " ".join(word(rng, LOWER + DIGITS, 3) for _ in range(rng.choice([0, 1, 1, 2])))
        return rng.choice([column(), column(), natural(rng), f"'{text}'"])

    def item() -> str:
        call = rng.choice(["COUNT(*)", f"COUNT({column()})", f"MAX({column()})"])
        return rng.choice([column(), value(), call]) + rng.choice(["", "", "", " AS " + name()])

    def condition(d: int) -> str:
        roll = rng.random()
        if d and roll < 0.25:
            return condition(d - 1) + rng.choice([" AND ", " OR "]) + condition(d - 1)
        if d and roll < 0.45:
            return rng.choice(["NOT {}", "({})"]).format(condition(d - 1))
        if d and roll < 0.6:
            return f"{value()} IN ({make_sql(rng, d - 1)})"
        values = ", ".join(value() for _ in range(rng.randint(1, 3)))
        comparisons = [f"{operator} {value()}" for operator in ("=", "<>", "<", ">")]
        return f"{value()} {rng.choice([*comparisons, 'IS NULL', f'IN ({values})'])}"

    items = "*" if rng.random() < 0.3 else ", ".join(item() for _ in range(rng.choice([1, 1, 2, 3])))
    text = f"SELECT {'DISTINCT ' if rng.random() < 0.15 else ''}{items} FROM {name()}"
    text += "".join(f" JOIN {name()} ON {condition(min(depth, 1))}" for _ in range(rng.choice([0, 0, 0, 1, 2])))
    if rng.random() < 0.7:
        text += " WHERE " + condition(depth)
    if rng.random() < 0.25:
        text += " ORDER BY " + ", ".join(column() + rng.choice(["", " DESC"]) for _ in range(rng.randint(1, 2)))
    return text + (" LIMIT " + natural(rng) if rng.random() < 0.2 else "")


SQL = """
SELECT * FROM t
SELECT a FROM users
SELECT id, name FROM p
SELECT DISTINCT city FROM q
SELECT t.x, 1, 'hi' FROM t
SELECT a AS b FROM c
SELECT COUNT(*) FROM log
SELECT MAX(v) AS top, COUNT(w) FROM m
SELECT * FROM t WHERE a = 1
SELECT * FROM t WHERE s <> 'x 2'
SELECT k FROM t WHERE k IS NULL
SELECT * FROM t WHERE a < 50 AND b > c
SELECT * FROM t WHERE NOT a = ''
SELECT * FROM t WHERE (a = 1 OR 2 < b) AND c = 3
SELECT * FROM t WHERE n IN (4, 6, 78)
SELECT a FROM t WHERE a IN (SELECT b FROM u)
SELECT * FROM a JOIN b ON a.id = b.id
SELECT z FROM a JOIN b ON x = y JOIN c ON y > 0 WHERE z = 9
SELECT * FROM t ORDER BY age
SELECT * FROM t LIMIT 10
SELECT f FROM g WHERE f > 0 ORDER BY f DESC, g.h LIMIT 3
"""

# url: a scheme, credentials, a host, a port, a path, a query and a fragment, with percent escapes.

URL_LABEL = r"[a-z0-9]+(?:-[a-z0-9]+)*"
URL_CHAR = r"(?:[a-z0-9._-]|%[0-9A-F]{2})"
URL_PAIR = rf"{URL_CHAR}+(?:={URL_CHAR}*)?"


def parse_url(s: Scanner) -> None:
    s.need("(?:https?|ftp)://")
    s.take("[a-z0-9]+(?::[a-z0-9]+)?@")
    s.need(rf"{URL_LABEL}(?:\.{URL_LABEL})*(?::[0-9]+)?")
    s.take(f"(?:/{URL_CHAR}*)*")
    s.take(rf"\?{URL_PAIR}(?:&{URL_PAIR})*")
    s.take(f"#{URL_CHAR}*")


def make_url(rng: Random, depth: int) -> str:
    def plain() -> str:
        return word(rng, rng.choice([LOWER, LOWER, LOWER + DIGITS, DIGITS]), 4)

    def piece() -> str:
        escape = "%" + "".join(rng.choices(DIGITS + "ABCDEF", k=2))
        return plain() + rng.choice(["", "", "", "", escape, rng.choice([".", "_", "-", escape]) + plain()])

    def pair() -> str:
        return piece() + rng.choice(["", "=", *["=" + piece()] * 4])

    text = rng.choice(["http", "https", "ftp"]) + "://"
    if rng.random() < 0.2:
        text += plain() + rng.choice(["", ":" + plain()]) + "@"
    text += ".".join(plain() + rng.choice(["", "", "", "-" + plain()]) for _ in range(rng.randint(1, depth)))
    text += rng.choice(["", "", "", ":" + natural(rng)])
    text += "".join("/" + piece() for _ in range(rng.randint(0, depth))) + rng.choice(["", "", "", "/"])
    if rng.random() < 0.5:
        text += "?" + "&".join(pair() for _ in range(rng.randint(1, 3)))
    return text + ("#" + piece() if rng.random() < 0.25 else "")


URL = """
http://a
https://b.org
ftp://files.net/
http://www.my-site.com
http://10.0.0.1
http://host:8080
http://a.io/x
https://a.io/docs/v2/
http://w3.org/index.html
http://h/my_file-3.txt
http://h/a%20b
ftp://bob@h.de
ftp://u1:pw9@h:21/pub
http://h?q
http://h/?k=v
https://s.com/find?q=cat&n=45
http://h/p?a=&b&c_d=%C3%A9
http://h#top
https://h/p#sec-1.6
https://me@x.y.z:7/a/b?to=c%2Fd.e#end
"""

# lambda: the lambda calculus, with several binders to a backslash and one space for application.

LAMBDA_NAME = "[a-z][a-z0-9]*'*"


def parse_lambda(s: Scanner) -> None:
    while True:
        s.take(rf"(?:\\{LAMBDA_NAME}(?: {LAMBDA_NAME})*\.)*")
        if s.take(r"\("):
            parse_lambda(s)
            s.need(r"\)")
        else:
            s.need(LAMBDA_NAME)
        if not s.take(" "):
            return


def make_lambda(rng: Random, depth: int) -> str:
    def name() -> str:
        return word(rng, longest=rng.choice([1, 1, 3])) + rng.choice([natural(rng), "'", "''"] + [""] * 9)

    roll = rng.random()
    if depth == 0 or roll < 0.2:
        return name()
    if roll < 0.55:
        text = f"\\{' '.join(name() for _ in range(rng.choice([1, 1, 2, 3])))}.{make_lambda(rng, depth - 1)}"
    else:
        text = " ".join(make_lambda(rng, depth - 1) for _ in range(rng.choice([2, 2, 3])))
    return f"({text})" if rng.random() < 0.45 else text


LAMBDA = r"""
x
succ
v1
y'
f x
g a b
(z)
f (g x)
(h k) w20
\x.x
\x.\y.x
\a b.b
\f.f f
(\x.x) y
\f x.f (f x)
\p q r.p r (q r)
(\u.u u) (\u.u u)
map \n.n
\t' acc.t'' ((acc))
\f.(\x3.f (x3 x3)) m
"""

# logic: first-order formulas, with quantifiers, connectives, predicates, equality and function terms.

LOGIC_NAME = r"(?!(?:forall|exists|true|false)\b)[a-z]+"


def parse_logic_arguments(s: Scanner) -> None:
    if s.take(r"\("):
        parse_logic_term(s)
        while s.take(","):
            parse_logic_term(s)
        s.need(r"\)")


def parse_logic_term(s: Scanner) -> None:
    s.need(LOGIC_NAME)
    parse_logic_arguments(s)


def parse_logic(s: Scanner) -> None:
    while True:
        s.take(rf"(?:~|(?:forall|exists)(?: {LOGIC_NAME})+\. )*")
        if s.take(r"\("):
            parse_logic(s)
            s.need(r"\)")
        elif s.take("[A-Z][a-z]*"):
            parse_logic_arguments(s)
        elif not s.take(r"(?:true|false)\b"):
            parse_logic_term(s)
            s.need(" !?= ")
            parse_logic_term(s)
        if not s.take(r" (?:&|\||->|<->) "):
            return


def make_logic(rng: Random, depth: int) -> str:
    def name() -> str:
        return word(rng, longest=rng.choice([1, 1, 3]))

    def arguments(d: int) -> str:
        return "(" + ",".join(term(d) for _ in range(rng.choice([1, 1, 2, 3]))) + ")"

    def term(d: int) -> str:
        return name() + (arguments(d - 1) if d and rng.random() < 0.25 else "")

    roll = rng.random()
    if depth == 0 or roll < 0.2:
        predicate = rng.choice(UPPER) + rng.choice(["", "", name()])
        equation = f"{term(2)} {rng.choice(['=', '!='])} {term(2)}"
        return rng.choice([predicate, equation, rng.choice(["true", "false"]), *[predicate + arguments(2)] * 3])
    if roll < 0.33:
        return "~" + make_logic(rng, depth - 1)
    if roll < 0.58:
        names = " ".join(name() for _ in range(rng.choice([1, 1, 1, 2, 3])))
        return f"{rng.choice(['forall', 'exists'])} {names}. {make_logic(rng, depth - 1)}"
    text = f"{make_logic(rng, depth - 1)} {rng.choice(['&', '|', '->', '<->'])} {make_logic(rng, depth - 1)}"
    return f"({text})" if roll < 0.78 else text


LOGIC = """
P
true
Q(x)
Likes(ann,bob)
R(f(x),y,z)
a = b
g(u,v) != h(k(c))
~P
~~false
A & B
A | B | C
P(x) -> Q(x)
P <-> ~Q
(S)
~(A & B) | true
forall x. P(x)
exists y. y = zero
forall x y. exists z. R(x,z) & R(z,y)
(forall m. Man(m)) -> Man(s)
T & ~exists n. (E(n) <-> n != w)
"""

# clike: C-like declarations, statements and expressions; any number of spaces may stand between tokens.

CLIKE_KEYWORDS = ("int", "if", "else", "while", "return", "break")
CLIKE_NAME = rf" *(?!(?:{'|'.join(CLIKE_KEYWORDS)})\b)[a-z][a-z0-9]*\b"


def parse_clike_expression(s: Scanner) -> None:
    while True:
        s.take("(?: *[-!])*")
        if s.take(r" *\("):
            parse_clike_expression(s)
            s.need(r" *\)")
        elif s.take(CLIKE_NAME + r" *\("):
            if not s.take(r" *\)"):
                parse_clike_expression(s)
                while s.take(" *,"):
                    parse_clike_expression(s)
                s.need(r" *\)")
        else:
            s.need(rf"{CLIKE_NAME}| *[0-9]+\b")
        if not s.take(r" *(?:==|&&|\|\||[-+*<])"):
            return


def parse_clike_statement(s: Scanner) -> None:
    if head := s.take(r" *(?:if|while) *\("):
        parse_clike_expression(s)
        s.need(r" *\)")
        parse_clike_statement(s)
        if "if" in head and s.take(r" *else\b"):
            parse_clike_statement(s)
    elif s.take(r" *\{"):
        while not s.take(r" *\}"):
            parse_clike_statement(s)
    elif not s.take(rf" *(?:break|return|int\b{CLIKE_NAME}) *;"):
        s.take(rf" *return\b|(?: *int\b)?{CLIKE_NAME} *=(?!=)")
        parse_clike_expression(s)
        s.need(" *;")


def parse_clike(s: Scanner) -> None:
    parse_clike_statement(s)
    while s.take(r" *\Z") is None:
        parse_clike_statement(s)


def make_clike(rng: Random, depth: int) -> str:
    def gap() -> str:
        return usual if rng.random() < 0.9 else " " * rng.randint(0, 2)

    def name() -> str:
        text = word(rng, longest=3) + rng.choice(["", "", "", rng.choice(DIGITS)])
        return name() if text in CLIKE_KEYWORDS else text

    def call(d: int) -> str:
        return f"{name()}({(',' + gap()).join(expression(d) for _ in range(rng.randint(0, 3)))})"

    def expression(d: int) -> str:
        roll = rng.random()
        if d == 0 or roll < 0.45:
            return rng.choice([name(), natural(rng)])
        if roll < 0.65:
            return rng.choice([call(d - 1), rng.choice("-!") + expression(d - 1)])
        operator = rng.choice(["+", "-", "*", "<", "==", "&&", "||"])
        text = gap().join([expression(d - 1), operator, expression(d - 1)])
        return f"({text})" if roll < 0.77 else text

    def statement(d: int) -> str:
        roll = rng.random()
        if d == 0 or roll < 0.4:
            assignment = gap().join([name(), "=", expression(2)])
            bare = rng.choice(["break", "return", "int " + name(), expression(1)])
            return rng.choice([assignment, "int " + assignment, "return " + expression(2), call(1), bare, bare]) + ";"
        if roll < 0.6:
            return gap().join(["{", *(statement(d - 1) for _ in range(rng.randint(0, 3))), "}"])
        text = gap().join(["while" if roll < 0.75 else "if", f"({expression(2)})", statement(d - 1)])
        return f"{text}{gap()}else {statement(d - 1)}" if roll > 0.87 else text

    usual = rng.choice(["", " ", " "])
    return gap().join(statement(depth) for _ in range(rng.choice([1, 1, 2, 3])))


CLIKE = """
x;
x = 1;
y2=x;
int n;
int sum = a + 20;
z = (p - 3) * -q;
f();
put(a, 45,b);
k  =  g( h(6) ) ;
return;
return a*b+7;
{}
{ a = 8; b = 9; }
i=0;j=i; run(j);
if (x) y = 1;
if (a == b) return 0; else return 1;
if(!ok||n<2){stop();}else{}
if (a) f(); else if (b) g();
while (1) break;
while (i < n && !done) { int t = i; i = t + 1; }
while(c){ if (c == 5) { break; } }
"""

# csv: rows of any length, ended by semicolons; a quoted field may hold commas, semicolons and doubled quotes.

CSV_FIELD = r'(?:"(?:[a-zA-Z0-9 .,;-]|"")*"|[a-zA-Z0-9 .-]*)'


def parse_csv(s: Scanner) -> None:
    while True:
        s.need(f"{CSV_FIELD}(?:,{CSV_FIELD})*;")
        if s.take(r"\Z") is not None:
            return


def make_csv(rng: Random, depth: int) -> str:
    def plain() -> str:
        number = rng.choice(["", "", "-"]) + natural(rng) + rng.choice(["", "", "." + natural(rng)])
        return rng.choice([word(rng), word(rng).title(), word(rng, UPPER, 2), number])

    def field() -> str:
        if rng.random() < 0.6:
            return " ".join(plain() for _ in range(rng.choice([0, 1, 1, 1, 2])))
        parts = (rng.choice([plain(), plain(), plain(), " ", ",", ";", '""']) for _ in range(rng.randint(0, 4)))
        return f'"{"".join(parts)}"'

    return "".join(",".join(field() for _ in range(rng.randint(1, 4))) + ";" for _ in range(rng.randint(1, depth)))


CSV = '''
a;
42;
a,b;
1,2,3;
Ann,30,NY;
two words,x9;
-7,3.14;
a,,c;
,;
a;b;
id,name;5,Bob;6,Eve;
"a";
"";
"x,y";
"p;q",r;
8,"Lee, Jo";
"say ""hi""";
"""",z,;
"u","-0.5";"v w",;
k,"a ""b"", c";;end;
'''

# semver: version ranges, with comparators, wildcards, hyphen ranges, pre-release and build tags, and alternatives.

SEMVER_NUMBER = "(?:0|[1-9][0-9]*)"
SEMVER_TAG = r"[a-z0-9]+(?:\.[a-z0-9]+)*"
SEMVER_FULL = rf"{SEMVER_NUMBER}(?:\.{SEMVER_NUMBER}){{2}}(?:-{SEMVER_TAG})?(?:\+{SEMVER_TAG})?"
SEMVER_PART = rf"(?:{SEMVER_NUMBER}|[x*])"
SEMVER_VERSION = rf"(?:{SEMVER_FULL}|{SEMVER_PART}(?:\.{SEMVER_PART}){{0,2}})"
SEMVER_COMPARATOR = rf"(?:[<>]=?|[=~^])?{SEMVER_VERSION}"


def parse_semver(s: Scanner) -> None:
    while True:
        if not s.take(f"{SEMVER_VERSION} - {SEMVER_VERSION}"):
            s.need(f"{SEMVER_COMPARATOR}(?: {SEMVER_COMPARATOR})*")
        if not s.take(r" *\|\| *"):
            return


def make_semver(rng: Random, depth: int) -> str:
    def tag(mark: str) -> str:
        parts = (rng.choice([word(rng), natural(rng), word(rng, LOWER + DIGITS)]) for _ in range(rng.randint(1, 2)))
        return mark + ".".join(parts) if rng.random() < 0.25 else ""

    def version() -> str:
        if rng.random() < 0.55:
            return ".".join(natural(rng) for _ in range(3)) + tag("-") + tag("+")
        size = rng.randint(1, 3)
        known = rng.randint(min(1, size - 1), size)
        return ".".join([natural(rng) for _ in range(known)] + [rng.choice("x*")] * (size - known))

    def span() -> str:
        if rng.random() < 0.2:
            return f"{version()} - {version()}"
        operators = rng.choices(["", "<", "<=", ">", ">=", "=", "~", "^"], k=rng.choice([1, 1, 2, 2, 3]))
        return " ".join(operator + version() for operator in operators)

    return rng.choice([" || ", " || ", "||"]).join(span() for _ in range(rng.randint(1, depth)))


SEMVER = """
1
*
2.0
1.2.3
10.45.678
1.x
3.9.*
=0.0.1
^1.2.3
~0.4
>2
<=5.x.x
>=1.0.0 <2.0.0
>1 <4 ^3.1
1.0.0-alpha
2.1.0-rc.1
1.0.0+build7
^3.0.0-beta.2+sha.5f
1.2 - 2.3.4
1 || 2
^6.1||~7.0.2||x
1.0.0-pre - 1.5 || >=8.2 <9
"""

# latex: mathematics with groups, scripts, fractions, roots and delimiters; spaces are free between tokens.

LATEX_SYMBOL = r" *(?:[a-z0-9]|\\(?:alpha|pi|sum)(?![a-z]))"


def parse_latex_group(s: Scanner) -> None:
    s.need(r" *\{")
    parse_latex(s)
    s.need(r"\}")


def parse_latex_script(s: Scanner) -> None:
    if not s.take(LATEX_SYMBOL):
        parse_latex_group(s)


def parse_latex_factor(s: Scanner) -> None:
    if s.take(r" *\\frac"):
        parse_latex_group(s)
        parse_latex_group(s)
    elif s.take(r" *\\sqrt"):
        if s.take(r" *\["):
            parse_latex(s)
            s.need(r"\]")
        parse_latex_group(s)
    elif opener := s.take(r" *(?:\\left *)?\("):
        parse_latex(s)
        s.need(r"\\right *\)" if "left" in opener else r"\)")
    elif not s.take(LATEX_SYMBOL):
        parse_latex_group(s)
    if mark := s.take(" *[_^]"):
        parse_latex_script(s)
        if s.take(r" *\^" if "_" in mark else " *_"):
            parse_latex_script(s)


def parse_latex(s: Scanner) -> None:
    while True:
        s.take(" *-")
        parse_latex_factor(s)
        if s.take(r" *(?=[)\]}]|\\right|\Z)") is not None:
            return
        s.take(r" *(?:[-+=]|\\cdot(?![a-z]))")


def make_latex(rng: Random, depth: int) -> str:
    def inner() -> str:
        return make_latex(rng, rng.randrange(depth)) if depth else rng.choice([rng.choice(LOWER), natural(rng)])

    def script(mark: str) -> str:
        return mark + rng.choice([rng.choice(LOWER), rng.choice(DIGITS), r"\pi ", f"{{{inner()}}}"])

    def factor() -> str:
        if depth and rng.random() < 0.45:
            roots = [r"\sqrt{#}", r"\sqrt[#]{#}"]
            first, *rest = rng.choice([*roots, *[r"\frac{#}{#}"] * 2, "(#)", r"\left(#\right)", "{#}"]).split("#")
            text = first + "".join(inner() + part for part in rest)
        else:
            text = rng.choice([*rng.choices(LOWER, k=3), natural(rng), rng.choice([r"\alpha ", r"\pi ", r"\sum "])])
        marks = rng.choice(["^", "^", "_", "_^", "^_"] + [""] * 12)
        return text.rstrip() + "".join(script(mark) for mark in marks) if marks else text

    text = rng.choice(["-"] + [""] * 7) + factor()
    for _ in range(rng.choice([0, 1, 1, 2]) if depth else rng.choice([0, 0, 1])):
        operator = rng.choice(["", "+", "-", "=", " + ", " - ", " = ", r" \cdot "])
        text = (text.rstrip() + operator if operator else text) + factor()
    return text.rstrip()


LATEX = r"""
x
42
2ab
a+b
y = -3
n - 1
\alpha
2\pi r
a \cdot b
x^2
a_i
e^{-t}
x_{10}^{k+1}
z^\pi_0
{uv}^5
(a-b)^3
\frac{1}{2}
\frac{x+7}{\frac{p}{q}}
\sqrt{8}
\sqrt[3]{m^6 + 9}
\left(c\right)
\sum_{i=1}^n i
f(w)=\left(\frac{\alpha}{\sqrt{w}}\right)^2
"""

# newick: trees with optional plain or quoted labels, bracketed comments and branch lengths.


def parse_newick_node(s: Scanner) -> None:
    if s.take(r"\("):
        parse_newick_node(s)
        while s.take(","):
            parse_newick_node(s)
        s.need(r"\)")
    s.take("[A-Za-z0-9_]+|'[A-Za-z0-9_ ]*'")
    s.take(r"\[[A-Za-z0-9_ ]*\]")
    s.take(r":[0-9]+(?:\.[0-9]+)?(?:e-?[0-9]+)?")


def parse_newick(s: Scanner) -> None:
    parse_newick_node(s)
    s.need(";")


def make_newick(rng: Random, depth: int) -> str:
    def name() -> str:
        return rng.choice([rng.choice(UPPER), word(rng), word(rng).title(), rng.choice(LOWER) + natural(rng)])

    def node(d: int) -> str:
        text = rng.choice([name()] * 4 + ["", natural(rng), f"{name()}_{name()}", f"'{name()} {name()}'"])
        if d and rng.random() < 0.55:
            text = f"({','.join(node(d - 1) for _ in range(rng.choice([1, 2, 2, 2, 3])))}){rng.choice(['', text])}"
        if rng.random() < 0.1:
            text += f"[{' '.join(name() for _ in range(rng.randint(1, 2)))}]"
        if rng.random() < 0.4:
            text += ":" + natural(rng) + rng.choice(["", "." + word(rng, DIGITS, 2)])
            text += rng.choice(["e", "e-"]) + word(rng, DIGITS, 2) if rng.random() < 0.15 else ""
        return text

    return node(depth) + ";"


NEWICK = """
A;
(B);
(A,B);
(cat,dog,fox);
(,);
(A,B)C;
((A,B),C);
(t1,(t2,t30));
((a,b)x,(c,)y)root;
(Homo_sapiens,Pan);
('E coli',F);
A:1;
(A:2,B:34);
(A:0.1,B:0.25):0.0;
(:5,:6.7);
(P:1e-8,Q:2.5e3);
((D,E)95:0.4,G);
(A[note],B);
(M,N)'Clade 2'[Ref 7 b]:9;
(((u:1,v),w)k:3,z[old]:12);
"""

# signature: function signatures with bounded generics, and applied, tuple, array, reference and function types.


def parse_signature_types(s: Scanner) -> None:
    parse_signature_type(s)
    while s.take(", "):
        parse_signature_type(s)


def parse_signature_named(s: Scanner) -> None:
    s.need("[A-Z][a-z]*")
    if s.take("<"):
        parse_signature_types(s)
        s.need(">")


def parse_signature_type(s: Scanner) -> None:
    s.take("(?:&(?:mut )?)*")
    if opener := s.take(r"(?:fn)?\("):
        if not s.take(r"\)"):
            parse_signature_types(s)
            s.need(r"\)")
        if opener == "fn(" and s.take(" -> "):
            parse_signature_type(s)
    elif s.take(r"\["):
        parse_signature_type(s)
        s.need(r"(?:; [0-9]+)?\]")
    elif not s.take("int|str|bool"):
        parse_signature_named(s)


def parse_signature(s: Scanner) -> None:
    s.need("[a-z][a-z_]*")
    if s.take("<"):
        while True:
            s.need("[A-Z][a-z]*")
            if s.take(": "):
                parse_signature_named(s)
                while s.take(r" \+ "):
                    parse_signature_named(s)
            if not s.take(", "):
                break
        s.need(">")
    s.need(r"\(")
    if not s.take(r"\)"):
        while True:
            s.need("[a-z][a-z_]*: ")
            parse_signature_type(s)
            if not s.take(", "):
                break
        s.need(r"\)")
    if s.take(" -> "):
        parse_signature_type(s)


def make_signature(rng: Random, depth: int) -> str:
    def name() -> str:
        return word(rng, longest=3) + rng.choice(["", "", "", "_" + word(rng, longest=2)])

    def kinds(d: int, fewest: int) -> str:
        return ", ".join(kind(d) for _ in range(rng.choice([fewest, 1, 2, 2, 3])))

    def named(d: int) -> str:
        return word(rng, longest=4).title() + (f"<{kinds(d - 1, 1)}>" if d and rng.random() < 0.6 else "")

    def result(d: int) -> str:
        return " -> " + kind(d) if rng.random() < 0.6 else ""

    def kind(d: int) -> str:
        roll = rng.random()
        if d == 0 or roll < 0.3:
            return rng.choice(["int", "str", "bool", rng.choice(UPPER), named(0)])
        if roll < 0.42:
            return rng.choice(["&", "&mut "]) + kind(d - 1)
        if roll < 0.54:
            return f"[{kind(d - 1)}{rng.choice(['', '; ' + natural(rng)])}]"
        if roll < 0.74:
            return f"({kinds(d - 1, 0)})" if roll < 0.64 else f"fn({kinds(d - 1, 0)}){result(d - 1)}"
        return named(d)

    def generic() -> str:
        bounds = " + ".join(named(rng.randint(0, 1)) for _ in range(rng.choice([0, 0, 1, 2])))
        return word(rng, longest=2).title() + (": " + bounds if bounds else "")

    generics = ", ".join(generic() for _ in range(rng.choice([0, 0, 1, 1, 2])))
    parameters = ", ".join(f"{name()}: {kind(depth - 1)}" for _ in range(rng.randint(0, 3)))
    return f"{name()}{f'<{generics}>' if generics else ''}({parameters}){result(depth - 1)}"


SIGNATURE = """
f()
now() -> int
put(s: str)
add(a: int, b: int) -> int
is_ok(my_id: Key) -> bool
id<T>(x: T) -> T
pair<A, B>(a: A, b: B) -> (A, B)
len(v: List<int>)
get() -> Map<str, List<V>>
show(s: &str)
clear(v: &mut Vec<T>)
sum(xs: [int])
grid() -> [[bool; 8]; 16]
unit() -> ()
run(cb: fn())
map(g: fn(T) -> U)
fold(h: fn(int, &T) -> bool, z: (int, str, Z), n: N)
max<T: Ord>(x: T)
dump<K: Hash + Eq, Val>()
to<S: Into<str>>(s: &[S]) -> Opt<(S, int)>
"""

LANGUAGES: dict[str, Language] = {
    "sql": Language(parse_sql, make_sql, lines(SQL)),
    "url": Language(parse_url, make_url, lines(URL)),
    "lambda": Language(parse_lambda, make_lambda, lines(LAMBDA)),
    "logic": Language(parse_logic, make_logic, lines(LOGIC)),
    "clike": Language(parse_clike, make_clike, lines(CLIKE)),
    "csv": Language(parse_csv, make_csv, lines(CSV)),
    "semver": Language(parse_semver, make_semver, lines(SEMVER)),
    "latex": Language(parse_latex, make_latex, lines(LATEX)),
    "newick": Language(parse_newick, make_newick, lines(NEWICK)),
    "signature": Language(parse_signature, make_signature, lines(SIGNATURE)),
}

if __name__ == "__main__":
    languages.LANGUAGES = LANGUAGES
    sys.exit(languages.main(sys.argv[1:]))

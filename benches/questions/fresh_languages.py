#!/usr/bin/env python3
"""Four fresh target languages, with the same commands as languages.py."""

from __future__ import annotations

import sys
from random import Random

import languages
from languages import DIGITS, LOWER, Language, Scanner, lines, natural, word

# cron: five time fields of lists, ranges and steps (numbers unchecked), or a nickname; then a program's path.

CRON_DAYS = ("SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT")
CRON_NICKNAMES = ("@hourly", "@daily", "@reboot")


def parse_cron(s: Scanner) -> None:
    if not s.take(f"(?:{'|'.join(CRON_NICKNAMES)}) "):
        for value in ["[0-9]+"] * 4 + [f"(?:[0-9]+|{'|'.join(CRON_DAYS)})"]:
            item = rf"(?:(?:\*|{value}-{value})(?:/[0-9]+)?|{value})"
            s.need(f"{item}(?:,{item})* ")
    s.need("/?[a-z]+(?:/[a-z]+)*")


def make_cron(rng: Random, depth: int) -> str:
    def item(values: list[str]) -> str:
        span = "-".join(values[at] for at in sorted(rng.sample(range(len(values)), 2)))
        step = f"/{rng.randint(2, 20)}"
        return rng.choice([*rng.choices(values, k=3), "*", "*", "*" + step, span, span + step])

    def field(values: list[str]) -> str:
        return ",".join(item(values) for _ in range(rng.choice([1, 1, 1, 1, 2, depth])))

    fields = [[str(n) for n in range(*bounds)] for bounds in [(0, 60), (0, 24), (1, 32), (1, 13), (0, 7)]]
    if rng.random() < 0.5:
        fields[-1] = list(CRON_DAYS)
    when = rng.choice(CRON_NICKNAMES) if rng.random() < 0.1 else " ".join(map(field, fields))
    return f"{when} {rng.choice(['', '/'])}{'/'.join(word(rng) for _ in range(rng.randint(1, 3)))}"


CRON = """
@daily a
@hourly sync
@reboot /bin/up
* * * * * x
0 * * * * job
30 2 * * * bin/save
5 4 1 12 0 go
*/15 * * * * ping
0,30 * * * * m
0 9-17 * * * w
0-59/2 */6 * * * p
0 8,12,20 1,15 * * eat
0 0 1-7 */3 * /usr/bin/q
1 1 * 6-8,11 1-5 z
0 0 * * SUN rest
45 7 * * MON-FRI wake
0 0 * * TUE,THU,SAT gym
3,10-20/5 * */2 1,7 WED,5-6 /k
* 1-5/2,23 2-30/4 2-10/2 */2 v
"""

# ldap: search filters in prefix form, with comparisons, presence, wildcards and hexadecimal escapes.

LDAP_CHAR = r"(?:[a-z0-9 .@]|\\[0-9a-f]{2})"


def parse_ldap(s: Scanner) -> None:
    s.need(r"\(")
    if s.take("!"):
        parse_ldap(s)
    elif s.take("[&|]"):
        parse_ldap(s)
        while s.take(r"(?=\()") is not None:
            parse_ldap(s)
    else:
        s.need(rf"[a-z][a-zA-Z0-9]*(?:[<>~]={LDAP_CHAR}+|=(?:{LDAP_CHAR}|\*)+)")
    s.need(r"\)")


def make_ldap(rng: Random, depth: int) -> str:
    def value() -> str:
        escape = "\\" + "".join(rng.choices(DIGITS + "abcdef", k=2))
        joined = word(rng, longest=3) + rng.choice([" ", ".", "@", escape]) + word(rng, LOWER + DIGITS, 3)
        return rng.choice([word(rng), word(rng), natural(rng), joined])

    roll = rng.random()
    if depth and roll < 0.15:
        return f"(!{make_ldap(rng, depth - 1)})"
    if depth and roll < 0.65:
        return f"({rng.choice('&|')}{''.join(make_ldap(rng, depth - 1) for _ in range(rng.choice([1, 2, 2, 3])))})"
    name = word(rng, longest=3) + rng.choice(["", "", "", word(rng, longest=3).title(), rng.choice(DIGITS)])
    test = rng.choice(["=#"] * 5 + ["<=#", ">=#", "~=#", "=*", "=#*", "=*#", "=*#*", "=#*#"])
    return f"({name}{''.join(value() if char == '#' else char for char in test)})"


LDAP = r"""
(a=b)
(cn=bob)
(uid=42)
(givenName=mary ann)
(mail=jo@x.org)
(age>=18)
(ip4<=9.5)
(sn~=smith)
(tel=*)
(cn=j*)
(o=*inc*)
(f=a*z7)
(p=c\2ad\5c)
(!(x=1))
(&(a=1)(b=2))
(|(k=u)(k=v)(k=w))
(&(ou=dev))
(!(|(m=*n)(q>=30)))
(&(isOn=yes)(|(l=rome)(!(l=*))))
(|(&(g=6)(h<=e))(&(!(!(i=t)))(r~=s)))
"""

# template: text with {{ values | filters }}, {# comments #} and nested {% if %} and {% for %} blocks.

TEMPLATE_ATOM = r'(?:[a-z]+(?:\.[a-z]+)*|[0-9]+|"[a-z0-9 ]*")'
TEMPLATE_VALUE = rf"{TEMPLATE_ATOM}(?:\|[a-z]+(?:\({TEMPLATE_ATOM}\))?)*"
TEMPLATE_TEST = f"(?:not )*{TEMPLATE_VALUE}(?: == {TEMPLATE_VALUE})?"


def parse_template(s: Scanner) -> None:
    while True:
        if s.take(f"{{% if {TEMPLATE_TEST} %}}"):
            parse_template(s)
            while s.take(f"{{% elif {TEMPLATE_TEST} %}}"):
                parse_template(s)
            if s.take("{% else %}"):
                parse_template(s)
            s.need("{% endif %}")
        elif s.take(f"{{% for [a-z]+ in {TEMPLATE_VALUE} %}}"):
            parse_template(s)
            s.need("{% endfor %}")
        elif not s.take(rf"[a-z0-9 ,.]+|\{{\{{ {TEMPLATE_VALUE} \}}\}}|\{{#[a-z0-9 ,.]*#\}}"):
            return


def make_template(rng: Random, depth: int) -> str:
    def name() -> str:
        return word(rng, longest=3)

    def text() -> str:
        return word(rng, rng.choice([LOWER, LOWER, DIGITS]), 4) + rng.choice(["", "", " ", ", ", ".", " " + name()])

    def atom() -> str:
        path = ".".join(name() for _ in range(rng.choice([1, 1, 1, 2, 3])))
        return rng.choice([path] * 4 + [natural(rng), rng.choice([f'"{name()}"', f'"{name()} {natural(rng)}"'])])

    def value() -> str:
        filters = (f"|{name()}{rng.choice(['', f'({atom()})'])}" for _ in range(rng.choice([0, 0, 0, 1, 2])))
        return atom() + "".join(filters)

    def test() -> str:
        return rng.choice(["", "", "", "not "]) + value() + rng.choice(["", "", " == " + value()])

    def body(d: int) -> str:
        return "".join(part(d - 1) for _ in range(rng.choice([0, 1, 1, 1, 2])))

    def part(d: int) -> str:
        roll = rng.random()
        if d == 0 or roll < 0.5:
            return rng.choice([text(), text(), f"{{{{ {value()} }}}}", f"{{{{ {value()} }}}}", f"{{# {text()} #}}"])
        if roll < 0.7:
            return f"{{% for {name()} in {value()} %}}{body(d)}{{% endfor %}}"
        others = "".join(f"{{% elif {test()} %}}{body(d)}" for _ in range(rng.choice([0, 0, 0, 1, 2])))
        otherwise = "{% else %}" + body(d) if rng.random() < 0.4 else ""
        return f"{{% if {test()} %}}{body(d)}{others}{otherwise}{{% endif %}}"

    return "".join(part(depth - 1) for _ in range(rng.randint(1, 3)))


TEMPLATE = """
hi
dear all, 42.
{{ x }}
{{ 7 }}
{{ "a 1" }}
{{ user.name }}
hello {{ who }}.
{{ a }}{{ b.c.d }}
{{ s|upper }}
{{ n|round(2)|pad("z") }}
{# note #}
a{# to do, 3. #}b
{% if ok %}yes{% endif %}
{% if not p %}{% endif %}
{% if k == 10 %}a{% else %}b{% endif %}
{% if a %}1{% elif b %}2{% elif c|len == d %}3{% else %}4{% endif %}
{% for i in xs %}{{ i }}, {% endfor %}
go {% for r in t.rows|sort(k) %}{% endfor %} end
{% for u in us %}{% if u.on %}{{ u }}{% endif %}{% endfor %}
{% if m %}{% for e in m %}x{% endfor %}{# y #}{% endif %}
"""

# dot: Graphviz graphs with edge chains, attributes, subgraphs and free inner spaces; the kind fixes the edge sign.

DOT_KEYWORDS = ("graph", "digraph", "subgraph", "node", "edge")
DOT_ID = rf' *(?:(?!(?:{"|".join(DOT_KEYWORDS)})\b)[a-z][a-z0-9]*\b|[0-9]+\b|"[a-z0-9 ]*")'
DOT_ATTRIBUTES = rf" *\[(?:{DOT_ID} *={DOT_ID}(?: *,{DOT_ID} *={DOT_ID})*)? *\]"


def parse_dot_end(s: Scanner, sign: str) -> None:
    if s.take(rf" *subgraph\b(?:{DOT_ID})?| *(?=\{{)") is not None:
        parse_dot_block(s, sign)
    else:
        s.need(DOT_ID)


def parse_dot_block(s: Scanner, sign: str) -> None:
    s.need(r" *\{")
    while not s.take(r" *\}"):
        if not s.take(f" *(?:node|edge){DOT_ATTRIBUTES}|{DOT_ID} *={DOT_ID}"):
            parse_dot_end(s, sign)
            while s.take(" *" + sign):
                parse_dot_end(s, sign)
            s.take(DOT_ATTRIBUTES)
        s.need(r" *(?:;|(?=\}))")


def parse_dot(s: Scanner) -> None:
    kind = s.need(r"(?:di)?graph\b")
    s.take(DOT_ID)
    parse_dot_block(s, "->" if kind == "digraph" else "--")


def make_dot(rng: Random, depth: int) -> str:
    def name() -> str:
        text = word(rng, longest=3)
        return rng.choice([text] * 4 + [text + rng.choice(DIGITS), natural(rng), f'"{text} {natural(rng)}"'])

    def attributes() -> str:
        return f"{gap}[{f',{gap}'.join(f'{name()}={name()}' for _ in range(rng.choice([0, 1, 1, 1, 2, 3])))}]"

    def end(d: int) -> str:
        if d and rng.random() < 0.2:
            return rng.choice(["", "", f"subgraph{gap}", f"subgraph {name()}{gap}"]) + block(d - 1)
        return name()

    def statement(d: int) -> str:
        if rng.random() < 0.2:
            return rng.choice([rng.choice(["node", "edge"]) + attributes(), f"{name()}{gap}={gap}{name()}"])
        chain = f"{gap}{sign}{gap}".join(end(d) for _ in range(rng.choice([1, 2, 2, 3])))
        return chain + (attributes() if rng.random() < 0.25 else "")

    def block(d: int) -> str:
        body = f";{gap}".join(statement(d) for _ in range(rng.choice([0, 1, 1, 2, 2, 3])))
        return f"{{{gap}{body}{rng.choice(['', ';'])}{gap}}}" if body else "{}"

    gap = rng.choice(["", " ", " "])
    kind, sign = rng.choice([("graph", "--"), ("digraph", "->")])
    return kind + rng.choice(["", " " + name()]) + gap + block(depth - 1)


DOT = """
graph {}
digraph{}
graph g { a }
digraph net { a; b1; }
graph { a -- b }
digraph { a -> b; }
graph{1--2--30;x--y}
digraph{p->q->r;r->p;}
digraph "g 2" { "my box" -> c }
graph { rank = same; }
graph { n [] }
graph { a [color=red]; }
digraph { u -> v [w=5, label="go"] }
digraph{k[a=b,c=d,e=4];m=7}
graph { node [shape=box]; s -- t }
digraph { edge [len=8]; }
digraph { a -> { b; c } }
graph { { d -- e; } -- f [z=9] }
graph { subgraph { h } }
digraph { subgraph s6 { i -> j; { l } }; o -> i }
"""

LANGUAGES: dict[str, Language] = {
    "cron": Language(parse_cron, make_cron, lines(CRON)),
    "ldap": Language(parse_ldap, make_ldap, lines(LDAP)),
    "template": Language(parse_template, make_template, lines(TEMPLATE)),
    "dot": Language(parse_dot, make_dot, lines(DOT)),
}

if __name__ == "__main__":
    languages.LANGUAGES = LANGUAGES
    sys.exit(languages.main(sys.argv[1:]))

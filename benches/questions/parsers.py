#!/usr/bin/env python3
"""Score subgram against parsers of Python's standard library.

    parsers.py measure SUBGRAM NAME [FILE…]   learn NAME from its samples; recall is on those FILEs that it parses
    parsers.py serve NAME                     read one JSON string per line, print yes or no

NAME is json, toml or ini.
"""

from __future__ import annotations

import configparser
import json
import shlex
import sys
import tempfile
import tomllib
from collections.abc import Callable
from pathlib import Path

from measure import COUNT, SEED, run, yes_share

JSON = (
    "0",
    "-12",
    "3.25",
    "1e5",
    "-2.5E-3",
    "6.02e+23",
    "true",
    "null",
    '"hi"',
    '"a\\n\\u00e9 é"',
    "[]",
    "{}",
    "[1]",
    "[1, 2]",
    '[false, "x", null]',
    "[[5], []]",
    '{"a": 1}',
    '{"x": true, "y": [0.5]}',
    '{"o": {"p": "q"}, "r": {}, "s": 7}',
    '{\n  "k": [\n    {"id": 2}\n  ]\n}\n',
)

TOML = (
    "a = 1\n",
    'name = "x y"\n',
    "on = true\noff = false\n",
    "n = -2.5\n",
    "path = 'c:\\d'\n",
    "# a note\n",
    "k = 1 # why\n",
    "[t]\n",
    "[t]\nk-2 = 3\n\n[u]\nv_w = 4\n",
    "[a.b.c]\n",
    "[[bin]]\nx = 1\n",
    "a.b = 1\n",
    '"q r" = 1\n',
    "[x.'y z'.\"w\"]\n",
    "e = []\n",
    "l = [1]\n",
    'l = [1, "b", [2]]\n',
    'm = [\n    "a",\n    "b",\n]\n',
    "c = [\n  # one\n  1\n]\n",
    "i = { v = 1 }\n",
    'd = { v = "1", f = ["g"], o = true }\n',
    's = """\nsome\ntext\n"""\n',
    "z = 1",
)

INI = (
    "[a]\n",
    "[Main Part]\n",
    "[a]\nk=v\n",
    "[a]\nkey = some value\n",
    "[a]\nk: 1\n",
    "[a]\nk=\n",
    "[a]\nx=1\ny=2\n",
    "[a]\n[b]\n",
    "[a]\nx=1\n\n[b]\ny=2\n",
    "# a note\n",
    "; a note\n[a]\n",
    "#\n# two\n\n[a]\n",
    "[a]\n# why\nk=v\n",
    "[a]\nk=v\n  more\n",
    "[a]\nk =\n    one\n    two\n",
    "[a]\npath=/usr/bin/x -f --y=2\n",
    "[a.b:c]\nlong-key_2=a,b;c\n",
    '[a]\nName[de]="é"\n',
    "\n[a]\n\n\nk=v\n",
    "[a]\nk=v",
)


def parse_ini(text: str) -> None:
    configparser.RawConfigParser(strict=False).read_string(text)


PARSERS: dict[str, tuple[Callable[[str], object], tuple[str, ...]]] = {
    "json": (json.loads, JSON),
    "toml": (tomllib.loads, TOML),
    "ini": (parse_ini, INI),
}


def accepts(name: str, text: str) -> bool:
    try:
        PARSERS[name][0](text)
    except (ValueError, AttributeError, configparser.Error):
        return False
    return True


def jsonl(texts: list[str] | tuple[str, ...]) -> str:
    return "".join(json.dumps(text) + "\n" for text in texts)


def measure(subgram: str, name: str, files: list[str]) -> str:
    texts = dict.fromkeys(Path(file).read_bytes().decode(errors="replace") for file in files)
    members = [text for text in texts if accepts(name, text)]
    with tempfile.TemporaryDirectory() as folder:
        samples, grammar, stats = (Path(folder, n) for n in ("samples.jsonl", "g", "stats"))
        samples.write_text(jsonl(PARSERS[name][1]))
        oracle = shlex.join([sys.executable, __file__, "serve", name])
        grammar.write_text(run(subgram, "learn", samples, "--oracle-stream", oracle, "--stats", stats))
        made = run(subgram, "generate", grammar, "--count", COUNT, "--seed", SEED, "--format", "jsonl")
        verdicts = [accepts(name, json.loads(line)) for line in made.split("\n")[:-1]]
        line = f"questions {json.loads(stats.read_text())['questions']:<6} precision {sum(verdicts) / len(verdicts):.3f}"
        if members:
            samples.write_text(jsonl(members))
            recall = yes_share(run(subgram, "check", grammar, samples, statuses=(0, 1)))
            line += f"  recall {recall:.3f} of {len(members)} files"
        return line


def main(args: list[str]) -> int:
    match args:
        case ["measure", subgram, name, *files] if name in PARSERS:
            print(f"{name:16}{measure(subgram, name, files)}")
        case ["serve", name] if name in PARSERS:
            for line in sys.stdin:
                print("yes" if accepts(name, json.loads(line)) else "no", flush=True)
        case _:
            print(__doc__, file=sys.stderr)
            return 2
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

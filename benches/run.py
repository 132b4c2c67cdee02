#!/usr/bin/env python3
"""Builds subgram, runs the benchmarks, and prints each ratio to a peer with CPU time and peak memory.

The exit status is 1 if a goal is missed.
"""

from __future__ import annotations

import argparse
import importlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

from harness import BENCHES, ROW, Bench

# Each has `run(bench)`, and `add_options(parser)` if it takes any.
MODULES = ["learning", "parsing", "graphs", "pauses", "scaling", "limits", "explorer"]


def main() -> int:
    modules = {name: importlib.import_module(name) for name in MODULES}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(MODULES)}; by default all")
    parser.add_argument("--subgram", type=Path, help="measure this binary, and build none")
    parser.add_argument("--seed", type=int, default=1, help="the seed of the generated inputs")
    parser.add_argument("--slow", action="store_true", help="also run the peers that take many minutes")
    for module in modules.values():
        if hasattr(module, "add_options"):
            module.add_options(parser)
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in modules]:
        parser.error(f"no benchmark is named {unknown[0]}")

    target = Path(os.environ.get("CARGO_TARGET_DIR", BENCHES.parent / "target")).resolve()
    if not options.subgram:
        build = ["cargo", "build", "--release", "--locked", "--target-dir", str(target)]
        subprocess.run(build, cwd=BENCHES.parent, check=True)
    bench = Bench((options.subgram or target / "release" / "subgram").resolve(), target / "benches", options)
    (bench.folder / "output").mkdir(parents=True, exist_ok=True)
    try:
        for name in options.names or MODULES:
            print("\n" + ROW.format(name, "subgram", "peer", "ratio", "goal"), flush=True)
            modules[name].run(bench)
    finally:
        shutil.rmtree(bench.folder / "output")
    return int(bench.misses > 0)


if __name__ == "__main__":
    sys.exit(main())

"""What every benchmark needs: inputs, measured runs, and a row that compares two of them."""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Container
from dataclasses import dataclass
from pathlib import Path

BENCHES = Path(__file__).resolve().parent
ROW = "{:<58} {:>19} {:>19} {:>9}  {}"


@dataclass(frozen=True)
class Run:
    """One finished process. `cpu` is user plus system seconds, over all its threads."""

    cpu: float
    wall: float
    megabytes: float
    stdout: Path
    status: int

    def __str__(self) -> str:
        return f"{self.cpu:.3f} s {self.megabytes:5.0f} MB"


@dataclass
class Bench:
    """One run of the benchmarks. `folder` keeps inputs and outputs from one run to the next."""

    subgram: Path
    folder: Path
    options: argparse.Namespace
    misses: int = 0

    def workload(self, name: str, count: int) -> Path:
        """A file of `count` seeded samples from strings/workloads.py."""
        path = self.folder / f"{name}-{count}-{self.options.seed}.txt"
        if not path.exists():
            script = BENCHES / "strings" / "workloads.py"
            self.measure(sys.executable, script, name, count, self.options.seed).stdout.rename(path)
        return path

    def write(self, name: str, text: str) -> Path:
        """A file that lasts for this run."""
        path = self.folder / "output" / name
        path.write_text(text, encoding="utf-8")
        return path

    def measure(self, *command: object, repeat: int = 1, statuses: Container[int] = (0,)) -> Run:
        """The run that took the least CPU time. Any other exit status than `statuses` is an error."""
        words = [str(word) for word in command]
        runs = []
        for _ in range(repeat):
            with tempfile.NamedTemporaryFile(dir=self.folder / "output", delete=False) as stdout:
                start = time.perf_counter()
                process = subprocess.Popen(words, stdout=stdout)
                _, status, usage = os.wait4(process.pid, 0)
                wall = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode not in statuses:
                raise subprocess.CalledProcessError(process.returncode, words)
            megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
            runs.append(Run(usage.ru_utime + usage.ru_stime, wall, megabytes, Path(stdout.name), process.returncode))
        return min(runs, key=lambda run: run.cpu)

    def report(self, name: str, ours: Run, peer: Run | None = None, goal: str = "", met: bool = True) -> None:
        """Prints one row. The ratio is the peer's CPU time over ours."""
        ratio = f"{peer.cpu / ours.cpu:.3g}x" if peer and peer.cpu < 100 * ours.cpu else ""
        if peer and not ratio:
            ratio = f"{peer.cpu / ours.cpu:,.0f}x"
        self.misses += not met
        print(ROW.format(name, str(ours), str(peer or ""), ratio, goal + ("" if met else "  MISSED")), flush=True)

    def compare(self, name: str, ours: Run, peer: Run, at_least: float) -> None:
        """A row whose goal is a ratio."""
        self.report(name, ours, peer, f"at least {at_least:g}x", peer.cpu >= at_least * ours.cpu)

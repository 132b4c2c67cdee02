"""Runs the explorer in a pseudo-terminal and reads its screen. Needs pyte."""

from __future__ import annotations

import fcntl
import os
import pty
import select
import struct
import subprocess
import tempfile
import termios
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import pyte

LEFT, RIGHT, END = "\x1b[D", "\x1b[C", "\x1b[F"


class Terminal:
    def __init__(self, command: Sequence[str | Path], columns: int = 80, rows: int = 24) -> None:
        self.screen = pyte.Screen(columns, rows)
        self.stream = pyte.ByteStream(self.screen)
        self.state = tempfile.TemporaryDirectory()
        self.master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))
        environment = {**os.environ, "SUBGRAM_STATE_DIR": self.state.name, "TERM": "xterm-256color", "NO_COLOR": ""}
        self.sent = self.heard = time.perf_counter()
        self.process = subprocess.Popen(
            command, stdin=slave, stdout=slave, stderr=slave, env=environment, start_new_session=True
        )
        os.close(slave)

    def __enter__(self) -> Terminal:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self.master)
        self.state.cleanup()

    def text(self) -> str:
        return "\n".join(self.screen.display)

    def listen(self, seconds: float) -> list[tuple[float, bytes]]:
        """Output and when it came, from the first within `seconds` until 40 ms later.

        Nothing is emulated meanwhile, since that is slower than the program being measured.
        """
        heard: list[tuple[float, bytes]] = []
        while select.select([self.master], [], [], max(0, seconds))[0]:
            heard.append((time.perf_counter(), os.read(self.master, 1 << 16)))
            seconds = heard[0][0] + 0.04 - time.perf_counter()
        return heard

    def read(self, seconds: float) -> bool:
        heard = self.listen(seconds)
        for self.heard, data in heard:
            self.stream.feed(data)
        return bool(heard)

    def settle(self, seconds: float = 0.2) -> None:
        while self.read(seconds):
            pass

    def send(self, keys: str) -> None:
        self.sent = time.perf_counter()
        os.write(self.master, keys.encode())

    def wait(self, done: Callable[[str], bool], seconds: float = 600) -> float:
        """Seconds from the last key, or the start, to the frame that meets the condition."""
        met = self.heard if done(self.text()) else None
        while met is None:
            heard = self.listen(seconds)
            if not heard:
                raise TimeoutError(self.text())
            for self.heard, data in heard:
                self.stream.feed(data)
                if met is None and done(self.text()):
                    met = self.heard
        return met - self.sent

    def wait_for(self, text: str) -> float:
        return self.wait(lambda screen: text in screen)

    def processor_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

"""Progress on stderr for work that turns out to be long."""

import sys
import time
from typing import Self

QUIET_SECONDS = 2.0
_TERMINAL_INTERVAL = 0.25
_LOG_INTERVAL = 10.0


class StatusLine:
    """One line that rewrites itself in a terminal, and now and then a new line elsewhere."""

    def __init__(self) -> None:
        self._terminal = sys.stderr.isatty()
        self._due = time.monotonic() + QUIET_SECONDS
        self._shown = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.clear()

    def show(self, text: str) -> None:
        if time.monotonic() < self._due:
            return
        self._due = time.monotonic() + (_TERMINAL_INTERVAL if self._terminal else _LOG_INTERVAL)
        if self._terminal:
            print(f"\r{text:<{self._shown}}", end="", file=sys.stderr, flush=True)
            self._shown = len(text)
        else:
            print(text, file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._shown:
            print(f"\r{'':<{self._shown}}\r", end="", file=sys.stderr, flush=True)
            self._shown = 0

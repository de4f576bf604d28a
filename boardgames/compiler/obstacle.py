"""Why some code cannot be compiled."""

import linecache
from typing import NamedTuple


class Place(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Aborted(Exception):
    """`Kernel.abort` ended machine code in the author's `function`, at `place`."""

    def __init__(self, place: Place, function: str) -> None:
        super().__init__(place, function)
        self.place = place
        self.function = function


class Obstacle(Exception):
    """The message names what is outside the subset, and what to write instead."""

    def __init__(self, message: str, place: Place | None = None) -> None:
        super().__init__(message)
        self.place = place

    def report(self) -> str:
        """The place and the advice on one line, then the author's line of code."""
        if self.place is None:
            return str(self)
        code = linecache.getline(*self.place).strip()
        return f"{self.place}: {self}\n    {code}".rstrip()

"""Why code cannot be compiled, or why compiled code stopped. `kernel` falls back to Python."""

import linecache
from collections.abc import Iterable
from typing import NamedTuple, Self

from boardgames.inspection.frames import with_original_paths


class SourceLocation(NamedTuple):
    file: str
    line: int

    @classmethod
    def at(cls, file: str, line: int) -> Self:
        """Names the original of a submission's temporary copy, since cached code outlives that."""
        return cls(with_original_paths(file), line)

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Obstacle(Exception):
    """One piece of code that cannot be compiled. The message says what to write instead."""

    def __init__(self, message: str, place: SourceLocation | None = None) -> None:
        super().__init__(message)
        self.place = place

    def report(self) -> str:
        """The location and the message on one line, then the offending line of code."""
        if self.place is None:
            return str(self)
        code = linecache.getline(*self.place).strip()
        return f"{self.place}: {self}\n    {code}".rstrip()


class CompilerBug(Exception):
    """The compiler itself has failed, on the line at `place`. The cause is the original error."""

    def __init__(self, place: SourceLocation | None) -> None:
        super().__init__(place)
        self.place = place


class CompileError(Exception):
    """A kernel cannot be compiled. `reports` has all its obstacles, in the order of their lines."""

    def __init__(self, obstacles: Iterable[Obstacle]) -> None:
        ordered = sorted(obstacles, key=lambda obstacle: obstacle.place or SourceLocation("", 0))
        self.reports = list(dict.fromkeys(obstacle.report() for obstacle in ordered))
        super().__init__("\n".join(self.reports))


class LayoutMismatch(Exception):
    """A value is not of the type that the code was compiled for."""


class ExitCause(NamedTuple):
    """One point at which machine code may exit without a result, and the reason."""

    message: str
    place: SourceLocation | None
    function: str


class Deopt(Exception):
    """Compiled code bailed out (deoptimised), so Python must repeat the call."""

    def __init__(self, cause: ExitCause) -> None:
        super().__init__(Obstacle(cause.message, cause.place).report())


class Aborted(Exception):
    """`Kernel.abort` ended a call while it was in this user function. The call is not repeated."""

    def __init__(self, place: SourceLocation, function: str) -> None:
        super().__init__(f"{place}: stopped in {function}()")
        self.place = place
        self.function = function

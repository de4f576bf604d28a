"""A search function bound to one game, compiled if it can be."""

from collections.abc import Callable
from dataclasses import dataclass

from boardgames.core.game import AnyGame


@dataclass(frozen=True)
class Kernel:
    function: Callable[..., int]
    constants: tuple[object, ...]
    compiled: bool = False
    obstacle: str | None = None
    """Why the kernel is interpreted although compiling was asked for."""

    def __call__(self, state: object, work: object, *arguments: int) -> int:
        return self.function(state, *self.constants, work, *arguments)


def specialise(
    function: Callable[..., int], game: AnyGame, *constants: object, compiled: bool = True
) -> Kernel:
    """Bind `function(state, *constants, work, *integers)` to the game's states."""
    return Kernel(function, constants)

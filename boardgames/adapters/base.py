"""What the adapters have in common."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any, ClassVar, NamedTuple

from boardgames.core.game import Game
from boardgames.core.state import MAX_SCORE
from boardgames.errors import RulesError
from boardgames.inspection.frames import definition_location, with_location

FRACTION_SCALE = 1000


class Settings(NamedTuple):
    """The class attributes that fit an adapter's two classes to one game."""

    state: dict[str, object]
    game: dict[str, object]


class AdaptedGame(Game[Any, Any]):
    # `adapt` makes a subclass of an adapter's game and of its state for each game. The state's
    # class holds the library's rules, so a state holds only what changes.

    library: ClassVar[str]
    methods: ClassVar[tuple[str, ...]]
    """The names by which the library's games are recognised."""
    state_class: ClassVar[Any]
    forwards: ClassVar[Mapping[str, str]] = {}
    """The library's method behind each of the state's."""

    @classmethod
    def settings(cls, native: Any, make: Callable[[], Any]) -> Settings:
        """Reads what `make` gave. Raises an `InputError` if that is a game of another kind."""
        raise NotImplementedError

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(type(self))


def fault_in(method: object, problem: str, remedy: str = "") -> RulesError:
    """An error that names the place of the library's method. Compiled code leaves it to Python."""
    text = with_location(problem, definition_location(method))
    return RulesError(f"{text}; {remedy}" if remedy else text)


def scale_for(utilities: Iterable[float]) -> int:
    """What a game's utilities are multiplied by, since a score is an int."""
    are_whole = all(math.isinf(utility) or utility == int(utility) for utility in utilities)
    return 1 if are_whole else FRACTION_SCALE


def as_score(utility: float, scale: int) -> int | None:
    """The utility as a score of the same sign. None for a fraction, if the scale is 1."""
    scaled = utility * scale
    if abs(scaled) >= MAX_SCORE:
        return MAX_SCORE if scaled > 0 else -MAX_SCORE
    if scaled == int(scaled):
        return int(scaled)
    if scale == 1:
        return None
    size = max(1, int(abs(scaled) + 0.5))
    return size if scaled > 0 else -size

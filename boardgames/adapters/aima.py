"""The games of Russell and Norvig's textbook: games.py, and the 4th edition's notebook.

Such an object holds the rules, and its methods take a position of any class.
"""

import copy
import itertools
import random
from collections.abc import Callable, Iterable, Iterator
from typing import Any, ClassVar, Self

from boardgames.adapters.base import AdaptedGame, Settings, as_score, fault_in, scale_for
from boardgames.compiler.hashes.positions import content_hash
from boardgames.compiler.reflection import bytecode
from boardgames.compiler.reflection.classes import is_named_tuple, is_stdlib
from boardgames.core.state import CHANCE
from boardgames.errors import InputError, RulesError
from boardgames.inspection.constants import constants_within
from boardgames.inspection.printed import printed_by
from boardgames.render.state_text import fields_text, own_text

_SAMPLE_GAMES, _SAMPLE_PLIES = 20, 300
_SET_UP = ("__init__", "play_game", "reset")
"""The textbook's methods that use `initial`, and are no part of the rules."""


class AimaState:
    rules: ClassVar[Any]
    names: ClassVar[tuple[Any, Any]]
    """What `to_move` gives for the first and the second player."""
    scale: ClassVar[int]
    has_chance: ClassVar[bool]
    """In a `StochasticGame`, chance moves before each player does."""

    def __init__(self, position: Any, must_roll: bool) -> None:
        self.position = position
        if self.has_chance:
            self.must_roll = must_roll

    @property
    def player(self) -> int:
        if self.has_chance and self.must_roll:
            return CHANCE
        name = _to_move(self.rules, self.position)
        if name == self.names[0]:
            return 0
        if name != self.names[1] and not _is_terminal(self.rules, self.position):
            raise RulesError(_more_players(self.rules, [*self.names, name]))
        return 1

    def moves(self) -> Iterable[Any]:
        rules, position = self.rules, self.position
        rolls = self.has_chance and self.must_roll
        moves: Iterable[Any] = rules.chances(position) if rolls else rules.actions(position)
        return moves

    def weight(self, move: Any) -> float:
        return self.rules.probability(move) if self.has_chance else 1

    def play(self, move: Any) -> Self:
        if self.has_chance and self.must_roll:
            return type(self)(self.rules.outcome(self.position, move), False)
        return type(self)(self.rules.result(self.position, move), True)

    def outcome(self) -> int | None:
        # The textbook's loop asks after a player's move, and never between a roll and the move.
        if (self.has_chance and not self.must_roll) or not _is_terminal(self.rules, self.position):
            return None
        score = as_score(_utility(self.rules, self.position, self.names), self.scale)
        if score is None:
            raise fault_in(self.rules.utility, "utility() gives a rare fraction", "give only ints")
        return score

    def __str__(self) -> str:
        position = self.position
        return (
            own_text(position)
            or printed_by(self.rules, "display", position)
            or fields_text(position)
        )


class AimaGame(AdaptedGame):
    library = "AIMA"
    methods = ("actions", "result", "utility")
    state_class = AimaState
    forwards: ClassVar = {"moves": "actions", "play": "result", "outcome": "utility"}

    @classmethod
    def settings(cls, native: Any, make: Callable[[], Any]) -> Settings:
        title = type(native).__name__
        if not hasattr(native, "initial"):
            raise InputError(f"{title} must set initial to its start position")
        if not (hasattr(native, "terminal_test") or hasattr(native, "is_terminal")):
            raise InputError(f"{title} needs a method terminal_test or is_terminal")
        has_chance = all(hasattr(native, name) for name in ("chances", "outcome", "probability"))
        names, endings = [_to_move(native, native.initial)], []
        for position, is_terminal in itertools.islice(_sample(native, has_chance), _SAMPLE_PLIES):
            if is_terminal:
                endings.append(position)
            elif (name := _to_move(native, position)) not in names:
                names.append(name)
        if len(names) > 2:
            raise InputError(_more_players(native, names))
        if len(names) < 2:  # In a game of one move, only an ending names the second player.
            others = (_to_move(native, ending) for ending in endings)
            names += itertools.islice((name for name in others if name != names[0]), 1)
        if len(names) < 2:
            raise InputError(f"only {names[0]!r:.40} ever moves in {title}, and two must play")
        pair = names[0], names[1]
        scale = scale_for(_utility(native, ending, pair) for ending in endings)
        are_words = all(isinstance(name, str) and name.strip() for name in pair)
        return Settings(
            {"rules": native, "names": pair, "scale": scale, "has_chance": has_chance},
            {"player_names": pair} if are_words else {},
        )

    def start(self) -> Any:
        state_class = self.state_class
        return state_class(_own_start(state_class.rules, state_class.names), True)


def _own_start(rules: Any, names: tuple[Any, Any]) -> Any:
    """A copy of `initial`, wherever the rules cannot tell that from the original.

    The original is a constant. Compiled code cannot copy one, and its text is only its name.
    """
    initial = rules.initial
    cls: type = type(initial)
    if is_stdlib(cls) and not is_named_tuple(cls):
        return initial
    bases = (vars(base) for base in type(rules).__mro__)
    members = (member for base in bases for name, member in base.items() if name not in _SET_UP)
    codes = (code for member in members for code in bytecode.code_within(member))
    is_read = any("initial" in code.co_names for code in codes)
    if is_read and not is_named_tuple(cls):
        return initial
    try:
        shared = constants_within((rules, names), stop_at=cls)
        twin = copy.copy(initial) if is_read else copy.deepcopy(initial, shared)
    except Exception:  # Such as a subclass of `defaultdict` with a constructor of its own.
        return initial
    return twin if content_hash(twin) == content_hash(initial) else initial


def _to_move(rules: Any, position: Any) -> Any:
    return rules.to_move(position) if hasattr(rules, "to_move") else position.to_move


def _is_terminal(rules: Any, position: Any) -> Any:
    if hasattr(rules, "terminal_test"):
        return rules.terminal_test(position)
    return rules.is_terminal(position)


def _utility(rules: Any, position: Any, names: tuple[Any, Any]) -> Any:
    """The first player's utility, centred on 0 if the players share one point, as in chess."""
    first, second = rules.utility(position, names[0]), rules.utility(position, names[1])
    if first == -second:
        return first
    if first >= 0 and second >= 0 and first + second == 1:
        return first - second
    raise fault_in(
        rules.utility,
        f"the game is not zero-sum: utility() gives {first} to {names[0]} and {second} to "
        f"{names[1]} at one ending",
    )


def _more_players(rules: Any, names: list[Any]) -> str:
    listed = ", ".join(map(str, names))
    return (
        f"{type(rules).__name__} is for more than two players ({listed:.80}), and only two can play"
    )


def _sample(rules: Any, has_chance: bool) -> Iterator[tuple[Any, bool]]:
    """The positions of random games, the same in every process, and whether each is over."""
    rng = random.Random(0)

    def any_of(choices: Iterable[Any]) -> list[Any]:
        listed = (
            sorted(choices, key=repr) if isinstance(choices, set | frozenset) else list(choices)
        )
        return [listed[int(rng.random() * len(listed))]] if listed else []

    for _ in range(_SAMPLE_GAMES):
        position = rules.initial
        while not _is_terminal(rules, position):
            yield position, False
            for roll in any_of(rules.chances(position)) if has_chance else ():
                position = rules.outcome(position, roll)
            if not (chosen := any_of(rules.actions(position))):
                break
            before, earlier = content_hash(position), position
            position = rules.result(position, chosen[0])
            if content_hash(earlier) != before:  # Going on would spoil `initial` unnoticed.
                raise fault_in(rules.result, "result() changes its state", "change a copy")
        else:
            yield position, True

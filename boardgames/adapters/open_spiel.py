"""OpenSpiel's games, whose rules are in C++.

A position is the actions that lead to it. OpenSpiel has no other exact identity: a state's text
leaves out such things as a move counter, so a table that went by it could prove a false result.
"""

import collections
import functools
import random
from collections.abc import Callable, Iterator
from typing import Any, ClassVar, Self

from boardgames.adapters.base import AdaptedGame, Settings, as_score, scale_for
from boardgames.compiler import intrinsics
from boardgames.compiler.primitives import running_compiled
from boardgames.core.state import CHANCE
from boardgames.errors import InputError, RulesError
from boardgames.notation.moves import move_name
from boardgames.render.state_text import own_text
from boardgames.render.view import BoardView

_SAMPLE_GAMES, _SAMPLE_ACTIONS = 30, 30_000
_NATIVE = "OpenSpiel keeps its rules outside Python, so they cannot be compiled"


class OpenSpielState:
    root: ClassVar[Any]
    """OpenSpiel's state at the start, which is never changed."""
    scale: ClassVar[int]

    def __init__(self, actions: tuple[int, ...]) -> None:
        self.actions = actions

    def native(self) -> Any:
        """OpenSpiel's own state. Clone it before changing it."""
        return (
            intrinsics.compile_error(_NATIVE) if running_compiled() else self._cached_or_replayed()
        )

    def _cached_or_replayed(self) -> Any:
        slot = _slot_for(self.root, self.actions)
        if not slot:
            state = self.root.clone()
            for action in self.actions:
                state.apply_action(action)
            slot.append(state)
        return slot[0]

    @property
    def player(self) -> int:
        native = self.native()
        return CHANCE if native.is_chance_node() else int(native.current_player() == 1)

    def moves(self) -> list[int]:
        return _actions_of(self.native())

    def weight(self, move: int) -> float:
        return float(dict(self.native().chance_outcomes())[move])

    def play(self, move: int) -> Self:
        native = self.native()
        child = type(self)((*self.actions, move))
        if not (slot := _slot_for(self.root, child.actions)):
            slot.append(native.child(move))
        return child

    def outcome(self) -> int | None:
        native = self.native()
        if not native.is_terminal():
            return None
        if (score := as_score(_utility(native), self.scale)) is None:
            raise RulesError(f"returns() gives a rare fraction, {native.returns()}; give ints")
        return score

    def __str__(self) -> str:
        return str(self.native())


class OpenSpielGame(AdaptedGame):
    library = "OpenSpiel"
    methods = ("new_initial_state", "get_type", "num_players")
    state_class = OpenSpielState

    @classmethod
    def settings(cls, native: Any, make: Callable[[], Any]) -> Settings:
        is_game = hasattr(native, "new_initial_state")
        game = native if is_game else native.get_game()
        if cause := _unsupported(game):
            raise InputError(f"{game.get_type().short_name} {cause}")
        root = game.new_initial_state() if is_game else native.clone()
        return Settings(
            {"root": root, "scale": scale_for(_sampled_utilities(root))},
            {"__doc__": f"{game.get_type().long_name}, adapted from OpenSpiel."},
        )

    def start(self) -> Any:
        return self.state_class(())

    def format_move(self, state: OpenSpielState, move: int) -> str:
        return _action_names(state.native()).get(move, str(move))

    def parse_position(self, text: str) -> Any:
        actions, state = super().parse_position(text).actions, self.start()
        for action in actions if isinstance(actions, tuple) else [actions]:
            # OpenSpiel does not check an action, and may crash on one that is illegal.
            if (
                type(action) is not int
                or state.outcome() is not None
                or action not in state.moves()
            ):
                raise InputError(f"action {action!r:.40} is not legal after {list(state.actions)}")
            state = state.play(action)
        return state

    def view(self, state: OpenSpielState) -> BoardView:
        return BoardView(caption=own_text(state) or "")


@functools.lru_cache(4096)
def _slot_for(root: Any, actions: tuple[int, ...]) -> list[Any]:
    """Where a recent position keeps OpenSpiel's state, which is not a part of its identity."""
    return []


@functools.lru_cache(64)
def _action_names(native: Any) -> dict[int, str]:
    """OpenSpiel's names as single words. Actions that share a name get their numbers too."""
    player = native.current_player()
    names = {one: move_name(native.action_to_string(player, one)) for one in _actions_of(native)}
    counts = collections.Counter(names.values())
    return {one: name if counts[name] == 1 else f"{name}({one})" for one, name in names.items()}


def _actions_of(native: Any) -> list[int]:
    if native.is_chance_node():
        return [action for action, probability in native.chance_outcomes() if probability > 0]
    return list(native.legal_actions())


def _utility(native: Any) -> float:
    """The first player's return, centred on 0 if the returns have another constant sum."""
    first, second = native.returns()
    return float(first if first == -second else first - second)


def _unsupported(game: Any) -> str | None:
    kind = game.get_type()
    if (players := game.num_players()) != 2:
        return f"is for {players} player{'s' * (players != 1)}, and two must play"
    if kind.dynamics.name != "SEQUENTIAL":
        return "has simultaneous moves, and the players must take turns"
    if kind.information.name != "PERFECT_INFORMATION":
        return "has hidden information, and both players must see everything"
    if kind.utility.name not in ("ZERO_SUM", "CONSTANT_SUM"):
        return "is not zero-sum, and one player's gain must be the other's loss"
    if kind.chance_mode.name == "SAMPLED_STOCHASTIC":
        return "rolls its dice in secret, and each outcome must be listed with its probability"
    return None


def _sampled_utilities(root: Any) -> Iterator[float]:
    """The range of the game's returns, and those of random games."""
    game = root.get_game()
    yield from (game.min_utility(), game.max_utility())
    rng, listed = random.Random(0), 0
    for _ in range(_SAMPLE_GAMES):
        state = root.clone()
        while not state.is_terminal():
            actions = _actions_of(state)
            if (listed := listed + len(actions)) > _SAMPLE_ACTIONS:
                return
            state.apply_action(actions[int(rng.random() * len(actions))])
        yield _utility(state)

"""Seeded random games, which show what moves and positions a game has.

The numbering of actions and planes follows from these games, and users' trained networks depend on
it. So neither the constants nor the order of the random draws may change.
"""

import random
from dataclasses import dataclass, field
from typing import Any

from boardgames.core.game import AnyGame, overrides
from boardgames.core.history import MAX_GAME_PLIES, PositionHistory
from boardgames.core.state import CHANCE, AnyState
from boardgames.errors import RulesError
from boardgames.inspection.start import start_position
from boardgames.notation.migrations import version_2_names
from boardgames.play.dice import roll
from boardgames.render.view import Square
from boardgames.runtime.context import checked_moves

_BUDGET = 400_000
"""It counts work and not time, which would differ between runs."""
_COST_PER_PLY = 10
_MAX_GAMES_WITHOUT_NEW_MOVE = 30
_MAX_STEPS = 1000


@dataclass
class GameSample:
    paths: dict[str, tuple[Square, ...]] = field(default_factory=dict)
    """Each move that was legal somewhere, as `named_moves` names it, with its first `move_path`."""
    notation: dict[str, str] = field(default_factory=dict)
    """How each of those moves is written for people."""
    first_move_count: int = 0
    max_move_count: int = 0
    steps: list[tuple[AnyState, AnyState]] = field(default_factory=list)
    """Some pairs of consecutive positions, in random order."""


def named_moves(game: AnyGame, state: AnyState) -> dict[str, Any]:
    """The moves by the names that actions have always been numbered by, if those are unique."""
    moves = checked_moves(state)
    with version_2_names():
        named = {game.format_move(state, move): move for move in moves}
    if len(named) < len(moves):
        named = {game.format_move(state, move): move for move in moves}
    if len(named) < len(moves):
        raise RulesError(f"{game.name}: two moves have one name in {game.format_position(state)}")
    return named


def sample_game(game: AnyGame) -> GameSample:
    """Plays until no new move has turned up for a while, or the budget is spent."""
    sample, rng = GameSample(), random.Random(0)
    spent = idle_games = 0
    while spent < _BUDGET and idle_games < _MAX_GAMES_WITHOUT_NEW_MOVE:
        known = len(sample.paths)
        spent += _play_game(game, sample, rng)
        idle_games = idle_games + 1 if len(sample.paths) == known else 0
    if not sample.paths:
        raise RulesError(f"{game.name}: no player ever has a move")
    sample.steps.sort(key=lambda _: rng.random())
    del sample.steps[_MAX_STEPS:]
    return sample


def _written_path(game: AnyGame, state: AnyState, move: object) -> tuple[Square, ...]:
    """An inferred path does not count, since a better inference must not renumber the actions."""
    return tuple(game.move_path(state, move)) if overrides(game, "move_path") else ()


def _play_game(game: AnyGame, sample: GameSample, rng: random.Random) -> int:
    history, dice_seed, spent = PositionHistory(game, start_position(game)), rng.random(), 0
    while not history.ended_by_rules and len(history.states) <= MAX_GAME_PLIES:
        state = history.state
        if state.player == CHANCE:
            history.play(roll(state, dice_seed, history.rolls))
        else:
            named = named_moves(game, state)
            for name in named.keys() - sample.paths.keys():
                sample.paths[name] = _written_path(game, state, named[name])
                sample.notation[name] = game.format_move(state, named[name])
            sample.first_move_count = sample.first_move_count or len(named)
            sample.max_move_count = max(sample.max_move_count, len(named))
            spent += len(named)
            # Sorted, since moves that come from a set change their order between processes.
            history.play(named[sorted(named)[int(rng.random() * len(named))]])
        sample.steps.append((state, history.state))
        spent += _COST_PER_PLY
    return spent

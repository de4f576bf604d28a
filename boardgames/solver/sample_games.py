"""A few random games that are the same in every process, as long as the rules are unchanged.

The fingerprint reads the code of the rules, and these games show what that code does. They catch
an edit that the fingerprint cannot see, or that an author's `rules_version` wrongly covers.
Stored labels hold a hash of these games, so the way they are played must not change.
"""

from functools import partial
from typing import NamedTuple

from boardgames.core.game import AnyGame
from boardgames.core.state import AnyState
from boardgames.inspection.random_games import random_positions
from boardgames.inspection.start import start_position
from boardgames.notation.migrations import version_2_names
from boardgames.runtime.context import checked_moves

_MAX_POSITIONS = 150
_MAX_MOVES = 1500


class SampleGames(NamedTuple):
    states: list[AnyState]
    """The unfinished positions."""
    record: list[object]
    """The mover and the number of moves of each unfinished position, and each final score."""


def play_samples(game: AnyGame) -> SampleGames:
    sample, moves_seen = SampleGames([], []), 0
    positions = random_positions(
        start_position(game),
        list_moves=partial(_sorted_moves, game),
        choose=lambda rng, moves: moves[int(rng.random() * len(moves))],
    )
    try:
        while len(sample.record) < _MAX_POSITIONS and moves_seen < _MAX_MOVES:
            position = next(positions)
            if position.outcome is not None:
                sample.record.append(int(position.outcome))
            else:
                sample.states.append(position.state)
                sample.record.append((int(position.state.player), len(position.moves)))
                moves_seen += len(position.moves)
    except Exception:  # a search reports the error if it reaches this position
        sample.record.append("fault")
    return sample


def _sorted_moves(game: AnyGame, state: AnyState) -> list[object]:
    """Moves are sorted by name, since `moves()` may follow the order of a set."""
    with version_2_names():
        return sorted(checked_moves(state), key=partial(game.format_move, state))

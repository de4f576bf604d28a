"""Numbers a game's moves, to make a fixed action space."""

import re
from typing import Any

from boardgames.core.game import AnyGame
from boardgames.core.state import AnyState
from boardgames.errors import InputError, quoted
from boardgames.pettingzoo.sample import GameSample, named_moves

_MIN_SPARES = 16
_MAX_SPARES = 1_000_000


class Actions:
    """One action for each move that the sample contains, by its notation, and then spare ones.

    The rules cannot list every move that may ever arise, so the spares stand for any others.
    """

    def __init__(self, game: AnyGame, sample: GameSample, spares: int | None) -> None:
        if spares is None:
            start_has_every_move = len(sample.paths) == sample.first_move_count
            spares = 0 if start_has_every_move else max(_MIN_SPARES, 2 * sample.max_move_count)
        elif type(spares) is not int or not 0 <= spares <= _MAX_SPARES:
            raise InputError(f"spare_actions must be from 0 to {_MAX_SPARES:,}, not {spares!r:.40}")
        self._game = game
        paths = sample.paths
        keys = sorted(paths, key=lambda name: (not paths[name], paths[name], _natural_order(name)))
        self.names = tuple(sample.notation[key] for key in keys)
        self.count = len(self.names) + spares
        self._numbers = {key: number for number, key in enumerate(keys)}

    def legal(self, state: AnyState) -> dict[int, Any]:
        """Returns every legal move of an unfinished game, by its action."""
        named = named_moves(self._game, state)
        others = sorted(named.keys() - self._numbers.keys(), key=_natural_order)
        if len(self.names) + len(others) > self.count:
            raise InputError(
                f"{self._game.name}: the legal move {quoted(others[-1])} has no action; "
                f"make the environment with spare_actions={len(others)} or more"
            )
        spares = {name: number for number, name in enumerate(others, len(self.names))}
        numbers = self._numbers | spares if spares else self._numbers
        return {numbers[name]: move for name, move in named.items()}


def _natural_order(name: str) -> tuple[list[int | str], str]:
    """A key for natural sorting, which puts 2 before 10."""
    parts = re.split(r"([0-9]+)", name)
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name

"""Finds the one grid in a game's states, and makes a `BoardView` of it."""

import contextlib
import itertools
from typing import NamedTuple

from boardgames.core.game import AnyGame, overrides
from boardgames.core.options import option_values
from boardgames.core.state import AnyState
from boardgames.inspection.protocols import GameLike
from boardgames.inspection.random_games import random_positions
from boardgames.inspection.start import start_position
from boardgames.inspection.value_keys import value_key
from boardgames.pettingzoo.stable_grid.layout import Layout, find_layout
from boardgames.pettingzoo.stable_grid.legend import Legend
from boardgames.pettingzoo.stable_grid.storage import (
    Change,
    Ply,
    Storage,
    fields_of,
    sequence_storages,
    set_fields,
    set_storage,
)
from boardgames.render.view import BoardView, Square

_MAX_GAMES = 12
_MAX_PLIES_PER_GAME = 80
_MAX_PLIES = 400
_MAX_MOVES_LISTED = 30_000
"""This bounds the work in a game with many moves in each position."""
_MAX_CACHED_GRIDS = 64


class Grid(NamedTuple):
    storage: Storage
    layout: Layout
    legend: Legend


_grids: dict[tuple[object, ...], Grid | None] = {}


def observed_path(game: AnyGame, state: AnyState, move: object) -> tuple[Square, ...]:
    """The squares of a move as its author gives them. Inferred ones would reorder the actions."""
    return tuple(game.move_path(state, move)) if overrides(game, "move_path") else ()


def observed_view(game: AnyGame, state: AnyState) -> BoardView:
    """The author's view, or else the state's grid. It has no cells if there is neither."""
    if overrides(game, "view"):
        return game.view(state)
    grid = None if overrides(game, "move_path") else _cached_grid(game)
    if grid is None or (values := grid.storage.read(state)) is None:
        return BoardView()
    _, layout, legend = grid
    cells = [cell for value in values if (cell := legend.cell(value, as_text=layout.is_guess))]
    if len(cells) < len(values):
        return BoardView()
    return BoardView(tuple(tuple(cells[index] for index in row) for row in layout.indexes))


def _cached_grid(game: AnyGame) -> Grid | None:
    # A state with no hash gets no grid, and neither do rules that raise.
    with contextlib.suppress(Exception):
        hash(start := start_position(game))
        key = type(game), value_key(start), *option_values(game).values()
        if key not in _grids:
            if len(_grids) >= _MAX_CACHED_GRIDS:
                _grids.clear()
            grid = None
            with contextlib.suppress(Exception):
                grid = _find_grid(game)
            _grids[key] = grid
        return _grids[key]
    return None


def _find_grid(game: GameLike) -> Grid | None:
    start = start_position(game)
    if storages := list(sequence_storages(start)):
        plies = _random_plies(game)
        grids = [grid for storage in storages if (grid := _as_grid(game, storage, plies))]
        return grids[0] if len(grids) == 1 else None
    if len(set_fields(start)) == 2 and (storage := set_storage(plies := _random_plies(game))):
        grid = _as_grid(game, storage, plies)
        return grid if grid and grid.legend.owners else None
    return None


def _random_plies(game: GameLike) -> list[Ply]:
    plies: list[Ply] = []
    listed = 0
    positions = random_positions(start_position(game), max_plies=_MAX_PLIES_PER_GAME)
    for before, after in itertools.pairwise(positions):
        listed += len(before.moves)
        if before.moves:
            name = game.format_move(before.state, after.last_move)
            plies.append(Ply(before.state, name, after.state))
        has_enough = after.game_number == _MAX_GAMES or len(plies) == _MAX_PLIES
        if has_enough or listed > _MAX_MOVES_LISTED:
            break
    return plies


def _as_grid(game: GameLike, storage: Storage, plies: list[Ply]) -> Grid | None:
    """The grid in `storage`, if the plies give it a layout and every value a short text."""
    changes = []
    for ply in plies:
        before, after = storage.read(ply.before), storage.read(ply.after)
        if before is None or after is None:
            return None
        if changed := frozenset(at for at, value in enumerate(before) if value != after[at]):
            changes.append(Change(ply.before.player, ply.move_name, before, after, changed))
    if not changes:
        return None
    sizes = {**vars(type(game)), **vars(game), **fields_of(start_position(game))}
    layout = find_layout(len(changes[0].before), storage.shape, changes, sizes)
    legend = Legend(changes, game.player_names)
    if layout is None or (layout.is_guess and not legend.owners):
        return None
    is_legible = all(legend.cell(value, layout.is_guess) is not None for value in legend.values)
    return Grid(storage, layout, legend) if is_legible else None

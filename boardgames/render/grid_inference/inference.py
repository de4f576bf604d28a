"""Finds the one grid in a game's states, and makes a `BoardView` of it."""

import contextlib
import itertools
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from boardgames.inspection.protocols import GameLike, StateLike
from boardgames.inspection.random_games import random_positions
from boardgames.inspection.start import start_position
from boardgames.notation.positions import fields_to_json
from boardgames.render.grid_inference.layout import Layout, find_layout
from boardgames.render.grid_inference.legend import Legend
from boardgames.render.grid_inference.storage import (
    Change,
    Ply,
    Storage,
    fields_of,
    sequence_storages,
    set_fields,
    set_storage,
)
from boardgames.render.view import BoardView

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


def infer_view(
    game: GameLike,
    state: StateLike,
    options: Mapping[str, object],
    caption: Callable[[Any], str] | None,
    skip: type,
) -> BoardView | None:
    """The state as a board, or None if the game with these `options` has no clear grid.

    The default `caption` lists the fields that the board leaves out, but for instances of `skip`.
    """
    grid = _cached_grid(game, options)
    if grid is None or (values := grid.storage.read(state)) is None:
        return None
    storage, layout, legend = grid
    cells = [cell for value in values if (cell := legend.cell(value, as_text=layout.is_guess))]
    if len(cells) < len(values):
        return None
    notes = [f"{storage.names[0]}, in rows of {len(layout.indexes[0])}"] if layout.is_guess else []
    if caption:
        notes.append(caption(state))
    else:
        for name, value in fields_of(state).items():
            if name not in (*storage.names, "player") and not isinstance(value, skip):
                notes.append(f"{name}: {fields_to_json(value, skip)}")
    rows = tuple(tuple(cells[index] for index in row) for row in layout.indexes)
    return BoardView(rows, layout.column_labels, layout.row_labels, caption="; ".join(notes))


def _cached_grid(game: GameLike, options: Mapping[str, object]) -> Grid | None:
    # Rules that raise get no grid. The code that plays them reports the fault, with its position.
    with contextlib.suppress(Exception):
        key = type(game), start_position(game), *options.values()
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

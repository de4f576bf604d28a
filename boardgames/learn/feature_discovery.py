"""Infers from a few random games which `Reader` turns a game's states into features."""

import random
from collections import Counter
from collections.abc import Collection
from typing import Any, NamedTuple

from boardgames.core.game import AnyGame, Game
from boardgames.core.state import CHANCE, extra_features
from boardgames.errors import InputError
from boardgames.inspection.random_games import random_positions
from boardgames.inspection.start import start_position
from boardgames.inspection.structure import cached_names, named_fields
from boardgames.model import readers
from boardgames.model.readers import Reader, word_of
from boardgames.runtime.context import checked_moves

MAX_PLIES = 600
"""A game of self-play is drawn after this many moves."""
_MAX_GAMES, _MAX_STATES = 100, 1200
_SAMPLE_SIZE = 400
_FEW_VALUES = 16
_FEW_NUMBERS = 5
_MANY_VALUES = 60
_LARGEST_COUNT = 255
_SHORT = 3
_MAX_NESTING = 8
_SEQUENCES = (tuple, list, bytes, bytearray, str)


class GameProfile(NamedTuple):
    reader: Reader
    plies: int
    """The mean length of a random game."""
    branching: float
    has_chance: bool
    largest_score: int


def profile_game(game: AnyGame) -> GameProfile:
    """Gives the same answer every time, so that all models of a game share their compiled code."""
    rng, states, largest_score, moves = random.Random(0), [], 1, 0
    for position in random_positions(
        start_position(game), max_plies=MAX_PLIES, rng=rng, list_moves=checked_moves
    ):
        games = position.game_number + 1
        moves += len(position.moves)
        largest_score = max(largest_score, abs(position.outcome or 0))
        if position.moves:
            states.append(position.state)
        elif games == _MAX_GAMES or len(states) >= _MAX_STATES:
            break
    if not states:
        raise InputError(f"{game.name} is over at its start, so there is nothing to learn")
    sample = rng.sample(states, min(len(states), _SAMPLE_SIZE))
    own = _record_reader(sample, 0, skipping="player")
    extra = _reader_for([extra_features(state) for state in sample], 0)
    reader = _together([own, None if extra is None else readers.Extra(extra)])
    if reader is None:
        raise InputError(
            f"no field of a state of {game.name} changes, so there is nothing to learn"
        )
    has_chance = any(state.player == CHANCE for state in states)
    return GameProfile(reader, len(states) // games, moves / len(states), has_chance, largest_score)


def _reader_for(values: list[Any], depth: int) -> Reader | None:
    """Chooses a reader for the values seen in one part of the states, or None if it is constant."""
    present = [value for value in values if value is not None]
    if depth > _MAX_NESTING or any(isinstance(value, Game) for value in present):
        return None
    counts = Counter(map(word_of, values))
    if len(counts) < 2:
        return None
    usual, times = counts.most_common(1)[0]
    one_hot = readers.Value(usual if 3 * times > len(values) else word_of("no value"))
    if all(isinstance(value, int | float) for value in present):
        if all(isinstance(value, int) for value in present) and (
            max(map(abs, present)) > _LARGEST_COUNT or (len(counts) > _MANY_VALUES and depth > 1)
        ):
            return readers.Bits()
        return one_hot if len(counts) <= _FEW_NUMBERS else readers.Count()
    if all(isinstance(value, set | frozenset | dict) for value in present):
        return readers.Members()
    are_short = all(isinstance(value, tuple) and len(value) <= _SHORT for value in present)
    if len(counts) <= (_MANY_VALUES if are_short and depth > 1 else _FEW_VALUES):
        return one_hot
    if all(isinstance(value, _SEQUENCES) and named_fields(value) is None for value in present):
        reader = _sequence_reader(present, depth)
    else:
        reader = _record_reader(present, depth)
    return one_hot if reader is None else reader


def _record_reader(values: list[Any], depth: int, skipping: str = "") -> Reader | None:
    records = [_fields(value) for value in values]
    names = dict.fromkeys(name for record in records for name in record if name != skipping)
    inner = {name: _reader_for([row.get(name) for row in records], depth + 1) for name in names}
    return _together([readers.Field(*pair) for pair in inner.items() if pair[1] is not None])


def _fields(value: object) -> dict[str, object]:
    """Leaves out cached properties, which an instance may or may not have computed yet."""
    fields, cached = named_fields(value) or {}, cached_names(type(value))
    return {name: field for name, field in fields.items() if name not in cached}


def _sequence_reader(values: list[Any], depth: int) -> Reader | None:
    items = [item for value in values for item in value]
    if all(isinstance(value, str) and len(value) <= 1 for value in values):
        return None
    if len(lengths := set(map(len, values))) > 1:
        if any(map(_is_large, items)):
            return readers.Length()
        if all(isinstance(item, tuple) or named_fields(item) for item in items):
            return readers.Members()  # a list of pieces, whose order means nothing
    elif (length := lengths.pop()) <= _SHORT and len(set(map(_container_type, values[0]))) > 1:
        # A short tuple of unlike items is a record, so each index gets a reader of its own.
        inners = [_reader_for([value[at] for value in values], depth + 1) for at in range(length)]
        return _together([readers.Item(*pair) for pair in enumerate(inners) if pair[1] is not None])
    inner = _reader_for(items, depth + 1)
    return None if inner is None else readers.Each(inner)


def _is_large(item: object) -> bool:
    """Whether the item may be a whole position, or the hash of one."""
    if isinstance(item, int):
        return abs(item) > _LARGEST_COUNT**2
    if isinstance(item, str):
        return len(item) > 2 * _SHORT
    inner = _fields(item).values() or (item if isinstance(item, Collection) else ())
    return len(inner) > 2 * _SHORT or any(map(_is_large, inner))


def _container_type(item: object) -> type | None:
    return type(item) if isinstance(item, Collection) or _fields(item) else None


def _together(parts: list[Reader | None]) -> Reader | None:
    present = tuple(part for part in parts if part is not None)
    return readers.Together(present) if present else None

"""The parts of a state that can be read as squares with something on them.

One part may be read in several ways. A list of four ints could be four cells, or four squares.
"""

import enum
import itertools
import re
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from boardgames.inspection.protocols import StateLike, is_game
from boardgames.inspection.structure import SCALARS, Kind, structure_of
from boardgames.render.grid_inference.sample import Ply, Sample
from boardgames.render.grid_inference.values import (
    Key,
    Token,
    UnreadableError,
    fields_of,
    is_square_name,
    items_of,
    key_of,
    place_of,
    plain,
    token_of,
)

Address = tuple[Hashable, ...]
"""The attributes, indexes and keys that lead from a state to one of its parts."""
Reading = dict[Any, Token]
"""What is on each square, by its `Key`."""

MAX_SIDE = 50
_MAX_DEPTH = 4
_MAX_ADDRESSES = 80
_MAX_PLANES = 16
_VACANT_NAME = re.compile("(^|_)(free|empty|empties|open|avail|vacant|blank)")


class Form(enum.Enum):
    CELLS = "a value for each square"
    STACKS = "a list for each column, which grows"
    PIECES = "pieces, each with its square"
    SET = "a set of squares"
    LIST = "a list of squares"
    NUMBERED = "a list of squares, with one for each piece"
    SQUARE = "one square"


class Change(NamedTuple):
    ply: Ply
    before: Reading
    after: Reading
    keys: frozenset[Any]


@dataclass(frozen=True, eq=False)
class Layer:
    addresses: tuple[Address, ...]
    form: Form
    read: Callable[[StateLike], Reading]
    """Raises an `UnreadableError` for a state that does not fit."""
    sample: Sample
    readings: list[Reading]
    """One for each of the sample's states."""
    has_named_squares: bool = False
    owner: int | None = None
    """Whose pieces it lists, if they are all one player's."""
    is_complement: bool = False
    """Whether it has the squares that the stored set leaves out."""

    @property
    def name(self) -> str:
        names = [step for step in self.addresses[0] if isinstance(step, str)]
        return names[-1].strip("_") if names else "board"

    @cached_property
    def keys(self) -> frozenset[Any]:
        return frozenset().union(*self.readings)

    @property
    def is_flat(self) -> bool:
        return any(type(key) is int for key in self.keys)

    @cached_property
    def is_dense(self) -> bool:
        """Whether it lists the empty squares too, and so shows where the board ends."""
        sizes = {len(reading) for reading in self.readings}
        return self.form is Form.CELLS and sizes == {len(self.keys)}

    @cached_property
    def changes(self) -> list[Change]:
        """The plies that change this layer, but for the opponent's captures from an owned one."""
        changes = []
        for ply in self.sample.plies:
            before, after = self.readings[ply.at : ply.at + 2]
            if self.owner in (None, ply.player) and (keys := changed_keys(before, after)):
                changes.append(Change(ply, before, after, keys))
        return changes

    def mapped(self, convert: Callable[[Reading, int], Reading]) -> "Layer":
        """The layer with each reading converted, given who is to move."""
        pairs = zip(self.readings, self.sample.states, strict=True)
        return replace(
            self,
            read=lambda state: convert(self.read(state), state.player),
            readings=[convert(reading, state.player) for reading, state in pairs],
        )

    def in_rows(self, width: int, first: int) -> "Layer":
        """A flat layer cut into rows. An unused cell before index `first` is left out."""

        def cut(reading: Reading, _: int) -> Reading:
            kept = (key for key in reading if key >= first or not self.is_dense)
            return {divmod(key - first, width): reading[key] for key in kept}

        return self.mapped(cut)


def changed_keys(before: Reading, after: Reading) -> frozenset[Any]:
    return frozenset(key for key, _ in before.items() ^ after.items())


def find_layers(sample: Sample) -> list[Layer]:
    """Every way to read a part of the states that works for all of them."""
    layers = []
    addresses = list(_addresses(sample.states[0], (), set()))
    for address in sorted(addresses, key=len)[:_MAX_ADDRESSES]:
        for form, reader in _READERS:
            if layer := _layer(sample, address, form, reader):
                layers.append(_with_vacancies_blank(layer))
                if reader is _read_rows and (0, 3) in layer.keys:  # Too long for squares or pieces.
                    break
    return layers


def _with_vacancies_blank(layer: Layer) -> Layer:
    """Turns a set of the free squares into that of the others, which are the ones to mark."""
    is_vacancies = layer.form is Form.SET and _VACANT_NAME.search(layer.name.lower())
    if not is_vacancies or layer.is_flat or not layer.keys:
        return layer
    spans = [range(min(along), max(along) + 1) for along in zip(*layer.keys, strict=True)]
    if max(map(len, spans)) > MAX_SIDE:
        return layer
    squares = list(itertools.product(*spans))
    taken = layer.mapped(lambda free, _: {square: square not in free for square in squares})
    return replace(taken, form=Form.CELLS, is_complement=True)


def part_at(state: object, address: Address) -> Any:
    for step in address:
        children = _children(state)
        if step not in children:
            raise UnreadableError
        state = children[step]
    return state


def _layer(
    sample: Sample, address: Address, form: Form, reader: Callable[[Any], Reading]
) -> Layer | None:
    def read(state: StateLike) -> Reading:
        return reader(part_at(state, address))

    try:
        readings = [read(state) for state in sample.states]
    except Exception:  # Besides an `UnreadableError`, an author's property may raise.
        return None
    fullest = max(range(len(readings)), key=lambda index: len(readings[index]))
    layer = Layer((address,), form, read, sample, readings)
    if len({type(key) for key in layer.keys}) > 1 or not (layer.keys or form is Form.SET):
        return None
    part = part_at(sample.states[fullest], address)
    if reader is not _read_entries and form is Form.CELLS and not layer.is_dense:
        return None
    if form is Form.STACKS and not _grows_by_one(layer):
        return None
    members = [part] if form is Form.SQUARE else _members(part)
    is_named = reader not in (_read_rows, _read_flat) and any(map(is_square_name, members))
    return replace(layer, has_named_squares=is_named)


def _grows_by_one(layer: Layer) -> bool:
    changes = layer.changes
    return bool(changes) and all(len(each.after) == len(each.before) + 1 for each in changes)


def _members(part: object) -> list[Any]:
    kind, items, _ = structure_of(part)
    return [each for pair in items for each in pair] if kind is Kind.MAPPING else list(items)


def _children(value: object) -> dict[Hashable, Any]:
    children: dict[Hashable, Any] = dict(fields_of(value).items())
    if not hasattr(value, "_fields"):
        kind, items, _ = structure_of(value)
        if kind is Kind.SEQUENCE:
            children |= dict(enumerate(items))
        elif kind is Kind.MAPPING:
            children |= dict(items)
    return children


def _addresses(value: object, address: Address, open_ids: set[int]) -> Iterator[Address]:
    if is_game(value) or id(value) in open_ids or isinstance(value, type | enum.Enum):
        return
    yield address
    if type(value) in SCALARS or len(address) == _MAX_DEPTH:
        return
    fields, children = fields_of(value), _children(value)
    items = [child for step, child in children.items() if step not in fields]
    # A pair may hold something of each player's. The rows of a grid are no layers of their own.
    is_opened = len(items) <= 2 or (len(items) <= _MAX_PLANES and all(map(_is_collection, items)))
    for step, child in children.items():
        if step in fields or is_opened:
            yield from _addresses(child, (*address, step), open_ids | {id(value)})


def _is_collection(value: object) -> bool:
    """Whether it is a plane of cells, or could be a collection of squares."""
    kind, items, _ = structure_of(value)
    if kind is Kind.SEQUENCE:
        return all(not isinstance(item, str) and items_of(item) for item in items)
    return kind in (Kind.SET, Kind.MAPPING)


def _sequence(value: object, longest: int) -> Any:
    items = items_of(value)
    if items is None or len(items) > longest:
        raise UnreadableError
    return items


def _read_rows(value: Any) -> Reading:
    if isinstance(value, str):
        value = value.strip("\n").split("\n") if "\n" in value else None
    rows = [_sequence(row, MAX_SIDE) for row in _sequence(value, MAX_SIDE)]
    if all(len(row) < 2 for row in rows):  # These are the cells of a flat list.
        raise UnreadableError
    return {(r, c): token_of(cell) for r, row in enumerate(rows) for c, cell in enumerate(row)}


def _read_stacks(value: object) -> Reading:
    """Each list is a column, whose first item is at the bottom."""
    columns = [_sequence(column, MAX_SIDE) for column in _sequence(value, MAX_SIDE)]
    if len(columns) < 3 or isinstance(value, str):
        raise UnreadableError
    return {
        (r, c): token_of(cell) for c, cells in enumerate(columns) for r, cell in enumerate(cells)
    }


def _read_flat(value: object) -> Reading:
    cells = _sequence(value, MAX_SIDE**2)
    if len(cells) < 3:
        raise UnreadableError
    return dict(enumerate(map(token_of, cells)))


def _entries(value: object, kind: Kind) -> Any:
    structure = structure_of(value)
    if structure.kind is not kind or len(structure.items) > MAX_SIDE**2:
        raise UnreadableError
    return structure.items


def _read_entries(value: object) -> Reading:
    return {key_of(key): token_of(cell) for key, cell in _entries(value, Kind.MAPPING)}


def _read_set(value: object) -> Reading:
    return dict.fromkeys(map(key_of, _entries(value, Kind.SET)), True)


def _read_list(value: object) -> Reading:
    return dict.fromkeys(_read_numbered(value), True)


def _read_numbered(value: object) -> Reading:
    squares = enumerate(_entries(value, Kind.SEQUENCE), 1)
    return _placed([(key_of(square), number) for number, square in squares if square is not None])


def _read_square(value: object) -> Reading:
    if isinstance(plain(value), bool):
        raise UnreadableError
    return {} if value is None else {key_of(value): True}


def _read_pieces(value: object) -> Reading:
    """Reads a dict from pieces to squares, or pieces that each hold their square."""
    kind, items, _ = structure_of(value)
    if kind is Kind.MAPPING:
        return _placed([(key_of(at), token_of(piece)) for piece, at in items if at is not None])
    if kind not in (Kind.SET, Kind.SEQUENCE):
        raise UnreadableError
    return _placed([pair for pair in map(_with_square, items) if pair[0] is not None])


def _with_square(piece: object) -> tuple[Key | None, Token]:
    if not (parts := items_of(piece)) or isinstance(piece, str):
        return place_of(piece), token_of(piece)
    if len(parts) == 3:
        at = 1 if isinstance(parts[0], str | enum.Enum) else 0
        return key_of(parts[at : at + 2]), token_of(parts[0 if at else 2])
    if len(parts) == 2 and any(isinstance(part, tuple) for part in parts):
        at = 0 if isinstance(parts[0], tuple) else 1
        return key_of(parts[at]), token_of(parts[1 - at])
    raise UnreadableError


def _placed(pieces: list[tuple[Any, Token]]) -> Reading:
    reading = dict(pieces)
    if len(reading) < len(pieces):  # A square shows one piece, so the other would be hidden.
        raise UnreadableError
    return reading


_READERS: list[tuple[Form, Callable[[Any], Reading]]] = [
    (Form.CELLS, _read_rows),
    (Form.CELLS, _read_flat),
    (Form.CELLS, _read_entries),
    (Form.STACKS, _read_stacks),
    (Form.SET, _read_set),
    (Form.PIECES, _read_pieces),
    (Form.LIST, _read_list),
    (Form.NUMBERED, _read_numbered),
    (Form.SQUARE, _read_square),
]

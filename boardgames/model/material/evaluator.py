"""Counts a state's material: how many there are of each kind of piece, wherever they stand.

A *counter* is a tree like a `Reader`, and shares its classes for fields and items. But each pair
that it appends is a code and an amount, and all the cells of a board have the same path.
"""

from typing import Any, NamedTuple

from boardgames.compiler.network import ROW_WORDS, ExternalBuffer, words_of
from boardgames.compiler.primitives import GOLDEN_RATIO, elements, wrap
from boardgames.core.evaluator import Evaluator
from boardgames.core.state import AnyState, extra_features, side_of
from boardgames.model import readers
from boardgames.model.readers import Group, extend_path, word_of

_SLOT_BITS = 14
SLOTS = 1 << _SLOT_BITS
"""Codes are hashed to this many slots. Two kinds of piece rarely share one."""
WEIGHT_UNIT = 1 << 16
_MOST_SEATS = 3
"""A sequence up to this long may have an item for each player, so its places are kept apart."""
_MOST_PITS = 20
"""Up to this many numbers are amounts, as in Kalah. More are taken for the codes of pieces."""
_LARGEST_AMOUNT = 1 << 20


class Amount(NamedTuple):
    def __call__(self, value: Any, path: int, groups: list[Group]) -> None:
        if isinstance(value, int):
            groups.append((path, min(max(wrap(value), -_LARGEST_AMOUNT), _LARGEST_AMOUNT)))


class BitCount(NamedTuple):
    def __call__(self, value: Any, path: int, groups: list[Group]) -> None:
        if isinstance(value, int):
            groups.append((path, value.bit_count()))


class Size(NamedTuple):
    def __call__(self, value: Any, path: int, groups: list[Group]) -> None:
        if value is not None:
            groups.append((path, len(value)))


class Pooled(NamedTuple):
    """Reads all items, or all values of a dict, as if they lay in one place."""

    inner: Any

    def __call__(self, value: Any, path: int, groups: list[Group]) -> None:
        if value is not None:
            for item in elements(value.values()) if isinstance(value, dict) else value:
                self.inner(item, path, groups)


def counter_for(reader: Any, parts: list[Any]) -> Any:
    """The counter for what `reader` reads. `parts` are all that it is given in one state."""
    places, parts = len(parts), [part for part in parts if part is not None]
    match reader:
        case readers.Together(inners):
            return readers.Together(tuple(counter_for(inner, parts) for inner in inners))
        case readers.Field(name, inner):
            fields = [getattr(part, name, None) for part in parts]
            return reader._replace(inner=counter_for(inner, fields))
        case readers.Item(position, inner):
            items = [part[position] for part in parts if position < len(part)]
            return reader._replace(inner=counter_for(inner, items))
        case readers.Extra(inner):
            return reader._replace(inner=counter_for(inner, list(map(extra_features, parts))))
        case readers.Listed(inner):
            plain = [part.tolist() if hasattr(part, "tolist") else part for part in parts]
            return reader._replace(inner=counter_for(inner, plain))
        case readers.Each(inner) | readers.Keyed(inner):
            items = [item for part in parts for item in _items(part)]
            counter = counter_for(inner, items)
            by_seat = places == 1 and len(items) <= _MOST_SEATS
            by_place = by_seat or _counts_amounts(counter)
            return reader._replace(inner=counter) if by_place else Pooled(counter)
        case readers.Count():
            return Amount() if places <= _MOST_PITS else readers.Value(0)
        case readers.Value() if places <= _MOST_SEATS:  # It is no cell of a board.
            return Amount()
        case readers.Bits():
            return BitCount()
        case readers.Members() if parts and isinstance(parts[0], dict):
            return Pooled(readers.Value(word_of(None)))
        case readers.Members() | readers.Length():
            return Size()
    return reader


def _items(part: Any) -> Any:
    return part.values() if isinstance(part, dict) else part


def _counts_amounts(counter: Any) -> bool:
    if isinstance(counter, readers.Each):
        return _counts_amounts(counter.inner)
    return isinstance(counter, Amount)


def amounts_of(counter: Any, state: AnyState) -> list[Group]:
    """The state's codes and amounts. The first is always 1, and acts as a bias."""
    amounts = [(extend_path(0, 0), 1)]
    counter(state, GOLDEN_RATIO, amounts)
    return amounts


def slot_of(code: int) -> int:
    return wrap(code * GOLDEN_RATIO) >> (64 - _SLOT_BITS) & (SLOTS - 1)


class Material(Evaluator[AnyState]):
    """The pieces and points of each side, with weights that were fitted to random games."""

    name = "material"

    def __init__(self, counter: Any, weights: dict[int, tuple[int, int]]) -> None:
        """For each slot, `weights` has its worth to the first player with either side to move."""
        self.counter = counter
        self.memory = ExternalBuffer(2 * SLOTS // ROW_WORDS)
        words = words_of(self.memory)
        for slot, by_side in weights.items():
            words[2 * slot], words[2 * slot + 1] = by_side

    def evaluate(self, state: AnyState, player: int) -> float:
        words, side, total = words_of(self.memory), side_of(state), 0
        for code, amount in amounts_of(self.counter, state):
            total = wrap(total + words[2 * slot_of(code) + side] * amount)
        return (-total if player else total) / WEIGHT_UNIT

"""The helper functions that `lower` turns closures, displays, unpacking and patterns into."""

import collections
import itertools
from collections.abc import Iterator, Mapping
from typing import Any

from boardgames.compiler import intrinsics as op
from boardgames.compiler.library.containers.lists import INITIAL_CAPACITY, list_of
from boardgames.compiler.library.containers.tuples import in_registers
from boardgames.compiler.primitives import class_query
from boardgames.compiler.reflection import queries
from boardgames.compiler.reflection.classes import UNBOUND, defines, is_stdlib

ABSENT = object()
"""The value that a class pattern reads for an attribute that its subject lacks."""
_MATCHED_WHOLE = (bool, int, float, str, bytes, list, tuple, dict, set, frozenset)


def new_cell(value: Any) -> Any:
    cell = op.buffer(1)
    cell[0] = value
    return cell


def read_cell(cell: Any) -> Any:
    value = cell[0]
    if value is UNBOUND:
        op.deopt("a variable of the enclosing function has no value")
    return value


def write_cell(value: Any, cell: Any) -> None:
    cell[0] = value


def list_display(items: Any) -> Any:
    # A short list is going to grow.
    return list_of(items, INITIAL_CAPACITY if len(items) < 2 else 0)


def slices_purely(items: Any, index: Any) -> Any:
    """Whether it makes no difference when `items[:index]` is evaluated."""
    return op.is_exactly(items, tuple, str) and op.is_exactly(index, int)


def with_item(items: Any, index: Any, middle: Any, rest: Any, start: Any) -> Any:
    """`items[:index] + middle + rest[start:]`, which nearly always replaces one item."""
    cls, count = type(items), len(items)
    if op.is_exactly(middle, cls) and op.is_exactly(rest, cls) and op.is_exactly(start, int):
        if len(middle) == 1 and len(rest) == count and start == index + 1 and 0 <= index < count:
            return _replaced(items, index, middle, rest)
        # Keep the static length of a board. One with under two items may well be growing.
        if _is_one(len(middle)) and op.is_known(count) and count > 1:
            op.deopt("this changes a length; to add an item, use + alone")
    return items[:index] + middle + rest[start:]


def _is_one(number: int) -> bool:
    return op.is_known(number) and number == 1


def _replaced(items: Any, index: int, middle: Any, rest: Any) -> Any:
    is_text, count = op.is_exactly(items, str), len(items)
    store = op.buffer(count, is_text)
    op.copy_into(store, 0, op.code_points(rest) if is_text else rest)
    if not op.same_scalars(items, rest):
        op.copy_into(store, 0, op.code_points(items[:index]) if is_text else items[:index])
    store[index] = ord(middle) if is_text else middle[0]
    return (
        op.view(str, store, 0, count) if is_text else in_registers(op.view(tuple, store, 0, count))
    )


def is_in_sum(item: Any, left: Any, right: Any) -> Any:
    """`item in left + right`, for which two lists or tuples need not be joined."""
    are_lists = op.is_exactly(left, list) and op.is_exactly(right, list)
    if are_lists or (op.is_exactly(left, tuple) and op.is_exactly(right, tuple)):
        return item in left or item in right
    return op.is_in(item, left + right)


def is_in_union(item: Any, left: Any, right: Any) -> Any:
    """`item in left | right`, for which two sets need not be joined."""
    are_sets = op.is_exactly(left, set, frozenset) and op.is_exactly(right, set, frozenset)
    if are_sets and op.compares_bits(left.store, item) and op.compares_bits(right.store, item):
        return (item in left) | (item in right)
    return op.is_in(item, left | right)


def collects_any(collector: Any, items: Any) -> bool:
    """The truth of `collector(items)`. For `list` and `tuple`, the first item decides it."""
    if (collector is list or collector is tuple) and isinstance(items, Iterator):
        return any(True for _ in items)
    return bool(collector(items))


def keep(moves: Any) -> Any:
    """For `lower.kept_moves`: whether the moves came from a generator, and the moves."""
    return (True, list(moves)) if op.is_exactly(moves, Iterator) else (False, moves)


def as_given(kept: Any, may_change: bool) -> Any:
    """The kept moves as `moves()` gave them. A caller that may change its list gets a copy."""
    was_generator, moves = kept
    if was_generator:
        return iter(moves)
    return moves.copy() if may_change and op.is_exactly(moves, list) else moves


def unpack(value: Any, count: int) -> Any:
    if op.is_fixed(value) or op.is_exactly(value, tuple, list, str):
        items = tuple(value)
    else:
        items = tuple(itertools.islice(value, count + 1))
    if op.length_of(items) != count:
        raise ValueError("the wrong number of values to unpack")
    return items


def unpack_around(value: Any, before: int, after: int) -> Any:
    """For `a, *rest, z = value`, with `before` and `after` targets around the starred one."""
    if class_query(defines, value, "__iter__"):
        # Python starts a second loop for the starred part, and `__iter__` may then start anew.
        iterator = op.call_special(value, "__iter__")
        items = tuple(itertools.islice(op.as_iterator(iterator), before))
        if len(items) == before:
            items += tuple(iterator)
    else:
        items = tuple(value)
    end = len(items) - after
    if end < before:
        raise ValueError("too few values to unpack")
    return (*_exactly(items, 0, before), list(items[before:end]), *_exactly(items, end, after))


def _exactly(items: Any, start: int, count: int) -> Any:
    return (items[start], *_exactly(items, start + 1, count - 1)) if count else ()


def join_fstring(*pieces: Any) -> str:
    return "".join(pieces)


def spread_mapping(target: Any, source: Any) -> None:
    if not isinstance(source, dict):
        op.compile_error("** can be compiled only before a dict")
    target.update(source)


def matches_sequence(subject: Any) -> bool:
    if class_query(queries.is_own_sequence, subject):
        op.compile_error("a pattern cannot take this sequence apart; match on a tuple of it")
    return isinstance(subject, tuple | list | range | collections.deque)


def matches_mapping(subject: Any) -> bool:
    if isinstance(subject, Mapping) and not class_query(is_stdlib, subject):
        op.compile_error("a pattern cannot take this mapping apart; match on a dict")
    return isinstance(subject, Mapping)


def matched_argument(subject: Any, cls: Any, index: int) -> Any:
    if hasattr(cls, "__match_args__"):
        return getattr(subject, cls.__match_args__[index])
    if index or not isinstance(subject, _MATCHED_WHOLE):
        op.deopt("this class takes no such pattern")
    return subject

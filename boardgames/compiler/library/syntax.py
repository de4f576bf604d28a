"""The helper functions that `lower` turns closures, displays, unpacking and patterns into."""

import collections
import itertools
from collections.abc import Iterator, Mapping
from operator import not_
from typing import Any

from boardgames.compiler import intrinsics as op
from boardgames.compiler.library.containers.lists import list_of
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
    return list_of(items, 8)


def append_if(items: Any, condition: Any, item: Any) -> None:
    """A comprehension's filter. It has no branch, as which cells pass is hard to predict."""
    if op.is_known(condition) or not op.is_exactly(condition, bool):
        if condition:
            items.append(item)
    else:
        items.append(item)
        items.length -= not_(condition)


def collects_any(collector: Any, items: Any) -> bool:
    """The truth of `collector(items)`. For `list` and `tuple`, the first item decides it."""
    if (collector is list or collector is tuple) and isinstance(items, Iterator):
        return any(True for _ in items)
    return bool(collector(items))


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

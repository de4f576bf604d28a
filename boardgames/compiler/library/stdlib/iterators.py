"""The built-in functions that make or consume iterators."""

import functools
import math
import operator
import sys
from collections.abc import Iterator
from typing import Any

from boardgames.compiler import intrinsics as op
from boardgames.compiler import primitives
from boardgames.compiler.library.any_order import in_any_order
from boardgames.compiler.library.containers.tuples import (
    count_up,
    each_field,
    each_part,
    in_registers,
)
from boardgames.compiler.library.registry import one_for_each, replaces
from boardgames.compiler.reflection.classes import UNBOUND

END = object()
"""The default that is passed to `next`, to mark the end of an iterator."""
_COMPENSATES_FLOATS = sys.version_info >= (3, 12)
_COMPENSATES_INTS = sys.version_info >= (3, 14)


def resume_generator(generator: Any) -> Iterator[Any]:
    while (item := op.resume(generator)) is not UNBOUND:
        yield item


def iterate_by_next(iterator: Any) -> Iterator[Any]:
    while True:
        try:
            item = op.call_special(iterator, "__next__")
        except StopIteration:
            return
        yield item
        op.poll()


def iterate_until(function: Any, sentinel: Any) -> Iterator[Any]:
    while True:
        try:
            item = function()
        except StopIteration:
            return
        if op.same(sentinel, item):
            return
        yield item
        op.poll()


def repeat_item(times: Any, item: Any) -> Iterator[Any]:
    for _ in range(times):
        yield item


@replaces(primitives.elements)
def elements(items: Any) -> Any:
    if isinstance(items, set | frozenset):
        return items._members()  # type: ignore[union-attr]
    return each_part(items) if isinstance(items, tuple) else iter(items)


@replaces(primitives.attributes)
def attributes(owner: Any) -> Iterator[Any]:
    op.yield_attributes(owner)
    return
    yield  # makes this a generator


def _unordered(items: Any) -> Any:
    """The items, for a result that does not depend on their order. A set can stay unordered."""
    if op.is_exactly(items, set, frozenset) and op.has_total_order(items.store):
        return items._members()
    return in_any_order(items) if op.is_exactly(items, Iterator) else items


@replaces(next)
def next_(iterator: Any, default: Any = UNBOUND) -> Any:
    for item in op.as_iterator(iterator):
        return item
    if default is UNBOUND:
        raise StopIteration
    return default


@replaces(any)
def any_(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


@replaces(all)
def all_(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


@replaces(sum)
def sum_(items: Any, /, start: Any = 0) -> Any:
    """From Python 3.12 on, floats are added by Neumaier's compensated summation."""
    if isinstance(start, str):
        raise TypeError("sum() of strings")
    total, error = start, 0.0
    may_be_ints = op.is_exactly(start, int) and op.is_exactly(items, Iterator)
    for item in in_any_order(items) if may_be_ints else items:
        if _COMPENSATES_FLOATS and op.is_exactly(start, int, float) and op.is_exactly(total, float):
            if op.is_exactly(item, float) or (_COMPENSATES_INTS and op.is_exactly(item, int, bool)):
                term = float(item)
                rounded = total + term
                if abs(total) >= abs(term):
                    error += (total - rounded) + term
                else:
                    error += (term - rounded) + total
            elif not op.is_exactly(item, int, bool):
                total, error = _corrected(total, error), 0.0
        total = total + item
    if _COMPENSATES_FLOATS and op.is_exactly(total, float):
        return _corrected(total, error)
    return total


def _corrected(total: float, error: float) -> float:
    return total + error if error and math.isfinite(error) else total


@replaces(math.prod)
def prod(items: Any, /, *, start: Any = 1) -> Any:
    return functools.reduce(operator.mul, items, start)


@replaces(functools.reduce)
def reduce(function: Any, items: Any, total: Any = UNBOUND, /) -> Any:
    for item in items:
        total = item if total is UNBOUND else function(total, item)
    if total is UNBOUND:
        raise TypeError("reduce() of nothing")
    return total


def _min_or_max(beats: Any, first: Any, others: Any, key: Any, default: Any) -> Any:
    if others and default is not UNBOUND:
        raise TypeError("a default among several arguments")
    if key is None and op.is_fixed(others) and len(others) == 1:
        return others[0] if beats(others[0], first) else first
    best = best_key = UNBOUND
    for item in each_part((first, *others)) if others else first if key else _unordered(first):
        item_key = item if key is None else key(item)
        if best_key is UNBOUND or beats(item_key, best_key):
            best, best_key = item, item_key
    if best is not UNBOUND:
        return best
    if default is UNBOUND:
        raise ValueError("min() or max() of nothing")
    return default


@replaces(min)
def min_(first: Any, /, *others: Any, key: Any = None, default: Any = UNBOUND) -> Any:
    return _min_or_max(operator.lt, first, others, key, default)


@replaces(max)
def max_(first: Any, /, *others: Any, key: Any = None, default: Any = UNBOUND) -> Any:
    return _min_or_max(operator.gt, first, others, key, default)


@replaces(sorted)
def sorted_(items: Any, /, *, key: Any = None, reverse: bool = False) -> Any:
    is_bit_set = op.is_exactly(items, set, frozenset) and items._is_bit_set()
    is_sorted = is_bit_set and key is None and op.is_in_order(items.store)
    result = list(_unordered(items) if key is None else items)
    if reverse or not is_sorted:
        result.sort(key=key, reverse=reverse)
    return result


@replaces(reversed)
def reversed_(items: Any) -> Any:
    if hasattr(items, "__reversed__"):
        return op.call_special(items, "__reversed__")
    if not hasattr(items, "__getitem__"):
        raise TypeError("this cannot be reversed")
    return _backwards(items, len(items))


def _backwards(items: Any, length: int) -> Iterator[Any]:
    for index in count_up(length):
        yield items[length - 1 - index]


@replaces(enumerate)
def enumerate_(iterable: Any, start: int = 0) -> Iterator[Any]:
    if op.is_exactly(iterable, list, tuple, str):
        return _enumerate_by_index(iterable, operator.index(start))
    return _enumerate(iter(iterable), operator.index(start))


@one_for_each
def _enumerate_by_index(items: Any, start: int) -> Iterator[Any]:
    index = 0
    while index < len(items):
        yield start + index, items[index]
        index += 1


@one_for_each
def _enumerate(items: Any, start: int) -> Iterator[Any]:
    number, count = start, op.static_length(items)
    for item in items:
        yield op.assume(number, start, start + count - 1) if count else number, item
        number += 1


@replaces(filter)
def filter_(test: Any, items: Any) -> Iterator[Any]:
    return (item for item in items if (item if test is None else test(item)))


@replaces(map)
def map_(function: Any, items: Any, /, *more: Any) -> Iterator[Any]:
    if more:
        return (function(*row) for row in zip(items, *more, strict=False))
    return (function(item) for item in items)


def iterators_of(sources: Any) -> Any:
    return op.map_fields(iter, sources) if op.is_fixed(sources) else tuple(map(iter, sources))


@replaces(zip)
def zip_(*sources: Any, strict: bool = False) -> Iterator[Any]:
    if op.is_fixed(sources) and sources and op.holds_only(sources, list, tuple, str):
        shortest, longest = _static_length(min, sources), _static_length(max, sources)
        if shortest is not None and (shortest == longest or (op.is_known(strict) and not strict)):
            return _zip_rows(range(shortest), sources)
        return _zip_by_index(sources, strict)
    if not op.is_fixed(sources) and op.static_length(sources) and _is_row(sources[0]):
        return _columns(sources[0], sources)
    if not op.is_fixed(sources) and op.holds_only(sources, tuple, str):
        return _ragged_columns(sources, strict)
    return _zip(iterators_of(sources), strict)


def _is_row(items: Any) -> Any:
    """Whether all sequences of this type have one length."""
    return op.static_length(items) is not None and op.is_exactly(items, list, tuple, str)


@one_for_each
def _columns(first_row: Any, rows: Any) -> Iterator[Any]:
    for index in count_up(len(first_row)):
        yield _column(rows, index)


def _ragged_columns(rows: Any, strict: bool) -> Iterator[Any]:
    shortest = min(map(len, rows), default=0)
    for index in count_up(shortest):
        yield _column(rows, index)
    if strict and any(len(row) != shortest for row in rows):
        raise ValueError("zip() of different lengths")


def _column(rows: Any, index: int) -> Any:
    column = op.buffer(len(rows))
    for number in count_up(len(rows)):
        column[number] = rows[number][index]
    return in_registers(op.view(tuple, column, 0, len(rows)))


def _static_length(choose: Any, rows: Any) -> Any:
    """The `min` or `max` of their lengths if all are static, or else None."""
    first = op.static_length(rows[0])
    others = _static_length(choose, rows[1:]) if len(rows) > 1 else first
    return None if first is None or others is None else choose(first, others)


def _items_at(rows: Any, index: int) -> Any:
    return op.map_fields(lambda row: row[index], rows)


@one_for_each
def _zip_rows(indexes: Any, rows: Any) -> Iterator[Any]:
    for index in count_up(len(indexes)):
        yield _items_at(rows, index)


def _zip_by_index(rows: Any, strict: bool) -> Iterator[Any]:
    index = 0
    while _all_reach(rows, index):
        yield _items_at(rows, index)
        index += 1
    if strict and any(index < len(row) for row in each_field(rows)):
        raise ValueError("zip() of different lengths")


def _all_reach(rows: Any, index: int) -> Any:
    return not rows or (index < len(rows[0]) and _all_reach(rows[1:], index))


def _zip(iterators: Any, strict: bool) -> Iterator[Any]:
    while iterators:
        row: Any = () if op.is_fixed(iterators) else []
        for source in each_part(iterators):
            item = next(source, END)
            if item is END:
                if strict and (
                    row or any(next(other, END) is not END for other in each_part(iterators))
                ):
                    raise ValueError("zip() of different lengths")
                return
            row += (item,)
        yield tuple(row)

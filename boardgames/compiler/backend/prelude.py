"""Python's built-in operations on sequences, written in the compiled subset itself."""

from collections.abc import Iterator
from typing import Any

from boardgames.compiler.primitives import NONE_WORD, digest, digest_int

OMITTED = -(1 << 62)
"""A slice bound that was left out."""


def each(items: Any) -> Iterator[Any]:
    for item in items:  # noqa: UP028 (this is what `yield from` compiles to)
        yield item


def any_(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


def all_(items: Any) -> bool:
    return not any(not item for item in items)


def sum_(items: Any, start: Any = 0) -> Any:
    for item in items:
        start = start + item
    return start


def itself(item: Any) -> Any:
    return item


def extreme(items: Any, key: Any, highest: bool) -> Any:
    best = items[0]
    best_rank = key(best)
    for index in range(1, len(items)):
        rank = key(items[index])
        if best_rank < rank if highest else rank < best_rank:
            best, best_rank = items[index], rank
    return best


def extreme_or(items: Any, key: Any, highest: bool, default: Any) -> Any:
    return extreme(items, key, highest) if len(items) else default


def first_or(items: Any, default: Any) -> Any:
    return items[0] if len(items) else default


def sorted_(iterable: Any, key: Any = itself, reverse: bool = False) -> Any:
    """Insertion sort: stable, and quick on the short lists of a game."""
    items = list(iterable)
    ranks = [key(item) for item in items]
    for end in range(1, len(items)):
        item, rank, at = items[end], ranks[end], end
        while at > 0 and (ranks[at - 1] < rank if reverse else rank < ranks[at - 1]):
            items[at], ranks[at] = items[at - 1], ranks[at - 1]
            at -= 1
        items[at], ranks[at] = item, rank
    return items


def reversed_(items: Any) -> Any:
    return items[::-1]


def map_(function: Any, items: Any) -> Any:
    return (function(item) for item in items)


def filter_(function: Any, items: Any) -> Any:
    return (item for item in items if function(item))


def contains(items: Any, wanted: Any) -> bool:
    return any(item == wanted for item in items)


def count(items: Any, wanted: Any) -> int:
    return sum(item == wanted for item in items)


def index(items: Any, wanted: Any) -> int:
    for at, item in enumerate(items):
        if item == wanted:
            return at
    raise ValueError("the item is not there")


def look_up(keys: Any, values: Any, key: Any) -> Any:
    return values[index(keys, key)]


def look_up_or(keys: Any, values: Any, key: Any, default: Any = None) -> Any:
    return look_up(keys, values, key) if key in keys else default


def insert(items: Any, at: int, item: Any) -> Any:
    return [*items[:at], item, *items[at:]]


def without(items: Any, at: int) -> Any:
    return items[:-1] if at == -1 else items[:at] + items[at + 1 :]


def remove(items: Any, wanted: Any) -> Any:
    return without(items, index(items, wanted))


def repeat(items: Any, times: int) -> Iterator[Any]:
    for _ in range(times):
        yield from items


def range_length(start: int, stop: int, step: int) -> int:
    return max(-((start - stop) // step), 0)


def bound(at: int, length: int, omitted: int, low: int) -> int:
    if at == OMITTED:
        return omitted
    return min(max(at + length if at < 0 else at, low), length + low)


def stepped(items: Any, start: int, stop: int, step: int) -> Iterator[Any]:
    length = len(items)
    if step > 0:
        start, stop = bound(start, length, 0, 0), bound(stop, length, length, 0)
    else:
        start, stop = bound(start, length, length - 1, -1), bound(stop, length, -1, -1)
    for at in range(start, stop, step):
        yield items[at]


def sequences_equal(left: Any, right: Any) -> bool:
    return len(left) == len(right) and all(left[at] == right[at] for at in range(len(left)))


def sequence_less(left: Any, right: Any) -> bool:
    for at in range(min(len(left), len(right))):
        if left[at] != right[at]:
            return bool(left[at] < right[at])
    return len(left) < len(right)


def optional_equal(optional: Any, other: Any) -> bool:
    return other is None if optional is None else present(optional) == other


def optional_truth(optional: Any) -> bool:
    return optional is not None and bool(present(optional))


def digest_optional(seed: int, optional: Any) -> int:
    return digest_int(seed, NONE_WORD) if optional is None else digest(seed, present(optional))


def present(optional: Any) -> Any:
    """The value of an optional that is known not to be None."""
    return optional


def absolute(number: Any) -> Any:
    return -number if number < 0 else number


def divmod_(left: Any, right: Any) -> Any:
    return left // right, left % right


def long_division(left: Any, right: Any) -> Any:
    """For bitboards, which LLVM would hand to a support library that may not be loaded."""
    if right == 0:
        raise ZeroDivisionError
    quotient, rest, divisor = 0 * left, abs(left), abs(right)
    for shift in range(rest.bit_length() - divisor.bit_length(), -1, -1):
        quotient += quotient
        if rest >= divisor << shift:
            quotient, rest = quotient + 1, rest - (divisor << shift)
    if (left < 0) != (right < 0):
        quotient = -quotient - (rest != 0)
    return quotient, left - quotient * right


def power(base: Any, exponent: int) -> Any:
    if exponent < 0:
        raise ValueError("an int to a negative power; make the base a float")
    result = 1
    for _ in range(exponent):
        result *= base
    return result

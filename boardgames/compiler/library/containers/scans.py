"""Searches of a sequence that test a whole vector of items at a time. See `op.scan`."""

from collections.abc import Iterator
from typing import Any

from boardgames.compiler import intrinsics as op
from boardgames.compiler.primitives import wrap

_WORD_BITS = 64


def first_lanes(matches: int, count: int) -> int:
    """Clears the bits of the lanes from `count` on, which lie past the end of the items."""
    return matches if count >= _WORD_BITS else matches & wrap((1 << op.assume(count, 0, 63)) - 1)


def set_bits(word: int) -> Iterator[int]:
    while word != 0:
        yield op.lowest_bit(word)
        word &= wrap(word - 1)


def _vectors(items: Any, target: Any, test: str = "eq") -> Iterator[tuple[int, int]]:
    """The index at which each vector starts, and a bit for each of its items that passes."""
    lanes, length = op.scan_lanes(items, target), op.length_of(items)
    if op.is_known(length) and length <= lanes:
        yield 0, first_lanes(op.scan(items, 0, target, test), length)
        return
    start = 0
    while start < length:
        yield start, first_lanes(op.scan(items, start, target, test), length - start)
        start += lanes


def find(items: Any, target: Any) -> int:
    """The index of the first item that is the target, or -1."""
    for start, matches in _vectors(items, target):
        if matches != 0:
            return op.assume(start + op.lowest_bit(matches), 0, op.length_of(items) - 1)  # type: ignore[no-any-return]
    return -1


def count(items: Any, target: Any, test: str = "eq") -> int:
    """How many items are the target or, with the test "slt", are ints below it."""
    total = 0
    for _, matches in _vectors(items, target, test):
        total = op.assume(
            total + (matches & 0xFFFFFFFFFFFFFFFF).bit_count(), 0, op.length_of(items)
        )
    return total

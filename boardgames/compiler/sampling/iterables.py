"""What a sampling version loops over, so that it can go straight to one iteration."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from boardgames.compiler import intrinsics as op
from boardgames.compiler.primitives import elements


@dataclass(frozen=True)
class _Enumerated:
    items: Any

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, index: int) -> Any:
        return index, self.items[index]

    def __iter__(self) -> Any:
        return enumerate(self.items)


@dataclass(frozen=True)
class _Product:
    first: Any
    second: Any

    def __len__(self) -> int:
        return len(self.first) * len(self.second)

    def __getitem__(self, index: int) -> Any:
        row, column = divmod(index, len(self.second))
        return self.first[row], self.second[column]

    def __iter__(self) -> Any:
        return itertools.product(self.first, self.second)


_INDEXABLE = (list, tuple, range, str, _Enumerated, _Product)


def as_sequence(items: Any) -> Any:
    return items if isinstance(items, _INDEXABLE) else list(items)


def indexable_enumerate(items: Any) -> Any:
    return _Enumerated(items) if isinstance(items, _INDEXABLE) else enumerate(items)


def indexable_product(first: Any, second: Any) -> Any:
    return _Product(_copy_of(first), _copy_of(second))


def indexable_square(items: Any) -> Any:
    """`product(items, repeat=2)`."""
    items = _copy_of(items)
    return _Product(items, items)


def _copy_of(items: Any) -> Any:
    return items if isinstance(items, (tuple, range, str)) else list(items)


def in_fixed_order(items: Any) -> Any:
    """Sorts a set of numbers or squares, so that compiled code need not keep Python's order."""
    if not isinstance(items, (set, frozenset)):
        return items
    for item in elements(items):
        if not _is_made_of_ints(item):
            return items
    return sorted(items)


def _is_made_of_ints(item: Any) -> bool:
    if not isinstance(item, tuple):
        return type(item) is int
    are_ints = True
    for part in elements(item):  # Unlike `all`, this gives the compiler a constant.
        are_ints = are_ints and type(part) is int
    return are_ints


def numbered(items: Any, chosen: Any, level: int, inputs: Any) -> Iterator[tuple[int, Any]]:
    """Like `enumerate`. Compiled code may leave out all but the item at `chosen[level]`.

    It does so only if the iterations cannot affect each other through an item or their `inputs`.
    """
    if chosen is None or not op.is_immutable(inputs):
        yield from enumerate(items)
        return
    index = chosen[level]
    if not isinstance(items, _INDEXABLE):
        for number, item in enumerate(items):
            if number == index or not op.is_immutable(item):
                yield number, item
            if number == index and op.is_immutable(item):
                return
    elif index < len(items):
        if op.is_immutable(item := items[index]):
            yield index, item
        else:
            yield from enumerate(items)

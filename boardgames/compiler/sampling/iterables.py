"""What a sampling version loops over, so that it can go straight to one iteration."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from boardgames.compiler import intrinsics as op
from boardgames.compiler.primitives import class_query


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


def is_indexable(cls: type) -> bool:
    """A subclass is not, since its `__iter__` and its `__getitem__` may disagree."""
    return cls in (list, tuple, range, str, _Enumerated, _Product)


def as_sequence(items: Any) -> Any:
    return items if class_query(is_indexable, items) else list(items)


def indexable_enumerate(items: Any) -> Any:
    return _Enumerated(items) if class_query(is_indexable, items) else enumerate(items)


def indexable_product(first: Any, second: Any) -> Any:
    return _Product(_copy_of(first), _copy_of(second))


def indexable_square(items: Any) -> Any:
    """`product(items, repeat=2)`."""
    items = _copy_of(items)
    return _Product(items, items)


def _copy_of(items: Any) -> Any:
    return (
        items if class_query(is_indexable, items) and not isinstance(items, list) else list(items)
    )


def numbered(items: Any, chosen: Any, level: int, inputs: Any) -> Iterator[tuple[int, Any]]:
    """Like `enumerate`. Compiled code may leave out all but the item at `chosen[level]`.

    It does so only if the iterations cannot affect each other through an item or their `inputs`.
    """
    if chosen is None or not op.is_immutable(inputs):
        return enumerate(items)
    return _only(items, chosen[level])


def _only(items: Any, index: int) -> Iterator[tuple[int, Any]]:
    if not class_query(is_indexable, items):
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

"""Encodes a value of any structure as a row of numbers of fixed length."""

import enum
from collections import deque
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boardgames.compiler.hashes.constant_names import known_name
from boardgames.core.game import Game
from boardgames.inspection.structure import is_record, named_fields

Numbers = NDArray[np.float32]

_LARGEST = 1 << 24
"""A float32 holds every int up to here."""
_BIT_SET_FROM = 256
_SEQUENCES = (tuple, list, bytes, bytearray, deque)

_Enclosing = frozenset[type]
"""The classes of the objects that hold a part. Another of these in it is taken for a link, such as
that from a piece back to its board, and is left out."""


def fields_of(value: object) -> dict[str, Any] | None:
    """Returns a value's fields without the game, which never changes, or None if it has none."""
    if not (fields := named_fields(value)):
        return None
    return {name: field for name, field in fields.items() if not isinstance(field, Game)}


def _label(value: object, enclosing: _Enclosing = frozenset()) -> str:
    """Names a value in the same way in every process, which a hash or an address would not."""
    if isinstance(value, enum.Enum):
        return f"{type(value).__name__}.{value.name}"
    if type(value) in enclosing:
        return type(value).__name__
    label = partial(_label, enclosing=_within(enclosing, value))
    if hasattr(value, "tolist"):
        return label(value.tolist())
    if isinstance(value, frozenset | set):
        return f"{{{','.join(sorted(map(label, value)))}}}"
    if isinstance(value, tuple):
        return f"({','.join(map(label, value))})"
    if isinstance(value, list):
        return f"[{', '.join(map(label, value))}]"
    if callable(value):
        return getattr(value, "__qualname__", type(value).__name__)
    if fields := fields_of(value):
        return type(value).__name__ + label(tuple(fields.values()))
    has_repr = type(value).__repr__ is not object.__repr__
    return repr(value) if has_repr else f"{type(value).__name__} {known_name(value)}"


def _within(enclosing: _Enclosing, value: object) -> _Enclosing:
    is_mutable_object = not is_record(value) and bool(named_fields(value))
    return enclosing | {type(value)} if is_mutable_object else enclosing


def _classify(value: object, enclosing: _Enclosing) -> tuple[str, Any]:
    """Returns how a value is encoded (labels, number, items or fields), and that content."""
    if value is None or isinstance(value, enum.Enum) or callable(value):
        return "labels", [_label(value)]
    if isinstance(value, int | float):
        return "number", value
    if isinstance(value, str):
        return ("labels", [repr(str(value))]) if len(value) <= 1 else ("items", value)
    if hasattr(value, "tolist"):
        return _classify(value.tolist(), enclosing)
    if isinstance(value, frozenset | set):
        return "labels", [f"has {_label(member, enclosing)}" for member in value]
    if type(value) in enclosing:
        return "labels", []
    fields = fields_of(value) or {}
    if isinstance(value, Mapping):
        return "fields", fields | {f"[{_label(key, enclosing)}]": value[key] for key in value}
    if isinstance(value, _SEQUENCES) and not hasattr(value, "_fields"):
        return ("fields", fields | {"[]": list(value)}) if fields else ("items", list(value))
    return ("fields", fields) if fields else ("labels", [_label(value)])


class Layout:
    """Assigns a column to each label, number, item and field that occurs in the samples.

    Labels are one-hot. All items of a sequence share one layout.
    """

    def __init__(self, samples: Iterable[object], enclosing: _Enclosing = frozenset()) -> None:
        seen: dict[str, list[Any]] = {"labels": [], "number": [], "items": [], "fields": []}
        # Positions share most of their parts, so each is looked at once.
        self._enclosing = within = enclosing
        for value in {id(value): value for value in samples}.values():
            form, content = _classify(value, enclosing)
            seen[form].append(content)
            within = _within(within, value) if form == "fields" else within
        self.ranges: list[tuple[int, int]] = []
        """The least and the most of each number in the row."""
        labels = sorted({label for some in seen["labels"] for label in some})
        self._labels = {label: self._allocate(1, 0, 1) for label in labels}
        # A flag tells the number 0 from an empty set, where both can occur.
        mixed = sum(map(bool, seen.values())) > 1
        self._is_number = self._allocate(1, 0, 1) if mixed and seen["number"] else None
        self._bits = _bits_for(seen["number"])
        self._number: int | None = None
        if self._bits:
            self._number = self._allocate(self._bits, 0, 1)
        elif seen["number"]:
            self._number = self._allocate(1, -_LARGEST, _LARGEST)
        self._lay_out_items(seen["items"])
        self._fields: dict[str, tuple[int, Layout]] = {}
        for name in sorted({name for record in seen["fields"] for name in record}):
            inner = Layout((record[name] for record in seen["fields"] if name in record), within)
            self._fields[name] = len(self.ranges), inner
            self.ranges += inner.ranges

    def _allocate(self, count: int, low: int, high: int) -> int:
        self.ranges += [(low, high)] * count
        return len(self.ranges) - count

    def _lay_out_items(self, rows: list[Any]) -> None:
        self._lengths = lengths = {len(row) for row in rows}
        varies = len(lengths) > 1
        self._length = self._allocate(1, 0, _LARGEST) if varies else None
        self._capacity = max(lengths, default=0) * (2 if varies else 1)
        items = (item for row in rows for item in row)
        self._item = Layout(items, self._enclosing) if self._capacity else None
        self._first_item = len(self.ranges)
        if self._item:
            self.ranges += self._item.ranges * self._capacity

    def write(self, value: object, row: Numbers, offset: int = 0) -> bool:
        """Writes into a row of zeros. Returns False if part of the value has no column."""
        form, content = _classify(value, self._enclosing)
        if form == "number":
            return self._write_number(content, row, offset)
        if form == "items":
            return self._write_items(content, row, offset)
        fits = True
        for name in content:
            if form == "labels" and name in self._labels:
                row[offset + self._labels[name]] = 1
            elif form == "fields" and name in self._fields:
                start, inner = self._fields[name]
                fits &= inner.write(content[name], row, offset + start)
            else:
                fits = False
        return fits

    def _write_number(self, number: float, row: Numbers, offset: int) -> bool:
        if self._number is None:
            return False
        if self._is_number is not None:
            row[offset + self._is_number] = 1
        offset += self._number
        if not self._bits:
            row[offset] = max(-_LARGEST, min(number, _LARGEST))
            return abs(number) <= _LARGEST
        if not isinstance(number, int):
            return False
        row[offset : offset + self._bits] = [number >> bit & 1 for bit in range(self._bits)]
        return number >> self._bits == 0

    def _write_items(self, items: Any, row: Numbers, offset: int) -> bool:
        fits = len(items) in self._lengths
        if self._length is not None:
            row[offset + self._length] = len(items)
            fits = len(items) <= self._capacity
        if self._item is not None:
            width = len(self._item.ranges)
            for index, item in enumerate(items[: self._capacity]):
                fits &= self._item.write(item, row, offset + self._first_item + index * width)
        return fits


def _bits_for(numbers: list[Any]) -> int:
    """Returns a width in bits for large ints, which are mostly bit sets, or 0 for other numbers."""
    if not all(isinstance(number, int) and number >= 0 for number in numbers):
        return 0
    largest: int = max(numbers, default=0)
    return (largest.bit_length() // 8 + 2) * 8 if largest >= _BIT_SET_FROM else 0

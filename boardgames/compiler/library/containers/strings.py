"""`str`, as an array of code points. The case or class of a non-ASCII one is left to Python."""

import operator
from collections.abc import Iterator
from typing import Any

from boardgames.compiler import intrinsics as op
from boardgames.compiler.library.containers import scans, string_templates, tuples
from boardgames.compiler.library.containers.tuples import count_up, each_part, slice_range
from boardgames.compiler.library.registry import implements, one_for_each, replaces
from boardgames.compiler.primitives import noinline, outlined

_LINE_BREAKS = tuple(map(ord, "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"))


def text_of(points: Any) -> Any:
    """A copy of some code points, as a string."""
    store = op.buffer(op.length_of(points), True)
    op.copy_into(store, 0, points, True)
    return op.view(str, store, 0, op.length_of(points))


def _substring(text: Any, start: int, stop: int) -> Any:
    return op.view(str, op.plain_value(text), start, stop - start)


def _checked_points(text: Any) -> Any:
    if not isinstance(text, str):
        raise TypeError("a string is needed")
    return op.code_points(text)


def _ascii(point: int) -> int:
    if point > 127:
        op.deopt("the case or class of a character outside ASCII")
    return point


def _is_space(point: int) -> bool:
    return 9 <= _ascii(point) <= 13 or 28 <= point <= 32


def _is_upper(point: int) -> bool:
    return 65 <= _ascii(point) <= 90


def _is_lower(point: int) -> bool:
    return 97 <= _ascii(point) <= 122


def _has_any(text: Any, test: Any) -> bool:
    return any(map(test, each_part(op.code_points(text))))


def _has_only(text: Any, test: Any) -> bool:
    return len(text) > 0 and all(map(test, each_part(op.code_points(text))))


def _occurs_at(points: Any, needle: Any, start: int) -> bool:
    for index in count_up(op.length_of(needle)):
        if op.item_at(points, start + index) != op.item_at(needle, index):
            return False
    return True


def _search_range(points: Any, start: Any, stop: Any) -> Any:
    """The bounds of a search. A start past the end is not clamped, so even "" is not found."""
    indexes = slice_range(slice(start, stop), op.length_of(points))
    first = start if start is not None and start > op.length_of(points) else indexes.start
    return first, indexes.stop


def _is_scannable(points: Any, needle: Any) -> Any:
    return _is_one_character(needle) and op.scan_lanes(points, ord(needle)) > 0


def _is_one_character(text: Any) -> Any:
    """Whether the type of the text shows that it is one character."""
    return op.is_character(text) or (op.is_known(text) and isinstance(text, str) and len(text) == 1)


@noinline
def _find(points: Any, needle: Any, start: int, stop: int) -> int:
    for index in range(start, stop - op.length_of(needle) + 1):
        if _occurs_at(points, needle, index):
            return index
    return -1


def _occurrences(points: Any, needle: Any, start: int, stop: int) -> Iterator[int]:
    while start + op.length_of(needle) <= stop:
        if _occurs_at(points, needle, start):
            yield start
            start += max(op.length_of(needle), 1)
        else:
            start += 1


def _split_at(text: Any, separator: Any, max_splits: int) -> Any:
    pieces: list[Any] = []
    start = 0
    for index in _occurrences(op.code_points(text), _checked_points(separator), 0, len(text)):
        if len(pieces) == max_splits:
            break
        pieces.append(_substring(text, start, index))
        start = index + len(separator)
    pieces.append(_substring(text, start, len(text)))
    return pieces


def _stripped(text: Any, unwanted: Any, left: bool, right: bool) -> Any:
    points = op.code_points(text)

    def is_unwanted(index: int) -> bool:
        point = op.item_at(points, index)
        return _is_space(point) if unwanted is None else point in _checked_points(unwanted)

    start, stop = 0, op.length_of(points)
    while left and start < stop and is_unwanted(start):
        start += 1
    while right and start < stop and is_unwanted(stop - 1):
        stop -= 1
    return _substring(text, start, stop)


def _recased(text: Any, lower: bool, upper: bool) -> Any:
    """Lowers the capitals if `lower`, and raises the small letters if `upper`."""
    points = op.code_points(text)
    if _is_one_character(text):
        return op.character(_recased_point(op.item_at(points, 0), lower, upper))
    store = op.buffer(op.length_of(points), True)
    for index in count_up(op.length_of(points)):
        store[index] = _recased_point(op.item_at(points, index), lower, upper)
    return op.view(str, store, 0, op.length_of(points))


def _recased_point(point: int, lower: bool, upper: bool) -> int:
    flips = (lower and _is_upper(point)) or (upper and _is_lower(point))
    return (point ^ 32) & 127 if flips else point


@outlined
def _joined(separator: Any, pieces: Any) -> Any:
    length = 0
    for piece in each_part(pieces):
        length += op.length_of(_checked_points(piece)) + op.length_of(separator)
    store, index = op.buffer(length, True), 0
    for piece in each_part(pieces):
        op.copy_into(store, index, _checked_points(piece), True)
        index += op.length_of(_checked_points(piece))
        if op.length_of(separator):
            op.copy_into(store, index, separator, True)
            index += op.length_of(separator)
    return op.view(str, store, 0, max(length - op.length_of(separator), 0))


@implements(str)
class Str(tuples.Comparable):
    def __len__(self) -> Any:
        return op.length_of(op.code_points(self))

    @one_for_each
    def __iter__(self) -> Iterator[Any]:
        for point in tuples.each_item(op.code_points(self)):
            yield op.character(point)

    def __getitem__(self, key: Any) -> Any:
        points = op.code_points(self)
        if not isinstance(key, slice):
            return op.character(op.item_at(points, op.checked_index(key, op.length_of(points))))
        if key.step is not None:
            return text_of(tuples.sliced(points, key))
        indexes = slice_range(key, op.length_of(points))
        return _substring(self, indexes.start, max(indexes.start, indexes.stop))

    def __contains__(self, needle: Any) -> bool:
        if _is_one_character(needle):
            return ord(needle) in op.code_points(self)
        return self.find(needle) >= 0

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, str):
            return NotImplemented
        return _joined((), (self, op.plain_value(other)))

    def __mul__(self, times: Any) -> Any:
        if not tuples.has_index(times):
            return NotImplemented
        length = len(self) * max(operator.index(times), 0)
        store = op.buffer(length, True)
        tuples.fill_repeating(store, op.code_points(self), operator.index(times))
        return op.view(str, store, 0, length)

    __rmul__ = __mul__
    __mod__, format = string_templates.percent_format, string_templates.brace_format

    def _compare(self, other: Any, test: Any) -> Any:
        if not isinstance(other, str):
            return NotImplemented
        return tuples.compare_items(op.code_points(self), op.code_points(other), test)

    def join(self, pieces: Any) -> Any:
        parts = tuples.snapshot(pieces)
        if op.is_known(self) and not self and op.holds_characters(parts):
            return text_of(op.code_points(parts))
        return _joined(op.code_points(self), parts)

    def find(self, needle: Any, start: Any = None, stop: Any = None) -> int:
        points = op.code_points(self)
        if start is None and stop is None and _is_scannable(points, needle):
            return scans.find(points, ord(needle))
        return _find(points, _checked_points(needle), *_search_range(points, start, stop))

    def rfind(self, needle: Any, start: Any = None, stop: Any = None) -> int:
        points, target = op.code_points(self), _checked_points(needle)
        first, end = _search_range(points, start, stop)
        places = range(end - op.length_of(target), first - 1, -1)
        return next((index for index in places if _occurs_at(points, target, index)), -1)

    def index(self, needle: Any, start: Any = None, stop: Any = None) -> int:
        return _require_found(self.find(needle, start, stop))

    def rindex(self, needle: Any, start: Any = None, stop: Any = None) -> int:
        return _require_found(self.rfind(needle, start, stop))

    def count(self, needle: Any, start: Any = None, stop: Any = None) -> int:
        points, target = op.code_points(self), _checked_points(needle)
        if start is None and stop is None and _is_scannable(points, needle):
            return scans.count(points, ord(needle))
        return sum(1 for _ in _occurrences(points, target, *_search_range(points, start, stop)))

    def replace(self, old: Any, new: Any, count: int = -1, /) -> Any:
        return _joined(_checked_points(new), tuples.snapshot(_split_at(self, old, count)))

    def startswith(self, prefix: Any, start: Any = None, stop: Any = None) -> bool:
        return self._has_affix(prefix, start, stop, False)

    def endswith(self, suffix: Any, start: Any = None, stop: Any = None) -> bool:
        return self._has_affix(suffix, start, stop, True)

    def _has_affix(self, affixes: Any, start: Any, stop: Any, at_end: bool) -> bool:
        points = op.code_points(self)
        first, end = _search_range(points, start, stop)
        for affix in each_part(affixes if isinstance(affixes, tuple) else (affixes,)):
            target = _checked_points(affix)
            last = end - op.length_of(target)
            if first <= last and _occurs_at(points, target, last if at_end else first):
                return True
        return False

    def removeprefix(self, prefix: Any) -> Any:
        return self[len(prefix) :] if self.startswith(op.plain_value(prefix)) else self

    def removesuffix(self, suffix: Any) -> Any:
        return self[: len(self) - len(suffix)] if self.endswith(op.plain_value(suffix)) else self

    def split(self, sep: Any = None, maxsplit: int = -1) -> Any:
        if sep is None:
            return self._words(maxsplit)
        if not op.length_of(_checked_points(sep)):
            raise ValueError("an empty separator")
        return _split_at(self, sep, maxsplit)

    def _words(self, max_splits: int) -> Any:
        points, words, start = op.code_points(self), [], 0
        for index in count_up(len(self)):
            if _is_space(op.item_at(points, index)):
                if start < index:
                    words.append(_substring(self, start, index))
                start = index + 1
            elif len(words) == max_splits:
                break
        if start < len(self):
            words.append(_substring(self, start, len(self)))
        return words

    def splitlines(self, keepends: Any = False) -> Any:
        points, lines, start, keepends = op.code_points(self), [], 0, operator.index(keepends)
        for index in count_up(len(self)):
            if index >= start and op.item_at(points, index) in _LINE_BREAKS:
                end = index + 1 + self.startswith("\r\n", index)
                lines.append(_substring(self, start, end if keepends else index))
                start = end
        if start < len(self):
            lines.append(_substring(self, start, len(self)))
        return lines

    def partition(self, separator: Any) -> Any:
        plain = op.plain_value(separator)
        pieces = self.split(plain, 1)
        return (pieces[0], plain, pieces[1]) if len(pieces) > 1 else (self, "", "")

    def strip(self, chars: Any = None) -> Any:
        return _stripped(self, chars, True, True)

    def lstrip(self, chars: Any = None) -> Any:
        return _stripped(self, chars, True, False)

    def rstrip(self, chars: Any = None) -> Any:
        return _stripped(self, chars, False, True)

    def ljust(self: Any, width: int, filler: Any = " ") -> Any:
        return self + chr(ord(filler)) * (width - len(self))

    def rjust(self: Any, width: int, filler: Any = " ") -> Any:
        return chr(ord(filler)) * (width - len(self)) + self

    def zfill(self, width: int) -> Any:
        signs = int(self.startswith(("+", "-")))
        return self[:signs] + self[signs:].rjust(width - signs, "0")

    def translate(self, table: Any) -> Any:
        if not op.is_exactly(table, dict):
            op.compile_error("translate() can be compiled only with a dict, as from str.maketrans")
        swapped = (table.get(point, point) for point in op.code_points(self))
        return "".join(
            part if isinstance(part, str) else chr(part) for part in swapped if part is not None
        )

    def lower(self) -> Any:
        return _recased(self, True, False)

    def upper(self) -> Any:
        return _recased(self, False, True)

    def swapcase(self) -> Any:
        return _recased(self, True, True)

    def isupper(self) -> bool:
        return _has_any(self, _is_upper) and not _has_any(self, _is_lower)

    def islower(self) -> bool:
        return _has_any(self, _is_lower) and not _has_any(self, _is_upper)

    def isalpha(self) -> bool:
        return _has_only(self, lambda point: _is_lower(point) or _is_upper(point))

    def isdigit(self) -> bool:
        return _has_only(self, lambda point: 48 <= _ascii(point) <= 57)

    isdecimal = isnumeric = isdigit

    def isalnum(self) -> bool:
        return len(self) > 0 and all(char.isalpha() or char.isdigit() for char in self)

    def isspace(self) -> bool:
        return _has_only(self, _is_space)


def _require_found(index: int) -> int:
    if index < 0:
        raise ValueError("the text is not there")
    return index


@replaces(ord)
def ord_(text: Any) -> Any:
    points = _checked_points(text)
    if op.length_of(points) != 1:
        raise TypeError("ord() of more or less than one character")
    return op.item_at(points, 0)


@replaces(chr)
def chr_(number: Any) -> Any:
    point = operator.index(number)
    if not -(1 << 31) <= point < 1 << 31:
        op.deopt("chr() of a huge number")
    if not 0 <= point <= 0x10FFFF:
        raise ValueError("chr() out of range")
    return op.character(point)

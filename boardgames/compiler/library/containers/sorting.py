"""`list.sort`, by ranks or as a stable merge sort, and `heapq` and `bisect`."""

import bisect
import heapq
import operator
from typing import Any

from boardgames.compiler import intrinsics as op
from boardgames.compiler.library.containers import scans
from boardgames.compiler.library.containers.tuples import count_up, each_field
from boardgames.compiler.library.registry import replaces
from boardgames.compiler.primitives import noinline, wrap

_RUN_LENGTH = 8
_INDEX_BITS = 7
_KEY_BITS = 63 - _INDEX_BITS


def sort_items(store: Any, length: int, key: Any, reverse: bool) -> None:
    keys = store
    if key is not None:
        keys = op.buffer(length)
        for index in count_up(length):
            keys[index] = key(store[index])
    is_mid_sized = _RUN_LENGTH < length <= 1 << _INDEX_BITS
    if op.is_in_order(keys) and is_mid_sized and _sort_by_ranks(store, keys, length, reverse):
        return
    if key is None and op.is_in_order(store):
        ordered = _merge_sort(store, length, lambda x, y: y < x if reverse else x < y)
        op.copy_into(store, 0, op.view(tuple, ordered, 0, length))
        return

    def precedes(one: int, other: int) -> Any:
        return keys[other] < keys[one] if reverse else keys[one] < keys[other]

    order = op.buffer(length)
    for index in count_up(length):
        order[index] = index
    try:
        order = _merge_sort(order, length, precedes)
        if not op.is_lexicographic(keys):
            _require_consistent(order, length, precedes)
    except Exception:
        op.deopt("a comparison failed in the middle of a sort")
    before = op.buffer_like(store, length)
    op.copy_into(before, 0, op.view(tuple, store, 0, length))
    for index in count_up(length):
        store[index] = before[order[index]]


@noinline
def _sort_by_ranks(store: Any, keys: Any, length: int, reverse: bool) -> bool:
    """Sorts items whose keys are small. For others it returns False, and changes nothing.

    Each key and its index are packed into one word. An item's place is the number of lower words,
    which vector instructions count with no branch that could be mispredicted.
    """
    words, before, fits = op.buffer(length), op.buffer_like(store, length), True
    for index in count_up(length):
        word, digits = 0, op.scalars_of(keys[index])
        bits = _KEY_BITS // max(1, len(digits))
        half = 1 << bits >> 1
        for digit in each_field(digits):
            word, fits = wrap((word << bits) + wrap(digit)), fits & (-half <= digit < half)
        words[index] = wrap(((-word if reverse else word) << _INDEX_BITS) + index)
        before[index] = store[index]
    if not fits:
        return False
    for index in count_up(length):
        store[scans.count(op.view(tuple, words, 0, length), words[index], "slt")] = before[index]
    return True


@noinline
def _merge_sort(items: Any, length: int, precedes: Any) -> Any:
    """Insertion sort of short runs, then bottom-up merges. Returns this buffer or a new one."""
    for index in count_up(length):
        item, i = items[index], index
        while i % _RUN_LENGTH and precedes(item, items[i - 1]):
            items[i] = items[i - 1]
            i -= 1
        items[i] = item
    width = _RUN_LENGTH
    while width < length:
        merged = op.buffer_like(items, length)
        for start in range(0, length, 2 * width):
            middle, end = min(start + width, length), min(start + 2 * width, length)
            left, right = start, middle
            while left < middle and right < end:
                ours, theirs = items[left], items[right]
                takes_right = bool(precedes(theirs, ours))
                merged[wrap(left + right - middle)] = theirs if takes_right else ours
                left, right = wrap(left + 1 - takes_right), wrap(right + takes_right)
            rest = (left, middle - left) if left < middle else (right, end - right)
            op.copy_into(merged, end - rest[1], op.view(tuple, items, *rest))
        items, width = merged, 2 * width
    return items


@noinline
def _require_consistent(order: Any, length: int, precedes: Any) -> None:
    """Stable sorts agree only if `<` is a consistent order. If not, as for sets, Python sorts."""
    tied_from = 0
    for index in range(1, length):
        if precedes(order[index - 1], order[index]):
            tied_from = index
        for earlier in count_up(index):
            ahead = bool(precedes(order[earlier], order[index]))
            if ahead != (earlier < tied_from) or precedes(order[index], order[earlier]):
                op.deopt("these items have no consistent order; sort by a key that has")


def _sift_up(heap: Any, root: int, index: int) -> None:
    item = heap[index]
    while index > root and item < heap[(index - 1) // 2]:
        heap[index], heap[(index - 1) // 2] = heap[(index - 1) // 2], item
        index = (index - 1) // 2


@noinline
def _sift_down(heap: Any, root: int) -> None:
    """Moves down to a leaf and back up as `heapq` does, so that equal items end up alike."""
    index = root
    while (child := 2 * index + 1) < len(heap):
        if child + 1 < len(heap) and not heap[child] < heap[child + 1]:
            child += 1
        heap[index], heap[child] = heap[child], heap[index]
        index = child
    _sift_up(heap, root, index)


@replaces(heapq.heappush)
def heappush(heap: Any, item: Any) -> None:
    heap.append(item)
    _sift_up(heap, 0, len(heap) - 1)


@replaces(heapq.heappop)
def heappop(heap: Any) -> Any:
    last = heap.pop()
    return heapreplace(heap, last) if heap else last


@replaces(heapq.heapreplace)
def heapreplace(heap: Any, item: Any) -> Any:
    least, heap[0] = heap[0], item
    _sift_down(heap, 0)
    return least


@replaces(heapq.heappushpop)
def heappushpop(heap: Any, item: Any) -> Any:
    return heapreplace(heap, item) if heap and heap[0] < item else item


@replaces(heapq.heapify)
def heapify(heap: Any) -> None:
    for index in reversed(range(len(heap) // 2)):
        _sift_down(heap, index)


@replaces(heapq.nsmallest)
def nsmallest(n: int, iterable: Any, key: Any = None) -> Any:
    return _first_n(operator.index(n), iterable, key, reverse=False)


@replaces(heapq.nlargest)
def nlargest(n: int, iterable: Any, key: Any = None) -> Any:
    return _first_n(operator.index(n), iterable, key, reverse=True)


def _first_n(count: int, iterable: Any, key: Any, reverse: bool) -> Any:
    """Sorts instead of using a heap. That agrees with Python if `==` and `<` find the same ties."""
    if count <= 0:
        op.deopt("nsmallest() or nlargest() of no items")
    items, keys = [], []
    for item in iterable:
        items.append(item)
        keys.append(item if key is None else key(item))
    order = sorted(range(len(items)), key=lambda index: keys[index], reverse=reverse)
    uses_heap = count > 1 and (count < len(items) or not hasattr(iterable, "__len__"))
    if uses_heap and not op.has_total_order(keys.store):  # type: ignore[attr-defined]
        _require_total_order(keys, order[::-1] if reverse else order)
    return [items[index] for index in order[:count]]


def _require_total_order(keys: Any, ascending: list[int]) -> None:
    """Checks every pair in both directions, since Python's heap may compare any of them."""
    tie_end = 0
    for first in range(len(ascending)):
        one = keys[ascending[first]]
        if first == tie_end:
            while tie_end < len(ascending) and op.same(one, keys[ascending[tie_end]]):
                tie_end += 1
            tie_end = max(tie_end, first + 1)
        for second in range(first + 1, len(ascending)):
            other, tied = keys[ascending[second]], second < tie_end
            equal_as_sorted = op.same(one, other) == tied and op.same(other, one) == tied
            if not equal_as_sorted or bool(one < other) == tied or other < one:
                op.deopt("== and < disagree on the order of these items; use sorted(...)[:n]")


def _bisect(items: Any, item: Any, low: int, high: Any, key: Any, rightmost: bool) -> int:
    if low < 0:
        raise ValueError("lo must not be negative")
    end = len(items) if high is None or high == -1 else high
    while low < end:
        middle = (low + end) // 2
        middle_key = items[middle] if key is None else key(items[middle])
        if not item < middle_key if rightmost else middle_key < item:
            low = middle + 1
        else:
            end = middle
    return low


@replaces(bisect.bisect_left)
def bisect_left(a: Any, x: Any, lo: int = 0, hi: Any = None, *, key: Any = None) -> int:
    return _bisect(a, x, lo, hi, key, False)


@replaces(bisect.bisect_right)
def bisect_right(a: Any, x: Any, lo: int = 0, hi: Any = None, *, key: Any = None) -> int:
    return _bisect(a, x, lo, hi, key, True)


@replaces(bisect.insort_right)
def insort(a: Any, x: Any) -> None:
    a.insert(bisect_right(a, x), x)

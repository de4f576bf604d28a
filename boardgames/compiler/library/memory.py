"""Deep copies of immutable values, which compact the arena or move a value out of it."""

from typing import Any

from boardgames.compiler import intrinsics as op
from boardgames.compiler import primitives
from boardgames.compiler.library.containers.strings import text_of
from boardgames.compiler.library.containers.tuples import count_up
from boardgames.compiler.library.registry import replaces
from boardgames.compiler.primitives import memory_mark, noinline
from boardgames.compiler.reflection.classes import UNBOUND

_MIN_BYTES_TO_COMPACT = 128 << 10
"""Less garbage than this fits in the processor's cache, so freeing it gains nothing."""


@replaces(primitives.keep_only)
def keep_only(value: Any, mark: int) -> Any:
    if not op.holds_memory(value):
        op.release(mark)
    elif op.is_immutable(value) and (top := memory_mark()) - mark > _MIN_BYTES_TO_COMPACT:
        value = clone(value)  # first above the garbage, and then down to the mark
        if memory_mark() - top <= top - mark:  # the second copy will not overlap the first
            op.release(mark)
            value = clone(value)
    return value


@replaces(primitives.is_flat)
def is_flat(value: Any) -> Any:
    return not op.holds_memory(value)


@replaces(primitives.scratch_words)
def scratch_words(count: int) -> Any:
    slot, size = op.lasting_slot(), op.lasting_slot()
    if slot[0] is UNBOUND or size[0] is UNBOUND or size[0] < count:
        op.swap_memory()
        words = op.buffer(2 * count)
        op.swap_memory()
        op.as_stored(words, op.address(words))  # Its items are whole words.
        op.clear(words, 2 * count)
        slot[0], size[0] = words, 2 * count
    if (kept := slot[0]) is UNBOUND:
        op.deopt("unreachable")
    return kept


def clone(value: Any) -> Any:
    """A copy of an immutable value that shares no memory with it."""
    return _clone(value) if op.holds_memory(value) else value


@noinline
def _clone(value: Any) -> Any:
    if isinstance(value, str):
        return text_of(op.code_points(value))
    if isinstance(value, frozenset):
        result = value._new_empty()  # type: ignore[attr-defined]
        result._copy_table(value)
        result._replace_keys(clone)
        return result
    if op.is_fixed(value) or not op.is_exactly(value, tuple, bytes):
        return op.map_fields(clone, value)
    store = op.buffer(op.length_of(value))
    for index in count_up(op.length_of(value)):
        store[index] = clone(op.item_at(value, index))
    return op.view(type(value), store, 0, op.length_of(value))

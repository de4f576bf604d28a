"""Marks objects as frozen while a cache, or the hash table of a set or dict, depends on them.

Compiled code recomputes a cached value where Python would return the same object. The two agree as
long as nothing changes that value, so a change to a frozen object deoptimises.
"""

from collections.abc import Iterator
from typing import Any

from boardgames.compiler import intrinsics as op
from boardgames.compiler.primitives import attributes, class_query, elements, noinline
from boardgames.compiler.reflection import queries
from boardgames.compiler.reflection.classes import is_array, is_stdlib


def frozen(value: Any, origin: Any = None) -> Any:
    """Freezes the value and all that it holds. Each newly frozen object records the `origin`."""
    if not op.is_immutable(value):
        _freeze_all(value, origin)
    return value


@noinline
def _freeze_all(value: Any, origin: Any) -> None:
    if isinstance(value, Iterator):
        op.compile_error("a generator cannot be cached, as it is used up; return a tuple")
    if callable(value) and not op.is_object(value) and class_query(is_stdlib, value):
        op.compile_error(
            "a function whose variables can change cannot be cached; pass them as arguments"
        )
    if op.is_object(value):
        if op.is_frozen(value):
            return
        op.freeze(value)
        op.set_origin(value, origin)
    # The key of the call identifies its result, but not each of the objects within the result.
    inner = None if origin is None else (origin[0], False)
    for item in _contents(value):
        frozen(item, inner)


def freeze_key(key: Any) -> None:
    """Freezes those parts of a new set or dict key that its hash may depend on."""
    if not op.is_immutable(key):
        _freeze_key(key)


@noinline
def _freeze_key(key: Any) -> None:
    if isinstance(key, tuple):
        for item in elements(key):
            freeze_key(item)
    elif class_query(is_stdlib, key):
        if not isinstance(key, frozenset) and op.is_object(key):
            frozen(key)
    elif not class_query(queries.hashes_by_identity, key):
        if op.is_object(key) and (op.is_frozen(key) or op.mark_as_key(key)):
            return
        names = class_query(queries.hashed_attributes, key)
        for name, item in attributes(key):
            if not isinstance(names, tuple) or name in names:
                freeze_key(item)


def _contents(value: Any) -> Iterator[Any]:
    if isinstance(value, dict):
        yield from value.items()
    elif class_query(is_array, value):
        yield value.memory
    elif class_query(is_stdlib, value) or isinstance(value, tuple):
        yield from elements(value)
    else:
        for _, item in attributes(value):
            yield item
        yield from _cached_attributes(value)


def _cached_attributes(owner: Any) -> Iterator[Any]:
    op.yield_cached_attributes(owner)
    return
    yield  # makes this a generator

"""Making a value unchangeable, because a cache, a set or a dict of Python's relies on it.

Compiled code works a cached value out again where Python would hand out the same object. The two
agree for as long as nothing changes it, so a change to a frozen value leaves the call to Python.
"""

from collections.abc import Iterator
from typing import Any

from boardgames.compiler import questions
from boardgames.compiler.classes import is_foreign
from boardgames.compiler.library.intrinsics import (
    freeze,
    is_frozen,
    is_immutable,
    is_object,
    mark_as_key,
    refuse,
    set_origin,
    yield_cached_attributes,
)
from boardgames.compiler.primitives import attributes, kept_apart, of_class, parts


def frozen(value: Any, origin: Any = None) -> Any:
    """The value, with all that it holds. Each object that was not yet frozen gets the origin."""
    if not is_immutable(value):
        _freeze_all(value, origin)
    return value


@kept_apart
def _freeze_all(value: Any, origin: Any) -> None:
    if isinstance(value, Iterator):
        refuse("a generator cannot be cached, as it is used up; return a tuple")
    if callable(value) and not is_object(value) and of_class(is_foreign, value):
        refuse("a function whose variables can change cannot be cached; pass them as arguments")
    if is_object(value):
        if is_frozen(value):
            return
        freeze(value)
        set_origin(value, origin)
    # One call may make many objects, so its key does not tell those within the result apart.
    inner = None if origin is None else (origin[0], False)
    for item in _contents(value):
        frozen(item, inner)


def fix_hash(key: Any) -> None:
    """For a new key of a set or dict: a change that may alter its hash is left to Python."""
    if not is_immutable(key):
        _fix_hash(key)


@kept_apart
def _fix_hash(key: Any) -> None:
    if isinstance(key, tuple):
        for item in parts(key):
            fix_hash(item)
    elif of_class(is_foreign, key):
        if not isinstance(key, frozenset) and is_object(key):
            frozen(key)
    elif not of_class(questions.hashes_by_identity, key):
        if is_object(key) and (is_frozen(key) or mark_as_key(key)):
            return
        names = of_class(questions.hashed_attributes, key)
        for name, item in attributes(key):
            if not isinstance(names, tuple) or name in names:
                fix_hash(item)


def _contents(value: Any) -> Iterator[Any]:
    if isinstance(value, dict):
        yield from value.items()
    elif of_class(is_foreign, value) or isinstance(value, tuple):
        yield from parts(value)
    else:
        for _, item in attributes(value):
            yield item
        yield from _cached_attributes(value)


def _cached_attributes(owner: Any) -> Iterator[Any]:
    yield_cached_attributes(owner)
    return
    yield

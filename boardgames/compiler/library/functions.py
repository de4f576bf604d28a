"""Functions as values: `functools` and `operator`."""

import functools
import operator
from typing import Any

from boardgames.compiler import questions
from boardgames.compiler.library.intrinsics import (
    UNBOUND,
    give_up,
    has_lasting_room,
    is_immutable,
    is_in,
    lasting_slot,
    refuse,
    swap_memory,
)
from boardgames.compiler.library.memory import clone
from boardgames.compiler.library.records import frozen
from boardgames.compiler.library.registry import replaces
from boardgames.compiler.library.tuples import each_field
from boardgames.compiler.primitives import outlined, tabulated


def peeled(items: Any) -> Any:
    if not items:
        give_up("too few arguments")
    return items[0], items[1:]


@replaces(functools.partial)
def partial(function: Any, /, *first: Any, **named: Any) -> Any:
    return lambda *more, **others: function(*first, *more, **named, **others)


@replaces(operator.contains)
def contains(items: Any, wanted: Any, /) -> Any:
    return is_in(wanted, items)


def _getter(get: Any, wanted: Any) -> Any:
    def several(owner: Any) -> Any:
        row: Any = ()
        for one in each_field(wanted):
            row += (get(owner, one),)
        return row if len(wanted) > 1 else row[0]

    return several


@replaces(operator.itemgetter)
def itemgetter(*keys: Any) -> Any:
    return _getter(operator.getitem, keys)


@replaces(operator.attrgetter)
def attrgetter(*paths: str) -> Any:
    return _getter(_follow, paths)


def _follow(owner: Any, path: str) -> Any:
    for name in each_field(tabulated(questions.names_in_path, path)):
        owner = getattr(owner, name)
    return owner


@replaces(functools.cache)
def cache(function: Any) -> Any:
    """For an inner function, which gets a memo of its own each time that it is defined."""
    memo: dict[Any, Any] = {}

    def cached(*arguments: Any) -> Any:
        found = memo.get(arguments, UNBOUND)
        if found is UNBOUND:
            found = memo[arguments] = function(*arguments)
        return found

    return cached


@replaces(functools.lru_cache)
def lru_cache(maxsize: Any = 128) -> Any:
    if maxsize is not None:
        refuse("an inner function's cache cannot have a size; use functools.cache")
    return cache


def call_cached(function: Any, /, *arguments: Any, **keywords: Any) -> Any:
    """Calls what `functools.cache` wraps."""
    if keywords or not is_immutable(arguments):
        return frozen(function(*arguments, **keywords))
    return remembered(function, arguments)


@outlined
def remembered(function: Any, arguments: Any) -> Any:
    slot = lasting_slot()
    if (memo := slot[0]) is not UNBOUND and (found := memo.get(arguments, UNBOUND)) is not UNBOUND:
        return found
    result = function(*arguments)
    if is_immutable(result) and has_lasting_room():
        swap_memory()
        if (memo := slot[0]) is UNBOUND:
            memo = slot[0] = {}
        memo[clone(arguments)] = clone(result)
        swap_memory()
    return frozen(result)

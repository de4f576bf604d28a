"""Finds the constants that a class's code can refer to, such as `EMPTY = object()`.

Rules may compare such an object with `is`. So a copy of a state must share it, and a comparison of
two states must go by its identity.
"""

import enum
import functools
import gc
import types
from collections.abc import Iterator, Mapping

from boardgames.inspection.frames import is_author_module
from boardgames.inspection.structure import SCALARS, Kind, parts_of, structure_of

_CACHED_FUNCTION = type(functools.cache(len))
_STANDARD_HOLDERS = (
    *(tuple, list, set, frozenset, Mapping, types.SimpleNamespace),
    *(property, staticmethod, classmethod, functools.cached_property),
    *(types.MethodType, functools.partial),
)


@functools.lru_cache(256)
def constants_of(cls: type) -> Mapping[int, object]:
    """By id, the objects that the class's methods can reach without being given them.

    Containers are not among them, nor is an instance of the class, such as a start position in a
    global variable. A state may hold one of those as its own data, and change it.
    """
    return constants_within(cls, stop_at=cls)


def constants_within(root: object, stop_at: type) -> dict[int, object]:
    """Like `constants_of`, for all that `root` leads to but the instances of `stop_at`."""
    return {id(value): value for value in _reached_from(root, stop_at) if _has_identity(value)}


def _reached_from(root: object, stop_at: type) -> list[object]:
    reached = {id(root)}
    queue = [root]
    for value in queue:
        for part in _references(value):
            if type(part) not in SCALARS and id(part) not in reached and type(part) is not stop_at:
                reached.add(id(part))
                queue.append(part)
    return queue


def shared_variables(cls: type) -> dict[str, object]:
    """By name, the class attributes and globals that the class's code can reach, but no code."""
    variables: dict[str, object] = {}
    for holder in _reached_from(cls, stop_at=cls):
        if isinstance(holder, type):
            for base in filter(lambda base: is_author_module(base.__module__), holder.__mro__):
                variables |= {f"{base.__name__}.{name}": item for name, item in vars(base).items()}
        elif isinstance(holder, types.FunctionType) and _is_authors(holder):
            variables.update(globals_named_in(holder))
    return {name: item for name, item in variables.items() if "__" not in name and _is_data(item)}


def _is_data(value: object) -> bool:
    """Whether it is the author's data. A library's object, such as a logger, changes by itself."""
    if structure_of(value).kind not in (Kind.OBJECT, Kind.DEFINITION, Kind.OPAQUE):
        return True
    return is_author_module(type(value).__module__) or type(value) is types.SimpleNamespace


def _is_authors(function: types.FunctionType) -> bool:
    return is_author_module(str(function.__globals__.get("__name__")))


def _has_identity(value: object) -> bool:
    if isinstance(value, tuple):
        return type(value) is not tuple
    if isinstance(value, enum.Enum | type | types.FunctionType):  # `copy` never copies these
        return False
    return not hasattr(value, "ndim") and structure_of(value).kind in (Kind.OBJECT, Kind.OPAQUE)


def _references(value: object) -> Iterator[object]:
    if isinstance(value, type):
        for base in value.__mro__:
            if is_author_module(base.__module__):
                yield from vars(base).values()
    elif isinstance(value, types.FunctionType):
        if _is_authors(value):
            yield from (named for _, named in globals_named_in(value))
        yield from parts_of(value)
    elif isinstance(value, _CACHED_FUNCTION):  # only the garbage collector can read its cache
        yield from gc.get_referents(value)
    elif is_author_module(type(value).__module__):
        yield from (type(value), *parts_of(value))
    elif isinstance(value, _STANDARD_HOLDERS):
        yield from parts_of(value)


def globals_named_in(function: types.FunctionType) -> Iterator[tuple[str, object]]:
    """The globals that a function names, and what it may name within the author's modules.

    Their order is the same in every process, since the names in a position's text depend on it.
    """
    codes = [function.__code__]
    for code in codes:
        codes += (inner for inner in code.co_consts if isinstance(inner, types.CodeType))
    names = sorted({name for code in codes for name in code.co_names})
    scopes = [function.__globals__]
    for scope in scopes:
        for name in filter(scope.__contains__, names):
            if not isinstance(value := scope[name], types.ModuleType):
                yield name, value
            elif is_author_module(value.__name__) and all(vars(value) is not s for s in scopes):
                scopes.append(vars(value))

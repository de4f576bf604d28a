"""What the compiler needs to know about a Python class or one of its instances."""

import dataclasses
import enum
import functools
import inspect
import sys
import types
from typing import Any, NamedTuple

from boardgames.core.evaluator import Evaluator
from boardgames.core.game import Game

_FOREIGN_PACKAGES = sys.stdlib_module_names - {"__main__"} | {"numpy"}


class Marker(enum.Enum):
    UNBOUND = enum.auto()
    """Held by a variable or attribute that has no value."""


UNBOUND: Any = Marker.UNBOUND


class Field(NamedTuple):
    name: str
    default: Any
    factory: Any
    in_init: bool
    keyword_only: bool
    compared: bool
    hashed: bool


def module_of(thing: Any) -> str:
    name = thing.__name__ if type(thing) is types.ModuleType else getattr(thing, "__module__", None)
    return name if isinstance(name, str) else ""


def is_foreign(thing: Any) -> bool:
    """Whether a class, function or module is Python's or numpy's, and so taken as it is."""
    return is_foreign_module(module_of(thing))


@functools.cache
def is_foreign_module(name: str) -> bool:
    package = name.partition(".")[0]
    # An author's file may bear the name of a standard module, such as `queue.py`.
    file = getattr(sys.modules.get(package), "__file__", None) or sys.base_prefix
    return package == "numpy" or (package in _FOREIGN_PACKAGES and file.startswith(sys.base_prefix))


def is_named_tuple(cls: type) -> bool:
    return issubclass(cls, tuple) and hasattr(cls, "_fields")


def is_numpy_scalar(cls: type) -> bool:
    return cls.__module__ == "numpy" and cls.__name__.startswith(("int", "uint", "bool", "float"))


def is_array(cls: type) -> bool:
    return (cls.__module__, cls.__name__) == ("numpy", "ndarray")


def is_setting(cls: type) -> bool:
    return issubclass(cls, Game | Evaluator)


def is_generated(function: Any) -> bool:
    """Whether `dataclasses` wrote this method."""
    return inspect.isfunction(function) and function.__code__.co_qualname.startswith(
        "__create_fn__"
    )


def is_value_class(cls: type) -> bool:
    """Whether instances are only their fields, and so may be copied freely."""
    if is_named_tuple(cls):
        return True
    options = vars(cls).get("__dataclass_params__")
    if options is None or not (options.frozen and options.eq) or is_setting(cls):
        return False
    methods = [it for base in cls.__mro__ for it in vars(base).values() if inspect.isfunction(it)]
    names = {name for it in methods if not is_generated(it) for name in it.__code__.co_names}
    return is_generated(vars(cls).get("__init__")) and not names & {"__setattr__", "__dict__"}


def has_own_equality(cls: type) -> bool:
    method = cls.__eq__
    return inspect.isfunction(method) and not is_generated(method) and not is_foreign(method)


def declared_fields(cls: Any) -> tuple[Field, ...]:
    """Those of a NamedTuple or dataclass."""
    if is_named_tuple(cls):
        defaults = cls._field_defaults
        return tuple(
            Field(it, defaults.get(it, UNBOUND), UNBOUND, True, False, True, True)
            for it in cls._fields
        )

    def given(value: Any) -> Any:
        return UNBOUND if value is dataclasses.MISSING else value

    return tuple(
        Field(
            it.name,
            given(it.default),
            given(it.default_factory),
            it.init,
            it.kw_only is True,
            it.compare,
            it.compare if it.hash is None else it.hash,
        )
        for it in (dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ())
    )


def record_items(value: Any) -> tuple[Any, ...]:
    """The fields of a value that compiled code holds by its fields."""
    if isinstance(value, tuple):
        return tuple(tuple.__iter__(value))
    if isinstance(value, range | slice):
        return value.start, value.stop, value.step
    if is_numpy_scalar(type(value)):
        return (value.item(),)
    return tuple(getattr(value, it.name) for it in dataclasses.fields(value))


def instance_fields(value: Any) -> dict[str, Any]:
    """An object's attributes, but for what `cached_property` may or may not have kept yet."""
    cls = type(value)
    slots = [
        name
        for base in cls.__mro__
        for name, it in vars(base).items()
        if isinstance(it, types.MemberDescriptorType) and hasattr(value, name)
    ]
    found = {name: getattr(value, name) for name in slots} | getattr(value, "__dict__", {})
    cached = functools.cached_property
    return {name: it for name, it in found.items() if not isinstance(getattr(cls, name, 0), cached)}


def bitboard_fields(cls: type) -> tuple[str, ...]:
    hints: dict[str, Any] = {}
    for base in reversed(cls.__mro__):
        if sys.version_info >= (3, 14):
            import annotationlib

            hints |= annotationlib.get_annotations(base, format=annotationlib.Format.FORWARDREF)
        else:
            hints |= inspect.get_annotations(base)
    return tuple(name for name, hint in hints.items() if "bitboard" in repr(hint).lower())


def hash_varies(value: object) -> bool:
    """Whether each Python process may hash this in its own way, as it does text."""
    if isinstance(value, int | float | range) or is_numpy_scalar(type(value)):
        return False
    if isinstance(value, frozenset) or (
        isinstance(value, tuple) and not has_own_equality(type(value))
    ):
        return any(map(hash_varies, value))
    if is_generated(type(value).__hash__):
        return any(map(hash_varies, record_items(value)))
    return True

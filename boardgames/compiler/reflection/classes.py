"""Questions about Python classes and their instances, which all parts of the compiler ask."""

import dataclasses
import dis
import enum
import functools
import inspect
import math
import sys
import types
from typing import Any, NamedTuple

from boardgames.core.evaluator import Evaluator
from boardgames.core.game import Game
from boardgames.inspection.frames import is_framework
from boardgames.inspection.structure import same_structure

_STDLIB_PACKAGES = sys.stdlib_module_names - {"__main__"}
MAX_DIMENSIONS = 4
"""The most that an array may have in compiled code."""

CachedFunction: Any = type(functools.cache(len))
"""The class of what `functools.cache` and `lru_cache` give."""


class Marker(enum.Enum):  # stored fingerprints of rules hold the names Marker and UNBOUND
    UNBOUND = enum.auto()
    """The content of a variable or attribute that has no value."""
    PERHAPS_CACHED = enum.auto()
    """The content of a copy's `cached_property` when the original may have had it cached."""


UNBOUND: Any = Marker.UNBOUND


class Field(NamedTuple):
    name: str
    default: Any
    factory: Any
    in_init: bool
    keyword_only: bool
    compared: bool
    """Whether this class's own `==` would look at it. An inherited one may look at others."""
    stored: bool
    """False for an `InitVar`, which only goes to `__post_init__`."""


def module_of(thing: Any) -> str:
    name = thing.__name__ if type(thing) is types.ModuleType else getattr(thing, "__module__", None)
    # A class from `type("Knight", (ABC,), {})` claims to be from `abc`, but is the user's.
    is_dynamic = isinstance(thing, type) and name in ("abc", "types")
    if is_dynamic and getattr(sys.modules[str(name)], thing.__name__, None) is not thing:
        return ""
    return name if isinstance(name, str) else ""


def is_stdlib(thing: Any) -> bool:
    """Whether a class, function or module is Python's own. numpy counts as such throughout."""
    return is_stdlib_module(module_of(thing))


@functools.cache
def is_stdlib_module(name: str) -> bool:
    package = name.partition(".")[0]
    # A user's file may have the name of a standard module, such as `queue.py`.
    file = getattr(sys.modules.get(package), "__file__", None) or sys.base_prefix
    return package == "numpy" or (package in _STDLIB_PACKAGES and file.startswith(sys.base_prefix))


def is_named_tuple(cls: type) -> bool:
    return issubclass(cls, tuple) and hasattr(cls, "_fields")


def is_numpy_scalar(cls: type) -> bool:
    return cls.__module__ == "numpy" and cls.__name__.startswith(("int", "uint", "bool", "float"))


def is_numpy_value(cls: type) -> bool:
    return cls.__module__ == "numpy" and hasattr(cls, "tolist")


def is_array(cls: type) -> bool:
    return (cls.__module__, cls.__name__) == ("numpy", "ndarray")


def is_game_or_evaluator(cls: type) -> bool:
    return issubclass(cls, (Game, Evaluator))


def is_state_class(cls: type) -> bool:
    return hasattr(cls, "play") and not is_game_or_evaluator(cls)


def is_generated(function: Any) -> bool:
    """Whether `dataclasses` generated this method."""
    name = function.__code__.co_qualname if inspect.isfunction(function) else ""
    return name.startswith("__create_fn__")


def home_of(function: types.FunctionType) -> str:
    """The module that holds a function's code. `functools.wraps` makes `__module__` unreliable."""
    return str(function.__globals__.get("__name__", ""))


def is_stdlib_code(function: types.FunctionType) -> bool:
    home = home_of(function)
    if home == "functools" and "_from_" in function.__code__.co_name:
        return False  # what `total_ordering` adds is plain Python
    return is_stdlib_module(home)


def is_user_function(thing: object) -> bool:
    """Whether it is a plain function whose source is neither Python's nor the framework's."""
    if type(thing) is not types.FunctionType or is_generated(thing) or is_stdlib_code(thing):
        return False
    return not (is_framework(home_of(thing)) or home_of(thing).startswith("namedtuple_"))


@functools.lru_cache(256)
def fields_read(method: Any) -> tuple[str, ...]:
    """The fields that a generated comparison or hash looks at, in order.

    They are read from its code, because a subclass that inherits it may declare other fields.
    """
    names = (step.argval for step in dis.get_instructions(method) if step.opname == "LOAD_ATTR")
    return tuple(dict.fromkeys(name for name in names if name != "__class__"))


def holder_of(cls: type, name: str) -> type:
    """The class or the base that supplies an attribute, or `object` if none does."""
    for base in cls.__mro__:
        if name in base.__dict__:
            return base
    return object


def static_member(cls: type, name: str) -> Any:
    """The attribute as the class or a base holds it, with no descriptor run, or else UNBOUND."""
    return holder_of(cls, name).__dict__.get(name, UNBOUND)


def defines(cls: type, *names: str) -> bool:
    """Whether the user wrote any of these members, as opposed to Python or `dataclasses`."""
    return any(
        not is_stdlib(holder_of(cls, name)) and not is_generated(static_member(cls, name))
        for name in names
    )


def lacks(cls: type, *names: str) -> bool:
    """Whether the class has only `object`'s version of each of these members."""
    return all(holder_of(cls, name) is object for name in names)


def compares_in_turn(cls: type, *comparisons: str) -> bool:
    """Whether each of these methods is a tuple's, or was generated for all the class's fields."""
    if is_named_tuple(cls):
        return not defines(cls, *comparisons)
    fields = tuple(field.name for field in declared_fields(cls))
    methods = (static_member(cls, name) for name in comparisons)
    return all(is_generated(method) and fields_read(method) == fields for method in methods)


def is_simple_enum(cls: type) -> bool:
    """Whether an enum's members compare as ints, as strings, or only by identity."""
    return holder_of(cls, "__eq__") is holder_of(cls, "__lt__") in (int, str, object)


def is_value_class(cls: type) -> bool:
    """Whether instances are immutable and only their fields, so that they may be copied freely."""
    if is_named_tuple(cls):
        return True
    options = vars(cls).get("__dataclass_params__")
    if options is None or not (options.frozen and options.eq) or is_game_or_evaluator(cls):
        return False
    members = (member for base in cls.__mro__ for member in vars(base).values())
    written = (m for m in members if inspect.isfunction(m) and not is_generated(m))
    names = {name for method in written for name in method.__code__.co_names}
    return (
        is_generated(vars(cls).get("__init__"))
        and not names & {"__setattr__", "__dict__"}
        and all(_reads_as_initialised(cls, field) for field in declared_fields(cls))
    )


def _reads_as_initialised(cls: type, field: Field) -> bool:
    """Whether the field always has its argument or its default, with no descriptor in between."""
    member = static_member(cls, field.name)
    in_slot = isinstance(member, types.MemberDescriptorType)
    if not in_slot and inspect.isdatadescriptor(member):
        return False
    if field.in_init or field.factory is not UNBOUND:
        return True
    return field.default is not UNBOUND and (in_slot or member is field.default)


def has_own_equality(cls: type) -> bool:
    return defines(cls, "__eq__")


def compares_by_identity(cls: type) -> bool:
    return static_member(cls, "__eq__") is object.__eq__


def declared_fields(cls: Any) -> tuple[Field, ...]:
    """The fields that a NamedTuple or dataclass stores. Other classes have none."""
    return tuple(field for field in constructor_fields(cls) if field.stored)


def constructor_fields(cls: Any) -> tuple[Field, ...]:
    """The declared fields, with each `InitVar` in its place among them."""
    if is_named_tuple(cls):
        defaults = cls._field_defaults
        return tuple(
            Field(name, defaults.get(name, UNBOUND), UNBOUND, True, False, True, True)
            for name in cls._fields
        )

    def or_unbound(value: Any) -> Any:
        return UNBOUND if value is dataclasses.MISSING else value

    return tuple(
        Field(
            field.name,
            or_unbound(field.default),
            or_unbound(field.default_factory),
            field.init,
            field.kw_only is True,
            field.compare,
            field._field_type.name == "_FIELD",
        )
        for field in getattr(cls, "__dataclass_fields__", {}).values()
        if field._field_type.name != "_FIELD_CLASSVAR"
    )


def record_items(value: Any) -> tuple[Any, ...]:
    """The fields of a value that compiled code holds by its fields."""
    if isinstance(value, tuple):
        return tuple(tuple.__iter__(value))
    if isinstance(value, range | slice):
        return value.start, value.stop, value.step
    if is_numpy_scalar(type(value)):
        return (value.item(),)
    if is_array(type(value)):
        return _array_items(value)
    return tuple(getattr(value, field.name) for field in dataclasses.fields(value))


def _array_items(array: Any) -> tuple[Any, ...]:
    """The fields of `library.arrays.layout.Fields`, with a copy of the items in a new list."""
    scalar, shape = array.dtype.type, array.shape
    items = array.ravel().tolist() if is_numpy_scalar(scalar) else list(array.flat)
    steps = tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))
    return scalar, items, 0, shape, steps, array.flags.c_contiguous, True


def holds_only_fields(record: Any) -> bool:
    """Whether all else that a record holds is what its cached properties would give again."""
    cls = type(record)
    others = vars(record).keys() - {field.name for field in declared_fields(cls)}
    return all(
        isinstance(member := static_member(cls, name), functools.cached_property)
        and same_structure(vars(record)[name], member.func(record), ignore_identity=True)
        for name in others
    )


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
    """Whether the value's hash may differ between Python processes, as that of a string does."""
    if isinstance(value, int | float | range) or is_numpy_scalar(type(value)):
        return False
    if isinstance(value, frozenset):
        return any(map(hash_varies, value))
    if isinstance(value, tuple) and not defines(type(value), "__hash__"):
        return any(map(hash_varies, record_items(value)))
    if is_generated(method := type(value).__hash__):
        return any(hash_varies(getattr(value, name)) for name in fields_read(method))
    return True

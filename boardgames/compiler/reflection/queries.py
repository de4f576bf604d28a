"""The questions that the compiler asks about live objects, through `Guards.query`.

A warm start repeats them to validate cached code. They are here, and not in the passes that ask
them, so that it need not import those.
"""

import builtins
import collections.abc
import contextlib
import dis
import enum
import inspect
import itertools
import types
from collections.abc import Callable
from typing import Any, Generic, NamedTuple

from boardgames.compiler.reflection import classes
from boardgames.compiler.reflection.classes import UNBOUND
from boardgames.compiler.reflection.equality_source import comparison_of
from boardgames.compiler.reflection.lazy_imports import resolved

_MOST_MISSING_KEYS = 128


def global_value(function: types.FunctionType, name: str) -> Any:
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    if name in cells:
        return cells[name].cell_contents
    scope = function.__globals__
    return resolved(scope[name]) if name in scope else vars(builtins)[name]


def class_member(cls: type, name: str) -> tuple[type, Any]:
    """The class that supplies an attribute, and the attribute as that class holds it."""
    holder = classes.holder_of(cls, name)
    member = vars(holder)[name]
    copied = inspect.isfunction(member) and member is vars(enum.Flag).get(name)
    return enum.Flag if copied else holder, member  # each class of flags gets copies of these


def enum_members(cls: Any) -> tuple[Any, ...]:
    """An enum's members, and for flags the combinations of their first eight to ten bits."""
    by_id = {id(member): member for member in cls.__members__.values()}  # `==` may merge some
    if issubclass(cls, enum.Flag):
        for bits in range(1 << min(max(len(cls), 8), 10)):
            with contextlib.suppress(ValueError):
                by_id.setdefault(id(cls(bits)), cls(bits))
    return tuple(member for member in by_id.values() if type(member) is cls)


def result_of(function: Callable[..., Any], *arguments: Any) -> Any:
    """Calls the function. Unlike other queries, this one is recorded whatever its arguments."""
    return function(*arguments)


def values_in_a_row(cls: type, table: dict[Any, Any]) -> tuple[int, tuple[Any, ...]] | None:
    """The lowest key, and the values of all from there on, if they are close ints or characters.

    A character counts as its code point, and a key that is missing has the value UNBOUND.
    """
    if set(map(type, table)) != {cls} or (cls is str and set(map(len, table)) != {1}):
        return None
    values = {ord(key) if cls is str else key: value for key, value in table.items()}
    first, last = min(values), max(values)
    if last - first > len(values) + _MOST_MISSING_KEYS:
        return None
    return first, tuple(values.get(number, UNBOUND) for number in range(first, last + 1))


def get_attribute(name: str, owner: object) -> Any:
    return getattr(owner, name)


def has_attribute(name: str, owner: object) -> bool:
    return hasattr(owner, name)


def inherited_member(cls: type, after: type, name: str) -> tuple[type, Any]:
    later = cls.__mro__[cls.__mro__.index(after) + 1 :]
    return next((base, vars(base)[name]) for base in later if name in vars(base))


def inherited_by_class(cls: type, after: type, name: str) -> Any:
    """`super().name` in a classmethod."""
    return getattr(super(after, cls), name)


def has_own_attribute(owner: object, name: str) -> bool:
    return name in getattr(owner, "__dict__", ())


def reduced_getter(getter: Any) -> Any:
    return getter.__reduce__()


class Initialiser(NamedTuple):
    """What the `__init__` that `dataclasses` generated for a class does."""

    fields: tuple[classes.Field, ...]
    assigned: tuple[str, ...]
    frozen: bool
    calls_post_init: bool


def initialiser(cls: type, method: types.FunctionType) -> Initialiser:
    """Describes `method`, which may have been generated for a base and know only its fields."""
    base = next(owner for owner in reversed(cls.__mro__) if vars(owner).get("__init__") is method)
    fields = classes.constructor_fields(base)
    mentioned = method.__code__.co_names + method.__code__.co_consts
    return Initialiser(
        fields,
        tuple(field.name for field in fields if field.stored and field.name in mentioned),
        vars(base)["__dataclass_params__"].frozen,
        "__post_init__" in mentioned,
    )


def metaclass_defines(cls: type, *names: str) -> bool:
    return classes.defines(type(cls), *names)


def protocol_methods(cls: type) -> tuple[str, ...]:
    """The methods that a `Protocol` requires. For any other class there are none."""
    if not vars(cls).get("_is_protocol"):
        return ()
    members = (pair for base in cls.__mro__[:-1] for pair in vars(base).items())
    methods = (name for name, member in members if callable(member) or type(member) is classmethod)
    return tuple(name for name in methods if not hasattr(Generic, name))


def is_abstract(cls: type) -> bool:
    return inspect.isabstract(cls)


def is_tuple_field(cls: Any, name: str) -> bool:
    """Whether the name is a field of a NamedTuple, and no subclass has overridden it."""
    declaring = classes.holder_of(cls, "_fields")
    return name in cls._fields and classes.static_member(cls, name) is vars(declaring)[name]


def generated_new(cls: Any) -> Any:
    return classes.holder_of(cls, "_fields").__new__


def has_default_make(cls: Any) -> bool:
    return classes.is_stdlib(cls._make.__func__)


def fields_in_equality(cls: type) -> tuple[str, ...] | None:
    """The attributes that `==` compares, or None if that is not known."""
    if classes.is_generated(cls.__eq__):
        return classes.fields_read(cls.__eq__)
    if not classes.defines(cls, "__eq__"):
        return field_names(cls)
    comparison = comparison_of(classes.static_member(cls, "__eq__"))
    if comparison is None or comparison.arrays or comparison.buffers:
        return None
    return comparison.attributes


def has_own_conversion(cls: type) -> bool:
    """Whether an enum of numbers has a conversion of its own."""
    names = ("__int__", "__float__", "__round__", "__floor__", "__ceil__", "__trunc__")
    return issubclass(cls, int | float) and classes.defines(cls, *names)


def customises_copying(cls: type) -> bool:
    """Whether `copy` runs user code, other than `__copy__`, to copy an instance."""
    hooks = ("__reduce__", "__reduce_ex__", "__getstate__", "__setstate__", "__getnewargs__")
    methods = [getattr(cls, hook) for hook in hooks if classes.defines(cls, hook)]
    sets_slots = hasattr(cls, "__slots__") and classes.defines(cls, "__setattr__")
    has_default_new = "_fields" in vars(classes.holder_of(cls, "__new__"))
    rebuilds = issubclass(cls, tuple) and not (iterates_as_tuple(cls) and has_default_new)
    return sets_slots or rebuilds or not all(map(classes.is_stdlib, methods))


def field_names(cls: type) -> tuple[str, ...]:
    return tuple(field.name for field in classes.declared_fields(cls))


def is_subclass(cls: type, *wanted: type) -> bool:
    return issubclass(cls, wanted)


def has_python_constructor(cls: type) -> bool:
    """Whether creating this exception may do more than store its arguments."""
    return any(hasattr(getattr(cls, name), "__code__") for name in ("__init__", "__new__"))


def names_in_path(path: str) -> tuple[str, ...]:
    return tuple(path.split("."))


def has_own_hash(cls: type) -> bool:
    return classes.defines(cls, "__hash__")


def can_be_hashed(value: object) -> bool:
    hash(value)
    return True


def hashes_by_identity(cls: type) -> bool:
    return classes.static_member(cls, "__hash__") is object.__hash__


def hashed_attributes(cls: type) -> tuple[str, ...] | None:
    """The attributes that an instance's hash may depend on, or None if that may be any."""
    method = cls.__hash__
    if classes.is_generated(method):
        return classes.fields_read(method)
    code = method.__code__
    stored = (type(classes.UNBOUND), types.MemberDescriptorType, int, str, tuple, types.NoneType)
    direct = all(isinstance(classes.static_member(cls, name), stored) for name in code.co_names)
    # Any function that is given the instance may read all of it.
    steps = itertools.pairwise(instruction.opname for instruction in dis.get_instructions(code))
    escapes = any("LOAD_FAST" in step and following != "LOAD_ATTR" for step, following in steps)
    return code.co_names if direct and not escapes and not code.co_cellvars else None


def hashes_fields(cls: type) -> bool:
    return classes.is_generated(cls.__hash__)


def has_own_text(cls: Any) -> bool:
    return hasattr(cls.__str__, "__code__") and cls.__format__ is object.__format__


def members_by_value(cls: Any) -> dict[Any, Any]:
    return {member._value_: member for member in enum_members(cls)}


def has_own_missing(cls: Any) -> bool:
    return cls._missing_.__func__ is not enum.Enum._missing_.__func__  # type: ignore[attr-defined]


def members_by_name(cls: Any) -> dict[str, Any]:
    return dict(cls.__members__)


def is_own_sequence(cls: type) -> bool:
    if issubclass(cls, tuple | list | range | collections.deque):
        return classes.defines(cls, "__len__", "__getitem__", "__iter__")
    return issubclass(cls, collections.abc.Sequence) and not issubclass(cls, str | bytes)


def iterates_as_tuple(cls: Any) -> bool:
    return not classes.defines(cls, "__iter__", "__len__")


def work_class(kernel: Callable[..., int], constants: int) -> Any:
    """The annotation of a kernel's context parameter, which follows the state and constants."""
    parameters = list(inspect.signature(kernel, eval_str=True).parameters.values())
    return parameters[1 + constants].annotation


def shared_field(cls: Any, name: str) -> tuple[str, int]:
    """The ctypes class and the offset of a `shared_struct`'s field."""
    declared = dict(vars(classes.holder_of(cls, name))["_fields_"])
    return declared[name].__name__, getattr(cls, name).offset

"""What the compiler asks about live objects, through `Observations.look`.

A warm start asks again, so these stand here and not among the passes, which it does not import.
"""

import builtins
import collections.abc
import contextlib
import dataclasses
import enum
import inspect
import re
import types
from collections.abc import Callable
from typing import Any, NamedTuple

from boardgames.compiler.classes import declared_fields, is_foreign, is_generated


def global_value(function: types.FunctionType, name: str) -> Any:
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    if name in cells:
        return cells[name].cell_contents
    return collections.ChainMap(function.__globals__, vars(builtins))[name]


def class_member(cls: type, name: str) -> tuple[type, Any]:
    """The class that supplies an attribute, and the attribute as that class holds it."""
    holder, member = next((it, vars(it)[name]) for it in cls.__mro__ if name in vars(it))
    copied = inspect.isfunction(member) and member is vars(enum.Flag).get(name)
    return enum.Flag if copied else holder, member  # each class of flags gets copies of these


def enum_members(cls: Any) -> tuple[Any, ...]:
    """With the combinations of flags that fit in a byte, or in the class's first ten bits."""
    found = dict.fromkeys(cls.__members__.values())
    if issubclass(cls, enum.Flag):
        for bits in range(1 << min(max(len(cls), 8), 10)):
            with contextlib.suppress(ValueError):
                found.setdefault(cls(bits))
    return tuple(it for it in found if type(it) is cls)


def result_of(function: Callable[..., Any], *arguments: Any) -> Any:
    return function(*arguments)


def attribute_named(name: str, owner: object) -> Any:
    return getattr(owner, name)


def inherited_member(cls: type, after: type, name: str) -> tuple[type, Any]:
    later = cls.__mro__[cls.__mro__.index(after) + 1 :]
    return next((base, vars(base)[name]) for base in later if name in vars(base))


def has_own_attribute(owner: object, name: str) -> bool:
    return name in getattr(owner, "__dict__", ())


def getter_recipe(getter: Any) -> Any:
    return getter.__reduce__()


def has_init_variables(cls: type) -> bool:
    hints = [it.type for it in getattr(cls, "__dataclass_fields__", {}).values()]
    return any(isinstance(it, dataclasses.InitVar) or "InitVar" in str(it) for it in hints)


def is_subclass(cls: type, *wanted: type) -> bool:
    return issubclass(cls, wanted)


def runs_code_when_made(cls: type) -> bool:
    """Whether making the exception may do more than store its arguments."""
    return any(hasattr(getattr(cls, it), "__code__") for it in ("__init__", "__new__"))


def names_in_path(path: str) -> tuple[str, ...]:
    return tuple(path.split("."))


def hashes_itself(cls: type) -> bool:
    return (
        inspect.isfunction(cls.__hash__) and not hashes_fields(cls) and not is_foreign(cls.__hash__)
    )


def hashes_fields(cls: type) -> bool:
    return is_generated(cls.__hash__)


def hashed_names(cls: type) -> tuple[str, ...]:
    return tuple(it.name for it in declared_fields(cls) if it.hashed)


def has_own_text(cls: Any) -> bool:
    return hasattr(cls.__str__, "__code__") and cls.__format__ is object.__format__


class Format(NamedTuple):
    fill: str
    align: str
    sign: str
    width: int
    letter: str


def parsed_format(spec: str) -> Format | None:
    found = re.fullmatch(r"(?:(.?)([<>^]))?([+ ]?)(0?)([0-9]*)([bdoxs]?)", spec)
    if not found or (found[2] and found[4]):
        return None
    fill, align = ("0", "=") if found[4] else (found[1] or " ", found[2] or "")
    return Format(fill, align, found[3], int(found[5] or 0), found[6])


def members_by_value(cls: Any) -> dict[Any, Any]:
    return {member.value: member for member in enum_members(cls)}


def makes_up_members(cls: Any) -> bool:
    return cls._missing_.__func__ is not enum.Enum._missing_.__func__  # type: ignore[attr-defined]


def members_by_name(cls: Any) -> dict[str, Any]:
    return dict(cls.__members__)


def is_frozen_dataclass(cls: Any) -> bool:
    return dataclasses.is_dataclass(cls) and cls.__dataclass_params__.frozen  # type: ignore[union-attr]


def is_own_sequence(cls: type) -> bool:
    return issubclass(cls, collections.abc.Sequence) and not issubclass(cls, str | bytes)


def iterates_as_tuple(cls: Any) -> bool:
    return cls.__iter__ is tuple.__iter__


def work_class(kernel: Callable[..., int], constants: int) -> Any:
    """The annotation of a kernel's `work`, which follows the state and the constants."""
    return list(inspect.signature(kernel, eval_str=True).parameters.values())[
        1 + constants
    ].annotation


def shared_field(cls: Any, name: str) -> tuple[str, int]:
    """The ctypes class and the offset of a `shared_struct`'s field."""
    declared = dict(it for base in cls.__mro__ for it in vars(base).get("_fields_", ()))
    return declared[name].__name__, getattr(cls, name).offset

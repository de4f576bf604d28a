"""The forms that values take in JSON, and the parts of a value that are written."""

import array
import collections
import dataclasses
import enum
import functools
import re
import types
from typing import Any

from boardgames.inspection.protocols import is_game
from boardgames.inspection.structure import (
    SCALARS,
    instance_fields,
    native_base,
    parts_of,
    structure_of,
)

TAG = "@"
"""It starts the key that names a value's class. Alone, it is the key for a constant's name."""
SAME, UNWRITTEN = "@=", "@?"
"""The keys for the path of an object that was written earlier, and for a part that has no text."""
RAW = "raw"
"""Beside a dataclass's tag, it says that the text has every attribute, so no `__init__` runs."""
MAX_NESTING = 150
_MAX_VALUE_DEPTH = 8

JSON_SCALARS = (int, float, str, bool, types.NoneType)
NUMPY_SCALAR = re.compile(r"bool|str|u?int(8|16|32|64|c)|u?long(long)?|float(16|32|64)")
NUMPY_DTYPE = re.compile(r"bool|object|u?int(8|16|32|64)|float(16|32|64)|<U[0-9]{1,3}")


class Form(enum.Enum):
    SCALAR = enum.auto()
    ENUM = enum.auto()
    SEQUENCE = enum.auto()
    SET = enum.auto()
    MAPPING = enum.auto()
    NDARRAY = enum.auto()
    RECORD = enum.auto()


BUILT_IN_FORMS: dict[type, Form] = {
    **dict.fromkeys(JSON_SCALARS, Form.SCALAR),
    **dict.fromkeys((tuple, list, bytes, bytearray, range, complex), Form.SEQUENCE),
    **dict.fromkeys((collections.deque, array.array), Form.SEQUENCE),
    **dict.fromkeys((set, frozenset), Form.SET),
    **dict.fromkeys((dict, collections.defaultdict, collections.OrderedDict), Form.MAPPING),
    **dict.fromkeys((collections.Counter, types.MappingProxyType), Form.MAPPING),
    **dict.fromkeys((object, types.SimpleNamespace), Form.RECORD),
}
IMMUTABLE_BASES = (*JSON_SCALARS, tuple, bytes, range, complex, frozenset)
_SETTINGS: dict[type, str] = {
    collections.deque: "maxlen",
    collections.defaultdict: "default_factory",
    array.array: "typecode",
}


@functools.lru_cache(1024)
def form_of(cls: type) -> Form | None:
    """None for a class whose instances cannot be built from their parts."""
    base = native_base(cls)
    if issubclass(cls, enum.Enum):
        return Form.ENUM
    if base is tuple and hasattr(cls, "_fields"):
        return Form.RECORD
    if base.__module__ != "numpy":
        return BUILT_IN_FORMS.get(base)
    if base.__name__ == "ndarray":
        return Form.NDARRAY
    return Form.SCALAR if NUMPY_SCALAR.fullmatch(cls.__name__.rstrip("_")) else None


def scalar_of(value: Any) -> Any:
    """The value of a number or a string, as one of Python's own."""
    if type(value) in JSON_SCALARS:
        return value
    return value.item() if type(value).__module__ == "numpy" else structure_of(value).items[0]


def items_of(value: Any) -> list[Any]:
    """The items of a sequence or a set, or the pairs of a mapping."""
    if isinstance(value, bytes | array.array):
        return list(value)
    if isinstance(value, complex):
        return [value.real, value.imag]
    return list(structure_of(value).items)


def setting_names(cls: type) -> tuple[str, ...]:
    """What a built-in container keeps beside its items."""
    if form_of(cls) is Form.NDARRAY:
        return "dtype", "shape"
    return (name,) if (name := _SETTINGS.get(native_base(cls))) else ()


def settings_of(value: Any) -> dict[str, Any]:
    settings = {name: getattr(value, name) for name in setting_names(type(value))}
    return settings | {"dtype": str(value.dtype)} if "dtype" in settings else settings


def declared_fields(cls: Any) -> tuple[str, ...]:
    """The fields that every instance of a NamedTuple or a dataclass has."""
    if issubclass(cls, tuple):
        return tuple(getattr(cls, "_fields", ()))
    is_dataclass = dataclasses.is_dataclass(cls)
    return tuple(field.name for field in dataclasses.fields(cls)) if is_dataclass else ()


def fields_of(record: Any) -> dict[str, Any]:
    """All the attributes of a record, with the declared ones first and in their order."""
    cls: type = type(record)
    attributes = instance_fields(record)
    if isinstance(record, tuple):
        return dict(zip(declared_fields(cls), items_of(record), strict=True)) | attributes
    declared = {
        name: getattr(record, name) for name in declared_fields(cls) if hasattr(record, name)
    }
    slots = {name: attributes[name] for name in getattr(cls, "__slots__", ()) if name in attributes}
    return declared | slots | attributes


def usual_keys(record: object) -> frozenset[str]:
    """The keys of the JSON object that stands for such a record without a tag."""
    cls: type = type(record)
    fields = fields_of(record)
    return frozenset(
        name for name in declared_fields(cls) or fields if not is_game(fields.get(name))
    )


@functools.lru_cache(1024)
def has_constructor(cls: Any) -> bool:
    """Whether it is a dataclass whose author's code checks the fields, or derives attributes."""
    code = getattr(cls.__init__, "__code__", None)
    is_written = code is not None and not code.co_qualname.startswith("__create_fn__")
    return dataclasses.is_dataclass(cls) and (is_written or hasattr(cls, "__post_init__"))


@functools.lru_cache(1024)
def is_immutable(cls: Any) -> bool:
    """Whether it makes no difference if two places hold one instance or two equal ones."""
    if form_of(cls) in (Form.SCALAR, Form.ENUM) or native_base(cls) in IMMUTABLE_BASES:
        return True
    options = getattr(cls, "__dataclass_params__", None)
    is_frozen = options is not None and options.frozen and cls.__eq__ is not object.__eq__
    return is_frozen or cls.__module__ == "fractions"


def is_pure_value(value: object, depth: int = _MAX_VALUE_DEPTH) -> bool:
    """Whether nothing in it can change, so that an equal one may be shared in its place."""
    cls: type = type(value)
    if cls in SCALARS or isinstance(value, enum.Enum):
        return True
    if not (depth and is_immutable(cls)):
        return False
    return all(is_pure_value(part, depth - 1) for part in parts_of(value))

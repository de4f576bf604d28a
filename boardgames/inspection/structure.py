"""What a state consists of: its parts, their kinds, and which of them cannot be read.

`structure_of` takes one value apart, one level deep. Two values of one class whose structures are
the same hold the same data. It calls none of the methods that a subclass may override, so a board
that subclasses `dict` shows both its items and its attributes.
"""

import collections
import copyreg
import dataclasses
import enum
import functools
import pickle
import struct
import sys
import types
import warnings
import weakref
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

SCALARS = frozenset({int, bool, float, complex, str, bytes, types.NoneType})
"""The classes whose instances are nothing but their value."""

_DEFINITIONS = (type, types.ModuleType, types.CodeType)
_POINTER_BYTES = struct.calcsize("P")
_HEAP_TYPE, _MANAGED_DICT = 1 << 9, 1 << 4
"""Bits of a class's `__flags__`."""
_PICKLE_PROTOCOL = 4


class Kind(enum.Enum):
    SCALAR = enum.auto()
    """A number, text, bytes or None. Its one item is that value, without any subclass."""
    SEQUENCE = enum.auto()
    """Its items are in order. A numpy array's are its rows, and a row's are Python's numbers."""
    SET = enum.auto()
    """The order of its items means nothing."""
    MAPPING = enum.auto()
    """Its items are pairs of a key and a value. Rules can see their order, so it counts."""
    OBJECT = enum.auto()
    """Anything else that can be read. One from C has its pickled form as its items."""
    DEFINITION = enum.auto()
    """A class, a module, code, or a function from C: part of a program, and not of its data."""
    OPAQUE = enum.auto()
    """An object from C that does not tell what it holds. Only its attributes are known."""


class Structure(NamedTuple):
    kind: Kind
    items: Sequence[Any]
    attributes: dict[str, Any]
    """By name, in alphabetical order."""


def structure_of(value: object) -> Structure:
    if isinstance(value, _DEFINITIONS):
        return Structure(Kind.DEFINITION, (), {})
    attributes = instance_fields(value)  # This goes first, as it may add a `__dict__` to pickle.
    cls: type = type(value)
    kind, items, settings = _reader_of(cls)(value)
    attributes |= settings
    return Structure(kind, items, dict(sorted(attributes.items())) if attributes else attributes)


def parts_of(value: object) -> list[Any]:
    """The values that this one holds directly."""
    kind, items, attributes = structure_of(value)
    if kind is Kind.MAPPING:
        items = [part for pair in items for part in pair]
    return [*(() if kind is Kind.SCALAR else items), *attributes.values()]


def named_fields(value: Any) -> dict[str, Any] | None:
    """The fields of a NamedTuple, dataclass or plain object, in order. None for other values."""
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return dict(zip(value._fields, value, strict=True))
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, enum.Enum):
        return None
    cls: type = type(value)
    declared = [name for name in getattr(cls, "__slots__", ()) if not name.startswith("__")]
    names = [*declared, *(name for name, _ in _attribute_layout(cls)[0])]
    slots = {name: getattr(value, name) for name in names if hasattr(value, name)}
    return slots | vars(value) if hasattr(value, "__dict__") else slots or None


def is_record(value: object) -> bool:
    """Whether it is a tuple, a frozenset or a frozen dataclass, whose identity means nothing."""
    parameters = getattr(type(value), "__dataclass_params__", None)
    return isinstance(value, tuple | frozenset) or (parameters is not None and parameters.frozen)


def instance_fields(value: object) -> dict[str, Any]:
    """An object's slots and `__dict__`, without the values that a `cached_property` has stored."""
    cls: type = type(value)
    slots, has_dict, cached = _attribute_layout(cls)
    fields = {}
    for name, slot in slots:
        try:
            fields[name] = slot.__get__(value)
        except AttributeError:  # The slot is empty.
            continue
    if has_dict:
        fields |= object.__getattribute__(value, "__dict__")
    return {name: fields[name] for name in fields if name not in cached} if cached else fields


def cached_names(cls: type) -> tuple[str, ...]:
    """The names of the class's attributes that are a `cached_property`."""
    return _attribute_layout(cls)[2]


def same_structure(one: object, other: object, *, ignore_identity: bool = False) -> bool:
    """Whether two values hold the same data, in parts of the same classes.

    With `ignore_identity`, two instances of a class with neither data nor `==` are the same.
    """
    if one is other or type(one) is not type(other):
        return one is other
    ours, theirs = parts_of(one), parts_of(other)
    if not ours or isinstance(one, set | frozenset | enum.Enum):
        is_bare = type(one).__eq__ is object.__eq__ and not isinstance(one, enum.Enum | type)
        return (ignore_identity and is_bare and not theirs) or bool(one == other)
    same = functools.partial(same_structure, ignore_identity=ignore_identity)
    return len(ours) == len(theirs) and all(map(same, ours, theirs))


def holds_cycle(value: object, stop_at: type) -> bool:
    """Whether a part of the value holds itself. Instances of `stop_at` are not looked into."""
    finished: dict[int, object] = {}
    open_ids: set[int] = set()

    def visit(part: object) -> bool:
        if type(part) in SCALARS or id(part) in finished or isinstance(part, stop_at | enum.Enum):
            return False
        if id(part) in open_ids:
            return True
        open_ids.add(id(part))
        has_cycle = any(map(visit, parts_of(part)))
        finished[id(part)] = part  # Keep it alive, so that no other object gets its id.
        return has_cycle

    return visit(value)


@functools.lru_cache(4096)
def native_base(cls: type) -> type:
    """The nearest base that is written in C and holds data of its own, or else `object`."""
    while cls.__base__ is not None and not _adds_native_data(cls, cls.__base__):
        cls = cls.__base__
    return cls


def _adds_native_data(cls: type, base: type) -> bool:
    """Whether `cls` outgrows `base` by more than the pointers that a Python class adds."""
    if not cls.__flags__ & _HEAP_TYPE or cls.__itemsize__ != base.__itemsize__:
        return True
    pointers = len(_own_slots(cls))
    pointers += cls.__dictoffset__ != base.__dictoffset__ and not cls.__flags__ & _MANAGED_DICT
    pointers += cls.__weakrefoffset__ > 0 and not base.__weakrefoffset__
    return cls.__basicsize__ > base.__basicsize__ + pointers * _POINTER_BYTES


def _own_slots(cls: type) -> list[tuple[str, Any]]:
    members = vars(cls).items() if "__slots__" in vars(cls) else ()
    return [
        (name, member) for name, member in members if isinstance(member, types.MemberDescriptorType)
    ]


@functools.lru_cache(4096)
def _attribute_layout(cls: type) -> tuple[list[tuple[str, Any]], bool, tuple[str, ...]]:
    """The class's slots, whether its instances have a `__dict__`, and its cached properties."""
    bases = cls.__mro__[::-1]
    members = {name: member for base in bases for name, member in vars(base).items()}
    cached = tuple(name for name in members if isinstance(members[name], functools.cached_property))
    return [slot for base in bases for slot in _own_slots(base)], "__dict__" in members, cached


_Reading = tuple[Kind, Sequence[Any], dict[str, Any]]
"""A kind, the items, and what a built-in class keeps beside its items."""


@functools.lru_cache(4096)
def _reader_of(cls: type) -> Callable[[Any], _Reading]:
    base = native_base(cls)
    if base.__module__ == "numpy" and base.__name__ == "ndarray":
        return _read_array
    if base.__module__ == "numpy" and base.__name__.startswith(_NUMPY_SCALARS):
        return lambda value: (Kind.SCALAR, [value.item()], {})
    return _READERS.get(base, _read_pickled)


def _read_array(array: Any) -> _Reading:
    plain = sys.modules["numpy"].asarray(array)
    if plain.size == 0 or plain.ndim == 0:  # There is no row to show the shape and the type.
        return Kind.SEQUENCE, list(plain.flat), {"shape": plain.shape, "dtype": plain.dtype.str}
    if plain.ndim == 1 and plain.dtype.type.__name__.startswith(_NUMPY_SCALARS):
        return Kind.SEQUENCE, plain.tolist(), {"dtype": plain.dtype.type}
    return Kind.SEQUENCE, list(plain), {}


def _read_function(function: types.FunctionType) -> _Reading:
    captured: list[tuple[object, ...]] = []
    for cell in function.__closure__ or ():
        try:
            captured.append((cell.cell_contents,))
        except ValueError:  # The variable is not assigned yet.
            captured.append(())
    defaults = function.__defaults__, function.__kwdefaults__
    return Kind.OBJECT, (function.__code__, *defaults, *captured), {}


def _read_builtin(function: Any) -> _Reading:
    owner = function.__self__
    home = sys.modules.get(function.__module__)
    if owner is None or getattr(home, function.__name__, None) is function:
        return Kind.DEFINITION, (), {}
    return Kind.OBJECT, (owner, function.__name__), {}


def _read_pickled(value: Any) -> _Reading:
    """Reads an object from C through `__reduce_ex__`, which raises if it cannot give its data."""
    try:
        with warnings.catch_warnings(action="ignore"):
            registered = copyreg.dispatch_table.get(type(value))
            reduced = registered(value) if registered else value.__reduce_ex__(_PICKLE_PROTOCOL)
        if isinstance(reduced, str):  # It names a global, and `dumps` raises if there is none.
            pickle.dumps(value)
            return Kind.DEFINITION, (), {}
        # After the constructor, its arguments and the state come iterators over any items.
        return Kind.OBJECT, (*reduced[:3], *(items and list(items) for items in reduced[3:5])), {}
    except Exception:  # Each library raises an exception of its own.
        return Kind.OPAQUE, (), {}


def _scalar(copy: Callable[[Any], Any]) -> Callable[[Any], _Reading]:
    return lambda value: (Kind.SCALAR, [copy(value)], {})


def _items(kind: Kind, method: Any, *settings: str) -> Callable[[Any], _Reading]:
    return lambda value: (kind, list(method(value)), {key: getattr(value, key) for key in settings})


def _members(*names: str) -> Callable[[Any], _Reading]:
    return lambda value: (Kind.OBJECT, [getattr(value, name) for name in names], {})


_NUMPY_SCALARS = ("int", "uint", "bool", "float16", "float32", "float64")
_READERS: dict[type, Callable[[Any], _Reading]] = {
    object: _members(),
    types.SimpleNamespace: _members(),
    types.NoneType: _scalar(lambda _: None),
    bool: _scalar(bool),
    int: _scalar(int.__int__),
    float: _scalar(float.__float__),
    complex: _scalar(complex.__complex__),
    str: _scalar(str.__str__),
    bytes: _scalar(bytes.__bytes__),
    tuple: _items(Kind.SEQUENCE, tuple.__iter__),
    list: _items(Kind.SEQUENCE, list.__iter__),
    bytearray: _items(Kind.SEQUENCE, bytearray.__iter__),
    collections.deque: _items(Kind.SEQUENCE, collections.deque.__iter__, "maxlen"),
    set: _items(Kind.SET, set.__iter__),
    frozenset: _items(Kind.SET, frozenset.__iter__),
    dict: _items(Kind.MAPPING, dict.items),
    collections.defaultdict: _items(Kind.MAPPING, dict.items, "default_factory"),
    collections.OrderedDict: _items(Kind.MAPPING, collections.OrderedDict.items),
    types.MappingProxyType: _items(Kind.MAPPING, types.MappingProxyType.items),
    type({}.keys()): _items(Kind.SEQUENCE, iter),
    type({}.values()): _items(Kind.SEQUENCE, iter),
    type({}.items()): _items(Kind.SEQUENCE, iter),
    range: _members("start", "stop", "step"),
    slice: _members("start", "stop", "step"),
    property: _members("fget", "fset", "fdel"),
    staticmethod: _members("__func__"),
    classmethod: _members("__func__"),
    types.MethodType: _members("__func__", "__self__"),
    types.FunctionType: _read_function,
    types.BuiltinFunctionType: _read_builtin,
    weakref.ref: lambda reference: (Kind.OBJECT, [reference()], {}),
    # It pickles as its name alone, which would hide the function in its `__wrapped__`.
    type(functools.cache(len)): _members(),
}

"""Compares and hashes states and moves, whose classes need not define `==` or a hash.

A class with no `==` compares as a dataclass would, and an array compares as a whole.
"""

import dataclasses
import enum
import functools
import sys
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, TypeVar

from boardgames.inspection.constants import constants_of
from boardgames.inspection.frames import is_author_module
from boardgames.inspection.protocols import StateLike, is_game
from boardgames.inspection.structure import (
    SCALARS,
    Kind,
    Structure,
    instance_fields,
    is_record,
    structure_of,
)

_MAX_DEPTH = 40
_REFERENCE = "a reference to the part of this number"
_NOT_A_NUMBER = float, "nan"
_KeyOf = Callable[[Any], Hashable]
_StateT = TypeVar("_StateT", bound=StateLike)


def same_value(one: object, other: object) -> bool:
    """Like `==`, for two states or two moves."""
    if type(one) in SCALARS and type(other) in SCALARS:
        return one == other
    return one is other or value_key(one) == value_key(other)


def index_of_value(values: Iterable[object], wanted: object) -> int | None:
    """The index of `wanted` itself, or else of the first value that is the `same_value`."""
    listed = list(values)
    for index, value in enumerate(listed):
        if value is wanted:
            return index
    key = value_key(wanted)
    return next((index for index, value in enumerate(listed) if value_key(value) == key), None)


def value_key(value: object) -> Hashable:
    """A key for a set or dict, which two values share if they are equal.

    It goes by the author's `==` wherever there is one. If that class has no hash, all its keys
    collide, so a large table of such values needs `data_key`.
    """
    return value if type(value) in SCALARS else _KeyMaker(value, exact=False).root_key()


def data_key(value: object) -> Hashable:
    """Like `value_key`, but it goes by all the data, with each class and the order of each dict."""
    return value if type(value) in (int, str) else _KeyMaker(value, exact=True).root_key()


def in_data_order(members: Iterable[Any]) -> list[Any]:
    """Sorts a set's members by their nearest data, which gives its copies the same order."""
    return sorted(members, key=lambda member: hash(_KeyMaker(member, exact=True).sketch(member)))


def with_caches_filled(state: _StateT) -> _StateT:
    """Returns the state, once its methods have stored whatever they keep in it.

    Otherwise a state that has been looked at could differ from the same one that is new.
    """
    if state.outcome() is None:
        list(state.moves())
    return state


class _NotATreeError(Exception):
    """The value holds a cycle or a long chain, or it matters which of two like parts is where."""


class _KeyMaker:
    """Makes a key that nests as the value does, or else one that numbers the value's parts."""

    def __init__(self, root: object, exact: bool) -> None:
        self._root = root
        self._exact = exact
        self._path: list[int] = []
        self._known: dict[int, tuple[Hashable, object]] = {}
        """By id, each mutable part's key, with the part so that its id is not reused."""
        self._repeated: set[int] = set()
        self._numbers: dict[int, int] = {}
        self._numbered: list[object] = []

    def root_key(self) -> Hashable:
        try:
            key = self._tree_key(self._root)
            if self._repeated:
                counts = Counter(key for key, _ in self._known.values())
                if any(counts[self._known[part][0]] > 1 for part in self._repeated):
                    raise _NotATreeError
        except _NotATreeError:
            self._path.clear()
            self._number(self._root)
            # The list grows meanwhile, which makes this a breadth-first search.
            return tuple([self._key(part, self._graph_key) for part in self._numbered])
        return key

    def _tree_key(self, value: Any) -> Hashable:
        cls: type = type(value)
        if cls in SCALARS:
            if value != value:  # NaN may mark an empty square.
                return _NOT_A_NUMBER
            return (cls, value) if self._exact and cls in (bool, float) else value
        if id(value) in self._known:
            if self._exact or not _has_equality(cls):
                self._repeated.add(id(value))
            return self._known[id(value)][0]
        if id(value) in self._path or len(self._path) > _MAX_DEPTH:
            raise _NotATreeError
        self._path.append(id(value))
        key = self._key(value, self._tree_key)
        self._path.pop()
        if isinstance(key, tuple) and not _is_inline(value):
            self._known[id(value)] = key, value
        return key

    def _graph_key(self, value: Any) -> Hashable:
        if type(value) in SCALARS:
            return self._tree_key(value)
        if len(self._path) > _MAX_DEPTH or not _is_inline(value):
            return self._number(value)
        self._path.append(id(value))
        key = self._key(value, self._graph_key)
        self._path.pop()
        return key

    def _number(self, value: object) -> Hashable:
        if id(value) not in self._numbers:
            self._numbers[id(value)] = len(self._numbered)
            self._numbered.append(value)
        return _REFERENCE, self._numbers[id(value)]

    def sketch(self, value: Any, depth: int = 2) -> Hashable:
        """A key of the nearest data, which puts the members of like sets in the same order."""
        if type(value) in SCALARS:
            return self._tree_key(value)
        if depth == 0 or id(value) in self._numbers:
            return self._numbers.get(id(value))
        return self._key(
            value, functools.partial(self.sketch, depth=depth - (type(value) is not tuple))
        )

    def _key(self, value: Any, key_of: _KeyOf) -> Hashable:
        """The key of a value that is no scalar. `key_of` gives those of its parts."""
        cls: type = type(value)
        if cls is tuple or (not self._exact and _is_only_a_tuple(cls)):
            return tuple([key_of(item) for item in value])
        if isinstance(value, enum.Enum):
            return (cls, value) if self._exact else value
        if is_game(value):  # A `deepcopy` of a state that holds its game copies that too.
            return _ByEquality(value) if _has_equality(cls) else cls
        if not self._exact and _has_written_equality(cls):
            return _ByEquality(value)
        kind, items, attributes = structure = structure_of(value)
        if kind in (Kind.DEFINITION, Kind.OPAQUE) or self._has_identity(value, structure):
            return _ByEquality(value)
        is_unordered = kind is Kind.SET or (kind is Kind.MAPPING and not self._exact)
        if not self._exact and isinstance(value, Counter):
            items = [pair for pair in items if pair[1]]
        if is_unordered and key_of == self._graph_key:
            items = sorted(items, key=lambda item: hash(self.sketch(item)))
        content = frozenset(map(key_of, items)) if is_unordered else tuple(map(key_of, items))
        if self._exact or kind is Kind.OBJECT:
            if not self._exact and dataclasses.is_dataclass(value) and _has_equality(cls):
                compared = (field.name for field in dataclasses.fields(value) if field.compare)
                attributes = {name: getattr(value, name, None) for name in compared}
            return cls, content, tuple(attributes), tuple(map(key_of, attributes.values()))
        key: Hashable = content
        if kind is Kind.SCALAR:
            key = key_of(items[0])
        elif not isinstance(value, tuple | set | frozenset):
            key = Mapping if kind is Kind.MAPPING else list, content
        # A state that subclasses `dict` keeps its player in an attribute, which `==` overlooks.
        added = sorted(instance_fields(value).items()) if attributes else ()
        return (key, key_of(tuple(added))) if added else key

    def _has_identity(self, value: object, structure: Structure) -> bool:
        """Whether it has no `==` and is a marker or a constant, which equal data cannot replace."""
        cls: type = type(value)
        if structure.kind is not Kind.OBJECT or _has_equality(cls):
            return False
        root_class: type = type(self._root)
        if cls is object or id(value) in constants_of(root_class):
            return True
        if cls is not root_class and id(value) in constants_of(cls):
            return True
        return not (structure.items or structure.attributes) and _is_named(value)


def _is_named(value: object) -> bool:
    """Whether a variable beside the value's class holds it, as in `PASS = Action()`."""
    cls: type = type(value)
    scopes = cls, sys.modules.get(cls.__module__, cls)
    return any(named is value for scope in scopes for named in vars(scope).values())


def _is_inline(value: object) -> bool:
    """Whether it cannot matter that two places hold this very object, and not two like it."""
    if is_record(value) or isinstance(value, enum.Enum | int | str | float) or is_game(value):
        return True
    return type(value).__module__ == "numpy" and getattr(value, "ndim", None) == 0


@functools.lru_cache(4096)
def _is_only_a_tuple(cls: Any) -> bool:
    return cls.__eq__ is tuple.__eq__ and not cls.__dictoffset__


def _has_equality(cls: Any) -> bool:
    return cls.__eq__ is not object.__eq__


@functools.lru_cache(4096)
def _has_written_equality(cls: type) -> bool:
    """Whether its `==` is the author's, as opposed to Python's or one that a dataclass got."""
    code = getattr(cls.__eq__, "__code__", None)
    is_written = code is not None and not code.co_qualname.startswith("__create_fn__")
    return is_written and is_author_module(cls.__eq__.__module__)


class _ByEquality:
    """A key that calls its value's `==`, even if the value has no hash."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _ByEquality):
            return False
        if self.value is other.value:
            return True
        try:
            return bool(self.value == other.value)
        except (
            ValueError,
            AttributeError,
            TypeError,
        ):  # it compares arrays, or expects its own class
            return not is_game(self.value) and data_key(self.value) == data_key(other.value)

    def __hash__(self) -> int:
        # A hash that is inherited may cover more than the class's own `==` does.
        mro = type(self.value).__mro__
        owner = next(vars(base) for base in mro if "__eq__" in vars(base))
        try:
            return hash(self.value) if owner.get("__hash__") else 0
        except TypeError:
            return 0

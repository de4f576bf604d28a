"""The 64-bit hash that identifies a position in transposition tables, journals and books.

Two values that rules could tell apart get different hashes, barring a chance collision. A hash that
is too fine only loses transpositions, so it errs that way. It takes a value apart with
`inspection.structure` and hashes it in postfix order: first the parts, then a closing tag with the
class and the number of parts. So no two structures give the same series of steps.

- A constant counts by its name (see `constant_names`), since rules may compare it with `is`.
- A mutable object is numbered when first met, and counts by that number when met again. That covers
  cycles, and two fields that hold one object.
- In a set or a `key()`, an object with no `==` counts by its identity, as it does for Python.
- An object that cannot be read counts by `==`: its own, or that of the nearest object around it.
- Objects that refer to each other through sets would be hashed once for each path among them.
  Such a tangle counts by its `data_key`, in this process only.

`library.position_hashes` is the same hash in compiled code. Journals store these hashes, so the
values must not change.
"""

import enum
import functools
import threading
from typing import Any

from boardgames.compiler.hashes import constant_names
from boardgames.compiler.hashes.constant_names import constant_name, named_twins, stable_hash
from boardgames.compiler.primitives import (
    class_query,
    digest,
    elements,
    float_bits,
    is_word,
    mix,
    outlined,
    wrap,
)
from boardgames.compiler.reflection import classes
from boardgames.compiler.reflection.classes import compares_by_identity, has_own_equality
from boardgames.core.game import Game
from boardgames.inspection.mutability import content_key
from boardgames.inspection.structure import (
    SCALARS,
    Kind,
    cached_names,
    holds_cycle,
    native_base,
    structure_of,
)
from boardgames.inspection.value_keys import data_key

NONE, BOOL, WIDE_INT, FLOAT, CHARACTER, TEXT, AGAIN = map(stable_hash, range(7))
"""The closing tags of scalars, and of a reference to an object that was met before."""

_MAX_REMEMBERED = 50_000
_MAX_NESTED_SETS = 4
_IMMUTABLE = (tuple, frozenset, range, slice)

_equality_tags: dict[tuple[type, object], int] = {}
_equality_lock = threading.RLock()


def position_hash(seed: int, key: Any) -> int:
    """Hashes a state or key, one to one on 64-bit ints. Two seeds give independent hashes."""
    # No other part follows, so an int needs no closing tag, however wide it is.
    return digest(seed, key) if type(key) is int else Hasher(key).hash(seed)


def tuple_hash(seed: int, items: tuple[Any, ...]) -> int:
    """A much quicker hash of a tuple of ints, for caches.

    As in wyhash, each step is a 128-bit product whose halves are xor'ed.
    """
    seed = mix(seed ^ class_query(constant_name, items))
    for item in elements(items):
        if type(item) is bool:
            word = wrap(BOOL + item)
        else:
            word = wrap(item) if is_word(item) else position_hash(0, item)
        product = ((seed ^ word) & 0xFFFFFFFFFFFFFFFF) * 0x9E3779B97F4A7C15
        seed = wrap(product) ^ wrap(product >> 64)
    return seed


@outlined
def add_tag(seed: int, tag: int) -> int:
    """Hashes a closing tag. It multiplies where an int's step takes xor, so no int can mimic it."""
    return mix(wrap(seed * 0x2545F4914F6CDD1D + tag))


def add_int(seed: int, value: int) -> int:
    low_word = wrap(value)
    if value == low_word:
        return mix(seed ^ low_word)
    return add_tag(digest(seed, value), wrap(WIDE_INT + _word_count(value)))


def _word_count(value: int) -> int:
    return (~value if value < 0 else value).bit_length() // 64


def add_text(seed: int, text: str) -> int:
    if len(text) == 1:
        return add_tag(seed, wrap(CHARACTER + ord(text)))
    for character in text:
        seed = mix(seed ^ ord(character))
    return add_tag(seed, wrap(TEXT + len(text)))


@functools.lru_cache(4096)
def attribute_tag(name: str) -> int:
    return stable_hash(name)


@functools.lru_cache(4096)
def is_numbered(cls: type) -> bool:
    """Whether it matters which instance of the class a field holds, among equal ones."""
    is_value = classes.is_numpy_value(cls) or classes.is_value_class(cls)
    return not (is_value or cls in SCALARS or cls in _IMMUTABLE)


def process_local_part(key: Any) -> type | None:
    """The class of a part whose hash is valid in this process only, if there is one."""
    hasher = Hasher(key)
    hasher.hash(0)
    return hasher.process_local_class


def content_hash(value: Any) -> int:
    """A hash of just the data that can be read, for detecting that a value was mutated."""
    return _ContentHasher(value).hash(0)


class _TangleError(Exception):
    """The value holds a cycle, and sets within sets."""


class Hasher:
    """Hashes one value, and remembers the objects that it has met within it."""

    def __init__(self, value: object) -> None:
        self.process_local_class: type | None = None
        self._tags: dict[int, tuple[int, object]] = {}
        """By id, the tag of each object met, with the object so that its id is not reused."""
        self._count = 0
        self._by_identity = not classes.is_state_class(type(value))
        self._path: list[object] = []
        """The objects that are being hashed, from the outermost to the innermost."""
        self._root = value
        self._nested_sets = 0

    def hash(self, seed: int) -> int:
        try:
            return self.add(seed, self._root)
        except _TangleError:
            return add_tag(seed, self._tangle_tag())

    def add(self, seed: int, value: Any) -> int:
        cls: type = type(value)
        if cls is int:
            return add_int(seed, value)
        if cls in SCALARS:
            return _add_scalar(seed, value)
        if cls is tuple:  # a shortcut, since a plain tuple has no name, number or attributes
            for item in value:
                seed = self.add(seed, item)
            return add_tag(seed, self._definition_tag(tuple) + len(value))
        if name := self._name(value):
            return add_tag(seed, name)
        if (earlier := self._tags.get(id(value))) is not None:
            return add_tag(seed, earlier[0])
        kind, items, attributes = structure_of(value)
        if kind is Kind.DEFINITION:
            return add_tag(seed, self._definition_tag(value))
        attributes |= self._assigned_over_cache(value)
        if kind is Kind.OBJECT and self._needs_identity(cls, bare=not (items or attributes)):
            self._tags[id(value)] = (tag := self._equality_class(value, value)), value
            return add_tag(seed, tag)
        if is_numbered(cls) or self._has_twins(value):
            self._tags[id(value)] = wrap(AGAIN + self._count), value
            self._count += 1
        self._path.append(value)
        if kind is Kind.OPAQUE:
            seed = add_tag(seed, self._opaque_tag(value))
        seed = self._add_items(seed, kind, items)
        tag = self._definition_tag(cls) + len(items)
        for attribute, part in attributes.items():
            seed, tag = self.add(seed, part), tag + attribute_tag(attribute)
        self._path.pop()
        return add_tag(seed, wrap(tag))

    def _add_items(self, seed: int, kind: Kind, items: Any) -> int:
        if kind is Kind.SET:
            return self._add_members(seed, items)
        for item in items:
            if kind is Kind.MAPPING:
                seed = self.add(self.add(seed, item[0]), item[1])
            else:
                seed = self.add(seed, item)
        return seed

    def _add_members(self, seed: int, members: Any) -> int:
        """Hashes a set as a sum, so no member's hash may depend on the members before it."""
        outer, count, total = self._by_identity, self._count, 0
        self._by_identity = True
        self._nested_sets += 1
        if self._nested_sets > _MAX_NESTED_SETS and self._holds_cycle:
            raise _TangleError
        for member in members:
            known = len(self._tags)
            total += self.add(seed, member)
            if len(self._tags) > known:
                for key, (tag, _) in list(self._tags.items())[known:]:
                    if 0 <= wrap(tag - AGAIN) < self._count:
                        del self._tags[key]
                self._count = count
        self._by_identity = outer
        self._nested_sets -= 1
        return mix(seed ^ wrap(total))

    @functools.cached_property
    def _holds_cycle(self) -> bool:
        return holds_cycle(self._root, Game)

    def _tangle_tag(self) -> int:
        """A `key()` must be equal too, since objects in it may count by their identity."""
        is_state = classes.is_state_class(type(self._root))
        key = data_key(self._root), None if is_state else self._root
        return self._equality_class(key, self._root)

    def _name(self, value: Any) -> int:
        cls: type = type(value)
        if not constant_names.is_data(cls):
            return constant_names.known_name(value)
        twins = () if native_base(cls) is cls else named_twins(cls)
        return next((name for name, twin in twins if twin is value), 0)

    def _has_twins(self, value: Any) -> bool:
        """Whether it equals a twin. `start` may make new twins, which only numbers tell apart."""
        cls: type = type(value)
        return native_base(cls) is not cls and any(twin == value for _, twin in named_twins(cls))

    def _assigned_over_cache(self, value: Any) -> dict[str, Any]:
        names = cached_names(cls := type(value))
        if not (names and constant_names.overwrites_cache(cls)):
            return {}
        return {name: vars(value)[name] for name in names if name in vars(value)}

    def _definition_tag(self, definition: object) -> int:
        return constant_name(definition)

    def _needs_identity(self, cls: type, bare: bool) -> bool:
        """Whether neither its data nor its number would tell which object this is."""
        if self._by_identity and compares_by_identity(cls):
            return True
        is_sentinel = bare and constant_names.may_be_sentinel(cls)
        return is_sentinel or constant_names.may_be_unnamed_constant(cls)

    def _opaque_tag(self, value: object) -> int:
        """Goes by the value's own `==`, or else by the nearest hand-written one around it."""
        around = reversed(self._path) if compares_by_identity(type(value)) else ()
        comparable = next((outer for outer in around if has_own_equality(type(outer))), value)
        return self._equality_class(comparable, value)

    def _equality_class(self, value: object, part: object) -> int:
        """A tag that only values equal to this one get. `part` is what could not be read."""
        self.process_local_class = type(part)
        return _tag_of_equals(value)


class _ContentHasher(Hasher):
    def _tangle_tag(self) -> int:
        return hash(content_key(self._root))

    def _name(self, value: Any) -> int:
        return id(value) if isinstance(value, Game | enum.Enum) else 0

    def _has_twins(self, value: Any) -> bool:
        return False

    def _assigned_over_cache(self, value: Any) -> dict[str, Any]:
        return {}

    def _definition_tag(self, definition: object) -> int:
        return id(definition)

    def _needs_identity(self, cls: type, bare: bool) -> bool:
        return False

    def _equality_class(self, value: object, part: object) -> int:
        return 0


def _add_scalar(seed: int, value: Any) -> int:
    cls = type(value)
    if cls is int:
        return add_int(seed, value)
    if cls is str:
        return add_text(seed, value)
    if value is None:
        return add_tag(seed, NONE)
    if cls is bool:
        return add_tag(seed, wrap(BOOL + value))
    if cls is float:
        return add_tag(mix(seed ^ float_bits(value)), FLOAT)
    parts = (value.real, value.imag) if cls is complex else value
    seed = functools.reduce(_add_scalar, parts, seed)
    return add_tag(seed, wrap(constant_name(cls) + len(parts)))


def _tag_of_equals(value: object) -> int:
    """Gives equal values one random tag. Forgetting a value only loses transpositions."""
    tag = constant_names.random_hash()
    with _equality_lock:
        if len(_equality_tags) >= _MAX_REMEMBERED:
            _equality_tags.clear()
        try:
            return _equality_tags.setdefault((type(value), value), tag)
        except (TypeError, ValueError):  # it is unhashable, or its `==` gives no bool
            return tag

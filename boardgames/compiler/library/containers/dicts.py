"""`dict` and `defaultdict`, laid out as in CPython: entries in order, and a table of indexes."""

import collections
import operator
from collections.abc import Iterator
from typing import Any

from boardgames.compiler import intrinsics as op
from boardgames.compiler.hashes.key_hash import DELETED, FILLED, SLOTS_PER_ENTRY, fast_hash, probes
from boardgames.compiler.library.containers.dict_views import ITEMS, KEYS, VALUES
from boardgames.compiler.library.containers.tuples import Comparable, count_up, each_field
from boardgames.compiler.library.freezing import freeze_key, frozen
from boardgames.compiler.library.registry import Counts, Items, Marks, implements, replaces
from boardgames.compiler.primitives import noinline, outlined
from boardgames.compiler.reflection.classes import UNBOUND
from boardgames.compiler.reflection.queries import values_in_a_row

_INITIAL_CAPACITY = 32
_MOST_DELETED = 24
"""A dict may have this many more deleted entries than others, which each loop and copy pays for."""
_KEYS_OBSERVED = "?keys_observed"
"""A flag: some code asks which keys this defaultdict has, so it would notice an added key."""


def empty_dict(cls: type, factory: Any = None, capacity: int = _INITIAL_CAPACITY) -> Any:
    result = op.new(cls)
    result.default_factory, result.version = factory, 0
    result._allocate(capacity)
    return result


def dict_for(count: int) -> Any:
    """An empty dict with room for the entries of a display. One with under two is going to grow."""
    return empty_dict(dict, None, _INITIAL_CAPACITY if count < 2 else 2 << (count - 1).bit_length())


@replaces(dict)
def dict_(items: Any = (), /, **named: Any) -> Any:
    # A copy takes over the original's tables, so it needs none of its own first.
    result = empty_dict(dict, None, 1 if op.is_exactly(items, dict) else _INITIAL_CAPACITY)
    result.update(items, **named)
    return result


@replaces(dict.fromkeys)
def fromkeys(keys: Any, value: Any = None, /) -> Any:
    return dict((key, value) for key in keys)  # noqa: C402


@replaces(collections.defaultdict)
def defaultdict(factory: Any = None, items: Any = (), /) -> Any:
    result = empty_dict(collections.defaultdict, factory)
    result.update(items)
    return result


@implements(dict, collections.OrderedDict)
class Dict(Comparable):
    length: int
    used: int  # the entries so far, deleted ones included
    capacity: int
    mask: int
    version: int  # counts changes of the keys, so that a loop can notice one
    slots: Counts  # the hash table: an entry's index plus one, or 0 for an empty slot
    marks: Marks  # FILLED or DELETED, for each entry
    key_store: Items
    value_store: Items
    default_factory: Any

    @outlined
    def _allocate(self, capacity: int) -> None:
        self._allocate_unset(capacity)
        self.length = self.used = 0
        op.clear(self.slots, self.mask + 1)

    def _allocate_unset(self, capacity: int) -> None:
        self.capacity, self.mask = capacity, SLOTS_PER_ENTRY * capacity - 1
        self.slots = op.buffer_like(self.slots, self.mask + 1)
        self.marks = op.buffer_like(self.marks, capacity)
        self.key_store = op.buffer_like(self.key_store, capacity)
        self.value_store = op.buffer_like(self.value_store, capacity)

    @outlined
    def _copy_tables(self, other: Any) -> None:
        """Takes over another dict's entries as they are, which saves hashing each key."""
        used, size = other.used, other.mask + 1
        self._allocate_unset(size // SLOTS_PER_ENTRY)
        op.copy_into(self.slots, 0, op.view(tuple, other.slots, 0, size))
        op.copy_into(self.marks, 0, op.view(tuple, other.marks, 0, used))
        op.copy_into(self.key_store, 0, op.view(tuple, other.key_store, 0, used))
        op.copy_into(self.value_store, 0, op.view(tuple, other.value_store, 0, used))
        self.length, self.used = len(other), used
        self._record_change()

    def _find(self, key: Any, hashed: int) -> int:
        """The index of the key's entry, or -1."""
        for slot in probes(hashed, self.mask):
            entry: int = self.slots[slot] - 1
            if entry < 0:
                break
            if op.compares_bits(self.key_store, key):
                # A key that comes back takes the first deleted slot, so none lies past its own.
                if op.same(self.key_store[entry], key):
                    return entry if self.marks[entry] == FILLED else -1
            elif self.marks[entry] == FILLED and op.same_key(self.key_store[entry], key):
                return entry
        return -1

    @outlined
    def _entry(self, key: Any) -> int:
        if op.is_plain_data(key) and op.holds_memory(key) and not self.length:
            return -1  # The hash of such a key takes long, and cannot fail.
        return self._find(key, fast_hash(key))

    def _append(self, key: Any, hashed: int, value: Any) -> None:
        entry = self.used
        for slot in probes(hashed, self.mask):
            if not self.slots[slot] or self.marks[self.slots[slot] - 1] == DELETED:
                self.slots[slot] = (entry + 1) & 0x7FFFFFFF
                break
        self.marks[entry], self.key_store[entry], self.value_store[entry] = FILLED, key, value
        self.used, self.length = entry + 1, self.length + 1

    @noinline
    def _grow(self) -> None:
        """Rebuilds the table without its deleted entries, so that it is under half full."""
        marks, keys, values, used = self.marks, self.key_store, self.value_store, self.used
        self._allocate(max(_INITIAL_CAPACITY, 2 << (self.length.bit_length() & 31)))
        for entry in count_up(used):
            if marks[entry] == FILLED:
                self._append(keys[entry], fast_hash(keys[entry]), values[entry])

    def _record_change(self) -> None:
        self.version = (self.version + 1) & 0xFFFFFF

    def __setitem__(self, key: Any, value: Any) -> None:
        op.check_mutable(self)
        self._put(key, value)

    def _put(self, key: Any, value: Any) -> None:
        self._insert(op.as_stored(self.key_store, key), op.as_stored(self.value_store, value))

    @outlined
    def _insert(self, key: Any, value: Any) -> None:
        hashed = fast_hash(key)
        entry = self._find(key, hashed)
        if entry >= 0:
            self.value_store[entry] = value
        else:
            self._add(key, hashed, value)

    def _add(self, key: Any, hashed: int, value: Any) -> None:
        if self.used == self.capacity or self.used > 2 * self.length + _MOST_DELETED:
            self._grow()
        freeze_key(key)
        self._append(key, hashed, value)
        self._record_change()

    def _remove_entry(self, entry: int) -> Any:
        self.marks[entry] = DELETED
        self.length -= 1
        self._record_change()
        return self.value_store[entry]

    def _observe_keys(self) -> None:
        if op.is_exactly(self, collections.defaultdict):
            op.set_flag(self, _KEYS_OBSERVED)

    def _missing(self, key: Any) -> Any:
        raise KeyError

    def _as_row(self, key: Any) -> Any:
        """For a constant whose keys are ints or characters that lie close, a plain table."""
        if op.is_known(self) and op.is_exactly(key, int):
            return op.constant_call(values_in_a_row, int, self)
        if op.is_known(self) and op.is_character(key):
            return op.constant_call(values_in_a_row, str, self)
        return None

    def _look_up(self, key: Any) -> Any:
        """The key's value, or UNBOUND."""
        if (row := self._as_row(key)) is not None:
            index = op.unbounded_sub(ord(key) if op.is_character(key) else key, row[0])
            return row[1][index] if 0 <= index < len(row[1]) else UNBOUND
        entry = self._entry(key)
        return UNBOUND if entry < 0 else self.value_store[entry]

    def __getitem__(self, key: Any) -> Any:
        value = self._look_up(key)
        return self._missing(key) if value is UNBOUND else value

    def get(self, key: Any, default: Any = None, /) -> Any:
        self._observe_keys()
        value = self._look_up(key)
        return default if value is UNBOUND else value

    def __contains__(self, key: Any) -> bool:
        self._observe_keys()
        if self._as_row(key) is not None:
            return self._look_up(key) is not UNBOUND
        return self._entry(key) >= 0

    def __len__(self) -> int:
        self._observe_keys()
        return self.length

    def __delitem__(self, key: Any) -> None:
        self.pop(key)

    def pop(self, key: Any, default: Any = UNBOUND, /) -> Any:
        op.check_mutable(self)
        entry = self._entry(key) if self.length else -1
        if entry >= 0:
            return self._remove_entry(entry)
        if default is UNBOUND:
            raise KeyError
        return default

    def popitem(self) -> Any:
        op.check_mutable(self)
        for entry in self._entries(True):
            return self.key_store[entry], self._remove_entry(entry)
        raise KeyError("popitem() of an empty dict")

    def setdefault(self, key: Any, default: Any = None, /) -> Any:
        entry = self._entry(key)
        if entry >= 0:
            return self.value_store[entry]
        self[key] = default
        return default

    def clear(self) -> None:
        op.check_mutable(self)
        self._allocate(_INITIAL_CAPACITY)
        self._record_change()

    def _put_all(self, items: Any) -> None:
        op.check_mutable(self)
        if not isinstance(items, dict | Iterator) and hasattr(items, "keys"):
            op.compile_error("only a dict or pairs can be made into a dict")
        if op.is_exactly(items, dict) and not self.used and len(items):
            self._copy_tables(items)
            return
        for key, value in items.items() if isinstance(items, dict) else items:
            self._put(key, value)

    def update(self, items: Any = (), /, **named: Any) -> None:
        self._put_all(items)
        for key, value in each_field(op.keyword_items(named)):
            self._put(key, value)

    def copy(self) -> Any:
        result = empty_dict(type(self), self.default_factory, 1)
        result._put_all(self)
        return result

    def __or__(self: Any, other: Any) -> Any:
        if not isinstance(other, dict):
            return NotImplemented
        if type(self) is not type(other) and not op.is_exactly(other, dict):
            op.compile_error("| of two kinds of dict cannot be compiled; use update()")
        return self.copy().__ior__(other)

    def __ior__(self, items: Any) -> Any:
        self._put_all(items)
        return self

    def _entries(self, backwards: bool) -> Iterator[int]:
        self._observe_keys()
        return self._iterate(self.version, backwards)

    def _iterate(self, version: int, backwards: bool) -> Iterator[int]:
        step = 0
        while self.version == version:
            if step == self.used:
                return
            entry = self.used - 1 - step if backwards else step
            step += 1
            if self.marks[entry] == FILLED:
                yield entry
        op.deopt("a dict's keys change while it is looped over")

    def __iter__(self) -> Any:
        return iter(self.keys())

    def __reversed__(self) -> Any:
        return reversed(self.keys())

    def keys(self) -> Any:
        return op.make_builtin(KEYS, self)

    def values(self) -> Any:
        return op.make_builtin(VALUES, self)

    def items(self) -> Any:
        return op.make_builtin(ITEMS, self)

    def _compare(self, other: Any, test: Any) -> Any:
        if test is not operator.eq or not isinstance(other, dict):
            return NotImplemented
        if isinstance(self, collections.OrderedDict) and isinstance(other, collections.OrderedDict):
            return list(self.items()) == list(other.items())
        return len(self) == len(other) and all(
            (theirs := other.get(key, UNBOUND)) is not UNBOUND and op.same(value, theirs)
            for key, value in self.items()
        )


@implements(collections.defaultdict)
class DefaultDict(Dict):
    def _missing(self, key: Any) -> Any:
        if self.default_factory is None:
            raise KeyError
        value = self.default_factory()
        if not op.is_frozen(self):
            self._put(key, value)
            return value
        if op.has_flag(self, _KEYS_OBSERVED):
            op.deopt("reading adds a key to a constant defaultdict; use get()")
        return frozen(value)

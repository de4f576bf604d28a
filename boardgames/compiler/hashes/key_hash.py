"""Where a key goes in a set or dict. Compiled code uses this, and `Image` to lay out constants."""

import enum
from collections.abc import Iterator
from typing import Any

from boardgames.compiler import primitives
from boardgames.compiler.primitives import GOLDEN_RATIO, class_query, elements, mix, outlined, wrap
from boardgames.compiler.reflection import classes

EMPTY, DELETED, FILLED = 0, 1, 64
"""The mark of a slot in a set. A filled slot's mark also holds six bits of the key's hash."""
UNORDERED_SET_SIZE = 64
"""The least number of slots of a set whose order no loop can see. Few squares collide in it."""
SLOTS_PER_ENTRY = 4
"""A dict's hash table has this many slots for each entry that it has room for."""
_LINEAR_PROBES = 9
_STRIDE = 0x30B
"""Its low byte is 11, so the pairs (row, column) of a board up to that width get slots in order."""
_BY_ADDRESS = 0x2545F4914F6CDD1D
"""The one hash of all keys that Python hashes by their address."""


def mark_of(hashed: int) -> int:
    return FILLED | (hashed >> 6 ^ hashed >> 20) & (FILLED - 1)


def probes(hashed: int, mask: int) -> Iterator[int]:
    """Yields the slots that CPython's sets try, for ever: a linear run, then a perturbed jump."""
    perturb = hashed & 0xFFFFFFFFFFFFFFFF
    slot = first = hashed & mask
    while True:
        yield slot
        if slot < first + _LINEAR_PROBES <= mask:
            slot += 1
        else:
            perturb >>= 5
            slot = first = (first * 5 + 1 + perturb) & mask


def fast_hash(key: Any) -> int:
    """A cheap hash for tables whose order no loop can see. Equal keys have equal hashes.

    Only the high bits are scrambled, so that small keys, such as squares, do not collide.
    """
    raw = _raw_hash(key)
    return (raw + (wrap((raw >> 16) * GOLDEN_RATIO) >> 32)) & 0xFFFFFFFF


@outlined
def _raw_hash(key: Any) -> int:
    if class_query(is_unhashable, key):
        raise TypeError("a list, set or dict is used as a key")
    if class_query(needs_own_hash, key):
        return hash(key)
    if isinstance(key, int):
        return wrap(key)
    if class_query(classes.is_numpy_scalar, key):
        return _raw_hash(key.item())
    if isinstance(key, float):
        return wrap(int(key)) if key.is_integer() else primitives.float_bits(key)
    hashed = 0
    if isinstance(key, str):
        for character in key:
            hashed = wrap(hashed * _STRIDE + ord(character))
    elif isinstance(key, tuple | bytes):
        for item in elements(key):
            hashed = wrap(hashed * _STRIDE + _raw_hash(item))
    elif isinstance(key, frozenset):
        for item in elements(key):
            hashed = wrap(hashed + mix(_raw_hash(item)))
    elif isinstance(key, enum.Enum):
        hashed = primitives.precomputed(_member_hash, key)
    elif class_query(_compares_fields, key):
        for name in elements(class_query(compared_names, key)):
            hashed = wrap(hashed * _STRIDE + _raw_hash(getattr(key, name)))
    else:
        hashed = _BY_ADDRESS
    return hashed


def _member_hash(member: enum.Enum) -> int:
    return _raw_hash(member._name_ or member._value_)


def is_unhashable(cls: type) -> bool:
    return classes.static_member(cls, "__hash__") is None


def needs_own_hash(cls: type) -> bool:
    """Whether only the class's own `__hash__` can tell which keys count as the same.

    Python requires both an equal hash and `==`, and a hash may read data that `==` leaves out.
    """
    if classes.has_own_equality(cls):
        return True
    if not _compares_fields(cls) or is_unhashable(cls):
        return False
    if classes.defines(cls, "__hash__"):
        return has_uncompared_fields(cls) or not classes.is_value_class(cls)
    hashed = classes.fields_read(cls.__hash__) if classes.is_generated(cls.__hash__) else ()
    return not set(hashed) <= set(compared_names(cls))


def _compares_fields(cls: type) -> bool:
    return classes.is_generated(cls.__eq__)


def compared_names(cls: type) -> tuple[str, ...]:
    """The fields that a generated `==` compares, or else those declared as compared."""
    if _compares_fields(cls):
        return classes.fields_read(cls.__eq__)
    return tuple(field.name for field in classes.declared_fields(cls) if field.compared)


def has_uncompared_fields(cls: type) -> bool:
    """Whether the `==` of a dataclass leaves out a field."""
    if not hasattr(cls, "__dataclass_fields__") or classes.compares_by_identity(cls):
        return False
    return len(compared_names(cls)) < len(classes.declared_fields(cls))

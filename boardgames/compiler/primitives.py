"""The few operations that searches need beyond plain Python.

Each has a machine-code twin in `backend/`, which gives the same result.
"""

import ctypes
import enum
import hashlib
import inspect
from typing import TYPE_CHECKING, Any, TypeVar

from boardgames.core.fields import named_fields
from boardgames.core.game import Game

if TYPE_CHECKING:
    Words = ctypes._Pointer[ctypes.c_int64]
else:
    Words = ctypes.POINTER(ctypes.c_int64)

_Structure = TypeVar("_Structure", bound=type[ctypes.Structure])

NONE_WORD = 0x6A09E667F3BCC908
FLOAT_SCALE = 1 << 20
STACK_BYTES = 16 << 20
"""The stack that a thread must have to call a kernel."""


def shared_struct(cls: _Structure) -> _Structure:
    """Lay out annotated fields in memory that Python and compiled code both use.

    A `bool` field is a flag that another thread may set at any moment.
    """
    kinds: dict[Any, Any] = {int: ctypes.c_int64, bool: ctypes.c_bool, Words: Words}
    cls._fields_ = [(name, kinds[hint]) for name, hint in inspect.get_annotations(cls).items()]
    return cls


def wrap(value: int) -> int:
    """The low 64 bits, as a signed number."""
    return ((value + (1 << 63)) & ((1 << 64) - 1)) - (1 << 63)


def prefetch(words: Words, index: int) -> None:
    """Ask the processor to start loading a word that is needed soon."""


def mix(value: int) -> int:
    """Scramble 64 bits, one to one."""
    value = wrap(value * -0x61C8864680B583EB)
    value = wrap((value ^ ((value >> 32) & 0xFFFFFFFF)) * -0x2917014799A6026D)
    return value ^ ((value >> 32) & 0xFFFFFFFF)


def digest_int(seed: int, value: int) -> int:
    while value != wrap(value):
        seed = mix(seed ^ wrap(value))
        value >>= 64
    return mix(seed ^ wrap(value))


def digest_float(seed: int, value: float) -> int:
    return digest_int(seed, int(value * FLOAT_SCALE))


def digest_items(seed: int, items: Any) -> int:
    for item in items:
        seed = digest(seed, item)
    return mix(seed + len(items))


def symbol_word(value: str | enum.Enum) -> int:
    """The word that stands for a string or an enum member. Only the empty string's is 0."""
    if value == "":
        return 0
    text = value if isinstance(value, str) else f"{type(value).__name__}.{value.name}"
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=7).digest()) + 1


def digest(seed: int, value: object) -> int:
    """A 64-bit hash that is the same in every process, and one to one on 64-bit integers."""
    if isinstance(value, int):
        return digest_int(seed, value)
    if isinstance(value, tuple | list):
        return digest_items(seed, value)
    if isinstance(value, Game):
        return seed
    if value is None:
        return digest_int(seed, NONE_WORD)
    if isinstance(value, str | enum.Enum):
        return digest_int(seed, symbol_word(value))
    if isinstance(value, float):
        return digest_float(seed, value)
    if isinstance(value, frozenset | set):
        return digest_items(seed, sorted(digest(seed, item) for item in value))
    if isinstance(value, bytes):
        return digest_items(seed, value)
    if hasattr(value, "tolist"):
        return digest(seed, value.tolist())
    fields = value if isinstance(value, dict) else named_fields(value)
    if fields is None:
        return digest(seed, repr(value))
    return digest_items(seed, sorted(digest(seed, item) for item in fields.items()))

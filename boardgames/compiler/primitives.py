"""The few operations that search code needs beyond plain Python.

Each runs as written when interpreted. The compiler replaces the short ones by machine operations
with the same result, and compiles `mix` and `digest` like any other function.
"""

import collections
import ctypes
import enum
import inspect
import struct
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

from boardgames.compiler.reflection.classes import is_stdlib
from boardgames.core.game import Game
from boardgames.inspection.structure import holds_cycle, instance_fields

if TYPE_CHECKING:
    Words = ctypes._Pointer[ctypes.c_int64]
else:
    Words = ctypes.POINTER(ctypes.c_int64)

_Structure = TypeVar("_Structure", bound=type[ctypes.Structure])
_Function = TypeVar("_Function", bound=Callable[..., Any])
_Value = TypeVar("_Value")

STACK_BYTES = 16 << 20
"""Compiled code must be called on a thread with a stack of this size."""
GOLDEN_RATIO = -0x61C8864680B583EB
"""The multiplier of Fibonacci hashing: 2**64 over the golden ratio, as a signed word."""
OUTLINED: set[Callable[..., Any]] = set()
NOINLINE: set[Callable[..., Any]] = set()

name_of_marker: Callable[[object], int] = id
"""Tells markers such as `EMPTY = object()` apart. `hashes.constant_names` puts its names here."""

_PADDING_BYTES = 128
"""Precedes each struct, to prevent false sharing of cache lines between threads."""
_MAY_BE_CYCLIC = (list, dict, collections.deque)
_NONE_WORD = 0x6A09E667F3BCC908
_TEXT_WORD = 0x3C6EF372FE94F82B
_FLOAT_WORD = 0x510E527FADE682D1


def shared_struct(cls: _Structure) -> _Structure:
    """Lays out a class's annotated fields in memory that Python and compiled code both use.

    A `bool` field is a flag that another thread may set at any moment.
    """
    c_types: dict[Any, Any] = {int: ctypes.c_int64, bool: ctypes.c_bool, Words: Words}
    fields = [(name, c_types[hint]) for name, hint in inspect.get_annotations(cls).items()]
    # ctypes keeps a pointer's array alive under the field's index, and a subclass counts from 0
    # again. Empty fields move its indexes past those of its base.
    inherited = len(getattr(cls, "_fields_", ()))
    spacer_sizes = [0] * inherited if inherited else [_PADDING_BYTES]
    cls._fields_ = [*(("", ctypes.c_char * size) for size in spacer_sizes), *fields]
    return cls


def outlined(function: _Function) -> _Function:
    """Keeps one of the compiler's own functions from being inlined, as all others are."""
    OUTLINED.add(function)
    return function


def noinline(function: _Function) -> _Function:
    """Like `outlined`, and LLVM may not inline it either. It is for long or rarely run code."""
    NOINLINE.add(function)
    return outlined(function)


def running_compiled() -> bool:
    """True in compiled code. It is a constant there, so the other branch need not compile."""
    return False


def is_flat(value: object) -> bool:
    """Whether compiled code holds the value in plain words, with no container. False in Python."""
    return False


def wrap(value: int) -> int:
    """The low 64 bits, as a signed number."""
    return ((int(value) + (1 << 63)) & ((1 << 64) - 1)) - (1 << 63)


def is_word(value: object) -> bool:
    """Whether it is a plain int that fits in a signed 64-bit word."""
    return type(value) is int and value == wrap(value)


def prefetch(words: Words, index: int) -> None:
    """Asks the processor to start loading a word that is needed soon."""


def memory_mark() -> int:
    """The present top of the arena, to pass to `keep_only` later."""
    return 0


def keep_only(value: _Value, mark: int) -> _Value:
    """Returns `value`, and lets compiled code free all else that was allocated since the mark."""
    return value


def scratch_words(count: int) -> Any:
    """At least `count` words: all 0, or else as this thread left them at this call site.

    All callers of a function may share its call sites, so the words must say whose they are.
    """
    return (ctypes.c_int64 * count)()


def is_pure(function: Callable[..., object], *arguments: object) -> bool:
    """Whether compiled code knows that this call would have no side effects. False in Python."""
    return False


def gives_immutable(function: Callable[..., object], *arguments: object) -> bool:
    """Whether compiled code knows that this call's result cannot change. False in Python."""
    return False


def outcome_and_moves(state: Any, sample: Any = None) -> tuple[Any, list[Any] | None]:
    """`state.outcome()`, and the state's moves if compiled code has generated them on the way.

    With a sample, they are what `sample.moves(state)` gives.
    """
    return state.outcome(), None


def float_bits(value: float) -> int:
    return int(struct.unpack("q", struct.pack("d", value))[0])


def elements(items: Iterable[Any]) -> Iterator[Any]:
    """Like `iter`, but a set's order is unspecified and a loop over a short tuple is unrolled."""
    return iter(items)


def attributes(value: object) -> Iterator[tuple[str, Any]]:
    """The names and values of an object's attributes, in alphabetical order.

    For a constant, compiled code lists only the declared fields. Use `precomputed` to get all.
    """
    return iter(sorted(instance_fields(value).items()))


def class_query(question: Callable[..., _Value], value: object, *constants: object) -> _Value:
    """Returns `question(type(value), *constants)`, which compiled code has as a constant."""
    return question(type(value), *constants)


def precomputed(function: Callable[[Any], _Value], value: object) -> _Value:
    """Returns `function(value)`. For constants, such as enum members, it becomes a table."""
    return function(value)


def is_cyclic(value: object) -> bool:
    """Whether a part of the value holds itself, other than within the game."""
    return holds_cycle(value, Game)


@outlined
def mix(value: int) -> int:
    """Scrambles 64 bits one to one, by two rounds of multiplication and xor-shift."""
    value = wrap(value * GOLDEN_RATIO)
    value = wrap((value ^ ((value >> 32) & 0xFFFFFFFF)) * -0x2917014799A6026D)
    return value ^ ((value >> 32) & 0xFFFFFFFF)


def digest(seed: int, value: Any) -> int:
    """A 64-bit hash that is the same in every process, and one to one on 64-bit integers.

    It is for seeds, move ordering and the features of stored models, so its values must never
    change. Different values may share a digest, so proofs use `position_hash` instead.
    """
    if isinstance(value, int):
        return _digest_int(seed, int(value))
    if isinstance(value, Game):
        return seed
    if value is None:
        return _digest_int(seed, _NONE_WORD)
    return _digest_compound(seed, value)


def _digest_int(seed: int, value: int) -> int:
    if value != wrap(value):  # lets the compiler drop the loop for an int of one word
        while value != wrap(value):
            seed = mix(seed ^ wrap(value))
            value >>= 64
    return mix(seed ^ wrap(value))


@outlined
def _digest_compound(seed: int, value: Any) -> int:
    if isinstance(value, _MAY_BE_CYCLIC) and is_cyclic(value):
        return _digest_int(seed, len(value))
    if isinstance(value, tuple | list | bytes | bytearray | collections.deque):
        length = 0
        for item in elements(value):
            seed, length = digest(seed, item), length + 1
        return mix(wrap(seed + length))
    if isinstance(value, str):
        for character in value:
            seed = mix(seed ^ _TEXT_WORD ^ ord(character))
        return seed if len(value) == 1 else mix(wrap(seed + len(value)))
    if isinstance(value, float):
        return mix(mix(seed ^ _FLOAT_WORD) ^ float_bits(value + 0.0))
    if isinstance(value, frozenset | set | dict):
        total = 0
        for item in elements(value.items() if isinstance(value, dict) else value):
            total = wrap(total + digest(seed, item))
        return mix(total ^ mix(~seed))
    if isinstance(value, range):
        return digest(seed, (value.start, value.stop, value.step))
    if hasattr(value, "tolist"):
        return digest(seed, value.tolist())
    return mix(seed ^ precomputed(_object_digest, value))


def _object_digest(value: Any) -> int:
    seed = class_query(_class_digest, value)
    if isinstance(value, enum.Enum):
        return digest(seed, value.name or value.value)
    if type(value) is object:
        return digest(seed, name_of_marker(value))
    if class_query(is_stdlib, value):
        return digest(seed, repr(value).partition(" at 0x")[0])  # A copy has another address.
    total = 0
    cyclic = is_cyclic(value)
    for name, field in attributes(value):
        if not cyclic or isinstance(field, int | str):
            total = wrap(total + digest(seed ^ precomputed(_text_digest, name), field))
    return mix(total ^ seed)


def _class_digest(cls: type) -> int:
    return _text_digest(cls.__qualname__)


def _text_digest(text: str) -> int:
    return digest(0, text)

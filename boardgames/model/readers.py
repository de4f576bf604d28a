"""Feature hashing: turns a state into 64-bit codes, one for each fact such as "cell 5 holds 1".

Calling a reader appends the features of one part of a state, given the hash of the `path` to that
part. Readers are constants, so a tree of them compiles to code that is made for one game's states.
They are callable because the compiler then keeps each apart. It would take a plain method of
nested readers for recursion, and give all its calls one type.
Model files store the codes and the readers' class names, so neither may change.
"""

from typing import Any, NamedTuple

from boardgames.compiler.primitives import digest, elements, wrap
from boardgames.core.state import AnyState, extra_features

_MULTIPLIER = 0x2545F4914F6CDD1D
_NONE = -0x7A3F
_WORD_MASK = (1 << 64) - 1
_BUCKET_SIZE = 4

Group = tuple[int, int]
"""A code and a word. Bit `n` of the word stands for the feature whose code is `n` higher.

Similar positions have mostly the same groups in the same order, so they can be compared quickly.
"""


def extend_path(path: int, number: int) -> int:
    return wrap(path * _MULTIPLIER + number + 1)


def word_of(value: object) -> int:
    if isinstance(value, int):
        return wrap(value)
    return _NONE if value is None else digest(0, value)


class Value(NamedTuple):
    """One-hot encodes a value. The usual one, such as an empty square, is left out for speed."""

    usual: int

    def __call__(self, value: Any, path: int, groups: list[Group]) -> None:
        word = word_of(value)
        groups.append((extend_path(path, word), int(word != self.usual)))


class Count(NamedTuple):
    """One-hot encodes a number and also its bucket, so that nearby numbers share a weight."""

    def __call__(self, value: Any, path: int, groups: list[Group]) -> None:
        groups.append((extend_path(path, word_of(value)), 1))
        if isinstance(value, int | float):
            groups.append((extend_path(~path, wrap(int(value // _BUCKET_SIZE))), 1))


class Bits(NamedTuple):
    """Gives a feature for each set bit of an int."""

    def __call__(self, value: Any, path: int, groups: list[Group]) -> None:
        if isinstance(value, int):
            groups.append((extend_path(path, 0), wrap(value)))
            rest, start = value >> 64, 64
            while rest != 0 and rest != -1:
                groups.append((extend_path(path, start), wrap(rest)))
                rest, start = rest >> 64, wrap(start + 64)


class Length(NamedTuple):
    """Gives only the length of a history, which is too long to read at every node."""

    def __call__(self, value: Any, path: int, groups: list[Group]) -> None:
        if value is not None:
            groups.append((extend_path(path, len(value) // _BUCKET_SIZE), 1))


class Members(NamedTuple):
    """Gives a feature for each member of a collection, whatever its place."""

    def __call__(self, value: Any, path: int, groups: list[Group]) -> None:
        if value is not None:
            for member in elements(value.items() if isinstance(value, dict) else value):
                groups.append((extend_path(path, word_of(member)), 1))


class Each(NamedTuple):
    """Reads every item of a sequence with one reader."""

    inner: Any

    def __call__(self, value: Any, path: int, groups: list[Group]) -> None:
        if value is not None:
            index = 0
            for item in elements(value) if type(value) is tuple else value:
                self.inner(item, extend_path(path, index), groups)
                index = wrap(index + 1)


class Keyed(NamedTuple):
    """Reads every value of a dict with one reader, in the place that its key gives."""

    inner: Any

    def __call__(self, value: Any, path: int, groups: list[Group]) -> None:
        if value is not None:
            for key, item in elements(value.items()):
                self.inner(item, extend_path(path, word_of(key)), groups)


class Listed(NamedTuple):
    """Reads a numpy array as nested lists, and a number of numpy's as Python's."""

    inner: Any

    def __call__(self, value: Any, path: int, groups: list[Group]) -> None:
        if hasattr(value, "tolist"):
            self.inner(value.tolist(), path, groups)
        else:
            self.inner(value, path, groups)


class Item(NamedTuple):
    position: int
    inner: Any

    def __call__(self, value: Any, path: int, groups: list[Group]) -> None:
        if value is not None and self.position < len(value):
            self.inner(value[self.position], path, groups)


class Field(NamedTuple):
    name: str
    inner: Any

    def __call__(self, value: Any, path: int, groups: list[Group]) -> None:
        self.inner(getattr(value, self.name, None), path, groups)


class Extra(NamedTuple):
    """Reads the state's `extra_features()`."""

    inner: Any

    def __call__(self, value: Any, path: int, groups: list[Group]) -> None:
        self.inner(extra_features(value), path, groups)


class Together(NamedTuple):
    readers: tuple[Any, ...]

    def __call__(self, value: Any, path: int, groups: list[Group]) -> None:
        index = 0
        for reader in elements(self.readers):
            reader(value, extend_path(path, index), groups)
            index = wrap(index + 1)


Reader = (
    Value
    | Count
    | Bits
    | Length
    | Members
    | Each
    | Keyed
    | Listed
    | Item
    | Field
    | Extra
    | Together
)


def feature_groups(reader: Reader, state: AnyState) -> list[Group]:
    """A state's features. The first depends only on the mover, and acts as a bias."""
    groups = [(extend_path(0, wrap(state.player)), 1)]
    reader(state, _MULTIPLIER, groups)
    return groups


def features(reader: Reader, state: AnyState) -> list[int]:
    """The code of each of a state's features."""
    codes = []
    for code, bits in feature_groups(reader, state):
        while bits != 0:
            codes.append(lowest_code(code, bits))
            bits &= wrap(bits - 1)
    return codes


def lowest_code(code: int, bits: int) -> int:
    """The code of the feature at a group's lowest set bit."""
    return wrap(code + (~bits & wrap(bits - 1) & _WORD_MASK).bit_count())

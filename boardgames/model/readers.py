"""Feature hashing: turns a state into 64-bit codes, one for each fact such as "cell 5 holds 1".

Calling a reader appends the codes of one part of a state, given the hash of the `path` to that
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


def extend_path(path: int, number: int) -> int:
    return wrap(path * _MULTIPLIER + number + 1)


def word_of(value: object) -> int:
    if isinstance(value, int):
        return wrap(value)
    return _NONE if value is None else digest(0, value)


class Value(NamedTuple):
    """One-hot encodes a value. The usual one, such as an empty square, is left out for speed."""

    usual: int

    def __call__(self, value: Any, path: int, codes: list[int]) -> None:
        word = word_of(value)
        if word != self.usual:
            codes.append(extend_path(path, word))


class Count(NamedTuple):
    """One-hot encodes a number and also its bucket, so that nearby numbers share a weight."""

    def __call__(self, value: Any, path: int, codes: list[int]) -> None:
        codes.append(extend_path(path, word_of(value)))
        if isinstance(value, int | float):
            codes.append(extend_path(~path, wrap(int(value // _BUCKET_SIZE))))


class Bits(NamedTuple):
    """Gives a feature for each set bit of an int."""

    def __call__(self, value: Any, path: int, codes: list[int]) -> None:
        if isinstance(value, int):
            rest, start = value, 0
            while rest != 0 and (rest != -1 or start == 0):
                word = rest & _WORD_MASK
                while word != 0:
                    lower = (word - 1) & _WORD_MASK
                    codes.append(extend_path(path, start + (~word & lower).bit_count()))
                    word &= lower
                rest, start = rest >> 64, wrap(start + 64)


class Length(NamedTuple):
    """Gives only the length of a history, which is too long to read at every node."""

    def __call__(self, value: Any, path: int, codes: list[int]) -> None:
        if value is not None:
            codes.append(extend_path(path, len(value) // _BUCKET_SIZE))


class Members(NamedTuple):
    """Gives a feature for each member of a collection, whatever its place."""

    def __call__(self, value: Any, path: int, codes: list[int]) -> None:
        if value is not None:
            for member in elements(value.items() if isinstance(value, dict) else value):
                codes.append(extend_path(path, word_of(member)))


class Each(NamedTuple):
    """Reads every item of a sequence with one reader."""

    inner: Any

    def __call__(self, value: Any, path: int, codes: list[int]) -> None:
        if value is not None:
            index = 0
            for item in value:
                self.inner(item, extend_path(path, index), codes)
                index = wrap(index + 1)


class Keyed(NamedTuple):
    """Reads every value of a dict with one reader, in the place that its key gives."""

    inner: Any

    def __call__(self, value: Any, path: int, codes: list[int]) -> None:
        if value is not None:
            for key, item in elements(value.items()):
                self.inner(item, extend_path(path, word_of(key)), codes)


class Listed(NamedTuple):
    """Reads a numpy array as nested lists, and a number of numpy's as Python's."""

    inner: Any

    def __call__(self, value: Any, path: int, codes: list[int]) -> None:
        if hasattr(value, "tolist"):
            self.inner(value.tolist(), path, codes)
        else:
            self.inner(value, path, codes)


class Item(NamedTuple):
    position: int
    inner: Any

    def __call__(self, value: Any, path: int, codes: list[int]) -> None:
        if value is not None and self.position < len(value):
            self.inner(value[self.position], path, codes)


class Field(NamedTuple):
    name: str
    inner: Any

    def __call__(self, value: Any, path: int, codes: list[int]) -> None:
        self.inner(getattr(value, self.name, None), path, codes)


class Extra(NamedTuple):
    """Reads the state's `extra_features()`."""

    inner: Any

    def __call__(self, value: Any, path: int, codes: list[int]) -> None:
        self.inner(extra_features(value), path, codes)


class Together(NamedTuple):
    readers: tuple[Any, ...]

    def __call__(self, value: Any, path: int, codes: list[int]) -> None:
        index = 0
        for reader in elements(self.readers):
            reader(value, extend_path(path, index), codes)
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


def features(reader: Reader, state: AnyState) -> list[int]:
    """Returns a state's feature codes. The first depends only on the mover, and acts as a bias."""
    codes = [extend_path(0, wrap(state.player))]
    reader(state, _MULTIPLIER, codes)
    return codes

"""How moves name the squares that they change: as `c3`, as two numbers, or as one index."""

import enum
import itertools
import re
import string
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

from boardgames.render.grid_inference.layers import Change
from boardgames.render.grid_inference.sample import Ply
from boardgames.render.grid_inference.values import atoms_of
from boardgames.render.view import Square

MIN_AGREEMENT = 0.7
"""The share of moves that must fit. Some do not, as when a piece is taken at once."""
_SQUARE_NAME = re.compile(r"([a-z])([0-9]{1,2})(?![0-9])|(?<![a-z])([a-z])[-:]([0-9]{1,2})")
_WITHOUT_I = string.ascii_lowercase.replace("i", "")
_MAX_VOTERS = 60
_MAX_KEYS = 12


class Style(enum.Enum):
    LETTERS = "c3"
    PAIR = "a row and a column"
    INDEX = "one number"


class Coordinates(NamedTuple):
    """A move writes the stored `(i, j)` as the numbers `sign * i + down` and `j + across`."""

    style: Style
    is_swapped: bool = False
    """Whether `j` has the first number's place, or for letters, whether it has the digits."""
    sign: int = 1
    down: int = 0
    across: int = 0
    width: int = 0
    """For an index, the length of a row. The index of the first square is `down`."""
    alphabet: str = string.ascii_lowercase
    is_column_first: bool = False
    """For a pair, whether the move gives the number that is not reversed first."""

    def squares(self, move: object, name: str) -> list[Square | None]:
        """The square that could be meant at each place in the move."""
        if self.style is Style.INDEX:
            return [divmod(number - self.down, self.width) for number in numbers_in(move)]
        squares: list[Square | None] = []
        for down, across in self._written_pairs(move, name):
            i, j = (down - self.down) * self.sign, across - self.across
            squares.append(None if across < -1 else (j, i) if self.is_swapped else (i, j))
        return squares

    def signature(self, move: object, name: str) -> Hashable:
        """What moves share if their squares are in the same places."""
        if self.style is Style.LETTERS:
            return _SQUARE_NAME.sub("#", name.lower())
        atoms = atoms_of(move)
        tag = atoms[0] if atoms and isinstance(atoms[0], str | enum.Enum) else None
        return type(move), tag, *map(type, atoms)

    def _written_pairs(self, move: object, name: str) -> list[tuple[int, int]]:
        if self.style is Style.LETTERS:
            named = square_names(name)
            return [(n, self.alphabet.find(c) if c in self.alphabet else -2) for c, n in named]
        pairs = itertools.pairwise(numbers_in(move))
        return [(b, a) if self.is_column_first else (a, b) for a, b in pairs]


def numbers_in(move: object) -> list[int]:
    return [atom for atom in atoms_of(move) if type(atom) is int]


def square_names(name: str) -> list[tuple[str, int]]:
    found = _SQUARE_NAME.findall(name.lower())
    return [(letter or apart, int(digits or rest)) for letter, digits, apart, rest in found]


def uses_letters(plies: Sequence[Ply]) -> bool:
    """Whether most moves are written with squares such as `c3`."""
    named = [names for ply in plies if (names := square_names(ply.name))]
    letters = {letter for names in named for letter, _ in names}
    return 2 * len(named) >= len(plies) and len(letters) >= 3


def agreement(coordinates: Coordinates, changes: Sequence[Change]) -> float:
    """The share of the changes whose move names a square that it changes."""
    named = (coordinates.squares(change.ply.move, change.ply.name) for change in changes)
    hits = (not change.keys.isdisjoint(each) for change, each in zip(changes, named, strict=True))
    return sum(hits) / max(len(changes), 1)


def find_coordinates(changes: Sequence[Change], style: Style, width: int = 0) -> Coordinates | None:
    """The coordinates of this style that fit the changes best, if they fit well enough."""
    voters = [change for change in changes if len(change.keys) <= _MAX_KEYS] or changes
    voters = voters[:: max(len(voters) // _MAX_VOTERS, 1)]
    votes: Counter[Coordinates] = Counter()
    for blank in _candidates(style, width):
        offsets = Counter(offset for change in voters for offset in _offsets(blank, change))
        for (down, across), count in offsets.items():
            if abs(across) <= 1 and (blank.sign < 0 or abs(down) <= 1):
                votes[blank._replace(down=down, across=across)] = count
    if not votes:
        return None
    best = max(votes, key=lambda one: (votes[one], one.sign, -abs(one.across), -abs(one.down)))
    return best if agreement(best, changes) >= MIN_AGREEMENT else None


def _candidates(style: Style, width: int) -> Iterator[Coordinates]:
    if style is Style.INDEX:
        yield Coordinates(style, width=width)
        return
    for sign, is_swapped in itertools.product((1, -1), (False, True)):
        if style is Style.LETTERS:
            yield Coordinates(style, is_swapped, sign)
            yield Coordinates(style, is_swapped, sign, alphabet=_WITHOUT_I)
        else:
            yield Coordinates(style, is_swapped, sign)
            if sign < 0:
                yield Coordinates(style, is_swapped, sign, is_column_first=True)


def _offsets(blank: Coordinates, change: Change) -> Iterator[Any]:
    """Yields the `down` and `across` by which a square in the move would be one that changed."""
    for square in dict.fromkeys(blank.squares(change.ply.move, change.ply.name)):
        for key in change.keys if square else ():
            assert square
            di, dj = square[0] - key[0], square[1] - key[1]
            if blank.style is Style.INDEX:
                yield di * blank.width + dj, 0
            else:
                down, across = (dj, di) if blank.is_swapped else (di, dj)
                yield down * blank.sign, across

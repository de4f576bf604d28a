"""Isolation with knights, in sets, with its own equality, hash and copy."""

from collections import namedtuple

from boardgames import Game

Point = namedtuple("Point", "x y")
JUMPS = {(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)}


class Isolation:
    __slots__ = ("_legal", "free", "height", "knights", "player", "width")

    def __init__(self, width=5, height=4):
        self.width, self.height = width, height
        self.free = {Point(x, y) for x in range(width) for y in range(height)}
        self.knights = [None, None]
        self.player = 0
        self._legal = None

    def copy(self):
        other = Isolation.__new__(Isolation)
        other.width, other.height = self.width, self.height
        other.free = set(self.free)
        other.knights = self.knights[:]
        other.player = self.player
        other._legal = None
        return other

    def key(self):
        return frozenset(self.free), tuple(self.knights), self.player

    def __eq__(self, other):
        return isinstance(other, Isolation) and self.key() == other.key()

    def __hash__(self):
        return hash(self.key())

    def moves(self):
        if self._legal is None:
            here = self.knights[self.player]
            if here is None:
                self._legal = sorted(self.free)
            else:
                self._legal = sorted(
                    {Point(here.x + dx, here.y + dy) for dx, dy in JUMPS} & self.free
                )
        return self._legal

    def play(self, move):
        after = self.copy()
        after.free.discard(move)
        after.knights[self.player] = move
        after.player ^= 1
        return after

    def outcome(self):
        if len(self.moves()) == 0:
            return 1.0 if self.player else -1.0
        return None


class KnightIsolation(Game):
    name = "isolation"

    def start(self):
        return Isolation()

"""Games that play in place, whose moves depend on parts that a copy of the state replaces."""

from boardgames import Game


class Piece:
    def __init__(self, owner, at):
        self.owner, self.at = owner, at

    def __str__(self):
        return f"p{self.at}"


class Race:
    """A move holds the piece that it changes."""

    def __init__(self):
        self.pieces, self.player = [Piece(0, 0), Piece(1, 1)], 0

    def moves(self):
        return [
            (piece, 1 + n) for piece in self.pieces if piece.owner == self.player for n in (0, 1)
        ]

    def play(self, move):
        move[0].at += move[1]
        self.player = 1 - self.player

    def outcome(self):
        return next((1 - 2 * piece.owner for piece in self.pieces if piece.at >= 4), None)


class FreeSet:
    """Its set has shrunk, so a copy of it has another order. Whoever takes 33 wins."""

    def __init__(self):
        self.free, self.player = set(range(40)), 0
        for number in set(range(40)) - {2, 7, 16, 33}:
            self.free.remove(number)

    def moves(self):
        return list(self.free)

    def play(self, move):
        self.free.remove(move)
        self.player = 1 - self.player

    def outcome(self):
        return None if 33 in self.free else 2 * self.player - 1


class Races(Game):
    name = "race"

    def start(self):
        return Race()


class FreeSets(Game):
    name = "free-set"

    def start(self):
        return FreeSet()

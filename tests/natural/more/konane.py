"""Konane, Hawaiian checkers: every move is a capture, and who cannot move loses."""

import itertools
import math
from dataclasses import dataclass

import boardgames

N = 6
SQUARES = frozenset(itertools.product(range(N), repeat=2))
DARK = frozenset(sq for sq in SQUARES if sum(sq) % 2 == 0)
OPENINGS = {(0, 0), (N // 2 - 1, N // 2 - 1), (N // 2, N // 2), (N - 1, N - 1)}
COMPASS = {"north": (-1, 0), "east": (0, 1), "south": (1, 0), "west": (0, -1)}


def around(square):
    r, c = square
    return {(r + dr, c + dc) for dr, dc in COMPASS.values()} & SQUARES


def jumps(mine, theirs):
    """Each jump is the tuple of the squares that the stone stands on, all in one line."""
    empty = SQUARES - (mine | theirs)
    for stone in mine:
        for dr, dc in COMPASS.values():
            path = (stone,)
            while True:
                r, c = path[-1]
                over, landing = (r + dr, c + dc), (r + 2 * dr, c + 2 * dc)
                if over not in theirs or landing not in empty:
                    break
                path += (landing,)
                yield path


@dataclass(frozen=True)
class Stones:
    mine: frozenset
    theirs: frozenset
    player: int = 0

    def moves(self):
        holes = SQUARES.difference(self.mine, self.theirs)
        # Each player begins by lifting one stone.
        if not holes:
            return [(square,) for square in OPENINGS]
        if len(holes) == 1:
            (hole,) = holes
            return [(square,) for square in around(hole)]
        return list(jumps(self.mine, self.theirs))

    def play(self, path):
        first, *rest = path
        mine = self.mine - {first}
        if rest:
            mine = mine.union(rest[-1:])
        taken = {((a + c) // 2, (b + d) // 2) for (a, b), (c, d) in itertools.pairwise(path)}
        return Stones(self.theirs - taken, mine, 1 - self.player)

    def outcome(self):
        if len(self.moves()) > 0:
            return None
        return 1 if self.player == 1 else -1


class Freedom(boardgames.Evaluator):
    """Compares how many stones can move."""

    def evaluate(self, state, player):
        a = len({path[0] for path in jumps(state.mine, state.theirs)})
        b = len({path[0] for path in jumps(state.theirs, state.mine)})
        value = math.log((a + 1) / (b + 1))
        return value if player == state.player else -value


class Konane(boardgames.Game):
    """Jump until your opponent cannot."""

    name = "konane"
    player_names = ("Black", "White")

    def start(self):
        return Stones(DARK, SQUARES ^ DARK)

    def evaluator(self):
        return Freedom()

    def format_move(self, state, path):
        return "-".join(f"{chr(97 + c)}{r + 1}" for r, c in path)

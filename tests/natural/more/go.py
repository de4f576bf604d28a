"""Go on 5×5, with simple ko, no suicide and area scoring."""

from collections import Counter, defaultdict
from typing import NamedTuple

from boardgames import Game

SIZE = 5
KOMI = 2
MAX_MOVES = 60  # simple ko alone allows longer cycles
EMPTY, BLACK, WHITE = ".", "b", "w"
PASS = -1

NEIGHBOURS = defaultdict(list)
for _p in range(SIZE * SIZE):
    for _q in range(SIZE * SIZE):
        if abs(_p // SIZE - _q // SIZE) + abs(_p % SIZE - _q % SIZE) == 1:
            NEIGHBOURS[_p].append(_q)


class IllegalMove(Exception):
    pass


def region(board, point):
    """The points joined to `point` in its colour, and how often each other colour borders them."""
    members = set()
    border = Counter()

    def visit(p):
        if board[p] != board[point]:
            border[board[p]] += 1
        elif p not in members:
            members.add(p)
            for q in NEIGHBOURS[p]:
                visit(q)

    visit(point)
    return members, border


class Goban(NamedTuple):
    points: tuple
    ko: int | None = None
    passes: int = 0
    number: int = 0

    @property
    def player(self):
        return self.number % 2

    def play(self, point):
        if point == PASS:
            return Goban(self.points, None, self.passes + 1, self.number + 1)
        if self.points[point] != EMPTY:
            raise IllegalMove("occupied")
        if point == self.ko:
            raise IllegalMove("ko")

        own, enemy = (WHITE, BLACK) if self.player else (BLACK, WHITE)
        board = dict(enumerate(self.points))
        board[point] = own
        captured, last = 0, None

        def lift(p):
            nonlocal captured, last
            board[p] = EMPTY
            captured += 1
            last = p
            for q in NEIGHBOURS[p]:
                if board[q] == enemy:
                    lift(q)

        for q in NEIGHBOURS[point]:
            if board[q] == enemy and EMPTY not in region(board, q)[1]:
                lift(q)

        chain, border = region(board, point)
        if not border[EMPTY]:
            raise IllegalMove(f"suicide at {point}")
        ko = last if captured == len(chain) == border[EMPTY] == 1 else None
        return Goban(tuple(board.values()), ko, 0, self.number + 1)

    def moves(self):
        legal = []
        for point in range(SIZE**2):
            try:
                self.play(point)
            except IllegalMove:
                continue
            else:
                legal.append(point)
        legal.append(PASS)
        return legal

    def outcome(self):
        if self.passes < 2 and self.number < MAX_MOVES:
            return None
        area = Counter(self.points)
        counted = set()
        for point, colour in enumerate(self.points):
            if colour == EMPTY and point not in counted:
                members, border = region(self.points, point)
                counted.update(members)
                if len(border) == 1:
                    area[next(iter(border))] += len(members)
        return area[BLACK] - area[WHITE] - KOMI


class Go(Game):
    """Surround more of the board."""

    name = "go"
    player_names = ("Black", "White")

    def start(self):
        return Goban((EMPTY,) * SIZE**2)

    def format_move(self, state, point):
        return "pass" if point == PASS else f"{'ABCDE'[point % SIZE]}{point // SIZE + 1}"

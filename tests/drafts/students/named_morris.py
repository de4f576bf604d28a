"""Three men's morris in a dict keyed by the names of the points."""

import copy

from boardgames import Game

LINES = [
    "a1 a2 a3",
    "b1 b2 b3",
    "c1 c2 c3",
    "a1 b1 c1",
    "a2 b2 c2",
    "a3 b3 c3",
    "a1 b2 c3",
    "a3 b2 c1",
]
NEIGHBOURS = {}
for line in LINES:
    x, y, z = line.split()
    for p, q in [(x, y), (y, z)]:
        NEIGHBOURS.setdefault(p, []).append(q)
        NEIGHBOURS.setdefault(q, []).append(p)


class Morris:
    def __init__(self):
        self.board = {f + r: " " for f in "abc" for r in "123"}
        self.in_hand = {"X": 3, "O": 3}
        self.current = "X"

    @property
    def player(self):
        return "XO".index(self.current)

    def moves(self):
        if self.in_hand[self.current] > 0:
            return [p for p, v in self.board.items() if v == " "]
        return [
            f"{p}-{q}"
            for p in self.board
            if self.board[p] == self.current
            for q in NEIGHBOURS[p]
            if self.board[q] == " "
        ]

    def play(self, move):
        new = copy.deepcopy(self)
        if "-" in move:
            src, dst = move.split("-")
            new.board[src] = " "
        else:
            dst = move
            new.in_hand[self.current] -= 1
        new.board[dst] = self.current
        new.current = "O" if self.current == "X" else "X"
        return new

    def outcome(self):
        for line in LINES:
            marks = {self.board[p] for p in line.split()}
            if marks == {"X"}:
                return 1
            if marks == {"O"}:
                return -1
        if not self.moves():
            return -1 if self.current == "X" else 1
        return None


class ThreeMensMorris(Game):
    name = "morris3"

    def start(self):
        return Morris()

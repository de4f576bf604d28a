"""Boards as students write them, none with a view. Each is only as much of a game as shows that."""

import copy
import enum
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

AROUND = [(r, c) for r in (-1, 0, 1) for c in (-1, 0, 1) if r or c]


class InPlace:
    player = 0

    def outcome(self):
        return None if self.moves() else 0

    def play(self, move):
        self.make(move)
        self.player = 1 - self.player


class Keypad(InPlace):
    """Index 0 is unused, and 7 8 9 is the top row."""

    def __init__(self):
        self.board = [" "] * 10

    def moves(self):
        return [i for i in range(1, 10) if self.board[i] == " "]

    def make(self, i):
        self.board[i] = "XO"[self.player]

    def __str__(self):
        return "\n-+-+-\n".join("|".join(self.board[i : i + 3]) for i in (7, 4, 1))


class Digits(InPlace):
    def __init__(self):
        self.board = [["1", "2", "3"], ["4", "5", "6"], ["7", "8", "9"]]

    def moves(self):
        return [int(cell) for row in self.board for cell in row if cell.isdigit()]

    def make(self, n):
        self.board[(n - 1) // 3][(n - 1) % 3] = "XO"[self.player]


class FloatFour(InPlace):
    """Row 0 is the bottom."""

    def __init__(self):
        self.board = np.zeros((4, 5))

    def moves(self):
        return list(np.flatnonzero(self.board[3] == 0))

    def make(self, col):
        self.board[np.count_nonzero(self.board[:, col]), col] = self.player + 1


class StackFour(InPlace):
    def __init__(self):
        self.columns = [[] for _ in range(5)]

    def moves(self):
        return [c + 1 for c in range(5) if len(self.columns[c]) < 4]

    def make(self, col):
        self.columns[col - 1].append(("red", "yellow")[self.player])


class FlatFour(InPlace):
    def __init__(self):
        self.cells = [0] * 20

    def moves(self):
        return [c for c in range(5) if not self.cells[c]]

    def make(self, col):
        self.cells[max(i for i in range(col, 20, 5) if not self.cells[i])] = self.player + 1


class Planes(InPlace):
    def __init__(self):
        self.stones = np.zeros((2, 4, 5), bool)

    def moves(self):
        return list(np.argwhere(~self.stones.any(axis=0)))

    def make(self, move):
        self.stones[self.player, move[0], move[1]] = True


class Canonical(InPlace):
    """The mover's stones are always 1, and moves are action numbers."""

    def __init__(self):
        self.board = np.zeros((4, 4), np.int8)

    def moves(self):
        return [int(i) for i in np.flatnonzero(self.board == 0)]

    def make(self, action):
        self.board[action // 4, action % 4] = 1
        self.board = -self.board


class OneBasedXY(InPlace):
    def __init__(self):
        self.rows = ["....."] * 3
        self.history = []
        self.last_move = None

    def moves(self):
        return [[x + 1, y + 1] for y in range(3) for x in range(5) if self.rows[y][x] == "."]

    def make(self, move):
        x, y = move
        self.rows[y - 1] = self.rows[y - 1][: x - 1] + "BW"[self.player] + self.rows[y - 1][x:]
        self.history.append((y - 1, x - 1))
        self.last_move = self.history[-1]


class NamedPawns(InPlace):
    def __init__(self):
        self.pieces = {f + r: c for f in "abcd" for r, c in (("1", "white"), ("5", "black"))}

    def moves(self):
        me, step = (("white", 1), ("black", -1))[self.player]
        return [
            at + to
            for at, colour in self.pieces.items()
            for side in (-1, 0, 1)
            if colour == me
            and (to := chr(ord(at[0]) + side) + str(int(at[1]) + step))[0] in "abcd"
            and to[1] in "12345"
            and self.pieces.get(to) != me
        ]

    def make(self, move):
        self.pieces[move[2:]] = self.pieces.pop(move[:2])


class Piece:
    def __init__(self, colour, row, col):
        self.colour, self.row, self.col, self.has_moved = colour, row, col, False


class King(Piece):
    steps = tuple(AROUND)


class Knight(Piece):
    steps = tuple((r, c) for r in (-2, -1, 1, 2) for c in (-2, -1, 1, 2) if abs(r) != abs(c))


class Step:
    def __init__(self, start, end):
        self.start, self.end = start, end

    def __str__(self):
        return "{}{}>{}{}".format(*self.start, *self.end)


class PieceList(InPlace):
    def __init__(self):
        self.pieces = [
            kind(colour, row, col)
            for colour, row in (("white", 4), ("black", 0))
            for col, kind in ((0, Knight), (2, King), (4, Knight))
        ]

    def moves(self):
        own = [p for p in self.pieces if p.colour == ("white", "black")[self.player]]
        return [
            Step((p.row, p.col), (p.row + r, p.col + c))
            for p in own
            for r, c in p.steps
            if 0 <= p.row + r < 5 and 0 <= p.col + c < 5
            if all((q.row, q.col) != (p.row + r, p.col + c) for q in own)
        ]

    def make(self, move):
        self.pieces = [p for p in self.pieces if (p.row, p.col) != move.end]
        piece = next(p for p in self.pieces if (p.row, p.col) == move.start)
        (piece.row, piece.col), piece.has_moved = move.end, True


class PieceGrid(PieceList):
    def __init__(self):
        self.pieces = PieceList().pieces

    @property
    def pieces(self):
        return [piece for piece in self.squares.flat if piece]

    @pieces.setter
    def pieces(self, pieces):
        self.squares = np.full((5, 5), None)
        for piece in pieces:
            self.squares[piece.row, piece.col] = piece

    def make(self, move):
        super().make(move)
        self.pieces = self.pieces


class Isolation(InPlace):
    def __init__(self):
        self.positions = [(0, 2), (4, 2)]
        self.blocked = set()
        self.scores = (0, 0)

    def moves(self):
        r, c = self.positions[self.player]
        near = [(r + dr, c + dc) for dr, dc in AROUND if 0 <= r + dr < 5 and 0 <= c + dc < 5]
        return [to for to in near if to not in self.blocked and to not in self.positions]

    def make(self, to):
        self.blocked.add(self.positions[self.player])
        self.positions[self.player] = to
        self.scores = (self.scores[1], self.scores[0] + 1)


class Way(enum.Enum):
    UP, DOWN, LEFT, RIGHT = (-1, 0), (1, 0), (0, -1), (0, 1)


class Tron(InPlace):
    def __init__(self):
        self.walls = np.zeros((5, 6), bool)
        self.heads = {0: (1, 1), 1: (3, 4)}

    def target(self, way):
        return tuple(a + b for a, b in zip(self.heads[self.player], way.value, strict=True))

    def moves(self):
        ahead = [(way, *self.target(way)) for way in Way]
        inside = [(way, r, c) for way, r, c in ahead if 0 <= r < 5 and 0 <= c < 6]
        return [
            w for w, r, c in inside if not self.walls[r, c] and (r, c) not in self.heads.values()
        ]

    def make(self, way):
        self.walls[self.heads[self.player]] = True
        self.heads[self.player] = self.target(way)


class Amazons(InPlace):
    """It has over 2,000 moves at the start."""

    def __init__(self):
        self.board = [[0] * 10 for _ in range(10)]
        for r, c in ((0, 3), (0, 6), (3, 0), (3, 9)):
            self.board[r][c], self.board[9 - r][c] = 2, 1

    def reach(self, at, gone):
        for dr, dc in AROUND:
            r, c = at[0] + dr, at[1] + dc
            while 0 <= r < 10 and 0 <= c < 10 and (not self.board[r][c] or (r, c) == gone):
                yield r, c
                r, c = r + dr, c + dc

    def moves(self):
        own = [(r, c) for r in range(10) for c in range(10) if self.board[r][c] == self.player + 1]
        return [(a, b, c) for a in own for b in self.reach(a, None) for c in self.reach(b, a)]

    def make(self, move):
        for (r, c), value in zip(move, (0, self.player + 1, 3), strict=True):
            self.board[r][c] = value


class IndexSets(NamedTuple):
    """Fox and hounds, with squares as numbers and each move as one number."""

    fox_pos: int = 31
    hounds: frozenset = frozenset({0, 2, 4})
    player: int = 0

    def moves(self):
        own, ways = (self.hounds, (1,)) if self.player else ({self.fox_pos}, (1, -1))
        return [
            (at, to)
            for at in sorted(own)
            for down in ways
            for side in (1, -1)
            if 0 <= (to := at + 6 * down + side) < 36 and 0 <= at % 6 + side < 6
            if to != self.fox_pos and to not in self.hounds
        ]

    def play(self, move):
        if self.player:
            return IndexSets(self.fox_pos, self.hounds - {move[0]} | {move[1]}, 0)
        return IndexSets(move[1], self.hounds, 1)

    def outcome(self):
        return None if self.moves() else 0


class Chomp(InPlace):
    def __init__(self):
        self.remaining = {(r, c) for r in range(3) for c in range(5)}

    def moves(self):
        return sorted(self.remaining - {(0, 0)})

    def make(self, move):
        self.remaining = {(r, c) for r, c in self.remaining if r < move[0] or c < move[1]}


class Wild(InPlace):
    """Either player may write either letter."""

    def __init__(self):
        self.grid = np.full((3, 4), "-")

    def moves(self):
        return [
            (r, c, x) for r in range(3) for c in range(4) if self.grid[r, c] == "-" for x in "SO"
        ]

    def make(self, move):
        self.grid[move[:2]] = move[2]


class Library:
    """Another library's game, whose moves are a row and a column in one word."""

    def __init__(self):
        self.players = [object, object]
        self.board = [0] * 12
        self.current_player = 1
        self.width, self.height = 4, 3


@dataclass
class Adapter:
    game: Library

    @property
    def player(self):
        return self.game.current_player - 1

    def moves(self):
        return [f"{i // 4}{i % 4}" for i in range(12) if not self.game.board[i]]

    def play(self, move):
        game = copy.deepcopy(self.game)
        game.board[int(move[0]) * 4 + int(move[1])] = game.current_player
        game.current_player = 3 - game.current_player
        return Adapter(game)

    def outcome(self):
        return None if self.moves() else 0


class Chopsticks(InPlace):
    def __init__(self):
        self.hands = [[1, 1], [1, 1]]

    def moves(self):
        mine, theirs = self.hands[self.player], self.hands[1 - self.player]
        return [(i, j) for i in (0, 1) for j in (0, 1) if mine[i] and theirs[j]]

    def make(self, move):
        theirs = self.hands[1 - self.player]
        theirs[move[1]] = (theirs[move[1]] + self.hands[self.player][move[0]]) % 5


class Nim(InPlace):
    def __init__(self):
        self.heaps = [3, 4, 5]

    def moves(self):
        return [(i, n + 1) for i, heap in enumerate(self.heaps) for n in range(heap)]

    def make(self, move):
        self.heaps[move[0]] -= move[1]


class Boxes(InPlace):
    def __init__(self):
        self.across = [[None] * 3 for _ in range(4)]
        self.down = [[None] * 4 for _ in range(3)]

    def lines(self):
        return [(row, c) for row in self.across + self.down for c in range(len(row))]

    def moves(self):
        return [i for i, (row, c) in enumerate(self.lines()) if row[c] is None]

    def make(self, i):
        row, c = self.lines()[i]
        row[c] = self.player


class Triangle(InPlace):
    """Its 36 cells would make a square, but it prints itself otherwise."""

    def __init__(self):
        self.cells = ["."] * 36

    def moves(self):
        return [i for i, cell in enumerate(self.cells) if cell == "."]

    def make(self, i):
        self.cells[i] = "XO"[self.player]

    def __str__(self):
        starts = [n * (n + 1) // 2 for n in range(9)]
        return "\n".join(
            " " * (7 - n) + " ".join(self.cells[starts[n] : starts[n + 1]]) for n in range(8)
        )


class Pits(InPlace):
    def __init__(self):
        self.board = [[4] * 6, [4] * 6]

    def moves(self):
        return [i for i, seeds in enumerate(self.board[self.player]) if seeds]

    def make(self, pit):
        seeds, self.board[self.player][pit] = self.board[self.player][pit], 0
        for step in range(1, seeds):
            row, column = divmod((self.player * 6 + pit + step) % 12, 6)
            self.board[row][column] += 1


class Cube(InPlace):
    def __init__(self):
        self.board = np.zeros((3, 3, 3), int)

    def moves(self):
        return [tuple(at) for at in np.argwhere(self.board == 0)]

    def make(self, at):
        self.board[at] = self.player + 1


class Ball(InPlace):
    def __init__(self):
        self.men = [[(3, c) for c in range(4)], [(0, c) for c in range(4)]]
        self.shared = (1, 1)

    def moves(self):
        taken = [*self.men[0], *self.men[1], self.shared]
        own = [*self.men[self.player], self.shared]
        steps = [((r, c), (r + dr, c + dc)) for r, c in own for dr, dc in AROUND]
        return [(at, to) for at, to in steps if 0 <= min(to) <= max(to) < 4 and to not in taken]

    def make(self, move):
        if move[0] == self.shared:
            self.shared = move[1]
        else:
            self.men[self.player] = [
                move[1] if at == move[0] else at for at in self.men[self.player]
            ]

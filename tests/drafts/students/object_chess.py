"""A 5x4 chess with kings, rooks and pawns: a class for each piece, and make and undo."""

from enum import Enum

from boardgames import Game

HEIGHT, WIDTH = 5, 4


class Color(Enum):
    WHITE = 0
    BLACK = 1


class Move:
    def __init__(self, start, end, promotion=False):
        self.start = start
        self.end = end
        self.promotion = promotion
        self.captured = None

    def __str__(self):
        def square(pos):
            return chr(ord("a") + pos[1]) + str(HEIGHT - pos[0])

        return square(self.start) + square(self.end) + ("=R" if self.promotion else "")


def on_board(r, c):
    return 0 <= r < HEIGHT and 0 <= c < WIDTH


class Piece:
    letter = "?"

    def __init__(self, color):
        self.color = color

    def targets(self, grid, r, c):
        raise NotImplementedError

    def __repr__(self):
        return self.letter if self.color == Color.WHITE else self.letter.lower()


class King(Piece):
    letter = "K"

    def targets(self, grid, r, c):
        for dr in (-1, 0, 1):
            for dc in (-1, 0, 1):
                if (dr or dc) and on_board(r + dr, c + dc):
                    other = grid[r + dr][c + dc]
                    if other is None or other.color != self.color:
                        yield r + dr, c + dc


class Rook(Piece):
    letter = "R"

    def targets(self, grid, r, c):
        for dr, dc in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            nr, nc = r + dr, c + dc
            while on_board(nr, nc) and grid[nr][nc] is None:
                yield nr, nc
                nr, nc = nr + dr, nc + dc
            if on_board(nr, nc) and grid[nr][nc].color != self.color:
                yield nr, nc


class Pawn(Piece):
    letter = "P"

    def targets(self, grid, r, c):
        nr = r - 1 if self.color == Color.WHITE else r + 1
        if grid[nr][c] is None:
            yield nr, c
        for nc in (c - 1, c + 1):
            if on_board(nr, nc) and grid[nr][nc] and grid[nr][nc].color != self.color:
                yield nr, nc


class Position:
    def __init__(self):
        self.grid = [[None] * WIDTH for _ in range(HEIGHT)]
        self.grid[0][0], self.grid[0][3] = King(Color.BLACK), Rook(Color.BLACK)
        self.grid[4][3], self.grid[4][0] = King(Color.WHITE), Rook(Color.WHITE)
        for c in (0, 1):
            self.grid[1][c] = Pawn(Color.BLACK)
            self.grid[3][c + 2] = Pawn(Color.WHITE)
        self.turn = Color.WHITE
        self.move_count = 0

    @property
    def player(self):
        return self.turn.value

    def pseudo_moves(self, color):
        result = []
        for r, row in enumerate(self.grid):
            for c, piece in enumerate(row):
                if piece is not None and piece.color == color:
                    for end in piece.targets(self.grid, r, c):
                        promotes = isinstance(piece, Pawn) and end[0] in (0, HEIGHT - 1)
                        result.append(Move((r, c), end, promotes))
        return result

    def in_check(self, color):
        enemy = Color.BLACK if color == Color.WHITE else Color.WHITE
        return any(
            isinstance(self.grid[m.end[0]][m.end[1]], King) for m in self.pseudo_moves(enemy)
        )

    def make(self, move):
        (r1, c1), (r2, c2) = move.start, move.end
        move.captured = self.grid[r2][c2]
        self.grid[r2][c2] = Rook(self.turn) if move.promotion else self.grid[r1][c1]
        self.grid[r1][c1] = None

    def undo(self, move):
        (r1, c1), (r2, c2) = move.start, move.end
        self.grid[r1][c1] = Pawn(self.turn) if move.promotion else self.grid[r2][c2]
        self.grid[r2][c2] = move.captured

    def moves(self):
        legal = []
        for move in self.pseudo_moves(self.turn):
            self.make(move)
            if not self.in_check(self.turn):
                legal.append(move)
            self.undo(move)
        return legal

    def play(self, move):
        self.make(move)
        self.turn = Color.BLACK if self.turn == Color.WHITE else Color.WHITE
        self.move_count += 1

    def outcome(self):
        if not self.moves():
            if self.in_check(self.turn):
                return -1 if self.turn == Color.WHITE else 1
            return 0
        return 0 if self.move_count >= 40 else None


class ObjectChess(Game):
    name = "objectchess"

    def start(self):
        return Position()

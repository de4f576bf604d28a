"""Connect Four on a default numpy board, with a winner and a history."""

import numpy as np

from boardgames import Game

ROWS = 6
COLS = 7


class ConnectFour:
    def __init__(self):
        self.board = np.zeros((ROWS, COLS))
        self.player = 0
        self.winner = None
        self.history = []

    def moves(self):
        return [c for c in range(COLS) if self.board[ROWS - 1][c] == 0]

    def next_open_row(self, col):
        for r in range(ROWS):
            if self.board[r][col] == 0:
                return r
        return None

    def play(self, col):
        row = self.next_open_row(col)
        piece = self.player + 1
        self.board[row][col] = piece
        self.history.append(col)
        if self.winning_move(row, col, piece):
            self.winner = self.player
        self.player = (self.player + 1) % 2

    def winning_move(self, row, col, piece):
        for dr, dc in [(0, 1), (1, 0), (1, 1), (1, -1)]:
            count = 1
            for sign in (1, -1):
                r, c = row + sign * dr, col + sign * dc
                while 0 <= r < ROWS and 0 <= c < COLS and self.board[r, c] == piece:
                    count += 1
                    r += sign * dr
                    c += sign * dc
            if count >= 4:
                return True
        return False

    def outcome(self):
        if self.winner is not None:
            return 1 if self.winner == 0 else -1
        if len(self.history) == ROWS * COLS:
            return 0
        return None

    def __str__(self):
        return str(np.flip(self.board, 0))


class FloatFour(Game):
    name = "floatfour"

    def start(self):
        return ConnectFour()

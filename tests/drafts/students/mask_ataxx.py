"""Ataxx on an int8 array, with masks and an evaluator."""

import numpy as np

from boardgames import Evaluator, Game

N = 5
WALL = 9


class Ataxx:
    def __init__(self, board=None, turn=1, quiet=0):
        if board is None:
            board = np.zeros((N, N), dtype=np.int8)
            board[0, 0] = board[-1, -1] = 1
            board[0, -1] = board[-1, 0] = -1
            board[2, 2] = WALL
        self.board = board
        self.turn = turn
        self.quiet = quiet

    @property
    def player(self):
        return 0 if self.turn == 1 else 1

    def moves(self):
        result = []
        for r, c in np.argwhere(self.board == 0):
            near = self.board[max(r - 1, 0) : r + 2, max(c - 1, 0) : c + 2]
            if (near == self.turn).any():
                result.append((r, c))
            for r0, c0 in np.argwhere(self.board == self.turn):
                if max(abs(r - r0), abs(c - c0)) == 2:
                    result.append((r0, c0, r, c))
        return result or ["pass"]

    def play(self, move):
        board = self.board.copy()
        if move == "pass":
            return Ataxx(board, -self.turn, self.quiet + 1)
        r, c = move[-2:]
        if len(move) == 4:
            board[move[0], move[1]] = 0
        board[r, c] = self.turn
        near = board[max(r - 1, 0) : r + 2, max(c - 1, 0) : c + 2]
        near[near == -self.turn] = self.turn
        return Ataxx(board, -self.turn, self.quiet + 1 if len(move) == 4 else 0)

    def outcome(self):
        red, blue = np.sum(self.board == 1), np.sum(self.board == -1)
        if red and blue and 0 in self.board and self.quiet < 10:
            return None
        return np.sign(red - blue)


class Material(Evaluator):
    def evaluate(self, state, player):
        me = 1 if player == 0 else -1
        return (state.board == me).sum() - (state.board == -me).sum()


class MaskAtaxx(Game):
    name = "ataxx"

    def start(self):
        return Ataxx()

    def evaluator(self):
        return Material()

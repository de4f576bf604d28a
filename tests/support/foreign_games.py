"""Small games in the styles of easyAI, aima-python and alpha-zero-general."""

from collections import defaultdict, namedtuple

import numpy as np

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def has_line(cells, mark):
    return any(all(cells[index] == mark for index in line) for line in LINES)


class OldEasyBase:
    @property
    def nopponent(self):
        return 3 - self.nplayer

    @property
    def player(self):
        return self.players[self.nplayer - 1]

    def switch_player(self):
        self.nplayer = self.nopponent

    def possible_moves(self):
        return [index for index in range(9) if not self.board[index]]

    def make_move(self, move):
        self.board[move] = self.nplayer
        self.player.last = move

    def is_over(self):
        self.beaten = has_line(self.board, self.nopponent)
        return self.beaten or not self.possible_moves()


class EasyNoughts(OldEasyBase):
    def __init__(self, players, first=1):
        self.players, self.nplayer, self.board = players, first, [0] * 9
        for player in players:
            player.last = -1

    def scoring(self):
        return -100 if self.beaten else 0


GameState = namedtuple("GameState", "to_move utility board moves")


class AimaNoughts:
    def __init__(self):
        self.initial = GameState("X", 0, {}, list(range(9)))

    def to_move(self, state):
        return state.to_move

    def actions(self, state):
        return state.moves

    def result(self, state, move):
        board, mark = state.board.copy(), state.to_move
        board[move] = mark
        won = has_line([board.get(index) for index in range(9)], mark)
        utility = (1 if mark == "X" else -1) if won else 0
        moves = [other for other in state.moves if other != move]
        return GameState("O" if mark == "X" else "X", utility, board, moves)

    def utility(self, state, player):
        return state.utility if player == "X" else -state.utility

    def terminal_test(self, state):
        return state.utility != 0 or not state.moves


class Marks(defaultdict):
    def __init__(self, to_move):
        self.to_move = to_move

    def __missing__(self, index):
        return "."


class NotebookNoughts:
    initial = Marks("X")

    def actions(self, board):
        return set(range(9)) - set(board)

    def result(self, board, move):
        new = Marks("O" if board.to_move == "X" else "X")
        new.update({**board, move: board.to_move})
        return new

    def utility(self, board, player):
        other = "O" if player == "X" else "X"
        return 1 if has_line(board, player) else 0 if has_line(board, other) else 0.5

    def is_terminal(self, board):
        return len(board) == 9 or self.utility(board, "X") != 0.5


class AimaDice:
    """Each player keeps the roll of a loaded die or takes a sure 2, and the difference counts."""

    initial = ((), None)

    def to_move(self, state):
        return "AB"[len(state[0]) % 2]

    def chances(self, state):
        return [1, 6]

    def probability(self, chance):
        return 0.75 if chance == 1 else 0.25

    def outcome(self, state, chance):
        return state[0], chance

    def actions(self, state):
        return ["keep", "sure"] if self.to_move(state) == "A" else ["keep"]

    def result(self, state, move):
        return (*state[0], state[1] if move == "keep" else 2), None

    def terminal_test(self, state):
        return len(state[0]) == 2

    def utility(self, state, player):
        return (state[0][0] - state[0][1]) * (1 if player == "A" else -1)


class ZeroBoard:
    def __init__(self):
        self.pieces = [[0] * 3 for _ in range(3)]

    def __getitem__(self, index):
        return self.pieces[index]


class ZeroNoughts:
    def getInitBoard(self):
        return np.array(ZeroBoard().pieces)

    def getNextState(self, board, player, action):
        b = ZeroBoard()
        b.pieces = np.copy(board)
        b[int(action / 3)][action % 3] = player
        return b.pieces, -player

    def getValidMoves(self, board, player):
        return np.array([int(board[index // 3][index % 3] == 0) for index in range(9)] + [0])

    def getGameEnded(self, board, player):
        cells = [board[index // 3][index % 3] for index in range(9)]
        if has_line(cells, player):
            return 1
        if has_line(cells, -player):
            return -1
        return 0 if 0 in cells else 1e-4

    def getCanonicalForm(self, board, player):
        return player * board


class ZeroNamesTheWinner(ZeroNoughts):
    def getGameEnded(self, board, player):
        return super().getGameEnded(board, 1)


class ZeroWithoutCanonicalForm(ZeroNoughts):
    def getCanonicalForm(self, board, player):
        return board

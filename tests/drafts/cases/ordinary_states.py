"""Tic-tac-toe from one opening, with its states and moves kept in each way that people write them.

Each game in `SOUND` plays alike, and each in `FAULTY` has one fault.
"""

import copy
import random
from dataclasses import dataclass, field

import numpy as np

from boardgames import Evaluator, Game, hookimpl

OPENING = "XO.O..X.."
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
SOUND, FAULTY = {}, {}


def game(name, table=SOUND, **members):
    def register(cls):
        start = {"start": lambda self: cls(), "name": name, "__module__": __name__}
        table[name] = type("Noughts", (Game,), start | members)
        return cls

    return register


def result(marks):
    for a, b, c in LINES:
        if marks[a] == marks[b] == marks[c] != ".":
            return 1 if marks[a] == "X" else -1
    return None if "." in marks else 0


@game("lists")
class Lists:
    """It plays in place, and its moves are lists."""

    def __init__(self):
        self.rows = [list(OPENING[at : at + 3]) for at in (0, 3, 6)]
        self.player = 0

    def moves(self):
        return [[r, c] for r in range(3) for c in range(3) if self.rows[r][c] == "."]

    def play(self, move):
        self.rows[move[0]][move[1]] = "XO"[self.player]
        self.player = 1 - self.player

    def outcome(self):
        return result([mark for row in self.rows for mark in row])


class Square:
    def __init__(self, index):
        self.index = index

    def __str__(self):
        return f"s{self.index}"


class Slotted:
    __slots__ = ("marks",)


@game("slots")
class Slots(Slotted):
    """Its player is a bool, its moves have no `==`, and `moves` tries each one and undoes it."""

    __slots__ = ("player",)

    def __init__(self):
        self.marks = {at: mark for at, mark in enumerate(OPENING) if mark != "."}
        self.player = False

    def moves(self):
        for at in random.Random(len(self.marks)).sample(list(self.marks), 2):
            self.marks[at] = self.marks.pop(at)
        return [Square(at) for at in range(9) if at not in self.marks]

    def play(self, move):
        self.marks[move.index] = "XO"[self.player]
        self.player = not self.player

    def outcome(self):
        return result([self.marks.get(at, ".") for at in range(9)])


@game("arrays")
@dataclass
class Arrays:
    """Its `==` raises, its moves are rows of an array, and its numbers are numpy's."""

    grid: np.ndarray = field(
        default_factory=lambda: np.array([".XO".index(mark) for mark in OPENING]).reshape(3, 3)
    )

    @property
    def player(self):
        return (self.grid != 0).sum() % 2

    def moves(self):
        return np.argwhere(self.grid == 0)

    def play(self, move):
        grid = self.grid.copy()
        grid[move[0], move[1]] = self.player + 1
        return Arrays(grid)

    def outcome(self):
        score = result([".XO"[cell] for cell in self.grid.flat])
        return None if score is None else np.int8(score)


EMPTY, CROSS, NOUGHT = object(), object(), object()


@game("sentinels", start=lambda self: Sentinels(self))
class Sentinels:
    """It holds its game and a cache, and has `==` but no hash."""

    def __init__(self, game):
        self.game, self.player, self.legal = game, 0, None
        self.cells = [{".": EMPTY, "X": CROSS, "O": NOUGHT}[mark] for mark in OPENING]

    def __eq__(self, other):
        return self.cells == other.cells

    def moves(self):
        if self.legal is None:
            self.legal = [at for at in range(9) if self.cells[at] is EMPTY]
        return self.legal

    def play(self, move):
        self.cells[move] = NOUGHT if self.player else CROSS
        self.player, self.legal = 1 - self.player, None

    def outcome(self):
        return result(["." if c is EMPTY else "X" if c is CROSS else "O" for c in self.cells])


class Node:
    def __init__(self, index, board):
        self.index, self.mark, self.board = index, OPENING[index], board
        self.others = set()

    def __str__(self):
        return f"n{self.index}"


@game("graph")
class Graph:
    """Its moves are its own parts, each of which refers to its column and back to the board."""

    def __init__(self):
        self.nodes, self.player = [Node(at, self) for at in range(9)], 0
        for node in self.nodes:
            node.others.update(self.nodes[node.index % 3 :: 3])

    def moves(self):
        return [node for node in self.nodes if node.mark == "."]

    def play(self, move):
        move.mark = "XO"[self.player]
        self.player = 1 - self.player

    def outcome(self):
        return result([node.mark for node in self.nodes])


START = Lists()
game("global-start", start=lambda self: START)(Lists)


@game("returns-self", FAULTY)
class ReturnsSelf(Lists):
    def play(self, move):
        Lists.play(self, move)
        return self


@game("shallow", FAULTY)
class Shallow(Lists):
    def play(self, move):
        new = copy.copy(self)
        new.rows = list(self.rows)
        Lists.play(new, move)
        return new


@game("no-return", FAULTY)
class NoReturn(Lists):
    def play(self, move):
        Lists.play(copy.deepcopy(self), move)


@game("no-undo", FAULTY)
class NoUndo(Lists):
    def moves(self):
        self.rows[0][0] = "O"
        return Lists.moves(self)


@game("class-board", FAULTY)
class ClassBoard(Lists):
    rows, player = Lists().rows, 0

    def __init__(self):
        pass


@game("class-board-copied", FAULTY)
class ClassBoardCopied(ClassBoard):
    rows = Lists().rows

    def play(self, move):
        new = copy.deepcopy(self)
        Lists.play(new, move)
        return new


PLAYED = []


@game("global-list", FAULTY)
class GlobalList(Lists):
    def play(self, move):
        PLAYED.append(move)
        Lists.play(self, move)


FIRST, SECOND = {"mark": "X"}, {"mark": "O"}


@game("is-on-dicts", FAULTY)
class IsOnDicts(Lists):
    def __init__(self):
        Lists.__init__(self)
        self.turn = FIRST

    def play(self, move):
        self.rows[move[0]][move[1]] = self.turn["mark"]
        self.turn, self.player = (SECOND, 1) if self.turn is FIRST else (FIRST, 0)


@game("numpy-dice", FAULTY)
class NumpyDice(Lists):
    def play(self, move):
        Lists.play(self, move)
        self.player = np.random.randint(2)


@game("trying-hook", FAULTY)
class TryingHook(Lists):
    def priority(self, move):
        self.play(move)
        return 0


class Trying(Evaluator):
    def evaluate(self, state, player):
        state.play(state.moves()[0])
        return 0


game("trying-evaluator", FAULTY, evaluator=lambda self: Trying())(Lists)


@hookimpl
def boardgames_games():
    return [*SOUND.values(), *FAULTY.values()]

"""Functions of two ints that use numpy, copies and tested lists, for `test_arrays.py`.

A name's first word says what must happen. A `same_` case compiles and gives Python's answer. A
`left_` case compiles, and leaves a call to Python. A `refused_` case does not compile. The
docstring of those two kinds is a part of the remedy, which must name the line with "# here".
"""

import copy
import enum
import functools

import numpy as np

from boardgames.compiler.hashes.positions import position_hash
from boardgames.inspection.successor import successor

BOARD = np.array([[1, -2, 0], [0, 5, 1], [2, 2, -1]])
LINE = np.array([0, 100, -3, 100], np.int8)
MIXED = (BOARD, LINE, np.asfortranarray(BOARD) > 0)
ZEROS = np.array([0.0, -0.0, -1.0])
LETTERS = np.array([["x", " "], [" ", "o"]])


class Piece(enum.IntEnum):
    X = 1


class Side(enum.IntFlag):
    LEFT = 1


class Weight(float, enum.Enum):
    ONE = 1.0


def same_views_and_copies(a, b):
    board = np.copy(BOARD)
    row, kept = board[a], board.copy()
    row[b] = 9
    board[:, 0] += 1
    board[0] = board[0, ::-1]
    return board, kept


def same_masks_and_lists_of_indexes(a, b):
    board = np.zeros((3, 3), np.int8)
    board[BOARD > a] = b
    return board[[a, 0], [1, b]]


def same_searches(a, b):
    mask = a < BOARD
    return np.argwhere(mask), np.nonzero(mask), list(zip(*np.where(mask), strict=True))


def same_tests_and_sums(a, b):
    row = BOARD[a]
    sums = np.sum(BOARD, axis=b % 2), np.sum([1] * a)
    return np.all(row), np.any(row), np.count_nonzero(row), sums


def same_rearranged(a, b):
    return np.diag(BOARD, a), np.trace(BOARD, b), np.flip(BOARD, b % 2), np.rot90(BOARD, a)


def same_wrapping_and_promotion(a, b):
    return LINE * a + Piece.X, np.where(LINE, LINE, 0.5), np.array([a > 0, b, 0.5])


def same_joined(a, b):
    tiles = BOARD[a][: b % 3]
    return np.pad(tiles, (0, 3 - len(tiles))), np.concatenate([tiles, np.zeros(1)])


def same_convolved_and_deleted(a, b):
    return np.convolve(LINE, (1, a), "valid"), np.delete(LINE, b)


def same_scalars(a, b):
    largest = np.uint64(2**63 - 1) + np.uint64(b % 2)
    tests = largest == np.int64(2**63 - 1), np.int64(a) == "x", BOARD.dtype == int
    return np.int8(a) + Piece.X, np.int64(a) | Side.LEFT, tests


def same_loops_over_a_union(a, b):
    array = MIXED[a]
    return list(array), array.flat[b], array.ravel()


def same_aliases_and_single_numbers(a, b):
    line = LINE.copy()
    np.int8(line)[a] = np.where(b, 7, 8)
    return line, np.array_equal(line, LINE if b else None)


def same_dtypes_of_mixed_arguments(a, b):
    return np.clip(LINE > a, 0, np.int8(b)), LINE.astype(None)


def same_caught_errors(a, b):
    try:
        return BOARD[a + b, 0] + BOARD[0, :b] + BOARD[0]
    except IndexError:
        return 1
    except ValueError:
        return 2


class Counter:
    def __init__(self):
        self.count = 0

    @functools.cached_property
    def first_count(self):
        return self.count

    def steps(self, limit):
        return [self.first_count for _ in range(limit)]

    def add(self):
        self.count += 1


def same_cache_in_a_tested_list(a, b):
    counter = Counter()
    if counter.steps(a):
        counter.add()
    return counter.first_count


def left_crossing_lines(a, b):
    """use a copy()"""
    board = BOARD.copy()
    board[1] = board[:, 2]  # here
    return board


def left_list_of_own_rows(a, b):
    """use a copy()"""
    board = BOARD.copy()
    board[:2] = [board[1], board[0]]  # here
    return board


def left_zeros_of_both_signs(a, b):
    """use an array of ints"""
    return ZEROS[a:].max()  # here


def left_bad_index_with_no_result(a, b):
    """test them first"""
    try:
        return BOARD[a + 5, []]  # here
    except IndexError:
        return None


def left_number_among_arrays(a, b):
    """put it in a list"""
    return np.concatenate((LINE, a), axis=None)  # here


def left_int_rounded_twice(a, b):
    """outgrew"""
    return np.float32(np.int64(2**60 + 2**36 + 1 + a))  # here


def refused_mask_of_no_axes(a, b):
    """index must be"""
    return np.array(a)[np.array(b > 0)]  # here


def refused_array_that_may_not_copy(a, b):
    """use asarray()"""
    return np.array([a, b], copy=False)  # here


def refused_single_precision_quotient(a, b):
    """use float64"""
    return np.float32(a) // 3  # here


def refused_strings(a, b):
    """use a list of lists"""
    return [column for column in range(2) if LETTERS[a, column] == " "]  # here


def refused_float_enum(a, b):
    """only of numbers"""
    return BOARD[a] == Weight.ONE  # here


def refused_generator_of_rows(a, b):
    """use list()"""
    return np.stack(row for row in BOARD)  # here


def refused_copy_of_a_method(a, b):
    """store a name"""
    return copy.deepcopy([Counter().add])  # here


class InPlace:
    def __init__(self):
        self.board, self.player = np.asfortranarray(BOARD), 0
        self.board.flags.writeable = False
        self.piles = [[0]] * 2

    def moves(self):
        return [0, 1]

    def play(self, move):
        self.board[move, self.player] = 7
        self.piles[0].append(move)
        self.player = 1 - self.player


def played(state, a, b):
    after = successor(state, a)
    return after, state, position_hash(b, after)

"""Ways to write `moves` that a sampling version could get wrong."""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from boardgames.compiler.primitives import mix
from boardgames.search.mcts.move_sample import Sample
from both_ways import Starting, compare, load_module
from drawing import draws, new_nest_table

CELLS = range(24)
FORCED = {5: [1]}
SHORT_ROWS = ((1, 2, 3), (4, 5), (6, 7, 8, 9, 10, 11), (12,))


def is_open(cell):
    while cell > 4:
        cell -= 5
    return cell != 2


class Base(NamedTuple):
    player: int = 0


class NoneOrMoves(Base):
    def forced(self):
        return [0] if self.player else None

    def moves(self):
        forced = self.forced() or FORCED.get(self.player) or (self.player > 0 and [3])
        return forced or self.forced() or FORCED.get(7) or [x for x in CELLS if is_open(x)]


class OneChangingBoard(Base):
    def trials(self):
        board = [0] * 24
        for cell in CELLS:
            board[cell] = 1
            yield cell, board
            board[cell] = 0

    def moves(self):
        return [cell for cell, board in self.trials() if not any(board[::3])]


class ExceptionAsBreak(Base):
    def moves(self):
        legal = []
        for row in range(6):
            try:
                for column in range(6):
                    legal.append(row * 10 + column + 0 // (column - row))
            except ZeroDivisionError:
                pass
        return legal


class AllOrNothing(Base):
    def moves(self):
        legal = [100 + cell for cell in CELLS]
        for row in SHORT_ROWS:
            try:
                legal += [row[column] for column in range(3)]
            except IndexError:
                continue
        return legal


class PartlyExtended(Base):
    def ray(self):
        for column in range(9):
            yield 100 + SHORT_ROWS[0][column]

    def moves(self):
        legal = [cell for cell in CELLS if is_open(cell)]
        try:
            legal.extend(self.ray())
        except IndexError:
            return legal
        return legal


class CleaningUp(Base):
    def moves(self):
        legal = []
        for cell in CELLS:
            try:
                legal.append(cell)
            finally:
                _ = cell
        return legal


class SortedNames(Base):
    def names(self):
        return {"abcd"[cell // 6] + str(cell % 6) for cell in CELLS}

    def moves(self):
        if self.player:
            return [str(cell) for cell in CELLS]
        return sorted(name for name in self.names() if name != "a1")


class SortedCostlyNames(SortedNames):
    def moves(self):
        return sorted(name for name in self.names() if is_open(ord(name[1])))


class HelperInVariable(Base):
    def evens(self):
        return [cell for cell in CELLS if cell % 2 == 0]

    def odds(self):
        return [cell for cell in CELLS if cell % 2]

    def moves(self):
        helper = self.evens if self.player else self.odds
        return helper()


class Rook(NamedTuple):
    def targets(self):
        return [cell for cell in CELLS if cell % 6 == 0 or cell < 6]


class Bishop(NamedTuple):
    def targets(self):
        return [cell for cell in CELLS if cell % 7 != 0]


class HelperOfEitherClass(Base):
    def moves(self):
        piece = Rook() if self.player else Bishop()
        return piece.targets()


class Bits(NamedTuple):
    word: int

    def __iter__(self):
        return (bit for bit in CELLS if self.word >> bit & 1)


class OwnIterator(Base):
    def moves(self):
        return [*Bits(0b1011), *[bit + 30 for bit in Bits(0xFFFF0)]]


class AddedArrays(Base):
    def cells(self):
        return np.array([cell for cell in CELLS if is_open(cell)])

    def offset(self):
        return self.player + 100

    def moves(self):
        return self.cells() + self.offset()


class CarriedWalrus(Base):
    def moves(self):
        return [cell for cell in CELLS if (cell % 3 == 0 and (last := cell) < 0) or last % 2]


class ChainedWalrus(Base):
    def moves(self):
        return [cell for cell in CELLS if cell % 3 < 1 < (last := cell + 2) < 0 or last % 2]


class SortedAfterDeduplicating(Base):
    def moves(self):
        seen = set()
        cells = tuple(CELLS)
        return sorted(x for x in cells if is_open(x) and not (x // 2 in seen or seen.add(x // 2)))


class EqualToList(Base):
    def moves(self):
        legal = tuple(cell for cell in CELLS if cell > 50)
        return [0] if legal == [] else [cell + 1 for cell in CELLS]


STYLES = [
    *(NoneOrMoves, OneChangingBoard, ExceptionAsBreak, AllOrNothing, PartlyExtended, CleaningUp),
    *(SortedNames, SortedCostlyNames, HelperInVariable, HelperOfEitherClass, OwnIterator),
    *(AddedArrays, CarriedWalrus, ChainedWalrus, SortedAfterDeduplicating, EqualToList),
]


def drawn(state, seed, player):
    return draws(type(state)(player), seed, 1, 300)


@pytest.mark.parametrize("style", STYLES)
def test_the_legal_moves_and_no_others_are_drawn_compiled_or_not(style):
    assert set(draws(style(), 1, 1, 1000)) == set(style().moves())
    assert not any(compare(drawn, [(1, 0), (2, 1)], Starting(style())))


def test_a_seed_repeats_whatever_the_order_of_a_sorted_set():
    program = (
        f"from drawing import draws; from {Path(__file__).stem} import *;"
        "print(draws(SortedNames(), 1, 1, 30), draws(SortedCostlyNames(), 1, 1, 30))"
    )
    paths = os.pathsep.join([str(Path(__file__).parent), *sys.path])
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", program],
            env=os.environ | {"PYTHONHASHSEED": seed, "PYTHONPATH": paths},
        )
        for seed in "12"
    }
    assert len(outputs) == 1


def test_the_authors_stop_iteration_is_not_disguised():
    class Stopping(Base):
        def moves(self):
            return [next(iter(range(cell))) for cell in CELLS]

    with pytest.raises(StopIteration):
        draws(Stopping(), 1, 1, 1)


def test_an_annotation_need_not_exist_at_run_time(tmp_path):
    (path := tmp_path / "annotated.py").write_text(
        "from __future__ import annotations\n"
        "class State:\n"
        "    def moves(self):\n"
        "        def fits(cell: Missing): return cell == 7\n"
        "        return [cell for cell in range(24) if fits(cell)]\n"
    )
    assert draws(load_module(path).State(), 1, 1, 2) == [7, 7]


def test_a_filter_on_an_outer_loop_does_not_multiply_the_work(monkeypatch):
    """Were all 144³ slots tried, a move would take thousands of times as long as all the moves."""

    class ThreeLevels(Base):
        def moves(self):
            cells = range(144)
            return [
                (a, b, c)
                for a in cells
                if a == 70
                for b in cells
                if b > 140
                for c in cells
                if c > 140
            ]

    numbers, bits = [], Sample._random_bits
    monkeypatch.setattr(Sample, "_random_bits", lambda self: numbers.append(0) or bits(self))
    table = new_nest_table()
    for number in range(100):
        Sample(table, mix(number), 1, 0).chosen(ThreeLevels(), None)
    assert len(numbers) < 100 * 144

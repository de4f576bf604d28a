"""Kayles: bowl down one pin or two neighbours. Whoever fells the last pin wins."""

import functools
import itertools as it
import operator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from boardgames import Evaluator, Game, option

Rows: TypeAlias = tuple[int, ...]
Throw: TypeAlias = tuple[int, int, int]
"""The length of a row, and the lengths of the two rows that are left of it."""

nim_sum = functools.partial(functools.reduce, operator.xor)


def splits(length: int) -> list[tuple[int, int]]:
    return [
        (left, length - felled - left)
        for felled in (1, 2)
        if felled <= length
        for left in range((length - felled) // 2 + 1)
    ]


@functools.cache
def grundy(length: int) -> int:
    reachable = {grundy(left) ^ grundy(right) for left, right in splits(length)}
    return next(it.dropwhile(lambda n: n in reachable, it.count()))


def without(rows: Rows, length: int) -> Rows:
    match rows:
        case (head, *tail) if head == length:
            return tuple(tail)
        case (head, *tail):
            return (head, *without(tuple(tail), length))
    raise ValueError(f"no row of {length}")


class Alley(NamedTuple):
    rows: Rows
    """Longest first, as only the lengths matter."""
    player: int

    def moves(self) -> tuple[Throw, ...]:
        lengths = (length for length, _ in it.groupby(self.rows))
        return tuple(it.chain.from_iterable([(n, *parts) for parts in splits(n)] for n in lengths))

    def play(self, throw: Throw) -> "Alley":
        length, *parts = throw
        rows = it.chain(without(self.rows, length), filter(bool, parts))
        return Alley(tuple(sorted(rows, reverse=True)), int(not self.player))

    def outcome(self) -> int | None:
        return None if self.rows else 2 * self.player - 1

    def priority(self, throw: Throw) -> int:
        return -nim_sum(map(grundy, self.play(throw).rows), 0)


class Nimbers(Evaluator[Alley]):
    """Knows the winner from the Sprague–Grundy theorem, and likes to win soon."""

    def evaluate(self, state: Alley, player: int) -> float:
        mover_wins = nim_sum((grundy(n) for n in state.rows), 0) != 0
        sign = 1 if mover_wins == (state.player == player) else -1
        return sign * (1 + 1 / (1 + sum(state.rows)))


@dataclass(frozen=True)
class Kayles(Game[Alley, Throw]):
    """Fell the last pin."""

    pins: int = option(24, "Pins in the row.")
    name = "kayles"

    def start(self) -> Alley:
        return Alley((self.pins,), 0)

    def evaluator(self) -> Nimbers:
        return Nimbers()

"""How often each position has occurred, in the game so far and on a search's way down."""

import ctypes
import functools
from collections.abc import Sequence
from typing import Any

from boardgames.compiler.hashing import compared_names, has_uncompared_fields
from boardgames.compiler.primitives import Words, digest, of_class, parts, shared_struct, wrap
from boardgames.core.course import ENDLESS_PLIES
from boardgames.core.state import State, key

_LONGEST_WAY = 2 * ENDLESS_PLIES
"""A way down a search's tree, and then a playout."""


def position_code(state: State[Any]) -> int:
    """A hash that equal positions share."""
    value = key(state)
    if not of_class(has_uncompared_fields, value):
        return digest(0, value)
    code = 0
    for name in parts(of_class(compared_names, value)):
        code = digest(code, getattr(value, name))
    return code


_known_code = functools.lru_cache(2 * ENDLESS_PLIES, typed=True)(position_code)


@shared_struct
class Trail(ctypes.Structure):
    """Steps are taken back latest first, so a count of 0 can mark a free slot."""

    counts: Words
    """A hash table of pairs: a position's code, and its count."""
    counts_mask: int
    steps: Words
    """Pairs: the slot that a step raised, and by how much."""
    step_count: int
    trail_code: int
    """A hash of all the counts."""

    def slot_of(self, code: int) -> int:
        slot = (code & self.counts_mask) * 2
        while self.counts[slot + 1] != 0 and self.counts[slot] != code:
            slot = (slot + 2) & (self.counts_mask * 2)
        return slot

    def occurrences(self, code: int) -> int:
        count: int = self.counts[self.slot_of(code) + 1]
        return count

    def count(self, slot: int, code: int, amount: int) -> None:
        self.counts[slot] = code
        self.counts[slot + 1] += amount
        self.trail_code = wrap(self.trail_code + code * amount)

    def step(self, code: int, amount: int) -> None:
        slot = self.slot_of(code)
        self.count(slot, code, amount)
        self.steps[2 * self.step_count] = slot
        self.steps[2 * self.step_count + 1] = amount
        self.step_count += 1

    def rewind(self, steps: int) -> None:
        while self.step_count > steps:
            self.step_count -= 1
            slot = self.steps[2 * self.step_count]
            self.count(slot, self.counts[slot], -self.steps[2 * self.step_count + 1])

    def share_trail(self, other: "Trail") -> None:
        """For a search that runs between two of the other's, and takes its own steps back."""
        other.rewind(0)
        self.counts, self.counts_mask, self.steps = other.counts, other.counts_mask, other.steps

    def comes_back(self, state: State[Any], ply: int, repetitions: int, exactly: bool) -> bool:
        """Takes the step to `ply`, and tells whether the game is drawn there.

        Without dice, whoever gains by going round once gains by going round again. So unless it
        counts `exactly`, the first return to a position of this way down is already the draw.
        """
        self.rewind(max(ply - 1, 0))
        if ply == 0:
            return False
        code = position_code(state)
        drawn = self.occurrences(code) + 1 >= repetitions
        self.step(code, 1 if exactly else repetitions)
        return drawn


def lay_trail(trail: Trail, history: Sequence[Any], root: Any, root_counts: int = 1) -> None:
    """Starts the trail at `root`, whose present occurrence counts that many times."""
    slots = 1 << (2 * (len(history) + _LONGEST_WAY)).bit_length()
    trail.counts, trail.steps = _zeros(2 * slots), _zeros(2 * _LONGEST_WAY)
    trail.counts_mask = slots - 1
    trail.step_count = trail.trail_code = 0
    for state, amount in [*((it, 1) for it in history), (root, root_counts)]:
        code = _known_code(state)
        trail.count(trail.slot_of(code), code, amount)


def _zeros(count: int) -> Any:
    return (ctypes.c_int64 * count)()

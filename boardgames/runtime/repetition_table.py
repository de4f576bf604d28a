"""Counts how often each position has occurred, in the game so far and on the search path."""

import contextlib
import ctypes
from collections.abc import Hashable, Sequence
from functools import cached_property

from boardgames.compiler.hashes.constant_names import random_hash
from boardgames.compiler.hashes.equality import NoEqualityHashError, equality_hash
from boardgames.compiler.hashes.positions import position_hash
from boardgames.compiler.primitives import Words, running_compiled, shared_struct, wrap
from boardgames.core.history import MAX_GAME_PLIES
from boardgames.core.state import CHANCE, AnyState
from boardgames.inspection.value_keys import value_key
from boardgames.runtime.memory import zeros
from boardgames.runtime.traits import Traits

_MAX_PATH = 2 * MAX_GAME_PLIES
"""Enough for a path down a search tree, followed by a playout."""
_MAX_CACHED_CODES = 50_000
_SLOT, _AMOUNT, _ROLLED_AT = range(3)
_STEP_WORDS = 3


@shared_struct
class RepetitionTable(ctypes.Structure):
    """A hash table with an undo log. Steps are undone latest first, so 0 can mark a free slot."""

    counts: Words
    """Pairs of a position's code and its count, with linear probing."""
    counts_mask: int
    steps: Words
    """The undo log: a slot, the amount by which its count was raised, and `rolled_at` before."""
    step_count: int
    counts_hash: int
    """A hash of all the counts."""
    rolled_at: int
    """Where a roll starts the count again: the ply of the path's latest one, or 0."""

    @cached_property
    def _codes(self) -> "_InterpretedCodes":
        return _InterpretedCodes()

    def position_code(self, state: AnyState, traits: Traits) -> int:
        """A number that two positions share if and only if one is a repetition of the other."""
        if traits.adjudicated:
            return position_hash(self.rolled_at, state)
        if running_compiled():
            return equality_hash(0, state)
        return self._codes.position_code(state, self)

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
        self.counts_hash = wrap(self.counts_hash + code * amount)

    def step(self, code: int, amount: int) -> None:
        slot = self.slot_of(code)
        self.count(slot, code, amount)
        step = _STEP_WORDS * self.step_count
        self.steps[step + _SLOT], self.steps[step + _AMOUNT] = slot, amount
        self.steps[step + _ROLLED_AT] = self.rolled_at
        self.step_count += 1

    def rewind(self, steps: int) -> None:
        """Undo all but the first `steps` steps."""
        while self.step_count > steps:
            self.step_count -= 1
            step = _STEP_WORDS * self.step_count
            slot, self.rolled_at = self.steps[step + _SLOT], self.steps[step + _ROLLED_AT]
            self.count(slot, self.counts[slot], -self.steps[step + _AMOUNT])

    def share_repetitions(self, other: "RepetitionTable") -> None:
        """Use the other's table, which is idle meanwhile. Call `rewind(0)` when done."""
        other.rewind(0)
        self.counts, self.counts_mask, self.steps = other.counts, other.counts_mask, other.steps
        self._codes = other._codes

    def would_draw(self, state: AnyState, traits: Traits) -> bool:
        """Whether a move from the end of the path to `state` draws the game."""
        return self.occurrences(self.position_code(state, traits)) + 1 >= traits.repetitions

    def enter_position(self, state: AnyState, ply: int, traits: Traits, exactly: bool) -> bool:
        """Record that the search is in `state` at `ply`, and return whether that draws the game.

        Without dice, whoever gains by one repetition gains by the next one too. So unless it counts
        `exactly`, the first return to a position of the search path is already a draw.
        """
        self.rewind(max(ply - 1, 0))
        if ply == 0:
            return False
        code = self.position_code(state, traits)
        drawn = self.occurrences(code) + 1 >= traits.repetitions
        self.step(code, 1 if exactly else traits.repetitions)
        if traits.adjudicated and state.player == CHANCE:
            self.rolled_at = ply
        return drawn


def start_repetition_table(
    table: RepetitionTable,
    history: Sequence[AnyState],
    root: AnyState,
    root_count: int,
    traits: Traits,
) -> None:
    """Fill a new table with the game's earlier positions, and `root_count` times with the root."""
    slots = 1 << (2 * (len(history) + _MAX_PATH)).bit_length()
    table.counts, table.steps = zeros(2 * slots), zeros(_STEP_WORDS * _MAX_PATH)
    table.counts_mask = slots - 1
    table.step_count = table.counts_hash = table.rolled_at = 0
    for state, amount in [(root, root_count), *((earlier, 1) for earlier in reversed(history))]:
        if traits.adjudicated and state.player == CHANCE:
            break
        code = table.position_code(state, traits)
        table.count(table.slot_of(code), code, amount)


class _InterpretedCodes:
    """Position codes for interpreted searches, which can use the states' own `==`."""

    def __init__(self) -> None:
        self._hashed: dict[AnyState, int] = {}
        self._compared: list[tuple[Hashable, int]] = []
        """The `value_key` of each state in the table that has no equality hash, with its code."""

    def position_code(self, state: AnyState, table: RepetitionTable) -> int:
        """The code that compiled code would use if there is one, and otherwise a random one."""
        with contextlib.suppress(NoEqualityHashError):
            return self._cached_hash(state)
        key = value_key(state)
        self._compared = [pair for pair in self._compared if table.occurrences(pair[1])]
        for other, code in self._compared:
            if other == key:
                return code
        self._compared.append((key, code := random_hash()))
        return code

    def _cached_hash(self, state: AnyState) -> int:
        if len(self._hashed) >= _MAX_CACHED_CODES:
            self._hashed.clear()
        try:
            code = self._hashed.get(state)
        except (TypeError, ValueError):  # It is unhashable, or its `==` compares arrays.
            return equality_hash(0, state)
        return self._hashed.setdefault(state, equality_hash(0, state)) if code is None else code

"""The search context: the memory that one thread of a kernel shares with Python.

A kernel returns only an integer. Its counters, tables, best line and stop flag are in its context,
a ctypes structure that machine code and Python can both read and write.
"""

from typing import TypeVar

from boardgames.compiler.primitives import Words, shared_struct, wrap
from boardgames.core.state import MoveT, State
from boardgames.errors import RulesError
from boardgames.runtime.memory import zeros
from boardgames.runtime.repetition_table import RepetitionTable

_Context = TypeVar("_Context", bound="SearchContext")

UNLIMITED = (1 << 63) - 1
MAX_PLY = 1500
MAX_PV_LENGTH = 64
"""A principal variation (PV), or best line, is cut off after this many plies."""
HISTORY_SIZE = 1 << 12
FEW_MOVES = 16
"""A loop over this many moves ends too soon to be worth a test of the stop flag."""
MAX_LEGAL_MOVES = 100_000
"""A position with more moves than this is assumed to have a generator that never ends."""

ON_ESTIMATE = 1
"""A value rests on an estimate at the horizon."""
ON_PATH = 2
"""A value rests on a draw by repetition, which another path to the position may not have."""


def check_move_count(move_index: int) -> None:
    if move_index >= MAX_LEGAL_MOVES:
        raise RulesError("moves() or candidates() gives moves without end")


def checked_moves(state: State[MoveT]) -> list[MoveT]:
    """The legal moves as a list. Raises a `RulesError` if there are none, or no end to them."""
    moves: list[MoveT] = []
    for move in state.moves():
        check_move_count(len(moves))
        moves.append(move)
    if len(moves) == 0:
        raise RulesError("an unfinished game has no moves")
    return moves


@shared_struct
class KernelContext(RepetitionTable):
    """What every kernel needs. Some field must keep changing, or `supervisor` reports a hang."""

    stop: bool
    """Any thread may set this. The kernel then returns soon, and its value is meaningless."""
    needed_scale: int
    """If not 0, the kernel stopped since it needs a scale of expectations for this score."""
    nodes: int
    node_limit: int

    def request_scale(self, score: int) -> None:
        self.needed_scale = wrap(abs(score))
        self.stop = True

    def visit(self) -> bool:
        """Count a node. Returns False instead if the search must stop."""
        if self.nodes >= self.node_limit:
            self.stop = True
        if self.stop:
            return False
        self.nodes += 1
        return True

    def should_skip(self, move_index: int) -> bool:
        """Whether the search has stopped, which is not checked for the first few moves."""
        if move_index < FEW_MOVES:
            return False
        check_move_count(move_index)
        return self.stop


@shared_struct
class TableContext(KernelContext):
    """The fields for using a transposition table."""

    table: Words
    table_mask: int
    """Takes the index of a bucket from a hash, in a table of the first size."""
    table_limit: int
    table_growth: Words
    """How many words the table has grown by, and how many entries it has. Threads share this."""
    split_words: int
    """How far the latest doubling has got. It is a field to show that the kernel does not hang."""
    age: int


@shared_struct
class SearchContext(TableContext):
    """The context of minimax, alpha-beta and PVS."""

    max_cutoffs: int
    min_cutoffs: int
    root_player: int
    extend: int
    """Whether forced moves are searched past the horizon."""
    inexact: int
    """What the value just returned rests on: `ON_ESTIMATE`, `ON_PATH`, both or neither."""
    point: int
    """A point of the final score on the scale of expectations. 0 while no dice are averaged."""
    point_worth: int
    """A point of the final score in the evaluator's units."""
    estimate_limit: int
    salt: int
    """Mixed into the table's keys, as entries hold only for one root player, scale and history."""
    horizon_bound: int
    """If not 0, the horizon is worth the root player's best (1) or worst (-1) possible score."""
    root_seed: int
    """If not 0, seeds the order of the root's moves."""
    tie_margin: int
    """If not 0, the choice among root moves that are less than this apart is random."""
    use_deeper_entries: int
    """Whether table entries from deeper searches may stand in for shallower ones."""
    history: Words
    """The history heuristic's credit for each move; see `move_ordering`."""
    pv_table: Words
    """A row for each ply: the best line's length, then each move's index among the legal moves."""

    def count_cutoff(self, player: int) -> None:
        if player == self.root_player:
            self.max_cutoffs += 1
        else:
            self.min_cutoffs += 1

    def clear_pv(self, ply: int) -> None:
        if ply <= MAX_PV_LENGTH:
            self.pv_table[ply * (MAX_PV_LENGTH + 1)] = 0

    def update_pv(self, ply: int, move_index: int) -> None:
        """Set the best line at `ply` to this move, followed by the best line one ply deeper."""
        if ply < MAX_PV_LENGTH:
            lines = self.pv_table
            row = ply * (MAX_PV_LENGTH + 1)
            below = row + MAX_PV_LENGTH + 1
            lines[row] = lines[below] + 1
            lines[row + 1] = move_index
            for step in range(1, lines[below] + 1):
                lines[row + 1 + step] = lines[below + step]

    def pv_indexes(self, ply: int) -> list[int]:
        row = ply * (MAX_PV_LENGTH + 1)
        return [self.pv_table[row + 1 + step] for step in range(self.pv_table[row])]


def new_search_context() -> SearchContext:
    return new_context_of(SearchContext)


def new_context_of(context_class: type[_Context]) -> _Context:
    history, pv_table = zeros(HISTORY_SIZE), zeros((MAX_PV_LENGTH + 1) ** 2)
    return context_class(node_limit=UNLIMITED, history=history, pv_table=pv_table)

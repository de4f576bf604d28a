"""Opening books: solved positions, each with its exact score and one best move."""

import contextlib
import logging
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Self

from boardgames.compiler.hashes.constant_names import register_game
from boardgames.core.game import Game, describe_game
from boardgames.core.options import option_values
from boardgames.core.state import CHANCE, MAX_SCORE, AnyState, MoveT, StateT, canonical_key, side_of
from boardgames.errors import InputError, prefix_errors, quoted
from boardgames.inspection.start import start_position
from boardgames.inspection.successor import successor
from boardgames.notation.migrations import parse_version_1_move, stable_names
from boardgames.runtime.shared_property import shared_property
from boardgames.solver.proof.tables import key_hashes
from boardgames.solver.solution import UNKNOWN, Solution
from boardgames.solver.solver import Solver

# Most commands open no book, so the file format and the fingerprint are imported on first use.
if TYPE_CHECKING:
    from boardgames.solver.rules_fingerprint import RulesFingerprint

_log = logging.getLogger(__name__)
_shipped: dict[object, "Book[Any, Any]"] = {}


class OtherRulesError(InputError):
    """The book was made under other rules than the game has now."""


class _Entry(NamedTuple):
    line: str
    move: str
    score: int
    child_hashes: tuple[int, int]
    """The hashes of the position after the move. A mirror image finds its matching move by them."""


class Book(Generic[StateT, MoveT]):
    """Holds only for the rules that it was made under, whose fingerprint its file records."""

    def __init__(self, game: Game[StateT, MoveT]) -> None:
        self.game = game
        self._entries: dict[tuple[int, int], _Entry] = {}
        self.unverified: list[tuple[str, str, int]] = []
        """Entries from a file with no fingerprint, which prove nothing until `verify` has run."""
        register_game(game)

    @shared_property
    def _rules(self) -> "RulesFingerprint":
        from boardgames.solver.rules_fingerprint import RulesFingerprint

        return RulesFingerprint(self.game, notation=True)

    def __len__(self) -> int:
        return len(self._entries)

    def add(self, line: str, state: StateT, move: MoveT, score: int) -> None:
        name = self._name(state, move)
        self._entries[_hashes(state)] = _Entry(line, name, score, _hashes(successor(state, move)))

    def probe(self, state: StateT) -> list[tuple[MoveT, int]]:
        """Returns the book's move with the score. A symmetric position may have several moves."""
        entry = self._entries.get(_hashes(state)) if self._entries else None
        if entry is None:
            return []
        moves = [
            move for move in state.moves() if _hashes(successor(state, move)) == entry.child_hashes
        ]
        return [(move, entry.score) for move in moves]

    def solution(self, state: StateT) -> Solution[MoveT]:
        """Returns what an unfinished position's entry proves, or else those of its children."""
        if choices := self.probe(state):
            move, score = choices[0]
            return Solution(low=score, high=score, best_move=move)
        if not self._entries or state.player == CHANCE:
            return UNKNOWN
        moves, solutions = list(state.moves()), []
        for child in map(partial(successor, state), moves):
            entry = self._entries.get(_hashes(child)) if child.outcome() is None else None
            known = UNKNOWN if entry is None else Solution(low=entry.score, high=entry.score)
            solutions.append(known.across_move(side_of(child) == state.player))
        lows = [solution.low for solution in solutions]
        low, high = max(lows), max(solution.high for solution in solutions)
        best_move = moves[lows.index(low)] if low > -MAX_SCORE else None
        return Solution(low=low, high=high, best_move=best_move)

    def verify(self, solver: Solver[StateT, MoveT]) -> Iterator[int]:
        """Solves each unverified entry again, and yields how many are left."""
        while self.unverified:
            line, name, score = self.unverified[0]
            with prefix_errors(f"the entry for {quoted(line) if line else 'the start'}"):
                state, move = self._parse_entry(line, name)
                child = successor(state, move)
                after_move = solver.solve(child, find_move=False)
                move_score = after_move.across_move(side_of(child) == state.player).score
                if not score == move_score == solver.solve(state, find_move=False).score:
                    raise OtherRulesError(f"it is wrong under these rules of {self.game.name}")
            self.add(line, state, move, score)
            del self.unverified[0]
            yield len(self.unverified)

    def grow(self, solver: Solver[StateT, MoveT], plies: int) -> Iterator[int]:
        """Adds every position of the first `plies` that a player who follows the book can meet.

        Yields the ply after each position that had to be solved.
        """
        if self.game.repetitions is not None:
            raise self._no_book_error()
        if self._rules.why_unreliable:
            raise InputError(f"cannot make a book: {self._rules.why_unreliable}")
        frontier = [(seat, "", start_position(self.game)) for seat in (0, 1)]
        for ply in range(plies):
            next_frontier: dict[object, tuple[int, str, StateT]] = {}
            for seat, line, state in frontier:
                if state.player == CHANCE:
                    raise self._no_book_error()
                if state.player == seat and not self.probe(state):
                    self._solve_and_add(solver, line, state)
                    yield ply
                for move in [self.probe(state)[0][0]] if state.player == seat else state.moves():
                    child = successor(state, move)
                    if child.outcome() is None:
                        child_line = f"{line} {self._name(state, move)}".strip()
                        identity = seat, child.player, _hashes(child)
                        next_frontier.setdefault(identity, (seat, child_line, child))
            frontier = list(next_frontier.values())

    def _solve_and_add(self, solver: Solver[StateT, MoveT], line: str, state: StateT) -> None:
        solution = solver.solve(state)
        if solution.expected is None and not solver.is_plain:
            raise InputError(f"cannot make a book: {self.game.name} is too large to solve")
        if solution.best_move is None or solution.score is None:
            raise self._no_book_error()
        self.add(line, state, solution.best_move, solution.score)
        if not self.probe(state):
            raise InputError(
                "cannot make a book: a position holds an object that only its "
                "identity tells from others; put its data into a key()"
            )

    def _no_book_error(self) -> InputError:
        return InputError(
            f"{self.game.name} can have no book: dice or earlier moves change a position's score"
        )

    def save(self, path: Path) -> None:
        from boardgames.solver.book_file import BookFile, write_book

        file = BookFile(
            game=self.game.name,
            options=option_values(self.game),
            rules=self._rules.label,
            unverified=self.unverified,
            entries=[entry[:3] for entry in self._entries.values()],
        )
        write_book(path, file)

    @classmethod
    def load(cls, game: Game[StateT, MoveT], path: Path) -> Self:
        from boardgames.solver.book_file import read_book

        file, book = read_book(path), cls(game)
        if (file.game, file.options) != (game.name, option_values(game)):
            raise InputError(f"{path} is not a book for {describe_game(game)}")
        if file.version == 1:
            book.unverified = file.entries
            return book
        if cause := book._rules.mismatch(file.rules):
            raise OtherRulesError(f"{path}: {cause}")
        book.unverified = file.unverified
        for number, (line, name, score) in enumerate(file.entries, 1):
            with prefix_errors(f"{path}: entry {number}"):
                book.add(line, *book._parse_entry(line, name), score)
        return book

    @staticmethod
    def shipped_with(game: Game[StateT, MoveT]) -> "Book[StateT, MoveT]":
        """Returns the book that the game ships, or an empty one. It is read once, and shared."""
        path = game.book()
        if path is None:
            return Book(game)
        cache_key = (type(game), describe_game(game), path)
        if cache_key not in _shipped:
            try:
                _shipped[cache_key] = Book.load(game, path)
            except OtherRulesError as error:
                _log.warning("the book is set aside: %s", error)
                _shipped[cache_key] = Book(game)
            if count := len(_shipped[cache_key].unverified):
                _log.warning(
                    "%s entries of %s are set aside, as it does not record the rules that they "
                    "were made under; the book command verifies them",
                    f"{count:,}",
                    path,
                )
        return _shipped[cache_key]

    def _name(self, state: StateT, move: MoveT) -> str:
        with stable_names():
            return self.game.format_move(state, move)

    def _parse_entry(self, line: str, name: str) -> tuple[StateT, MoveT]:
        with stable_names():
            state = self.game.after(line)
            if state.outcome() is not None:
                raise InputError("the game is over")
            with contextlib.suppress(InputError):
                return state, self.game.parse_move(state, name)
        return state, parse_version_1_move(self.game, state, name)


def _hashes(state: AnyState) -> tuple[int, int]:
    """Identifies a position as the solver does, since states that are `==` may play differently."""
    return key_hashes(canonical_key(state))

"""Opening books: solved positions, each with one best move.

The file is JSON. An entry is `[moves from the start, best move, score]` in the game's notation,
so a book does not depend on how a plugin stores or keys its states.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Generic, NamedTuple, Self

from boardgames.core.errors import InputError, naming
from boardgames.core.files import read_text, write_atomically
from boardgames.core.game import Game, describe_game
from boardgames.core.options import option_values
from boardgames.core.state import CHANCE, MAX_SCORE, MoveT, StateT, canonical_key, side_of
from boardgames.search.solution import UNKNOWN, Solution
from boardgames.search.solver import Solver

FORMAT = "boardgames-book"
VERSION = 1
MAX_BYTES = 16 << 20

_shipped: dict[object, "Book[Any, Any]"] = {}


class _Entry(NamedTuple):
    line: str
    move: str
    score: int
    next_key: object


class Book(Generic[StateT, MoveT]):
    def __init__(self, game: Game[StateT, MoveT]) -> None:
        self.game = game
        self._entries: dict[object, _Entry] = {}

    def __len__(self) -> int:
        return len(self._entries)

    def add(self, line: str, state: StateT, move: MoveT, score: int) -> None:
        name, next_key = self.game.format_move(state, move), canonical_key(state.play(move))
        self._entries[canonical_key(state)] = _Entry(line, name, score, next_key)

    def look_up(self, state: StateT) -> list[tuple[MoveT, int]]:
        """The book's move and the score, also for a mirror image; two if they mirror each other."""
        entry = self._entries.get(canonical_key(state))
        if entry is None:
            return []
        moves = [it for it in state.moves() if canonical_key(state.play(it)) == entry.next_key]
        return [(move, entry.score) for move in moves]

    def solution(self, state: StateT) -> Solution[MoveT]:
        """What the book proves of an unfinished game, by its own entry or those a move later."""
        if choices := self.look_up(state):
            move, score = choices[0]
            return Solution(low=score, high=score, best_move=move)
        if not self._entries or state.player == CHANCE:
            return UNKNOWN
        moves, after = list(state.moves()), []
        for child in map(state.play, moves):
            entry = self._entries.get(canonical_key(child)) if child.outcome() is None else None
            known = UNKNOWN if entry is None else Solution(low=entry.score, high=entry.score)
            after.append(known.across_move(side_of(child) == state.player))
        lows = [it.low for it in after]
        low, high = max(lows), max(it.high for it in after)
        best = moves[lows.index(low)] if low > -MAX_SCORE else None
        return Solution(low=low, high=high, best_move=best)

    def grow(self, solver: Solver[StateT, MoveT], plies: int) -> Iterator[int]:
        """Add what either seat can meet in the first `plies` moves if it follows the book.

        Yields the ply after each position that had to be solved.
        """
        if self.game.repetitions is not None:
            raise self._no_book()
        frontier = {(seat, None): ("", self.game.start()) for seat in (0, 1)}
        for ply in range(plies):
            following: dict[Any, tuple[str, StateT]] = {}
            for (seat, _), (line, state) in frontier.items():
                moves = list(state.moves())
                if state.player == CHANCE:
                    raise self._no_book()
                if state.player == seat:
                    if not self.look_up(state):
                        solution = solver.solve(state)
                        if solution.best_move is None or solution.score is None:
                            raise self._no_book()
                        self.add(line, state, solution.best_move, solution.low)
                        yield ply
                    moves = [self.look_up(state)[0][0]]
                for move in moves:
                    child = state.play(move)
                    if child.outcome() is None:
                        longer = f"{line} {self.game.format_move(state, move)}".strip()
                        place = (seat, (child.player, canonical_key(child)))
                        following.setdefault(place, (longer, child))
            frontier = following

    def _no_book(self) -> InputError:
        return InputError(
            f"{self.game.name} can have no book: dice or earlier moves change a position's score"
        )

    def save(self, path: Path) -> None:
        head = {"format": FORMAT, "version": VERSION, "game": self.game.name}
        opening = json.dumps(head | {"options": option_values(self.game)}).removesuffix("}")
        rows = ",\n".join(json.dumps(entry[:3]) for entry in self._entries.values())
        data = f'{opening}, "entries": [\n{rows}\n]}}\n'.encode()
        if len(data) > MAX_BYTES:
            raise InputError(f"a book takes at most {MAX_BYTES >> 20} MB; ask for fewer plies")
        write_atomically(path, data)

    @staticmethod
    def of(game: Game[StateT, MoveT]) -> "Book[StateT, MoveT]":
        """The book that the game ships, or an empty one. It is read once, and shared."""
        path = game.book()
        if path is None:
            return Book(game)
        which = (type(game), describe_game(game), path)
        if which not in _shipped:
            _shipped[which] = Book.load(game, path)
        return _shipped[which]

    @classmethod
    def load(cls, game: Game[StateT, MoveT], path: Path) -> Self:
        text = read_text(path, MAX_BYTES)
        try:
            data = json.loads(text)
        except (ValueError, RecursionError) as error:
            place = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
            raise InputError(f"{path} is not a book: it is not complete JSON{place}") from None
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise InputError(f"{path} is not a book")
        if data.get("version") != VERSION:
            raise InputError(f"{path} is a book of another version; this program reads {VERSION}")
        if (data.get("game"), data.get("options")) != (game.name, option_values(game)):
            raise InputError(f"{path} is not a book for {describe_game(game)}")
        if not isinstance(data.get("entries"), list):
            raise InputError(f"{path} has no list of entries")
        book = cls(game)
        for number, entry in enumerate(data["entries"], 1):
            with naming(f"{path}: entry {number}"):
                book._add_written(entry)
        return book

    def _add_written(self, entry: object) -> None:
        match entry:
            case [str(line), str(move), int(score)] if abs(score) <= MAX_SCORE:
                state = self.game.after(line)
                if state.outcome() is not None:
                    raise InputError("the game is over")
                self.add(line, state, self.game.parse_move(state, move), score)
            case _:
                raise InputError("expected a move list, a move and a score")

"""Tells who has won a game of easyAI, whose interface has no method for that.

Its searches go by `scoring`, which is for the side to move. But that is also the heuristic, so it
may not be 0 in a draw. Most games have `lose` or `win` too, by custom. Where all these leave the
result open, the referee raises an error and does not guess.
"""

import functools
import math
import random
import types
from collections.abc import Callable
from typing import Any

from boardgames.adapters.base import fault_in
from boardgames.adapters.easyai.turns import Turns
from boardgames.compiler.reflection import bytecode
from boardgames.errors import InputError, RulesError

_SAMPLE_GAMES, _SAMPLE_PLIES, _DECIDING_ENDINGS = 12, 200, 3
_CLEAR_WIN = 100
"""A score so many times the largest estimate is a win, even where wins are usually infinite."""


class Referee:
    def __init__(
        self, cls: Any, turns: Turns, make: Callable[[], Any], scoring: Any, win_score: float | None
    ) -> None:
        self.rules, self.turns, self.make = cls, turns, make
        self.score, self.has_scoring, self.win_score = scoring, scoring is not None, win_score
        self.has_lose, self.has_win = (_is_test(self.rules, name) for name in ("lose", "win"))
        names = {name for code in bytecode.code_within(scoring) for name in code.co_names}
        self.scores_lose, self.scores_win = "lose" in names, "win" in names
        _require_own_position(cls, scoring)
        # Alone, `win` tells nothing: some authors mean the side to move, and some the last mover.
        if not (self.has_scoring or (win_score is None and self.has_lose)):
            raise InputError(
                f"{self.rules.__name__} does not tell who has won; give it a scoring() that is "
                "positive if the side to move has won, negative if it has lost, and 0 in a draw"
            )

    def result(self, position: Any) -> int:
        """1 if the side to move has won this finished game, -1 if it has lost, and 0 for a draw."""
        lost = self.has_lose and bool(position.lose())
        won = self.has_win and bool(position.win())
        claim = int(won) - int(lost)
        if not self.has_scoring:
            if claim == 0 and (lost or not self._is_stalemate(position)):
                raise self._undecided(
                    "lose() and win() name no winner", "add a scoring() that does"
                )
            return claim
        score = self.score(position)
        sign = 1 if score > 0 else -1 if score < 0 else 0
        if self.win_score is not None:
            return sign if abs(score) >= self.win_score else claim
        if (lost and self.scores_lose) or (won and self.scores_win):
            return sign  # A `scoring` that calls the method knows what its author means by it.
        if claim * sign < 0:
            called = "win()" if won else "lose()"
            raise self._undecided(
                f"{called} is true and scoring() gives {score}",
                "let both be for the player to move",
            )
        if claim == 0 and sign != 0 and abs(score) <= self.largest_estimate:
            raise self._undecided(
                f"scoring() gives {score}, which may be a win or an estimate in a draw",
                "give adapt the least score of a win as win_score",
            )
        return sign or claim

    def _is_stalemate(self, position: Any) -> bool:
        """Whether no move is left, and `lose` and `win` are false for the other player too."""
        if len(list(position.possible_moves())) > 0:
            return False
        self.turns.switch(position)
        is_decided = (self.has_lose and position.lose()) or (self.has_win and position.win())
        self.turns.switch(position)
        return not is_decided

    @functools.cached_property
    def largest_estimate(self) -> float:
        """Up to this size, the score of an ending that `lose` and `win` leave open is in doubt.

        Random games show whether a win has a score of its own, above all estimates. If not, the
        score is a count of points, which decides the game unless `lose` or `win` is there for that.
        """
        rng, largest, endings = random.Random(0), 0.0, list[float]()
        wins: list[float] = []
        for _ in range(_SAMPLE_GAMES):
            position = self.make()
            for _ in range(_SAMPLE_PLIES):
                is_over, size = position.is_over(), float(abs(self.score(position)))
                if is_over:
                    endings += [size] if size else []
                    break
                largest = max(largest, size)
                if not (moves := list(position.possible_moves())):
                    break
                self.turns.play(position, moves[int(rng.random() * len(moves))])
            wins = [size for size in endings if size > largest]
            if max(len(wins), len(endings) - len(wins)) >= _DECIDING_ENDINGS:
                break
        if largest == 0:
            return 0.0
        if 2 * len(wins) > len(endings):
            return min((largest + min(wins)) / 2, _CLEAR_WIN * largest)
        return math.inf if self.has_lose or self.has_win else 0.0

    def _undecided(self, problem: str, remedy: str) -> RulesError:
        text = f"the winner cannot be told: is_over() is true, but {problem}"
        return fault_in(self.rules.is_over, text, remedy)


def _require_own_position(cls: type, scoring: object) -> None:
    """The example in easyAI's README scores a global `game`, by which every ending is a draw."""
    scope = getattr(scoring, "__globals__", {})
    for code in bytecode.code_within(scoring):
        for name in bytecode.operands(code, "LOAD_GLOBAL"):
            if isinstance(scope.get(name), cls):
                problem = (
                    f"scoring() reads the global {name}, and not the position it is asked about"
                )
                raise fault_in(scoring, problem, f"write self for {name}")


def _is_test(cls: type, name: str) -> bool:
    """Whether the class has such a method with no argument, unlike a helper `win(player)`."""
    method = getattr(cls, name, None)
    if not isinstance(method, types.FunctionType):
        return False
    return method.__code__.co_argcount - len(method.__defaults__ or ()) <= 1

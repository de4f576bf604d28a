"""Going over a game: which moves were mistakes, and where the result turned."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from boardgames.core.searcher import Limits, Searcher, SearchResult
from boardgames.core.state import CHANCE
from boardgames.play.advantage import advantage, typical_lead
from boardgames.play.session import Ply, Session

Grade = Literal["blunder", "mistake", "inaccuracy"]

_MISTAKE = 0.35
"""The loss of `advantage` that makes a move a mistake."""
_BEHIND = 0.2
_SECOND_LOOK = 4
"""How many times longer a suspect move is searched before it is blamed."""


@dataclass(frozen=True)
class Judgement:
    """Both results are for the player who moved, from one search."""

    number: int
    ply: Ply
    played: SearchResult[Any]
    best: SearchResult[Any]
    grade: Grade | None
    standing: float
    """The `advantage` that the move left its player."""

    @property
    def player(self) -> int:
        return int(self.ply.before.player)


def review(session: Session, searcher: Searcher[Any, Any], limits: Limits) -> Iterator[Judgement]:
    """A judgement of each move that a player chose, in order."""
    lead = typical_lead(searcher)

    def judge(number: int, ply: Ply, limits: Limits) -> Judgement:
        history = session.course.history[: number - 1]
        results = searcher.score_moves(ply.before, replace(limits, history=history)).alternatives
        if all(result.best_move != ply.move for result in results):  # too wide for the time
            results = searcher.score_moves(
                ply.before, Limits(depth=1, history=history)
            ).alternatives
        played = next(result for result in results if result.best_move == ply.move)
        grade = _grade(played, results[0], lead)
        return Judgement(number, ply, played, results[0], grade, advantage(played, lead))

    for number, ply in enumerate(session.plies, 1):
        if ply.before.player == CHANCE:
            continue
        judgement = judge(number, ply, limits)
        certain = judgement.played.decided and judgement.best.decided
        if judgement.grade and not certain and limits.seconds is not None:
            judgement = judge(number, ply, replace(limits, seconds=limits.seconds * _SECOND_LOOK))
        yield judgement


def turning_point(judgements: Sequence[Judgement], winner: int | None) -> Judgement | None:
    """The loser's last blunder, else their last mistake, else where they fell behind for good.

    In a game with no winner, it is the last blunder of either side.
    """
    for grade in ("blunder",) if winner is None else ("blunder", "mistake"):
        for judgement in reversed(judgements):
            if judgement.grade == grade and judgement.player != winner:
                return judgement
    losers = [it for it in reversed(judgements) if winner not in (None, it.player)]
    behind = list(itertools.takewhile(lambda it: it.standing <= -_BEHIND, losers))
    return behind[-1] if behind else None


def _grade(played: SearchResult[Any], best: SearchResult[Any], lead: float) -> Grade | None:
    if _sign(played) < _sign(best):
        # A win that the search has merely lost sight of may still be there.
        return "blunder" if played.decided else "mistake"
    if played.decided and best.decided:
        return "inaccuracy" if played.proven and best.proven and played.value < best.value else None
    return "mistake" if advantage(best, lead) - advantage(played, lead) >= _MISTAKE else None


def _sign(result: SearchResult[Any]) -> int:
    return (result.value > 0) - (result.value < 0) if result.decided else 0

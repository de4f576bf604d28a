"""The review of a game: which moves were mistakes, and where the result turned.

Each move is compared with the best one, by proof where the book or the solver has one, and
otherwise by the engine's estimates. docs/saved-games.md defines the grades.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from threading import Event
from typing import Any, Literal

from boardgames.core.score import Score
from boardgames.core.searcher import Limits
from boardgames.core.state import CHANCE
from boardgames.inspection.value_keys import same_value
from boardgames.play.advantage import advantage
from boardgames.play.analysis.move_analysis import MoveAnalyser, MoveValue
from boardgames.play.analysis.position_search import is_untried
from boardgames.play.session import REVIEW_SECONDS, Ply, Session
from boardgames.solver.line_proofs import LineProofs
from boardgames.solver.solution import Solution

Grade = Literal["blunder", "mistake", "inaccuracy"]

_MISTAKE_THRESHOLD = 0.35
"""The loss of `advantage` that makes a move a mistake."""
_BEHIND_THRESHOLD = 0.2
"""The negative `advantage` at which a player counts as behind."""
_RECHECK_FACTOR = 4
"""A move that looks like a mistake is searched again for this many times as long."""
_EPSILON = 1e-6
"""Expected scores that are this close differ only by rounding."""
_MAX_BUDGET_DEPTH = 13
"""Without a node limit, the solver gets 3 ** depth nodes a move, up to this depth."""


@dataclass(frozen=True)
class Judgement:
    """The verdict on one move. Both values are for the player who moved."""

    number: int
    ply: Ply
    played: MoveValue
    best: MoveValue
    grade: Grade | None
    exact: bool
    """Whether the results of both moves are proven. Otherwise the grade is an estimate."""

    @property
    def player(self) -> int:
        return int(self.ply.before.player)


def review(
    session: Session,
    analyser: MoveAnalyser,
    limits: Limits | None = None,
    *,
    since: int = 0,
    on_solving: Callable[[int], None] | None = None,
    cancel: Event | None = None,
) -> Iterator[Judgement]:
    """Judges each move that is not a roll, after the first `since`, until `cancel` is set.

    The session is read at once, and the work is done inside `next`. Before the first judgement the
    solver works from the end of the game back, and calls `on_solving` with each move number.
    """
    plies = tuple(session.plies)
    states = [session.start, *(ply.after for ply in plies)]
    per_move = limits or Limits(seconds=REVIEW_SECONDS)

    def judgements() -> Iterator[Judgement]:
        analyser.prepare()
        proofs = LineProofs(analyser.solver, states, [ply.move for ply in plies], since)
        proofs.add_book(analyser.book)
        nodes = per_move.nodes or 3 ** min(per_move.depth or _MAX_BUDGET_DEPTH, _MAX_BUDGET_DEPTH)
        if plies[since:]:
            proofs.solve(Limits(seconds=per_move.seconds, nodes=nodes), on_solving, cancel)
        judge = _Judge(analyser, proofs, per_move, cancel or Event())
        for index, ply in enumerate(plies[since:], since):
            if ply.before.player != CHANCE:
                judgement = judge.by_proof(index, ply) or judge.by_search(index, ply)
                if judge.cancel.is_set():
                    return
                yield judgement

    return judgements()


@dataclass(frozen=True)
class _Judge:
    analyser: MoveAnalyser
    proofs: LineProofs[Any, Any]
    limits: Limits
    cancel: Event

    def by_proof(self, index: int, ply: Ply) -> Judgement | None:
        """The exact verdict, or None unless the played move and the best one are both proven."""
        proof = self.proofs.move_solution(index)
        played = self.analyser.value_of(ply.before, ply.move, proof, None)
        best = self._proven_best(index, ply)
        if played is None or best is None:
            return None
        if self.proofs.positions[index].result == proof.result != "unknown":
            grade = _inaccuracy(played.result.score, best.result.score)
        else:
            grade = self._grade(played.result.score, best.result.score)
        return Judgement(index + 1, ply, played, best, grade, exact=True)

    def by_search(self, index: int, ply: Ply) -> Judgement:
        judgement = self._searched(index, ply, self.limits)
        if judgement.grade and not judgement.exact and self.limits.seconds is not None:
            longer = replace(self.limits, seconds=self.limits.seconds * _RECHECK_FACTOR)
            return self._searched(index, ply, longer)
        return judgement

    def _searched(self, index: int, ply: Ply, limits: Limits) -> Judgement:
        engine, history = self.analyser.engine, self.proofs.history(index)
        limits = replace(limits, history=history)
        scored = engine.score_moves(ply.before, limits, cancel=self.cancel)
        if not any(same_value(move.best_move, ply.move) for move in scored.alternatives):
            # The time ran out before the search reached the played move.
            scored = engine.score_moves(ply.before, Limits(depth=1, history=history))
        actual = next(move for move in scored.alternatives if same_value(move.best_move, ply.move))
        top = scored.alternatives[0]
        moves = self.proofs.moves_at(index)
        moves.add_scored_moves(scored)
        self.proofs.add_move_proofs(index, moves)
        if proven := self.by_proof(index, ply):
            return proven
        value_of = self.analyser.value_of
        played = value_of(ply.before, ply.move, self.proofs.move_solution(index), actual)
        best = self._proven_best(index, ply)
        best = best or value_of(ply.before, top.best_move, Solution.from_result(top), top)
        assert played is not None and best is not None
        # Comparing a proven loss with an estimate would blame a move just for being solved. So the
        # grade comes from the engine's values alone, and a proof can only remove that grade.
        cleared = self._grade(played.result.score, best.result.score) is None
        untried = is_untried(engine, actual) or is_untried(engine, top)
        grade = None if cleared or untried else self._grade(actual.score, top.score)
        return Judgement(index + 1, ply, played, best, grade, exact=False)

    def _proven_best(self, index: int, ply: Ply) -> MoveValue | None:
        proof = self.proofs.positions[index]
        if proof.best_move is None:
            return None
        return self.analyser.value_of(ply.before, proof.best_move, proof, None)

    def _grade(self, played: Score, best: Score) -> Grade | None:
        if played.sign < best.sign:
            # A win that now lies beyond the horizon may still be there.
            return "blunder" if played.is_decided else "mistake"
        lead = self.analyser.typical_lead
        if advantage(best, lead) - advantage(played, lead) >= _MISTAKE_THRESHOLD:
            return "mistake"
        return _inaccuracy(played, best)


def _inaccuracy(played: Score, best: Score) -> Grade | None:
    """An inaccuracy needs proof that the played move scores less than the best one."""
    bounded = played.is_upper_bound and best.is_lower_bound
    return "inaccuracy" if bounded and played.value < best.value - _EPSILON else None


def turning_point(judgements: Sequence[Judgement], winner: int | None) -> Judgement | None:
    """The loser's last blunder, else their last mistake, else where they fell behind for good.

    In a game with no winner, it is the last blunder of either side.
    """
    for grade in ("blunder",) if winner is None else ("blunder", "mistake"):
        for judgement in reversed(judgements):
            if judgement.grade == grade and judgement.player != winner:
                return judgement
    losers_moves = (move for move in reversed(judgements) if winner not in (None, move.player))
    behind = list(takewhile(lambda move: move.played.advantage <= -_BEHIND_THRESHOLD, losers_moves))
    return behind[-1] if behind else None

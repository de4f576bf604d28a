"""The end of a run: the new model plays the present default AI, with each search in turn.

The time is split into a round for each search, and after a round the one that trails drops out.
"""

import itertools
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from boardgames.arena.defaults import OPENING_PLIES, TABLE_MB
from boardgames.arena.entrants import Entrant, make_entrants
from boardgames.arena.match import MAX_GAMES
from boardgames.arena.openings import Openings
from boardgames.arena.pairing_score import PairingScore
from boardgames.arena.rating.elo import wilson_interval
from boardgames.arena.referee import GameId, GameTask
from boardgames.core.game import AnyGame
from boardgames.core.options import option_values
from boardgames.core.searcher import Searcher, SearchOptions
from boardgames.errors import RulesError
from boardgames.model.evaluator import FeatureSpec, Model
from boardgames.model.feature_discovery import GameProfile
from boardgames.parallel.workers import LostTask, Workers
from boardgames.play.player_spec import PlayerSpec
from boardgames.play.players import Player
from boardgames.registry.catalog import DEFAULT_EVALUATOR
from boardgames.search.default_search import MODEL_SEARCHES
from boardgames.search.mcts.rave import Rave

_MIN_LAST_PAIRS = 2
"""However short the time is, the last round has this many pairs of games, and the others one."""
_WANTED_GAMES = 120
_MOVE_SECONDS = 0.005, 0.1
_Z = 2.39
"""This makes a 95% interval for the best of three scores, by Bonferroni's correction."""


class Verdict(NamedTuple):
    """The model's share of the points with its best search, and the 95% interval of that."""

    algorithm: str
    games: int
    seconds_per_move: float
    score: float
    low: float
    high: float

    @property
    def wins(self) -> bool:
        """Whether it leads by a standard error, so that a lucky few games replace no default."""
        return wilson_interval(self.score, self.games, 1)[0] > 0.5


def _searches(profile: GameProfile) -> list[type[Searcher[Any, Any]]]:
    """With dice, `Rave` does not use a model."""
    return [search for search in MODEL_SEARCHES if not (profile.has_chance and search is Rave)]


def compile_searches(game: AnyGame, profile: GameProfile, spec: FeatureSpec) -> None:
    """Fills the compile cache for the workers, who would each spend the contest's time on that."""
    Player(game, PlayerSpec(evaluator=DEFAULT_EVALUATOR, table_mb=1)).prepare()
    for search in _searches(profile):
        search(game, Model(spec), SearchOptions(table_mb=1)).prepare()


class Contest:
    def __init__(
        self, game: AnyGame, profile: GameProfile, model: Path, seed: int, compiled: bool
    ) -> None:
        self._game, self._plies, self._seed = game, profile.plies, seed
        self._openings = Openings(game, seed, OPENING_PLIES)
        names = [search.name for search in _searches(profile)]
        defined = {name: {"algorithm": name, "model": str(model.absolute())} for name in names}
        shared = PlayerSpec(table_mb=TABLE_MB, compiled=compiled)
        entrants = make_entrants(game, [DEFAULT_EVALUATOR, *names], defined, shared)
        self._entrants = {entrant.name: entrant for entrant in entrants}
        self._scores = {name: PairingScore(name, DEFAULT_EVALUATOR, MAX_GAMES) for name in names}
        self._pairs = itertools.count()

    def run(self, workers: Workers[Any, Any], deadline: float) -> Iterator[None]:
        """Starts games until `time.monotonic()` passes the deadline, and yields after each."""
        seconds, (least, most) = deadline - time.monotonic(), _MOVE_SECONDS
        even_share = seconds * workers.concurrency() / (_WANTED_GAMES * max(self._plies, 1))
        self._move_seconds = round(min(max(even_share, least), most), 3)
        rounds = len(self._scores)
        for later_rounds in reversed(range(rounds)):
            yield from self._play(workers, deadline - seconds * later_rounds / rounds)
            if later_rounds:
                del self._scores[self._trailing()]

    def verdict(self) -> Verdict:
        (leader,) = self._scores.values()
        score = leader.points / leader.games
        interval = wilson_interval(score, leader.games, _Z)
        return Verdict(leader.a, leader.games, self._move_seconds, score, *interval)

    def _trailing(self) -> str:
        """The search with the lowest score. Of several, it is the last."""
        return min(reversed(self._scores.values()), key=lambda score: score.points / score.games).a

    def _play(self, workers: Workers[Any, Any], deadline: float) -> Iterator[None]:
        for task, report in workers.as_finished(self._tasks(deadline)):
            if isinstance(report, LostTask):
                raise RulesError(f"workers keep dying in games of {self._game.name}")
            if (ending := report.record.ending) is not None and ending.loser is not None:
                raise RulesError(f"the AI {ending.detail}")
            self._scores[task.id.a].add(task.id, report.winner, task.opening)
            yield

    def _tasks(self, deadline: float) -> Iterator[GameTask]:
        """Gives whole pairs, and each of them to every search, so that their scores compare."""
        least_pairs = _MIN_LAST_PAIRS if len(self._scores) == 1 else 1
        for count, pair in enumerate(self._pairs):
            if count >= least_pairs and time.monotonic() > deadline:
                return
            for number, name in itertools.product((2 * pair + 1, 2 * pair + 2), self._scores):
                game = GameId(name, DEFAULT_EVALUATOR, number)
                model, default = self._timed(name), self._timed(DEFAULT_EVALUATOR)
                yield GameTask(
                    id=game,
                    game=self._game.name,
                    options=option_values(self._game),
                    seats=(default, model) if game.seat_of_a else (model, default),
                    seed=self._seed,
                    opening=pair,
                    opening_plies=OPENING_PLIES,
                    deal=self._openings.deal(pair),
                )

    def _timed(self, name: str) -> Entrant:
        entrant = self._entrants[name]
        return entrant._replace(spec=replace(entrant.spec, time=self._move_seconds))

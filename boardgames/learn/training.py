"""The training loop: workers play games, and this process fits the network to them.

A run has up to eight stages. As in AlphaGo Zero, each ends in a *gating match*, which the network
in training must not lose if it is to replace the best model so far.

Results are used in the order of their tasks, and each task gets the network of a fixed number of
tasks earlier. So a run of a fixed number of games does not depend on the clock or the workers.
"""

import math
import random
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from boardgames.core.game import AnyGame
from boardgames.core.options import option_values
from boardgames.errors import InputError, RulesError
from boardgames.learn.checkpoint import CurvePoint, RunFiles, TrainingProgress
from boardgames.learn.move_sampling import ALL_MOVES, moves_to_sample
from boardgames.learn.optimiser import AdamW, initial_network
from boardgames.learn.replay_buffer import MINIBATCH_SIZE, ReplayBuffer
from boardgames.learn.self_play import Batch, BatchResult, SelfPlayConfig
from boardgames.model.evaluator import FeatureSpec, Network
from boardgames.model.feature_discovery import MAX_PLIES, profile_game
from boardgames.model.feature_table import MAX_FEATURES
from boardgames.parallel.workers import LostTask, Workers
from boardgames.runtime.purity_check import check_purity
from boardgames.runtime.supervisor import supervise

MAX_GAMES = 10**10
MAX_SECONDS = 10**7
_MAX_STAGES, _MIN_GAMES_PER_STAGE = 8, 200
_WIN_VALUE = 100
_EXPLORATION = 0.08
_OPENING_SHARE = 0.5
"""At most this share of a typical game is played at random before the searches begin."""

_LEARNING_RATE = 0.003
_MIN_STEPS = 8
_NODES_PER_REPLAY, _MIN_REPLAYS, _MAX_REPLAYS = 5, 1, 16
"""The more nodes an example cost, the more often it is replayed. This keeps all processes busy."""

_WARM_UP_PLIES, _WARM_UP_GAMES_INTERPRETED = 12_000, 10
_NODES_PER_BATCH, _PLIES_PER_BATCH = 600_000, 8000
_INTERPRETED_BATCH_SHARE = 0.02
_GATING_SHARE = 0.05
"""A gating match has this share of the games of its stage."""
_MIN_PAIRS, _MAX_PAIRS = 10, 500
_FIXED_LAG = 12
"""How many tasks are pending at once in a run that must be reproducible."""
_BATCH_TIME, _GATING_TIME, _WARM_UP_TIME, _PLAYING_TIME = 0.008, 0.02, 0.05, 0.95
"""These are shares of the run's time limit."""
_MIN_BATCH_SECONDS = 1.0


@dataclass(frozen=True)
class Goal:
    """A run ends after `seconds` or after `games` of self-play, whichever comes first."""

    seconds: float | None
    games: int | None

    def __post_init__(self) -> None:
        if self.seconds is not None and not 0 < self.seconds <= MAX_SECONDS:
            raise InputError(f"time must be from 0 to {MAX_SECONDS:,} seconds, not {self.seconds}")
        if self.games is not None and not 0 < self.games <= MAX_GAMES:
            raise InputError(f"games must be from 1 to {MAX_GAMES:,}, not {self.games}")

    def share_done(self, progress: TrainingProgress) -> float:
        by_time = progress.seconds / (_PLAYING_TIME * (self.seconds or math.inf))
        return min(1, max(by_time, progress.games / (self.games or math.inf)))

    @property
    def stages(self) -> int:
        """A short run has fewer stages, or it would spend more on gating than on learning."""
        most = min((self.games or math.inf) / _MIN_GAMES_PER_STAGE, self.seconds or math.inf)
        return int(min(max(most, 1), _MAX_STAGES))


class _Candidate(NamedTuple):
    """A network in a gating match, with its games of self-play and its latest error."""

    network: Network
    games: int
    error: float


class Training:
    def __init__(
        self,
        game: AnyGame,
        goal: Goal,
        files: RunFiles,
        seed: int | None,
        compiled: bool,
        started: float,
    ) -> None:
        """`started` is the `time.monotonic()` from which the time limit counts."""
        self.goal = goal
        self._files = files
        seed = random.getrandbits(31) if seed is None else seed
        self.progress = files.progress() or TrainingProgress(seed, 0, 0, 0, [])
        self._started = started - self.progress.seconds
        check_purity(game)
        self.profile = profile = supervise(lambda _: profile_game(game))
        self._resumed = files.latest or files.best
        curve = self.progress.curve
        self._began_untrained = curve[0].against_best is None if curve else files.best is None
        win_value = profile.largest_score if profile.has_chance else _WIN_VALUE
        spec = self._resumed.spec if self._resumed else FeatureSpec(profile.reader, (), win_value)
        options = option_values(game)
        self._config = SelfPlayConfig(game.name, options, spec, profile.has_chance, compiled)
        self._rng = np.random.default_rng([abs(self.progress.seed), self.progress.tasks])
        self._pending: deque[tuple[Batch, _Candidate | None]] = deque()
        self._error = 0.0
        self._has_played = self._in_last_gating = self._was_sampling = False

    @property
    def spec(self) -> FeatureSpec:
        return self._config.spec

    @property
    def seconds(self) -> float:
        """How long the run has taken, with its parts before any interruption."""
        return time.monotonic() - self._started

    def run(self, workers: Workers[Batch, BatchResult]) -> Iterator[CurvePoint | None]:
        """Yields None after each batch of self-play, and a point after each gating match."""
        self._workers = workers
        self._warm_up()
        lag = _FIXED_LAG if self.goal.games else workers.capacity() + workers.concurrency() + 1
        finished: dict[str, BatchResult] = {}
        self._submit_tasks(lag)
        for batch, result in workers.as_finished(()):
            finished[batch.seed] = _require_result(result)
            while self._pending and all(task.seed in finished for task in self._oldest_tasks()):
                point = self._use_oldest(finished)
                self.progress.seconds = self.seconds
                self._submit_tasks(lag)
                if point or self._files.is_checkpoint_due():
                    network = self._optimiser.network
                    self._files.save_checkpoint(self.spec, network, self.progress)
                yield point

    def _warm_up(self) -> None:
        """Plays a first batch, to compile, measure the cost of a game and choose the features."""
        spec, plies = self.spec, self.profile.plies
        self._untrained = initial_network(len(spec.codes), 0)
        batch = self._new_batch((self._untrained,), max(2, _WARM_UP_PLIES // plies), _WARM_UP_TIME)
        batch = replace(batch, games_if_interpreted=_WARM_UP_GAMES_INTERPRETED)
        (result,) = (_require_result(result) for _, result in self._workers.as_finished([batch]))
        if not result.games:
            raise InputError("the time is too short for a single game")
        share = _INTERPRETED_BATCH_SHARE if result.interpreted else 1
        self._max_games = min(share * _PLIES_PER_BATCH / plies, (self.goal.games or math.inf) / 50)
        within_nodes = share * _NODES_PER_BATCH * result.games / max(1, result.nodes)
        self._max_searched_games = min(self._max_games, within_nodes)
        if self._resumed is None:
            codes, counts = np.unique(result.codes, return_counts=True)
            commonest = codes[np.argsort(-counts, kind="stable")[:MAX_FEATURES]]
            spec = spec._replace(codes=tuple(sorted(commonest.tolist())))
            self._config = self._config._replace(spec=spec)
            self._untrained = initial_network(len(spec.codes), abs(self.progress.seed))
        network = self._resumed.network if self._resumed else self._untrained
        self._optimiser = AdamW(network, self._config.compiled)
        self._buffer = ReplayBuffer(len(spec.codes))
        self._games_submitted = self.progress.games
        self._games_at_gating = self.progress.curve[-1].games if self.progress.curve else 0
        stages = self.goal.stages
        self._stage = min(int(stages * self.goal.share_done(self.progress)), stages - 1)

    def _new_batch(
        self, networks: tuple[Network, ...], games: int, time_share: float, moves: int = ALL_MOVES
    ) -> Batch:
        self.progress.tasks += 1
        max_opening = min(max(2, round(self.profile.plies * _OPENING_SHARE)), MAX_PLIES // 10)
        is_match, seconds = len(networks) == 2, self.goal.seconds
        return Batch(
            config=self._config,
            networks=networks,
            seed=f"{self.progress.seed} {self.progress.tasks}",
            games=games,
            opening_plies=(2, max(4, max_opening // 3)) if is_match else (0, max_opening),
            exploration=_EXPLORATION if moves == ALL_MOVES and not is_match else 0,
            sampled_moves=moves,
            soft_seconds=seconds and seconds * time_share,
            hard_seconds=seconds and max(seconds - self.progress.seconds, _MIN_BATCH_SECONDS),
        )

    def _submit(self, batch: Batch, candidate: _Candidate | None = None) -> None:
        self._pending.append((batch, candidate))
        self._workers.push(batch)

    def _submit_tasks(self, lag: int) -> None:
        """Starts a gating match if a stage is over, and tops self-play up to `lag` tasks."""
        done = self.goal.share_done(self.progress)
        stage = int(done * self.goal.stages)
        is_gating = self._in_last_gating or any(candidate for _, candidate in self._pending)
        if self._has_played and not is_gating and stage > self._stage:
            self._stage, self._in_last_gating = stage, done == 1
            self._submit_gating_match()
        while len(self._pending) < lag and (done < 1 or not (self._has_played or self._pending)):
            moves = ALL_MOVES
            if self._began_untrained:
                submitted = max(done, self._games_submitted / (self.goal.games or math.inf))
                moves = moves_to_sample(self.profile.branching, self.progress, submitted)
            size = self._max_searched_games if moves == ALL_MOVES else self._max_games
            games_left = (self.goal.games or MAX_GAMES) - self._games_submitted
            if games_left <= 0 and self._pending:
                break
            games = max(1, min(int(size), games_left))
            self._games_submitted += games
            self._submit(self._new_batch((self._optimiser.network,), games, _BATCH_TIME, moves))

    def _submit_gating_match(self) -> None:
        """The candidate plays the untrained network, and then the best one if there is one."""
        candidate = _Candidate(self._optimiser.network, self.progress.games, self._error)
        pairs = round((candidate.games - self._games_at_gating) * _GATING_SHARE / 2)
        pairs, self._games_at_gating = min(max(pairs, _MIN_PAIRS), _MAX_PAIRS), candidate.games
        opponents = [(self._untrained, max(_MIN_PAIRS, pairs // 4))]
        if self._files.best:
            opponents.append((self._files.best.network, pairs))
        for opponent, count in opponents:
            batch = self._new_batch((opponent, candidate.network), 2 * count, _GATING_TIME)
            self._submit(batch, candidate)

    def _oldest_tasks(self) -> list[Batch]:
        """Returns the oldest batch of self-play, or all batches of the oldest gating match."""
        oldest, candidate = self._pending[0]
        if candidate is None:
            return [oldest]
        return [batch for batch, other in self._pending if other is candidate]

    def _use_oldest(self, finished: dict[str, BatchResult]) -> CurvePoint | None:
        batch, candidate = self._pending[0]
        results = [finished.pop(self._pending.popleft()[0].seed) for _ in self._oldest_tasks()]
        if candidate is not None:
            return self._finish_gating_match(candidate, results)
        self._games_submitted -= batch.games - results[0].games
        if self._was_sampling and batch.sampled_moves == ALL_MOVES:
            self._buffer.clear()  # the many sampled games would outweigh the searched ones
        self._was_sampling = batch.sampled_moves != ALL_MOVES
        self._fit(results[0])
        return None

    def _fit(self, result: BatchResult) -> None:
        """Adds a batch to the replay buffer, and takes steps at a cosine-annealed rate."""
        self.progress.games += result.games
        self._has_played = True
        if self._in_last_gating or not (count := len(result.examples.sides)):
            return
        self._buffer.add(result.examples)
        rate = _LEARNING_RATE * (1.02 + math.cos(math.pi * self.goal.share_done(self.progress))) / 2
        replays = min(max(result.nodes / count / _NODES_PER_REPLAY, _MIN_REPLAYS), _MAX_REPLAYS)
        steps = max(math.ceil(replays * count / MINIBATCH_SIZE), _MIN_STEPS)
        errors = [self._optimiser.step(*self._buffer.sample(self._rng), rate) for _ in range(steps)]
        self._error = sum(errors) / steps

    def _finish_gating_match(self, candidate: _Candidate, results: list[BatchResult]) -> CurvePoint:
        scores = [result.points / result.games if result.games else 0.5 for result in results]
        against_best = scores[1] if len(scores) == 2 else None
        network, games, error = candidate
        if kept := against_best is None or against_best >= 0.5:
            self._files.save_best(self.spec, network, self.progress.seed, games)
        played = results[-1].games
        point = CurvePoint(self.seconds, games, error, scores[0], against_best, played, kept)
        self.progress.curve.append(point)
        return point


def _require_result(result: BatchResult | LostTask) -> BatchResult:
    if isinstance(result, LostTask):
        raise RulesError("workers keep dying in self-play; the same command resumes")
    return result

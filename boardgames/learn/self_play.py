"""The worker's side of training: plays a batch of games, and returns their training examples."""

import ctypes
import math
import random
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from boardgames.compiler.kernel import specialise
from boardgames.compiler.primitives import Words
from boardgames.core.searcher import Limits
from boardgames.inspection.start import start_position
from boardgames.learn.replay_buffer import Examples, row_words
from boardgames.learn.self_play_kernel import EXAMPLE_WORDS, UNIT, SelfPlayContext, play_game
from boardgames.model.evaluator import FeatureSpec, Model, Network
from boardgames.registry.catalog import catalog
from boardgames.runtime.clock import SearchClock
from boardgames.runtime.context import HISTORY_SIZE, new_context_of
from boardgames.runtime.purity_check import check_purity
from boardgames.runtime.supervisor import supervise
from boardgames.runtime.traits import Traits
from boardgames.search.engine.expectation import Scale
from boardgames.search.engine.transposition import AGE_MASK, TranspositionTable

_NODE_BUDGET = 25
_FEATURES_SIZE = 4 << 20
_EXAMPLES_SIZE = EXAMPLE_WORDS << 16
_NO_SEAT = -2
_worker = threading.local()


class SelfPlayConfig(NamedTuple):
    game: str
    options: Mapping[str, object]
    spec: FeatureSpec
    has_chance: bool
    compiled: bool


class BatchResult(NamedTuple):
    games: int
    nodes: int
    points: float
    """The candidate's points, in a gating match."""
    examples: Examples
    codes: NDArray[np.int64]
    """Every feature code that occurred. It is empty once the model has chosen its features."""
    interpreted: bool


@dataclass(frozen=True, kw_only=True)
class Batch:
    """Games of self-play, or with a second, candidate network a match that swaps the seats."""

    config: SelfPlayConfig
    networks: tuple[Network, ...]
    seed: str
    games: int
    games_if_interpreted: int | None = None
    opening_plies: tuple[int, int]
    """The least and the most random moves at the start of a game."""
    exploration: float
    sampled_moves: int
    soft_seconds: float | None
    """No game starts after this time."""
    hard_seconds: float | None
    """A game that is still running at this time is dropped."""

    @property
    def is_match(self) -> bool:
        return len(self.networks) == 2

    def run(self) -> BatchResult:
        key = repr(self.config)  # readers are tuples, so `==` would ignore their classes
        if getattr(_worker, "key", None) != key:
            _worker.runner, _worker.key = _BatchRunner(self.config), key
        runner: _BatchRunner = _worker.runner
        return runner.run(self)


class _BatchRunner:
    """The compiled kernel and its buffers, which a worker keeps from batch to batch."""

    def __init__(self, config: SelfPlayConfig) -> None:
        game = catalog().game(config.game, config.options)
        check_purity(game)
        self._start = start_position(game)
        self._model = Model(config.spec, networks=2)
        traits = Traits(config.has_chance, 0)  # the limit on a game's length ends repetitions
        self._kernel = specialise(play_game, game, self._model, traits, compiled=config.compiled)
        self._table = TranspositionTable(1)
        self._features = np.empty(_FEATURES_SIZE, np.int64)
        self._examples = np.empty(_EXAMPLES_SIZE, np.int64)
        self._context = context = new_context_of(SelfPlayContext)
        context.features = self._features.ctypes.data_as(Words)
        context.features_size, context.row_words = _FEATURES_SIZE, row_words(len(config.spec.codes))
        context.examples = self._examples.ctypes.data_as(Words)
        context.node_budget, context.extend, context.use_deeper_entries = _NODE_BUDGET, 1, 1
        if config.has_chance:
            Scale(config.spec.win_value, 1).set_up(context, 1)

    def run(self, batch: Batch) -> BatchResult:
        context = self._context
        for number, network in enumerate(batch.networks):
            self._model.set_network(number, network)
        # Forget the previous batch, so that results do not depend on which worker plays.
        self._table.clear()
        self._table.attach(context)
        ctypes.memset(context.history, 0, HISTORY_SIZE * 8)
        context.exploration = round(batch.exploration * UNIT)
        context.sampled_moves = batch.sampled_moves
        context.nodes = context.features_used = context.examples_used = 0
        context.examples_size = 0 if batch.is_match else _EXAMPLES_SIZE
        limits = Limits(seconds=batch.hard_seconds)
        points = supervise(lambda clock: self._play_games(batch, clock), limits)
        words = self._features[: context.features_used].copy()
        codes, rows = (words[:0], words) if context.row_words else (words, words[:0])
        sides, targets = self._examples[: context.examples_used].reshape(-1, EXAMPLE_WORDS).T
        bits = rows.view(np.uint8).reshape(len(sides), 8 * context.row_words)
        examples = Examples(bits, sides.astype(np.uint8), (targets / UNIT).astype(np.float32))
        is_interpreted = not self._kernel.compiled
        return BatchResult(len(points), context.nodes, sum(points), examples, codes, is_interpreted)

    def _play_games(self, batch: Batch, clock: SearchClock) -> list[float]:
        """Returns the candidate's points in each finished game. A match plays openings in pairs."""
        context, points = self._context, []
        reduced_games = None if self._kernel.compiled else batch.games_if_interpreted
        for number in range(reduced_games or batch.games):
            opening, seat = divmod(number, 2) if batch.is_match else (number, _NO_SEAT)
            rng = random.Random(f"{batch.seed} {opening}")
            used_before, context.needed_scale = (context.features_used, context.examples_used), 0
            context.age = (context.age + 1) & AGE_MASK if number else 0
            seed, opening_plies = rng.getrandbits(62), rng.randint(*batch.opening_plies)
            score = clock.run(self._kernel, self._start, context, seed, opening_plies, seat)
            if score is None:  # the time ran out, or a score exceeded the scale of expectations
                context.features_used, context.examples_used = used_before
            else:
                points.append(0.5 if score == 0 else float((score < 0) == seat))
            is_late, is_mid_pair = clock.elapsed > (batch.soft_seconds or math.inf), seat == 0
            if clock.expired or (is_late and not is_mid_pair):
                break
        return points

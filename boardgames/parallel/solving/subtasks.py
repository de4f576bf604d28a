"""The worker's side of a distributed solve: one null-window test, run for a short time."""

import threading
import uuid
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from boardgames.core.game import AnyGame
from boardgames.core.searcher import Limits, SearchOptions
from boardgames.core.state import AnyState, candidates, canonical_key, side_of
from boardgames.errors import RulesError
from boardgames.inspection.successor import successor
from boardgames.registry.catalog import catalog
from boardgames.solver.proof.bound_store import MemoryStore, ProvenBounds, costliest
from boardgames.solver.proof.null_window import OpenPly
from boardgames.solver.proof.tables import key_hashes
from boardgames.solver.rules_fingerprint import require_same_rules
from boardgames.solver.solver import Solver

MIN_SENT_COST = 9
"""Cheaper bounds are not worth sending between workers."""
_SPLIT_SHARE = 0.25
"""A position that took this share of an unfinished subtask's nodes becomes a split point."""
_worker = threading.local()
"""Keeps a worker's solver, with its table, from one subtask to the next."""


class SolveConfig(NamedTuple):
    game: str
    game_options: Mapping[str, object]
    rules_label: str
    options: SearchOptions
    solve_id: str


class PortablePosition(NamedTuple):
    """A position in a form that can be sent to another process."""

    text: str
    side: int
    hashes: tuple[int, int]

    @classmethod
    def of(cls, game: AnyGame, state: AnyState) -> "PortablePosition":
        return cls(game.format_position(state), side_of(state), key_hashes(canonical_key(state)))

    @property
    def identity(self) -> object:
        return self.side, self.hashes


class SplitPoint(NamedTuple):
    """An `OpenPly`, with the positions after its remaining moves."""

    refuted: int
    best: int
    children: tuple[PortablePosition, ...]


def split_points(game: AnyGame, state: AnyState, plies: list[OpenPly]) -> Iterator[SplitPoint]:
    """Follows a stopped test's path. Each split point is the first child of the one before."""
    for ply in plies:
        moves = list(candidates(state))
        children = [successor(state, moves[index]) for index in ply.remaining]
        distinct: dict[object, PortablePosition] = {}  # a mirror image needs no test of its own
        for position in (PortablePosition.of(game, child) for child in children):
            distinct.setdefault(position.identity, position)
        yield SplitPoint(ply.refuted, ply.best, tuple(distinct.values()))
        state = children[0]


class SubtaskResult(NamedTuple):
    worker: str
    score: int | None
    """A lower bound of at least the target, an upper bound below it, or None if unfinished."""
    split_points: tuple[SplitPoint, ...]
    nodes: int
    bounds: ProvenBounds
    compiled: bool


@dataclass(frozen=True, kw_only=True, eq=False)
class Subtask:
    config: SolveConfig
    number: int
    position: PortablePosition
    target: int
    limits: Limits
    known_bounds: ProvenBounds
    max_returned_bounds: int

    def run(self) -> SubtaskResult:
        if getattr(_worker, "config", None) != self.config:
            game = catalog().game(self.config.game, self.config.game_options)
            require_same_rules(game, self.config.rules_label)
            _worker.solver = Solver(game, self.config.options)
            _worker.name, _worker.config = uuid.uuid4().hex, self.config
        solver: Solver[Any, Any] = _worker.solver
        game, state = solver.game, solver.game.parse_position(self.position.text)
        if PortablePosition.of(game, state).identity != self.position.identity:
            raise RulesError(
                "parse_position() does not give back what format_position() wrote, or a "
                "state holds data that cannot be read and has no key(), so workers cannot be told "
                "their positions; the check command tests that"
            )
        solver.bound_store = store = MemoryStore(MIN_SENT_COST, self.known_bounds)
        solution, plies = solver.test(state, self.target, self.limits)
        large = plies[:1] + [ply for ply in plies[1:] if ply.nodes >= solution.nodes * _SPLIT_SHARE]
        low, high = solution.low, solution.high
        return SubtaskResult(
            _worker.name,
            low if low >= self.target else high if high < self.target else None,
            tuple(split_points(game, state, large)),
            solution.nodes,
            costliest(store.take(), self.max_returned_bounds),
            solution.compiled,
        )

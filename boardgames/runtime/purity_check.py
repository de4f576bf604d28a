"""Refuses to search a game whose states change or whose rules call `random`.

Proofs about such a game would be false. A few random games are tested against `purity_contracts`
before its first search, and again after a proof. Compiled rules can be impure only by changing a
state, so their proofs are audited only if the state has a mutable part.
"""

import math
import random
import time
from dataclasses import dataclass
from typing import Any

from boardgames.compiler.hashes.constant_names import register_game
from boardgames.core.game import AnyGame
from boardgames.core.searcher import Limits
from boardgames.core.state import CHANCE, AnyState
from boardgames.errors import ImpureRulesError
from boardgames.inspection.mutability import mutable_parts
from boardgames.inspection.start import start_position
from boardgames.runtime.context import MAX_PLY
from boardgames.runtime.cycle_sample import positions_come_back
from boardgames.runtime.equal_states import equal_states_differ
from boardgames.runtime.in_place_check import check_deal_is_kept, check_in_place_play
from boardgames.runtime.likely_mistakes import warn_of_likely_mistakes
from boardgames.runtime.purity_contracts import check_hook_purity, check_player, check_state_purity
from boardgames.runtime.supervisor import supervise

_SAMPLE_SECONDS = 0.012
_MIN_POSITIONS, _MAX_SAMPLE_SECONDS = 6, 0.1
"""On a busy machine, the first sample may run for up to this long, to see this many positions."""
_SHARE_OF_SEARCH = 0.01
_LONG_AUDIT_SECONDS = 1.0
_MOVES_TRIED = 4
_GAMES_PER_SECOND = 2000
"""Caps the number of games, so that a tiny game does not use all the time."""
_MAX_CACHED_GAMES = 64


@dataclass
class Findings:
    game: AnyGame
    """This reference keeps its `id` from being reused."""
    chance: bool
    """Whether the random games met a chance node."""
    equal_states_differ: bool
    positions_come_back: bool
    """Whether the random games met a repetition that the game does not declare."""
    proofs: int = 0
    long_audit_done: bool = False


_cache: dict[object, Findings] = {}


def check_purity(game: AnyGame, limits: Limits | None = None) -> Findings:
    """Raise an `ImpureRulesError` if a few random games show impure rules. The answer is cached."""
    register_game(game)
    key: object = game
    try:
        findings = _cache.get(key)
    except TypeError:
        findings = _cache.get(key := id(game))
    if findings is None:
        supervise(lambda _: check_player(start_position(game)), limits)
        supervise(lambda _: check_in_place_play(game), limits)
        supervise(lambda _: check_deal_is_kept(game), limits)
        chance = supervise(
            lambda _: _sample(start_position(game), _SAMPLE_SECONDS, _MIN_POSITIONS), limits
        )
        if chance:
            supervise(lambda _: warn_of_likely_mistakes(game), limits)
        differ = game.repetitions is not None and supervise(
            lambda _: equal_states_differ(start_position(game)), limits
        )
        cyclic = game.repetitions is None and supervise(lambda _: positions_come_back(game), limits)
        if len(_cache) >= _MAX_CACHED_GAMES:
            _cache.clear()
        findings = _cache[key] = Findings(game, chance, differ, cyclic)
    return findings


def shows_chance(game: AnyGame) -> bool:
    return check_purity(game).chance


def skip_long_audits(game: AnyGame) -> None:
    """Skip the one-off audits, in a process that plays a single game and reports no proof."""
    findings = check_purity(game)
    findings.proofs, findings.long_audit_done = 1, True


class ProofAudit:
    """Tests the rules again after a search claims a proof. Create it beforehand."""

    def __init__(self, game: AnyGame, state: AnyState, limits: Limits) -> None:
        self._findings = check_purity(game, limits)
        self._state = state
        self._limits = limits
        self._rng_state = random.getstate()

    def confirm(self, search_seconds: float, compiled: bool) -> None:
        """Raise an `ImpureRulesError` if random games from the search's root show impure rules."""
        findings, state = self._findings, self._state
        if compiled and not mutable_parts(state):
            return
        if state.outcome() is not None:
            raise ImpureRulesError(
                "the search changed its state, so play() must build and return a new one",
                "immutable",
            )
        seconds = search_seconds * _SHARE_OF_SEARCH + (0 if findings.proofs else _SAMPLE_SECONDS)
        findings.proofs += 1
        if random.getstate() != self._rng_state and not findings.long_audit_done:
            # Something drew a number: perhaps the rules, perhaps an evaluator or another thread.
            seconds = _LONG_AUDIT_SECONDS + search_seconds
        left = (self._limits.seconds or math.inf) - search_seconds + _SAMPLE_SECONDS
        if seconds >= _SAMPLE_SECONDS / 10:
            supervise(lambda _: _sample(state, min(seconds, left)), self._limits)
        findings.long_audit_done |= min(seconds, left) >= _LONG_AUDIT_SECONDS


def _sample(root: AnyState, seconds: float, min_positions: int = 0) -> bool:
    """Test the positions of random games for about `seconds`. Returns whether chance moved."""
    chance, examined = False, 0
    started = time.perf_counter()
    rng = random.Random(0)

    def is_late() -> bool:
        allowed = _MAX_SAMPLE_SECONDS if examined < min_positions else seconds
        return time.perf_counter() - started > allowed

    def pick_moves(moves: list[Any]) -> list[Any]:
        return rng.sample(moves, min(len(moves), 1 if is_late() else _MOVES_TRIED))

    for _ in range(max(1, int(seconds * _GAMES_PER_SECOND))):
        state = root
        for _ in range(MAX_PLY):
            try:
                steps = check_state_purity(state, pick_moves)
                if steps:
                    check_player(state)
                    chance |= bool(state.player == CHANCE)
                    check_hook_purity(state)
            except (ImpureRulesError, RecursionError):
                raise
            except Exception:  # The search reports it, if it ever gets here.
                steps = []
            examined += 1
            if is_late():
                return chance
            if not steps:
                break
            state = steps[0].first
    return chance

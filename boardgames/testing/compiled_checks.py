"""Differential testing: compiled rules must give the same answers as plain Python."""

import logging
from collections.abc import Callable, Sequence
from typing import Any

from boardgames.compiler.hashes.equality import equality_hash
from boardgames.compiler.hashes.positions import position_hash
from boardgames.compiler.kernel import specialise
from boardgames.compiler.primitives import digest, running_compiled
from boardgames.core import state as hooks
from boardgames.core.evaluator import Evaluator
from boardgames.core.history import repetitions_of
from boardgames.core.state import CHANCE, AnyState, chance_probabilities
from boardgames.inspection.successor import successor
from boardgames.runtime.clock import SearchClock
from boardgames.runtime.context import SearchContext, new_search_context
from boardgames.runtime.supervisor import supervise
from boardgames.runtime.traits import Traits
from boardgames.search.engine.values import estimate
from boardgames.testing.position import require
from boardgames.testing.sample import Sample

_METHODS = (
    *("outcome", "key", "moves", "play", "canonical_key", "score_bounds"),
    *("priority", "candidates", "is_forced"),
)
_ADVICE = (
    "gives another answer when compiled. Either it rests on something that changes, such as a "
    "property of the game, or this is a fault in boardgames; running interpreted avoids it"
)

_log = logging.getLogger(__name__)


def probe_rules(state: AnyState, traits: Traits, context: SearchContext, method: int) -> int:
    """A kernel that returns a digest of the answer of `_METHODS[method]`."""
    code = 0
    if method == 0:
        outcome = state.outcome()
        if outcome is not None:
            code = digest(1, outcome)
    elif method == 1:
        code = digest(0, hooks.key(state))
        if running_compiled():  # the searches need these to compile too
            position_hash(0, hooks.key(state))
            if traits.repetitions:
                equality_hash(0, state)
    elif method == 2:
        for move in state.moves():
            code = digest(code, move)
    elif method == 3:
        for move in state.moves():
            after = successor(state, move)
            code = digest(digest(code, after), after.player)
    elif method == 4:
        code = digest(0, hooks.canonical_key(state))
    elif method == 5:
        code = digest(0, hooks.score_bounds(state))
    elif traits.chance and state.player == CHANCE:
        code = digest(0, chance_probabilities(state, list(state.moves())))
    elif method == 6:
        for move in state.moves():
            code = digest(code, hooks.priority(state, move))
    elif method == 7:
        for move in hooks.candidates(state):
            code = digest(code, move)
    else:
        code = digest(0, hooks.is_forced(state))
    return code


def probe_evaluator(
    state: AnyState, evaluator: Evaluator[Any], context: SearchContext, player: int
) -> int:
    return estimate(state, evaluator, player)


def check_compiled(sample: Sample) -> list[str]:
    """Returns all the obstacles that keep the state or the evaluators from running compiled."""
    notes: list[str] = []
    traits = Traits(sample.has_chance, repetitions_of(sample.game))
    obstacles = _compare(sample, probe_rules, traits, notes)
    for evaluator in sample.evaluators:
        obstacles += _compare(sample, probe_evaluator, evaluator, notes)
    for note in dict.fromkeys(notes):
        _log.warning("%s", note)
    return list(dict.fromkeys(obstacles))


def _probed_methods(state: AnyState, constant: object) -> Sequence[str]:
    """Names the method that each value of a probe's last argument calls in this state."""
    if not isinstance(constant, Traits):  # an evaluator, which is called for both players
        return [f"{type(constant).__name__}.evaluate"] * 2 if state.outcome() is None else []
    if state.outcome() is not None:
        return _METHODS[:2]
    return (*_METHODS[:6], "weight") if state.player == CHANCE else _METHODS


def _compare(
    sample: Sample, probe: Callable[..., int], constant: object, notes: list[str]
) -> list[str]:
    """Runs the probe compiled and interpreted in every position. Returns any obstacles."""
    context, kernel = new_search_context(), specialise(probe, sample.game, constant)
    if not kernel.compiled:
        return list(kernel.obstacles)
    notes += kernel.notes

    def compare_all(clock: SearchClock) -> list[str]:
        for position in sample.visit(sample.positions):
            for index, name in enumerate(_probed_methods(position.state, constant)):
                context.nodes += 1  # shows hang detection that this is another call
                compiled = clock.run(kernel, position.state, context, index)
                interpreted = probe(position.state, constant, context, index)
                require(compiled == interpreted, f"{name}() {_ADVICE}")
                if not kernel.compiled:  # the call fell back to Python
                    return [f"{kernel.obstacle}\nin {name}(), {position.where()}"]
        return []

    return supervise(compare_all)

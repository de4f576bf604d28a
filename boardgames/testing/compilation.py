"""The contract that compiled rules give what the same rules give as plain Python."""

from collections.abc import Sequence
from typing import Any

from boardgames.compiler.kernel import specialise
from boardgames.compiler.primitives import digest
from boardgames.core.evaluator import Evaluator
from boardgames.core.state import (
    State,
    candidates,
    canonical_key,
    is_forced,
    key,
    priority,
    score_bounds,
)
from boardgames.search.values import estimate
from boardgames.search.work import Work, new_work
from boardgames.testing.position import require
from boardgames.testing.sample import Sample

_METHODS = (
    *("outcome", "key", "moves", "play", "priority"),
    *("candidates", "canonical_key", "is_forced", "score_bounds"),
)
_METHODS_OF_FINISHED_GAMES = 2
_ADVICE = (
    "gives another answer when compiled. Compiled ints have 64 bits and a sign: annotate wider "
    "fields as Bitboard, set the game's bitboard_bits, and change nothing outside the state"
)


def probe_rules(state: State[Any], work: Work, method: int) -> int:
    """A digest of what one of `_METHODS` gives."""
    code = 0
    if method == 0:
        outcome = state.outcome()
        if outcome is not None:
            code = digest(1, outcome)
    elif method == 1:
        code = digest(0, key(state))
    elif method == 2:
        for move in state.moves():
            code = digest(code, move)
    elif method == 3:
        for move in state.moves():
            after = state.play(move)
            code = digest(digest(code, after), after.player)
    elif method == 4:
        for move in state.moves():
            code = digest(code, priority(state, move))
    elif method == 5:
        for move in candidates(state):
            code = digest(code, move)
    elif method == 6:
        code = digest(0, canonical_key(state))
    elif method == 7:
        code = digest(0, is_forced(state))
    else:
        code = digest(0, score_bounds(state))
    return code


def probe_evaluator(state: State[Any], evaluator: Evaluator[Any], work: Work, player: int) -> int:
    return estimate(state, evaluator, player)


def check_compiled(sample: Sample, evaluators: Sequence[Evaluator[Any]]) -> list[str]:
    """Returns the obstacles that keep the state, or else an evaluator, from compiling."""
    work = new_work()
    with sample.start.checking("compiled"):
        rules = specialise(probe_rules, sample.game)
    if not rules.compiled:
        return [str(rules.obstacle)]
    for position in sample.positions:
        state = position.state
        count = len(_METHODS) if state.outcome() is None else _METHODS_OF_FINISHED_GAMES
        with position.checking("compiled"):
            for method, name in enumerate(_METHODS[:count]):
                same = rules(state, work, method) == probe_rules(state, work, method)
                require(same, f"{name}() {_ADVICE}")
    obstacles = []
    for evaluator in evaluators:
        with sample.start.checking("compiled"):
            judge = specialise(probe_evaluator, sample.game, evaluator)
        if not judge.compiled:
            obstacles.append(str(judge.obstacle))
            continue
        for position in sample.unfinished:
            with position.checking("compiled"):
                for player in (0, 1):
                    expected = estimate(position.state, evaluator, player)
                    same = judge(position.state, work, player) == expected
                    require(same, f"{type(evaluator).__name__}.evaluate() {_ADVICE}")
    return obstacles

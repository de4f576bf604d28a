"""Solutions as JSON values, with the keys that the solve command prints."""

from dataclasses import replace
from typing import Any

from boardgames.core.game import Game
from boardgames.core.searcher import Limits
from boardgames.core.state import CHANCE, MAX_SCORE, MoveT, StateT
from boardgames.runtime.kernel_owner import with_time_spent
from boardgames.solver.solution import OnProgress, Solution
from boardgames.solver.solver import Solver

Report = dict[str, Any]
_MOVE_KEYS = ("score", "result", "expected", "at_least", "at_most")


def solution_report(
    game: Game[StateT, MoveT], state: StateT, solution: Solution[MoveT], weak: bool
) -> Report:
    """A `weak` report gives the sign of the score as the score. What is not known is None."""
    move = solution.best_move if solution.is_settled(weak=True) else None
    return {
        "result": solution.result,
        "score": {"win": 1, "draw": 0, "loss": -1}.get(solution.result) if weak else solution.score,
        "expected": solution.expected,
        "best_move": None if move is None else game.format_move(state, move),
        "at_least": solution.low if solution.low > -MAX_SCORE else None,
        "at_most": solution.high if solution.high < MAX_SCORE else None,
        "nodes": solution.nodes,
        "seconds": solution.seconds,
        "compiled": solution.compiled,
    }


def report_every_move(
    solver: Solver[StateT, MoveT],
    state: StateT,
    limits: Limits,
    weak: bool,
    on_progress: OnProgress[MoveT] = None,
) -> Report:
    """Solves every legal move. The position's report lists a shorter one for each in `moves`."""
    from boardgames.solver.move_proofs import MoveProofs  # most commands never need it

    game, proofs = solver.game, MoveProofs(solver, state, limits.history)
    if not proofs.moves:
        return solution_report(game, state, solver.solve(state, limits), weak) | {"moves": []}
    for _ in proofs.solve(limits, weak=weak, on_progress=on_progress):
        pass
    moves = []
    for move, solution in zip(proofs.moves, proofs.solutions, strict=True):
        report = solution_report(game, state, solution, weak)
        fields = {key: report[key] for key in _MOVE_KEYS}
        moves.append({"move": game.format_move(state, move)} | fields)
    whole = proofs.position_solution()
    values = [solution.expected for solution in proofs.solutions]
    is_tied = (whole.expected or 0) > 0 and values.count(whole.expected) > 1
    if not solver.is_plain and is_tied and state.player != CHANCE:
        # A move can be as good as the best and still only lead back here, so ask which one gets on.
        rest = with_time_spent(limits, whole.seconds)
        nodes = limits.nodes and max(1, limits.nodes - whole.nodes)
        own = solver.solve(state, replace(rest, nodes=nodes))
        if own.expected is not None and own.best_move is not None:
            whole = replace(whole, low=own.low, best_move=own.best_move)
        whole = replace(whole, nodes=whole.nodes + own.nodes, seconds=whole.seconds + own.seconds)
    return solution_report(game, state, whole, weak) | {"moves": moves}

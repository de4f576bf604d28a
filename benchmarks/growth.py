"""How the cost of solving checkers grows toward the start, and what the start would cost.

Games between two engines give level positions. Each game is solved from its end backward, until a
position needs more than `--nodes`. A line through the logarithm of the nodes, against the steps
that all men have left, is then followed to the start. `--size 6` has a known answer.
"""

import argparse
import random
from collections.abc import Iterator
from typing import Any

import numpy as np

from boardgames import Game, IterativeDeepening, Limits, Solution, Solver, load_game

RANDOM_MOVES, NODES_A_MOVE, RESAMPLES = 2, 50_000, 1_000
WHITE = 1
"""Starts on row 0."""
FITTED_RANGE = 1_000
"""Solves that are this many times cheaper than the limit say little about the start."""


def steps_left(state: Any) -> int:
    rows = range(state.rows)
    men = [(row, state.owner(row, column)) for row in rows for column in range(state.cols)]
    return sum(rows[~row] if owner == WHITE else row for row, owner in men if owner is not None)


def played(game: Game[Any, Any], dice: random.Random) -> list[Any]:
    engine, states = IterativeDeepening(game), [game.start()]
    while (state := states[-1]).outcome() is None:
        if len(states) <= RANDOM_MOVES:
            move = dice.choice(list(state.moves()))
        else:
            move = engine.search(state, Limits(nodes=NODES_A_MOVE)).best_move
        states.append(state.play(move))
    return states[:-1]


def solved_backward(
    game: Game[Any, Any], states: list[Any], nodes: int
) -> Iterator[tuple[int, Solution[Any]]]:
    solver = Solver(game)
    solver.prepare()
    for state in states[::-2]:
        solver.reset()
        found = solver.solve(state, Limits(nodes=nodes), find_move=False)
        if found.score is None:
            return
        if found.nodes * FITTED_RANGE >= nodes:
            yield steps_left(state), found


def fit(games: list[list[tuple[int, Solution[Any]]]]) -> np.polynomial.Polynomial:
    steps, nodes = zip(*((left, it.nodes) for solves in games for left, it in solves), strict=True)
    return np.polynomial.Polynomial.fit(steps, np.log(nodes), 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=8)
    parser.add_argument("--games", type=int, default=12)
    parser.add_argument("--nodes", type=int, default=30_000_000)
    given, dice = parser.parse_args(), random.Random(1)
    game = load_game("checkers", size=given.size)
    games = [
        list(solved_backward(game, played(game, dice), given.nodes)) for _ in range(given.games)
    ]
    solves = [it for solves in games for it in solves]
    speed = sum(it.nodes for _, it in solves) / sum(it.seconds for _, it in solves)
    line, start = fit(games), steps_left(game.start())
    resampled = [fit(dice.choices(games, k=len(games)))(start) for _ in range(RESAMPLES)]
    low, high = np.exp(np.percentile(resampled, [5, 95]))
    print(f"{len(solves)} solves, with up to {max(it for it, _ in solves)} steps left of {start}")
    print(f"{np.exp(line(1) - line(0)):.3f} times the nodes a step, at {speed:,.0f} nodes a second")
    for label, nodes in (("the start", np.exp(line(start))), ("5%", low), ("95%", high)):
        print(f"{label:>9}: {nodes:.2g} nodes, {nodes / speed / 3600:.2g} core-hours")


if __name__ == "__main__":
    main()

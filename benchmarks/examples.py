"""The example plugins, compiled against interpreted. Exits 1 below the target ratio.

Each row is one job from the start position, done both ways with the same count of nodes.
"""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from boardgames import Game, IterativeDeepening, Limits, MonteCarlo, SearchOptions, load_game, perft
from boardgames.registry.catalog import catalog

TARGET = 30
ROUNDS = 3
EXAMPLES = Path(__file__).parents[1] / "examples"
SIZES = {
    "breakthrough": (4, 5, 2000),
    "tictactoe": (9, 9, 20_000),
    "kalah": (8, 12, 10_000),
    "othello": (8, 10, 2000),
}
"""Depths for perft and iterative deepening, and simulations: enough to outlast thread start-up."""


def count(game: Game[Any, Any], depth: int, compiled: bool) -> Any:
    return perft(game, game.start(), depth, compiled=compiled)


def search(game: Game[Any, Any], kind: Any, limits: Limits, compiled: bool) -> Any:
    return kind(game, options=SearchOptions(compiled=compiled)).search(game.start(), limits)


def compare(label: str, job: Callable[[bool], Any]) -> float:
    slow, fast = (
        min((job(compiled) for _ in range(ROUNDS)), key=lambda result: result.seconds)
        for compiled in (False, True)
    )
    if not fast.compiled or fast.nodes != slow.nodes:
        sys.exit(f"{label}: the compiled run did not compile, or did other work")
    ratio: float = slow.seconds / fast.seconds
    print(
        f"{label:<32}{fast.nodes:>10,}{slow.seconds:>12.3f} s{fast.seconds:>10.4f} s{ratio:>7.0f}"
    )
    return ratio


def main() -> int:
    print(f"{f'best of {ROUNDS}':<32}{'nodes':>10}{'interpreted':>14}{'compiled':>12}{'ratio':>7}")
    ratios = []
    for name, (perft_depth, search_depth, simulations) in SIZES.items():
        if name not in catalog().games:
            catalog().load_file(EXAMPLES / name / f"boardgames_{name}.py")
        game = load_game(name)
        jobs = {
            f"perft {perft_depth}": partial(count, game, perft_depth),
            f"iterative, depth {search_depth}": partial(
                search, game, IterativeDeepening, Limits(depth=search_depth)
            ),
            "mcts": partial(search, game, MonteCarlo, Limits(nodes=simulations)),
        }
        ratios += [compare(f"{name} {label}", job) for label, job in jobs.items()]
    print(f"lowest ratio {min(ratios):.0f} (target {TARGET})")
    return 0 if min(ratios) >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())

"""How many times faster MCTS is compiled than interpreted, on games as newcomers first write them.

Both run the same simulations from the start position, on one thread and in turns. Exits 1 if a
ratio is below the target.
"""

import statistics
import sys
from pathlib import Path
from typing import Any

from boardgames import Game, Limits, MonteCarlo, SearchOptions, load_game
from boardgames.registry.catalog import catalog

TARGET = 100
ROUNDS = 5
FOLDER = Path(__file__).parents[1] / "tests" / "drafts" / "games"
DRAFTS = {"numpy_gomoku": ("gomoku", 100), "deepcopy_reversi": ("reversi6", 1000)}
"""The game in each file, and the simulations that take a few seconds interpreted."""


def simulations_a_second(game: Game[Any, Any], count: int, compiled: bool, seed: int) -> float:
    searcher = MonteCarlo(game, options=SearchOptions(seed=seed, compiled=compiled))
    searcher.prepare()
    # A short search first builds the top of the tree, so that the timed one is all simulations.
    searcher.search(game.start(), Limits(nodes=1))
    result = searcher.search(game.start(), Limits(nodes=count))
    if result.compiled != compiled:
        sys.exit(f"{game.name}: the search did not compile")
    return result.nodes / result.seconds


def compare(file: str) -> float:
    catalog().load_file(FOLDER / f"{file}.py")
    name, count = DRAFTS[file]
    game = load_game(name)
    rates = [
        [simulations_a_second(game, count, compiled, seed) for compiled in (True, False)]
        for seed in range(ROUNDS)
    ]
    fast, slow = map(statistics.median, zip(*rates, strict=True))
    print(f"{file:<18}{fast:>12,.0f}/s{slow:>12,.1f}/s{fast / slow:>9.0f}", flush=True)
    return float(fast / slow)


def main() -> int:
    print(f"{f'median of {ROUNDS}':<18}{'compiled':>14}{'interpreted':>14}{'ratio':>9}")
    return 0 if min(compare(file) for file in DRAFTS) >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())

"""How many times faster MCTS is compiled than interpreted, on games as newcomers first write them.

Both search from the start position on one thread, in turns. Exits 1 if a ratio is below the target.
"""

import statistics
import sys
from pathlib import Path
from typing import Any

from boardgames import Game, Limits, MonteCarlo, SearchOptions, load_game
from boardgames.registry.catalog import catalog

TARGET = 100
ROUNDS = 5
SECONDS = 1.0
FOLDER = Path(__file__).parents[1] / "tests" / "drafts" / "games"
DRAFTS = {"numpy_gomoku": "gomoku", "deepcopy_reversi": "reversi6"}


def simulations_a_second(game: Game[Any, Any], compiled: bool, seed: int) -> float:
    searcher = MonteCarlo(game, options=SearchOptions(seed=seed, compiled=compiled))
    searcher.prepare()
    # A short search first builds the top of the tree, which an interpreted second could be lost on.
    searcher.search(game.start(), Limits(nodes=1))
    result = searcher.search(game.start(), Limits(seconds=SECONDS))
    if result.compiled != compiled:
        sys.exit(f"{game.name}: the search did not compile")
    return result.nodes / result.seconds


def compare(file: str) -> float:
    catalog().load_file(FOLDER / f"{file}.py")
    game = load_game(DRAFTS[file])
    rates = [
        (simulations_a_second(game, True, seed), simulations_a_second(game, False, seed))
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

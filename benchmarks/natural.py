"""Simulations a second on games written with no thought of a compiler, against OpenSpiel's C++.

Both run MCTS with one random playout a simulation, on one thread, from the start position.
Needs the `peers` extra. Exits 1 if the geometric mean of the ratios is below the target.
"""

import argparse
import statistics
import sys
from pathlib import Path

from boardgames import load_game
from boardgames.registry.catalog import catalog
from mcts import median_rates

TARGET = 1.0
ROUNDS = 3
GAMES = Path(__file__).parents[1] / "tests" / "natural" / "games"
PEERS = {
    "hex": ("hex(board_size=9)", 25_000),
    "gomoku": ("mnk(m=15,n=15,k=5)", 300),
    "dots": ("dots_and_boxes(num_rows=3,num_cols=3)", 100_000),
    "uttt": ("ultimate_tic_tac_toe", 65_000),
    "morris": ("nine_mens_morris", 18_000),
    "draughts": ("checkers", 4500),
}
"""OpenSpiel's game, and the simulations that take it about a second."""


def compare(name: str) -> float:
    peer_name, simulations = PEERS[name]
    catalog().load_file(GAMES / f"{name}.py")
    own, peer = median_rates(load_game(name), peer_name, simulations, ROUNDS)
    print(
        f"{name:<14}{simulations:>12,}{own:>12,.0f}/s{peer:>12,.0f}/s{own / peer:>9.2f}", flush=True
    )
    return own / peer


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", metavar="GAME", help=f"some of {', '.join(PEERS)}")
    names = parser.parse_args().games or list(PEERS)
    # Before Python 3.12, `choices` refuses an empty list.
    for name in names:
        if name not in PEERS:
            parser.error(f"unknown game {name!r}; choose from {', '.join(PEERS)}")
    title = f"median of {ROUNDS}"
    print(f"{title:<14}{'simulations':>12}{'boardgames':>14}{'OpenSpiel':>14}{'ratio':>9}")
    mean = statistics.geometric_mean([compare(name) for name in names])
    print(f"geometric mean {mean:.2f} (target {TARGET})")
    return 0 if mean >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())

"""Simulations a second on Connect Four: our MCTS against OpenSpiel's C++ MCTSBot.

Both run UCT with one random playout a simulation and proven results backed up, on one thread,
from the empty 6×7 board. Needs the `peers` extra. Exits 1 below the target ratio.
"""

import argparse
import statistics
import sys
import time

import pyspiel

from boardgames import Limits, MonteCarlo, SearchOptions, load_game

TARGET = 3
TREE_MB = 1000


def ours(simulations: int, seed: int) -> float:
    game = load_game("connect4")
    searcher = MonteCarlo(game, options=SearchOptions(seed=seed))
    searcher.prepare()
    started = time.perf_counter()
    result = searcher.search(game.start(), Limits(nodes=simulations))
    if not result.compiled:
        sys.exit("the search did not compile")
    return result.nodes / (time.perf_counter() - started)


def open_spiel(simulations: int, seed: int) -> float:
    game = pyspiel.load_game("connect_four")
    playouts = pyspiel.RandomRolloutEvaluator(1, seed)
    bot = pyspiel.MCTSBot(game, playouts, 1.0, simulations, TREE_MB, True, seed, False)
    started = time.perf_counter()
    root = bot.mcts_search(game.new_initial_state())
    return int(root.explore_count) / (time.perf_counter() - started)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--simulations", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=5)
    given = parser.parse_args()
    # The two take turns, so that a change in the machine's load falls on both.
    rounds = [
        (ours(given.simulations, seed), open_spiel(given.simulations, seed))
        for seed in range(given.rounds)
    ]
    own, peer = (statistics.median(rates) for rates in zip(*rounds, strict=True))
    print(f"median of {given.rounds} searches of {given.simulations:,} simulations")
    print(f"boardgames  {own:12,.0f} simulations/s")
    print(f"OpenSpiel   {peer:12,.0f} simulations/s")
    print(f"ratio       {own / peer:12.1f} (target {TARGET})")
    return 0 if own / peer >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())

"""Whether `moderate` takes a free queen, in a chess that has only its rules.

    python benchmarks/hanging_queen.py

Each position comes from a seeded random game, and is its first in which a queen can be captured
with no recapture. A player may first give checks that win more, so it plays on for as long as the
replies leave the queen hanging.
"""

import random
from pathlib import Path
from typing import Any

from boardgames import load_game
from boardgames.play.player_spec import PlayerSpec
from boardgames.play.players import Player
from boardgames.registry.catalog import catalog

CHESS = Path(__file__).parents[1] / "tests" / "drafts" / "games" / "plain_chess.py"
POSITIONS = 20
MOST_MOVES = 3


def free_captures(state: Any) -> list[Any]:
    captures = (move for move in state.moves() if state.board[move.dst] in "Qq")
    return [
        move
        for move in captures
        if all(reply.dst != move.dst for reply in state.play(move).moves())
    ]


def hanging_queen(start: Any, rng: random.Random) -> Any:
    state = start
    while not free_captures(state):
        state = start if state.outcome() is not None else state.play(rng.choice(state.moves()))
    return state


def moves_to_take(state: Any, player: Player, defender: Player) -> int | None:
    for count in range(1, MOST_MOVES + 1):
        if not (captures := free_captures(state)):
            break
        if (move := player.choose(state).best_move) in captures:
            return count
        if (state := state.play(move)).outcome() is not None:
            break
        state = state.play(defender.choose(state).best_move)
    return None


def main() -> None:
    catalog().load_file(CHESS)
    game, counts = load_game("chess"), []
    defender = Player(game, PlayerSpec(depth=6))
    for seed in range(POSITIONS):
        state = hanging_queen(game.start(), random.Random(seed))
        player = Player(game, PlayerSpec(level="moderate"), seed)
        counts.append(moves_to_take(state, player, defender))
        if counts[-1] != 1:
            print(f"seed {seed}: taken on move {counts[-1]}, in {state.board}")
    taken = POSITIONS - counts.count(None)
    print(f"{taken} of {POSITIONS} queens taken, {counts.count(1)} of them at once")


if __name__ == "__main__":
    main()

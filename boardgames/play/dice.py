"""The rolls of a game that is being played."""

import random
from typing import Any

from boardgames.core.state import State, outcome_at, shares
from boardgames.search.work import listed_moves


def roll(state: State[Any], seed: object, earlier_rolls: int) -> Any:
    """Chance's move. A game's nth roll has its own luck, which no other move or undo changes."""
    moves = listed_moves(state)
    luck = random.Random(f"{seed} roll {earlier_rolls}").random()
    return moves[outcome_at(shares(state, moves), luck)]

"""A policy that learns during the search which moves are good, wherever they are played.

RAVE (rapid action value estimation; Gelly and Silver) credits a simulation's reward to every child
whose move its player made at any later time. These *all-moves-as-first* (AMAF) means are biased,
but they rank all the children after a few simulations. A child's own mean takes over as it grows.

MAST (move-average sampling technique; Finnsson and Björnsson) keeps one mean for each move over the
whole search. It steers the playouts, and is the first guess at a new child's AMAF mean.

With a learned model, each node also has one of the `estimates`, which is mixed into its mean.
"""

import math
from dataclasses import dataclass
from typing import Any

from boardgames.compiler.primitives import digest, wrap
from boardgames.core.state import AnyState, MoveT, State, side_of
from boardgames.search.mcts.estimates import ESTIMATE, back_up_estimate, set_estimate
from boardgames.search.mcts.policy import Policy
from boardgames.search.mcts.tree import (
    CHILDREN,
    CHILDREN_END,
    MAX_RECORDED,
    MOVE_TABLE_WORDS,
    NODE_WORDS,
    REWARD_UNIT,
    REWARDS,
    VISITS,
    Tree,
)

SLOT, AMAF_VISITS, AMAF_REWARDS = range(ESTIMATE + 1, ESTIMATE + 4)
"""A node's words in `Tree.extras`. SLOT is where the move that leads to it is in the move table."""
PLAYED_IN, PLAYS, MEAN_REWARD = range(3)
"""A move's words in `Tree.move_table`. PLAYED_IN is the number of its latest simulation."""
_SLOT_WORDS = 4
_SLOTS = MOVE_TABLE_WORDS // _SLOT_WORDS

_EXPLORATION = 0.1 * REWARD_UNIT
_AMAF_LIMIT = 300
"""However many AMAF samples a child has, they weigh less than this many visits of its own."""
_PRIOR_VISITS = 8
_TIE_NOISE = 64
_MOST_SAMPLED = 6
_MEAN_BITS = 8
"""The move table's means have this many bits more than a reward."""
_MEAN_MEMORY = 1000
"""A move's mean is over about this many of its latest plays, so it follows the game as it goes."""
_ESTIMATE_SHARE = 0.3


@dataclass(frozen=True)
class RavePolicy(Policy):
    model: Any = None
    """A `ResultPredictor`, or None."""

    @property
    def sample_size(self) -> int:
        return _MOST_SAMPLED

    def upper_bound(self, tree: Tree, child: int, exploration: float) -> float:
        visits, amaf_visits = tree.pool[child + VISITS], tree.extras[child + AMAF_VISITS]
        weight = 1 / (1 + amaf_visits / _AMAF_LIMIT)
        rewards = tree.pool[child + REWARDS] + weight * tree.extras[child + AMAF_REWARDS]
        mean: float = rewards / (visits + weight * amaf_visits)
        if self.model is not None:
            mean += _ESTIMATE_SHARE * (tree.extras[child + ESTIMATE] - mean)
        return mean + _EXPLORATION * exploration / math.sqrt(visits + 1.0)

    def playout_move(self, tree: Tree, state: State[MoveT], moves: list[MoveT], count: int) -> int:
        """The best of a few random moves. Looking up every move would slow wide games down."""
        best, best_slot, best_mean = 0, 0, -(REWARD_UNIT << _MEAN_BITS) - 1
        for number in range(min(_MOST_SAMPLED, 1 + count // 2)):
            index = number if self.samples_moves else tree.random_below(count)
            slot = _slot_of(state, moves[index])
            if tree.move_table[slot + MEAN_REWARD] > best_mean:
                best, best_slot, best_mean = index, slot, tree.move_table[slot + MEAN_REWARD]
        if tree.played_count < MAX_RECORDED:
            tree.played[tree.played_count] = best_slot
            tree.played_count += 1
        return best

    def on_child(self, tree: Tree, state: State[MoveT], move: MoveT, after: AnyState) -> None:
        extras, child, slot = tree.extras, tree.used - NODE_WORDS, _slot_of(state, move)
        prior = _PRIOR_VISITS * (tree.move_table[slot + MEAN_REWARD] >> _MEAN_BITS)
        extras[child + SLOT] = slot
        extras[child + AMAF_VISITS] = _PRIOR_VISITS
        extras[child + AMAF_REWARDS] = wrap(prior + tree.random_below(_TIE_NOISE))
        if self.model is not None:
            set_estimate(tree, child, self.model, after, side_of(state))

    def on_playout(self, tree: Tree, reward: int) -> None:
        for step in range(tree.played_count):
            slot = tree.played[step]
            _credit(tree, slot, -reward if slot & _SLOT_WORDS else reward)

    def on_backup(self, tree: Tree, node: int, child: int, reward: int, same_player: bool) -> None:
        extras = tree.extras
        _credit(tree, extras[child + SLOT], reward)
        for other in range(tree.pool[node + CHILDREN], tree.pool[node + CHILDREN_END], NODE_WORDS):
            played = int(tree.move_table[extras[other + SLOT] + PLAYED_IN] == tree.simulations)
            extras[other + AMAF_VISITS] += played
            extras[other + AMAF_REWARDS] += wrap(played * reward)
        if self.model is not None:
            back_up_estimate(tree, node, same_player)


def _slot_of(state: State[MoveT], move: MoveT) -> int:
    """The first player's moves get the even slots. Moves that share a slot share their means."""
    return ((digest(0, move) & (_SLOTS - 2)) + side_of(state)) * _SLOT_WORDS


def _credit(tree: Tree, slot: int, reward: int) -> None:
    """Marks a move as played in this simulation, and the first time adds the reward to its mean."""
    table = tree.move_table
    if table[slot + PLAYED_IN] != tree.simulations:
        table[slot + PLAYED_IN] = tree.simulations
        table[slot + PLAYS] = min(table[slot + PLAYS] + 1, _MEAN_MEMORY)
        error = 1.0 * reward * (1 << _MEAN_BITS) - table[slot + MEAN_REWARD]
        # The 2 stands for two draws, so that one lucky play does not make a move the best.
        table[slot + MEAN_REWARD] += wrap(int(error / (table[slot + PLAYS] + 2)))

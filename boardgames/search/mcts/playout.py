"""The random games that Monte Carlo tree search plays from the leaves of its tree."""

from boardgames.compiler.primitives import keep_only, memory_mark, outcome_and_moves
from boardgames.core.history import MAX_GAME_PLIES
from boardgames.core.state import (
    CHANCE,
    AnyState,
    MoveT,
    State,
    chance_probabilities,
    final_score,
    sample_outcome,
    side_of,
)
from boardgames.inspection.successor import successor
from boardgames.runtime.traits import Traits
from boardgames.search.mcts.move_lists import legal_moves
from boardgames.search.mcts.move_sample import Sample
from boardgames.search.mcts.policy import Policy
from boardgames.search.mcts.tree import Tree

MAX_PLAYOUT = 20_000
"""A playout this long counts as a draw, so that an endless game cannot hang the search."""


def play_out(state: AnyState, traits: Traits, policy: Policy, tree: Tree, ply: int) -> int:
    """Play random moves to the end of the game, and return the first player's score."""
    repetitions = traits.repetitions
    mark = memory_mark()
    tree.played_count = 0
    for step in range(MAX_GAME_PLIES if repetitions else MAX_PLAYOUT):
        rolls = traits.chance and state.player == CHANCE
        sample = None
        if policy.samples_moves:
            sample = Sample(tree.nest_table, tree.random_word(), policy.sample_size, side_of(state))
        outcome, moves = outcome_and_moves(state, sample)
        if outcome is not None:
            return final_score(outcome)
        if repetitions and step and tree.enter_position(state, ply + step, traits, True):
            break
        if state.player == CHANCE and not traits.chance:
            tree.request_scale(1)
        if tree.stop:
            break
        if sample is None or rolls:
            moves = (moves if sample is None else None) or legal_moves(state)
            count = len(moves)
        else:
            moves, count = sample.chosen(state, moves)
        index = (
            roll(state, moves, tree) if rolls else policy.playout_move(tree, state, moves, count)
        )
        state = keep_only(successor(state, moves[index]), mark)
    return 0


def roll(state: State[MoveT], moves: list[MoveT], tree: Tree) -> int:
    """The index of a random outcome of a chance node."""
    uniform = tree.random_below(1 << 30) / (1 << 30)
    return sample_outcome(chance_probabilities(state, moves), uniform)

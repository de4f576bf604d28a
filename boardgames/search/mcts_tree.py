"""Monte Carlo tree search's kernel: UCT with random playouts, which also proves results.

A node is a few words in a fixed pool, and its children lie side by side in the order of the
moves. All that a node holds is for its *chooser*, the player whose move leads to it, so a sign
changes only when the player does. LOW and HIGH bound its exact value, on the scale of `values`.
"""

import ctypes
import math
from typing import Any

from boardgames.compiler.primitives import Words, keep_only, memory_mark, mix, shared_struct
from boardgames.core.errors import RulesError
from boardgames.core.state import State, for_player
from boardgames.search.values import (
    INFINITY,
    MAX_PLY,
    outcome_value,
    score_of,
    value_range,
)

VISITS, REWARDS, LOW, HIGH, CHILDREN, CHILDREN_END = range(6)
NODE_WORDS = 6
ROOT = 0

PLANT, ADD_REPLIES = 0, -1
"""The steps before the first simulation, given to `grow` in place of a number of simulations."""
MOST_REPLIES = 250_000

REWARD_UNIT = 4096
EXPLORATION = 1.0 * REWARD_UNIT
MAX_PLAYOUT = 20_000
"""A playout this long counts as a draw, so that an endless game cannot hang the search."""


@shared_struct
class Tree(ctypes.Structure):
    stop: bool
    pool: Words
    size: int
    used: int
    random: int
    spread: int
    """Whether the root's moves get equal shares of the simulations."""

    def below(self, bound: int) -> int:
        """A random number from 0 to `bound` - 1."""
        self.random += 1
        return ((mix(self.random) >> 32) & 0xFFFFFFFF) * bound >> 32

    def add_node(self, low: int, high: int) -> None:
        for word in range(NODE_WORDS):
            self.pool[self.used + word] = 0
        self.pool[self.used + LOW] = low
        self.pool[self.used + HIGH] = high
        self.used += NODE_WORDS

    def is_solved(self, node: int) -> bool:
        solved: bool = self.pool[node + LOW] >= self.pool[node + HIGH]
        return solved


def grow(state: State[Any], tree: Tree, simulations: int) -> int:
    """Simulate until the root has had `simulations`, or nothing is left to learn.

    After a fault in compiled code the call is repeated in Python, so the tree must stay sound
    wherever the rules may fail.
    """
    player = state.player
    if simulations == PLANT:
        tree.used = 0
        tree.add_node(-INFINITY, INFINITY)
        expand(state, tree, ROOT, player, 0)
    elif simulations == ADD_REPLIES:
        # With two plies laid out, even the shortest search sees a win or loss in one.
        child = tree.pool[ROOT + CHILDREN]
        for move in state.moves():
            if not (tree.is_solved(child) or tree.stop or tree.used > MOST_REPLIES * NODE_WORDS):
                expand(state.play(move), tree, child, player, 1)
            child += NODE_WORDS
        tighten(tree, ROOT, True)
    while tree.pool[ROOT + VISITS] < simulations and not tree.stop and select(tree, ROOT) != ROOT:
        simulate(state, tree, ROOT, player, 0)
    return 0


def simulate(state: State[Any], tree: Tree, node: int, chooser: int, ply: int) -> int:
    """One descent from `node` and one playout. Returns the chooser's reward."""
    pool = tree.pool
    # The fuller the pool, the more visits a leaf needs to earn children, so it lasts a long search.
    earned = pool[node + VISITS] * (tree.size - tree.used) >= tree.size * 3
    if pool[node + CHILDREN] == 0 and earned and ply < MAX_PLY - 1:
        expand(state, tree, node, chooser, ply)
    child = select(tree, node)
    if child != ROOT:
        move = list(state.moves())[(child - pool[node + CHILDREN]) // NODE_WORDS]
        low, high = pool[child + LOW], pool[child + HIGH]
        reward = simulate(state.play(move), tree, child, state.player, ply + 1)
        if state.player != chooser:
            reward = -reward
        if low != pool[child + LOW] or high != pool[child + HIGH]:
            tighten(tree, node, state.player == chooser)
    elif tree.is_solved(node):
        reward = reward_of(score_of(pool[node + LOW]))
    else:
        reward = reward_of(for_player(play_out(state, tree), chooser))
    if pool[node + LOW] >= 0:
        reward = max(reward, reward_of(score_of(pool[node + LOW])))
    if pool[node + HIGH] <= 0:
        reward = min(reward, reward_of(score_of(pool[node + HIGH])))
    if not tree.stop:  # a playout that was cut short says nothing
        pool[node + VISITS] += 1
        pool[node + REWARDS] += reward
    return reward


def select(tree: Tree, node: int) -> int:
    """The child to try next, by UCB1, or ROOT if no child can improve on what is proven."""
    pool = tree.pool
    children = range(pool[node + CHILDREN], pool[node + CHILDREN_END], NODE_WORDS)
    spread = node == ROOT and tree.spread != 0
    to_beat = -INFINITY
    for child in children:
        # A lost move is of no interest while another may still hold.
        to_beat = max(to_beat, pool[child + LOW], -1 if pool[child + HIGH] >= 0 else -INFINITY)
    curiosity = EXPLORATION * math.sqrt(math.log(pool[node + VISITS] + 1))
    best = ROOT
    best_urgency = -math.inf
    for child in children:
        if pool[child + HIGH] <= (pool[child + LOW] if spread else to_beat):
            continue
        visits = pool[child + VISITS]
        if spread:
            urgency = -1.0 * visits
        elif visits == 0:
            urgency = 1e9 + (mix(tree.random + child) & 0xFFFF)
        else:
            urgency = (pool[child + REWARDS] + curiosity * math.sqrt(visits)) / visits
        if urgency > best_urgency:
            best, best_urgency = child, urgency
    return best


def expand(state: State[Any], tree: Tree, node: int, chooser: int, ply: int) -> None:
    """Give the node its children, if the pool has room for them and the search goes on."""
    moves = legal_moves(state)
    if tree.used + len(moves) * NODE_WORDS > tree.size:
        return
    first = tree.used
    for move in moves:
        if tree.stop:
            tree.used = first
            return
        after = state.play(move)
        outcome = after.outcome()
        if outcome is not None:
            low = high = outcome_value(outcome, state.player, ply + 1)
        else:
            low, high = value_range(after, ply + 1)
            if after.player != state.player:
                low, high = -high, -low
        tree.add_node(low, high)
    tree.pool[node + CHILDREN] = first
    tree.pool[node + CHILDREN_END] = tree.used
    tighten(tree, node, state.player == chooser)


def tighten(tree: Tree, node: int, same_player: bool) -> None:
    """Narrow the node's bounds to what its children prove."""
    pool = tree.pool
    low = high = -INFINITY
    for child in range(pool[node + CHILDREN], pool[node + CHILDREN_END], NODE_WORDS):
        low = max(low, pool[child + LOW])
        high = max(high, pool[child + HIGH])
    pool[node + LOW] = max(pool[node + LOW], low if same_player else -high)
    pool[node + HIGH] = min(pool[node + HIGH], high if same_player else -low)
    if pool[node + LOW] > pool[node + HIGH]:
        raise RulesError("score_bounds() rules out the score that best play gives")


def play_out(state: State[Any], tree: Tree) -> int:
    """The first player's score after random moves."""
    mark = memory_mark()
    for _ in range(MAX_PLAYOUT):
        outcome = state.outcome()
        if outcome is not None:
            return outcome
        if tree.stop:
            break
        moves = legal_moves(state)
        state = keep_only(state.play(moves[tree.below(len(moves))]), mark)
    return 0


def legal_moves(state: State[Any]) -> list[Any]:
    moves = list(state.moves())
    if len(moves) == 0:
        raise RulesError("an unfinished game has no moves")
    return moves


def reward_of(score: int) -> int:
    """Winning is most of the reward; the margin adds up to an eighth."""
    size = REWARD_UNIT - REWARD_UNIT // (abs(score) + 7)
    return 0 if score == 0 else size if score > 0 else -size

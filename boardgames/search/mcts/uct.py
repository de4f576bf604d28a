"""UCT (Kocsis and Szepesvári): Monte Carlo tree search that selects moves by upper bounds.

Each simulation selects a path down the tree, expands its leaf, plays a random game from there, and
backs the reward up; see `simulate`. As in MCTS-Solver, a node also keeps proven bounds on its
value. So the search skips moves that cannot matter, and is exact where it reaches the game's end.
The `Policy` chooses the children to visit and the moves of a playout.
"""

import math

from boardgames.compiler.primitives import noinline, wrap
from boardgames.core.state import (
    CHANCE,
    AnyState,
    chance_probabilities,
    final_score,
    for_player,
    side_of,
)
from boardgames.errors import RulesError
from boardgames.inspection.successor import successor
from boardgames.runtime.context import MAX_PLY
from boardgames.runtime.traits import Traits
from boardgames.search.engine.values import outcome_value, score_of, score_range, value_range
from boardgames.search.mcts.move_cache import MoveCache, move_to, new_move_cache
from boardgames.search.mcts.move_lists import legal_moves
from boardgames.search.mcts.playout import play_out, roll
from boardgames.search.mcts.policy import Policy
from boardgames.search.mcts.tree import (
    CHILDREN,
    CHILDREN_END,
    CREATE_ROOT,
    EXPAND_CHILDREN,
    FIND_ROOT,
    HIGH,
    LOW,
    MOVE_ROOT,
    NODE_WORDS,
    POINT,
    REWARD_UNIT,
    REWARDS,
    ROOT,
    SIMULATE,
    UNBOUNDED,
    VISITS,
    Tree,
)

MAX_GRANDCHILDREN = 250_000
"""EXPAND_CHILDREN stops after adding this many nodes."""
_NOTHING_LEFT = UNBOUNDED
"""In place of a reward, `simulate` returns this if no move of the root is worth a visit."""


def run_step(state: AnyState, traits: Traits, policy: Policy, tree: Tree, step: int) -> int:
    """The kernel, which runs one of the five steps, so that they are all compiled together.

    FIND_ROOT returns the length of the path. SIMULATE returns 1 if nothing is left to learn.
    If compiled code fails, the call is repeated in Python, so the tree must be consistent at
    every call of the rules.
    """
    player = side_of(state)
    if step == FIND_ROOT:
        return tree.find_next_root(state)
    if step == MOVE_ROOT:
        tree.move_root()
    elif step == CREATE_ROOT:
        tree.used = tree.root_ply = 0
        tree.add_node(-UNBOUNDED, UNBOUNDED)
        expand(state, traits, policy, tree, ROOT, player, 0)
    elif step == EXPAND_CHILDREN:
        # With two plies in the tree, even the shortest search sees a win or loss in one.
        child, room = tree.pool[ROOT + CHILDREN], tree.used + MAX_GRANDCHILDREN * NODE_WORDS
        for move in state.moves():
            done = tree.is_solved(child) or tree.pool[child + CHILDREN] != 0
            if not (done or tree.stop or tree.used > room):
                after = successor(state, move)
                note_position(after, traits, tree, 1)
                expand(after, traits, policy, tree, child, player, tree.root_ply + 1)
            child += NODE_WORDS
    if step in (EXPAND_CHILDREN, SIMULATE):  # `select` goes by them, and a new root has none yet.
        update_bounds(state, traits, tree, ROOT, player)
    if step != SIMULATE:
        return 0
    moves = new_move_cache()
    while has_nodes_left(policy, tree) and not tree.stop:
        tree.simulations += 1
        reward = simulate(state, traits, policy, tree, moves, ROOT, player, tree.root_ply)
        if reward == _NOTHING_LEFT:
            return 1
        tree.nodes += not tree.stop
    return 0


def has_nodes_left(policy: Policy, tree: Tree) -> bool:
    """Without playouts, the root's children may use up the limit before the root has a value."""
    return tree.nodes < tree.node_limit or not (policy.plays_out or tree.pool[ROOT + VISITS])


def note_position(state: AnyState, traits: Traits, tree: Tree, ply: int) -> None:
    """Enter the position in the repetition table."""
    if traits.repetitions:
        tree.enter_position(state, ply, traits, traits.counts_occurrences)


def simulate(
    state: AnyState,
    traits: Traits,
    policy: Policy,
    tree: Tree,
    moves: MoveCache,
    node: int,
    just_moved: int,
    ply: int,
) -> int:
    """Run one simulation from `node`, and return the reward for the player who `just_moved`."""
    pool = tree.pool
    note_position(state, traits, tree, ply)

    # Expansion. The fuller the pool, the more visits a leaf needs first, so that the pool lasts.
    is_leaf, least_visits = pool[node + CHILDREN] == 0, 3 if policy.plays_out else 0.5
    due = pool[node + VISITS] * (tree.size - tree.used) >= tree.size * least_visits
    if is_leaf and due and ply < MAX_PLY - 1 and not tree.is_solved(node):
        expand(state, traits, policy, tree, node, just_moved, ply)
    ends_here = not policy.plays_out and is_leaf and state.player != CHANCE
    child = ROOT if ends_here else next_child(state, traits, policy, tree, node, just_moved)
    if child != ROOT:
        # Selection: go on down the tree.
        move = move_to(state, moves, pool[node + CHILDREN], child)
        low, high = pool[child + LOW], pool[child + HIGH]
        after = successor(state, move)
        reward = simulate(after, traits, policy, tree, moves, child, side_of(state), ply + 1)
        if low != pool[child + LOW] or high != pool[child + HIGH]:
            update_bounds(state, traits, tree, node, just_moved)
        if traits.chance and state.player != CHANCE:
            # A move that looks worse than the proven bound is explored, but would not be played.
            proven = tree.linear_reward(
                pool[node + LOW] if state.player == just_moved else -pool[node + HIGH]
            )
            if pool[child + REWARDS] < proven * pool[child + VISITS]:
                reward = proven
        if not tree.stop and not (traits.chance and state.player == CHANCE):
            policy.on_backup(tree, node, child, reward, side_of(state) == just_moved)
        if side_of(state) != just_moved:
            reward = -reward
    elif node == ROOT:
        return _NOTHING_LEFT
    elif tree.is_solved(node):
        low = pool[node + LOW]
        reward = tree.linear_reward(low) if traits.chance else reward_of(score_of(low))
    elif not policy.plays_out:
        reward = policy.leaf_reward(tree, node)
    else:
        # Playout: finish the game with random moves.
        score = for_player(play_out(state, traits, policy, tree, ply), just_moved)
        reward = tree.linear_reward(wrap(score * POINT)) if traits.chance else reward_of(score)
        policy.on_playout(tree, for_player(reward, just_moved))

    # Backpropagation, with the reward clamped to what is proven.
    if not traits.chance and pool[node + LOW] >= 0:
        reward = max(reward, reward_of(score_of(pool[node + LOW])))
    if not traits.chance and pool[node + HIGH] <= 0:
        reward = min(reward, reward_of(score_of(pool[node + HIGH])))
    if not tree.stop:  # A playout that was cut short must not count.
        pool[node + VISITS] += 1
        pool[node + REWARDS] += reward
        policy.on_visit(tree, node)
    return reward


def next_child(
    state: AnyState, traits: Traits, policy: Policy, tree: Tree, node: int, just_moved: int
) -> int:
    """The child to visit, or ROOT if there is none or nothing is left to learn from any."""
    first: int = tree.pool[node + CHILDREN]
    if first == 0:
        return ROOT
    if not (traits.chance and state.player == CHANCE):
        return select(traits, policy, tree, node, side_of(state) == just_moved)
    if tree.is_solved(node):
        return ROOT
    return first + roll(state, legal_moves(state), tree) * NODE_WORDS


def select(traits: Traits, policy: Policy, tree: Tree, node: int, same_player: bool) -> int:
    """The child to try next, or ROOT if no child can improve on what is proven."""
    pool = tree.pool
    children = range(pool[node + CHILDREN], pool[node + CHILDREN_END], NODE_WORDS)
    every_move = node == ROOT and tree.every_move != 0
    low, high = pool[node + LOW], pool[node + HIGH]
    low, high = (low, high) if same_player else (-high, -low)
    # Without dice, a lost move is of no interest while another may still draw or win.
    to_beat = max(low, -1) if high >= 0 and not traits.chance else low
    exploration = policy.exploration(pool[node + VISITS])
    best = ROOT
    best_ucb = -math.inf
    for child in children:
        if pool[child + HIGH] <= (pool[child + LOW] if every_move else to_beat):
            continue
        if every_move:
            ucb = -1.0 * pool[child + VISITS]
        else:
            ucb = policy.upper_bound(tree, child, exploration)
        if ucb > best_ucb:
            best, best_ucb = child, ucb
    return best


@noinline  # It holds the rules, and a copy for each of its callers would be slow to compile.
def expand(
    state: AnyState,
    traits: Traits,
    policy: Policy,
    tree: Tree,
    node: int,
    just_moved: int,
    ply: int,
) -> None:
    """Give the node its children, unless the pool is too full or the search is stopped."""
    if state.player == CHANCE and not traits.chance:
        tree.request_scale(1)
    moves = legal_moves(state)
    if tree.used + len(moves) * NODE_WORDS > tree.size:
        return
    first = tree.used
    for move in moves:
        if tree.stop:
            tree.used = first
            return
        after = successor(state, move)
        low, high = initial_bounds(after, traits, tree, side_of(state), ply + 1)
        tree.add_node(low, high)
        policy.on_child(tree, state, move, after)
    tree.pool[node + CHILDREN] = first
    tree.pool[node + CHILDREN_END] = tree.used
    policy.on_expansion(tree, node, side_of(state) == just_moved)
    update_bounds(state, traits, tree, node, just_moved)


def initial_bounds(
    state: AnyState, traits: Traits, tree: Tree, just_moved: int, ply: int
) -> tuple[int, int]:
    """The LOW and HIGH of a new node."""
    outcome = state.outcome()
    if outcome is not None:
        if traits.chance:
            value = wrap(for_player(final_score(outcome), just_moved) * POINT)
        else:
            value = outcome_value(outcome, just_moved, ply)
        return value, value
    if traits.repetitions and tree.would_draw(state, traits):
        return 0, 0
    if traits.chance:
        low, high = score_range(state, traits)
        low, high = wrap(low * POINT), wrap(high * POINT)
    else:
        low, high = value_range(state, traits, ply)
    return (low, high) if side_of(state) == just_moved else (-high, -low)


def update_bounds(state: AnyState, traits: Traits, tree: Tree, node: int, just_moved: int) -> None:
    """Narrow the node's bounds to what its children prove."""
    pool = tree.pool
    children = range(pool[node + CHILDREN], pool[node + CHILDREN_END], NODE_WORDS)
    low = high = -UNBOUNDED
    if traits.chance and state.player == CHANCE:
        least = most = 0.0
        probabilities = chance_probabilities(state, legal_moves(state))
        for child, probability in zip(children, probabilities, strict=True):
            least += probability * pool[child + LOW]
            most += probability * pool[child + HIGH]
        low, high = wrap(round(least)), wrap(round(most))
    else:
        for child in children:
            low = max(low, pool[child + LOW])
            high = max(high, pool[child + HIGH])
    same_player = side_of(state) == just_moved
    pool[node + LOW] = max(pool[node + LOW], low if same_player else -high)
    pool[node + HIGH] = min(pool[node + HIGH], high if same_player else -low)
    if pool[node + LOW] > pool[node + HIGH]:
        raise RulesError("score_bounds() rules out the score that best play gives")


def reward_of(score: int) -> int:
    """The reward for a final score. Winning earns 7/8 of the most, and the margin the rest."""
    size = REWARD_UNIT - REWARD_UNIT // (abs(score) + 7)
    return 0 if score == 0 else size if score > 0 else -size

"""Builds the graph of all positions reachable from a root, with the edges into each.

A kernel cannot store states, so the graph grows breadth first by replay: each round plays from the
root to the newest positions, along the moves that first discovered them.

Nodes fill the pool from its start, and edges from its end. An edge is one word, with its source in
the high half and the next edge into the same node in the low half. If the source is a chance node,
the word below the edge holds its probability.

A move to a position that the game's history has nearly drawn is a draw. Where a roll starts the
count again, such a position has two nodes: one before the first roll, and one after it.
"""

from boardgames.compiler.hashes.positions import position_hash
from boardgames.compiler.primitives import Words, digest, shared_struct, wrap
from boardgames.core.state import (
    CHANCE,
    AnyState,
    MoveT,
    State,
    chance_probabilities,
    final_score,
    key,
)
from boardgames.inspection.successor import successor
from boardgames.runtime.context import MAX_PLY, KernelContext, checked_moves
from boardgames.runtime.traits import Traits

MOVER, UNSOLVED, LAST_EDGE_IN, HASH, SECOND_HASH, MOVE, CHILDREN, CHILDREN_END = range(8)
"""The words of a node. UNSOLVED counts its moves whose values are not yet known. MOVE is the index
of the move that discovered it, and CHILDREN starts the range of the nodes that it discovered."""
LOW, HIGH, QUEUE, MEAN = range(HASH, CHILDREN_END)
"""These reuse the words that a node needed only while the graph grew. MEAN is the expected score,
and LOW and HIGH bound the score however chance falls. The QUEUE words form a queue of nodes."""
MEAN_UNIT = 1 << 46
NODE_WORDS = 8
ROOT = 0
TERMINAL = 2
"""The MOVER of a node that stands for all finished games with one score, which is in UNSOLVED."""
EXHAUSTED = -1
"""The MOVE of a node below which there is nothing more to discover."""
PROBABILITY_UNIT = 2.0**62
MAX_WORDS = 1 << 31


@shared_struct
class Graph(KernelContext):
    index: Words
    """A hash table of the nodes' offsets in the pool, each plus 1 so that 0 is a free slot."""
    index_mask: int
    pool: Words
    size: int
    nodes_end: int
    edges_start: int
    chance_nodes: int
    history_draws: int
    """Whether the game's history may draw a position."""
    is_full: int
    """Whether the graph has outgrown the pool."""
    heartbeat: int
    queue_end: int
    best_edge: int
    """The edge of the root's best move, or 0."""
    error: int
    """How far the root's MEAN may be from its value, apart from the rounding of probabilities."""

    def keep_going(self) -> bool:
        """Shows hang detection that the kernel makes progress. Returns False if it must stop."""
        self.heartbeat += 1
        return not self.stop

    def enqueue(self, node: int) -> None:
        self.pool[self.queue_end + QUEUE] = node
        self.queue_end += NODE_WORDS

    def find_or_add(self, first_hash: int, second_hash: int, mover: int, move: int) -> int:
        pool, slot = self.pool, first_hash & self.index_mask
        while (node := self.index[slot] - 1) >= 0:
            if pool[node + HASH] == first_hash and pool[node + SECOND_HASH] == second_hash:
                existing: int = node
                return existing
            slot = (slot + 1) & self.index_mask
        node = self.nodes_end
        self.nodes_end += NODE_WORDS
        self.index[slot] = node + 1
        for word in range(NODE_WORDS):
            pool[node + word] = 0
        pool[node + HASH], pool[node + SECOND_HASH] = first_hash, second_hash
        pool[node + MOVER], pool[node + MOVE] = mover, move
        return self.nodes_end - NODE_WORDS

    def add_edge(self, source: int, target: int) -> None:
        self.edges_start -= 1
        self.pool[self.edges_start] = source << 32 | self.pool[target + LAST_EDGE_IN]
        self.pool[target + LAST_EDGE_IN] = self.edges_start


def build_graph(state: AnyState, traits: Traits, graph: Graph) -> bool:
    """Returns False if the pool filled up, or the search was stopped, before the graph was done."""
    if graph.nodes_end:  # Python is repeating a call that compiled code gave up halfway
        for slot in range(graph.index_mask + 1):
            graph.index[slot] = 0
    graph.nodes_end = graph.chance_nodes = graph.best_edge = 0
    graph.edges_start = graph.size
    counted = traits.repetitions != 0 and graph.history_draws != 0
    position_node(state, 0, graph, counted)
    for depth in range(MAX_PLY):
        if not expand_below(state, traits, graph, ROOT, depth, counted) or graph.stop:
            return not graph.stop
    return False


def expand_below(
    state: AnyState, traits: Traits, graph: Graph, node: int, depth: int, counted: bool
) -> bool:
    """Expands the nodes `depth` plies below this one. Returns whether any of them found a node.

    `counted` says whether the game's history still counts in this position.
    """
    pool = graph.pool
    if traits.adjudicated and state.player == CHANCE:
        counted = False
    moves = checked_moves(state)
    if depth == 0:
        expand(state, moves, traits, graph, node, counted)
    has_grown = False
    for child in range(pool[node + CHILDREN], pool[node + CHILDREN_END], NODE_WORDS):
        if depth > 0 and pool[child + MOVE] != EXHAUSTED and not graph.stop:
            child_state = successor(state, moves[pool[child + MOVE]])
            if not expand_below(child_state, traits, graph, child, depth - 1, counted):
                pool[child + MOVE] = EXHAUSTED
        has_grown = has_grown or pool[child + MOVE] != EXHAUSTED
    return has_grown


def expand(
    state: State[MoveT], moves: list[MoveT], traits: Traits, graph: Graph, node: int, counted: bool
) -> None:
    """Adds an edge for each move, and a node for each position that is new."""
    pool = graph.pool
    is_chance = bool(state.player == CHANCE)
    if is_chance and not traits.chance:
        graph.request_scale(1)  # stops the kernel, and `Solver` compiles one that knows chance
    if graph.nodes_end + len(moves) * (NODE_WORDS + 2) >= graph.edges_start:
        graph.is_full, graph.stop = 1, True
    if not graph.visit():
        return
    probabilities = chance_probabilities(state, moves) if traits.chance and is_chance else [0.0]
    graph.chance_nodes += is_chance
    pool[node + UNSOLVED], pool[node + CHILDREN] = len(moves), graph.nodes_end
    for index, move in enumerate(moves):
        if graph.stop:
            return
        graph.add_edge(node, child_node(successor(state, move), index, traits, graph, counted))
        if is_chance:
            graph.edges_start -= 1
            pool[graph.edges_start] = wrap(round(probabilities[index] * PROBABILITY_UNIT))
    pool[node + CHILDREN_END] = graph.nodes_end


def position_node(state: AnyState, move: int, graph: Graph, counted: bool) -> int:
    """Goes by the key and not by `==`, which may ignore a count of moves towards a draw."""
    value, seed = key(state), 2 if counted else 0
    first_hash, second_hash = position_hash(seed, value), position_hash(seed + 1, value)
    return graph.find_or_add(first_hash, second_hash, int(state.player), move)


def child_node(state: AnyState, move: int, traits: Traits, graph: Graph, counted: bool) -> int:
    """Returns the position's node, or a terminal node if the game ends there."""
    outcome = state.outcome()
    if outcome is None and not (traits.repetitions and counted and graph.would_draw(state, traits)):
        return position_node(state, move, graph, counted)
    score = 0 if outcome is None else final_score(outcome)
    # Both hashes get one value. No position has that, since its two hashes use different seeds.
    node = graph.find_or_add(digest(TERMINAL, score), digest(TERMINAL, score), TERMINAL, EXHAUSTED)
    graph.pool[node + UNSOLVED] = wrap(score)
    return node

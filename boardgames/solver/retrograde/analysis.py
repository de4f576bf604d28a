"""Retrograde analysis: values propagate back from the finished games to each node of a `Graph`.

This is the method of endgame tablebases, applied to the positions that one root can reach. It is
extended to final scores, and to expected scores in games of chance. Values are the first player's.
What it leaves open, since play can come back past a roll, goes to `components`.
"""

from boardgames.compiler.primitives import wrap
from boardgames.core.state import CHANCE, MAX_SCORE, AnyState
from boardgames.runtime.traits import Traits
from boardgames.solver.retrograde.components import solve_components
from boardgames.solver.retrograde.graph import (
    HIGH,
    LAST_EDGE_IN,
    LOW,
    MEAN,
    MEAN_UNIT,
    MOVER,
    NODE_WORDS,
    PROBABILITY_UNIT,
    QUEUE,
    ROOT,
    TERMINAL,
    UNSOLVED,
    Graph,
    build_graph,
)

_MEAN_TOLERANCE = 1 << 6
_USED_EDGE = -1

INCOMPLETE, SOLVED, CYCLIC = range(3)


def retrograde_analysis(state: AnyState, traits: Traits, graph: Graph) -> int:
    """The kernel. If it returns SOLVED, the graph holds the root's values and its best edge."""
    if not build_graph(state, traits, graph):
        return INCOMPLETE
    graph.queue_end = 0
    if traits.repetitions and graph.chance_nodes == 0:
        propagate_wins(graph)
        return SOLVED
    propagate_expectations(graph)
    if graph.pool[ROOT + UNSOLVED] == 0:
        return SOLVED
    if traits.declares_repetitions:  # a value then depends on how often each position has occurred
        return CYCLIC
    solve_components(graph)
    return SOLVED


def set_score(graph: Graph, node: int, score: int) -> None:
    graph.pool[node + MEAN] = wrap(score * MEAN_UNIT)
    graph.pool[node + LOW] = graph.pool[node + HIGH] = score


def propagate_wins(graph: Graph) -> None:
    """Solves a graph with cycles and no chance. Nodes that no win reaches are draws.

    Larger wins go first. A node is solved by the winner's first such move, or the loser's last.
    The order is breadth first, so the winner's best move makes progress and the loser's delays.
    """
    pool = graph.pool
    terminals = []
    for node in range(0, graph.nodes_end, NODE_WORDS):
        set_score(graph, node, 0)
        if pool[node + MOVER] == TERMINAL and pool[node + UNSOLVED] != 0:
            terminals.append((-abs(pool[node + UNSOLVED]), node))
    queue_start = 0
    for _, terminal in sorted(terminals):
        score = pool[terminal + UNSOLVED]
        winner = 0 if score > 0 else 1
        graph.enqueue(terminal)
        while queue_start < graph.queue_end and graph.keep_going():
            edge = pool[pool[queue_start + QUEUE] + LAST_EDGE_IN]
            queue_start += NODE_WORDS
            while edge != 0:
                parent, next_edge = pool[edge] >> 32, pool[edge] & 0xFFFFFFFF
                pool[edge] = _USED_EDGE
                if pool[parent + UNSOLVED] > 0:
                    winner_moves = pool[parent + MOVER] == winner
                    pool[parent + UNSOLVED] = 0 if winner_moves else pool[parent + UNSOLVED] - 1
                    if pool[parent + UNSOLVED] == 0:
                        set_score(graph, parent, score)
                        graph.enqueue(parent)
                        if parent == ROOT:
                            graph.best_edge = edge
                edge = next_edge
    if graph.best_edge == 0:  # the root is a draw, and any of its unused edges keeps the draw
        graph.best_edge = graph.size - 1  # the root's edges lie at the very end of the pool
        while pool[graph.best_edge] == _USED_EDGE:
            graph.best_edge -= 1


def propagate_expectations(graph: Graph) -> None:
    """Expectiminimax in reverse topological order. Nodes that can reach a cycle stay unsolved."""
    pool = graph.pool
    for node in range(0, graph.nodes_end, NODE_WORDS):
        mover = pool[node + MOVER]
        if mover == TERMINAL:
            set_score(graph, node, pool[node + UNSOLVED])
            graph.enqueue(node)
        elif mover == CHANCE:
            pool[node + MEAN], pool[node + LOW], pool[node + HIGH] = 0, MAX_SCORE, -MAX_SCORE
        else:  # start below the mover's worst score
            set_score(graph, node, (MAX_SCORE + 1) * (2 * mover - 1))
    queue_start = 0
    while queue_start < graph.queue_end and graph.keep_going():
        node = pool[queue_start + QUEUE]
        queue_start += NODE_WORDS
        edge = pool[node + LAST_EDGE_IN]
        while edge != 0:
            parent = pool[edge] >> 32
            if pool[parent + MOVER] == CHANCE:
                probability = 1.0 * pool[edge - 1] / PROBABILITY_UNIT
                pool[parent + MEAN] += wrap(round(probability * pool[node + MEAN]))
                pool[parent + LOW] = min(pool[parent + LOW], pool[node + LOW])
                pool[parent + HIGH] = max(pool[parent + HIGH], pool[node + HIGH])
            elif back_up_move(graph, parent, node) and parent == ROOT:
                graph.best_edge = edge
            pool[parent + UNSOLVED] -= 1
            if pool[parent + UNSOLVED] == 0:
                graph.enqueue(parent)
            edge = pool[edge] & 0xFFFFFFFF


def back_up_move(graph: Graph, node: int, child: int) -> bool:
    """Returns whether the child is the mover's best so far: by its mean, then its worst case."""
    pool = graph.pool
    sign, worst, best = (1, LOW, HIGH) if pool[node + MOVER] == 0 else (-1, HIGH, LOW)
    if sign * pool[child + best] > sign * pool[node + best]:
        pool[node + best] = pool[child + best]
    gain = sign * (pool[child + MEAN] - pool[node + MEAN])
    is_safer = sign * pool[child + worst] > sign * pool[node + worst]
    if gain > _MEAN_TOLERANCE or (gain >= -_MEAN_TOLERANCE and is_safer):
        pool[node + MEAN], pool[node + worst] = pool[child + MEAN], pool[child + worst]
        return True
    return False

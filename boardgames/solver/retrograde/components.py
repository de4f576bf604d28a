"""Solves the nodes that can reach a cycle, one strongly connected component at a time.

Tarjan's algorithm finds each component after all those that it leads to, so `value_iteration`
always knows the value of leaving one. It runs without recursion, as a path may hold every node.
"""

from boardgames.compiler.primitives import wrap
from boardgames.solver.retrograde.graph import (
    LAST_EDGE_IN,
    MEAN,
    MOVER,
    NODE_WORDS,
    QUEUE,
    ROOT,
    TERMINAL,
    UNSOLVED,
    Graph,
)
from boardgames.solver.retrograde.value_iteration import (
    BOUND,
    EDGES,
    HALF,
    MARK,
    edge_words,
    solve_component,
)

_UNVISITED = -1
"""The MARK of a node that is not yet reached. Then it holds its number, above its low link."""


def solve_components(graph: Graph) -> None:
    """Completes a graph in which the nodes that can reach no cycle are solved."""
    turn_edges_forward(graph)
    pool, path = graph.pool, graph.index  # the index is no longer needed, and has room for all
    graph.queue_end = 0
    depth, visited = 0, 1
    pool[ROOT + MARK], path[0] = visited << 32 | visited, ROOT << 32 | pool[ROOT + EDGES] >> 32
    while depth >= 0 and graph.keep_going():
        node, edge = path[depth] >> 32, path[depth] & HALF
        if edge == pool[node + EDGES] & HALF:
            graph.enqueue(node)
            if pool[node + MARK] >> 32 == pool[node + MARK] & HALF:
                solve_component_of(graph, node)
            depth -= 1
            continue
        child = pool[edge]
        mark = pool[child + MARK]
        if mark == _UNVISITED:  # this edge is looked at again when the child is finished
            depth, visited = wrap(depth + 1), wrap(visited + 1)
            pool[child + MARK] = wrap(visited << 32 | visited)
            path[depth] = wrap(child << 32 | pool[child + EDGES] >> 32)
            continue
        if mark != 0 and mark & HALF < pool[node + MARK] & HALF:
            pool[node + MARK] = pool[node + MARK] & ~HALF | mark & HALF
        path[depth] -= edge_words(graph, node)
    low, high = pool[ROOT + BOUND], -pool[ROOT + BOUND + 1]
    pool[ROOT + MEAN], graph.error = (low + high) // 2, wrap(abs(high - low) // 2 + 1)


def solve_component_of(graph: Graph, first: int) -> None:
    """Takes the component that was entered at `first` off the end of the queue, and solves it."""
    pool, start = graph.pool, graph.queue_end
    number = pool[first + MARK] >> 32
    while start > 0 and pool[pool[start - NODE_WORDS + QUEUE] + MARK] >> 32 >= number:
        start -= NODE_WORDS
    solve_component(graph, range(start + QUEUE, graph.queue_end, NODE_WORDS))
    graph.queue_end = start


def turn_edges_forward(graph: Graph) -> None:
    """Makes each edge hold just its target, and gives each node the words of `value_iteration`."""
    pool = graph.pool
    for node in range(0, graph.nodes_end, NODE_WORDS):
        if not graph.keep_going():
            return
        edge = pool[node + LAST_EDGE_IN]
        while edge != 0:
            next_edge = pool[edge] & HALF
            pool[edge] = pool[edge] & ~HALF | node
            edge = next_edge
        is_solved = pool[node + MOVER] == TERMINAL or pool[node + UNSOLVED] == 0
        pool[node + MARK], pool[node + EDGES] = 0 if is_solved else _UNVISITED, 0
        pool[node + BOUND + 1] = -pool[node + MEAN]
    edge = graph.size - 1
    while edge >= graph.edges_start and graph.keep_going():  # a node's edges lie side by side
        source = pool[edge] >> 32
        first = pool[source + EDGES] >> 32 or edge
        pool[edge] &= HALF
        edge = wrap(edge - edge_words(graph, source))
        pool[source + EDGES] = wrap(first << 32 | edge)

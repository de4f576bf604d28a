"""Exact values of small `Graphs` in which endless play is a draw, by trying every strategy.

Both players have a best strategy that goes by the position alone. A pair of those makes a Markov
chain, whose expected score is found in fractions by eliminating its nodes one by one.
"""

import functools
import itertools
from collections import Counter
from fractions import Fraction

from boardgames import CHANCE


def nodes_of(game, node):
    first = node - node % game.size
    return range(first, first + game.size)


def strategies(game, nodes, player):
    """Each strategy, as a dict from the player's nodes to the nodes that it moves to."""
    own = [node for node in nodes if game.edges[node] and game.movers[node] == player]
    for targets in itertools.product(*(set(game.edges[node]) for node in own)):
        yield dict(zip(own, targets, strict=True))


def expected_scores(game, nodes, choices):
    rows = {node: Counter() for node in nodes if game.edges[node]}
    for node, row in rows.items():
        if node in choices:
            row[choices[node]] = Fraction(1)
        else:
            for child, weight in zip(game.edges[node], game.weights[node], strict=True):
                row[child] += Fraction(weight, sum(game.weights[node]))
    for node, row in rows.items():
        leaves = 1 - row.pop(node, 0)  # if play never leaves, the row is empty and so scores 0
        for child in row:
            row[child] /= leaves
        for other in rows.values():
            if share := other.pop(node, 0):
                other.update({child: share * part for child, part in row.items()})
    return {
        node: sum(game.scores[end] * part for end, part in rows.get(node, {node: 1}).items())
        for node in nodes
    }


def against_best_reply(game, nodes, player, strategy):
    """For each node, the first player's score if the other side replies as well as it can."""
    replies = strategies(game, nodes, 1 - player)
    scores = [expected_scores(game, nodes, strategy | reply) for reply in replies]
    return {node: (max if player else min)(each[node] for each in scores) for node in nodes}


@functools.cache
def endless_values(game, nodes):
    scores = [against_best_reply(game, nodes, 0, own) for own in strategies(game, nodes, 0)]
    return {node: max(each[node] for each in scores) for node in nodes}


def adjudicated_value(state, history=()):
    """The first player's value, with the draw at a third occurrence played out up to a roll."""
    game = state.game

    @functools.cache
    def value(node, seen):
        if not game.edges[node] or game.movers[node] == CHANCE:
            return endless_values(game, nodes_of(game, node))[node]
        if seen.count(node) == 2:
            return 0
        values = [value(child, tuple(sorted((*seen, node)))) for child in game.edges[node]]
        return min(values) if game.movers[node] else max(values)

    since_roll = itertools.takewhile(lambda earlier: earlier.player != CHANCE, reversed(history))
    return value(state.node, tuple(sorted(earlier.node for earlier in since_roll)))

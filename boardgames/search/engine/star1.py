"""Ballard's Star1: alpha-beta pruning at chance nodes.

A chance node is worth the weighted mean of its outcomes. The outcomes that have not been searched
yet lie within their `score_bounds`, which limits where the mean can end up. Once it cannot end up
between alpha and beta, they are pruned. Values are on the scale of `expectation`.
"""

import math

from boardgames.compiler.primitives import wrap
from boardgames.core.state import AnyState, chance_probabilities, final_score, for_player, side_of
from boardgames.inspection.successor import successor
from boardgames.runtime.context import SearchContext, checked_moves
from boardgames.runtime.traits import Traits
from boardgames.search.engine.values import INFINITY, WIN, score_range


class Star1:
    """The running mean of one chance node, for `player`.

    Until it is `complete`, search `next_child()` within `window()` and `add` the value. Then
    `value` is the mean, or a bound on it after a cutoff. With an infinite window nothing is pruned.
    """

    def __init__(
        self,
        state: AnyState,
        traits: Traits,
        context: SearchContext,
        player: int,
        alpha: int,
        beta: int,
    ) -> None:
        moves = checked_moves(state)
        self.children = [successor(state, move) for move in moves]
        self.probabilities = chance_probabilities(state, moves)
        self.ranges = [_range_of(child, traits, context, player) for child in self.children]
        # The least and the most that the outcomes from each index on can add to the mean.
        self.least = [0.0] * (len(moves) + 1)
        self.most = [0.0] * (len(moves) + 1)
        for index in range(len(moves) - 1, -1, -1):
            probability, (low, high) = self.probabilities[index], self.ranges[index]
            self.least[index] = self.least[index + 1] + probability * low
            self.most[index] = self.most[index + 1] + probability * high
        self.alpha = 1.0 * alpha if alpha > -WIN else -math.inf
        self.beta = 1.0 * beta if beta < WIN else math.inf
        self.total, self.searched, self.value, self.complete = 0.0, 0, 0, False
        self._conclude(False, False)

    def next_child(self) -> AnyState:
        return self.children[self.searched]

    def window(self) -> tuple[int, int]:
        """Alpha and beta for the search of the next child."""
        low, high = self.ranges[self.searched]
        bottom, top = self._cutoff_values()
        alpha, beta = max(bottom, min(low, high - 1)), min(top, max(high, low + 1))
        return _round_down(alpha), -_round_down(-beta)

    def add(self, value: int) -> None:
        """Add the next child's value, clamped to its score bounds."""
        low, high = self.ranges[self.searched]
        bottom, top = self._cutoff_values()
        clamped = min(max(1.0 * value, low), high)
        self.total += self.probabilities[self.searched] * clamped
        self.searched += 1
        self._conclude(clamped <= bottom, clamped >= top)

    def _cutoff_values(self) -> tuple[float, float]:
        """The next child's values at which the mean cannot exceed alpha, and must reach beta."""
        probability, rest = self.probabilities[self.searched], self.searched + 1
        return (
            (self.alpha - self.total - self.most[rest]) / probability,
            (self.beta - self.total - self.least[rest]) / probability,
        )

    def _conclude(self, fails_low: bool, fails_high: bool) -> None:
        least, most = self.total + self.least[self.searched], self.total + self.most[self.searched]
        self.complete = True
        if self.searched >= len(self.children):
            self.value = wrap(round(self.total))
        elif fails_low or most <= self.alpha:
            self.value = wrap(math.ceil(min(most, self.alpha)))
        elif fails_high or least >= self.beta:
            self.value = wrap(math.floor(max(least, self.beta)))
        else:
            self.complete = False


def _round_down(bound: float) -> int:
    return -INFINITY if bound <= -WIN else wrap(math.floor(min(bound, WIN - 1.0)))


def _range_of(
    state: AnyState, traits: Traits, context: SearchContext, player: int
) -> tuple[float, float]:
    """The least and the most that the position can be worth to `player`."""
    outcome = state.outcome()
    if outcome is None:
        low, high = score_range(state, traits)
        if side_of(state) != player:
            low, high = -high, -low
    else:
        low = high = for_player(final_score(outcome), player)
    if max(low, -high) * context.point >= WIN:
        context.request_scale(max(low, -high))
    return 1.0 * low * context.point, 1.0 * high * context.point

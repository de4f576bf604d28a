"""Reads the result from Monte Carlo trees. With root parallelism, each thread has its own tree."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from boardgames.compiler.primitives import Words
from boardgames.core.searcher import SearchResult
from boardgames.core.state import CHANCE, MoveT, State, side_of
from boardgames.inspection.successor import successor
from boardgames.runtime.clock import SearchClock
from boardgames.search.engine.values import score_of
from boardgames.search.mcts.tree import (
    CHILDREN,
    CHILDREN_END,
    HIGH,
    LOW,
    NODE_WORDS,
    POINT,
    REWARD_UNIT,
    REWARDS,
    ROOT,
    VISITS,
    Tree,
)

_MIN_MOVES_LISTED = 256
"""`score_moves` lists this many moves even if its time is up."""


class _Node(NamedTuple):
    """One position, with the statistics of all trees added up."""

    visits: int
    rewards: int
    low: int
    high: int
    child_ranges: Sequence[tuple[Words, int, int]]
    """For each tree that has its children: the pool, and where they start and end."""

    @classmethod
    def read(cls, pool: Words, start: int, end: int) -> list["_Node"]:
        words, fields = pool[start:end], (VISITS, REWARDS, LOW, HIGH, CHILDREN, CHILDREN_END)
        rows = zip(*(words[field::NODE_WORDS] for field in fields), strict=True)
        return [
            cls(visits, rewards, low, high, [(pool, first, last)] if first else ())
            for visits, rewards, low, high, first, last in rows
        ]

    def merged(self, other: "_Node") -> "_Node":
        return _Node(
            self.visits + other.visits,
            self.rewards + other.rewards,
            max(self.low, other.low),
            min(self.high, other.high),
            [*self.child_ranges, *other.child_ranges],
        )

    def children(self) -> list["_Node"]:
        return _merge_nodes(self.child_ranges)


def _merge_nodes(ranges: Sequence[tuple[Words, int, int]]) -> list[_Node]:
    """Merge the nodes that stand for the same position in each tree."""
    trees = (_Node.read(*nodes) for nodes in ranges)
    return [reduce(_Node.merged, nodes) for nodes in zip(*trees, strict=True)]


class ResultReader:
    """Ranks the root's moves, and reads the best line and the value of each."""

    def __init__(
        self, trees: Sequence[Tree], clock: SearchClock, depth: int, compiled: bool, caution: float
    ) -> None:
        """A move ranks by its mean less `caution` standard errors."""
        (self._root,) = _merge_nodes([(tree.pool, ROOT, ROOT + NODE_WORDS) for tree in trees])
        self._depth, self._compiled = depth, compiled
        self._max_score, self._every_move = trees[0].max_score, trees[0].every_move
        self._clock = clock
        self._caution = 0 if self._every_move else caution

    def result(self, state: State[MoveT], moves: list[MoveT]) -> SearchResult[MoveT]:
        children = self._root.children()
        ranked = sorted(
            zip(moves, children, strict=True), key=lambda pair: self._rank(pair[1]), reverse=True
        )
        lines = []
        for move, child in ranked if self._every_move else ranked[:1]:
            lines.append(self._line(state, move, child))
            if len(lines) >= _MIN_MOVES_LISTED and self._clock.expired:
                break
        root = self._root
        if state.player != CHANCE:  # Together, the trees may prove more than any one of them.
            low, high = max(node.low for node in children), max(node.high for node in children)
            root = root._replace(low=low, high=high)
        whole: SearchResult[MoveT] = self._result_of(root, ())
        best = whole if state.player == CHANCE else lines[0]
        proven = best.score.is_proven and whole.score.is_proven
        return replace(
            best,
            proven=proven,
            decided=whole.score.is_decided and (proven or whole.value != 0),
            alternatives=tuple(lines) if self._every_move else (),
        )

    def _mean(self, node: _Node, errors: float = 0.0) -> float:
        """The mean reward less this many standard errors, clamped to what is proven."""
        mean = node.rewards / REWARD_UNIT / max(node.visits, 1)
        mean -= errors / math.sqrt(node.visits) if node.visits else 3 * errors
        if scale := self._max_score:
            return float(min(max(mean, node.low / POINT / scale), node.high / POINT / scale))
        mean = max(mean, 0) if node.low >= 0 else mean
        return min(mean, 0) if node.high <= 0 else mean

    def _rank(self, node: _Node) -> tuple[int, bool, float, int]:
        """Proven wins rank first and losses last. Others go by a lower confidence bound."""
        low, high = node.low, node.high
        proof = 0 if self._max_score else low if low > 0 else min(high, 0)
        exact_loss = proof < 0 and low == high  # An inexact loss may turn out to be larger.
        return proof, exact_loss, self._mean(node, self._caution), low

    def _line(self, state: State[MoveT], move: MoveT, child: _Node) -> SearchResult[MoveT]:
        """The result for one of the root's moves. Its line is cut short when time is up."""
        moves, node, score = [move], child, self._score(child.low)
        is_proven = score >= self._score(child.high)
        while not self._clock.expired and (children := node.children()):
            ranks = list(map(self._rank, children))
            index = ranks.index(max(ranks))
            just_moved = side_of(state)
            node, state = children[index], successor(state, moves[-1])
            if (node.visits == 0 and node.low < node.high) or state.player == CHANCE:
                break
            # A proven line ends where no move is yet known to keep its value.
            score = score if side_of(state) == just_moved else -score
            if is_proven and self._score(node.low) < score:
                break
            moves.append(list(state.moves())[index])
        return self._result_of(child, tuple(moves))

    def _score(self, bound: int) -> int:
        """A bound without its distance to the end of the game."""
        return bound if self._max_score else score_of(bound)

    def _result_of(self, node: _Node, line: tuple[MoveT, ...]) -> SearchResult[MoveT]:
        if self._max_score:
            decided, proven = False, node.low >= node.high
            value = round(self._mean(node) * self._max_score, 9 if proven else 3)
        else:
            low, high = score_of(node.low), score_of(node.high)
            decided, proven = low >= high or low > 0 or high < 0, low >= high
            value = (low if low > 0 else high) if decided else round(self._mean(node), 3)
        return SearchResult(
            pv=line,
            value=value or 0,
            decided=decided,
            proven=proven,
            depth=self._depth,
            nodes=node.visits,
            compiled=self._compiled,
        )

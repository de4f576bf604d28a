"""The top of one null-window test's tree. Its leaves are the subtasks that workers get."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from boardgames.core.state import MAX_SCORE
from boardgames.parallel.solving.subtasks import PortablePosition, SplitPoint
from boardgames.runtime.context import MAX_PLY
from boardgames.solver.proof.progress import PathStep, likely_loser
from boardgames.solver.proof.tables import bound_record

_LOSER_RISK, _WINNER_RISK = 0.3, 1.5
"""The risk that work on a move is wasted, for each earlier move that may still cause a cutoff."""
_RISK_DECAY = 0.4
"""Each refuted move makes a cutoff by another less likely."""


@dataclass(eq=False, repr=False)
class SplitNode:
    """A test of whether the mover in `position` scores at least `target`."""

    position: PortablePosition
    target: int
    parent: "SplitNode | None" = None
    children: list["SplitNode"] = field(default_factory=list)
    """The unsolved children, in the order in which to try them."""
    refuted: int = 0
    best: int = -MAX_SCORE
    nodes: int = 0
    is_running: bool = False
    score: int | None = None
    cutoff_child: object = None
    """The identity of the child that reached the target."""

    def path_to_root(self) -> Iterator["SplitNode"]:
        node: SplitNode | None = self
        while node is not None:
            yield node
            node = node.parent

    @property
    def is_needed(self) -> bool:
        return all(node.score is None for node in self.path_to_root())

    def seems_endless(self) -> bool:
        """Whether the path to this node holds a position twice, or is longer than any search's."""
        texts = [node.position.text for node in self.path_to_root()]
        return len(texts) > MAX_PLY or len(set(texts)) < len(texts)

    def split(self, points: Iterable[SplitPoint]) -> None:
        """Grows the tree along the path of a test that was stopped."""
        node = self
        for point in points:
            node.refuted, node.best = point.refuted, point.best
            for child in point.children:
                target = node.target if child.side == node.position.side else 1 - node.target
                node.children.append(SplitNode(child, target, node))
            node = node.children[0]

    def back_up(self, score: int) -> Iterator[tuple[int, ...]]:
        """Sets the result, and yields a bound record for this test and each one that it decides."""
        for node in self.path_to_root():
            node.score, node.children = score, []
            low, high = (score, MAX_SCORE) if score >= node.target else (-MAX_SCORE, score)
            yield bound_record(*node.position.hashes, low, high, node.nodes.bit_length())
            if (parent := node.parent) is None:
                return
            score = score if node.position.side == parent.position.side else -score
            if score >= parent.target:
                parent.cutoff_child = node.position.identity
            else:
                parent.children.remove(node)
                parent.refuted += 1
                score = parent.best = max(parent.best, score)
                if parent.children:
                    return

    def leftmost_path(self) -> list[PathStep]:
        node, path = self, []
        while node.children:
            move_count = node.refuted + len(node.children)
            path.append(PathStep(node.position.side, node.refuted, move_count))
            node = node.children[0]
        return path

    def next_leaf(self) -> "SplitNode | None":
        """Returns the idle leaf that an earlier move's cutoff is least likely to make needless."""
        loser, chosen, lowest_risk = likely_loser(self.leftmost_path()), None, math.inf
        stack = [(0.0, self)]
        while stack:
            risk, node = stack.pop()
            if node.is_running or risk >= lowest_risk:
                continue
            if not node.children:
                chosen, lowest_risk = node, risk
            step = _LOSER_RISK if node.position.side == loser else _WINNER_RISK
            step *= _RISK_DECAY**node.refuted
            stack += reversed([(risk + step * at, child) for at, child in enumerate(node.children)])
        return chosen

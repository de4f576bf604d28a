"""Monte Carlo tree search: an opponent for games that have no evaluator."""

import math
import random
from dataclasses import replace
from functools import cached_property
from threading import Event

from boardgames.compiler.kernel import Kernel, specialise
from boardgames.compiler.primitives import Words
from boardgames.core.course import Course
from boardgames.core.evaluator import Indifferent
from boardgames.core.searcher import Limits, Progress, Searcher, SearchResult, located
from boardgames.core.state import CHANCE, MoveT, StateT
from boardgames.search.expectation import measure_scale
from boardgames.search.mcts_tree import (
    ADD_REPLIES,
    CHILDREN,
    CHILDREN_END,
    HIGH,
    LOW,
    NODE_WORDS,
    PLANT,
    POINT,
    REWARD_UNIT,
    REWARDS,
    ROOT,
    VISITS,
    Tree,
    grow,
)
from boardgames.search.runner import GRACE_SECONDS, Clock
from boardgames.search.sharing import own_scratch
from boardgames.search.supervisor import supervise
from boardgames.search.textbook import Minimax
from boardgames.search.trail import lay_trail
from boardgames.search.traits import Adaptive, ChanceMetError
from boardgames.search.values import score_of
from boardgames.search.vetting import Audit, claims_proof, vet
from boardgames.search.work import UNLIMITED, uncleared_words

_UNBOUNDED_SIMULATIONS = 10_000_000
_MIN_SIMULATIONS_FOR_MARGIN = 20_000
_REPLIES_SHARE = 0.5
"""Of the time, so that a very wide game still gets simulations."""


def simulations_at(depth: int) -> int:
    """Each ply of depth triples the work, much as it does for alpha-beta."""
    return int(10 * 3**depth)


class MonteCarlo(Searcher[StateT, MoveT], Adaptive):
    """Monte Carlo tree search: judges moves by random games, and needs no evaluator.

    `nodes` counts simulations, and depth N stands for 10 × 3^N of them. An estimate is the mean
    result, from -1 to 1, or with dice the mean score. With no limit at all, a search ends after
    ten million simulations.
    """

    name = "mcts"

    @cached_property
    def _kernel(self) -> Kernel:
        return specialise(grow, self.game, self._traits, compiled=self.options.compiled)

    @cached_property
    def _reach(self) -> int:
        return supervise(lambda _: measure_scale(self.game, Indifferent())).reach

    @cached_property
    def _tree(self) -> Tree:
        megabytes = self.options.table_mb
        # Left uncleared, so that a short search touches only the pages it needs.
        self._memory = uncleared_words(megabytes * (1 << 20) // 8, f"a {megabytes} MB tree")
        return Tree(pool=self._memory.ctypes.data_as(Words), size=len(self._memory))

    @cached_property
    def _random(self) -> random.Random:
        return random.Random(self.options.seed or 0)

    @property
    def nodes_visited(self) -> int:
        tree = vars(self).get("_tree")  # asking must not be what allocates it
        return int(tree.pool[ROOT + VISITS]) if tree is not None and tree.used else 0

    def prepare(self) -> None:
        vet(self.game)
        _ = self._kernel, self._tree, self._random, self._traits.chance and self._reach

    def reset(self) -> None:
        self._random.seed(self.options.seed or 0)

    def search(
        self,
        state: StateT,
        limits: Limits,
        *,
        on_progress: Progress | None = None,
        cancel: Event | None = None,
    ) -> SearchResult[MoveT]:
        found = self._search(state, limits, on_progress, cancel, spread=False)
        return located(found, self.game, state)

    def score_moves(
        self,
        state: StateT,
        limits: Limits,
        *,
        on_progress: Progress | None = None,
        cancel: Event | None = None,
    ) -> SearchResult[MoveT]:
        found = self._search(state, limits, on_progress, cancel, spread=True)
        return located(found, self.game, state)

    def _search(
        self,
        state: StateT,
        limits: Limits,
        on_progress: Progress | None,
        cancel: Event | None,
        spread: bool,
    ) -> SearchResult[MoveT]:
        if limits.depth == 0 or Course(self.game, state, limits.history).outcome() is not None:
            # With nothing to search, every algorithm gives the same answer.
            return Minimax(self.game, self.evaluator).search(state, limits)
        return self._adapting(
            lambda left: self._supervised(state, left, on_progress, cancel, spread), limits
        )

    def _supervised(
        self,
        state: StateT,
        limits: Limits,
        on_progress: Progress | None,
        cancel: Event | None,
        spread: bool,
    ) -> SearchResult[MoveT]:
        audit = Audit(self.game, state, limits)
        self.prepare()
        self._kernel.admit(state)
        with own_scratch(self, "_tree") as own:
            tree, traits = own._tree, own._traits
            tree.spread, tree.reach, tree.outgrown = spread, traits.chance and own._reach, 0
            if traits.repetitions:
                once = spread or traits.chance
                lay_trail(tree, limits.history, state, 1 if once else traits.repetitions)
            result = supervise(
                lambda clock: own._grow(state, _budget(limits), on_progress, clock), limits, cancel
            )
        if not result.compiled and claims_proof(result):
            audit.confirm(result.seconds)
        return result

    def _grow(
        self, state: StateT, budget: int, on_progress: Progress | None, clock: Clock
    ) -> SearchResult[MoveT]:
        kernel, tree = self._kernel, self._tree
        tree.used, tree.random = 0, self._random.getrandbits(60)

        def run(step: int) -> None:
            clock.run(kernel, state, tree, step)
            if tree.outgrown:
                raise ChanceMetError(clock.elapsed)

        with clock.with_grace():
            run(PLANT)
        moves = list(state.moves())
        if not (tree.used and self._children(ROOT)):  # no time, or no room, even for one ply
            return SearchResult(
                pv=() if state.player == CHANCE else (self._random.choice(moves),),
                value=0,
                seconds=clock.elapsed,
                compiled=kernel.compiled,
            )
        with clock.with_grace(share=_REPLIES_SHARE):
            run(ADD_REPLIES)
        target = simulations_at(1)
        while True:
            target = min(target, budget)
            run(target)
            with clock.with_grace(GRACE_SECONDS / 2):
                result = replace(self._result(state, moves, clock), seconds=clock.elapsed)
            clock.relay(on_progress, result)
            answers = result.alternatives or (result,)
            if result.nodes < target or target == budget or all(it.proven for it in answers):
                return result
            if clock.expired:
                return result
            if all(it.decided for it in answers):
                # Only the margin is still open, which is worth a little more work.
                budget = min(budget, max(3 * target, _MIN_SIMULATIONS_FOR_MARGIN))
            target *= 3

    def _result(self, state: StateT, moves: list[MoveT], clock: Clock) -> SearchResult[MoveT]:
        pool, children = self._tree.pool, self._children(ROOT)
        ranked = sorted(children, key=self._merit, reverse=True)
        lines = tuple(
            self._line(state, moves[children.index(child)], child, clock)
            for child in (ranked if self._tree.spread else ranked[:1])
        )
        root = self._verdict(ROOT, ())
        best = root if state.player == CHANCE else lines[0]
        proven = best.proven and root.proven
        return replace(
            best,
            proven=proven,
            decided=root.decided and (proven or root.value != 0),
            nodes=pool[ROOT + VISITS],
            alternatives=lines if self._tree.spread else (),
        )

    def _children(self, node: int) -> range:
        pool = self._tree.pool
        return range(pool[node + CHILDREN], pool[node + CHILDREN_END], NODE_WORDS)

    def _mean(self, node: int, doubt: float = 0.0) -> float:
        """The mean reward less `doubt` standard errors, kept within what is proven."""
        pool = self._tree.pool
        visits = pool[node + VISITS]
        mean: float = pool[node + REWARDS] / REWARD_UNIT / max(visits, 1)
        mean -= doubt / math.sqrt(visits) if visits else 3 * doubt
        if reach := self._tree.reach:
            low, high = (pool[node + it] / POINT / reach for it in (LOW, HIGH))
            return float(min(max(mean, low), high))
        mean = max(mean, 0) if pool[node + LOW] >= 0 else mean
        return min(mean, 0) if pool[node + HIGH] <= 0 else mean

    def _merit(self, node: int) -> tuple[int, bool, float, int]:
        """Proven wins rank first and proven losses last. A rarely tried move is distrusted."""
        low, high = self._tree.pool[node + LOW], self._tree.pool[node + HIGH]
        proof = 0 if self._tree.reach else low if low > 0 else min(high, 0)
        no_worse = proof < 0 and low == high  # of equal losses, the others may be larger still
        return proof, no_worse, self._mean(node, doubt=0 if self._tree.spread else 1), low

    def _line(self, state: StateT, move: MoveT, child: int, clock: Clock) -> SearchResult[MoveT]:
        """The result for one of the root's moves. Its line is cut short when time is up."""
        pool = self._tree.pool
        moves = [move]
        node = child
        while (children := self._children(node)) and not clock.expired:
            node, state = max(children, key=self._merit), state.play(moves[-1])
            unseen = pool[node + VISITS] == 0 and not self._tree.is_solved(node)
            if unseen or state.player == CHANCE:
                break
            moves.append(list(state.moves())[children.index(node)])
        return self._verdict(child, tuple(moves))

    def _verdict(self, node: int, line: tuple[MoveT, ...]) -> SearchResult[MoveT]:
        pool, reach = self._tree.pool, self._tree.reach
        if reach:
            decided, proven = False, self._tree.is_solved(node)
            value = round(self._mean(node) * reach, 9 if proven else 3)
        else:
            low, high = score_of(pool[node + LOW]), score_of(pool[node + HIGH])
            decided, proven = low >= high or low > 0 or high < 0, low >= high
            value = (low if low > 0 else high) if decided else round(self._mean(node), 3)
        return SearchResult(
            pv=line,
            value=value or 0,
            decided=decided,
            proven=proven,
            depth=_depth_of(pool[ROOT + VISITS]),
            nodes=pool[node + VISITS],
            compiled=self._kernel.compiled,
        )


def _budget(limits: Limits) -> int:
    if limits == Limits():
        return _UNBOUNDED_SIMULATIONS
    by_depth = UNLIMITED if limits.depth is None else simulations_at(limits.depth)
    return min(by_depth, limits.nodes or UNLIMITED, UNLIMITED)


def _depth_of(simulations: int) -> int:
    depth = 1
    while simulations_at(depth + 1) <= simulations:
        depth += 1
    return depth

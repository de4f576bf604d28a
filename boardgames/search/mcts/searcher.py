"""Monte Carlo tree search: the driver, which runs `uct` in rounds of growing length."""

from dataclasses import replace
from typing import TYPE_CHECKING

from boardgames.compiler.hashes.positions import position_hash
from boardgames.compiler.kernel import Kernel, specialise
from boardgames.core.searcher import Limits, SearchResult
from boardgames.core.state import CHANCE, AnyState, MoveT, StateT, key
from boardgames.inspection.mutability import mutable_parts
from boardgames.inspection.start import start_position
from boardgames.inspection.successor import successor
from boardgames.inspection.value_keys import same_value, with_caches_filled
from boardgames.runtime.clock import GRACE_SECONDS, SearchClock
from boardgames.runtime.context import MAX_PLY, UNLIMITED
from boardgames.runtime.kernel_owner import ChanceMetError
from boardgames.runtime.memory import WORDS_PER_MB, large_zeros, zeros
from boardgames.runtime.repetition_table import start_repetition_table
from boardgames.runtime.shared_property import shared_property
from boardgames.search.engine.kernel_searcher import KernelSearcher, Request
from boardgames.search.mcts.nest_table import NEST_TABLE_WORDS
from boardgames.search.mcts.results import ResultReader
from boardgames.search.mcts.tree import (
    CHILDREN,
    CREATE_ROOT,
    EXPAND_CHILDREN,
    FIND_ROOT,
    MAX_PATH,
    MOVE_ROOT,
    ROOT,
    SIMULATE,
    Tree,
)

# Every command lists this class, so its kernel is imported only on first use.
if TYPE_CHECKING:
    from boardgames.search.mcts.policy import Policy

_UNBOUNDED_SIMULATIONS = 10_000_000
_MIN_SIMULATIONS_FOR_MARGIN = 20_000
_REUSE_SHARE, _EXPANSION_SHARE = 0.25, 0.5
"""These steps must end by this share of the time, so that a very wide game gets simulations."""


def simulations_at(depth: int) -> int:
    """The simulations that a depth stands for. Each ply triples them, much as for alpha-beta."""
    return int(10 * 3**depth)


class MonteCarlo(KernelSearcher[StateT, MoveT]):
    """Monte Carlo tree search: judges moves by random games, and needs no evaluator.

    `nodes` counts simulations, and depth N stands for 10 × 3^N of them. An estimate is the mean
    result, from -1 to 1, or with dice the mean score. With no limit at all, a search ends after
    ten million simulations. Each thread grows a tree of its own, and a search reuses the last
    search's subtree for its position.
    """

    name = "mcts"
    uses_playouts = True
    _unshared = ("_trees", "_last_root")
    _last_root: StateT | None = None
    _has_extras = False
    """Whether the policy needs `Tree.extras`."""
    _caution: float = 1

    @shared_property
    def _kernel(self) -> Kernel:
        from boardgames.search.mcts import uct
        from boardgames.search.mcts.move_sample import sampling_pays

        policy = self._policy()
        if policy.plays_out and sampling_pays(start_position(self.game), policy.sample_size):
            policy = replace(policy, samples_moves=True)
        constants = self._traits, policy
        return specialise(uct.run_step, self.game, *constants, compiled=self.options.compiled)

    def _policy(self) -> "Policy":
        from boardgames.search.mcts.uct_policy import UctPolicy

        return UctPolicy()

    @property
    def _expands_children(self) -> bool:
        """Whether a search starts by adding two whole plies to the tree."""
        return True

    @shared_property
    def _trees(self) -> list[Tree]:
        megabytes, threads = self.options.table_mb, self._threads
        words, path = megabytes * WORDS_PER_MB // threads, zeros(MAX_PATH)
        trees = [self._new_tree(words, f"a {megabytes} MB tree") for _ in range(threads)]
        for tree in trees:
            tree.path = path
        return trees

    def _new_tree(self, words: int, purpose: str) -> Tree:
        size = words // 2 if self._has_extras else words
        tree = Tree(pool=large_zeros(size, purpose), size=size, has_extras=self._has_extras)
        tree.nest_table = zeros(NEST_TABLE_WORDS)
        if self._has_extras:
            tree.extras = large_zeros(size, purpose)
        return tree

    @property
    def nodes_visited(self) -> int:
        trees = vars(self).get("_trees", ())  # Asking must not allocate them.
        return sum(tree.nodes for tree in trees)

    def prepare(self) -> None:
        super().prepare()
        _ = self._trees

    def reset(self) -> None:
        self._rng.seed(self.options.seed or 0)
        self._last_root = None
        for tree in vars(self).get("_trees", ()):
            tree.nest_table = zeros(NEST_TABLE_WORDS)

    def _search_root(self, request: Request[StateT], clock: SearchClock) -> SearchResult[MoveT]:
        self._start_search(request)
        with clock.with_grace(0, share=_REUSE_SHARE):
            state = self._reuse_trees(request.state, clock)
        for tree in self._trees:
            tree.rng_state = self._rng.getrandbits(60)
        empty = [tree for tree in self._trees if not tree.used]
        with clock.with_grace():
            self._run(CREATE_ROOT, state, empty, clock)
        moves = list(state.moves())
        trees = [tree for tree in self._trees if tree.used and tree.pool[ROOT + CHILDREN]]
        if not trees:  # There was no time, or no room, even for one ply.
            pv = () if state.player == CHANCE else (self._rng.choice(moves),)
            return SearchResult(
                pv=pv, value=0, seconds=clock.elapsed, compiled=self._kernel.compiled
            )
        if self._expands_children:
            with clock.with_grace(share=_EXPANSION_SHARE):
                self._run(EXPAND_CHILDREN, state, trees, clock)

        # Simulate in rounds that each triple the total, and report the result after each.
        target, budget = simulations_at(1), _budget(request.limits)
        while True:
            target = min(target, budget)
            for number, tree in enumerate(trees):
                tree.node_limit = (target + number) // len(trees)
            self._run(SIMULATE, state, trees, clock)
            with clock.with_grace(GRACE_SECONDS / 2):
                result = self._read(trees, state, moves, clock)
            clock.relay(request.on_progress, result)
            scores = [line.score for line in result.alternatives or (result,)]
            proven = all(score.is_proven for score in scores)
            if proven or result.nodes < target or target == budget or clock.expired:
                break
            if all(score.is_decided for score in scores):
                # Only the margin is still open, which is worth a little more work.
                budget = min(budget, max(3 * target, _MIN_SIMULATIONS_FOR_MARGIN))
            target *= 3
        # With repetitions, what a tree has proven holds only for the history that it was given.
        if len(trees) == len(self._trees) and not (request.every_move or self._traits.repetitions):
            self._last_root = state
        return result

    def _start_search(self, request: Request[StateT]) -> None:
        traits = self._traits
        for tree in self._trees:
            tree.every_move, tree.needed_scale, tree.nodes = request.every_move, 0, 0
            tree.max_score = self._scale.max_score if traits.chance else 0
            if traits.repetitions:
                once = request.every_move or traits.counts_occurrences
                root_count = 1 if once else traits.repetitions
                history = request.limits.history
                start_repetition_table(tree, history, request.state, root_count, traits)
                self._last_root = None  # The last search may have run before repetitions turned up.

    def _run(self, step: int, state: StateT, trees: list[Tree], clock: SearchClock) -> None:
        """Run one step of the kernel on all these trees in parallel."""
        if trees:
            clock.race(self._kernel, state, trees, step, wins=bool)
        if any(tree.needed_scale for tree in trees):
            raise ChanceMetError(clock.elapsed)

    def _reuse_trees(self, state: StateT, clock: SearchClock) -> StateT:
        """Move each tree's root to `state`, or else empty the trees. Returns the state to search.

        That is the equal state which the trees reached, as it may list its moves in another order.
        """
        last, self._last_root = self._last_root, None
        trees, first = self._trees, self._trees[0]
        reached, length = state, None
        if last is not None and state.player != CHANCE and not first.every_move:
            first.next_root_hash = position_hash(0, key(state))
            reached, length = last, clock.run(self._kernel, last, first, FIND_ROOT)
        for index in first.path[: length or 0]:
            reached = successor(reached, list(reached.moves())[index])
        reusable = bool(length) and _can_stand_in(reached, state) and first.root_ply < MAX_PLY // 2
        for tree in trees:  # Keep all or none, as their values must count plies from one root.
            tree.path_length = length or 0
            reusable = reusable and clock.run(self._kernel, last, tree, MOVE_ROOT) is not None
            reusable = reusable and 0 < tree.used < tree.size // 2
        for tree in trees:
            tree.used = tree.used if reusable else 0
        return reached if reusable else state

    def _read(
        self, trees: list[Tree], state: StateT, moves: list[MoveT], clock: SearchClock
    ) -> SearchResult[MoveT]:
        nodes = self.nodes_visited
        reader = ResultReader(trees, clock, _depth_of(nodes), self._kernel.compiled, self._caution)
        return replace(reader.result(state, moves), nodes=nodes, seconds=clock.elapsed)


def _can_stand_in(reached: AnyState, state: AnyState) -> bool:
    """Whether the states are equal, and no move holds a piece that only one of them has."""
    if not same_value(with_caches_filled(reached), with_caches_filled(state)):
        return False
    held = mutable_parts(list(reached.moves()))
    return not held.keys() & mutable_parts(reached).keys()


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

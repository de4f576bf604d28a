"""The memory of a Monte Carlo tree: a fixed pool of words, which compiled code can use.

A node is the index of its first word, and its children lie side by side in the order of the moves.
All its numbers are for the player whose move led to it, so a sign changes only when the player
does. LOW and HIGH are proven bounds on its value, on the scale of `engine.values`. In a game with
dice they bound its expected score instead, in units of POINT. Only `uct_policy` uses BOUND_TERMS.

Between two searches, the subtree under the next position becomes the new tree; see `move_root`.
"""

from boardgames.compiler.hashes.positions import position_hash
from boardgames.compiler.primitives import Words, mix, shared_struct, wrap
from boardgames.core.state import AnyState, key
from boardgames.inspection.successor import successor
from boardgames.runtime.context import KernelContext

VISITS, REWARDS, LOW, HIGH, CHILDREN, CHILDREN_END, BOUND_TERMS = range(7)
NODE_WORDS = 7
ROOT = 0
POINT = 1 << 32
UNBOUNDED = 1 << 60
REWARD_UNIT = 4096
"""Rewards are integers from -REWARD_UNIT to REWARD_UNIT."""
FIND_ROOT, MOVE_ROOT, CREATE_ROOT, EXPAND_CHILDREN, SIMULATE = range(5)
"""The steps of a search, which `uct.run_step` takes on a tree."""
MOVE_TABLE_WORDS = 1 << 16
MAX_RECORDED = 256
"""Only this many moves of a playout are in `played`. Later ones say little about its start."""
MAX_PATH = 6
"""Plies to the next root: enough for a move of each side with its rolls, or a few extra turns."""


@shared_struct
class Tree(KernelContext):
    pool: Words
    size: int
    used: int
    rng_state: int
    every_move: int
    """Whether the root's moves get equal shares of the simulations, as `score_moves` needs."""
    max_score: int
    """In a game with dice, the score that earns a whole `REWARD_UNIT`. Otherwise 0."""
    root_ply: int
    """The root's distance from the tree's first root, from which the stored values count plies."""
    next_root_hash: int
    path: Words
    """The indexes of the moves from the root to the next root."""
    path_length: int
    simulations: int
    """How many simulations have begun in this memory, in all searches."""
    nest_table: Words
    """See the module of that name."""
    has_extras: int
    extras: Words
    """If `has_extras`, the policy's words for each node, at the same index as in the pool."""
    move_table: Words
    """Only `rave_policy` uses this and the fields below."""
    played: Words
    """The slots in the move table of the present playout's moves."""
    played_count: int

    def random_word(self) -> int:
        self.rng_state += 1
        return mix(self.rng_state)

    def random_below(self, bound: int) -> int:
        return ((self.random_word() >> 32) & 0xFFFFFFFF) * bound >> 32

    def add_node(self, low: int, high: int) -> None:
        for word in range(NODE_WORDS):
            self.pool[self.used + word] = 0
        self.pool[self.used + LOW] = low
        self.pool[self.used + HIGH] = high
        self.used += NODE_WORDS

    def is_solved(self, node: int) -> bool:
        solved: bool = self.pool[node + LOW] >= self.pool[node + HIGH]
        return solved

    def linear_reward(self, value: int) -> int:
        """The reward for an expected score, in a game with dice."""
        return wrap(round(1.0 * value / POINT / self.max_score * REWARD_UNIT))

    def find_next_root(self, state: AnyState) -> int:
        """Set `path` to the moves from `state` to the next root. Returns their number, or 0."""
        for length in range(1, MAX_PATH + 1):
            if self._find_path(state, ROOT, 0, length):
                return length
        return 0

    def _find_path(self, state: AnyState, node: int, ply: int, length: int) -> bool:
        if ply == length:
            return position_hash(0, key(state)) == self.next_root_hash
        child = self.pool[node + CHILDREN]
        for index, move in enumerate(state.moves()):
            if self.pool[child + VISITS] and self.pool[child + CHILDREN] and not self.stop:
                self.path[ply] = index
                if self._find_path(successor(state, move), child, ply + 1, length):
                    return True
            child += NODE_WORDS
        return False

    def move_root(self) -> None:
        """Make the node at the end of the path the root, and compact its subtree in place.

        Children always lie after their parent, so one pass over the pool does it. The tree is left
        empty if the new root has no children, or if the search is stopped.
        """
        pool, node, end = self.pool, ROOT, self.used
        self.used = 0
        for ply in range(self.path_length):
            node = pool[node + CHILDREN] + self.path[ply] * NODE_WORDS
            if pool[node + CHILDREN] == 0:
                return
        self._move_node(node, ROOT)
        pool[ROOT + LOW], pool[ROOT + HIGH] = -UNBOUNDED, UNBOUNDED  # Recomputed from its children.
        free = ROOT + NODE_WORDS
        while node < end:
            if self.stop:
                return
            size = NODE_WORDS
            if pool[node + VISITS] < 0:  # `_move_node` has marked these children to be kept.
                parent = ~pool[node + VISITS]
                pool[node + VISITS], size = pool[parent + CHILDREN], pool[parent + CHILDREN_END]
                pool[parent + CHILDREN], pool[parent + CHILDREN_END] = free, free + size
                for offset in range(0, size, NODE_WORDS):
                    self._move_node(node + offset, free + offset)
                free += size
            node += size
        self.used, self.root_ply = free, self.root_ply + self.path_length

    def _move_node(self, source: int, target: int) -> None:
        """Move a node forward, and mark its children to follow.

        The mark is `~target` in the first child's VISITS. Until the children move, the node holds
        that child's real visits in CHILDREN, and the size of all its children in CHILDREN_END.
        """
        pool = self.pool
        for word in range(NODE_WORDS):
            pool[target + word] = pool[source + word]
            if self.has_extras:
                self.extras[target + word] = self.extras[source + word]
        first = pool[target + CHILDREN]
        if first != 0:
            pool[target + CHILDREN_END] -= first
            pool[target + CHILDREN], pool[first + VISITS] = pool[first + VISITS], ~target

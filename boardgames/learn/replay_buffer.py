"""The replay buffer: a ring of the latest training examples, from which minibatches are drawn."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

MINIBATCH_SIZE = 512
_MAX_BYTES = 64 << 20
_MAX_EXAMPLES = 1_000_000
_RECENT_SHARE = 0.4
"""Only the latest examples are drawn, since older targets came from a weaker network."""


class Examples(NamedTuple):
    features: NDArray[np.uint8]
    """One row of bits for each example, in whole words and with the lowest bit first."""
    sides: NDArray[np.uint8]
    targets: NDArray[np.float32]


def row_words(feature_count: int) -> int:
    return -(-feature_count // 64)


class ReplayBuffer:
    def __init__(self, feature_count: int) -> None:
        width = 8 * row_words(feature_count)
        size = min(_MAX_EXAMPLES, _MAX_BYTES // width)
        self._ring = Examples(
            np.zeros((size, width), np.uint8), np.zeros(size, np.uint8), np.zeros(size, np.float32)
        )
        self.clear()

    def clear(self) -> None:
        self._total = self._last_added = 0

    def add(self, examples: Examples) -> None:
        ring, self._last_added = self._ring, len(examples.sides)
        rows = (self._total + np.arange(self._last_added)) % len(ring.sides)
        ring.features[rows], ring.sides[rows], ring.targets[rows] = examples
        self._total += self._last_added

    def sample(self, rng: np.random.Generator) -> tuple[NDArray[Any], int, NDArray[Any]]:
        """Returns a minibatch's inputs sorted by side, how many are side 0's, and the targets."""
        features, sides, targets = self._ring
        recent = max(4 * self._last_added, int(self._total * _RECENT_SHARE))
        ages = rng.integers(min(len(sides), self._total, recent), size=MINIBATCH_SIZE)
        rows = (self._total - 1 - ages) % len(sides)
        rows = rows[np.argsort(sides[rows], kind="stable")]
        return features.take(rows, axis=0), MINIBATCH_SIZE - int(sides[rows].sum()), targets[rows]

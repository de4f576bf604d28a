"""The learned evaluator: a small neural network over sparse binary features.

As in NNUE, the first layer sums one row of weights for each active feature, and compiled code only
updates the sums of the last position: see `accumulator`.
"""

import math
import os
from typing import TYPE_CHECKING, Any, NamedTuple

from boardgames.compiler.hashes.positions import tuple_hash
from boardgames.compiler.network import (
    FIRST_WIDTH,
    HEAD_ROWS,
    ROW_WORDS,
    SECOND_WIDTH,
    ExternalBuffer,
    network_output,
    words_of,
)
from boardgames.compiler.primitives import is_flat, noinline, scratch_words, wrap
from boardgames.core.evaluator import Evaluator, ResultPredictor
from boardgames.core.state import AnyState, side_of
from boardgames.model.accumulator import accumulator_for, changed_rows
from boardgames.model.feature_table import TABLE_ROWS, fill_table, known_below, known_from
from boardgames.model.readers import Reader, feature_groups

if TYPE_CHECKING:
    from numpy.typing import NDArray

_MOST_ACTIVE = 512
"""The first layer cannot overflow with up to this many features at once."""
_LARGEST_16_BITS, _LARGEST_32_BITS = (1 << 15) - 1, (1 << 31) - 1
_CACHE_WORDS = 2048
"""The cache holds pairs of a hash and a prediction. A larger one is slower."""
_ONE = 1 << 52
"""A prediction is a fixed-point number with this unit, so that a word of the cache can hold it."""
# The memory starts with the feature table. The next row holds the first row of the active network,
# the rows per network, and a random number that stands for the weights. Then come the networks,
# each as one head (the later layers) per side and one row per feature.
_START, _SIZE, _VERSION = range(TABLE_ROWS * ROW_WORDS, TABLE_ROWS * ROW_WORDS + 3)
_NETWORKS_ROW = TABLE_ROWS + 1


class Network(NamedTuple):
    """The weights. After the first layer, each side to move has its own."""

    first: "NDArray[Any]"
    """Indexed by feature and unit."""
    second: "NDArray[Any]"
    """Indexed by side, unit of the first layer, and unit."""
    second_bias: "NDArray[Any]"
    last: "NDArray[Any]"
    last_bias: "NDArray[Any]"


class FeatureSpec(NamedTuple):
    """Describes a model's inputs and the scale of its output."""

    reader: Reader
    codes: tuple[int, ...]
    """The codes of the known features, ascending, as the first layer's rows are."""
    win_value: int
    """The model's value for a certain win."""


class Model(Evaluator[AnyState], ResultPredictor):
    """Learned by self-play."""

    name = "learned"
    win_value: int

    def __init__(self, spec: FeatureSpec, networks: int = 1) -> None:
        """Training makes room for two `networks`, to play one against the other."""
        self.reader = spec.reader
        self.win_value = spec.win_value
        size = 2 * HEAD_ROWS + len(spec.codes)
        self.memory = ExternalBuffer(_NETWORKS_ROW + networks * size)
        words = words_of(self.memory)
        words[_START], words[_SIZE] = _NETWORKS_ROW, size
        fill_table(words, spec.codes)
        self._renew_version()

    def set_network(self, number: int, network: Network) -> None:
        """Stores a network's weights, quantised as finely as is safe from overflow."""
        import numpy

        words = words_of(self.memory)
        rows = self.memory.rows[_NETWORKS_ROW + number * words[_SIZE] :][: words[_SIZE]]
        ranked = numpy.sort(network.first, axis=0)
        extremes = ranked[:_MOST_ACTIVE].clip(max=0), ranked[-_MOST_ACTIVE:].clip(min=0)
        largest_sums = abs(numpy.sum(extremes, axis=1)).max(axis=0).clip(min=1)
        unit_scales = (_LARGEST_16_BITS - _MOST_ACTIVE) / largest_sums
        rows[2 * HEAD_ROWS :] = numpy.rint(network.first * unit_scales)
        for side, head in enumerate(rows[: 2 * HEAD_ROWS].reshape(2, -1)):
            second, biases, last, last_bias = (layer[side] for layer in network[1:])
            second = second / unit_scales[:, None]
            room = _LARGEST_32_BITS // _LARGEST_16_BITS - FIRST_WIDTH
            largest = max(
                abs(second).sum(axis=0).max() / room, abs(second).max() / _LARGEST_16_BITS
            )
            scale = 1 / max(float(largest), 1e-20)
            by_pair = second.reshape(-1, 2, SECOND_WIDTH).transpose(0, 2, 1)
            head[: second.size] = numpy.rint(by_pair * scale).ravel()
            floats = numpy.concatenate([biases * scale, last / scale, last_bias])
            head[second.size :].view(numpy.float32)[: len(floats)] = floats
        self._renew_version()

    def _renew_version(self) -> None:
        """Models may share an accumulator and a cache, so this differs among them too."""
        words_of(self.memory)[_VERSION] = int.from_bytes(os.urandom(7))

    def activate_network(self, number: int) -> None:
        words = words_of(self.memory)
        words[_START] = wrap(_NETWORKS_ROW + number * words[_SIZE])

    def feature_bits(self, state: AnyState, length: int) -> list[int]:
        """The network's input in `length` words: a bit for each known feature, the lowest first."""
        table, row = words_of(self.memory), [0] * length
        for code, bits in feature_groups(self.reader, state):
            known, first = known_from(table, code) if bits != 0 else (0, 0)
            bits &= known
            while bits != 0:
                lowest = bits & ~wrap(bits - 1)
                number = wrap(first + known_below(known, lowest))
                row[number >> 6] |= wrap(1 << (number & 63))
                bits ^= lowest
        return row

    def evaluate(self, state: AnyState, player: int) -> float:
        is_quick_to_hash = is_flat(state) and isinstance(state, tuple)
        value = self._cached_prediction(state) if is_quick_to_hash else self._prediction(state)
        return (self.win_value if side_of(state) == player else -self.win_value) / _ONE * value

    def _cached_prediction(self, state: Any) -> int:
        """Many leaves are transpositions of a recent one."""
        words, cache = words_of(self.memory), scratch_words(_CACHE_WORDS)
        check = tuple_hash(words[_VERSION] ^ words[_START], state)
        slot = check & (_CACHE_WORDS - 2)
        if cache[slot] != check:
            cache[slot], cache[slot + 1] = check, self._prediction(state)
        prediction: int = cache[slot + 1]
        return prediction

    @noinline
    def _prediction(self, state: AnyState) -> int:
        """The expected result for the side to move, from `-_ONE` to `_ONE`."""
        words, groups = words_of(self.memory), feature_groups(self.reader, state)
        start, side = words[_START], side_of(state)
        accumulator = accumulator_for(side, start, words[_VERSION], len(groups))
        rows = changed_rows(accumulator, groups, words, wrap(start + 2 * HEAD_ROWS))
        output = network_output(self.memory, wrap(start + side * HEAD_ROWS), accumulator, rows)
        return wrap(int(_tanh(output) * _ONE))


def _tanh(x: float) -> float:
    """Lambert's continued fraction, which is within 0.00001 here and much faster than C's."""
    if abs(x) > 3.5:
        return math.tanh(x)
    s = x * x
    numerator = 135135 + 17325 * s + s * s * (378 + s)
    return x * numerator / (135135 + 62370 * s + s * s * (3150 + 28 * s))

"""A hash table from the code of a feature to its number among the features that a model knows.

Related features have nearby codes. So the table has one slot for each block of 64 codes, with the
block's number, a bit for each of its known codes, and how many known codes lie below it.
"""

from collections.abc import Sequence
from itertools import groupby

from boardgames.compiler.network import ROW_WORDS
from boardgames.compiler.primitives import GOLDEN_RATIO, Words, wrap

MAX_FEATURES = 4096
_SLOT_BITS = 14
_SLOTS = 1 << _SLOT_BITS
_SLOT_WORDS = 3
_BLOCK, _KNOWN, _BELOW = range(_SLOT_WORDS)
_WORD_MASK = (1 << 64) - 1

TABLE_ROWS = _SLOTS * _SLOT_WORDS // ROW_WORDS
"""The table takes this many rows, at the start of the memory that it is given."""


def fill_table(words: Words, ascending_codes: Sequence[int]) -> None:
    below = 0
    for block, codes in groupby(ascending_codes, lambda code: code >> 6):
        slot, known = _slot_of(words, block), sum(1 << (code & 63) for code in codes)
        words[slot + _BLOCK], words[slot + _KNOWN], words[slot + _BELOW] = block, wrap(known), below
        below += known.bit_count()


def known_from(words: Words, code: int) -> tuple[int, int]:
    """A bit for each of the 64 codes from this one up that is known, and the first one's number."""
    low, high, offset = _slot_of(words, code >> 6), _slot_of(words, (code >> 6) + 1), code & 63
    known = wrap((words[low + _KNOWN] & _WORD_MASK) >> offset)
    first = words[low + _BELOW] + known_below(words[low + _KNOWN], wrap(1 << offset))
    return (
        known | wrap(wrap(words[high + _KNOWN] << 1) << (63 - offset)),
        wrap(first if known != 0 else words[high + _BELOW]),
    )


def known_below(known: int, bit: int) -> int:
    """How many bits of `known` are set below the one that is set in `bit`."""
    return (known & wrap(bit - 1) & _WORD_MASK).bit_count()


def _slot_of(words: Words, block: int) -> int:
    """The first word of the block's slot, or of the free one for it."""
    index = wrap(block * GOLDEN_RATIO) >> (64 - _SLOT_BITS)
    while True:
        slot = _SLOT_WORDS * (index & (_SLOTS - 1))
        if words[slot + _BLOCK] == block or words[slot + _KNOWN] == 0:
            return slot
        index = wrap(index + 1)

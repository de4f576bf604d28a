"""Finds the features in which a position differs from the last one that was evaluated.

As in NNUE, an *accumulator* keeps the first layer's sums for the last position. The rules do not
say what a move changes, but a search evaluates similar positions in a row. So the accumulator also
keeps that position's features, to compare them with the next one's.
"""

from typing import Any

from boardgames.compiler.network import ROW_WORDS
from boardgames.compiler.primitives import Words, noinline, scratch_words, wrap
from boardgames.model.feature_table import known_below, known_from
from boardgames.model.readers import Group

# An accumulator's words are the sums, the network and weights that they are of, where its groups
# end, and the groups of the last position.
_NETWORK, _VERSION, _END, _GROUPS = range(ROW_WORDS, ROW_WORDS + 4)
_GROUP_WORDS = 4
_CODE, _BITS, _KNOWN, _FIRST_ROW = range(_GROUP_WORDS)
"""A group with what `known_from` says of its code. Its bits are those of known features only.

The code is stored inverted, since 0 marks an empty place and is also the code for chance to move.
"""


def accumulator_for(side: int, network: int, version: int, group_count: int) -> Any:
    """This thread's accumulator for the side to move. It is emptied if the weights have changed."""
    size = _GROUPS + _GROUP_WORDS * group_count
    # Each call site has its own words. So each side gets an accumulator, which it needs since
    # features that are relative to the mover all swap with it.
    accumulator = scratch_words(size) if side else scratch_words(size)  # noqa: RUF034
    if accumulator[_NETWORK] != network or accumulator[_VERSION] != version:
        for index in range(accumulator[_END]):
            accumulator[index] = 0
        accumulator[_NETWORK], accumulator[_VERSION] = network, version
    return accumulator


def changed_rows(accumulator: Any, groups: list[Group], table: Words, first_row: int) -> list[int]:
    """Puts the groups in the place of the last position's.

    Returns the rows of the features in which they differ, as `network_output` takes them.
    """
    rows: list[int] = []
    # Which groups change is hard to predict, so they are first collected without a branch.
    changes, count, word = scratch_words(2 * len(groups)), 0, _GROUPS
    for code, bits in groups:
        if accumulator[word + _CODE] != ~code:
            _start_group(accumulator, word, code, table, first_row, rows)
        bits &= accumulator[word + _KNOWN]
        changed, accumulator[word + _BITS] = bits ^ accumulator[word + _BITS], bits
        changes[count], changes[count + 1] = word, changed
        count, word = wrap(count + 2 * (changed != 0)), wrap(word + _GROUP_WORDS)
    old_end, accumulator[_END] = accumulator[_END], word
    while word < old_end:
        _remove_group(accumulator, word, rows)
        word = wrap(word + _GROUP_WORDS)
    for index in range(count >> 1):
        _append_rows(accumulator, changes[2 * index], changes[2 * index + 1], rows)
    return rows


@noinline
def _start_group(
    accumulator: Any, word: int, code: int, table: Words, first_row: int, rows: list[int]
) -> None:
    """Puts a group with no bits yet in the place of another."""
    _remove_group(accumulator, word, rows)
    known, number = known_from(table, code)
    accumulator[word + _CODE], accumulator[word + _KNOWN] = ~code, known
    accumulator[word + _FIRST_ROW] = wrap(first_row + number)


@noinline
def _remove_group(accumulator: Any, word: int, rows: list[int]) -> None:
    bits, accumulator[word + _BITS] = accumulator[word + _BITS], 0
    _append_rows(accumulator, word, bits, rows)
    accumulator[word + _CODE] = 0


def _append_rows(accumulator: Any, word: int, changed: int, rows: list[int]) -> None:
    bits, known = accumulator[word + _BITS], accumulator[word + _KNOWN]
    first_row = accumulator[word + _FIRST_ROW]
    while changed != 0:
        for _ in range(2):  # One or two bits change most often, so then the loop's end is foreseen.
            lowest = changed & ~wrap(changed - 1)
            row = wrap(first_row + known_below(known, lowest)) ^ -(lowest & bits == 0)
            if lowest != 0:
                rows.append(row)
            changed ^= lowest

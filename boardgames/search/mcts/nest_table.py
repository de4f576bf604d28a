"""What the scans of `move_sample` have shown of each loop nest: how many slots it must have.

A move beyond those slots cannot be drawn until a scan has met one like it. So scans go on at
random: always at first, often after the slots have grown, and then once in `_MAX_SCAN_PERIOD`.

A scan goes into a journal, which is applied only if a move is played. Compiled code also draws in
positions that turn out to be finished, and must not learn more than Python does.
"""

from collections.abc import Iterable
from typing import Any

from boardgames.compiler.primitives import Words, wrap

Path = tuple[int, int, int, int]
"""The index of an iteration at each level, and 0 for the levels that a nest lacks."""
Scan = Iterable[tuple[Path, Any]]
"""The moves of a nest, each with its path."""

_COUNT, _LAST_SECOND, _LAST_THIRD, _LAST_FOURTH, _LAST_RANK = range(5)
"""What a scan has found: its number of moves and its highest indexes. A row has the highest yet."""
_SCAN_PERIOD = 5
"""The last word of a row."""
_ROW = 5
"""The last word of an entry in the journal: the row that it is for."""
_ROW_WORDS = 6
_NEST_COUNT = 251
"""Nests that share a row have more slots than they need, which only costs time."""
_MAX_ENTRIES = 64
_MAX_SCAN_PERIOD = 128

RNG_STATE, _JOURNAL_END, _JOURNAL = range(3)
_ROWS = _JOURNAL + _MAX_ENTRIES * _ROW_WORDS
NEST_TABLE_WORDS = _ROWS + 2 * _NEST_COUNT * _ROW_WORDS


def row_of(key: int, side: int) -> int:
    return wrap(_ROWS + (2 * (key % _NEST_COUNT) + side) * _ROW_WORDS)


def sizes(table: Words, row: int, depth: int) -> tuple[int, int, int, int]:
    """How many indexes each level after the first has, and how many ranks there are."""
    return (
        wrap(table[row + _LAST_SECOND] + 1) if depth > 1 else 1,
        wrap(table[row + _LAST_THIRD] + 1) if depth > 2 else 1,
        wrap(table[row + _LAST_FOURTH] + 1) if depth > 3 else 1,
        wrap(table[row + _LAST_RANK] + 1),
    )


def last_count(table: Words, row: int) -> int:
    return wrap(table[row + _COUNT])


def scan_period(table: Words, row: int) -> int:
    """One in this many draws is to scan, even where tries would be quicker."""
    return wrap(table[row + _SCAN_PERIOD])


def note_scan(table: Words, row: int, scan: Scan) -> list[Any]:
    """Enters a scan in the journal, and returns its moves."""
    moves = []
    previous, rank = (-1, 0, 0, 0), 0
    second = third = fourth = last_rank = 0
    for path, move in scan:
        moves.append(move)
        previous, rank = path, wrap(rank + 1) if path == previous else 0
        second, third = max(second, path[1]), max(third, path[2])
        fourth, last_rank = max(fourth, path[3]), max(last_rank, rank)
    if (entry := table[_JOURNAL_END]) < _ROWS:
        table[_JOURNAL_END] = entry + _ROW_WORDS
        for offset, word in enumerate((len(moves), second, third, fourth, last_rank, row)):
            table[wrap(entry + offset)] = word
    return moves


def clear_journal(table: Words) -> None:
    table[_JOURNAL_END] = _JOURNAL


def apply_journal(table: Words) -> None:
    for entry in range(_JOURNAL, table[_JOURNAL_END], _ROW_WORDS):
        row = table[entry + _ROW]
        period = min(table[row + _SCAN_PERIOD] + 1, _MAX_SCAN_PERIOD)
        for offset in range(_LAST_SECOND, _LAST_RANK + 1):
            if table[entry + offset] > table[row + offset]:
                table[row + offset], period = table[entry + offset], 1
        table[row + _COUNT], table[row + _SCAN_PERIOD] = table[entry + _COUNT], period

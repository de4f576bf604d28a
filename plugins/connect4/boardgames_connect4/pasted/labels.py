"""Numbers and letters that name the columns and rows."""

import itertools
import re
import string
from collections.abc import Sequence

from boardgames_connect4.pasted.lines import Line
from boardgames_connect4.pasted.marks import FEWEST, KNOWN, SEVERAL_BOARDS

_MOST = 40
_LETTERS = [*string.ascii_uppercase, *(f"A{letter}" for letter in string.ascii_uppercase)]
_NUMBERS = [[str(number) for number in range(first, first + _MOST)] for first in (0, 1)]
_UNITS = [[number[-1] for number in numbers] for numbers in _NUMBERS]
_COLUMN_COUNTS = {
    "".join(labels[:count]): count
    for labels in (_LETTERS, *_NUMBERS, *_UNITS)
    for count in range(FEWEST, _MOST + 1)
}
_TENS = {
    "".join(units[:count]): "".join(number[:-1] for number in numbers[:count])
    for units, numbers in zip(_UNITS, _NUMBERS, strict=True)
    for count in range(10, _MOST + 1)
}
"""For labels that are written downwards: the line that stands over each line of last digits."""

_LABEL = r"(?P<label>[0-9]{1,2}|[a-t])"
_LEFT = re.compile(
    rf"[\s|,;]*+(?:r(?:ow)? ?)?{_LABEL}(?: ?[:)]|\.(?= )|(?=[\s|,;]))[,;\t]?(?P<row>.*)", re.I
)
_RIGHT = re.compile(rf"(?P<row>.*?)(?:[,;\t] *+|(?<=[ |])){_LABEL}[\s|,;]*+", re.I)


def column_labels(lines: Sequence[Line]) -> dict[Line, int]:
    """The lines of column labels, and how many columns each names."""
    counts = {}
    for above, line in itertools.pairwise([None, *lines]):
        assert line is not None
        joined = "".join(line.words).upper()
        if joined in _COLUMN_COUNTS and _has_few_blanks(line, _COLUMN_COUNTS[joined]):
            counts[line] = _COLUMN_COUNTS[joined]
            if above and above.words and "".join(above.words) == _TENS.get(joined):
                counts[above] = counts[line]
    return counts


def _has_few_blanks(line: Line, count: int) -> bool:
    """With a row's worth of blank cells, the line may have swallowed an empty row."""
    return len(line.cells) - len(line.marks) < count - 1 + 2 * (line.delimiter == "|")


def without_row_labels(lines: Sequence[Line], headings: dict[Line, int]) -> list[Line]:
    """Refuses row numbers that skip, since a row is then missing."""
    for side in (_LEFT, _RIGHT):
        found = {
            line: parts for line in lines if line not in headings and (parts := _cut(side, line))
        }
        if _ends_in_turn_line(list(found.values())):
            found.popitem()
        places = [place for place, _ in found.values()]
        steps = [after - before for before, after in itertools.pairwise(places)]
        runs = ((step, len(list(run))) for step, run in itertools.groupby(steps))
        step = next((step for step, count in runs if abs(step) == 1 and count >= FEWEST - 1), 0)
        if step:
            _check_count(list(found), places, step)
            lines = [found[line][1] if line in found else line for line in lines]
    return list(lines)


def _cut(side: re.Pattern[str], line: Line) -> tuple[int, Line] | None:
    """The label's value and the rest of the line, if that is mostly cells."""
    match = side.fullmatch(line.text)
    if match is None:
        return None
    row, label = Line(line.number, match["row"], labelled=True), match["label"].upper()
    if len(row.cells) < FEWEST or sum(cell in KNOWN for cell in row.cells) * 2 <= len(row.cells):
        return None
    return int(label) if label.isdecimal() else _LETTERS.index(label) + 1, row


def _ends_in_turn_line(rows: Sequence[tuple[int, Line]]) -> bool:
    """A spreadsheet saves it as `1,,,,,,`, which looks like a label and an empty row."""
    if len(rows) < FEWEST or rows[-1][1].marks:
        return False
    first, before, last = (rows[at][0] for at in (-3, -2, -1))
    return bool(rows[-2][1].marks) or last - before != before - first


def _check_count(lines: Sequence[Line], places: Sequence[int], step: int) -> None:
    for line, before, place in zip(lines[1:], places, places[1:], strict=False):
        if place == places[0]:
            raise line.refusal(SEVERAL_BOARDS)
        if place != before + step:
            raise line.refusal("the row labels skip here, so a row is missing or out of place")
    lowest = 0 if step > 0 else -1
    if places[lowest] > 1:
        raise lines[lowest].refusal("the row labels do not reach the first row, so one is missing")

"""Board files: rows of 0, 1 and 2, top row first, then a line with the player who moves next."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from boardgames import Bitboard, InputError
from boardgames_connect4.cells import player_by_count

_log = logging.getLogger("boardgames.connect4")

_FILLER = re.compile(r"""[\s,;|"'`\ufeff\u200b]""")
"""What people and spreadsheets put between and around the digits."""
_BLANK_CELL = re.compile(r"[0-9][\s\"]*[,;][\s\"]*[,;].*[0-9]")
_LIKE_A_CELL = frozenset("0123456789OolI")
_FEWEST_ROWS = 4


class EmptyFileError(InputError):
    """The file holds nothing but white space."""


class BoardText(NamedTuple):
    rows: list[str]
    player: int | None
    """Who moves, from 0. None if the file has no turn line."""


class _Line(NamedTuple):
    number: int
    text: str
    cells: str

    @property
    def is_numeric(self) -> bool:
        return self.cells.isascii() and self.cells.isdecimal()

    def is_row(self, width: int) -> bool:
        return self.is_numeric and len(self.cells) == width

    def refusal(self, cause: str) -> InputError:
        return InputError(f"line {self.number}: {cause}")


def format_board(rows: Sequence[str], player: int) -> bytes:
    """With CRLF after every line, as the course programs write it."""
    return "".join(f"{line}\r\n" for line in [*rows, player + 1]).encode()


def split_board(text: str) -> BoardText:
    """The rows and the turn line. Refuses anything that could be read in two ways."""
    numbered = enumerate(re.split(r"\r*\n|\r", text), 1)
    lines = [_Line(number, line, _FILLER.sub("", line)) for number, line in numbered]
    lines = [line for line in lines if line.cells]
    if not lines:
        raise EmptyFileError("empty file")
    widths = Counter(len(line.cells) for line in lines if line.is_numeric and len(line.cells) > 1)
    if not widths:
        raise lines[0].refusal(f"expected rows of 0, 1 and 2, but found {lines[0].text[:30]!r}")
    width = widths.most_common(1)[0][0]
    top = next((at for at, line in enumerate(lines) if not _is_title(line, width)), 0)
    lines = lines[top:]

    end = next((at for at in range(len(lines)) if _is_turn_line(lines, at, width)), len(lines))
    rows, turn, rest = lines[:end], lines[end : end + 1], lines[end + 1 :]
    _check_rows(rows, width)
    if turn and turn[0].cells not in ("1", "2"):
        raise turn[0].refusal(f"the player to move must be 1 or 2, not {turn[0].cells!r}")
    if second := next((line for line in rest if line.is_row(width)), None):
        raise second.refusal("several boards: a second one starts here, and a file holds one")
    if rest:
        raise rest[0].refusal(f"unexpected {rest[0].text.strip()[:30]!r} after the turn line")
    return BoardText([row.cells for row in rows], int(turn[0].cells) - 1 if turn else None)


def _is_title(line: _Line, width: int) -> bool:
    """A damaged top row is no title: skipping it would give a lower board without a word."""
    if line.cells in ("".join(map(str, range(first, first + width))) for first in (0, 1)):
        return True  # column numbers
    if re.search(rf"^[012]+$|(?<![0-9])[012]{{{width}}}(?![0-9])", line.cells):
        return False
    middle = line.cells.strip("012")
    if len(line.cells) - len(middle) >= width - 1 and sum(map(str.isdecimal, middle)) <= 1:
        return False  # a word in place of one cell
    unlike = sum(char not in _LIKE_A_CELL for char in line.cells)
    return abs(len(line.cells) - width) > 1 or unlike * 3 > width


def _is_turn_line(lines: Sequence[_Line], at: int, width: int) -> bool:
    """A lone digit among the rows is a ragged row, unless it stands between two whole boards."""
    if at == 0 or len(lines[at].cells) != 1:
        return False
    following = lines[at + 1 : at + 1 + _FEWEST_ROWS + 1]  # a second board may have a title
    rows_below = sum(line.is_row(width) for line in following)
    return rows_below == 0 or min(at, rows_below) >= _FEWEST_ROWS


def _check_rows(rows: Sequence[_Line], width: int) -> None:
    for row in rows:
        for col, char in enumerate(row.cells, 1):
            if char not in "012":
                raise row.refusal(f"column {col} holds {char!r}, but a cell is 0, 1 or 2")
        if _BLANK_CELL.search(row.text):
            raise row.refusal("a cell is blank; write 0 for an empty cell")
        if len(row.cells) != width:
            raise row.refusal(f"ragged row: its length is {len(row.cells)}, and others' {width}")


def player_to_move(stated: int | None, discs: tuple[Bitboard, Bitboard]) -> int:
    """The turn line is trusted. Either player may have started."""
    if stated is None:
        player = player_by_count(*discs)
        _log.warning("no turn line: going by the disc counts, player %d moves", player + 1)
        return player
    if discs[1 - stated].bit_count() - discs[stated].bit_count() not in (0, 1):
        _log.warning(
            "disc counts do not fit the turn line: player 1 has %d and player 2 has %d; "
            "player %d moves, as the file says",
            *(own.bit_count() for own in discs),
            stated + 1,
        )
    return stated

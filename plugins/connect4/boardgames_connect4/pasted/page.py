"""Finds the grid among the lines of a file, and accounts for every other line."""

import itertools
from collections.abc import Sequence

from boardgames_connect4.pasted.lines import Line
from boardgames_connect4.pasted.marks import BLANK, FEWEST, PLAYER_OF, SEVERAL_BOARDS
from boardgames_connect4.pasted.notes import stated_player
from boardgames_connect4.pasted.roles import Role, holds_cells, role_of
from boardgames_connect4.pasted.style import Style

_WORDS = (Role.TEXT, Role.LABELS)
_ROWS = (Role.ROW, Role.DOUBTFUL)
_RULES = (Role.RULE, Role.DOUBTFUL)


class Page:
    """`height` is the number of rows expected. It settles lines that read in two ways."""

    def __init__(
        self, lines: Sequence[Line], labels: dict[Line, int], style: Style, height: int
    ) -> None:
        self.lines, self.style, self.height = lines, style, height
        self.place = {line: at for at, line in enumerate(lines)}
        self.role = {it: Role.LABELS if it in labels else role_of(it, style) for it in lines}
        self._check_one_board()
        self.turn_line = self._find_turn_line()
        if self.turn_line is not None:
            self.role[self.turn_line] = Role.TEXT
        self.rows = self._find_rows()

    def player(self) -> int | None:
        """Who moves, from 0, if the page says."""
        if self.turn_line is None:
            above, below = self._before(self.rows[0]), self._after(self.rows[-1])
            return stated_player(self._only(above, Role.TEXT), self._only(below, Role.TEXT))
        mark = self.turn_line.marks[0]
        if mark not in PLAYER_OF:
            raise self.turn_line.refusal(f"the player to move must be 1 or 2, not {mark!r}")
        return PLAYER_OF[mark]

    def check_spaces(self, cols: int) -> None:
        """Spaces are no cells, so a board that uses them as such would look small and full."""
        if self.style.empty is not None or self.style.delimiter:
            return
        suspects = []
        if self.style.width < cols:
            suspects += [it for it in self.rows if it.text != " ".join(it.text.split())]
        if len(self.rows) < self.height:
            gaps = self._only(self._before(self.rows[0]), Role.GAP)
            suspects += [it for it in gaps if it.text.count(" ") >= self.style.width]
        if suspects:
            raise suspects[0].refusal(
                "its spaces could be empty cells; write . for an empty cell, or confirm the size "
                f"with --rows {len(self.rows)} --cols {self.style.width}"
            )

    def _only(self, lines: Sequence[Line], *roles: Role) -> list[Line]:
        return [line for line in lines if self.role[line] in roles]

    def _before(self, line: Line) -> Sequence[Line]:
        return self.lines[: self.place[line]]

    def _after(self, line: Line) -> Sequence[Line]:
        return self.lines[self.place[line] + 1 :]

    def _is_lone(self, line: Line) -> bool:
        return len(line.marks) == 1 and len(self.style.cells(line)) == 1

    def _fits(self, line: Line) -> bool:
        """Whether a doubtful line is written as this board's empty cells are."""
        return self.style.empty in (None, line.marks[0] if line.marks else BLANK)

    def _check_one_board(self) -> None:
        def is_row(line: Line) -> bool:
            if self.role[line] is Role.DOUBTFUL:
                return self.style.empty is not None and self._fits(line)
            return self.role[line] is Role.ROW and not self._is_lone(line)

        runs = [list(run) for rows, run in itertools.groupby(self.lines, is_row) if rows]
        boards = [run for run in runs if len(run) >= FEWEST]
        boards[1:] = [run for run in boards[1:] if self._only(run, Role.ROW)]
        if len(boards) > 1 and sum(map(len, runs)) != self.height:
            raise boards[1][0].refusal(SEVERAL_BOARDS)

    def _find_turn_line(self) -> Line | None:
        rows = self._only(self.lines, *_ROWS)
        for line in reversed(self._after(rows[0]) if rows else ()):
            alone = len(line.marks) == 1 and self.role[line] is not Role.LABELS
            mark = line.marks[0] if alone else ""
            if self._is_lone(line) and (mark in PLAYER_OF or mark.isdecimal()):
                return line
            in_first_cell = mark in PLAYER_OF and line.cells[0] == mark and not line.labelled
            if in_first_cell and self._is_padded_turn(line):
                return line
            if self.role[line] is Role.ROW:
                break
        return None

    def _is_padded_turn(self, line: Line) -> bool:
        """`1,,,,,,` is also a bottom row with one disc."""
        above = self._only(self._before(line), *_ROWS)
        if not self.style.owns(line.marks[0]) or above[-1].labelled:
            return True
        if self.height in (len(above), len(above) + 1):
            return len(above) == self.height
        if any(any(it.cells[1:]) for it in above):
            return True
        raise line.refusal(
            f"this could be the bottom row or the turn line; give --rows {len(above) + 1} "
            f"or --rows {len(above)}"
        )

    def _find_rows(self) -> list[Line]:
        page = self.lines if self.turn_line is None else self._before(self.turn_line)
        if self.turn_line and (late := self._only(self._after(self.turn_line), Role.ROW)):
            raise late[0].refusal(f"unexpected {late[0]} after the turn line")
        sure = self._only(page, Role.ROW)
        top, end = (self.place[sure[0]], self.place[sure[-1]] + 1) if sure else (len(page),) * 2
        middle = [
            line
            for line in self._only(page[top:end], *_ROWS)
            if self.role[line] is Role.ROW or (self.style.empty is not None and self._fits(line))
        ]
        rows = self._with_doubtful(page[:top], middle, page[end:])
        if not rows:
            raise self.lines[0].refusal("expected rows of 0, 1 and 2")
        among = self.lines[self.place[rows[0]] : self.place[rows[-1]]]
        if stray := self._only(among, *_WORDS):
            raise stray[0].refusal(f"unexpected {stray[0]} among the rows")
        beside = self._only(page, Role.TEXT, Role.RULE) if len(rows) < self.height else []
        if lost := next((line for line in beside if holds_cells(line, self.style)), None):
            raise lost.refusal(
                f"{lost} could be a damaged row; mend it, or leave it out with --rows {len(rows)}"
            )
        return rows

    def _with_doubtful(
        self, head: Sequence[Line], middle: list[Line], foot: Sequence[Line]
    ) -> list[Line]:
        """The rows, with those doubtful lines above and below them that are rows too."""
        doubtful, under = self._only(head, Role.DOUBTFUL), self._only(foot, Role.DOUBTFUL)
        above, below = list(filter(self._fits, doubtful)), list(filter(self._fits, under))
        framed = bool(doubtful and under and doubtful[0].marks) and (
            doubtful[0].words == under[-1].words
        )
        rows = above + middle
        if middle and middle[0].labelled:
            if above and len(middle) != self.height:
                raise self._two_ways(above[-1], len(middle))
            return middle
        if len(rows) == self.height:
            return rows
        if above and len(middle) <= self.height < len(rows):
            shorter = rows[len(rows) - self.height :]
            over = self._before(shorter[0])
            if framed and len(rows) - 1 == self.height:
                return shorter
            if self._only(self.lines[self.place[rows[-self.height - 1]] : len(over)], *_WORDS):
                return shorter  # a title stands between the board and the lines left out
            if self._is_headed(rows) or (self.style.empty is None and shorter == middle):
                raise self._two_ways(above[0], len(rows))
        spare = list(itertools.filterfalse(self._fits, doubtful))
        if not framed and len(rows) < self.height <= len(rows) + len(spare):
            raise self._two_ways(spare[-1], len(rows))
        if below and len(rows) + len(below) != self.height:
            raise self._two_ways(below[0], len(rows))
        return rows + below

    def _is_headed(self, rows: Sequence[Line]) -> bool:
        """Whether there is reason for a rule or a spare row at the top."""
        over = {self.role[line] for line in self._before(rows[0])}
        ruled = {
            bool(self._only(self.lines[self.place[upper] + 1 : self.place[lower]], *_RULES))
            for upper, lower in itertools.pairwise(rows)
        }
        return Role.TEXT in over or (Role.LABELS in over and bool(rows[0].marks)) or len(ruled) > 1

    @staticmethod
    def _two_ways(line: Line, rows: int) -> Exception:
        return line.refusal(
            "this may or may not be an empty row; delete it, or write 0 for each empty cell, "
            f"or read {rows} rows with --rows {rows}"
        )

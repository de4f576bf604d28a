"""Choosing a move by pointing at squares, with the mouse or the arrow keys."""

from boardgames.render.view import Square

Target = Square | str
"""What can be pointed at: a square, or the name of a move that squares do not single out."""


class MovePicker:
    """Holds the squares picked so far. A method that completes a move returns its name."""

    def __init__(
        self,
        paths: dict[str, tuple[Square, ...]],
        gravity: bool = False,
        near: Square | None = None,
    ) -> None:
        self.paths = paths
        self.gravity = gravity
        self.picked: tuple[Square, ...] = ()
        self.cursor: Target | None = None
        self._place_cursor(near)

    @property
    def squares(self) -> list[Square]:
        """The squares that can be picked next."""
        count = len(self.picked)
        ahead = {path[count] for path in self._candidates().values() if len(path) > count}
        return sorted(ahead, key=lambda square: square[::-1] if self.gravity else square)

    @property
    def choices(self) -> list[str]:
        """The moves whose whole path is picked. Before any square is, those without a path."""
        return [name for name, path in self._candidates().items() if path == self.picked]

    def choice_for_key(self, char: str) -> str | None:
        """Among moves that share the picked squares, the one whose name first differs by this."""
        choices = self.choices if self.picked else []
        columns = enumerate(zip(*choices, strict=False))
        shared = next((at for at, letters in columns if len(set(letters)) > 1), None)
        shared = min(map(len, choices), default=0) if shared is None else shared
        matches = [name for name in choices if name[shared:][:1].casefold() == char.casefold()]
        return matches[0] if len(matches) == 1 else None

    def square_meant_by(self, square: Square) -> Square | None:
        """The one of `squares` that pointing here means. With gravity, a whole column counts."""
        if self.gravity:
            return next((other for other in self.squares if other[1] == square[1]), None)
        return square if square in self.squares else None

    def pick(self, target: Target) -> str | None:
        if isinstance(target, str):
            return target if target in self.paths else None
        if (square := self.square_meant_by(target)) is not None:
            self.picked += (square,)
            if len(self._candidates()) == 1 and self.choices:
                return self.choices[0]
            self._place_cursor(square)
        elif self.picked:
            ending_here = [name for name, path in self._candidates().items() if path[-1] == target]
            if len(ending_here) == 1:
                return ending_here[0]
            first = self.picked[0]
            self.clear()
            if target != first:
                return self.pick(target)
        return None

    def clear(self) -> None:
        if self.picked:
            self.cursor, self.picked = self.picked[0], ()

    def cycle(self, step: int) -> None:
        targets: list[Target] = [*self.squares, *self.choices]
        if self.cursor in targets:
            self.cursor = targets[(targets.index(self.cursor) + step) % len(targets)]

    def move_cursor(self, down: int, right: int) -> None:
        """Moves the cursor to the nearest square in that direction, or else to the next target."""
        cursor = self.cursor
        if isinstance(cursor, tuple) and not self.gravity:
            costs = {}
            for square in self.squares:
                rows, cols = square[0] - cursor[0], square[1] - cursor[1]
                if (along := rows * down + cols * right) > 0:
                    costs[square] = along + 3 * abs(rows * right + cols * down)
            if costs:
                self.cursor = min(costs, key=costs.__getitem__)
                return
        self.cycle(down + right)

    def _candidates(self) -> dict[str, tuple[Square, ...]]:
        """The moves whose paths start with the picked squares."""
        count = len(self.picked)
        return {name: path for name, path in self.paths.items() if path[:count] == self.picked}

    def _place_cursor(self, near: Square | None) -> None:
        squares = self.squares
        if not squares:
            self.cursor = next(iter(self.choices), None)
            return
        row, col = near or squares[len(squares) // 2]
        self.cursor = min(
            squares, key=lambda to: abs(to[1] - col) + (0 if self.gravity else abs(to[0] - row))
        )

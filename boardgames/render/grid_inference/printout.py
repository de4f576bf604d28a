"""Where the author's `__str__` puts each row, which shows a board's shape and which way is up."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from boardgames.render.grid_inference.layers import Layer, part_at
from boardgames.render.state_text import own_text

_MAX_CHANGES = 80
_MAX_KEYS = 2


class Printout:
    """Compares the text before and after moves that change few squares of a layer."""

    def __init__(self, layer: Layer) -> None:
        address, states = layer.addresses[0], layer.sample.states
        holders = (address[:end] for end in range(len(address) + 1))
        self._holder = next((at for at in holders if own_text(part_at(states[0], at))), None)
        self._moves: list[tuple[frozenset[Any], set[int]]] = []
        small = [change for change in layer.changes if len(change.keys) <= _MAX_KEYS]
        for ply, _, _, keys in small[:_MAX_CHANGES] if self._holder is not None else ():
            old, new = (self.text(state).split("\n") for state in states[ply.at : ply.at + 2])
            if len(old) == len(new):
                self._moves.append((keys, {at for at, line in enumerate(old) if line != new[at]}))
        counts = Counter(line for _, lines in self._moves for line in lines)
        # A line that says whose turn it is changes with nearly every move.
        self._status = {line for line, count in counts.items() if count > 0.9 * len(self._moves)}
        self.height = len(counts.keys() - self._status)
        """On how many lines the squares are written. It is 0 for a single line, or for no text."""

    def text(self, state: object) -> str:
        return "" if self._holder is None else own_text(part_at(state, self._holder)) or ""

    def direction(self, row_of: Callable[[Any], int]) -> int:
        """1 if the rows are printed one below another, -1 if upwards, and 0 if not as lines."""
        lines_by_row: dict[int, set[int]] = {}
        for keys, lines in self._moves:
            for row in map(row_of, keys):
                lines_by_row[row] = lines_by_row.get(row, lines - self._status) & lines
        if len(lines_by_row) < 2 or not all(lines_by_row.values()):
            return 0
        order = [min(lines) for _, lines in sorted(lines_by_row.items()) if len(lines) == 1]
        if len(order) < 2 or len(set(order)) < len(order) or 2 * len(order) < self.height:
            return 0
        return 1 if order == sorted(order) else -1 if order == sorted(order)[::-1] else 0

"""The text below an inferred board: what its marks mean, and the fields that it leaves out."""

import re
from collections.abc import Iterator

from boardgames.inspection.protocols import GameLike, StateLike
from boardgames.inspection.start import start_position
from boardgames.render.grid_inference.grid import Grid
from boardgames.render.grid_inference.layers import Address
from boardgames.render.grid_inference.legend import Legend
from boardgames.render.grid_inference.printout import Printout
from boardgames.render.state_text import readable, shown_fields

_MAX_VALUE_LENGTH = 120
_MAX_CONSTANT_LENGTH = 12
_UNSHOWN = re.compile("^player$|^_|history|^last$|last_move|previous|^parent$|cache|undo")
"""The front ends show the mover and the earlier moves themselves, and a cache is of no interest."""
_SIZES = frozenset({"size", "n", "rows", "cols", "columns", "width", "height"})


class Captioner:
    def __init__(
        self,
        game: GameLike,
        grid: Grid,
        implied: list[Address],
        note: str,
        printout: Printout | None,
    ) -> None:
        """A `printout` is shown too, where the shape of the board is only a guess."""
        self._addresses, self._printout = [*grid.addresses, *implied], printout
        self._notes = [note]
        self._key = [
            (layer, f"{mark or 'numbers'}: {'not ' * layer.is_complement}{layer.name}")
            for layer, legend, mark in grid.drawn
            if mark or (len(grid.drawn) > 1 and not legend.owners and _has_numbers(legend))
        ]
        states = grid.drawn[0].layer.sample.states
        others = [start_position(game, seed=1), *states[:: max(len(states) // 20, 1)]]
        constants = set.intersection(*(set(self._fields(state, ())) for state in others))
        self._dull = {
            (name, text)
            for name, text in constants
            if name.lower() in _SIZES or "[" in name or len(text) > _MAX_CONSTANT_LENGTH
        }

    def caption(self, state: StateLike, position_text: str | None) -> str:
        notes = [*self._notes, *(note for layer, note in self._key if layer.read(state))]
        if self._printout and self._printout.height > 1:
            return "\n".join(
                filter(None, ["; ".join(filter(None, notes)), self._printout.text(state)])
            )
        if position_text is not None:
            notes.append(position_text)
        else:
            fields = (field for field in self._fields(state, ()) if field not in self._dull)
            notes += (f"{name}: {text}" for name, text in fields)
        return "; ".join(filter(None, notes))

    def _fields(self, value: object, address: Address) -> Iterator[tuple[str, str]]:
        """The name and text of each field that holds something and is not on the board."""
        for name, part in shown_fields(value).items():
            inner = (*address, name)
            if inner in self._addresses or _UNSHOWN.search(name) or part is None:
                continue
            if not any(drawn[: len(inner)] == inner for drawn in self._addresses):
                text = readable(part)
                if text not in ("", "[]", "()", "{}"):
                    is_long = len(text) > _MAX_VALUE_LENGTH
                    yield name, f"{text[: _MAX_VALUE_LENGTH - 3]}..." if is_long else text
            elif shown_fields(part):
                yield from self._fields(part, inner)
            elif isinstance(part, list | tuple):
                for index, item in enumerate(part):
                    if (*inner, index) not in self._addresses:
                        fields = self._fields(item, (*inner, index))
                        yield from ((f"{name}[{index}].{field}", text) for field, text in fields)


def _has_numbers(legend: Legend) -> bool:
    return len(legend.counts) > 1 and all(type(token) is int for token in legend.counts)

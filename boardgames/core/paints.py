"""The colours of the two sides, in the terminal and in pictures."""

from collections.abc import Sequence
from typing import NamedTuple


class Paint(NamedTuple):
    body: str
    core: str

    @property
    def is_dark(self) -> bool:
        return sum(bytes.fromhex(self.body[1:])) <= 150

    @property
    def ink(self) -> str:
        """For text on a dark screen."""
        return self.core if self.is_dark else self.body


_PAINTS = {
    "red": Paint("#ef4444", "#b91c1c"),
    "yellow": Paint("#facc15", "#a16207"),
    "black": Paint("#141416", "#7c7c84"),
    "white": Paint("#faf6ee", "#a8a29e"),
    "blue": Paint("#7dd3fc", "#0369a1"),
    "green": Paint("#86efac", "#15803d"),
}
_UNNAMED = (Paint("#fb923c", "#c2410c"), Paint("#e0f2fe", "#0284c7"))


def paints(player_names: Sequence[str]) -> tuple[Paint, Paint]:
    """Sides that are named after colours wear them."""
    first, second = (_PAINTS.get(name.lower()) for name in player_names)
    return (first, second) if first and second and first != second else _UNNAMED

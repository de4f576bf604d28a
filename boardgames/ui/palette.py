"""The colours of boards and pieces."""

from typing import NamedTuple

from rich.color import Color, blend_rgb


class Paint(NamedTuple):
    body: str
    core: str

    @property
    def ink(self) -> str:
        """For text on a dark screen."""
        return self.body if sum(Color.parse(self.body).get_truecolor()) > 150 else self.core


_PAINTS = {
    "red": Paint("#ef4444", "#b91c1c"),
    "yellow": Paint("#facc15", "#a16207"),
    "black": Paint("#141416", "#7c7c84"),
    "white": Paint("#faf6ee", "#a8a29e"),
    "blue": Paint("#7dd3fc", "#0369a1"),
    "green": Paint("#86efac", "#15803d"),
}
_UNNAMED = (Paint("#fb923c", "#c2410c"), Paint("#e0f2fe", "#0284c7"))

FRAME = "#1d55d8"
DEEP_FRAME = "#10205a"
HOLE = "#141519"
LIGHT_SQUARE = "#e2c69b"
DARK_SQUARE = "#9c6c44"
TILES = ("#1f6f5c", "#1a6150")
LABEL = "#94999f"
TEXT = "#f8fafc"

LAST = "#f5d0fe"
LAST_ON_WOOD = "#e3c43b"
TARGET = "#86efac"
CURSOR = "#38bdf8"
SELECTED = "#22c55e"
REMARK = "#fbbf24"


def paints(player_names: tuple[str, str]) -> tuple[Paint, Paint]:
    """Sides that are named after colours wear them."""
    first, second = (_PAINTS.get(name.lower()) for name in player_names)
    return (first, second) if first and second and first != second else _UNNAMED


def blend(base: str, tint: str, share: float) -> str:
    one, other = (Color.parse(colour).get_truecolor() for colour in (base, tint))
    return blend_rgb(one, other, share).hex

"""One-line controls: the key bar, the moves that have no squares, and the menu's spinner."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from textual import events
from textual.binding import BindingType
from textual.content import Content
from textual.message import Message
from textual.style import Style
from textual.widget import Widget
from textual.widgets import Static

from boardgames.terminal.board import palette

KeyHint = tuple[str, str, str]
"""A key, what it does, and the screen's action for that."""


def _clickable(content: Content, action: str) -> Content:
    return content.stylize(Style.from_meta({"@click": f"screen.{action}"}))


class LazyStatic(Static):
    """Text that is laid out again only if it changes, since every mouse move sets it."""

    auto_links = False

    def set_content(self, content: Content) -> None:
        if not (isinstance(self.content, Content) and self.content.is_same(content)):
            self.update(content)


class KeyBar(LazyStatic):
    """The keys and what they do. Textual's footer sends a key, which could be taken for a move."""

    def show(self, hints: Iterable[KeyHint]) -> None:
        buttons = (
            _clickable(Content.assemble((key, f"bold {palette.CURSOR}"), f" {label}"), action)
            for key, label, action in hints
        )
        self.set_content(Content("  ").join(buttons))


class ChoiceBar(LazyStatic):
    """A button for each move that cannot be picked on the board, such as a pass."""

    _share_before_current = 0.0

    def show(self, names: Sequence[str], current: object) -> None:
        self._share_before_current = names.index(current) / len(names) if current in names else 0
        chips = []
        for index, name in enumerate(names):
            chip = Content.styled(f"[{name}]", "bold reverse" if name == current else "")
            chips.append(_clickable(chip, f"choose({index})"))
        self.set_content(Content(" ").join(chips))

    def reveal_current(self) -> None:
        """Scrolls a list that is longer than its room, so that the cursor is near the middle."""
        if isinstance(area := self.parent, Widget):
            line = self.virtual_region.y + self._share_before_current * self.size.height
            area.scroll_to(y=line - area.size.height / 2, animate=False)


class Spinner(Widget, can_focus=True):
    """A choice that is changed with left and right, leaving up and down to the menu."""

    BINDINGS: ClassVar[list[BindingType]] = [("left", "turn(-1)"), ("right,space", "turn(1)")]

    @dataclass
    class Changed(Message):
        spinner: "Spinner"

    def __init__(self, values: Mapping[str, Any], value: Any, id: str) -> None:
        """`values` maps labels to values. It starts at `value`, or else at the first of them."""
        super().__init__(id=id)
        self._choices = list(values.items())
        self._index = list(values.values()).index(value) if value in values.values() else 0

    @property
    def value(self) -> Any:
        return self._choices[self._index][1]

    def render(self) -> Content:
        label = self._choices[self._index][0]
        return Content(f"◂ {label:<{max(self.size.width - 4, 0)}} ▸")

    def on_click(self, event: events.Click) -> None:
        self.action_turn(-1 if event.x < 2 else 1)

    def action_turn(self, step: int) -> None:
        self._index = (self._index + step) % len(self._choices)
        self.refresh()
        self.post_message(self.Changed(self))

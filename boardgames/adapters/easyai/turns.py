"""Takes turns as easyAI's own loop does, since `make_move` leaves the player as it is."""

import copy
from typing import Any

from boardgames.compiler.reflection import bytecode
from boardgames.errors import InputError


class Turns:
    def __init__(self, start: Any) -> None:
        self.has_switch = hasattr(start, "switch_player")
        self.field = _turn_field(start)
        self.first = int(self.mover(start))
        """easyAI's number for the player who starts."""
        self.counts_moves = _relies_on_move_count(type(start))
        """Whether `nmove` is kept up. That is done only if need be, as it costs transpositions."""

    def mover(self, position: Any) -> Any:
        """1 or 2."""
        return getattr(position, self.field)

    def switch(self, position: Any) -> None:
        if self.has_switch:
            position.switch_player()
        else:
            setattr(position, self.field, 3 - self.mover(position))

    def play(self, position: Any, move: Any) -> None:
        position.make_move(move)
        self.switch(position)
        if self.counts_moves:
            position.nmove += 1


def _turn_field(start: Any) -> str:
    """The name that this version of easyAI uses. A game that is meant for both sets both."""
    names = [name for name in ("current_player", "nplayer") if getattr(start, name, 0) in (1, 2)]
    if not names:
        raise InputError(f"{type(start).__name__} must set current_player to 1 or 2 in __init__")
    if len(names) > 1 and hasattr(start, "switch_player"):
        (switched := copy.copy(start)).switch_player()
        names.sort(key=lambda name: getattr(switched, name) == getattr(start, name))
    return names[0]


def _relies_on_move_count(cls: type) -> bool:
    """Whether the rules read `nmove`, and leave it to easyAI to count."""
    members = (item for base in cls.__mro__ for item in vars(base).items())
    codes = [
        code
        for name, member in members
        if name not in ("__init__", "play", "show")
        for code in bytecode.code_within(member)
    ]
    is_stored = any("nmove" in bytecode.operands(code, "STORE_ATTR") for code in codes)
    return not is_stored and any("nmove" in code.co_names for code in codes)

"""What each stored value stands for: an empty square, a player's piece, or a short text."""

import enum
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from boardgames.inspection.structure import named_fields
from boardgames.pettingzoo.stable_grid.storage import Change
from boardgames.render.view import Cell

_MAX_TEXT_LENGTH = 4
_MIN_MOVES_AS_EVIDENCE = 3
_MAX_NUMBERS_AS_PIECES = 5
"""More different numbers than this may well be counts, which nobody owns."""
_BLANKS = (None, ".", " ", "")


class Legend:
    def __init__(self, changes: list[Change], player_names: Sequence[str]) -> None:
        self.values = {value for change in changes for value in (*change.before, *change.after)}
        numbers = sum(type(value) is int for value in self.values)
        self.owners = _owners(changes) if numbers <= _MAX_NUMBERS_AS_PIECES else {}
        if set(self.owners.values()) != {0, 1}:
            self.owners = {}
        self._names = player_names
        self._blanks: Sequence[object] = [blank for blank in _BLANKS if blank in self.values][:1]
        if self.owners and not self._blanks:  # The commonest unowned value is the empty square.
            counts = Counter(value for change in changes for value in change.before)
            self._blanks = [v for v, _ in counts.most_common() if v not in self.owners][:1]

    def cell(self, value: object, as_text: bool) -> Cell | None:
        """How to draw the value, or None if no short text can stand for it."""
        if value in self._blanks:
            return Cell()
        owner = self.owners.get(value)
        if owner is not None and not as_text and self._is_plain_piece(value, owner):
            return Cell(owner)
        text = _abbreviated(value)
        fits = text is not None and text.isprintable() and 0 < len(text.strip()) <= _MAX_TEXT_LENGTH
        return Cell(owner, text) if text and fits else None

    def _is_plain_piece(self, value: object, owner: int) -> bool:
        """Whether to draw no text. A letter such as X is kept, unless it is its owner's initial."""
        if len(self.owners) != 2:
            return False
        name = self._names[owner].lower()
        return not isinstance(value, str) or (len(name) > 1 and name.startswith(value.lower()))


def _owners(changes: list[Change]) -> dict[Hashable, int]:
    """A value is a player's if only their moves add to it, or else only theirs move it about."""
    adders: dict[Hashable, list[int]] = defaultdict(list)
    movers: dict[Hashable, list[int]] = defaultdict(list)
    for player, _, before, after, _ in changes:
        for value in Counter(after) - Counter(before):
            adders[value].append(player)
        for value in {new for old, new in zip(before, after, strict=True) if old != new}:
            movers[value].append(player)
    owners = {}
    for value, moved_by in movers.items():
        players = adders[value] if len(adders[value]) >= _MIN_MOVES_AS_EVIDENCE else moved_by
        is_owned = len(players) >= _MIN_MOVES_AS_EVIDENCE and set(players) in ({0}, {1})
        if is_owned and value not in _BLANKS and _survives_replies(value, players[0], changes):
            owners[value] = players[0]
    return owners


def _survives_replies(value: object, owner: int, changes: list[Change]) -> bool:
    """Tells a player's piece from a value that means "the mover's", which changes every turn."""
    stayed = [
        new == value
        for player, _, before, after, _ in changes
        if player != owner
        for old, new in zip(before, after, strict=True)
        if old == value
    ]
    return 2 * sum(stayed) > len(stayed)


def _abbreviated(value: object) -> str | None:
    """A short text, such as `WKn` for `Piece(WHITE, KNIGHT)` where there is a KING too."""
    if isinstance(value, enum.Enum):
        others = [other.lower() for other in type(value).__members__ if other != value.name]
        name = str(value.name).capitalize()
        for end in range(1, len(name)):
            if not any(other.startswith(name[:end].lower()) for other in others):
                return name[:end]
        return name
    if isinstance(value, bool):
        return str(value)[0]
    if isinstance(value, int | str):
        return str(value)
    fields = named_fields(value)
    if fields is None:
        return None
    parts = [
        (name[0] if part else "") if isinstance(part, bool) else _abbreviated(part)
        for name, part in fields.items()
    ]
    are_numbers = sum(type(part) is int for part in fields.values()) > 1
    return None if None in parts else ("," if are_numbers else "").join(filter(None, parts))

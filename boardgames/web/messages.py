"""The records that a page's requests hold. `requests` says which request holds which."""

from typing import Any, Literal

from msgspec import Struct, structs

from boardgames.errors import InputError
from boardgames.play.player_spec import PlayerSpec
from boardgames.play.setup import First, Setup
from boardgames.play.storage.record import SAVED_GAME, Clocks, GameRecord
from boardgames.play.time_control import TimeControl
from boardgames.web import limits

OfferKind = Literal["draw", "takeback", "rematch"]

_PEOPLE = {"ai": 1, "friend": 2, "here": 2, "watch": 0}
_JOINERS = dict.fromkeys((0x200C, 0x200D))
"""Zero-width joiners are not printable, but Persian and Indic names and some emoji need them."""


class Envelope(Struct):
    """What every request has. The reply repeats its `id`."""

    id: int
    type: Any = None


class Line(Struct):
    """A game's name, options, start and moves: a saved game without its players."""

    game: str
    moves: list[str | int]
    options: dict[str, Any] | None = None
    start: str | None = None
    ending: dict[str, Any] | None = None
    version: int = SAVED_GAME.version
    """A saved game's version, which says how the moves are written. Only a link may be older."""

    def record(self) -> GameRecord:
        rest = {"players": [{"name": ""}] * 2, "seed": 0}
        record = GameRecord.from_dict(SAVED_GAME.header() | structs.asdict(self) | rest)
        limits.check_options(record.options)
        return record


class OnLine(Struct):
    line: Line


class Step(OnLine):
    move: str


class Paste(OnLine):
    text: str


class Tree(OnLine):
    algorithm: str
    depth: int


class NewGame(OnLine):
    opponent: Literal["ai", "friend", "here", "watch"]
    first: First
    level: str | None = None
    name: str | None = None
    clock: TimeControl | None = None

    def setup(self) -> Setup:
        spec = PlayerSpec(level=self.level)
        return Setup(people=_PEOPLE[self.opponent], first=self.first, spec=spec)

    def clocks(self) -> Clocks | None:
        if self.clock is None:
            return None
        if not 1 <= self.clock.seconds <= limits.MAX_CLOCK_MINUTES * 60:
            raise InputError(f"a clock has from 1 second to {limits.MAX_CLOCK_MINUTES} minutes")
        if self.clock.increment > (most := limits.MAX_INCREMENT_SECONDS):
            raise InputError(f"the increment must be from 0 to {most} seconds")
        initial = round(self.clock.seconds * 1000)
        return Clocks(initial, round(self.clock.increment * 1000), (initial, initial))


class Stamped(Struct):
    """A request that is meant for one position. `StoredGame.stamp` explains the stamp."""

    stamp: str


class Move(Stamped):
    move: str


class Offer(Stamped):
    offer: OfferKind


class Look(Struct):
    ply: int


class Join(Struct):
    name: str


class Rematch(Struct):
    swap: bool | None = None


class ListSaves(Struct):
    skip: int


class Glance(Struct):
    game: str


def checked_name(text: str, default: str) -> str:
    name = " ".join(text.split())
    visible = name.translate(_JOINERS)
    if len(name) > limits.MAX_NAME_CHARACTERS or not visible.isprintable():
        raise InputError(f"a name may have up to {limits.MAX_NAME_CHARACTERS} printable characters")
    return name if visible.strip() else default

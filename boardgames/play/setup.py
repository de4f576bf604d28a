"""What is chosen before a game starts, by flags or in the menu."""

import random
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from boardgames.core.game import AnyGame
from boardgames.core.state import AnyState
from boardgames.play.player_spec import PlayerSpec
from boardgames.play.session import Session
from boardgames.play.storage.record import Seat
from boardgames.play.storage.saves import SaveFile

First = Literal["human", "ai", "random"]


@dataclass(frozen=True, kw_only=True)
class Setup:
    people: int = 1
    """How many of the two players are people."""
    first: First = "human"
    spec: PlayerSpec = field(default_factory=PlayerSpec)
    seed: int | None = None
    save_to: Path | None = None

    @classmethod
    def from_session(cls, session: Session) -> "Setup":
        """The choices that would give these players again."""
        specs = (player.spec for player in session.players.values())
        return cls(
            people=len(session.people),
            first="ai" if session.people == [1] else "human",
            spec=next(specs, PlayerSpec(compiled=session.compiled)),
        )

    def unsaved_session(
        self, game: AnyGame, start: AnyState | None = None, moves: Iterable[Any] = ()
    ) -> Session:
        session = Session(game, self._seats(), start, moves, self.seed)
        session.compiled = self.spec.compiled
        _ = session.players  # Bad AI settings must be refused before any file is touched.
        return session

    def begin(
        self, game: AnyGame, start: AnyState | None = None, moves: Iterable[Any] = ()
    ) -> Session:
        """A new game, which is saved from its first move on."""
        session = self.unsaved_session(game, start, moves)
        session.save_file = SaveFile.replacing(self.save_to) if self.save_to else SaveFile()
        if self.save_to or session.plies or session.is_set_up:
            session.save()
        return session

    def own_seat(self) -> int:
        """The seat of the person who set up the game. With no seed, each call tosses a coin."""
        if self.first == "random":
            return int(random.Random(self.seed).random() >= 0.5)
        return int(self.first == "ai")

    def _seats(self) -> tuple[Seat, Seat]:
        ai = Seat(f"AI, {self.spec.describe()}", self.spec.to_dict())
        if self.people != 1:
            seat = Seat("human") if self.people else ai
            return seat, seat
        return (ai, Seat("you")) if self.own_seat() else (Seat("you"), ai)

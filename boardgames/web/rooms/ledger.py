"""A game as it is stored. Nothing changes in memory before it has changed on disk."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Self

from boardgames.core.errors import InputError
from boardgames.play.record import GameRecord
from boardgames.play.saves import SaveFile
from boardgames.web.jobs import playing
from boardgames.web.rooms import shelf
from boardgames.web.rooms.seating import Seating
from boardgames.web.tokens import digest
from boardgames.web.visitor import Json
from boardgames.web.workers.rules import RulesPool
from boardgames.web.workers.worker import Job

_log = logging.getLogger(__name__)


class Ledger:
    def __init__(
        self, game_id: str, rules: RulesPool, file: SaveFile, record: GameRecord, seating: Seating
    ) -> None:
        self.id = game_id
        self.record = record
        self.seating = seating
        self.scene: Json = {}
        """The position, as `jobs.scene` describes it."""
        self._rules = rules
        self._file = file

    @classmethod
    async def open(cls, game_id: str, rules: RulesPool) -> Self:
        ledger = cls(game_id, rules, *await asyncio.to_thread(shelf.take, game_id))
        await ledger.apply(playing.settle, ledger.record)
        return ledger

    @property
    def stamp(self) -> str:
        """Names the present position. A request that bears another was meant for another."""
        return self._stamp_at(len(self.record.moves))

    def has_played(self, stamp: str, move: str) -> bool:
        """Whether this very move was made in the position of that stamp."""
        count = stamp.partition("-")[0]
        ply = int(count) if count.isascii() and count.isdigit() and len(count) < 10 else -1
        return self.record.moves[ply : ply + 1] == (move,) and stamp == self._stamp_at(ply)

    def changed_elsewhere(self) -> bool:
        return self._file.changed_elsewhere()

    async def apply(self, job: Callable[..., Json], record: GameRecord, *arguments: Any) -> None:
        """Stores what one of `jobs.playing` makes of the record."""
        result = await self._rules.run(Job(job, record, *arguments))
        made = GameRecord.from_dict(result["record"])
        # Which plugin files this server has loaded is no reason to write, nor to forget any.
        made = replace(made, plugin_files=record.plugin_files or made.plugin_files)
        if replace(made, plugin_files=self.record.plugin_files) != self.record:
            await self.store(made)
        self.scene = result["scene"]

    async def store(self, record: GameRecord) -> None:
        await _written(self._file.store, record)
        self.record = record

    async def reseat(self, **changes: Any) -> None:
        seating = replace(self.seating, **changes)
        await _written(seating.write, self.id)
        self.seating = seating

    def _stamp_at(self, ply: int) -> str:
        moves = " ".join(self.record.moves[:ply])
        return f"{ply}-{self.seating.takebacks}-{digest(moves)[:12]}"


async def _written(write: Callable[[Any], object], argument: object) -> None:
    try:
        await asyncio.to_thread(write, argument)
    except InputError as error:
        _log.warning("%s", error)  # a guest is not told the host's paths
        raise InputError(
            "that could not be saved, so it was not done; the server's terminal says why"
        ) from None

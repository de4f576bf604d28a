"""A journal: the file of proven bounds from which a killed solve resumes.

It is one line of JSON, followed by the binary records of `proof.tables` in the order of proof.
"""

import json
import logging
import time
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from boardgames.compiler.hashes.positions import process_local_part
from boardgames.compiler.primitives import digest
from boardgames.core.game import AnyGame, describe_game
from boardgames.core.options import option_values
from boardgames.core.state import AnyState, canonical_key
from boardgames.errors import InputError, quoted
from boardgames.files.reading import read_bytes
from boardgames.files.records import FileFormat, parse_json
from boardgames.files.writing import AppendFile
from boardgames.notation.migrations import is_version_2_position
from boardgames.solver.proof import bound_store
from boardgames.solver.proof.bound_store import RECORD_BYTES, ProvenBounds, as_bounds, costs
from boardgames.solver.proof.tables import RECORD_WORDS, key_hashes
from boardgames.solver.rules_fingerprint import RulesFingerprint

_log = logging.getLogger(__name__)

FORMAT = FileFormat("boardgames-journal", 2, "a journal of a solve")
MAX_RECORDS = 1 << 21
_MAX_BYTES = 2 * MAX_RECORDS * RECORD_BYTES
_WORD = np.dtype("<i8")
_INITIAL_MIN_COST = 8
_SYNC_SECONDS = 5


class _Header(msgspec.Struct):
    game: str
    options: dict[str, Any]
    position: str
    rules: str
    keys: int | None = None
    """A digest of sample positions' hashes, which may change under one stated `rules_version`."""


class Journal(AbstractContextManager["Journal"]):
    """A `BoundStore` in a file, which is locked against other solves. Use it as a context manager.

    Losing a record costs only time, so a full journal keeps its costliest half.
    """

    def __init__(self, path: Path, game: AnyGame, state: AnyState, rules: RulesFingerprint) -> None:
        """Refuses the journal of any other solve, and leaves it as it is."""
        keys = [canonical_key(sample) for sample in rules.samples.states]
        if cause := rules.why_unreliable or _why_not_portable([canonical_key(state), *keys]):
            raise InputError(f"cannot keep a journal: {cause}")
        self.min_cost = _INITIAL_MIN_COST
        self._path, self._game, self._state, self._rules = path, game, state, rules
        keys_digest = digest(0, tuple(map(key_hashes, keys)))
        self._header = _Header(
            game.name, option_values(game), game.format_position(state), rules.label, keys_digest
        )
        self._synced_at = time.monotonic()
        self._file = AppendFile(path, "solve")
        try:
            self._unloaded, is_intact = self._read()
            self._count = len(self._unloaded)
            if not is_intact:
                self._rewrite(self._unloaded)
        except BaseException:
            self._file.close()
            raise

    def __exit__(self, *exception: object) -> None:
        self._file.close()

    def load_new(self) -> ProvenBounds:
        unloaded, self._unloaded = self._unloaded, as_bounds()
        return unloaded

    def save(self, bounds: ProvenBounds) -> None:
        bounds = bounds[costs(bounds) >= self.min_cost]
        self._count += len(bounds)
        if self._count > MAX_RECORDS:
            bounds = np.concatenate([self._read()[0], bounds])
            self.min_cost = bound_store.cost_threshold(bounds, MAX_RECORDS // 2)
            self._rewrite(bounds[costs(bounds) >= self.min_cost])
            return
        if sync := time.monotonic() > self._synced_at + _SYNC_SECONDS:
            self._synced_at = time.monotonic()
        self._file.append(bounds.astype(_WORD).tobytes(), sync=sync)

    def _rewrite(self, bounds: ProvenBounds) -> None:
        header = json.dumps(FORMAT.header() | msgspec.structs.asdict(self._header))
        self._file.replace(f"{header}\n".encode() + bounds.astype(_WORD).tobytes())
        self._count = len(bounds)

    def _read(self) -> tuple[ProvenBounds, bool]:
        """Returns the undamaged records, and whether the file is whole and holds no others."""
        if not (data := read_bytes(self._path, _MAX_BYTES)):
            return as_bounds(), False
        first_line, newline, body = data.partition(b"\n")
        try:
            self._check_header(first_line)
        except InputError as error:
            raise InputError(
                f"{self._path}: {error}. It is left as it is; name another file"
            ) from None
        count, torn_bytes = divmod(len(body), RECORD_BYTES)
        words = np.frombuffer(body, _WORD, count * RECORD_WORDS)
        bounds = bound_store.intact(words.astype(np.int64).reshape(-1, RECORD_WORDS))
        if damaged := count - len(bounds):
            _log.warning(
                "%s has %s damaged records, to be proven again", self._path, f"{damaged:,}"
            )
        return bounds, bool(newline) and not (torn_bytes or damaged)

    def _check_header(self, line: bytes) -> None:
        """Raises an `InputError` unless the header is that of this very solve."""
        try:
            data = parse_json(line)
        except InputError:
            raise InputError(f"not {FORMAT.description}") from None
        stored, game = FORMAT.read(data, _Header), self._game
        if stored.game != game.name:
            raise InputError(f"it is a journal of {quoted(stored.game)}, not of {game.name}")
        if stored.options != self._header.options:
            options = quoted(", ".join(f"{key}={val}" for key, val in stored.options.items()), 100)
            raise InputError(f"it is a journal for {options}, not for {describe_game(game)}")
        is_same = stored.position == self._header.position
        if not (is_same or is_version_2_position(self._state, stored.position)):
            raise InputError(f"it is a journal of another position, {quoted(stored.position, 100)}")
        # Version 1 has the same records, but no `keys`, and a fingerprint that missed some edits.
        is_version_1 = FORMAT.check_header(data) == 1
        if cause := self._rules.mismatch(None if is_version_1 else stored.rules):
            raise InputError(cause)
        if not is_version_1 and stored.keys != self._header.keys:
            raise InputError(f"the keys of {game.name} have changed since it was written")


def _why_not_portable(keys: list[object]) -> str | None:
    """Returns the reason, if any, why another process would hash these keys differently."""
    if (cls := next(filter(None, map(process_local_part, keys)), None)) is None:
        return None
    return f"a position holds a {cls.__name__} whose data cannot be read; give the state a key()"

"""A file for each player that prints or forfeits, which a teacher can hand back."""

import logging
import re
from collections.abc import Iterable
from pathlib import Path

_log = logging.getLogger(__name__)

MAX_LOG_BYTES = 256 << 10
_FULL = b"\n[the log is full]\n"
_MAX_STEM = 50
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def logs_beside(match_file: Path) -> Path:
    return match_file.parent / f"{match_file.stem}-logs"


class PlayerLogs:
    """The folder is made with the first line. Trouble with it is a warning, and play goes on."""

    def __init__(self, folder: Path, names: Iterable[str]) -> None:
        self.folder = folder
        self.written = False
        self._broken = False
        self._stems: dict[str, str] = {}
        taken = set()
        for name in names:
            stem = re.sub(r"[^\w #@+,()-]", "_", name)[:_MAX_STEM]
            while stem.casefold() in taken:
                stem += "_"
            taken.add(stem.casefold())
            self._stems[name] = stem

    def write(self, name: str, heading: str, prints: str, verdict: str | None) -> None:
        if self._broken or not (prints or verdict):
            return
        text = "\n".join(filter(None, [f"== {heading}", prints.rstrip("\n"), verdict]))
        text = _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)
        data = f"{text}\n\n".encode(errors="replace")
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with (self.folder / f"{self._stems[name]}.log").open("ab") as file:
                if (room := MAX_LOG_BYTES - len(_FULL) - file.tell()) >= 0:
                    kept = data[:room].decode(errors="ignore").encode()
                    file.write(kept if kept == data else kept + _FULL)
            self.written = True
        except OSError as error:
            self._broken = True
            _log.warning("cannot keep players' logs in %s: %s", self.folder, error.strerror)

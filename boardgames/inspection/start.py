"""The start position of a game, which is the same for one seed even if `start` shuffles."""

import random
import sys
import threading
from typing import Protocol, TypeVar

_StateT_co = TypeVar("_StateT_co", covariant=True)

_lock = threading.RLock()


class _Startable(Protocol[_StateT_co]):
    def start(self) -> _StateT_co: ...


def start_position(game: _Startable[_StateT_co], seed: int = 0) -> _StateT_co:
    """Calls `start` with the global generators of Python and numpy seeded, and restores them."""
    with _lock:
        numpy_random = sys.modules.get("numpy.random")
        saved = random.getstate(), numpy_random and numpy_random.get_state()
        random.seed(seed)
        if numpy_random:
            numpy_random.seed(seed % (1 << 32))
        try:
            return game.start()
        finally:
            random.setstate(saved[0])
            if numpy_random:
                numpy_random.set_state(saved[1])

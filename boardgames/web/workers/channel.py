"""How a running job hears from the server, and tells it things."""

from collections.abc import Callable
from contextvars import ContextVar
from threading import Event
from typing import NamedTuple


class Channel(NamedTuple):
    report: Callable[[object], None]
    """Sends progress."""
    cancel: Event


current_channel: ContextVar[Channel] = ContextVar("channel")

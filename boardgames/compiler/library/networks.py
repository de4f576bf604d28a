"""The twin of `network.network_output`."""

from typing import Any

from boardgames.compiler import network
from boardgames.compiler.library.intrinsics import forward
from boardgames.compiler.library.registry import replaces


@replaces(network.network_output)
def network_output(memory: network.Outside, head: int, rows: Any, count: int) -> Any:
    return forward(network.words_of(memory), head, rows.store, count)

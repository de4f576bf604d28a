"""How the library says that it needs a generator's items in no order; see `infer.set_order`."""

from collections.abc import Iterator
from typing import Any

from boardgames.compiler.library.registry import one_for_each
from boardgames.compiler.primitives import outlined


@one_for_each
def in_any_order(generator: Any) -> Iterator[Any]:
    """The caller must take all the items, and its result must not depend on their order."""
    yield from generator


@outlined
def collected(generator: Any) -> Any:
    """This is never called. Its translation shows the generator's side effects and item type."""
    return list(in_any_order(generator))

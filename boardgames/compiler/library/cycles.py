"""The compiled version of `primitives.is_cyclic`, as for a piece that refers to its board."""

import collections
import enum
from typing import Any

from boardgames.compiler import intrinsics as op
from boardgames.compiler import primitives
from boardgames.compiler.library.registry import replaces
from boardgames.compiler.primitives import class_query, elements, outlined, precomputed, wrap
from boardgames.compiler.reflection import classes

_COLLECTIONS = (tuple, list, set, frozenset, collections.deque)


def _is_cyclic_constant(value: Any) -> bool:
    return not primitives.running_compiled() and primitives.is_cyclic(value)


@replaces(primitives.is_cyclic)
def is_cyclic(value: Any) -> bool:
    return _leads_to_cycle(value, 0, 0)


def _leads_to_cycle(value: Any, anchor: int, depth: int) -> bool:
    if not op.holds_instances(value) or isinstance(value, enum.Enum):
        return False
    if class_query(classes.is_game_or_evaluator, value):
        return False
    return precomputed(_is_cyclic_constant, value) or _search_parts(value, anchor, depth)


@outlined
def _search_parts(value: Any, anchor: int, depth: int) -> bool:
    """Brent's method, which needs no memory: a path that never ends comes back to its anchor."""
    if op.is_object(value):
        if (place := op.address(value)) == anchor:
            return True
        if depth & wrap(depth - 1) == 0:
            anchor = place
        # This hides the depth from inference, which would compile a function for each value.
        depth = wrap(wrap(depth + place) + 1 - place)
    if isinstance(value, dict):
        for key, item in value.items():
            if _leads_to_cycle(key, anchor, depth) or _leads_to_cycle(item, anchor, depth):
                return True
    elif isinstance(value, _COLLECTIONS):
        for item in elements(value):
            if _leads_to_cycle(item, anchor, depth):
                return True
    elif not class_query(classes.is_stdlib, value):
        for _, field in primitives.attributes(value):
            if _leads_to_cycle(field, anchor, depth):
                return True
    return False

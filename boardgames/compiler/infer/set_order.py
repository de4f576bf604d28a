"""Decides which loops over a set can see its order. Only those need a table like CPython's.

In `sorted(move for square in squares ...)`, or the same in `set` or `sum`, the order does not show,
provided that the expression has no side effects and that its items are plain. Inference assumes so,
and `revise` checks it once the types have settled. In `any` and `all` the order does show, as it
decides whether an item that raises is reached.
"""

from boardgames.compiler.infer import purity
from boardgames.compiler.infer import types as ty
from boardgames.compiler.infer.lattice import Lattice
from boardgames.compiler.infer.program import Specialisation
from boardgames.compiler.infer.semantics import ordering
from boardgames.compiler.library.any_order import collected
from boardgames.compiler.reflection.classes import defines

_ORDER_SHOWS = "?order_shows"


def order_shows(lattice: Lattice, collector: Specialisation) -> bool:
    """Whether `revise` has found so, for this specialisation of `collected`."""
    return lattice.has_flag(collector.sites[_ORDER_SHOWS], _ORDER_SHOWS)


def revise(lattice: Lattice, reached: list[Specialisation]) -> bool:
    """Takes back each assumption that has turned out wrong, and returns whether there was one."""
    wrong = [
        spec
        for spec in reached
        if spec.code.host is collected
        and not order_shows(lattice, spec)
        and (purity.has_side_effects(lattice, spec) or not _has_plain_items(lattice, spec))
    ]
    for spec in wrong:
        lattice.set_flag(spec.sites[_ORDER_SHOWS], _ORDER_SHOWS)
    return bool(wrong)


def _has_plain_items(lattice: Lattice, collector: Specialisation) -> bool:
    """Whether the items sort and add up to the same result, whichever comes first."""
    if not isinstance(items := collector.result.type, ty.Object):
        return False
    item = lattice.field_type(items.site, "store")
    parts = lattice.reachable_types([lattice.runtime_type(item)])
    is_uniform = not any(isinstance(part, ty.Union) for part in parts)
    if not (is_uniform and ordering.has_total_order(lattice, item)):
        return False
    return not isinstance(item, ty.Record) or lattice.query(defines, item.cls, "__radd__") is False

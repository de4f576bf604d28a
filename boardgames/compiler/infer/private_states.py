"""Gives each call of a recursive search its own copy of a state that the rules change.

Rules that play in place may try a move in `moves` and take it back. That stores pointers in an
object which is older than the search's call, so `optimise.arena` could never release its memory.
Whether they do is known once all types have settled. Until then the IR makes the copy on a branch.
"""

from boardgames.compiler.infer import types as ty
from boardgames.compiler.infer.lattice import Lattice
from boardgames.compiler.infer.program import Specialisation, reachable
from boardgames.compiler.lower.tree import Origin


def choose_copies(lattice: Lattice, state: ty.Type, reached: list[Specialisation]) -> None:
    searches = [search for search in reached if search.copy_fork is not None]
    is_needed = bool(searches) and _is_changed_outside_play(lattice, state, reached)
    for search in searches:
        assert search.copy_fork is not None
        search.copy_fork.keep_branch(is_needed)


def _is_changed_outside_play(
    lattice: Lattice, state: ty.Type, reached: list[Specialisation]
) -> bool:
    ours = [function for function in reached if function.code.origin is Origin.FRAMEWORK]
    callees = {callee for function in ours for callee in function.callees}
    rules = [x for x in callees if x.code.origin is Origin.USER and x.code.name != "play"]
    # A `moves` that is a generator is inlined into the search, so the search's changes count too.
    changed = {site.root for x in (*ours, *reachable(*rules)) for site in x.changed_sites}
    parts = lattice.reachable_types([state])
    return any(isinstance(part, ty.Object) and part.site.root in changed for part in parts)

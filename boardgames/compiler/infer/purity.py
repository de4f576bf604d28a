"""Decides which calls have no side effects, and so may be cut short or skipped.

A truth version (see `lower.early_exit`) skips the rest of a function, and a sampling version (see
`sampling`) skips iterations. Whether that code changes anything that its caller can see is known
once all types have settled. Until then the IR has both ways, after a branch.
"""

import collections

from boardgames.compiler.infer import types as ty
from boardgames.compiler.infer.lattice import Lattice
from boardgames.compiler.infer.program import Specialisation, reachable
from boardgames.compiler.library import syntax
from boardgames.compiler.lower import tree
from boardgames.compiler.reflection import classes
from boardgames.inspection import structure


def choose_branches(lattice: Lattice, reached: list[Specialisation]) -> None:
    for caller in reached:
        for fork, callee in caller.purity_forks:
            fork.keep_branch(not has_side_effects(lattice, callee))


def has_side_effects(lattice: Lattice, function: Specialisation) -> bool:
    """Whether it may change something that it was given. Constants cannot change."""
    callees = list(reachable(function))
    changed = {site.root for callee in callees for site in callee.changed_sites}
    fills_cache = any(callee.caches for callee in callees)
    for given in lattice.reachable_types([function.inputs.type]):
        if (
            isinstance(given, ty.Object)
            and given.cls is not frozenset
            and given.site.root in changed
        ):
            return True
        # A cache remembers what an object held, which shows if the object changes afterwards.
        if isinstance(given, ty.Object) and not classes.is_stdlib(given.cls):
            cached = set(lattice.query(structure.cached_names, given.cls))
            if fills_cache or cached & lattice.fields(given).keys():
                return True
        # These change when they are only called, looped over or read.
        is_closure = isinstance(given.cls, ty.Closure) and _assigns_shared_variables(given)
        if is_closure or _is_shared_generator(given) or given.cls is collections.defaultdict:
            return True
    return False


def _is_shared_generator(typ: ty.Type) -> bool:
    """Whether others may see it run. One that has not started has a single owner."""
    if not ty.is_unstarted(typ):
        return ty.is_generator(typ)
    return _assigns_shared_variables(typ)


def _assigns_shared_variables(typ: ty.Type) -> bool:
    shares_variables = any(isinstance(item, ty.Buffer) for item in typ.items)
    return shares_variables and _writes_variables(typ.cls.code)


def _writes_variables(code: tree.Code) -> bool:
    """Whether a function, or one inside it, may assign to a variable of an enclosing function."""
    return any(
        _writes_variables(node.code)
        if isinstance(node, tree.Closure)
        else isinstance(node, tree.Constant) and node.value is syntax.write_cell
        for node in tree.walk(code.body)
    )

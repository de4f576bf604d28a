"""What the rules may do with objects, which decides how much of one a position's hash needs.

Each answer errs towards the finer hash.
"""

import enum
from collections.abc import Iterator
from types import CodeType

from boardgames.compiler import bytecode
from boardgames.compiler.rule_graph import RuleGraph
from boardgames.compiler.source import nested_code
from boardgames.core.structure import cached_names


def tests_identity(graph: RuleGraph) -> bool:
    """Whether the rules use `id`, or `is` on anything but `None` and the members of enums."""
    enums = (it for it in _classes(graph) if issubclass(it, enum.Enum))
    members = {name for it in enums for name in it.__members__}
    return any(
        "id" in it.co_names or bytecode.identity_operands(it) - members for it in _code(graph)
    )


def fresh_classes(graph: RuleGraph) -> set[type]:
    """The classes whose instances only positions can hold."""
    has_store = any(isinstance(it, dict | list | set) and not it for it in graph.named)
    assigns_global = any(bytecode.has_operation(it, "STORE_GLOBAL") for it in _code(graph))
    if has_store or assigns_global or graph.doubts or graph.reads_any_name:
        return set()
    return set(_classes(graph)) - set(map(type, graph.objects)) - {object}


def overwriting_classes(graph: RuleGraph) -> set[type]:
    """The classes with a `cached_property` whose name the rules assign to, or hold as text."""
    caching = [it for it in _classes(graph) if cached_names(it)]
    names = set()
    for code in _code(graph) if caching else ():
        names |= bytecode.operands(code, "STORE_ATTR")
        names |= {it for it in code.co_consts if type(it) is str}
    return {it for it in caching if names.intersection(cached_names(it))}


def _classes(graph: RuleGraph) -> Iterator[type]:
    return (it for it in graph.objects if isinstance(it, type))


def _code(graph: RuleGraph) -> Iterator[CodeType]:
    return (code for it in graph.functions for code in nested_code(it.__code__))

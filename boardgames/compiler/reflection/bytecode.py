"""Reads what a function's bytecode refers to, with the same answers in every version of Python."""

import builtins
import contextlib
import dis
import functools
import itertools
import types
from collections.abc import Iterator

from boardgames.compiler.reflection.lazy_imports import resolved
from boardgames.compiler.reflection.source import nested_code

_FORMATTING = {code for name, code in dis.opmap.items() if name.startswith("FORMAT_")}


def has_operation(code: types.CodeType, name: str) -> bool:
    return dis.opmap[name] in code.co_code[::2]


@functools.lru_cache(4096)  # code is immutable, and equal only if its bytecode and names are
def operands(code: types.CodeType, *operations: str) -> frozenset[str]:
    """The names that these operations use, also in inner functions."""
    using = (part for part in nested_code(code) if any(has_operation(part, o) for o in operations))
    steps = (step for part in using for step in _instructions(part))
    return frozenset(step.argval for step in steps if step.opname in operations)


def code_within(member: object) -> list[types.CodeType]:
    """The code of a function or a property, with its inner functions. Other values have none."""
    function = getattr(member, "fget", member)
    code = getattr(getattr(function, "__wrapped__", function), "__code__", None)
    return list(nested_code(code)) if isinstance(code, types.CodeType) else []


def global_names(code: types.CodeType) -> frozenset[str]:
    return operands(code, "LOAD_GLOBAL", "LOAD_NAME")


def globals_of(function: types.FunctionType) -> dict[str, object]:
    known = vars(builtins) | function.__globals__
    used = {name: known[name] for name in global_names(function.__code__) if name in known}
    for name, value in used.items():
        with contextlib.suppress(Exception):  # the rules raise it again if they reach that name
            used[name] = resolved(value)
    return used


def imports(code: types.CodeType, function: types.FunctionType) -> Iterator[tuple[str, object]]:
    """The modules that import statements inside the function name."""
    steps = _instructions(code) if has_operation(code, "IMPORT_NAME") else []
    for level, from_list, step in zip(steps, steps[1:], steps[2:], strict=False):
        if step.opname == "IMPORT_NAME":
            with contextlib.suppress(Exception):  # the rules raise it again if they reach that line
                name, scope = step.argval, function.__globals__
                yield name, __import__(name, scope, None, from_list.argval, level.argval)


def inner_functions(code: types.CodeType) -> Iterator[types.CodeType]:
    """Skips comprehensions and annotations, which only some versions compile as functions."""
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType) and constant.co_name.endswith("comp>"):
            yield from inner_functions(constant)
        elif isinstance(constant, types.CodeType) and not constant.co_name.endswith("__"):
            yield constant


def text_constants(code: types.CodeType) -> set[str]:
    """Its string literals, with the names of keyword arguments and of patterns' attributes."""
    groups = (const if type(const) is tuple else [const] for const in code.co_consts)
    return {item for group in groups for item in group if type(item) is str}


def pattern_names(code: types.CodeType) -> set[str]:
    """The attributes that `case Knight(reach=3)` and its like may read."""
    has_pattern = has_operation(code, "MATCH_CLASS")
    return text_constants(code) | {"__match_args__"} if has_pattern else set()


def identity_operands(code: types.CodeType) -> set[str]:
    """The name of the right operand of each `is`, or "" if it has none. Literals are skipped."""
    steps = _instructions(code) if has_operation(code, "IS_OP") else []
    return {
        before.argval if before.opname in ("LOAD_ATTR", "LOAD_GLOBAL") else ""
        for before, step in itertools.pairwise(steps)
        if step.opname == "IS_OP" and before.opname not in ("LOAD_CONST", "LOAD_COMMON_CONSTANT")
    }


def formats_values(code: types.CodeType) -> bool:
    texts = (const for const in code.co_consts if isinstance(const, str))
    return not _FORMATTING.isdisjoint(code.co_code[::2]) or any(map(is_template, texts))


def is_template(text: str) -> bool:
    return "%s" in text or "%r" in text or "%(" in text


@functools.lru_cache(256)
def _instructions(code: types.CodeType) -> list[dis.Instruction]:
    return [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]

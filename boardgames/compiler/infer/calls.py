"""Calls: of functions, classes and anything else that Python can call."""

import dataclasses
import enum
import functools
import inspect
import math
import operator
import types
from collections.abc import Callable
from typing import Any

from boardgames.compiler import classes
from boardgames.compiler.classes import UNBOUND, Field
from boardgames.compiler.infer import attributes, integers, sequences
from boardgames.compiler.infer import kinds as k
from boardgames.compiler.infer.attributes import attribute_named, class_of
from boardgames.compiler.infer.builder import Builder, Spread
from boardgames.compiler.infer.kinds import Const, Record, Value, known
from boardgames.compiler.library import functions, records
from boardgames.compiler.library.registry import REPLACEMENTS, implementation
from boardgames.compiler.lower.tree import Code, Parameters
from boardgames.compiler.observations import class_member, is_compilers_own, result_of
from boardgames.compiler.obstacle import Obstacle

Keywords = dict[str, Value]
MEANINGS: dict[Any, Callable[..., Value]] = {}
"""The functions that the compiler writes instructions for. Each takes the builder first."""

_PURE = {abs, chr, divmod, float, format, int, len, max, min, ord, range, round, slice, str, sum}
_PURE |= {tuple, operator.getitem, math.comb, math.factorial, math.isqrt, math.sqrt, math.log}
_CACHED = type(functools.cache(len))
_ADVICE = {
    "random": "the rules must give the same answer each time",
    "print": "remove it, or run with --no-compile",
    "numpy": "use lists, or work it out beforehand in a constant",
    "re": "use find, count or `in`",
}


def call(b: Builder, callee: Value, arguments: list[Value], keywords: Keywords) -> Value:
    kind = callee.kind
    if isinstance(kind, Const):
        return _call_constant(b, kind.value, arguments, keywords)
    if isinstance(kind, k.Union):
        return b.split(callee, lambda member: call(b, member, arguments, keywords))
    if isinstance(kind, Record) and kind.cls is types.MethodType:
        return call(b, callee.item(0), [callee.item(1), *arguments], keywords)
    if isinstance(kind, Record) and isinstance(kind.cls, k.Closure):
        code, held = kind.cls.code, sequences.fields_of(b, callee)
        defaults = dict(zip(code.parameters.defaulted, held, strict=False))
        return _invoke(b, code, defaults, held[len(defaults) :], arguments, keywords)
    if kind is k.UNKNOWN:
        return callee
    return _call_object(b, callee, arguments, keywords)


def _call_object(b: Builder, callee: Value, arguments: list[Value], keywords: Keywords) -> Value:
    method = attributes.special_method(b, callee, "__call__")
    if method is None:
        b.fail(f"TypeError: {attributes.describe(callee.kind)} cannot be called")
    return call(b, method, [callee, *arguments], keywords)


def _call_constant(b: Builder, function: Any, arguments: list[Value], keywords: Keywords) -> Value:
    if inspect.ismethod(function) and function.__name__ != "_make":
        receiver = known(function.__self__)
        return _call_constant(b, function.__func__, [receiver, *arguments], keywords)
    own = is_compilers_own(function)
    if own or classes.is_foreign(function) or classes.is_foreign(type(function)):
        if arguments and arguments[0].kind is k.UNKNOWN:
            return k.ANYTHING
        name = function if type(function).__hash__ else None
        if name in _PURE and not keywords and (folded := _fold(b, function, arguments)):
            return folded
        if name in MEANINGS:
            if any(it.kind is k.UNKNOWN for it in arguments) and not own:
                return k.ANYTHING
            return _call_meaning(b, function, arguments, keywords)
        if name in REPLACEMENTS:
            function, own = REPLACEMENTS[name], True
    if inspect.isfunction(function) and (own or not _is_foreign_code(function)):
        code = b.program.code(function)
        positional = code.parameters.positional[::-1]
        given = dict(zip(positional, (function.__defaults__ or ())[::-1], strict=False))
        defaults = {name: known(it) for name, it in (given | (function.__kwdefaults__ or {})).items()}
        return _invoke(b, code, defaults, [], arguments, keywords)
    if isinstance(function, type) and not classes.is_foreign(function):
        return construct(b, function, arguments, keywords)
    if isinstance(function, _CACHED):
        return _call_cached(b, function, arguments, keywords)
    if not classes.is_foreign(type(function)):
        return _call_object(b, known(function), arguments, keywords)
    return _call_foreign(b, function, arguments, keywords)


def _is_foreign_code(function: types.FunctionType) -> bool:
    """`functools.wraps` makes a function's own `__module__` unreliable."""
    home = types.ModuleType(function.__globals__.get("__name__", "__main__"))
    return classes.is_foreign(home) or classes.is_generated(function)


def _call_foreign(b: Builder, function: Any, arguments: list[Value], keywords: Keywords) -> Value:
    name = getattr(function, "__name__", type(function).__name__)
    owner = getattr(function, "__self__", None)
    if isinstance(function, functools.partial):
        inner, first, named = (b.look(attribute_named, it, function) for it in ("func", "args", "keywords"))
        keywords = {key: known(it) for key, it in named.items()} | keywords
        return _call_constant(b, inner, [*map(known, first), *arguments], keywords)
    if isinstance(function, operator.itemgetter | operator.attrgetter):
        cls, wanted = b.look(_recipe, function)
        return call(b, b.apply(cls, *map(known, wanted)), arguments, keywords)
    if name == "_make" and isinstance(owner, type):
        return b.apply(records.from_items, known(owner), *arguments)
    if implementation(type(owner)):
        return call(b, attributes.attribute(b, known(owner), name), arguments, keywords)
    method = getattr(implementation(getattr(function, "__objclass__", object)), name, None)
    if inspect.isfunction(method) and arguments:

        def call_on(receiver: Value) -> Value:
            if not issubclass(class_of(receiver.kind), function.__objclass__):
                b.fail(f"TypeError: {function.__qualname__} of another class")
            receiver = attributes.receiver_for(b, known(method), receiver)
            return _call_constant(b, method, [receiver, *arguments[1:]], keywords)

        return b.split(arguments[0], call_on)
    if not callable(function):
        b.fail(f"TypeError: {type(function).__name__} cannot be called")
    home = classes.module_of(function) or classes.module_of(type(owner))
    advice = _ADVICE.get(name) or _ADVICE.get(home.partition(".")[0].strip("_"))
    advice = advice or "write it out with a loop, or work it out beforehand in a constant"
    raise Obstacle(f"{name}() cannot be compiled; {advice}")


def _recipe(getter: Any) -> Any:
    return getter.__reduce__()


def _call_meaning(b: Builder, function: Any, arguments: list[Value], keywords: Keywords) -> Value:
    meaning = MEANINGS[function]
    if keywords or (arguments and type(arguments[-1]) is Spread) or not b.in_library:
        try:
            _signature(meaning).bind(b, *arguments, **keywords)
            if arguments and type(arguments[-1]) is Spread:
                raise TypeError
        except TypeError:
            raise Obstacle(f"{function.__name__}() cannot be compiled with these arguments") from None
    return meaning(b, *arguments, **keywords)


_signature = functools.cache(inspect.signature)


def _is_inert(value: object) -> bool:
    """Whether it is immutable, and runs none of the author's code."""
    if type(value) is tuple:
        return all(map(_is_inert, value))
    if type(value) is range:
        return max(map(abs, classes.record_items(value))) < 1 << 20
    return type(value) in (int, bool, float, str, bytes, slice, types.NoneType)


def _fold(b: Builder, function: Any, arguments: list[Value]) -> Value | None:
    if not arguments or not all(k.is_known(it.kind) for it in arguments):
        return None
    key = (function, *(it.kind for it in arguments))
    if key not in b.program.folded:
        first, *others = values = [k.value_of(it.kind) for it in arguments]
        table = type(first) in (tuple, list, dict) or classes.is_array(type(first))
        picks = function is operator.getitem and table and type(values[-1]) is not slice
        result = UNBOUND
        if all(map(_is_inert, others)) and (picks or _is_inert(first)):
            result = attempt(function, values)
        b.program.folded[key] = result
    result = b.program.folded[key]
    return None if result is UNBOUND else known(result)


def attempt(function: Callable[..., Any], values: list[Any]) -> Any:
    try:
        return function(*values)
    except (ArithmeticError, LookupError, TypeError, ValueError):
        return UNBOUND


def _call_cached(b: Builder, cached: Any, arguments: list[Value], keywords: Keywords) -> Value:
    if not keywords and all(k.is_known(it.kind) for it in arguments):
        result = b.look(result_of, cached, *(k.value_of(it.kind) for it in arguments))
        if result is not UNBOUND:
            return known(result)
    function = known(b.look(attribute_named, "__wrapped__", cached))
    return call(b, known(functions.call_cached), [function, *arguments], keywords)


def spread_out(b: Builder, arguments: list[Value], counts: range, go: Callable[[list[Value]], Value]) -> Value:
    """Goes on with separate arguments, for each number of them that the callee takes."""
    *leading, items = arguments
    if not counts:
        b.fail("TypeError: the wrong number of arguments")
    more = range(counts[0] - len(leading))
    return b.choose(
        integers.compare(b, "eq", sequences.length(b, items), known(counts[0] - len(leading))),
        lambda: go([*leading, *(sequences.item_at(b, items, known(at)) for at in more)]),
        lambda: spread_out(b, arguments, counts[1:], go),
    )


def bind(b: Builder, wanted: Parameters, arguments: list[Value], keywords: Keywords) -> Keywords:
    """The values of the parameters, short of those left to their defaults."""
    given = dict(zip(wanted.positional, arguments, strict=False))
    extra = arguments[len(given) :]
    named = {*wanted.positional[wanted.positional_only :], *wanted.keyword_only}
    others = {name: it for name, it in keywords.items() if name not in named}
    given_twice = given.keys() & (keywords.keys() - others.keys())
    given |= {name: it for name, it in keywords.items() if name in named}
    absent = {*wanted.positional, *wanted.keyword_only} - {*given, *wanted.defaulted}
    if given_twice or absent or (extra and not wanted.rest) or (others and not wanted.keywords):
        raise TypeError
    if wanted.rest and extra and type(extra[-1]) is Spread:
        rest = Value(extra[-1].kind, extra[-1].parts)
        given[wanted.rest] = b.apply(operator.add, b.pack(tuple, extra[:-1]), rest) if extra[1:] else rest
    elif wanted.rest:
        given[wanted.rest] = b.pack(tuple, extra)
    if wanted.keywords:
        given[wanted.keywords] = b.pack(k.Keywords(tuple(others)), list(others.values()))
    return given


def _invoke(
    b: Builder,
    code: Code,
    defaults: Keywords,
    captured: list[Value],
    arguments: list[Value],
    keywords: Keywords,
) -> Value:
    wanted = code.parameters
    if arguments and type(arguments[-1]) is Spread and len(arguments) <= len(wanted.positional):
        if wanted.rest:
            *leading, items = arguments
            first, others = sequences.fields_of(b, b.apply(functions.peeled, Value(items.kind, items.parts)))
            arguments = [*leading, first, Spread(others.kind, others.parts)]
            return _invoke(b, code, defaults, captured, arguments, keywords)
        required = sum(it not in defaults and it not in keywords for it in wanted.positional)
        counts = range(max(required, len(arguments) - 1), len(wanted.positional) + 1)
        return spread_out(b, arguments, counts, lambda it: _invoke(b, code, defaults, captured, it, keywords))
    try:
        given = defaults | bind(b, wanted, arguments, keywords)
    except TypeError:
        if is_compilers_own(code.host):
            raise Obstacle(f"{code.name.strip('_')}() cannot be compiled with these arguments") from None
        b.fail(f"TypeError: the wrong arguments for {code.name}()")
    inputs = [*(given[name] for name in wanted.names), *captured]
    return k.record(k.Pending(code), inputs) if code.generator else b.run(code, inputs)


def construct(b: Builder, cls: Any, arguments: list[Value], keywords: Keywords) -> Value:
    if issubclass(cls, enum.Enum):
        return call(b, known(records.member_with_value), [known(cls), *arguments], keywords)
    creator, _ = b.look(class_member, cls, "__new__")
    if classes.is_named_tuple(cls) and "_fields" in vars(creator):
        return _with_fields(b, cls, arguments, keywords, lambda it: new_record(b, cls, it))
    if creator is not object or type(cls).__call__ is not type.__call__:
        inherits = f"a subclass of {creator.__name__}" if creator is not cls else "its own __new__"
        raise Obstacle(f"{cls.__name__} cannot be compiled, as {inherits}; use a plain class")
    _, initialiser = b.look(class_member, cls, "__init__")
    if classes.is_generated(initialiser):
        return _with_fields(b, cls, arguments, keywords, lambda it: _new_dataclass(b, cls, it))
    made = attributes.new_object(b, b.types.instance_kind(cls))
    _call_constant(b, initialiser, [made, *arguments], keywords)
    return made


def _with_fields(
    b: Builder,
    cls: type,
    arguments: list[Value],
    keywords: Keywords,
    go: Callable[[list[Value]], Value],
) -> Value:
    """Does what the generated constructor of a NamedTuple or dataclass does with its arguments."""
    fields: tuple[Field, ...] = b.look(classes.declared_fields, cls)
    taken = [it for it in fields if it.in_init]
    wanted = Parameters(
        positional=tuple(it.name for it in taken if not it.keyword_only),
        keyword_only=tuple(it.name for it in taken if it.keyword_only),
        defaulted=tuple(it.name for it in taken if not (it.default is it.factory is UNBOUND)),
    )
    if b.look(_has_init_variables, cls) is True:
        raise Obstacle(f"{cls.__name__} has an InitVar, which cannot be compiled; make it a field")
    if arguments and type(arguments[-1]) is Spread:
        counts = range(len(arguments) - 1, len(wanted.positional) + 1)
        return spread_out(b, arguments, counts, lambda it: _with_fields(b, cls, it, keywords, go))
    try:
        given = bind(b, wanted, arguments, keywords)
    except TypeError:
        b.fail(f"TypeError: the wrong arguments for {cls.__name__}()")

    def default(field: Field) -> Value:
        return known(field.default) if field.factory is UNBOUND else b.apply(field.factory)

    return go([given.get(it.name) or default(it) for it in fields])


def _has_init_variables(cls: type) -> bool:
    hints = [it.type for it in getattr(cls, "__dataclass_fields__", {}).values()]
    return any(isinstance(it, dataclasses.InitVar) or "InitVar" in str(it) for it in hints)


def new_record(b: Builder, cls: type, fields: list[Value]) -> Value:
    made = b.pack(cls, [*map(b.narrow, fields), known(0)])
    return b.convert(made, b.types.class_record(cls, made.kind))


def _new_dataclass(b: Builder, cls: type, fields: list[Value]) -> Value:
    if b.types.is_value_class(cls):
        made = new_record(b, cls, fields)
    else:
        made = attributes.new_object(b, b.types.instance_kind(cls))
        frozen = b.look(_is_frozen, cls)
        for field, value in zip(b.look(classes.declared_fields, cls), fields, strict=True):
            attributes.set_attribute(b, made, field.name, value, plainly=frozen)
    if attributes.special_method(b, made, "__post_init__"):
        attributes.call_special(b, made, "__post_init__")
    return made


def _is_frozen(cls: Any) -> bool:
    return bool(cls.__dataclass_params__.frozen)


def replace(b: Builder, original: Value, changes: Keywords) -> Value:
    """`_replace` and `dataclasses.replace`."""
    cls = class_of(original.kind)
    fields: tuple[Field, ...] = b.look(classes.declared_fields, cls)
    if not fields or changes.keys() - {it.name for it in fields if it.in_init}:
        b.fail(f"TypeError: {cls.__name__} has no such field to replace")
    if classes.is_named_tuple(cls):
        pairs = zip(fields, sequences.fields_of(b, original), strict=True)
        return new_record(b, cls, [changes.get(field.name, old) for field, old in pairs])
    kept = [it.name for it in fields if it.in_init and it.name not in changes]
    return construct(b, cls, [], {it: attributes.attribute(b, original, it) for it in kept} | changes)

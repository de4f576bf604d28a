"""Constructs instances of a user's classes, and translates the generated methods of dataclasses."""

import enum
import operator
from collections.abc import Callable
from typing import Any

from boardgames.compiler.errors import Obstacle
from boardgames.compiler.infer import types as ty
from boardgames.compiler.infer.lattice import ALLOCATED
from boardgames.compiler.infer.semantics import attributes, equality, sequences
from boardgames.compiler.infer.semantics.arguments import Keywords, bind, expand_spread
from boardgames.compiler.infer.ssa.builder import Builder, Spread, ends_in_spread
from boardgames.compiler.infer.types import Value, known
from boardgames.compiler.library.stdlib import records
from boardgames.compiler.lower.tree import Parameters
from boardgames.compiler.reflection import classes, queries
from boardgames.compiler.reflection.classes import UNBOUND, Field

_COMPARISONS = {f"__{op}__": getattr(operator, op) for op in ("eq", "lt", "le", "gt", "ge")}


def construct(b: Builder, cls: Any, arguments: list[Value], keywords: Keywords) -> Value:
    if b.query(queries.metaclass_defines, cls, "__call__"):
        raise Obstacle(f"{cls.__name__}'s metaclass has a __call__; use a function to make it")
    if issubclass(cls, enum.Enum):
        return b.call(known(records.member_with_value), [known(cls), *arguments], keywords)
    if b.defines(cls, "__del__"):
        raise Obstacle(f"{cls.__name__} cannot be compiled, as it has a __del__; remove that")
    creator, _ = b.query(queries.class_member, cls, "__new__")
    holder, initialiser = b.query(queries.class_member, cls, "__init__")
    if classes.is_named_tuple(cls) and "_fields" in vars(creator):
        fields = b.query(classes.declared_fields, cls)
        new = _bind_fields(b, cls, fields, arguments, keywords, lambda args: _record(b, cls, args))
        if holder is object:
            return new
    elif classes.is_named_tuple(cls) and holder is object:
        own_new = b.query(queries.get_attribute, "__new__", cls)
        return b.call(known(own_new), [known(cls), *arguments], keywords)
    elif creator is not object:
        inherits = f"a subclass of {creator.__name__}" if creator is not cls else "its own __new__"
        raise Obstacle(f"{cls.__name__} cannot be compiled, as {inherits}; use a plain class")
    elif b.query(queries.is_abstract, cls):
        b.deopt(f"TypeError: {cls.__name__} is abstract")
    elif b.lattice.is_value_class(cls):
        return _initialise(b, cls, initialiser, None, arguments, keywords)
    else:
        new = attributes.new_object(b, b.lattice.instance_type(cls))
    method = attributes.special_method(b, new, "__init__") or known(initialiser)
    result = b.call(method, [new, *arguments], keywords)
    if result.type is not ty.UNKNOWN:
        b.require(b.is_type(result, ty.NONE.type), TypeError, "__init__ must return None")
    return new


def new_tuple(b: Builder, function: Any, arguments: list[Value], keywords: Keywords) -> Value:
    """Translates the `__new__` that `namedtuple` generated, which a subclass's own one calls."""
    cls = arguments[0].constant if arguments and ty.is_known(arguments[0].type) else None
    if not isinstance(cls, type) or b.query(queries.generated_new, cls) is not function:
        raise Obstacle("this __new__ cannot be compiled; call the class")
    fields = b.query(classes.declared_fields, cls)
    return _bind_fields(b, cls, fields, arguments[1:], keywords, lambda args: _record(b, cls, args))


def call_generated(b: Builder, method: Any, arguments: list[Value], keywords: Keywords) -> Value:
    """Translates a call of a method that `dataclasses` generated, which has no source."""
    name = method.__name__
    if name == "__setattr__":
        b.deopt("a frozen dataclass is changed")
    supported = name in _COMPARISONS or name in ("__hash__", "__init__")
    if not supported or not arguments or type(arguments[0]) is Spread:
        raise Obstacle(f"a dataclass's {name} cannot be compiled; write it out")
    first, *others = arguments

    def call_on(instance: Value) -> Value:
        if instance.type is ty.UNKNOWN:
            return instance
        if name == "__init__":
            _initialise(b, instance.cls, method, instance, others, keywords)
            return ty.NONE
        names = known(b.query(classes.fields_read, method))
        if name == "__hash__":
            return b.call(known(records.hash_fields), [names, instance, *others], keywords)
        test = known(_COMPARISONS[name])
        return b.call(known(records.compare_fields), [test, names, instance, *others], keywords)

    return b.dispatch(first, call_on)


def _initialise(
    b: Builder, cls: type, method: Any, obj: Value | None, arguments: list[Value], named: Keywords
) -> Value:
    """Runs a generated `__init__` on `obj`. If that is None, it builds a record instead."""
    recipe = b.query(queries.initialiser, cls, method)
    if recipe is UNBOUND:
        raise Obstacle(f"this __init__ is not of a base of {cls.__name__}; inherit from its class")

    def assign(values: Keywords) -> Value:
        instance = obj or _record(b, cls, values)
        for name in recipe.assigned if obj else ():
            attributes.set_attribute(b, instance, name, values[name], direct=recipe.frozen)
        if recipe.calls_post_init:
            passed = [values[f.name] for f in recipe.fields if not f.stored]
            b.call(attributes.attribute(b, instance, "__post_init__"), passed, {})
        return instance

    return _bind_fields(b, cls, recipe.fields, arguments, named, assign)


def _bind_fields(
    b: Builder,
    cls: type,
    fields: tuple[Field, ...],
    arguments: list[Value],
    keywords: Keywords,
    then: Callable[[Keywords], Value],
) -> Value:
    """Binds arguments as a generated constructor does, and passes every field's value to `then`."""
    in_init = [f for f in fields if f.in_init]
    signature = Parameters(
        positional=tuple(f.name for f in in_init if not f.keyword_only),
        keyword_only=tuple(f.name for f in in_init if f.keyword_only),
        defaulted=tuple(f.name for f in in_init if not (f.default is f.factory is UNBOUND)),
    )
    if ends_in_spread(arguments):
        counts = range(len(arguments) - 1, len(signature.positional) + 1)
        return expand_spread(
            b, arguments, counts, lambda args: _bind_fields(b, cls, fields, args, keywords, then)
        )
    try:
        bound = bind(b, signature, arguments, keywords)
    except TypeError:
        b.deopt(f"TypeError: the wrong arguments for {cls.__name__}()")

    def default(field: Field) -> Value:
        return known(field.default) if field.factory is UNBOUND else b.apply(field.factory)

    return then({f.name: bound.get(f.name) or default(f) for f in fields})


def _record(b: Builder, cls: type, values: Keywords) -> Value:
    return new_record(b, cls, [values[f.name] for f in b.query(classes.declared_fields, cls)])


def new_record(b: Builder, cls: type, fields: list[Value]) -> Value:
    b.lattice.set_flag(b.lattice.instance_type(cls).site, ALLOCATED)
    record = b.pack(cls, [*map(b.narrow_items, fields), known(0)])
    if _is_like_a_tuple(b, record.type):
        return record
    return b.convert(record, b.lattice.class_record(cls, record.type))


def _is_like_a_tuple(b: Builder, typ: ty.Type) -> bool:
    """Whether a record, such as a square or a move, may keep the narrow ranges of its own fields.

    In the one type of its class, a square made only to be looked up would widen all the others.
    """
    is_state = typ.cls in map(ty.class_of, ty.members(b.program.state.type))
    parts = list(b.lattice.reachable_types(typ.items))
    constants = [part for part in parts if isinstance(part, ty.Const)]
    is_flat = not typ.has_pointer and all(part.cls is not typ.cls for part in parts)
    is_flat = is_flat and all(equality.is_bitwise(b.lattice, constant) for constant in constants)
    return is_flat and not is_state and not b.lattice.bitboard_positions(typ.cls)


def replace(b: Builder, original: Value, /, **changes: Value) -> Value:
    """Translates `_replace` and `dataclasses.replace`."""
    cls = original.cls
    fields: tuple[Field, ...] = b.query(classes.constructor_fields, cls)
    if not fields or changes.keys() - {f.name for f in fields if f.in_init}:
        b.deopt(f"TypeError: {cls.__name__} has no such field to replace")
    if classes.is_named_tuple(cls):
        iterates_itself = b.defines(cls, "__iter__", "__len__")
        if iterates_itself or not b.query(queries.has_default_make, cls):
            advice = "which has its own __iter__, __len__ or _make; call the class"
            raise Obstacle(f"_replace cannot be compiled for {cls.__name__}, {advice}")
        pairs = zip(fields, sequences.fields_of(b, original), strict=True)
        return new_record(b, cls, [changes.get(field.name, old) for field, old in pairs])
    if any(not f.stored and f.default is UNBOUND and f.name not in changes for f in fields):
        b.deopt("replace() must be given each InitVar")
    unchanged = [f.name for f in fields if f.in_init and f.name not in changes]
    values = {name: attributes.attribute(b, original, name) for name in unchanged}
    return construct(b, cls, [], values | changes)


def possible_fields(b: Builder, record: Value, name_type: ty.Type) -> list[str]:
    """The fields of a record that a name of this type, chosen at run time, may refer to."""
    names = [f.name for f in b.query(classes.declared_fields, record.cls)]
    if not names:
        raise Obstacle("an attribute's name must be known while compiling; write it out")
    any_string = any(isinstance(typ, ty.Seq) for typ in ty.members(name_type))
    return [name for name in names if any_string or len(name) == 1 or name in b.lattice.symbols]


def replace_from_dict(
    b: Builder, original: Value, changes: Value, named: dict[str, Value]
) -> Value:
    """Translates `replace(original, name=..., **changes)`, whose keys are chosen at run time."""
    keys = b.lattice.field_type(changes.site, "key_store")
    names = [name for name in possible_fields(b, original, keys) if name not in named]
    b.apply(records.require_keys_among, changes, b.pack(tuple, list(map(known, names))))
    get = attributes.attribute(b, changes, "get")
    old = {name: attributes.attribute(b, original, name) for name in names}
    new = {name: b.call(get, [known(name), old[name]], {}) for name in names}
    return replace(b, original, **named, **new)

"""Making instances of an author's classes."""

import enum
from collections.abc import Callable
from typing import Any

from boardgames.compiler import classes, questions
from boardgames.compiler.classes import UNBOUND, Field
from boardgames.compiler.infer import attributes, sequences
from boardgames.compiler.infer import kinds as k
from boardgames.compiler.infer.arguments import Keywords, bind, spread_out
from boardgames.compiler.infer.attributes import class_of
from boardgames.compiler.infer.builder import Builder, Spread
from boardgames.compiler.infer.kinds import Value, known
from boardgames.compiler.library import records
from boardgames.compiler.lower.tree import Parameters
from boardgames.compiler.obstacle import Obstacle


def construct(b: Builder, cls: Any, arguments: list[Value], keywords: Keywords) -> Value:
    if issubclass(cls, enum.Enum):
        return b.call(known(records.member_with_value), [known(cls), *arguments], keywords)
    creator, _ = b.look(questions.class_member, cls, "__new__")
    if classes.is_named_tuple(cls) and "_fields" in vars(creator):
        return _with_fields(b, cls, arguments, keywords, lambda it: new_record(b, cls, it))
    if creator is not object or type(cls).__call__ is not type.__call__:
        inherits = f"a subclass of {creator.__name__}" if creator is not cls else "its own __new__"
        raise Obstacle(f"{cls.__name__} cannot be compiled, as {inherits}; use a plain class")
    _, initialiser = b.look(questions.class_member, cls, "__init__")
    if classes.is_generated(initialiser):
        return _with_fields(b, cls, arguments, keywords, lambda it: _new_dataclass(b, cls, it))
    made = attributes.new_object(b, b.types.instance_kind(cls))
    b.call(known(initialiser), [made, *arguments], keywords)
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
    if b.look(questions.has_init_variables, cls) is True:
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


def new_record(b: Builder, cls: type, fields: list[Value]) -> Value:
    made = b.pack(cls, [*map(b.narrow, fields), known(0)])
    return b.convert(made, b.types.class_record(cls, made.kind))


def _new_dataclass(b: Builder, cls: type, fields: list[Value]) -> Value:
    if b.types.is_value_class(cls):
        made = new_record(b, cls, fields)
    else:
        made = attributes.new_object(b, b.types.instance_kind(cls))
        frozen = b.look(questions.is_frozen_dataclass, cls)
        for field, value in zip(b.look(classes.declared_fields, cls), fields, strict=True):
            attributes.set_attribute(b, made, field.name, value, plainly=frozen)
    if attributes.special_method(b, made, "__post_init__"):
        attributes.call_special(b, made, "__post_init__")
    return made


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
    return construct(
        b, cls, [], {it: attributes.attribute(b, original, it) for it in kept} | changes
    )


def fields_in_text(b: Builder, record: Value, text: k.Kind) -> list[str]:
    """The fields that a name which is chosen at run time may stand for."""
    names = [it.name for it in b.look(classes.declared_fields, class_of(record.kind))]
    if not names:
        raise Obstacle("an attribute's name must be known while compiling; write it out")
    built = k.TEXT in k.members(text)
    return [it for it in names if built or len(it) == 1 or it in b.types.symbols]


def replace_from_dict(b: Builder, original: Value, changes: Value) -> Value:
    """`replace(original, **changes)`, where the keys are chosen at run time."""
    keys = b.types.read(b.types.cell(changes.kind.site, "key_store"))  # type: ignore[attr-defined]
    names = fields_in_text(b, original, keys)
    b.apply(records.require_keys_among, changes, b.pack(tuple, list(map(known, names))))
    get = attributes.attribute(b, changes, "get")
    olds = {it: attributes.attribute(b, original, it) for it in names}
    return replace(b, original, {it: b.call(get, [known(it), olds[it]], {}) for it in names})

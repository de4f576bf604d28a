"""Primitive operations that ask about classes, attributes and types. Most fold to constants."""

import dataclasses
import enum
import functools
import typing
from collections.abc import Callable, Iterator

from boardgames.compiler import intrinsics as op
from boardgames.compiler import primitives
from boardgames.compiler.errors import Obstacle
from boardgames.compiler.infer import types as ty
from boardgames.compiler.infer.primitive_ops.registry import known_value, primitive
from boardgames.compiler.infer.semantics import attributes, construction, equality, keys, ordering
from boardgames.compiler.infer.semantics import sequences as seq
from boardgames.compiler.infer.ssa.builder import Builder
from boardgames.compiler.infer.types import Const, Object, Type, Value, class_of, known
from boardgames.compiler.library.stdlib import records
from boardgames.compiler.reflection import classes, queries
from boardgames.compiler.reflection.classes import UNBOUND

_UNTESTABLE = "isinstance cannot be compiled for this class; test an attribute"
_ITERATOR_CLASS = "the class of an iterator is not known in compiled code; test for Iterator"


def classes_in(b: Builder, value: Value) -> tuple[type, ...]:
    """The classes that a second argument of `isinstance` names."""
    if seq.is_fixed(value.type):
        return tuple(cls for item in seq.fields_of(b, value) for cls in classes_in(b, item))
    cls_or_union = known_value(value, "a class")
    if cls_or_union is None or isinstance(cls_or_union, type):
        return (type(None) if cls_or_union is None else cls_or_union,)
    if not (options := typing.get_args(cls_or_union)):
        b.deopt("TypeError: this is not a class")
    return tuple(cls for option in options for cls in classes_in(b, known(option)))


@primitive(isinstance)
def _isinstance(b: Builder, value: Value, wanted: Value) -> Value:
    def against(member: Value) -> Value:
        bases = classes_in(b, member)
        for base in bases:
            if b.query(queries.metaclass_defines, base, "__instancecheck__", "__subclasscheck__"):
                raise Obstacle(_UNTESTABLE)
            if type(base) is not type and b.query(queries.protocol_methods, base):
                b.dispatch(value, functools.partial(_require_class_decides, b, base))

        def answer(typ: Type) -> bool:
            cls = class_of(typ)
            if any(type(base) is not type for base in bases) or issubclass(cls, bases):
                is_subclass = b.query(queries.is_subclass, cls, *bases)
                if is_subclass is UNBOUND:
                    raise Obstacle(_UNTESTABLE)
                if is_subclass:
                    return True
            if cls is Iterator and any(issubclass(base, Iterator) for base in bases):
                raise Obstacle(_ITERATOR_CLASS)
            return False

        return b.test_type(value, answer)

    return b.dispatch(wanted, against)


def _require_class_decides(b: Builder, protocol: type, value: Value) -> Value:
    """Refuses a `Protocol` that an instance may satisfy although its class does not."""
    if value.type is ty.UNKNOWN or b.query(queries.is_subclass, value.cls, protocol):
        return ty.NONE
    names = b.query(queries.protocol_methods, protocol)
    if all(_hasattr(b, value, known(name)).type is not ty.FALSE.type for name in names):
        raise Obstacle(_UNTESTABLE)
    return ty.NONE


@primitive(issubclass, dispatch=2)
def _issubclass(b: Builder, cls: Value, wanted: Value) -> Value:
    answer = b.query(queries.is_subclass, known_value(cls, "a class"), *classes_in(b, wanted))
    return b.deopt("TypeError: this is not a class") if answer is UNBOUND else known(answer)


@primitive(type, dispatch=1)
def _type(b: Builder, value: Value) -> Value:
    if value.cls is Iterator and not b.in_library:
        raise Obstacle(_ITERATOR_CLASS)
    return known(value.cls)


@primitive(callable, dispatch=1)
def _callable(b: Builder, value: Value) -> Value:
    return known(b.query(queries.is_subclass, value.cls, Callable))


@primitive(getattr)
def _getattr(b: Builder, owner: Value, name: Value, default: Value | None = None) -> Value:
    missing = None if default is None else lambda: default
    if ty.is_known(name.type):
        return attributes.attribute(b, owner, name.constant, missing)

    def among(member: Value, names: list[str]) -> Value:
        if not names:
            b.deopt("getattr() of a name that is no declared field")
        return b.if_else(
            equality.same(b, name, known(names[0])),
            lambda: attributes.attribute(b, member, names[0], missing),
            lambda: among(member, names[1:]),
        )

    fields = functools.partial(construction.possible_fields, b, name_type=name.type)
    return b.dispatch(owner, lambda obj: among(obj, fields(obj)))


@primitive(hasattr, dispatch=1)
def _hasattr(b: Builder, owner: Value, name: Value) -> Value:
    cls, attribute = owner.cls, known_value(name, "an attribute's name")
    if classes.is_stdlib(cls) and not isinstance(owner.type, Const):
        return known(hasattr(cls, attribute))
    value = attributes.attribute(b, owner, attribute, lambda: ty.UNBOUND_VALUE)
    return b.test_type(value, lambda typ: typ is not ty.UNBOUND_TYPE)


@primitive(setattr, dispatch=1)
def _setattr(b: Builder, owner: Value, name: Value, value: Value) -> Value:
    return attributes.set_attribute(b, owner, known_value(name, "an attribute's name"), value)


@primitive(object.__setattr__, dispatch=1)
def _object_setattr(b: Builder, owner: Value, name: Value, value: Value) -> Value:
    return attributes.set_attribute(b, owner, known_value(name, "an attribute's name"), value, True)


@primitive(dataclasses.replace, dispatch=1)
def _replace_in_dataclass(b: Builder, original: Value, /, **changes: Value) -> Value:
    if classes.is_named_tuple(original.cls):
        b.deopt("TypeError: replace() of a NamedTuple")
    return construction.replace(b, original, **changes)


@primitive(op.new_record, dispatch=2)
def _new_record(b: Builder, cls: Value, items: Value) -> Value:
    """Makes a record of a user's class from a tuple of its fields, without its constructor."""
    count = len(b.query(classes.declared_fields, cls.constant))
    fields = [seq.item_at(b, items, known(i)) for i in range(count)]
    return construction.new_record(b, cls.constant, fields)


@primitive(primitives.class_query, dispatch=2)
def _class_query(b: Builder, query: Value, value: Value, *more: Value) -> Value:
    constants = (argument.constant for argument in more)
    return known(b.query(query.constant, value.cls, *constants))


@primitive(primitives.precomputed, dispatch=2)
def _precomputed(b: Builder, function: Value, value: Value) -> Value:
    if isinstance(value.type, Const | ty.OneOf):
        result = attributes.table_lookup(b, value, queries.result_of, function.constant)
        return attributes.bound_or(b, result, lambda: b.deopt("this raises an exception"))
    return b.call(function, [value], {})


@primitive(op.constant_call, dispatch=3)
def _constant_call(b: Builder, function: Value, one: Value, other: Value) -> Value:
    return known(b.query(queries.result_of, function.constant, one.constant, other.constant))


primitive(records.named_tuple_replace, dispatch=1)(construction.replace)
primitive(op.is_known)(lambda b, value: known(ty.is_known(value.type)))
primitive(op.is_fixed)(lambda b, value: b.test_type(value, seq.is_fixed))
primitive(op.is_character)(lambda b, value: b.test_type(value, ty.is_character))
primitive(op.holds_memory)(lambda b, value: b.test_type(value, lambda typ: typ.has_pointer))


@primitive(op.is_exactly)
def _is_exactly(b: Builder, value: Value, *wanted: Value) -> Value:
    options = [cls.constant for cls in wanted]
    return b.test_type(value, lambda typ: any(class_of(typ) is cls for cls in options))


@primitive(op.may_be_none)
def _may_be_none(b: Builder, value: Value) -> Value:
    return known(ty.NONE.type in ty.members(value.type))


@primitive(op.is_immutable)
def _is_immutable(b: Builder, value: Value) -> Value:
    """Whether nothing inside the value has an identity that matters. Constants do not count."""
    return b.test_type(value, lambda typ: _is_immutable_type(b, typ))


@primitive(primitives.gives_immutable)
def _gives_immutable(b: Builder, function: Value, *arguments: Value) -> Value:
    result = b.result_type(b.program.code(function.constant), list(arguments))
    return known(_is_immutable_type(b, result))


def _is_immutable_type(b: Builder, typ: Type) -> bool:
    return not any(map(_can_change, list(b.lattice.reachable_types([typ]))))


def _can_change(typ: Type) -> bool:
    if isinstance(typ, Object):
        return typ.cls is not frozenset
    shares_variables = any(isinstance(item, ty.Buffer) for item in typ.items)
    return shares_variables or ty.is_generator(typ)


@primitive(op.is_plain_data)
def _is_plain_data(b: Builder, value: Value) -> Value:
    def is_plain(typ: Type) -> bool:
        is_sequence = typ.cls in (tuple, str) and all(map(is_plain, typ.items))
        return is_sequence or equality.is_bitwise(b.lattice, typ)

    return known(is_plain(value.type))


@primitive(op.holds_instances)
def _holds_instances(b: Builder, value: Value) -> Value:
    """Whether the value holds instances of a user's classes, other than enum members."""
    held = map(class_of, keys.held_by(b, value.type))
    return known(any(not classes.is_stdlib(cls) and not issubclass(cls, enum.Enum) for cls in held))


def _classes_held(b: Builder, items: Value) -> set[type]:
    inner = b.lattice.runtime_type(items.type).items
    return {class_of(member) for item in inner for member in ty.members(item)}


@primitive(op.holds_only, dispatch=1)
def _holds_only(b: Builder, items: Value, *wanted: Value) -> Value:
    return known(_classes_held(b, items) <= {cls.constant for cls in wanted})


@primitive(op.holds_numbers, dispatch=1)
def _holds_numbers(b: Builder, items: Value) -> Value:
    held = _classes_held(b, items)
    return known(all(issubclass(cls, int | float) or classes.is_numpy_scalar(cls) for cls in held))


@primitive(op.is_in_order)
def _is_in_order(b: Builder, *values: Value) -> Value:
    types = [seq.item_type(b, x) if isinstance(x.type, ty.Buffer) else x.type for x in values]
    if not all(ordering.is_in_order(b.lattice, typ) for typ in types):
        return ty.FALSE
    return known(ordering.is_in_order(b.lattice, b.lattice.join_all(types)))


@primitive(op.has_total_order)
def _has_total_order(b: Builder, buffer: Value) -> Value:
    return known(ordering.has_total_order(b.lattice, seq.item_type(b, buffer)))


@primitive(op.is_lexicographic)
def _is_lexicographic(b: Builder, buffer: Value) -> Value:
    return known(ordering.is_lexicographic(b.lattice, seq.item_type(b, buffer)))

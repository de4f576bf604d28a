"""Attributes and methods, found as Python finds them."""

import collections.abc
import ctypes
import enum
import functools
import inspect
import types
from collections.abc import Callable, Iterator
from typing import Any

from boardgames.compiler import classes, ir, questions
from boardgames.compiler.classes import UNBOUND
from boardgames.compiler.infer import integers, sequences
from boardgames.compiler.infer import kinds as k
from boardgames.compiler.infer.builder import Builder
from boardgames.compiler.infer.kinds import Const, Kind, Object, OneOf, Record, Value, known
from boardgames.compiler.infer.lattice import CONSTANT, FROZEN, MADE
from boardgames.compiler.library import numbers, records, strings, tuples
from boardgames.compiler.library.registry import implementation, implemented_fields
from boardgames.compiler.obstacle import Obstacle

UNCHANGEABLE = (
    "a constant, a state or a cached result is changed here; change a copy, and for a memo "
    "use functools.cache"
)
_ADVICE = {(str, "format"): "use an f-string", (str, "__mod__"): "use an f-string"}


def class_of(kind: Kind) -> Any:
    """All iterators count as one class."""
    if isinstance(kind, Const):
        return type(kind.value)
    if isinstance(kind, k.Frame) or k.is_pending(kind):
        return collections.abc.Iterator
    cls = int if isinstance(kind, k.Int) else getattr(kind, "cls", None)
    if isinstance(cls, k.Closure | k.Keywords):
        return types.FunctionType if isinstance(cls, k.Closure) else dict
    return cls or object


def describe(kind: Kind) -> str:
    return "None" if kind is k.NONE.kind else str(class_of(kind).__name__)


def table_lookup(b: Builder, choice: Value, question: Callable[..., Any], *about: Any) -> Value:
    """`question(*about, instance)` for a constant, or from a table for each that it may be."""
    kind = choice.kind
    if isinstance(kind, Const):
        return known(b.look(question, *about, kind.value))
    assert isinstance(kind, OneOf)
    instances = b.types.instances(kind.cls)
    key = (question, about, kind.cls, len(instances))
    if key not in b.program.folded:
        b.program.folded[key] = tuple(b.look(question, *about, it) for it in instances)
    return sequences.item_at(b, known(b.program.folded[key]), Value(k.LENGTH, choice.parts))


def bound(b: Builder, value: Value, missing: Callable[[], Value]) -> Value:
    """The value, or `missing()` where it turns out to be UNBOUND."""
    if Const(UNBOUND) not in k.members(value.kind):
        return value
    unbound = b.has_tag(value, lambda it: it is Const(UNBOUND))
    tags = frozenset(getattr(value.kind, "tags", ())) - {0}
    return b.choose(unbound, missing, lambda: b.restrict(value, tags))


def underlying(b: Builder, value: Value) -> Value:
    """The int or text that an IntEnum's or StrEnum's member is, or the number in a numpy one."""
    cls = class_of(value.kind)
    if issubclass(cls, enum.Enum) and issubclass(cls, int | str | float):
        return table_lookup(b, value, questions.attribute_named, "_value_")
    return b.at_run_time(value).item(0) if classes.is_numpy_scalar(cls) else value


def special_method(b: Builder, receiver: Value, name: str, after: Any = None) -> Value | None:
    """What the receiver's class holds under this name, as a function that takes the receiver.

    None if there is nothing, or only what `object` does. `after` is the class that `super` skips.
    """
    cls = class_of(receiver.kind)
    found = (
        b.look(questions.class_member, cls, name)
        if after is None
        else b.look(questions.inherited_member, cls, after, name)
    )
    if found is UNBOUND or found[0] is object or found[1] is None:
        return None
    owner, member = found
    if classes.is_generated(member) or (
        classes.is_named_tuple(owner) and name in records.OF_TUPLES
    ):
        owner, member = type(None), records.GENERATED.get(name)
    elif classes.is_foreign(owner):
        # A subclass of list, say, is not held as a list is.
        held_alike = (
            cls is owner or classes.is_foreign(cls) or issubclass(cls, tuple | enum.Enum | type)
        )
        standing_in = [getattr(implementation(it), name, None) for it in (cls, *owner.__mro__)]
        member = next(filter(inspect.isfunction, standing_in), None) if held_alike else None
    if member is None:
        advice = _ADVICE.get((cls, name), "write it out with what docs/subset.md lists")
        raise Obstacle(f"{cls.__name__}.{name} cannot be compiled; {advice}")
    return known(member)


def call_special(b: Builder, receiver: Value, name: str, *arguments: Value) -> Value:
    def call(member: Value) -> Value:
        if member.kind is k.UNKNOWN:
            return member
        method = special_method(b, member, name)
        if method is None:
            b.fail(f"TypeError: {describe(member.kind)} has no {name}")
        return b.call(method, [receiver_for(b, method, member), *arguments], {})

    return b.split(receiver, call)


def receiver_for(b: Builder, method: Value, receiver: Value) -> Value:
    """An enum's member is handed to the methods of int and str as its value."""
    of_enum = issubclass(class_of(receiver.kind), enum.Enum)
    home = classes.module_of(k.value_of(method.kind))
    if of_enum and home in (numbers.__name__, strings.__name__, tuples.__name__):
        return underlying(b, receiver)
    return receiver


def method_value(b: Builder, function: Value, receiver: Value) -> Value:
    return b.pack(types.MethodType, [function, receiver_for(b, function, receiver)])


def attribute(
    b: Builder, owner: Value, name: str, missing: Callable[[], Value] | None = None
) -> Value:
    def look_up(member: Value) -> Value:
        def absent() -> Value:
            message = f"AttributeError: {describe(member.kind)} has no attribute {name}"
            return missing() if missing else b.fail(message)

        return b.narrow(_attribute(b, member, name, absent))

    return b.split(owner, look_up)


def _attribute(b: Builder, owner: Value, name: str, absent: Callable[[], Value]) -> Value:
    kind, cls = owner.kind, class_of(owner.kind)
    if kind is k.UNKNOWN:
        return owner
    if cls is super:
        return _from_super(b, owner, name)
    if implementation(cls) and (b.in_library or hasattr(cls, name)):
        if name in implemented_fields(cls):
            return field(b, owner, name)
        own = getattr(implementation(cls), name, None)
        if inspect.isfunction(own):
            return method_value(b, known(own), owner)
    found = b.look(questions.class_member, cls, name)
    holder, member = (None, UNBOUND) if found is UNBOUND else found
    if isinstance(kind, Const | OneOf) and not _is_method(b, owner, name, holder, member):
        value = table_lookup(b, owner, questions.attribute_named, name)
        lazy = isinstance(value.kind, Const) and isinstance(value.kind.value, Iterator)
        if not (isinstance(member, property) and (lazy or value.kind is Const(UNBOUND))):
            return bound(b, value, absent)
    if name == "__class__":
        return known(cls)
    if isinstance(member, property) and not classes.is_foreign(holder):
        return b.call(known(b.look(questions.attribute_named, "fget", member)), [owner], {})

    def from_class() -> Value:
        if found is not UNBOUND and not isinstance(member, types.MemberDescriptorType):
            return _bind(b, owner, name, holder, member)
        if special_method(b, owner, "__getattr__"):
            raise Obstacle("__getattr__ cannot be compiled; write a property")
        return absent()

    if isinstance(kind, k.Struct) and (shared := _struct_field(b, kind, name)):
        return b.load(
            shared[0], owner.parts[0], "flags" if shared[0] is k.BOOL else name, shared[1]
        )
    if isinstance(kind, Record) and b.types.is_value_class(cls):
        names = [it.name for it in b.look(classes.declared_fields, cls)]
        if name in names:
            return owner.item(names.index(name))
    if isinstance(kind, Object) and not classes.is_foreign(cls) and name in b.types.fields(kind):
        return bound(b, field(b, owner, name), from_class)
    return from_class()


def _is_method(b: Builder, owner: Value, name: str, holder: Any, member: Any) -> bool:
    """Whether a constant's attribute is a method of its class, not hidden by one of its own."""
    cls = class_of(owner.kind)
    if issubclass(cls, type | types.ModuleType) or not inspect.isroutine(member):
        return False
    if isinstance(member, functools.cached_property) or not callable(member):
        return False
    if not (isinstance(owner.kind, Const) and not classes.is_foreign(cls)):
        return True
    return b.look(questions.has_own_attribute, owner.kind.value, name) is not True


def _bind(b: Builder, owner: Value, name: str, holder: Any, member: Any) -> Value:
    if isinstance(member, staticmethod | classmethod) and name != "_make":
        function = known(b.look(questions.attribute_named, "__func__", member))
        if isinstance(member, staticmethod):
            return function
        return method_value(b, function, known(class_of(owner.kind)))
    if isinstance(member, functools.cached_property):
        function = known(b.look(questions.attribute_named, "func", member))
        return b.apply(records.cached_attribute, function, owner)
    if not hasattr(type(member), "__get__"):
        return known(member)
    if not callable(member):
        raise Obstacle(f"{describe(owner.kind)}.{name} cannot be compiled; use a plain attribute")
    method = special_method(b, owner, name) if holder is not object else known(member)
    return method_value(b, method or known(member), owner)


def _from_super(b: Builder, proxy: Value, name: str) -> Value:
    def inherited(receiver: Value) -> Value:
        after = k.value_of(proxy.item(0).kind)
        found = b.look(questions.inherited_member, class_of(receiver.kind), after, name)
        if found is UNBOUND:
            raise Obstacle(f"super().{name} cannot be compiled here; name the class")
        if isinstance(found[1], property):
            return b.call(
                known(b.look(questions.attribute_named, "fget", found[1])), [receiver], {}
            )
        method = special_method(b, receiver, name, after) or known(found[1])
        return method_value(b, method, receiver)

    return b.split(proxy.item(1), inherited)


def _place(b: Builder, kind: Object, name: str) -> tuple[Kind, int]:
    offset = 0
    for other, held in b.types.fields(kind, name).items():
        if other == name:
            return held, offset
        offset += held.size
    raise KeyError(name)


def field(b: Builder, owner: Value, name: str) -> Value:
    if name == "length" and isinstance(owner.kind, Const):
        return known(len(owner.kind.value))
    owner = b.at_run_time(owner)
    if not isinstance(owner.kind, Object):
        return owner.item(list(implemented_fields(class_of(owner.kind))).index(name))
    kind, offset = _place(b, owner.kind, name)
    return b.load(kind, owner.parts[0], f"field.{name}", offset)


def set_field(b: Builder, owner: Value, name: str, value: Value) -> None:
    kind = owner.kind
    assert isinstance(kind, Object)
    hint = implemented_fields(kind.cls).get(name, Any)
    if hint is int:
        value = integers.assume(b, value, k.LENGTH.low, k.LENGTH.high)
    elif hint is Any and name != FROZEN:
        value = b.paused(b.narrow(value))
        b.types.grow(b.types.cell(kind.site, name), value.kind)
    held, offset = _place(b, kind, name)
    b.store(b.convert(value, held), owner.parts[0], f"field.{name}", offset)
    b.retain(owner, held)


def new_object(b: Builder, kind: Object) -> Value:
    b.types.raise_flag(kind.site, MADE)
    fields = b.types.fields(kind)
    made = Value(kind, (b.op("object", ir.POINTER, detail=sum(it.size for it in fields.values())),))
    set_field(b, made, FROZEN, k.FALSE)
    for name in list(fields)[1:] if not classes.is_foreign(kind.cls) else ():
        set_field(b, made, name, known(UNBOUND))
    return made


def is_frozen(b: Builder, owner: Value) -> Value:
    kind = owner.kind
    if not isinstance(kind, Object):
        return k.TRUE
    if not b.types.has_flag(kind.site, CONSTANT):
        return k.FALSE
    return field(b, owner, FROZEN) if b.types.has_flag(kind.site, MADE) else k.TRUE


def touch(b: Builder, owner: Value) -> Value:
    """Comes before each change to an object."""
    frozen = is_frozen(b, owner)
    if frozen is k.TRUE:
        raise Obstacle(UNCHANGEABLE)
    if frozen.parts:
        b.check(b.op("xor", ir.FLAG, *frozen.parts, 1), UNCHANGEABLE)
    return k.NONE


def _struct_field(b: Builder, kind: k.Struct, name: str) -> tuple[Kind, int] | None:
    found = b.look(questions.shared_field, kind.cls, name)
    if found is UNBOUND:
        return None
    held = {ctypes.c_int64.__name__: k.INT, ctypes.c_bool.__name__: k.BOOL}
    return held.get(found[0], k.WORDS), found[1]


def as_int(b: Builder, value: Value) -> Value:
    """`operator.index`, as a plain int."""

    def convert(member: Value) -> Value:
        cls = class_of(member.kind)
        if isinstance(member.kind, k.Int) or member.kind is k.UNKNOWN:
            return member
        if cls is bool:
            if isinstance(member.kind, Const):
                return known(int(member.kind.value))
            return Value(k.Int(0, 1), (b.op("zext", ir.FLAG, *member.parts, result=ir.WORD),))
        if issubclass(cls, int) or (classes.is_numpy_scalar(cls) and "int" in cls.__name__):
            if (inner := underlying(b, member)) is member:
                raise Obstacle(f"a subclass of int such as {cls.__name__} cannot be compiled")
            return as_int(b, inner)
        return as_int(b, call_special(b, member, "__index__"))

    return value if type(value.kind) is k.Int else b.split(value, convert)


def set_attribute(
    b: Builder, owner: Value, name: str, value: Value, plainly: bool = False
) -> Value:
    """`plainly` is `object.__setattr__`."""
    kind, cls = owner.kind, class_of(owner.kind)
    if isinstance(kind, k.Struct) and (shared := _struct_field(b, kind, name)):
        held, offset = shared
        if held is k.BOOL:
            b.store(b.at_run_time(b.apply(bool, value)), owner.parts[0], "flags", offset)
        else:
            b.store(b.convert(as_int(b, value), held), owner.parts[0], name, offset)
        return k.NONE
    if not isinstance(kind, Object) or (classes.is_foreign(cls) and not b.in_library):
        raise Obstacle(UNCHANGEABLE)
    if not classes.is_foreign(cls):
        if not plainly and special_method(b, owner, "__setattr__"):
            return call_special(b, owner, "__setattr__", known(name), value)
        found = b.look(questions.class_member, cls, name)
        if found is not UNBOUND and isinstance(found[1], property):
            return b.call(
                known(b.look(questions.attribute_named, "fset", found[1])), [owner, value], {}
            )
        if found is not UNBOUND and isinstance(found[1], functools.cached_property):
            raise Obstacle(
                f"{name} is a cached_property, which cannot be set; use a plain attribute"
            )
        if found is UNBOUND and b.look(questions.class_member, cls, "__dict__") is UNBOUND:
            b.fail(f"AttributeError: {name} is not among the slots of {cls.__name__}")
        touch(b, owner)
    set_field(b, owner, name, value)
    return k.NONE

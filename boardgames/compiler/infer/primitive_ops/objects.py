"""Primitive operations on objects, their allocation sites, and buffers."""

from boardgames.compiler import intrinsics as op
from boardgames.compiler import ir
from boardgames.compiler.errors import Obstacle
from boardgames.compiler.infer import types as ty
from boardgames.compiler.infer.lattice import CONSTANT, FROZEN, KEYED, ORIGIN
from boardgames.compiler.infer.primitive_ops.registry import known_value, primitive
from boardgames.compiler.infer.semantics import attributes, caching, identity, keys, universes
from boardgames.compiler.infer.semantics import sequences as seq
from boardgames.compiler.infer.ssa.builder import Builder
from boardgames.compiler.infer.types import Buffer, Object, Value, known
from boardgames.compiler.ir import POINTER, WORD
from boardgames.compiler.library.containers.sets import ORDERED
from boardgames.compiler.reflection import classes, queries
from boardgames.compiler.reflection.set_layout import require_known_sets
from boardgames.inspection import structure


def _site(b: Builder, value: Value) -> ty.AllocationSite:
    return Value(b.lattice.runtime_type(value.type)).site


@primitive(op.new, dispatch=2)
def _new(b: Builder, cls: Value, like: Value | None = None) -> Value:
    site = b.site() if like is None else _site(b, like)
    return attributes.new_object(b, Object(cls.constant, site))


@primitive(op.new_for, dispatch=2)
def _new_for(b: Builder, cls: Value, variant: Value) -> Value:
    return attributes.new_object(b, Object(cls.constant, b.site(variant.type)))


@primitive(op.duplicate, dispatch=1)
def _duplicate(b: Builder, original: Value) -> Value:
    """Makes a shallow copy of an instance of a user's class."""
    if not isinstance(original.type, Object):
        raise Obstacle("a constant object cannot be copied; make a new one with its class")
    copy = attributes.new_object(b, original.type)
    cached = b.query(structure.cached_names, original.type.cls)
    for name in b.lattice.fields(original.type):
        if name not in (FROZEN, ORIGIN, KEYED):
            value = attributes.field(b, original, name)
            if name in cached:
                value = caching.copied_attribute(b, original, value)
            attributes.set_field(b, copy, name, value)
    return copy


primitive(op.check_mutable, dispatch=1)(attributes.check_mutable)
primitive(op.is_frozen, dispatch=1)(attributes.is_frozen)
primitive(op.is_object)(lambda b, value: b.test_type(value, lambda t: isinstance(t, Object)))
primitive(op.cached_attribute, dispatch=1)(caching.cached_attribute)
primitive(op.set_origin, dispatch=1)(identity.set_origin)
primitive(op.same_key)(keys.same_key)
primitive(op.merge_sites, dispatch=2)(lambda b, x, y: b.lattice.unify(_site(b, x), _site(b, y)))
primitive(op.buffer_like)(lambda b, other, count: seq.new_buffer(b, other.type, count))


@primitive(op.mark_as_key, dispatch=1)
def _mark_as_key(b: Builder, owner: Value) -> Value:
    """Marks an object as a key of a set or dict, and returns whether it was one already."""
    b.lattice.join_field(owner.site, KEYED, ty.NONE.type)
    was_key = b.is_type(attributes.field(b, owner, KEYED), ty.NONE.type)
    attributes.set_field(b, owner, KEYED, ty.NONE)
    return was_key


@primitive(op.freeze, dispatch=1)
def _freeze(b: Builder, owner: Value) -> None:
    if isinstance(owner.type, Object):
        b.lattice.set_flag(owner.type.site, CONSTANT)
        attributes.set_field(b, owner, FROZEN, ty.TRUE)


@primitive(op.address, dispatch=1)
def _address(b: Builder, owner: Value) -> Value:
    owner = b.materialise(owner)
    if not isinstance(owner.type, Object | Buffer):
        # A `class_query` does not narrow a union, so a member that it rules out is typed too.
        return b.deopt("this value has no address")
    return Value(ty.INT, (b.op("ptrtoint", POINTER, *owner.parts, result=WORD),))


@primitive(op.object_at, dispatch=2)
def _object_at(b: Builder, address: Value, like: Value) -> Value:
    pointer = b.op("inttoptr", WORD, b.word(address), result=POINTER)
    return Value(b.lattice.runtime_type(like.type), (pointer,))


@primitive(object.__new__, dispatch=1)
def _new_instance(b: Builder, cls: Value) -> Value:
    """Makes an instance without calling `__init__`, as a hand-written copy often does."""
    wanted = known_value(cls, "a class")
    is_plain = isinstance(wanted, type) and structure.native_base(wanted) is object
    if not is_plain or classes.is_stdlib(wanted) or b.lattice.is_value_class(wanted):
        raise Obstacle("__new__ can be compiled only for a plain class; call the class")
    if b.query(queries.is_abstract, wanted) or b.defines(wanted, "__del__"):
        raise Obstacle(f"{wanted.__name__} is abstract or has a __del__; call the class")
    return attributes.new_object(b, b.lattice.instance_type(wanted))


@primitive(op.has_flag, dispatch=1)
def _has_flag(b: Builder, owner: Value, name: Value) -> Value:
    return known(b.lattice.has_flag(_site(b, owner), name.constant))


@primitive(op.set_flag, dispatch=1)
def _set_flag(b: Builder, owner: Value, name: Value) -> None:
    b.lattice.set_flag(_site(b, owner), name.constant)


@primitive(op.keep_order, dispatch=1)
def _keep_order(b: Builder, items: Value) -> None:
    """Makes the sets of this site keep CPython's order, unless the program cannot observe it."""
    if not b.may_see_order():
        return
    require_known_sets()
    b.lattice.set_flag(_site(b, items), ORDERED)
    if b.user_line is not None:
        b.spec.ordered_sets.append((Buffer(_site(b, items), "store"), b.user_line))


@primitive(op.universe_size, dispatch=1)
def _universe_size(b: Builder, members: Value) -> Value:
    return known(universes.size_for_sets(b.lattice, _site(b, members)))


def _key_type(b: Builder, members: Value) -> ty.Type:
    return b.lattice.field_type(_site(b, members), "store")


@primitive(op.universe_index, dispatch=2)
def _universe_index(b: Builder, members: Value, key: Value) -> Value:
    typ, size = _key_type(b, members), _universe_size(b, members).constant
    if not size or not universes.can_place(b.lattice, typ, key.type):
        b.lattice.set_flag(_site(b, members), universes.HASHED)  # This is translated again.
        return b.pack(tuple, [ty.FALSE, known(0)])
    is_inside, index = universes.index_of(b, typ, key)
    index = b.op("select", WORD, is_inside, index, 0)
    bit = b.cast_int(Value(ty.INT, (index,)), ty.Int(0, size - 1))
    return b.pack(tuple, [Value(ty.BOOL, (is_inside,)), bit])


@primitive(op.universe_value, dispatch=1)
def _universe_value(b: Builder, members: Value, index: Value) -> Value:
    if not _universe_size(b, members).constant:  # One variable may hold both kinds of set.
        b.deopt("unreachable")
    return universes.value_at(b, _key_type(b, members), index)


@primitive(op.same_universe, dispatch=2)
def _same_universe(b: Builder, one: Value, other: Value) -> Value:
    if not all(x.cls in (set, frozenset) and _universe_size(b, x).constant for x in (one, other)):
        return ty.FALSE
    return known(_key_type(b, one) is _key_type(b, other))


@primitive(op.buffer)
def _buffer(b: Builder, count: Value, text: Value = ty.FALSE) -> Value:
    typ = Buffer(b.site(), "store")
    if text.constant:
        b.lattice.join_field(typ.site, typ.name, ty.CODE_POINT)
    return seq.new_buffer(b, typ, count)


@primitive(op.items_of, dispatch=1)
def _items_of(b: Builder, items: Value) -> Value:
    store, length = (attributes.field(b, items, name) for name in ("store", "length"))
    static = length.constant if ty.is_known(length.type) else None
    return Value(ty.Seq(tuple, seq.item_type(b, store), static), (*store.parts, b.word(length)))


@primitive(op.append, dispatch=1)
def _append(b: Builder, items: Value, item: Value, has_room: Value) -> None:
    assert isinstance(items.type, Object)
    item = seq.as_stored(b, Value(Buffer(items.site, "store")), item)
    b.lattice.join_length(items.site, ty.LENGTH)
    length, capacity, store = (
        attributes.field_access(b, items.type, name) for name in ("length", "capacity", "store")
    )
    is_shared = b.lattice.has_flag(items.site, CONSTANT)
    detail = ir.Append(
        length, capacity, store, item.type.slots, has_room.constant, is_shared, items.site
    )
    b.effect("append", POINTER, *items.parts, 1, *item.parts, detail=detail)
    b.write_barrier(items, item.type)


@primitive(op.enlarged)
def _enlarged(b: Builder, old: Value, used: Value, room: Value) -> Value:
    new = seq.new_buffer(b, old.type, room)
    b.effect("copy", WORD, *new.parts, *old.parts, b.word(used), detail=seq.item_size(b, old))
    return new


@primitive(op.clear)
def _clear(b: Builder, buffer: Value, count: Value) -> None:
    b.effect("clear", WORD, buffer.parts[0], b.word(count), detail=seq.item_size(b, buffer))

"""Decides when two keys are the same, in a set, in a dict and in a function's cache."""

import enum
import itertools
from collections.abc import Iterator

from boardgames.compiler.errors import Obstacle
from boardgames.compiler.hashes import key_hash
from boardgames.compiler.infer import types as ty
from boardgames.compiler.infer.semantics import equality, integers
from boardgames.compiler.infer.semantics.attributes import constants_of
from boardgames.compiler.infer.ssa.builder import Builder
from boardgames.compiler.infer.types import Const, Record, Type, Value, class_of, describe
from boardgames.compiler.reflection import classes, queries
from boardgames.inspection import structure


def held_by(b: Builder, typ: Type) -> list[Type]:
    """A type and all the types inside it, including those in constant containers and records."""
    types = dict.fromkeys(b.lattice.reachable_types([typ]))
    waiting = list(types)
    while waiting:
        reached = b.lattice.reachable_types([_expanded(b, waiting.pop())])
        inner = [child for child in reached if child not in types]
        types |= dict.fromkeys(inner)
        waiting += inner
    return list(types)


def _expanded(b: Builder, typ: Type) -> Type:
    """Replaces a box, or a constant container or record, by a type that shows its parts."""
    if isinstance(typ, ty.Box):
        return b.lattice.class_record(typ.cls)
    has_parts = isinstance(typ, Const) and b.lattice.family(typ) is type(typ.value)
    has_parts |= isinstance(typ, Const) and classes.is_array(class_of(typ))
    return b.lattice.runtime_type(typ) if has_parts and class_of(typ) is not str else typ


def _compared_parts(b: Builder, typ: Type) -> list[Type]:
    """The types of the parts that the default `==` and `hash` recurse into."""
    typ, cls = _expanded(b, typ), class_of(typ)
    if isinstance(typ, Record) and b.lattice.is_value_class(cls):
        return list(typ.items[:-1])
    if issubclass(cls, tuple):
        return list(typ.items)
    if not isinstance(typ, ty.Object):
        return []
    if cls is frozenset:
        return [b.lattice.field_type(typ.site, "store")]
    if classes.is_stdlib(cls) or b.query(classes.compares_by_identity, cls):
        return []
    names = b.query(queries.fields_in_equality, cls)
    fields = b.lattice.fields(typ)
    return [fields[name] for name in names if name in fields] if isinstance(names, tuple) else []


def compared_pairs(
    b: Builder, one: Type, other: Type, hashed: bool = False
) -> Iterator[tuple[Type, Type]]:
    """The pairs of types that `==` on two values may compare, at any depth.

    With `hashed`, it stops at a class whose own `__hash__` has to be called.
    """
    waiting = [(one, other)]
    seen = set()
    while waiting:
        for pair in itertools.product(*map(ty.members, waiting.pop())):
            ours, theirs = pair
            if pair in seen or ty.UNKNOWN in pair or ty.UNBOUND_TYPE in pair:
                continue
            seen.add(pair)
            yield ours, theirs
            if equality.group(class_of(ours)) is not equality.group(class_of(theirs)):
                continue
            if hashed and b.query(key_hash.needs_own_hash, class_of(ours)) is True:
                continue
            left, right = _compared_parts(b, ours), _compared_parts(b, theirs)
            if any(isinstance(_expanded(b, typ), ty.Seq) for typ in pair):
                waiting += itertools.product(left, right)
            elif len(left) == len(right):
                waiting += zip(left, right, strict=True)


def same_key(b: Builder, held: Value, key: Value) -> Value:
    """Translates the test of a set or dict for the same key: equal hashes, and then `==`."""
    compares_hashes = False
    for pair in compared_pairs(b, held.type, key.type, hashed=True):
        require_working_hash(b, pair[1])
        own = [b.query(key_hash.needs_own_hash, class_of(typ)) is True for typ in pair]
        compares_hashes |= any(own)
        if not all(own) and any(_may_equal_other_class(b, *types) for types in (pair, pair[::-1])):
            names = " and ".join(map(describe, pair))
            raise Obstacle(
                f"keys of {names} are mixed here, and one has its own __eq__ or __hash__; "
                "use keys of one class"
            )
    if not compares_hashes:
        return equality.same(b, held, key)
    codes = [b.apply(key_hash.fast_hash, value) for value in (held, key)]
    if any(code.type is ty.UNKNOWN for code in codes):
        return ty.UNKNOWN_VALUE
    same_hash = integers.compare(b, "eq", codes[0], codes[1])
    return b.if_else(same_hash, lambda: equality.same(b, held, key), lambda: ty.FALSE)


def require_working_hash(b: Builder, typ: Type) -> None:
    """Refuses a constant key whose `__hash__` fails, which compiled code might never call."""
    cls = class_of(typ)
    if not isinstance(typ, Const | ty.OneOf) or not b.query(queries.has_own_hash, cls):
        return
    if not b.query(key_hash.is_unhashable, cls) and any(
        b.query(queries.can_be_hashed, instance) is not True for instance in constants_of(b, typ)
    ):
        raise Obstacle(f"the __hash__ of this {cls.__name__} fails; have it return an int")


def _may_equal_other_class(b: Builder, one: Type, other: Type) -> bool:
    """Whether `one` has a method by which `key_hash.fast_hash` may misjudge it against `other`."""
    ours, theirs = class_of(one), class_of(other)
    if ours is theirs or other is ty.NONE.type:
        return False
    if b.query(classes.has_own_equality, ours):
        by_identity = b.query(classes.compares_by_identity, theirs)
        return not (by_identity and b.query(queries.hashes_by_identity, theirs))
    alike = equality.group(ours) is equality.group(theirs)
    return alike and b.defines(ours, "__hash__")


def require_exact_keys(b: Builder, one: Type, other: Type, typed: bool) -> None:
    """Refuses the arguments of a cached function if two that are equal as keys may differ.

    Python would answer for whichever it met first, perhaps long before the search.
    """
    for ours, theirs in zip(one.items, other.items, strict=True):
        for pair in itertools.product(ty.members(ours), ty.members(theirs)):
            if not typed or class_of(pair[0]) is class_of(pair[1]):
                for left, right in compared_pairs(b, *pair):
                    _require_exact(b, left, right)


def _require_exact(b: Builder, one: Type, other: Type) -> None:
    ours, theirs = class_of(one), class_of(other)
    if one is other and isinstance(one, Const):
        return
    may_be_equal = equality.group(ours) is equality.group(theirs) or (
        ty.NONE.type not in (one, other)
        and any(b.query(classes.has_own_equality, cls) for cls in (ours, theirs))
    )
    if ours is not theirs and may_be_equal:
        raise Obstacle(
            f"a cached function is given both {describe(one)} and {describe(other)}, which its "
            "cache may take for the same; convert them to one type"
        )
    for typ, cls in ((one, ours), (other, theirs)):
        if _equality_skips_data(b, typ):
            raise Obstacle(
                f"a cached function is given a {cls.__name__}, whose == may leave out some of its "
                "data; pass its fields instead, or remove the cache"
            )


def _equality_skips_data(b: Builder, typ: Type) -> bool:
    cls = class_of(typ)
    if classes.is_stdlib(cls) or b.query(classes.compares_by_identity, cls):
        return False
    compared = b.query(queries.fields_in_equality, cls)
    if compared is None or compared is classes.UNBOUND:
        return True
    if isinstance(typ, ty.Object):
        data = b.lattice.attribute_names(typ)
    elif isinstance(typ, Const | ty.OneOf) and not b.lattice.is_value_class(cls):
        if issubclass(cls, enum.Enum):
            return bool(b.query(classes.has_own_equality, cls))
        instances = constants_of(b, typ)
        data = [name for obj in instances for name in b.query(structure.instance_fields, obj)]
    else:
        data = b.query(queries.field_names, cls)
    lacking = [name for name in compared if name not in data]
    if any(b.query(queries.class_member, cls, name) is classes.UNBOUND for name in lacking):
        raise Obstacle(
            f"a cached function is given a {cls.__name__}, whose == reads an attribute that it "
            "lacks; mend __eq__"
        )
    return not set(data) <= set(compared)

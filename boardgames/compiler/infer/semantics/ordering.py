"""What a type shows about `<` on its values. Compiled code may sort in another way than Python."""

import enum

from boardgames.compiler.infer import types as ty
from boardgames.compiler.infer.lattice import Lattice
from boardgames.compiler.infer.semantics import equality
from boardgames.compiler.infer.types import Const, Int, Record, Type, class_of
from boardgames.compiler.reflection import classes

_TOTALLY_ORDERED = (int, bool, str, tuple)
_ORDERINGS = ("__lt__", "__le__", "__gt__", "__ge__")


def is_in_order(lattice: Lattice, typ: Type) -> bool:
    """Whether `<` goes by the numbers of `universes`, and equal values cannot be told apart."""
    if isinstance(typ, Record):
        parts_are = all(is_in_order(lattice, item) for item in typ.items)
        return parts_are and equality.is_bitwise(lattice, typ) and _goes_by_fields(lattice, typ.cls)
    return isinstance(typ, Int) or typ is ty.BOOL or ty.is_character(typ)


def has_total_order(lattice: Lattice, typ: Type) -> bool:
    """Whether the values are only ints, strings and tuples of those, or are in order."""
    held = {class_of(part) for part in _parts(lattice, lattice.runtime_type(typ))}
    return held.issubset(_TOTALLY_ORDERED) or is_in_order(lattice, typ)


def is_lexicographic(lattice: Lattice, typ: Type) -> bool:
    """Whether `<` either raises, or goes by the first int or string in which two values differ.

    If each item of a list can then be compared with the next, so can any two. So if one stable sort
    succeeds, all others do too, and agree with it.
    """

    def is_plain(part: Type) -> bool:
        cls = class_of(part)
        if isinstance(part, Const) and (data := lattice.runtime_type(part)) is not part:
            return is_lexicographic(lattice, data)
        if cls in _TOTALLY_ORDERED or part is ty.NONE.type:
            return True
        if lattice.query(classes.defines, cls, "__eq__", *_ORDERINGS) is not False:
            return False
        if issubclass(cls, enum.Enum):
            return lattice.query(classes.is_simple_enum, cls) is True
        return lattice.is_value_class(cls) and (
            _goes_by_fields(lattice, cls) or lattice.query(classes.lacks, cls, *_ORDERINGS) is True
        )

    return all(map(is_plain, _parts(lattice, typ)))


def _parts(lattice: Lattice, typ: Type) -> list[Type]:
    types = lattice.reachable_types([typ])
    return [part for part in types if not isinstance(part, ty.Union) and part is not ty.NEVER]


def _goes_by_fields(lattice: Lattice, cls: type) -> bool:
    """Whether `==` and `<` compare all the fields in turn, as those of a tuple do."""
    return (
        cls is tuple or lattice.query(classes.compares_in_turn, cls, "__eq__", *_ORDERINGS) is True
    )

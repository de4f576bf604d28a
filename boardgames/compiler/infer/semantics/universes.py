"""Numbers all the values of a small type, its *universe*, so that a set of them can be a bit set.

An int counts from the low end of its interval, a character likewise, and a record has its fields as
digits, the first one highest. `execution.image` numbers the keys of Python's own sets the same way.
"""

import math

from boardgames.compiler.infer import types as ty
from boardgames.compiler.infer.lattice import Lattice
from boardgames.compiler.infer.semantics import equality, integers
from boardgames.compiler.infer.ssa.builder import Builder
from boardgames.compiler.infer.types import Char, Const, Int, OneOf, Record, Type, Value, known
from boardgames.compiler.ir import FLAG, WORD, Operand

HASHED = "?hashed"
"""A flag of a site: its sets are asked for keys that `index_of` cannot place in their universe."""
_MAX_SIZE = 1024


def size_for_sets(lattice: Lattice, site: ty.AllocationSite) -> int:
    """The bits in each set of this site, or 0 if they have none."""
    if lattice.has_flag(site, HASHED):
        return 0
    key = lattice.field_type(site, "store")
    size = 1 if key is ty.NEVER else equality.is_bitwise(lattice, key) and _size(lattice, key)
    return size if 0 < size <= _MAX_SIZE else 0


def _size(lattice: Lattice, typ: Type) -> int:
    if isinstance(typ, Char) or (isinstance(typ, Int) and typ.in_word):
        return typ.high - typ.low + 1
    if isinstance(typ, OneOf):
        return len(lattice.instances(typ.cls))
    if isinstance(typ, Record):
        return math.prod(_size(lattice, item) for item in typ.items)
    return 2 if typ is ty.BOOL else 1 if isinstance(typ, Const) else 0


def can_place(lattice: Lattice, typ: Type, key: Type) -> bool:
    """Whether `index_of` takes such a key. It must equal a value exactly when their bits do."""
    if not equality.is_bitwise(lattice, key):
        return False
    if typ is ty.NEVER or key is ty.NONE.type:
        return True
    common = lattice.join(typ, key)
    parts = list(lattice.reachable_types([common]))
    return equality.is_bitwise(lattice, common) and not any(
        isinstance(part, ty.Union) or (isinstance(part, Int) and not part.in_word) for part in parts
    )


def index_of(b: Builder, typ: Type, key: Value) -> tuple[Operand, Operand]:
    """A flag for whether the key is in the universe of `typ`, and if so its index."""
    if typ is ty.NEVER or (key.type is ty.NONE.type and typ is not key.type):
        return 0, 0
    if isinstance(typ, Const):
        return b.materialise(equality.same(b, Value(typ), key)).parts[0], 0
    key = b.materialise(key)
    if isinstance(typ, Record):
        is_inside: Operand = 1
        index: Operand = 0
        for number, item in enumerate(typ.items):
            flag, digit = index_of(b, item, b.narrow(key.item(number)))
            is_inside = b.op("and", FLAG, is_inside, flag)
            index = b.op("add", WORD, b.op("mul", WORD, index, _size(b.lattice, item)), digit)
        return is_inside, index
    if typ is ty.BOOL:
        return 1, b.op("zext", FLAG, *key.parts, result=WORD)
    if isinstance(typ, OneOf):
        return 1, key.parts[0]
    assert isinstance(typ, Int | Char) and isinstance(key.type, Int | Char)
    index = b.op("sub", WORD, key.parts[0] if key.parts else key.type.low, typ.low)
    if typ.low <= key.type.low and key.type.high <= typ.high:
        return 1, index
    return b.compare("ult", WORD, index, _size(b.lattice, typ)), index


def value_at(b: Builder, typ: Type, index: Value) -> Value:
    """The inverse of `index_of`."""
    if typ is ty.NEVER:
        b.deopt("unreachable")
    if not typ.slots:
        return Value(typ)
    if isinstance(typ, Record):
        fields = []
        for item in reversed(typ.items):
            base = known(_size(b.lattice, item))
            fields.append(value_at(b, item, integers.divide(b, index, base, remainder=True)))
            index = integers.divide(b, index, base, remainder=False)
        return ty.record(typ.cls, fields[::-1])
    if typ is ty.BOOL:
        return Value(typ, (b.compare("ne", WORD, b.word(index), 0),))
    return Value(typ, (b.op("add", WORD, b.word(index), getattr(typ, "low", 0)),))

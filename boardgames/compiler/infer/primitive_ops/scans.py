"""Primitive operations that compare many items at once, with vector instructions.

They apply to items that are equal exactly when their bytes are. A scan reads a whole vector even
near the end of a sequence, so every block of memory that holds items ends in `SCAN_BYTES` to spare.
"""

from boardgames.compiler import intrinsics as op
from boardgames.compiler.execution.image import SCAN_BYTES
from boardgames.compiler.infer import types as ty
from boardgames.compiler.infer.primitive_ops.registry import primitive
from boardgames.compiler.infer.semantics import sequences as seq
from boardgames.compiler.infer.semantics.equality import is_bitwise
from boardgames.compiler.infer.ssa.builder import Builder
from boardgames.compiler.infer.ssa.control_flow import same_memory
from boardgames.compiler.infer.types import Buffer, Int, Seq, Type, Value, known
from boardgames.compiler.ir import FLAG, POINTER, WORD

_MIN_VECTOR_BYTES = 16
_EQUAL = known("eq")


def _common_type(b: Builder, items: Value, other: Type) -> Type | None:
    """The type in which the items and `other` can be compared bit by bit, if there is one."""
    if not isinstance(items.type, Seq | Buffer):
        return None
    item = seq.item_type(b, items)
    if item is ty.NEVER or not (is_bitwise(b.lattice, item) and is_bitwise(b.lattice, other)):
        return None
    common = b.lattice.join(item, other)
    return common if is_bitwise(b.lattice, common) else None


def _lanes(b: Builder, items: Value, target: Value) -> int:
    common = _common_type(b, items, target.type)
    if common is None or common.size not in (1, 2, 4, 8):
        return 0
    if not same_memory(seq.item_type(b, items), common):
        return 0
    length = getattr(items.type, "length", None) or SCAN_BYTES
    needed = 1 << (length * common.size - 1).bit_length()
    return min(max(needed, _MIN_VECTOR_BYTES), SCAN_BYTES) // common.size


primitive(op.scan_lanes)(lambda b, items, target: known(_lanes(b, items, b.narrow(target))))
primitive(op.compares_bits)(lambda b, x, y: known(_common_type(b, x, y.type) is not None))


@primitive(op.scan)
def _scan(b: Builder, items: Value, start: Value, target: Value, test: Value = _EQUAL) -> Value:
    target = b.narrow(target)
    common, lanes = _common_type(b, items, target.type), _lanes(b, items, target)
    assert common is not None
    pattern = b.bits_of(b.convert(target, common))
    first = b.address(items.parts[0], b.word(start), common.size)
    detail = lanes, common.size, test.constant
    return Value(ty.INT, (b.op("scan", WORD, first, pattern, detail=detail),))


@primitive(op.lowest_bit)
def _lowest_bit(b: Builder, word: Value) -> Value:
    return Value(Int(0, 63), (b.op("cttz", WORD, b.word(word)),))


@primitive(op.equal_bytes)
def _equal_bytes(b: Builder, left: Value, right: Value) -> Value:
    if not (isinstance(left.type, Seq) and isinstance(right.type, Seq)):
        return ty.NONE
    common = _common_type(b, left, right.type.item)
    if common is None or not all(
        same_memory(side.items[0], common) for side in (left.type, right.type)
    ):
        return ty.NONE
    count = right.type.length or b.word(seq.length(b, left))
    size = b.op("mul", WORD, count, common.size)
    flag = b.op("equal_bytes", POINTER, left.parts[0], right.parts[0], size, result=FLAG)
    return Value(ty.BOOL, (flag,))

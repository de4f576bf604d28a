"""The methods of numpy's arrays and scalars, most of which are functions of the other modules."""

import operator
from collections.abc import Iterator
from typing import Any

import numpy as np

from boardgames.compiler import intrinsics as op
from boardgames.compiler.library.arrays import (
    creation,
    elementwise,
    indexing,
    rearranging,
    reductions,
)
from boardgames.compiler.library.arrays.layout import (
    Fields,
    boxed,
    converted,
    freeze,
    is_array,
    is_number,
    layer,
    numbered_items,
    plain_at,
    plain_items,
    require_numeric,
    scalar_if_no_axes,
    size_of,
    unravelled,
)
from boardgames.compiler.library.containers.tuples import count_up
from boardgames.compiler.library.registry import REPLACEMENTS, implements
from boardgames.compiler.primitives import float_bits, outlined, precomputed
from boardgames.compiler.reflection import numpy_queries

_FLAGS = type(np.zeros(1).flags)
_ARITHMETIC = {
    **{"add": operator.add, "sub": operator.sub, "mul": operator.mul, "pow": elementwise.power},
    **{"truediv": operator.truediv, "floordiv": operator.floordiv, "mod": operator.mod},
    **{"and": operator.and_, "or": operator.or_, "xor": operator.xor},
    **{"lshift": operator.lshift, "rshift": operator.rshift},
}


def _in_one_argument(arguments: Any) -> Any:
    """For methods that take a tuple either as one argument or as several."""
    return arguments[0] if len(arguments) == 1 else arguments


def _row(array: Any, index: int) -> Any:
    return scalar_if_no_axes(layer(array, 0, index))


@implements(np.ndarray)
class Array(Fields):
    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return size_of(self.shape)

    @property
    def dtype(self) -> Any:
        require_numeric(self.scalar)
        return precomputed(numpy_queries.dtype_of, self.scalar)

    @property
    def flat(self) -> Any:
        return op.make_builtin(np.flatiter, self, [False])

    @property
    def flags(self) -> Any:
        return op.make_builtin(_FLAGS, self)

    T = property(rearranging.transpose)
    __getitem__, __setitem__ = indexing.get_item, indexing.set_item
    all, any, sum, mean = reductions.all_, reductions.any_, reductions.sum_, reductions.mean
    min, max, prod, cumsum = reductions.min_, reductions.max_, reductions.prod, reductions.cumsum
    argmin, argmax, nonzero = reductions.argmin, reductions.argmax, reductions.nonzero
    dot = __matmul__ = reductions.dot
    flatten, ravel, swapaxes = rearranging.flatten, rearranging.ravel, rearranging.swapaxes
    diagonal, trace = rearranging.diagonal, rearranging.trace

    def __len__(self) -> Any:
        if not self.shape:
            raise TypeError("len() of a single number")
        return self.shape[0]

    def __iter__(self: Any) -> Iterator[Any]:
        for index in count_up(len(self)):
            yield op.dispatch(_row, self, index)  # see `numbered_items`

    def __contains__(self, target: Any) -> bool:
        return bool(reductions.any_(self == target))

    def __bool__(self) -> bool:
        # A container would not ask at all for an array that is the very one it looks for.
        if self.size != 1:
            op.deopt("ValueError: the truth of an array is ambiguous; use any() or all()")
        return bool(self.item())

    def __eq__(self, other: Any) -> Any:
        return elementwise.compared(operator.eq, self, other)

    def __ne__(self, other: Any) -> Any:
        return elementwise.compared(operator.ne, self, other)

    def __neg__(self) -> Any:
        return elementwise.unary(operator.neg, self)

    def __pos__(self) -> Any:
        return elementwise.unary(operator.pos, self)

    def __abs__(self) -> Any:
        return elementwise.unary(abs, self)

    def __invert__(self) -> Any:
        return elementwise.unary(operator.invert, self)

    def __int__(self) -> int:
        if self.shape:
            op.compile_error("int() of an array cannot be compiled; use item()")
        return int(self.item())

    def item(self, *index: Any) -> Any:
        require_numeric(self.scalar)
        if not index:
            if self.size != 1:
                raise ValueError("item() of several items")
            return self.memory.store[self.offset]
        key = _in_one_argument(index)
        if not isinstance(key, tuple):
            return op.plain_value(self.flat[key])
        if len(key) != self.ndim or is_array(chosen := indexing.get_item(self, key)):
            op.deopt("item() needs one int, or one for each axis")
        return op.plain_value(chosen)

    @outlined
    def tolist(self) -> Any:
        if self.scalar is not np.object_:
            require_numeric(self.scalar)
        if not self.shape:
            return plain_at(self, ())
        return [layer(self, 0, index).tolist() for index in count_up(self.shape[0])]

    def tobytes(self) -> Any:
        require_numeric(self.scalar)
        if self.scalar is np.float32:
            op.compile_error("tobytes() of float32 cannot be compiled; use an array of ints")
        width = precomputed(numpy_queries.item_bytes, self.scalar)
        words = (float_bits(x) if isinstance(x, float) else int(x) for x in plain_items(self))
        return bytes([word >> 8 * byte & 255 for word in words for byte in count_up(width)])

    def copy(self, order: str = "C") -> Any:
        return creation.copy(self, order)

    def astype(self, dtype: Any) -> Any:
        return creation.array(self, creation.scalar_class(dtype))

    def fill(self, value: Any) -> None:
        indexing.require_writable(self)
        indexing.assign(self, converted(self.scalar, value))

    def sort(self, axis: Any = -1) -> None:
        indexing.require_writable(self)
        indexing.assign(self, reductions.sort(self, operator.index(axis)))

    def clip(self, min: Any = None, max: Any = None) -> Any:
        return elementwise.clip(self, min, max)

    def reshape(self, *shape: Any) -> Any:
        return rearranging.reshape(self, _in_one_argument(shape))

    def transpose(self, *axes: Any) -> Any:
        return rearranging.transpose(self, _in_one_argument(axes) if axes else None)

    def setflags(self, write: bool) -> None:
        if write:
            op.deopt("an array is made writable again; change a copy")
        freeze(self)


def _add_operator(name: str, function: Any) -> None:
    def forward(self: Any, other: Any) -> Any:
        return elementwise.binary(function, self, other)

    def reflected(self: Any, other: Any) -> Any:
        return elementwise.binary(function, other, self)

    def in_place(self: Any, other: Any) -> Any:
        return elementwise.in_place(function, self, other)

    setattr(Array, f"__{name}__", forward)
    if name in _ARITHMETIC:
        setattr(Array, f"__r{name}__", reflected)
        setattr(Array, f"__i{name}__", in_place)


for _name in (*_ARITHMETIC, "lt", "le", "gt", "ge"):
    _add_operator(_name, _ARITHMETIC.get(_name) or getattr(operator, _name))


@implements(np.flatiter)
class FlatIterator:
    array: Any
    is_used: Any
    """A list of one bool, since a record cannot change."""

    def __len__(self) -> Any:
        return self.array.size

    def __iter__(self) -> Iterator[Any]:
        if self.is_used[0]:
            op.deopt("one flat iterator is looped over twice; use flatten()")
        self.is_used[0] = True
        for _, item in numbered_items(self.array):
            yield item

    def __getitem__(self, number: Any) -> Any:
        return op.dispatch(lambda array: array[_flat_index(array, number)], self.array)

    def __setitem__(self, number: Any, value: Any) -> None:
        def store(array: Any) -> None:
            indexing.require_writable(array)
            array[_flat_index(array, number)] = value

        op.dispatch(store, self.array)


def _flat_index(array: Any, number: Any) -> Any:
    if not indexing.is_int(number):
        op.compile_error("flat can be compiled only with one int as its index; use ravel()")
    return unravelled(op.checked_index(number, array.size), array.shape)


@implements(np.dtype)
class DataType:
    def __eq__(self, other: Any) -> Any:
        if not op.is_known(other):
            op.compile_error("a dtype must be known while compiling; write it out")
        return op.constant_call(operator.eq, self, other)

    def __ne__(self, other: Any) -> Any:
        return not self == other


@implements(_FLAGS)
class Flags:
    array: Any

    def _set_writeable(self, value: bool) -> None:
        self.array.setflags(value)

    def _get_writeable(self) -> bool:
        op.compile_error("an array's flags cannot be read in compiled code")

    writeable = property(_get_writeable, _set_writeable)


@implements(np.generic)
class Scalar:
    def item(self) -> Any:
        return op.plain_value(self)

    tolist = item
    all, any, sum = reductions.all_, reductions.any_, reductions.sum_

    def copy(self) -> Any:
        return self

    def astype(self, dtype: Any) -> Any:
        scalar = creation.scalar_class(dtype)
        return boxed(scalar, converted(scalar, self, True))


def _constructor(scalar: Any) -> Any:
    def construct(value: Any = 0, /) -> Any:
        def of_member(member: Any) -> Any:
            if not is_number(member):
                return scalar_if_no_axes(creation.asarray(member, scalar))
            return boxed(scalar, converted(scalar, member))

        return op.dispatch(of_member, value)

    return construct


for _scalar in filter(numpy_queries.is_numeric, set(np.sctypeDict.values())):
    REPLACEMENTS[_scalar] = _constructor(_scalar)

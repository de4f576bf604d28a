"""The compiler's questions about numpy's types. numpy itself answers, so its rules are not copied.

A *scalar class* is the class of an array's items, such as `numpy.int8`.
"""

from typing import Any

import numpy as np


def scalar_class(dtype: Any) -> type:
    """The scalar class for anything that numpy takes as a `dtype`."""
    described = np.dtype(dtype)
    cls: type = described.type if described.isnative else np.void
    return cls


def scalar_class_of(cls: type) -> type:
    """The scalar class of an array that is made from instances of this class."""
    plain = next((base for base in (np.generic, bool, int, float) if issubclass(cls, base)), object)
    return scalar_class(cls if plain is np.generic else plain)


def is_weak(cls: type) -> bool:
    """Whether this subclass of `int` takes on an array's type, as it does before numpy 2.1."""
    return bool((np.ones(1, np.int8) + type("Subclass", (int,), {})(1)).dtype == np.int8)


def dtype_of(scalar: type) -> Any:
    return np.dtype(scalar)


def is_numeric(scalar: type) -> bool:
    return issubclass(scalar, np.integer | np.bool_ | np.float32 | np.float64) and (
        scalar.__name__.startswith(("int", "uint", "bool", "float"))
    )


def item_bytes(scalar: type) -> int:
    return int(np.dtype(scalar).itemsize)


def promoted(one: Any, other: Any) -> type:
    """The scalar class that can hold the items of two arrays."""
    return scalar_class(np.promote_types(one, other))


def can_assign_in_place(result: Any, target: Any) -> bool:
    return bool(np.can_cast(result, target, "same_kind"))


def sum_class(scalar: type) -> type:
    return type(np.ones(1, scalar).sum())


def mean_class(scalar: type) -> type:
    return type(np.ones(1, scalar).mean())


def count_class(scalar: type) -> type:
    """What `count_nonzero` gives, which is `int` before numpy 2.3."""
    return type(np.count_nonzero(np.ones(1, scalar)))

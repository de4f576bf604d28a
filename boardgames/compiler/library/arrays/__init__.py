"""numpy's arrays and the functions that board games use, with numpy's own results.

`registry` imports this package when the compiler first meets anything from numpy.

    layout        what an array consists of, and loops over its indexes
    creation      new arrays, from shapes and from lists
    indexing      `array[key]`, and assignment
    elementwise   operators and ufuncs, with broadcasting
    reductions    sums, extremes and searches
    rearranging   flips, diagonals, reshaping and other views
    joining       arrays that are put together from others
    ndarray       the methods of arrays and of their scalars
"""

from . import joining, ndarray

__all__ = ["joining", "ndarray"]

"""The part of the compiler that needs numba, imported only when the cache has no answer.

`rewrite` turns each operation of a function into a call to a `Site`. Numba infers the types and
lowers the control flow; each site says what its operation means for those types.
"""

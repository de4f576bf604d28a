"""Seeded random programs, for comparing compiled with interpreted code.

Run PRELUDE, then any number of `program(seed)` in the same module, and call
`main_{seed}(a, b)` with ints from -9 to 9. A few calls raise, on purpose.
`class_writer` writes programs about classes and caches, and `array_writer` about numpy and copies.
"""

from random_programs.prelude import PRELUDE
from random_programs.writer import program

__all__ = ["PRELUDE", "program"]

"""Python's built-in types and functions, written in the compiled subset on top of `intrinsics`.

This code is only ever compiled, never run. Its functions are copied into their callers unless they
are `outlined`, and tests of type such as `isinstance` are settled while compiling.
"""

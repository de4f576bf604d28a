"""The second pass: gives every value of the tree a type, and writes the low-level IR for those.

A function is translated once for each list of argument types. What cannot be known going forward,
such as the items of a list or a variable at the top of a loop, is held in a `Cell`. When a cell
grows, the functions that read it are translated again, until nothing grows.
"""

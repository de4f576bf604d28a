"""Pass 3: rewrites the `ir` in place, with the optimisations that LLVM cannot do for itself.

They run in this order: `call_graph`, `escape_analysis`, `arena`, `if_conversion`, `reductions`
and `generators`.
"""

"""Makes the *sampling version* of `moves`, which draws random moves without generating them all.

`move_flow` finds where a function gets its moves, and `move_loops` the loops among those places
whose iterations are independent. Both go by `function_source`, and need no types. `rewrite` hands
the loops to a `search.mcts.move_sample.Sample`, which runs single iterations through `iterables`.
Python runs the same version, by `versions`.
"""

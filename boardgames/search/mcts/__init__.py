"""Monte Carlo tree search: `uct` is the algorithm, and `searcher` drives it.

`rave` and `puct` run it with other policies.
"""

"""The board and the squares that number an environment's planes and actions.

Users' trained networks depend on that numbering. The board that people see, which
`render.grid_inference` finds, may improve in any release, so a game with no `view` is observed
through these narrower rules instead. What they find must never change.
"""

from boardgames.pettingzoo.stable_grid.inference import observed_path, observed_view

__all__ = ["observed_path", "observed_view"]

"""Infers a board, and the squares of each move, for a game that has written neither.

All is learned from a few seeded random games, which `sample` plays.

| Module | Finds |
|---|---|
| `values` | What a stored value is: a square, a number in a move, or the content of a cell |
| `layers` | Each part of a state that could be read as squares with something on them |
| `perspective` | Layers and values that mean "mine" and "theirs", and so swap at each turn |
| `legend` | Which values are empty squares, whose piece each other is, and how to write it |
| `coordinates` | How the moves name the squares that they change |
| `widths` | Where the rows of a flat sequence end |
| `printout` | Where the author's `__str__` puts the rows |
| `layout` | Which way up the board is, and what its rows and columns are called |
| `paths` | The squares to point at for a move |
| `selection` | The layers that are drawn together |
| `caption` | What is written below the board |
| `inference` | The board, which it joins from all these into a `grid.Grid` |
"""

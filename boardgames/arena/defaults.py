"""A match's usual settings, apart from the rest so that the command line's help can show them."""

GAMES = 100
SPRT_GAMES = 10_000
OPENING_PLIES = 4
TABLE_MB = 16
MEMORY_MB = 1024

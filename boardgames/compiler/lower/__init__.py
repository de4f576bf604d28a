"""Pass 1: lowers the AST of one function to a small untyped tree, in Python's order of evaluation.

Read `tree` for the output, then `scopes`, `expressions`, `comprehensions`, `statements` (which has
the entry point, `lower`), `patterns` and `liveness`. `early_exit` and `kept_moves` rewrite an
AST into another version of its function.
"""

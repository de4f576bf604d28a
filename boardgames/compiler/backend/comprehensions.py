"""Comprehensions as the loops that they stand for."""

import ast

FUSED = (any, all, sum)
"""Given a generator expression, these run in its loop, with no list between."""


def loop_body(node: ast.GeneratorExp | ast.ListComp, items: str, use: object) -> list[ast.stmt]:
    """A function body that loops over the variable `items`: a generator, unless `use` is fused."""
    before: list[ast.stmt] = []
    after: list[ast.stmt] = []
    inner: ast.stmt = ast.Expr(ast.Yield(node.elt))
    if use is sum:
        total = f"{items}_total"
        before = [ast.Assign([ast.Name(total, ast.Store())], ast.Constant(0))]
        inner = ast.AugAssign(ast.Name(total, ast.Store()), ast.Add(), node.elt)
        after = [ast.Return(ast.Name(total, ast.Load()))]
    elif use in FUSED:
        settles = node.elt if use is any else ast.UnaryOp(ast.Not(), node.elt)
        inner = ast.If(settles, [ast.Return(ast.Constant(use is any))], [])
        after = [ast.Return(ast.Constant(use is all))]
    for clause in reversed(node.generators):
        for condition in reversed(clause.ifs):
            inner = ast.If(condition, [inner], [])
        source = ast.Name(items, ast.Load()) if clause is node.generators[0] else clause.iter
        inner = ast.For(clause.target, source, [inner], [])
    return [*before, inner, *after]

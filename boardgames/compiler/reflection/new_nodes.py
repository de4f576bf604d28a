"""Shorthands for the nodes that the rewrites of a syntax tree add to it."""

import ast
from typing import Any


def constant(value: Any) -> ast.expr:
    """The compiler takes any object for a constant, not only those that Python has literals for."""
    return ast.Constant(value)


def call(function: Any, *arguments: ast.expr) -> ast.expr:
    return ast.Call(constant(function), list(arguments), [])


def read(name: str) -> ast.expr:
    return ast.Name(name, ast.Load())


def assign(name: str, value: ast.expr) -> ast.stmt:
    return ast.Assign([ast.Name(name, ast.Store())], value)

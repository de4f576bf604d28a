"""A function's syntax tree and the names that it can see."""

import ast
import builtins
import inspect
import linecache
import sys
import types
from collections import ChainMap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from boardgames.compiler.obstacle import Obstacle, Place

_SCOPES = (ast.FunctionDef, ast.Lambda, ast.ListComp, ast.GeneratorExp, ast.SetComp, ast.DictComp)


@dataclass(eq=False)
class Source:
    name: str
    module: str
    file: str
    line: int
    signature: inspect.Signature
    body: list[ast.stmt]
    namespace: Mapping[str, Any]
    inner_functions: dict[str, tuple["Source", list[str]]] = field(default_factory=dict)
    """The `def`s in scope, each with the variables that it takes from around it."""

    @property
    def is_game_code(self) -> bool:
        return self.module.partition(".")[0] != "boardgames"

    @property
    def is_framework_code(self) -> bool:
        """The prelude is neither this nor game code: it does arithmetic for both."""
        return not self.is_game_code and not self.module.endswith(".prelude")

    def nested(
        self, line: int, captured: list[str], body: list[ast.stmt], node: Any = None
    ) -> "Source":
        """A comprehension, lambda or inner `def` as a function of its own."""
        kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
        parameters = [inspect.Parameter(name, kind) for name in captured]
        if node is not None:
            place = Place(self.file, line)
            arguments = _plain_arguments(node, place)
            try:
                defaults = [ast.literal_eval(default) for default in node.args.defaults]
            except ValueError:
                raise Obstacle("an inner function's defaults must be literals", place) from None
            defaults = [inspect.Parameter.empty] * (len(arguments) - len(defaults)) + defaults
            parameters += [
                inspect.Parameter(argument.arg, kind, default=default)
                for argument, default in zip(arguments, defaults, strict=True)
            ]
        returns = getattr(node, "returns", None)
        annotation = ast.unparse(returns) if returns else inspect.Signature.empty
        signature = inspect.Signature(parameters, return_annotation=annotation)
        name = getattr(node, "name", self.name)
        return Source(
            name,
            self.module,
            self.file,
            line,
            signature,
            body,
            self.namespace,
            self.inner_functions,
        )


def _plain_arguments(node: Any, place: Place) -> list[ast.arg]:
    if node.args.vararg or node.args.kwarg:
        raise Obstacle("*args and **kwargs cannot be compiled; name each parameter", place)
    return [*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs]


def read_source(function: types.FunctionType, trees: dict[str, ast.Module]) -> Source:
    """`trees` remembers the files already parsed."""
    code = function.__code__
    file, line = code.co_filename, code.co_firstlineno
    if function.__module__.partition(".")[0] in sys.stdlib_module_names | {"numpy"}:
        raise Obstacle(f"{function.__name__}() of {function.__module__} cannot be compiled")
    if file not in trees:
        linecache.checkcache(file)
        try:
            trees[file] = ast.parse("".join(linecache.getlines(file, function.__globals__)))
        except SyntaxError:
            trees[file] = ast.parse("")
    nodes = [
        node
        for node in ast.walk(trees[file])
        if isinstance(node, ast.FunctionDef | ast.Lambda)
        and getattr(node, "name", "<lambda>") == code.co_name
        and min(it.lineno for it in [node, *getattr(node, "decorator_list", ())]) == line
    ]
    if len(nodes) != 1:
        raise Obstacle(
            f"the source of {function.__qualname__} cannot be found; define it in a file"
        )
    _plain_arguments(nodes[0], Place(file, line))
    cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
    enclosing = {name: cell.cell_contents for name, cell in cells}
    namespace = ChainMap(enclosing, function.__globals__, vars(builtins))
    signature = inspect.signature(function, follow_wrapped=False)
    return Source(
        code.co_name, function.__module__, file, line, signature, body_of(nodes[0]), namespace
    )


def body_of(node: ast.FunctionDef | ast.Lambda) -> list[ast.stmt]:
    if isinstance(node, ast.Lambda):
        return [ast.copy_location(ast.Return(node.body), node)]
    return node.body


def in_scope(nodes: Any) -> Iterator[ast.AST]:
    """The nodes and all within them, short of the insides of inner functions and comprehensions."""
    for node in nodes:
        yield node
        if not isinstance(node, _SCOPES):
            yield from in_scope(ast.iter_child_nodes(node))


def assigned_names(nodes: Any) -> set[str]:
    names = (node for node in in_scope(nodes) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


def mentioned_names(nodes: Any) -> set[str]:
    return {it.id for node in nodes for it in ast.walk(node) if isinstance(it, ast.Name)}

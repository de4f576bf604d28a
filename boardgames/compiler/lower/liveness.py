"""Which variables may still be read at each point of a tree."""

from boardgames.compiler.lower import tree
from boardgames.compiler.lower.tree import Names, Node

_NONE: Names = frozenset()


def annotate(body: Node) -> None:
    _before(body, _NONE, _NONE)


def _before(node: Node, live: Names, handlers: Names) -> Names:
    """What is live before `node`, given what is live after it and in the handlers around it."""
    match node:
        case tree.Local(name):
            node.last = name not in live and name not in handlers
            return live | {name}
        case tree.Assign(name, value):
            return _before(value, live - {name} | handlers, handlers)
        case tree.If(test, then, otherwise):
            node.live = live | handlers
            node.live_then = _before(then, live, handlers) | handlers
            node.live_otherwise = _before(otherwise, live, handlers) | handlers
            return _before_test(test, node.live_then, node.live_otherwise, handlers)
        case tree.Block():
            node.live = live | handlers
        case tree.Exit(block):
            live = block.live
        case tree.Raise():
            live = handlers
        case tree.Loop(body) | tree.For(body=body):
            return _before_loop(node, body, live, handlers)
        case tree.Try(classes, body):
            node.live = live | handlers
            node.live_handlers = handlers.union(
                *(_before(it, live, handlers) for it in node.handlers)
            )
            live = _before(body, live, node.live_handlers) | node.live_handlers
            return _before(tree.Steps(classes), live, handlers)
    for child in reversed(list(node.children())):
        live = _before(child, live, handlers)
    return live


def _before_test(node: Node, if_true: Names, if_false: Names, handlers: Names) -> Names:
    match node:
        case tree.Constant(bool(value)):
            return if_true if value else if_false
        case tree.If(test, then, otherwise):
            node.live_then = _before_test(then, if_true, if_false, handlers)
            node.live_otherwise = _before_test(otherwise, if_true, if_false, handlers)
            return _before_test(test, node.live_then, node.live_otherwise, handlers)
        case tree.Steps([*steps, last]):
            live = _before_test(last, if_true, if_false, handlers)
            return _before(tree.Steps(steps), live, handlers)
    return _before(node, if_true | if_false, handlers)


def _before_loop(node: tree.Repetition, body: Node, live: Names, handlers: Names) -> Names:
    target = {node.name} if isinstance(node, tree.For) else _NONE
    node.live = live | handlers if target else handlers
    # The second round sees what the first found to be read at the top.
    for _ in range(2):
        node.live |= _before(body, node.live, handlers) - target
    inside = list(tree.walk(body))
    node.assigned = frozenset(it.name for it in inside if isinstance(it, tree.Assign)) | target
    node.read = frozenset(it.name for it in inside if isinstance(it, tree.Local))
    node.yields = any(isinstance(it, tree.Yield) for it in inside)
    return _before(node.iterable, node.live, handlers) if isinstance(node, tree.For) else node.live
